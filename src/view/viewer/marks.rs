//! Marking a moment while watching, and naming or releasing a mark.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context as _;
use egui::Context;

use crate::record::{Mark, Record};
use crate::sim::Tick;
use crate::sim::time::clock;
use crate::view::file_worker::FileWorker;
use crate::view::ui::question::{self, Reply};
use crate::view::ui::{self, quiet};

/// The record being watched, with its latest marks, and the file that they go to.
pub struct Source {
    pub record: Arc<Record>,
    pub path: Option<PathBuf>,
    /// Each gives the words to tell the player.
    pub worker: FileWorker<String>,
}

impl Source {
    pub fn mark_at(&self, tick: Tick) -> Option<&Mark> {
        self.record.marks().iter().find(|mark| mark.tick == tick)
    }

    /// Sets the mark at `tick` or, with no text, releases it.
    pub fn set_mark(&mut self, tick: Tick, text: Option<String>) {
        let done = format!("{} {}", if text.is_some() { "Marked" } else { "Released the mark at" }, clock(tick));
        let change = move |record: &mut Record| match &text {
            Some(text) => record.add_mark(Mark { tick, text: text.clone() }),
            None => record.release_mark(tick),
        };
        change(Arc::make_mut(&mut self.record));
        let path = self.path.clone();
        self.worker.add(async move || {
            let path = path.context("This battle has no file, so its marks last only until you leave");
            let edit = |record: &mut Record| {
                change(record);
                Ok(())
            };
            Record::edit(&path?, edit).context("The change to the marks is not in the file")?;
            Ok(done)
        });
    }
}

pub struct MarkDialog(pub Mark);

impl MarkDialog {
    /// Its answer is what to pass to [`Source::set_mark`].
    pub fn show(&mut self, ctx: &Context) -> Reply<Option<String>> {
        question::ask(ctx, &format!("The mark at {}", clock(self.0.tick)), 380.0, |ui| {
            let is_entered = question::line(ui, &mut self.0.text, "What happens here");
            ui.label(quiet("A record with a mark is never removed to save space."));
            let mut is_released = false;
            let reply =
                question::buttons(ui, "Keep", is_entered, |ui| is_released = ui::button(ui, "Release").clicked());
            if is_released { Reply::Given(None) } else { reply.map(|()| Some(self.0.text.trim().to_owned())) }
        })
    }
}
