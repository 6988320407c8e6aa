//! Who is in each slot and who is watching, with the buttons to move.

use egui::{Align, Label, Layout, RichText, Ui, vec2};

use crate::content::{Control, Player, Setup};
use crate::net::{Member, Session};
use crate::sim::Slot;
use crate::view::App;
use crate::view::ui::{self, Icon, theme};

const ROW: f32 = 24.0;

pub fn show(app: &mut App, ui: &mut Ui, session: &mut Session) {
    let Some(setup) = session.room().cast().cloned() else { return };
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().button_padding.y = 3.0;
    for (slot, player) in setup.slots().filter(|(_, player)| player.control != Control::Empty) {
        row(ui, |ui| {
            ui.add(app.icons.image(ui.ctx(), Icon::Badge(player.team), 18.0));
            ui.label(ui::strong(slot.to_string(), 13.0));
            if let Some(commander) = setup.commander_of(slot) {
                ui.label(ui::quiet(format!("{} ·", ui::one_line(&commander.title, 24))));
            }
            match session.room().occupant(slot).cloned() {
                Some(member) => person(ui, session, &member),
                None => nobody(ui, session, &setup, slot, player),
            }
        });
    }
    let spectators = Vec::from_iter(session.room().members.iter().filter(|member| member.slot.is_none()).cloned());
    if !spectators.is_empty() {
        ui.add_space(theme::GAP);
        ui.label(ui::caps("Watching"));
    }
    for member in &spectators {
        row(ui, |ui| person(ui, session, member));
    }
}

fn row(ui: &mut Ui, body: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), Layout::left_to_right(Align::Center), body);
}

/// `details` go at the right, and the name gets what room is left.
fn named(ui: &mut Ui, name: RichText, details: impl FnOnce(&mut Ui)) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        details(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(name).truncate()));
    });
}

fn person(ui: &mut Ui, session: &mut Session, member: &Member) {
    let (is_me, is_lobby) = (session.room().me() == Some(member), session.room().live.is_none());
    let name = ui::strong(&member.name, 13.0).color(if is_me { theme::ACCENT } else { theme::TEXT });
    named(ui, name, |ui| {
        if is_me && member.slot.is_some() && ui.button("Watch").on_hover_text("Give up this slot").clicked() {
            session.sit(None);
        }
        if !is_me
            && let Some(host) = session.as_host()
            && ui.button("Remove").clicked()
        {
            host.remove(member.id);
        }
        if member.is_host() {
            ui.label(ui::quiet("host"));
        } else if is_lobby && member.slot.is_some() {
            let (word, colour) = if member.is_ready { ("ready", theme::GOOD) } else { ("not ready", theme::NOTICE) };
            ui.colored_label(colour, word);
        }
        if member.round_trip_ms > 0 {
            ui.label(ui::quiet(format!("{} ms", member.round_trip_ms)));
        }
    });
}

fn nobody(ui: &mut Ui, session: &mut Session, setup: &Setup, slot: Slot, player: &Player) {
    let is_vacant = session.room().vacant.contains(&slot);
    let name = match &player.name {
        _ if !is_vacant => ui::player_name(setup, slot, None),
        Some(name) => format!("Open, was {name}'s"),
        None => "Open".into(),
    };
    named(ui, ui::quiet(name), |ui| {
        if is_vacant && ui.button(format!("Take slot {slot}")).clicked() {
            session.sit(Some(slot));
        }
    });
}

/// For anyone to pass on.
pub fn copy_invite(app: &mut App, ui: &mut Ui, session: &Session) {
    if ui::button(ui, "Copy invite").clicked() {
        ui.ctx().copy_text(session.invite().to_string());
        app.notify("The invite is on the clipboard");
    }
}
