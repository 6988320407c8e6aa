//! Runs the real game on a display of its own, and works it with a real mouse and keyboard through xdotool.
//!
//! Nothing here waits for a fixed time. The game prints what each frame shows, and every step waits on that.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(180);
pub const SIZE: [u32; 2] = [960, 540];

/// A place in the window, in pixels.
pub type Pixel = [f64; 2];

/// What one frame showed.
#[derive(Clone)]
pub struct Frame(Arc<Value>);

impl Frame {
    pub fn screen(&self) -> &str {
        self.0["screen"].as_str().unwrap()
    }

    /// What the screen's `facts` gave.
    pub fn facts(&self) -> &Value {
        &self.0["facts"]
    }

    /// Of the window, in pixels.
    pub fn size(&self) -> [f64; 2] {
        serde_json::from_value(self.0["size"].clone()).unwrap()
    }

    pub fn texts(&self) -> Vec<&str> {
        self.labels().map(|label| label["text"].as_str().unwrap()).collect()
    }

    /// Whether any text holds these words.
    pub fn shows(&self, words: &str) -> bool {
        self.texts().iter().any(|text| text.contains(words))
    }

    /// The left, top, right and bottom of the frontmost text or named widget that reads exactly so.
    pub fn area(&self, text: &str) -> Option<[f64; 4]> {
        serde_json::from_value(self.labels().rfind(|label| label["text"] == text)?["area"].clone()).ok()
    }

    fn labels(&self) -> std::slice::Iter<'_, Value> {
        self.0["labels"].as_array().unwrap().iter()
    }

    fn number(&self) -> u64 {
        self.0["frame"].as_u64().unwrap()
    }
}

/// The game of a package, to test in place of this build.
fn packaged() -> Option<String> {
    std::env::var("REDOUBT_PROGRAM").ok()
}

fn is_under_wine() -> bool {
    packaged().is_some_and(|program| program.ends_with(".exe"))
}

/// Ends its process when it goes, also if the test fails.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Game {
    game: Option<Process>,
    _server: Process,
    pub display: String,
    home: TempDir,
    arriving: Receiver<Frame>,
    /// From the last input on, or from the last that `until_seen` found. The latest is always kept.
    frames: Vec<Frame>,
}

