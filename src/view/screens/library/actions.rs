//! What can be done to a record from its row, and the dialogs that ask first.

use std::sync::Arc;

use anyhow::Result;
use egui::{Context, Label};

use super::LibraryScreen;
use crate::record::{Budget, Library, Listing, Record};
use crate::view::browser;
use crate::view::keys::COMMAND;
use crate::view::play::BattleScreen;
use crate::view::ui::question::{self, Reply};
use crate::view::ui::{self, quiet};
use crate::view::viewer::Viewer;
use crate::view::{App, Go};

#[derive(Clone, Copy, PartialEq)]
pub enum RowAction {
    Choose,
    Watch,
    Continue,
    Rename,
    Share,
    Download,
    ReleaseMarks,
    Delete,
}

impl RowAction {
    /// What Enter and a double click do.
    pub fn first(is_saves: bool) -> Self {
        if is_saves { Self::Continue } else { Self::Watch }
    }
}

pub struct Dialog {
    purpose: Purpose,
    text: String,
    objection: Option<String>,
}

pub enum Purpose {
    Rename(Listing),
    Delete(Listing),
    Import,
}

/// What a job comes back with.
pub enum Done {
    Listed(Result<Budget>, Vec<Listing>),
    /// The library has changed, as these words say.
    Changed(String),
}

impl LibraryScreen {
    pub(super) fn act(&mut self, app: &mut App, row: usize, action: RowAction) -> Option<Go> {
        let listing = self.listing(row)?.clone();
        let path = listing.path.clone();
        self.cursor = row;
        match action {
            RowAction::Choose => {}
            RowAction::Watch => return app.attempt(Viewer::open(&path)).map(Go::push),
            RowAction::Continue => {
                let battle = BattleScreen::open(app, &path);
                return app.attempt(battle).map(Go::afresh);
            }
            RowAction::Rename => self.dialog = Some(Dialog::new(Purpose::Rename(listing))),
            RowAction::Delete => self.dialog = Some(Dialog::new(Purpose::Delete(listing))),
            RowAction::Share => {
                app.notify("Making the share code…");
                self.copying.start(move || Record::open(&path).map(Arc::new), None);
            }
            RowAction::Download => app.notify(format!("It is in {}", browser::hand_out(&path))),
            RowAction::ReleaseMarks => self.worker.add(async move || {
                Record::edit(&path, |record| {
                    for tick in Vec::from_iter(record.marks().iter().map(|mark| mark.tick)) {
                        record.release_mark(tick);
                    }
                    Ok(())
                })?;
                Ok(Done::Changed("Released its marks".into()))
            }),
        }
        None
    }

    pub(super) fn take_results(&mut self, app: &mut App, ctx: &Context) {
        self.copying.attend(app, ctx);
        for result in self.worker.done() {
            match app.attempt(result) {
                Some(Done::Listed(budget, listings)) => self.take_in(app, budget, listings),
                Some(Done::Changed(words)) => {
                    app.notify(words);
                    self.refresh();
                }
                None => drop(self.listings.get_or_insert_default()),
            }
        }
    }

    pub(super) fn show_dialog(&mut self, ctx: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        match dialog.show(ctx).map(|()| self.carry_out(&dialog)) {
            Reply::Waiting => self.dialog = Some(dialog),
            Reply::Given(Err(error)) => self.dialog = Some(Dialog { objection: Some(format!("{error:#}")), ..dialog }),
            Reply::Given(Ok(())) => self.refresh(),
            Reply::Cancelled => {}
        }
    }

    fn carry_out(&mut self, dialog: &Dialog) -> Result<()> {
        match &dialog.purpose {
            Purpose::Rename(listing) => Library::open()?.rename(&listing.path, &dialog.text).map(drop),
            Purpose::Delete(listing) => Library::remove(&listing.path),
            Purpose::Import => {
                let (compact, library) = (Record::from_share_code(&dialog.text)?, Library::open()?);
                // It is played through, to rebuild its keyframes.
                self.worker.add(async move || {
                    let record = compact.expand(&|_| ()).await?;
                    let name = |number| format!("Imported {number}");
                    let is_free = |number: &u32| library.named_path(&name(*number)).is_ok_and(|path| !path.exists());
                    let name = name((1..).find(is_free).unwrap_or_default());
                    record.write(&library.named_path(&name)?)?;
                    Ok(Done::Changed(format!("Added it as {name:?}")))
                });
                Ok(())
            }
        }
    }
}

impl Dialog {
    pub fn new(purpose: Purpose) -> Self {
        let text = match &purpose {
            Purpose::Rename(listing) if !listing.is_automatic => listing.name.clone(),
            _ => String::new(),
        };
        Self { purpose, text, objection: None }
    }

    fn show(&mut self, ctx: &Context) -> Reply<()> {
        let paste = format!("Paste a code or a link with {COMMAND}+V. Words round it do no harm.");
        let (title, yes, words) = match &self.purpose {
            Purpose::Rename(_) => {
                ("Name this record", "Rename", "A record with a name is never removed to save space.")
            }
            Purpose::Delete(_) => ("Delete this record?", "Delete", "It cannot be brought back."),
            Purpose::Import => ("Import a share code", "Import", paste.as_str()),
        };
        question::ask(ctx, title, 400.0, |ui| {
            let is_entered = match &self.purpose {
                Purpose::Rename(_) => question::line(ui, &mut self.text, "Name"),
                Purpose::Import => question::line(ui, &mut self.text, "redoubt2:…"),
                Purpose::Delete(listing) => {
                    ui.add(Label::new(ui::strong(ui::one_line(&listing.name, 200), 13.0)).truncate());
                    question::is_entered(ui)
                }
            };
            ui.label(quiet(words));
            question::objection(ui, self.objection.as_deref());
            question::buttons(ui, yes, is_entered, |_| ())
        })
    }
}
