//! Before the editor: one of the author's folders to open, or what a new map begins as.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use egui::{ComboBox, Context, DragValue, ScrollArea, Sense, Ui, vec2};

use super::Editor;
use crate::author::editor::{Draft, Origin, create};
use crate::author::starter;
use crate::content::landscape::{self, Draw};
use crate::content::{Catalogue, Mission, Request, shipped, text};
use crate::view::app::fresh_seed;
use crate::view::screens::gallery::{self, Gallery};
use crate::view::ui::{self, theme};
use crate::view::{App, Go, Screen, page};

#[derive(Clone, Copy, PartialEq)]
enum Begin {
    Nothing,
    Random,
    Copy,
}

pub struct EditorStart {
    /// Each with its mission, unless that has a mistake.
    own: Vec<(PathBuf, Option<Mission>)>,
    /// None for a new map.
    chosen: Option<usize>,
    /// Where the command line wants the new map.
    folder: Option<PathBuf>,
    title: String,
    begin: Begin,
    draw: Draw,
    drawn: Option<Mission>,
    originals: Vec<Mission>,
    original: usize,
    objection: Option<String>,
    gallery: Gallery,
}

impl EditorStart {
    pub fn new() -> Self {
        let catalogue = Catalogue::read();
        let with_mission = |folder: PathBuf| (folder.clone(), Mission::open(folder).ok());
        Self {
            own: Catalogue::own_folders().into_iter().map(with_mission).collect(),
            chosen: None,
            folder: None,
            title: String::new(),
            begin: Begin::Nothing,
            draw: Draw { seed: fresh_seed(), ..Draw::default() },
            drawn: None,
            originals: catalogue.maps().filter(|map| map.draw.is_none()).chain(catalogue.own()).cloned().collect(),
            original: 0,
            objection: None,
            gallery: Gallery::default(),
        }
    }

    /// For a new map in a folder that has none.
    pub fn in_folder(folder: &Path) -> Self {
        Self { title: starter::title(folder), folder: Some(folder.into()), ..Self::new() }
    }

    /// For a copy of a mission that cannot be edited where it is.
    pub fn copying(original: Mission) -> Self {
        let mut start = Self { begin: Begin::Copy, title: format!("My {}", original.title), ..Self::new() };
        start.originals.insert(0, original);
        start
    }

    /// Whether a folder was double-clicked.
    fn list(&mut self, app: &mut App, ui: &mut Ui) -> bool {
        let note = ("From nothing, a copy or at random", theme::SECONDARY);
        if gallery::plain_row(ui, "New map", note, self.chosen.is_none()).clicked() {
            self.chosen = None;
        }
        let mut is_opened = false;
        for (place, (folder, mission)) in self.own.iter().enumerate() {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            let is_chosen = self.chosen == Some(place);
            let row = match mission {
                Some(mission) => self.gallery.row(app, ui, mission, (&name, theme::SECONDARY), is_chosen),
                None => gallery::plain_row(ui, &name, ("It has a mistake", theme::BAD), is_chosen),
            };
            is_opened |= row.double_clicked();
            if row.clicked() {
                self.chosen = Some(place);
            }
        }
        is_opened
    }

    /// Whether Enter was pressed.
    fn new_map(&mut self, app: &mut App, ui: &mut Ui) -> bool {
        let is_entered = ui::question::line(ui, &mut self.title, "Its title");
        ui.horizontal(|ui| {
            ui.label("Start from");
            for (begin, name) in [(Begin::Nothing, "Nothing"), (Begin::Copy, "A map"), (Begin::Random, "Random")] {
                if ui::tab(ui, name, self.begin == begin).clicked() {
                    self.begin = begin;
                }
            }
        });
        let shown = match self.begin {
            Begin::Nothing => {
                ui.label(ui::quiet("Level ground, with two forts on it."));
                None
            }
            Begin::Copy => {
                let title =
                    |place: usize| self.originals.get(place).map_or(String::new(), |it| ui::one_line(&it.title, 60));
                let list = ComboBox::from_id_salt("original").width(260.0).height(320.0);
                list.show_index(ui, &mut self.original, self.originals.len(), title);
                self.originals.get(self.original)
            }
            Begin::Random => {
                self.random(ui);
                self.drawn.as_ref()
            }
        };
        if let Some(mission) = shown {
            let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 200.0), Sense::hover());
            self.gallery.paint(app, ui, mission, area);
        }
        is_entered
    }

    fn random(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label("Forts");
            ui.add(DragValue::new(&mut self.draw.forts).range(landscape::FORTS).speed(0.05));
            if ui::button(ui, "Another").clicked() {
                self.draw.seed = fresh_seed();
            }
        });
        if self.drawn.as_ref().and_then(|mission| mission.draw) != Some(self.draw) {
            let options = vec![("forts".into(), self.draw.forts.to_string())];
            let request = Request { options, ..Request::new(shipped::address(landscape::NAME), self.draw.seed) };
            self.drawn = Mission::asked_by(&request).ok();
        }
    }

    fn draft(&self) -> Result<Draft> {
        if let Some(place) = self.chosen {
            return Draft::open(&self.own[place].0);
        }
        let (title, name) = (self.title.trim(), text::slug(&self.title));
        ensure!(!name.is_empty(), "give it a title, with a letter or a digit in it");
        let folder = self.folder.clone().map_or_else(|| Catalogue::vacant_folder(&name), Ok)?;
        let origin = match self.begin {
            Begin::Nothing => Origin::Nothing,
            Begin::Random => Origin::Random(self.draw),
            Begin::Copy => Origin::Copy(self.originals.get(self.original).context("there is no map to copy")?),
        };
        create(origin, &folder, title)
    }
}

impl Screen for EditorStart {
    fn name(&self) -> &'static str {
        "maps"
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        app.backdrop();
        page(ctx, "Editor", vec2(1000.0, 590.0), |ui| {
            let [mut list, mut details, mut foot] = gallery::parts(ui);
            let mut is_opened =
                ScrollArea::vertical().auto_shrink(false).show(&mut list, |ui| self.list(app, ui)).inner;
            match self.chosen.map(|place| &self.own[place]) {
                None => is_opened |= self.new_map(app, &mut details),
                Some((folder, mission)) => {
                    if let Some(mission) = mission {
                        self.gallery.introduce(app, &mut details, mission, 200.0);
                    }
                    details.label(ui::quiet(folder.display().to_string()).size(11.0));
                }
            }
            ui::question::objection(&mut details, self.objection.as_deref());
            is_opened |= ui::primary(&mut foot, if self.chosen.is_some() { "Open" } else { "Create" }).clicked();
            let draft = is_opened.then(|| self.draft())?;
            self.objection = draft.as_ref().err().map(|error| format!("{error:#}"));
            Some(Go::replace(Editor::new(app, draft.ok()?)))
        })
    }
}
