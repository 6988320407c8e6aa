//! Opens a link: plays its battle through, to rebuild the keyframes, and then gives way to the viewer.

use std::sync::Arc;

use egui::Context;

use super::playthrough::Playthrough;
use super::ui::{self, theme};
use super::viewer::Viewer;
use super::{App, Go, Screen};
use crate::content::text::capitalised;
use crate::player::links;
use crate::record::Record;

pub struct Link {
    text: String,
    expanding: Playthrough<Record>,
    refusal: String,
}

impl Link {
    pub fn new(text: String) -> Self {
        let code = text.clone();
        let expanding = Playthrough::start(async move |progress| {
            let compact = Record::from_share_code(&code)?;
            progress.expect(&compact);
            compact.expand_while(&|ticks| progress.go_on(ticks)).await
        });
        Self { text, expanding, refusal: String::new() }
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
        match self.expanding.take() {
            Some(Ok(record)) => return Some(Go::replace(self.viewer(app, record))),
            Some(Err(error)) => self.refusal = ui::one_line(&format!("{error:#}"), 600),
            None => {}
        }
        let progress = self.expanding.progress();
        // The battle behind the menus would take time from this one.
        if progress.is_none() {
            app.backdrop();
        }
        let title = if progress.is_some() { "Opening the battle" } else { "This link does not open" };
        let is_left = ui::dialog(ctx, title, 420.0, |ui| {
            if let Some(share) = progress {
                ui::progress(ui, ui.available_width(), share);
            } else {
                ui.label(capitalised(&self.refusal));
            }
            ui.add_space(theme::GAP);
            let button = ui::button(ui, if progress.is_some() { "Cancel" } else { "Close" });
            ui::first_focus(&button);
            button.clicked()
        });
        // A stray tap beside it must not lose the battle, or the reason.
        (is_left == Some(true)).then_some(Go::Back)
    }
}
