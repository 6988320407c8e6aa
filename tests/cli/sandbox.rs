//! Runs the binary in a folder of its own, with its own data folder and no display.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const REDOUBT: &str = env!("CARGO_BIN_EXE_redoubt");

/// Paths and quotes as this system's shells have them.
pub fn native(text: &str) -> String {
    if cfg!(windows) { text.replace('/', "\\").replace('\'', "\"") } else { text.to_owned() }
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name.replace('/', std::path::MAIN_SEPARATOR_STR))
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Any program, set up to run in here. The data folder is `home`.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("REDOUBT_HOME", self.path("home"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// `redoubt` with `arguments` split at spaces. Add any that hold a space with `arg`.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(REDOUBT);
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::from(self.command(arguments).output().unwrap())
    }

    /// On Linux, it has so much memory and a minute of processor time, which only shows that it ends.
    pub fn run_capped(&self, megabytes: u32, arguments: &str) -> Ran {
        if !cfg!(target_os = "linux") {
            return self.run(arguments);
        }
        let mut command = self.program("sh");
        let line = format!("ulimit -d {} && ulimit -t 60 && exec \"$0\" {arguments}", megabytes * 1024);
        Ran::from(command.args(["-c", &line, REDOUBT]).env("RAYON_NUM_THREADS", "1").output().unwrap())
    }

    /// As Ctrl+C does.
    #[cfg(unix)]
    pub fn interrupt(&self, child: &std::process::Child) {
        assert!(self.program("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Ran {
        self.run(arguments).expect(0)
    }

    /// The last line of a command that must succeed, with `--json` added.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.ok(&format!("{arguments} --json")).lines().pop().expect("a line of JSON")
    }

    /// Runs a command that must be refused in one line that holds `cause`.
    #[track_caller]
    pub fn refused(&self, arguments: &str, cause: &str) {
        let ran = self.run(arguments).expect(2);
        assert!(ran.err.contains(cause) && ran.err.lines().count() == 1, "`{arguments}` said: {}", ran.err);
        assert_eq!(ran.out, "");
    }
}

#[derive(Debug)]
pub struct Ran {
    /// `None` when a signal ended it.
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn expect(self, status: i32) -> Self {
        let last_lines: Vec<&str> = self.out.lines().rev().take(10).collect();
        assert_eq!(self.status, Some(status), "{}\nlast lines, last first: {last_lines:#?}", self.err);
        self
    }

    /// Standard output as JSON Lines.
    pub fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }
}

/// Polls until `probe` gives something. The deadline only shows that it ends.
#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
