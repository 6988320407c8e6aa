//! The editor's dealings with the disk: saving, packing, and the questions that keep work from being lost.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use egui::{Context, Ui};

use super::Editor;
use crate::author::editor::{Draft, Spare};
use crate::view::film::{Size, png};
use crate::view::screens::gallery;
use crate::view::ui::{self, theme};
use crate::view::{App, Go, browser};

/// How often the folder is looked at, and unsaved work is copied.
const WATCH_SECONDS: f32 = 0.5;

pub enum Dialog {
    Leave {
        quits: bool,
    },
    /// These files have changed both here and on disk.
    Clash(Vec<String>),
    Recover(Spare),
    /// With where to find the pack.
    Packed(String),
}

pub struct Saving {
    pub dialog: Option<Dialog>,
    /// Why the files on disk cannot be taken as they are.
    pub trouble: Option<String>,
    /// The author has chosen to lose what is unsaved.
    pub is_abandoned: bool,
    seconds_unwatched: f32,
    /// The revision that the copy of unsaved work is of.
    spared: u64,
    /// That of the folder when it was last checked.
    stamp: u64,
}

impl Saving {
    pub fn new(app: &mut App, draft: &Draft) -> Self {
        let dialog = app.attempt(draft.spare()).flatten().map(Dialog::Recover);
        Self {
            dialog,
            trouble: None,
            is_abandoned: false,
            seconds_unwatched: 0.0,
            spared: draft.revision(),
            stamp: draft.stamp(),
        }
    }
}

/// A row of buttons, of which the first is the safe one. Returns the place of the one that was clicked.
fn choices(ui: &mut Ui, words: &str, labels: &[&str]) -> Option<usize> {
    ui.label(words);
    ui.add_space(theme::GAP);
    let button = |ui: &mut Ui, place: usize| if place == 0 { ui::primary } else { ui::button }(ui, labels[place]);
    ui.horizontal(|ui| (0..labels.len()).filter(|&place| button(ui, place).clicked()).last()).inner
}

impl Editor {
    /// Nothing is taken from the disk in the middle of an edit.
    pub(super) fn watch_disk(&mut self, app: &mut App, is_busy: bool) {
        if std::mem::replace(&mut self.saving.spared, self.draft.revision()) != self.draft.revision() {
            app.attempt(self.draft.keep_spare());
        }
        self.saving.seconds_unwatched += app.seconds;
        if self.saving.seconds_unwatched > WATCH_SECONDS && !is_busy && self.saving.dialog.is_none() {
            self.saving.seconds_unwatched = 0.0;
            self.heed_disk(app);
            let stamp = self.draft.stamp();
            if std::mem::replace(&mut self.saving.stamp, stamp) != stamp {
                self.checked = None;
            }
        }
    }

    fn heed_disk(&mut self, app: &mut App) {
        let followed = self.draft.follow_disk();
        self.saving.trouble = followed.as_ref().err().map(|error| format!("{error:#}"));
        match followed {
            Ok(Ok(true)) => app.notify("The files have changed on disk, and are shown as they now are"),
            Ok(Err(names)) => self.saving.dialog = Some(Dialog::Clash(names)),
            Ok(Ok(false)) | Err(_) => {}
        }
    }

    /// False if it is still unsaved.
    pub(super) fn save(&mut self, app: &mut App) -> bool {
        self.heed_disk(app);
        let is_saved = self.saving.dialog.is_none() && app.attempt(self.draft.save()).is_some();
        if is_saved && cfg!(web) {
            app.notify("Saved in this browser");
        } else if is_saved {
            app.notify(format!("Saved in {}", self.draft.folder().components().collect::<PathBuf>().display()));
        }
        is_saved
    }

    pub(super) fn pack(&mut self, app: &mut App) {
        if self.save(app) {
            self.follow();
            let packed = self.picture(app).and_then(|picture| self.draft.pack(picture));
            self.saving.dialog =
                app.attempt(packed.context("Nothing was packed")).map(|path| Dialog::Packed(browser::hand_out(&path)));
        }
    }

    fn picture(&self, app: &mut App) -> Result<Vec<u8>> {
        let (world, _) = self.world.as_ref().context("mend the map first")?;
        let picture = gallery::picture(app, world);
        let pixels: Vec<u8> = picture.pixels.iter().flat_map(egui::Color32::to_array).collect();
        png(&pixels, Size(picture.width() as u16, picture.height() as u16))
    }

    /// As the editor closes, the copy of unsaved work goes if the author has let it go.
    pub(super) fn settle_spare(&mut self, app: &mut App) {
        if self.saving.is_abandoned {
            app.attempt(self.draft.drop_spare());
        } else if !matches!(self.saving.dialog, Some(Dialog::Recover(_))) && self.draft.revision() > 0 {
            app.attempt(self.draft.keep_spare());
        }
    }

    pub(super) fn show_dialog(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        let dialog = self.saving.dialog.take()?;
        let (title, words, labels): (_, String, &[&str]) = match &dialog {
            Dialog::Leave { .. } => (
                "Save your work?",
                "There are changes that have not been saved.".into(),
                &["Save and leave", "Discard", "Cancel"],
            ),
            Dialog::Clash(names) => {
                let words = format!(
                    "Another program has changed {}, and so have you. If you take its version, Undo brings yours back.",
                    names.join(", ")
                );
                ("Changed on disk", words, &["Take the disk's", "Keep mine"])
            }
            Dialog::Recover(spare) => {
                let since = if self.draft.has_outrun(spare) { " The files have been changed since." } else { "" };
                let words = format!("The editor was stopped with changes that had not been saved.{since}");
                ("Recover your work?", words, &["Recover it", "Discard it"])
            }
            Dialog::Packed(place) if cfg!(web) => {
                ("Packed", format!("It is in {place}. Anyone can drop it on their Mods screen."), &["Done"])
            }
            Dialog::Packed(path) => {
                let words = format!("Anyone can drop this file on their Mods screen:\n{path}");
                ("Packed", words, &["Done", "Copy the path"])
            }
        };
        let shown = ui::dialog(ctx, title, 420.0, |ui| choices(ui, &words, labels));
        let way_out = |quits| if quits { Go::Quit } else { Go::Back };
        match (dialog, shown) {
            (Dialog::Leave { quits }, Some(Some(0))) => return self.save(app).then(|| way_out(quits)),
            (Dialog::Leave { quits }, Some(Some(1))) => {
                self.saving.is_abandoned = true;
                return Some(way_out(quits));
            }
            (Dialog::Clash(_), Some(Some(choice))) => drop(app.attempt(self.draft.settle(choice == 0))),
            (Dialog::Recover(spare), Some(Some(0))) => drop(app.attempt(self.draft.recover(&spare))),
            (Dialog::Recover(_), Some(Some(_))) => drop(app.attempt(self.draft.drop_spare())),
            (Dialog::Packed(path), Some(Some(1))) => ctx.copy_text(path),
            (Dialog::Leave { .. } | Dialog::Packed(_), None | Some(Some(_))) => {}
            // A stray click or Escape must not decide whose work is lost.
            (dialog, _) => self.saving.dialog = Some(dialog),
        }
        None
    }
}
