//! With `REDOUBT_PROBE=FILE`, each frame's text and its place are written there as JSON, so that a test or another
//! program can drive the window by what it shows. With `-`, each is a line of standard output, and none is missed.

use std::io::Write;
use std::path::PathBuf;

use egui::{Context, Rect};
use serde_json::{Value, json};

use super::Screen;
use crate::view::ui::labels;

pub struct Probe {
    path: PathBuf,
    frame: u64,
}

impl Probe {
    pub fn open() -> Option<Self> {
        Some(Self { path: std::env::var_os("REDOUBT_PROBE")?.into(), frame: 0 })
    }

    pub fn write(&mut self, ctx: &Context, screen: &dyn Screen, is_busy: bool) {
        self.frame += 1;
        let label = |(text, area): (String, Rect)| {
            let area = area * ctx.pixels_per_point();
            json!({"text": text, "area": [area.left(), area.top(), area.right(), area.bottom()]})
        };
        let labels: Vec<Value> = labels(ctx).into_iter().map(label).collect();
        let (name, facts) = (screen.name(), screen.facts());
        let size = macroquad::miniquad::window::screen_size();
        let text = json!({
            "frame": self.frame, "busy": is_busy, "size": size, "screen": name, "facts": facts, "labels": labels,
        });
        // The reader sees that the frames have stopped, and the game has no better way to tell it.
        if self.path.as_os_str() == "-" {
            let _ = std::io::stdout().write_all(format!("{text}\n").as_bytes());
            return;
        }
        let draft = self.path.with_extension("new");
        let _ = std::fs::write(&draft, text.to_string()).and_then(|()| std::fs::rename(draft, &self.path));
    }
}
