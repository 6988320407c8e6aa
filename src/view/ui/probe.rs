//! With `REDOUBT_PROBE=FILE`, each frame's text and its place are written there as JSON, so that a test or another
//! program can drive the window by what it shows.

use std::path::PathBuf;

use egui::{Context, Id, Rect, Ui};
use serde_json::{Value, json};

use crate::view::Screen;

type Labels = Vec<(String, Rect)>;

/// Gives a name to a widget that shows no text, or other text.
pub fn name_area(ui: &Ui, name: &str, area: Rect) {
    if ui.is_rect_visible(area) {
        ui.data_mut(|data| {
            if data.get_temp::<()>(Id::new(Probe::VARIABLE)).is_some() {
                data.get_temp_mut_or_default::<Labels>(Id::NULL).push((name.into(), area));
            }
        });
    }
}

pub struct Probe {
    path: PathBuf,
    frame: u64,
}

impl Probe {
    const VARIABLE: &str = "REDOUBT_PROBE";

    pub fn open() -> Option<Self> {
        Some(Self { path: std::env::var_os(Self::VARIABLE)?.into(), frame: 0 })
    }

    pub fn write(&mut self, ctx: &Context, screen: &dyn Screen, is_busy: bool) {
        self.frame += 1;
        let label = |(text, area): (String, Rect)| {
            let area = area * ctx.pixels_per_point();
            json!({"text": text, "area": [area.left(), area.top(), area.right(), area.bottom()]})
        };
        let labels: Vec<Value> = labels(ctx).into_iter().map(label).collect();
        let (name, facts) = (screen.name(), screen.facts());
        let text = json!({"frame": self.frame, "busy": is_busy, "screen": name, "facts": facts, "labels": labels});
        let draft = self.path.with_extension("new");
        // The reader sees that the frames have stopped, and the game has no better way to tell it.
        let _ = std::fs::write(&draft, text.to_string()).and_then(|()| std::fs::rename(draft, &self.path));
    }
}

/// The named areas, then all text from back to front.
fn labels(ctx: &Context) -> Labels {
    let mut labels: Labels = ctx.data_mut(|data| {
        data.insert_temp(Id::new(Probe::VARIABLE), ());
        data.remove_temp(Id::NULL).unwrap_or_default()
    });
    super::each_text(ctx, |text, clip| {
        let area = text.galley.rect.translate(text.pos.to_vec2());
        labels.extend(clip.contains(area.center()).then(|| (text.galley.text().into(), area)));
    });
    labels
}
