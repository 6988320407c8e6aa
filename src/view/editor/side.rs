//! The panel at the editor's side, with what can be set about the thing that is chosen.

use std::collections::HashMap;

use egui::{Align2, ComboBox, Context, DragValue, Label, ScrollArea, TextEdit, Ui, vec2};

use super::bar::switch;
use super::tables::Tables;
use super::{Command, Editor, Tool};
use crate::author::editor::{Handle, Thing};
use crate::content::text::capitalised;
use crate::content::{Catalogue, Mission, MissionSlot, PALETTES, STYLES, Who, plans};
use crate::sim::{Id, Slot, Team, What};
use crate::view::App;
use crate::view::ui::{self, theme};

pub const WIDTH: f32 = 220.0;
const LABEL_WIDTH: f32 = 74.0;

pub struct Side {
    /// A field had the keyboard in the last frame.
    pub is_typing: bool,
    /// A name that is being typed, which takes effect when its field is left.
    typed: HashMap<egui::Id, String>,
    /// The shipped ones, by name and title.
    commanders: Vec<(String, String)>,
    mods: Vec<(String, String)>,
    plans: Vec<String>,
    tables: Tables,
}

impl Default for Side {
    fn default() -> Self {
        let catalogue = Catalogue::read();
        let named = |mission: &Mission| (!mission.is_own()).then(|| (mission.name.clone(), mission.title.clone()));
        Self {
            is_typing: false,
            typed: HashMap::new(),
            commanders: catalogue.commanders().filter_map(named).collect(),
            mods: catalogue.addable().filter_map(named).collect(),
            plans: plans::shipped_names(),
            tables: Tables::default(),
        }
    }
}

impl Side {
    /// Gives the new name once, when it has been typed.
    fn name_field(&mut self, ui: &mut Ui, hint: &str, name: &str) -> Option<String> {
        let id = ui.next_auto_id();
        let mut text = self.typed.remove(&id).unwrap_or_else(|| name.into());
        let field = ui::field(ui, &mut text, hint, ui.available_width());
        if field.has_focus() {
            self.typed.insert(id, text);
            return None;
        }
        let is_dropped = ui.input(|input| input.key_pressed(egui::Key::Escape));
        Some(text.trim().to_owned()).filter(|text| text != name && !is_dropped)
    }
}

fn row<T>(ui: &mut Ui, label: &str, body: impl FnOnce(&mut Ui) -> T) -> T {
    ui.horizontal(|ui| {
        ui.allocate_ui(vec2(LABEL_WIDTH, 24.0), |ui| {
            ui.set_width(LABEL_WIDTH);
            ui.add(Label::new(ui::quiet(label).size(12.0)).truncate());
        });
        body(ui)
    })
    .inner
}

/// A value that is none of the choices is shown as `other`.
fn pick<T: PartialEq>(ui: &mut Ui, label: &str, value: &mut T, choices: Vec<(T, String)>, other: String) {
    let shown = choices.iter().find(|(choice, _)| choice == value).map_or(other, |(_, title)| title.clone());
    row(ui, label, |ui| {
        let list = ComboBox::from_id_salt(label).width(ui.available_width()).height(320.0).truncate();
        let list = list.selected_text(ui::one_line(&shown, 40)).show_ui(ui, |ui| {
            for (choice, title) in choices {
                ui.selectable_value(value, choice, title);
            }
        });
        ui::name_area(ui, &format!("Choose {}", label.to_lowercase()), list.response.rect);
    });
}