impl Game {
    /// A display and an empty data folder, with no game running yet.
    pub fn new() -> Self {
        let mut screen = SIZE;
        if is_under_wine() {
            // Wine keeps to one display for as long as any of it runs, and leaves room for a frame.
            assert!(Command::new("wineserver").arg("--wait").status().unwrap().success());
            screen = [1280, 720];
        }
        let [width, height] = screen;
        let mut server = Command::new("Xvfb");
        // With -displayfd it finds a free display, and prints its number once it is ready.
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            &format!("{width}x{height}x24"),
        ]);
        let mut server = Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb starts"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.trim().is_empty(), "Xvfb ended without opening a display");
        let game = Self {
            game: None,
            _server: server,
            display: format!(":{}", number.trim()),
            home: TempDir::new().unwrap(),
            arriving: mpsc::channel().1,
            frames: Vec::new(),
        };
        game.write_settings("tutorial_offered = true");
        game
    }

    /// The game on a new display, with these arguments.
    pub fn start(arguments: &[&str]) -> Self {
        let mut game = Self::new();
        game.launch(arguments);
        game
    }

    /// These lines, after those that keep drawing cheap.
    pub fn write_settings(&self, lines: &str) {
        let cheap = format!("window = {SIZE:?}\nframe_limit = 15\nsmooth_edges = false\n");
        fs::write(self.home().join("settings.toml"), cheap + lines).unwrap();
    }

    /// The data folder, which is also where commands run.
    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn launch(&mut self, arguments: &[&str]) {
        self.kill();
        let mut command = self.command(arguments);
        command.env("REDOUBT_PROBE", "-").stderr(fs::File::create(self.home().join("stderr")).unwrap());
        let mut game = Process(command.stdout(Stdio::piped()).spawn().unwrap());
        let lines = BufReader::new(game.0.stdout.take().unwrap()).lines().map_while(Result::ok);
        let mut frames = lines.filter_map(|line| serde_json::from_str(&line).ok()).map(|value| Frame(Arc::new(value)));
        let (report, arriving) = mpsc::channel();
        std::thread::spawn(move || frames.try_for_each(|frame| report.send(frame)));
        self.game = Some(game);
        self.arriving = arriving;
        self.frames.clear();
        self.settle();
        if is_under_wine() {
            self.send(&["search", "--onlyvisible", "--name", "^Redoubt$", "windowmove", "0", "0", "windowfocus"]);
        }
        // With no window manager, keys go to the window under the pointer.
        self.send(&["mousemove", "480", "200"]);
        self.settle();
    }

    /// `redoubt` on this display and data folder.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let program = packaged().unwrap_or(env!("CARGO_BIN_EXE_redoubt").into());
        let mut command = self.program(if is_under_wine() { "wine" } else { &program });
        command.args(is_under_wine().then_some(&program)).args(arguments);
        // A package must do without Rust.
        command.envs(packaged().map(|_| ("PATH", "/usr/bin:/bin")));
        command
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.home()).env("REDOUBT_HOME", self.home()).env("DISPLAY", &self.display);
        command.env("REDOUBT_CACHE", self.home().join("cache"));
        command.env("ALSA_CONFIG_PATH", self.home().join("no-sound")).env("LP_NUM_THREADS", "0");
        command
    }

    /// What a headless command prints. It must succeed.
    pub fn output(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.output(&[arguments, &["--json"]].concat())).unwrap()
    }

    /// Closes the window as a player would, and waits for a clean exit.
    pub fn quit(&mut self) {
        self.quit_with("ctrl+q");
    }

    pub fn quit_with(&mut self, keys: &str) {
        self.send(&["key", keys]);
        let status = poll(|| self.game.as_mut().unwrap().0.try_wait().unwrap()).expect("the game quits");
        assert!(status.success(), "the game ended with {status}: {}", self.errors());
    }

    /// Ends the game as a crash would.
    pub fn kill(&mut self) {
        self.game = None;
    }

    /// Waits until the latest frame is `wanted`.
    #[track_caller]
    pub fn until(&mut self, what: &str, wanted: impl Fn(&Frame) -> bool) -> Frame {
        self.wait(what, |frames| frames.last().filter(|frame| wanted(frame)).cloned())
    }

    /// The same for what passes by itself, such as a notice: any frame since the last input will do, however late
    /// this looks.
    #[track_caller]
    pub fn until_seen(&mut self, what: &str, wanted: impl Fn(&Frame) -> bool) -> Frame {
        let mut looked = 0;
        self.wait(what, |frames| {
            let unseen = std::mem::replace(&mut looked, frames.len());
            let found = unseen + frames[unseen..].iter().position(&wanted)?;
            frames.drain(..found);
            frames.iter().rfind(|frame| wanted(frame)).cloned()
        })
    }

    #[track_caller]
    fn wait(&mut self, what: &str, mut find: impl FnMut(&mut Vec<Frame>) -> Option<Frame>) -> Frame {
        let found = poll(|| {
            let ended = self.game.as_mut().expect("a game is running").0.try_wait().unwrap();
            assert!(ended.is_none(), "the game ended while waiting for {what}: {}", self.errors());
            self.read();
            find(&mut self.frames)
        });
        found.unwrap_or_else(|| {
            let last = self.read().map(|frame| format!("{} {} {:?}", frame.screen(), frame.facts(), frame.texts()));
            panic!("gave up waiting for {what}; the last frame was {last:?}")
        })
    }

    #[track_caller]
    pub fn until_screen(&mut self, name: &str) -> Frame {
        self.until_seen(&format!("the screen {name:?}"), |frame| frame.screen() == name)
    }

    #[track_caller]
    pub fn until_text(&mut self, words: &str) -> Frame {
        self.until_seen(&format!("the words {words:?}"), |frame| frame.shows(words))
    }

    /// A frame that shows the effect of all input so far.
    pub fn settle(&mut self) -> Frame {
        // The frame under way may have missed the input, and a new panel takes one frame to find its size.
        let sent = self.read().map_or(0, |frame| frame.number());
        let done = self.until("input to be taken", |frame| frame.number() > sent + 1 && frame.0["busy"] == false);
        self.until("the next frame", |frame| frame.number() > done.number() + 1)
    }

    /// Runs xdotool, such as `["keydown", "shift"]`, and waits for the game to act on it.
    pub fn xdotool(&mut self, arguments: &[&str]) -> Frame {
        self.read();
        self.frames.drain(..self.frames.len().saturating_sub(1));
        self.send(arguments);
        self.settle()
    }

    /// Presses keys by their X names or key codes, with spaces between: `"F5 ctrl+z 25"`.
    pub fn keys(&mut self, keys: &str) -> Frame {
        self.xdotool(&["key"].into_iter().chain(keys.split(' ')).collect::<Vec<_>>())
    }

    pub fn type_text(&mut self, text: &str) -> Frame {
        self.xdotool(&["type", "--", text])
    }

    pub fn hover(&mut self, at: Pixel) -> Frame {
        self.mouse(&[(at, "")])
    }

    /// Waits for a text or a named widget, and clicks it.
    #[track_caller]
    pub fn click(&mut self, text: &str) -> Frame {
        let frame = self.until(&format!("the button {text:?}"), |frame| frame.area(text).is_some());
        let [left, top, right, bottom] = frame.area(text).unwrap();
        self.click_at([(left + right) / 2.0, (top + bottom) / 2.0])
    }

    pub fn click_at(&mut self, at: Pixel) -> Frame {
        self.mouse(&[(at, "click 1")])
    }

    pub fn drag(&mut self, from: Pixel, to: Pixel) -> Frame {
        self.mouse(&[(from, "mousedown 1"), (to, "mouseup 1")])
    }

    /// Moves to each place in turn and does what xdotool is told there, such as `"click 3"`.
    pub fn mouse(&mut self, steps: &[(Pixel, &str)]) -> Frame {
        let step = |([x, y], then): &(Pixel, &str)| format!("mousemove {} {} {then} ", x.round(), y.round());
        self.xdotool(&steps.iter().map(step).collect::<String>().split_whitespace().collect::<Vec<_>>())
    }

    /// Gives the window another size, with its top left corner where it is.
    pub fn resize(&mut self, [width, height]: [u32; 2]) -> Frame {
        self.send(&["search", "--name", "^Redoubt$", "windowsize", &width.to_string(), &height.to_string()]);
        let resized = self.until("the new size", |frame| frame.size() == [width, height].map(f64::from));
        // A panel takes one frame to find its size.
        self.until("the next frame", |frame| frame.number() > resized.number() + 1)
    }

    /// Changes the keyboard's layout to one that setxkbmap knows, such as `fr`.
    pub fn set_layout(&self, layout: &str) {
        let status = Command::new("setxkbmap").args(["-display", &self.display, layout]).status();
        assert!(status.expect("setxkbmap starts").success(), "there is no layout {layout}");
    }

    /// Saves a picture of the window as NAME.png in the folder `REDOUBT_SHOTS`, if that is set.
    pub fn shot(&mut self, name: &str) {
        if let Some(folder) = std::env::var_os("REDOUBT_SHOTS") {
            self.settle();
            let mut import = Command::new("import");
            import.args(["-display", &self.display, "-window", "root"]);
            assert!(import.arg(Path::new(&folder).join(format!("{name}.png"))).status().unwrap().success());
        }
    }

    fn send(&self, arguments: &[&str]) {
        let status = Command::new("xdotool").args(arguments).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool starts").success(), "xdotool {arguments:?} failed");
    }

    /// The latest frame.
    fn read(&mut self) -> Option<&Frame> {
        self.frames.extend(self.arriving.try_iter());
        self.frames.last()
    }

    /// What the game has written to standard error.
    pub fn errors(&self) -> String {
        fs::read_to_string(self.home().join("stderr")).unwrap_or_default()
    }
}

pub fn poll<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match look() {
            None if start.elapsed() < PATIENCE => std::thread::sleep(Duration::from_millis(20)),
            found => return found,
        }
    }
}
