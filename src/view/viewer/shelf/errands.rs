//! What can be done to a record from its row, and the dialogs that ask first.

use anyhow::Result;
use egui::{Context, Label};

use super::Shelf;
use crate::record::{Budget, Library, Listing, Record};
use crate::view::play::BattleScreen;
use crate::view::ui::{self, quiet};
use crate::view::viewer::Viewer;
use crate::view::viewer::parts::one_line;
use crate::view::viewer::question::{self, Reply};
use crate::view::{App, Go};

#[derive(Clone, Copy, PartialEq)]
pub enum Wish {
    Choose,
    Watch,
    Continue,
    Rename,
    Share,
    ReleaseMarks,
    Delete,
}

impl Wish {
    /// What Enter and a double click do.
    pub fn first(is_saves: bool) -> Self {
        if is_saves { Self::Continue } else { Self::Watch }
    }
}

pub struct Dialog {
    matter: Matter,
    text: String,
    objection: Option<String>,
}

pub enum Matter {
    Rename(Listing),
    Delete(Listing),
    Import,
}

/// What a chore comes back with.
pub enum Done {
    Listed(Result<Budget>, Vec<Listing>),
    /// The library has changed, as these words say.
    Changed(String),
    Shared(String),
}

impl Shelf {
    pub(super) fn grant(&mut self, app: &mut App, row: usize, wish: Wish) -> Option<Go> {
        let listing = self.listing(row)?.clone();
        let path = listing.path.clone();
        self.cursor = row;
        match wish {
            Wish::Choose => {}
            Wish::Watch => return app.attempt(Viewer::open(&path)).map(Go::push),
            Wish::Continue => {
                let battle = BattleScreen::open(app, &path);
                return app.attempt(battle).map(Go::afresh);
            }
            Wish::Rename => self.dialog = Some(Dialog::new(Matter::Rename(listing))),
            Wish::Delete => self.dialog = Some(Dialog::new(Matter::Delete(listing))),
            Wish::Share => {
                app.notify("Making the share code…");
                self.chores.add(move || Record::open(&path)?.result_to_paste().map(Done::Shared));
            }
            Wish::ReleaseMarks => self.chores.add(move || {
                Record::edit(&path, |record| {
                    record.marks().to_vec().iter().for_each(|mark| record.release_mark(mark.tick));
                    Ok(())
                })?;
                Ok(Done::Changed("Released its marks".into()))
            }),
        }
        None
    }

    pub(super) fn finish_chores(&mut self, app: &mut App, ctx: &Context) {
        for result in self.chores.done() {
            match app.attempt(result) {
                Some(Done::Listed(budget, listings)) => self.take_in(app, budget, listings),
                Some(Done::Changed(words)) => {
                    app.notify(words);
                    self.refresh();
                }
                Some(Done::Shared(text)) => {
                    ctx.copy_text(text);
                    app.notify("Copied the result and its share code");
                }
                None => drop(self.listings.get_or_insert_default()),
            }
        }
    }

    pub(super) fn converse(&mut self, ctx: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        match dialog.show(ctx).map(|()| self.carry_out(&dialog)) {
            Reply::Waiting => self.dialog = Some(dialog),
            Reply::Given(Err(error)) => self.dialog = Some(Dialog { objection: Some(format!("{error:#}")), ..dialog }),
            Reply::Given(Ok(())) => self.refresh(),
            Reply::Cancelled => {}
        }
    }

    fn carry_out(&mut self, dialog: &Dialog) -> Result<()> {
        match &dialog.matter {
            Matter::Rename(listing) => Library::open()?.rename(&listing.path, &dialog.text).map(drop),
            Matter::Delete(listing) => Library::remove(&listing.path),
            Matter::Import => {
                let (compact, library) = (Record::from_share_code(&dialog.text)?, Library::open()?);
                // It is played through, to rebuild its keyframes.
                self.chores.add(move || {
                    let record = compact.expand(&|_| ())?;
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
    pub fn new(matter: Matter) -> Self {
        let text = match &matter {
            Matter::Rename(listing) if !listing.is_automatic => listing.name.clone(),
            _ => String::new(),
        };
        Self { matter, text, objection: None }
    }

    fn show(&mut self, ctx: &Context) -> Reply<()> {
        let (title, yes, words) = match &self.matter {
            Matter::Rename(_) => ("Name this record", "Rename", "A record with a name is never removed to save space."),
            Matter::Delete(_) => ("Delete this record?", "Delete", "It cannot be brought back."),
            Matter::Import => ("Import a share code", "Import", "Paste it with Ctrl+V. Words round it do no harm."),
        };
        question::ask(ctx, title, 400.0, |ui| {
            let is_entered = match &self.matter {
                Matter::Rename(_) => question::line(ui, &mut self.text, "Name"),
                Matter::Import => question::line(ui, &mut self.text, "redoubt1:…"),
                Matter::Delete(listing) => {
                    ui.add(Label::new(ui::strong(one_line(&listing.name, 200), 13.0)).truncate());
                    question::is_entered(ui)
                }
            };
            ui.label(quiet(words));
            question::objection(ui, self.objection.as_deref());
            question::buttons(ui, yes, is_entered, |_| ())
        })
    }
}
