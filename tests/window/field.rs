//! Working the battlefield by its own coordinates, in metres.

use serde_json::Value;

use crate::harness::{Frame, Game, Pixel};

pub type Place = [f64; 2];

impl Frame {
    /// Where a place in the world is on the battle screen.
    pub fn pixel(&self, [x, y]: Place) -> Pixel {
        let number = |value: &Value| value.as_f64().expect("the battle screen is showing");
        let (origin, scale) = (&self.facts()["origin"], number(&self.facts()["scale"]));
        [number(&origin[0]) + scale * x, number(&origin[1]) - scale * y]
    }

    /// A whole number among the screen's facts.
    pub fn count(&self, fact: &str) -> u64 {
        self.facts()[fact].as_u64().unwrap_or_else(|| panic!("no {fact} in {}", self.facts()))
    }
}

impl Game {
    /// The battle or the editor, once its camera is at rest.
    pub fn field(&mut self) -> Frame {
        self.until("a still camera", |frame| frame.facts()["is_gliding"] == false)
    }

    pub fn drag_on_field(&mut self, from: Place, to: Place) -> Frame {
        let field = self.field();
        self.drag(field.pixel(from), field.pixel(to))
    }

    /// Moves there and does what xdotool is told, such as `"click 1"`.
    pub fn on_field(&mut self, at: Place, then: &str) -> Frame {
        let field = self.field();
        self.mouse(&[(field.pixel(at), then)])
    }

    /// Takes the tool that has this key, and clicks there.
    pub fn place(&mut self, key: &str, at: Place) {
        self.keys(key);
        self.on_field(at, "click 1");
    }

    /// Runs a paused battle for at least so many ticks, and pauses it again.
    pub fn run_for(&mut self, ticks: u64) -> Frame {
        let until = self.field().count("tick") + ticks;
        self.keys("space");
        self.until("time to pass", |frame| frame.count("tick") >= until);
        self.keys("space")
    }

    /// The texts of a record's events of one kind, for slot 1.
    pub fn logged(&self, file: &str, kind: &str) -> Vec<String> {
        let lines = self.output(&["log", file, "--kind", kind, "--slot", "1", "--json"]);
        let text = |line: &str| serde_json::from_str::<Value>(line).unwrap()["text"].as_str().unwrap().to_owned();
        lines.lines().map(text).collect()
    }
}
