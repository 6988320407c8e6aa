//! Opens a link: plays its battle through, to rebuild the keyframes, and then gives way to the viewer.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, ensure};
use egui::Context;

use super::ui::{self, theme};
use super::viewer::Viewer;
use super::{App, Go, Screen};
use crate::player::links;
use crate::record::Record;
use crate::tasks::{self, Task};

pub struct Link {
    text: String,
    /// The work goes on for as long as this handle is here.
    ticks: Arc<Ticks>,
    task: Option<Task<Result<Record>>>,
    refusal: String,
}

#[derive(Default)]
struct Ticks {
    played: AtomicU32,
    all: AtomicU32,
}

impl Link {
    pub fn new(text: String) -> Self {
        let (ticks, code) = (Arc::new(Ticks::default()), text.clone());
        let shared = ticks.clone();
        let task = tasks::spawn(async move || {
            let compact = Record::from_share_code(&code)?;
            shared.all.store(compact.end() - compact.start(), Relaxed);
            let go_on = |ticks| {
                shared.played.fetch_add(ticks, Relaxed);
                ensure!(Arc::strong_count(&shared) > 1, "nobody is waiting for it");
                Ok(())
            };
            compact.expand_while(&go_on).await
        });
        Self { text, ticks, task: Some(task), refusal: String::new() }
    }

    /// A moment that it does not have is no reason to withhold the battle.
    fn viewer(&self, app: &mut App, record: Record) -> Viewer {
        let moment = app.attempt(links::moment_in(&self.text, &record)).flatten();
        let viewer = Viewer::new(Arc::new(record), None);
        if let Some(tick) = moment { viewer.at(tick) } else { viewer }
    }
}

impl Screen for Link {
    fn name(&self) -> &'static str {
        "link"
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        match self.task.take_if(|task| task.is_finished()).and_then(Task::join) {
            Some(Ok(record)) => return Some(Go::replace(self.viewer(app, record))),
            Some(Err(error)) => self.refusal = ui::one_line(&format!("{error:#}"), 600),
            None => {}
        }
        // The battle behind the menus would take time from this one.
        if self.task.is_none() {
            app.backdrop();
        }
        let title = if self.task.is_some() { "Opening the battle" } else { "This link does not open" };
        let is_left = ui::dialog(ctx, title, 420.0, |ui| {
            if self.task.is_some() {
                let [played, all] = [&self.ticks.played, &self.ticks.all].map(|ticks| ticks.load(Relaxed) as f32);
                ui::progress(ui, ui.available_width(), played / all.max(1.0));
            } else {
                ui.label(ui::sentence(&self.refusal));
            }
            ui.add_space(theme::GAP);
            ui::button(ui, if self.task.is_some() { "Cancel" } else { "Close" }).clicked()
        });
        // A stray tap beside it must not lose the battle, or the reason.
        (is_left == Some(true)).then_some(Go::Back)
    }
}