impl Editor {
    /// It lies between `top` below the upper margin and `lift` above the lower.
    pub(super) fn show_side(
        &mut self,
        app: &mut App,
        ctx: &Context,
        (top, lift): (f32, f32),
        commands: &mut Vec<Command>,
    ) {
        let height =
            ctx.screen_rect().height() - top - lift - 2.0 * theme::MARGIN - theme::panel().total_margin().sum().y;
        self.pointed_at = None;
        ui::float(ctx, "editor side", Align2::RIGHT_TOP, vec2(0.0, top), |ui| {
            ui.set_width(if self.tool == Tool::Rules { 1.7 * WIDTH } else { WIDTH });
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.spacing_mut().button_padding.y = 3.0;
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                ui.label(ui::quiet(self.tool.words().1).size(12.0));
                match (self.tool, self.canvas.chosen.clone()) {
                    (Tool::Build, _) => self.names(app, ui),
                    (Tool::Map, _) => self.map(ui),
                    (Tool::Rules, _) => self.side.tables.show(app, ui, &mut self.layout),
                    (_, Some(handle)) if self.layout.place(&handle).is_some() => {
                        self.chosen(app, ui, &handle);
                        ui.horizontal(|ui| {
                            commands.extend(switch(ui, "Remove", false).clicked().then_some(Command::Remove));
                            if let Thing::Slot(index) = handle.thing {
                                commands.extend(
                                    switch(ui, "Level its ground", false).clicked().then_some(Command::Level(index)),
                                );
                            }
                        });
                    }
                    _ => {}
                }
            });
        });
    }

    fn chosen(&mut self, app: &mut App, ui: &mut Ui, handle: &Handle) {
        match &handle.thing {
            Thing::Ground(index) => {
                let mut is_buildable = self.layout.grounds[*index].buildable;
                if ui.checkbox(&mut is_buildable, "It can be built on").changed() {
                    let twin = self.layout.twin(handle).filter(|_| self.canvas.mirrors);
                    for handle in twin.iter().chain([handle]) {
                        if let Thing::Ground(index) = handle.thing {
                            self.layout.grounds[index].buildable = is_buildable;
                        }
                    }
                }
            }
            Thing::Slot(index) => self.fort(ui, *index),
            Thing::Region(name) => self.region(app, ui, name),
            Thing::Ore(_) | Thing::Bounds => {}
        }
        let Some(place) = self.canvas.chosen.as_ref().and_then(|handle| self.layout.place(handle)) else { return };
        let mut typed = place;
        row(ui, "Place", |ui| {
            let changes = [&mut typed.x, &mut typed.y].map(|metres| {
                ui.add(DragValue::new(metres).speed(0.1).max_decimals(2).update_while_editing(false)).changed()
            });
            if changes.contains(&true) && typed.is_finite() {
                self.layout.shift(handle, typed - place, self.canvas.mirrors);
            }
        });
    }

    fn region(&mut self, app: &mut App, ui: &mut Ui, name: &str) {
        match row(ui, "Name", |ui| self.side.name_field(ui, "Its name", name)).filter(|new| !new.is_empty()) {
            Some(new) if self.layout.regions.contains_key(&new) => app.warn(format!("Another region is called {new}")),
            Some(new) => {
                let area = self.layout.regions.remove(name).unwrap_or_default();
                self.layout.regions.insert(new.clone(), area);
                self.canvas.chosen = Some(Handle::whole(Thing::Region(new)));
            }
            None => {}
        }
    }

    fn fort(&mut self, ui: &mut Ui, index: usize) {
        let (site, slot) = &mut self.layout.slots[index];
        ui.label(ui::caps(&format!("Fort {}", index + 1)));
        let mut name = slot.name.clone().unwrap_or_default();
        if row(ui, "Name", |ui| ui::field(ui, &mut name, "Its name", ui.available_width())).changed() {
            slot.name = Some(name).filter(|name| !name.is_empty());
        }
        let teams = Team::all().map(|team| (team, ui::team_name(team).into()));
        pick(ui, "Team", &mut slot.team, teams.collect(), String::new());
        let players = Who::words().filter_map(|word| Some((word.parse().ok()?, ui::title(word))));
        let script = slot.player.to_string();
        pick(ui, "Player", &mut slot.player, players.collect(), script);
        pick(ui, "Faces", &mut site.faces_left, vec![(true, "Left".into()), (false, "Right".into())], String::new());
        let commanders = self.side.commanders.iter().map(|(name, title)| (Some(name.clone()), title.clone()));
        let other = slot.commander.clone().unwrap_or_default();
        pick(
            ui,
            "Commander",
            &mut slot.commander,
            [(None, "None".into())].into_iter().chain(commanders).collect(),
            other,
        );
        let names = self.draft.plans().chain(self.side.plans.iter().map(String::as_str));
        let plans =
            [(None, "Nothing".into())].into_iter().chain(names.map(|name| (Some(name.into()), ui::title(name))));
        let before = slot.plan.clone();
        pick(ui, "Starts as", &mut slot.plan, plans.collect(), before.clone().unwrap_or_default());
        if slot.plan != before {
            // Both are of the fort that it had.
            slot.strategies.clear();
            slot.names.clear();
        }
        designs(ui, slot);
    }

    /// The forts to choose from, and a name for each device of the chosen one.
    fn names(&mut self, app: &mut App, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for slot in Slot::all().take(self.layout.slots.len()) {
                if switch(ui, &format!("Fort {slot}"), slot == self.slot).clicked() {
                    self.look_at_fort(slot);
                }
            }
        });
        let Some((world, fort)) = self.world.as_ref().and_then(|(world, _)| Some((world, world.fort(self.slot)?)))
        else {
            return;
        };
        let twin = self.layout.twin(&Handle::whole(Thing::Slot(self.slot.index())));
        let plan_of = |index: usize| &self.layout.slots[index].1.plan;
        let is_shared = matches!(twin, Some(Handle { thing: Thing::Slot(twin), .. }) if plan_of(twin) == plan_of(self.slot.index()));
        if self.canvas.mirrors && !is_shared {
            ui.label(
                ui::quiet("No twin shares this fort's plan, so Mirror builds nothing.").size(12.0).color(theme::NOTICE),
            );
        }
        ui.label(ui::caps("Names, for the script"));
        let mut named: Option<(Id, String)> = None;
        for device in &fort.devices {
            let kind = ui::kind_title(world.rules(), What::Device(device.kind));
            let hint = format!("Name the {}", kind.to_lowercase());
            let name = device.name.as_deref().unwrap_or_default();
            let line = ui.push_id(device.id, |ui| row(ui, &kind, |ui| self.side.name_field(ui, &hint, name)));
            named = line.inner.map(|name| (device.id, name)).or(named);
            self.pointed_at = ui.rect_contains_pointer(line.response.rect).then_some(device.id).or(self.pointed_at);
        }
        if let Some((device, name)) = named {
            app.attempt(self.yard.name(&mut self.draft, self.slot, device, &name));
        }
    }

    fn map(&mut self, ui: &mut Ui) {
        let layout = &mut self.layout;
        for (label, text) in
            [("Title", &mut layout.title), ("Author", &mut layout.author), ("Version", &mut layout.version)]
        {
            row(ui, label, |ui| ui::field(ui, text, &format!("Its {}", label.to_lowercase()), ui.available_width()));
        }
        ui.add(
            TextEdit::multiline(&mut layout.about).hint_text("What it is about").desired_rows(2).desired_width(WIDTH),
        );
        ui.horizontal(|ui| {
            for palette in PALETTES {
                if switch(ui, &ui::title(palette), layout.palette == palette).clicked() {
                    layout.palette = palette.into();
                }
            }
        });
        ui.label(ui::caps("Always with these mods"));
        for (name, title) in &self.side.mods {
            let mut is_on = layout.mods.iter().any(|listed| listed.eq_ignore_ascii_case(name));
            if ui.checkbox(&mut is_on, title).changed() {
                layout.mods.retain(|listed| !listed.eq_ignore_ascii_case(name));
                layout.mods.extend(is_on.then(|| name.clone()));
            }
        }
    }
}

/// What an AI builds here.
fn designs(ui: &mut Ui, slot: &mut MissionSlot) {
    ui.label(ui::caps("An AI's styles"));
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (style, about) in STYLES {
            let is_on = slot.styles.iter().any(|listed| listed == style);
            if ui::explained(switch(ui, &ui::title(style), is_on), &capitalised(about), "").clicked() {
                slot.styles.retain(|listed| listed != style);
                slot.styles.extend((!is_on).then(|| style.into()));
            }
        }
    });
    if !slot.strategies.is_empty() {
        ui.label(
            ui::quiet(format!("Plans drawn for this spot: {}", ui::one_line(&slot.strategies.join(", "), 100)))
                .size(12.0),
        );
        if switch(ui, "Drop those plans", false).clicked() {
            slot.strategies.clear();
        }
    }
}
