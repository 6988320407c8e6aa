//! The dialogs over a battle: its menu, naming a save or a plan, surrender, and the list of controls.

use egui::{Button, Context, Grid, Key, Ui, vec2};

use crate::view::keys::{Action, COMMAND, Keys};
use crate::view::manual::Manual;
use crate::view::ui::{self, theme};

const MENU_WIDTH: f32 = 260.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    Menu,
    Help,
    Manual(Manual),
    Surrender,
    /// With the name typed so far, and whether the player has been told that it is taken.
    Name(Saved, String, bool),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Saved {
    Battle,
    Plan,
}

/// What the player chose. Each closes the dialog.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Close,
    Open(Dialog),
    Act(Action),
    Save { what: Saved, name: String, may_replace: bool },
    Restart,
    Settings,
    Surrender,
    Leave,
}

/// What the menu can offer in this battle.
pub struct Offers {
    pub is_local: bool,
    pub has_fort: bool,
    pub is_beaten: bool,
    pub can_surrender: bool,
    pub way_out: &'static str,
}

impl Dialog {
    pub fn naming(what: Saved) -> Self {
        Self::Name(what, String::new(), false)
    }

    pub fn show(&mut self, ctx: &Context, title: &str, keys: &Keys, offers: &Offers) -> Option<Choice> {
        let shown = match self {
            Self::Menu => ui::dialog(ctx, title, MENU_WIDTH, |ui| menu(ui, keys, offers)),
            Self::Help => ui::dialog(ctx, "Controls", 820.0, |ui| help(ui, keys)),
            // It needs the battle's rules, so the screen shows it.
            Self::Manual(_) => return None,
            Self::Surrender => ui::dialog(ctx, "Surrender?", 320.0, surrender),
            Self::Name(what, name, is_taken) => {
                let title = if *what == Saved::Plan { "Save as AI plan" } else { "Save the battle" };
                ui::dialog(ctx, title, 340.0, |ui| naming(ui, *what, name, is_taken))
            }
        };
        shown.unwrap_or(Some(Choice::Close))
    }
}

fn menu(ui: &mut Ui, keys: &Keys, offers: &Offers) -> Option<Choice> {
    let entries = [
        ("Resume", Choice::Close, true),
        ("Quick save", Choice::Act(Action::QuickSave), !offers.is_beaten),
        ("Quick load", Choice::Act(Action::QuickLoad), offers.is_local),
        ("Save as…", Choice::Open(Dialog::naming(Saved::Battle)), true),
        ("Save as AI plan…", Choice::Open(Dialog::naming(Saved::Plan)), offers.has_fort),
        ("Controls", Choice::Act(Action::Help), true),
        ("Manual", Choice::Open(Dialog::Manual(Manual::default())), true),
        ("Settings", Choice::Settings, offers.is_local),
        ("Restart", Choice::Restart, offers.is_local),
        ("Surrender", Choice::Open(Dialog::Surrender), offers.can_surrender),
        (offers.way_out, Choice::Leave, true),
    ];
    let mut chosen = None;
    for (label, choice, _) in entries.into_iter().filter(|entry| entry.2) {
        let action = if let Choice::Act(action) = choice { Some(action) } else { None };
        let key = action.map(|action| keys.name(action)).unwrap_or_default();
        let button = ui.add(Button::new(label).shortcut_text(ui::quiet(key)).min_size(vec2(MENU_WIDTH, 30.0)));
        ui::first_focus(&button);
        if button.clicked() || action.is_some_and(|action| keys.struck(ui.ctx(), action)) {
            chosen = Some(choice);
        }
    }
    chosen
}

fn surrender(ui: &mut Ui) -> Option<Choice> {
    ui.label("Your fort will be out of the battle.");
    confirm(ui, "Give up", true).map(|is_sure| if is_sure { Choice::Surrender } else { Choice::Close })
}

