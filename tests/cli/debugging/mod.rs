//! `redoubt debug`, `why` and `profile`.

mod breakpoints;
mod editor;
mod launching;
mod mistakes;
mod moving;
mod profile;
mod why;

use serde_json::{Value, json};

pub use self::editor::Editor;
use crate::sandbox::Sandbox;

/// Tests know its lines by their numbers.
const MISSION: &str = r#"local task = require "task"
local beats = 0

local function double(n)
  local twice = n * 2
  return twice
end

local function beat()
  beats = beats + 1
  data.total = data.total + double(beats)
  log("beat", beats)
end

local function story(name, ...)
  for lap = 1, 3 do
    task.wait(7)
    data.laps[#data.laps + 1] = name .. lap
  end
end

function on_start()
  data.total, data.laps = 0, {}
  timer.every(1, beat)
  task.spawn(story, "lap", "spare")
end
"#;

/// The folder `m` with that script, and `a.replay`, 25 seconds of it.
fn recorded(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("m/mission.toml", "edition = 2\nmap = 'duel'\n[[slot]]\nplayer = 'idle'\n[[slot]]\nplayer = 'idle'");
    sandbox.write("m/mission.lua", script);
    sandbox.run("run m --until 25 --out a.replay");
    sandbox
}

fn set(editor: &mut Editor, sandbox: &Sandbox, breakpoints: Value) -> Value {
    let source = json!({ "path": sandbox.path("m/mission.lua") });
    editor.ok("setBreakpoints", json!({ "source": source, "breakpoints": breakpoints }))["breakpoints"].take()
}

/// Runs `a.replay` to its first stop.
fn debug(sandbox: &Sandbox, breakpoints: Value) -> (Editor, Value) {
    let mut editor = Editor::start(sandbox.command("debug"));
    editor.ok("launch", json!({ "record": "a.replay", "mission": "m" }));
    set(&mut editor, sandbox, breakpoints);
    let stop = editor.go("configurationDone");
    (editor, stop)
}

/// Of a stop.
fn tick(stop: &Value) -> u32 {
    stop["description"].as_str().unwrap().rsplit_once("(t").unwrap().1.trim_end_matches(')').parse().unwrap()
}

/// One of the configurations that `redoubt new` has written in a folder.
pub fn launch_named(sandbox: &Sandbox, folder: &str, name: &str) -> Value {
    let text = String::from_utf8(sandbox.read(&format!("{folder}/.vscode/launch.json"))).unwrap();
    let path = json!(sandbox.path(folder)).to_string();
    let file: Value = serde_json::from_str(&text.replace("${workspaceFolder}", path.trim_matches('"'))).unwrap();
    file["configurations"].as_array().unwrap().iter().find(|launch| launch["name"] == name).unwrap().clone()
}
