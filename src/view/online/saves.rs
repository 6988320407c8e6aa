//! Choosing a saved battle for the lobby to go on with.

use anyhow::Result;
use egui::{Context, ScrollArea, Sense, Ui, vec2};

use crate::net::Opening;
use crate::record::{Library, Listing, Record, Summary};
use crate::sim::time::clock;
use crate::view::ui::{self, theme};

const WIDTH: f32 = 480.0;

pub struct Saves(Vec<Listing>);

impl Saves {
    pub fn read() -> Result<Self> {
        Ok(Self(Library::open()?.saves()))
    }

    /// `None` once it is dismissed; `Some(None)` while nothing is chosen.
    pub fn show(&self, ctx: &Context) -> Option<Option<Result<Opening>>> {
        let chosen = ui::dialog(ctx, "Go on with a saved battle", WIDTH, |ui| {
            if self.0.is_empty() {
                ui.label(ui::quiet("There is none yet. Every battle that is left unfinished appears here."));
            }
            let saves = self.0.iter().filter_map(|save| Some((save, save.summary.as_ref()?)));
            let rows = |ui: &mut Ui| saves.filter(|(save, summary)| row(ui, &save.name, summary)).last();
            ScrollArea::vertical().max_height(340.0).show(ui, rows).inner
        })?;
        let open = |record: Record| Opening::from_save(&record, record.end(), &[]);
        Some(chosen.map(|(save, _)| Record::open(&save.path).and_then(open)))
    }
}

/// Whether it was clicked.
fn row(ui: &mut Ui, name: &str, summary: &Summary) -> bool {
    let tile = ui::tile(ui, name, vec2(ui.available_width(), 46.0), false, Sense::click());
    let note = format!("{}  ·  {}  ·  {}", summary.title, clock(summary.end), summary.sides());
    ui::captioned(ui.painter(), tile.rect.shrink2(vec2(10.0, 0.0)), name, (&note, theme::SECONDARY));
    tile.clicked()
}