fn naming(ui: &mut Ui, what: Saved, name: &mut String, is_taken: &mut bool) -> Option<Choice> {
    if what == Saved::Plan {
        ui.label(ui::quiet("Skirmish will offer it: for an AI to build, or to have built for you."));
    }
    let field = ui::field(ui, name, "Name", 340.0);
    let has_name = !name.trim().is_empty();
    let is_entered = has_name && ui::entered(&field);
    if !ui.ctx().wants_keyboard_input() {
        field.request_focus();
    }
    *is_taken &= !field.changed();
    if *is_taken {
        ui.colored_label(theme::NOTICE, "There is one of that name already.");
    }
    let save = Choice::Save { what, name: name.trim().into(), may_replace: *is_taken };
    let answer = confirm(ui, if *is_taken { "Replace it" } else { "Save" }, has_name).or(is_entered.then_some(true));
    answer.map(|is_sure| if is_sure { save } else { Choice::Close })
}

/// A button that goes ahead, and one that does not.
fn confirm(ui: &mut Ui, label: &str, is_possible: bool) -> Option<bool> {
    ui.add_space(theme::GAP);
    let row = ui.horizontal(|ui| {
        let is_sure = ui.add_enabled_ui(is_possible, |ui| ui::primary(ui, label)).inner.clicked();
        (ui::button(ui, "Cancel").clicked() || is_sure).then_some(is_sure)
    });
    row.inner
}

fn help(ui: &mut Ui, keys: &Keys) -> Option<Choice> {
    let names = |actions: &[Action]| actions.iter().map(|&action| keys.name(action)).collect::<Vec<_>>().join(" ");
    let key = |action| keys.name(action);
    let building = [
        ("Drag from a joint".into(), "A strut"),
        ("Pull a strut's middle".into(), "A braced box"),
        ("Drag along struts".into(), "Change their material"),
        ("Hold Alt".into(), "No snapping"),
        (keys.shortcut(Key::Z), "Take back an unfinished piece"),
        (key(Action::Repair), "Repair around the pointer"),
        (key(Action::Sell), "Sell what is under the pointer"),
        ("Right click".into(), "Upgrade, move and more; or drop the tool"),
        (format!("{COMMAND}+drag"), "Select many pieces"),
        ([Key::C, Key::V].map(|key| keys.shortcut(key)).join(" "), "Copy them, stamp them"),
        (key(Action::Stress), "Show stress"),
        (names(&[Action::Pause, Action::Slower, Action::Faster]), "Pause, slower, faster"),
        (names(&[Action::QuickSave, Action::QuickLoad, Action::Mark]), "Save, load, mark the moment"),
    ];
    let fighting = [
        ("Drag from a weapon".into(), "Aim; let go to fire"),
        ("1 to 9, then click".into(), "Aim and fire that gun or group"),
        (key(Action::FireAgain), "Fire at the last aim"),
        (format!("{} or Shift+fire", keys.name(Action::KeepFiring)), "Keep firing"),
        ("Shift+click".into(), "Select several weapons"),
        (format!("{COMMAND}+1 to 9"), "Group the selected weapons"),
        (names(&[Action::PanUp, Action::PanLeft, Action::PanDown, Action::PanRight]), "Pan; or drag the sky"),
        (names(&[Action::ZoomIn, Action::ZoomOut]), "Zoom; or scroll"),
        (key(Action::NextFort), "The next fort"),
        (key(Action::Overview), "Every fort"),
        (key(Action::InstantReplay), "Replay the last 10 seconds"),
        (key(Action::Console), "What the scripts have logged"),
    ];
    ui.columns(2, |columns| {
        for (ui, rows) in columns.iter_mut().zip([&building[..], &fighting[..]]) {
            Grid::new(&rows[0].0).spacing([14.0, 7.0]).show(ui, |ui| {
                for (gesture, effect) in rows {
                    ui.label(ui::strong(gesture, 12.0));
                    ui.label(ui::quiet(*effect));
                    ui.end_row();
                }
            });
        }
    });
    ui.add_space(theme::GAP);
    ui::primary(ui, "Close").clicked().then_some(Choice::Close)
}
