//! Panels that stand at a place in the fort: the right-click menu, and the offer to clear a weapon's way.

use egui::{Align, Align2, Area, Layout, Pos2, Sense, Ui, UiBuilder, vec2};
use glam::Vec2;

use super::aiming::{keeps_firing, last_aim};
use super::ghost::{BLOCKING, outline, overlay};
use super::guns::toggle_keep_firing;
use super::pointer::{Own, Proposal};
use super::{Controls, Tool, commit};
use crate::sim::{Aim, Device, Id, MaterialId, Order, Refusal, What};
use crate::view::paint::Colour;
use crate::view::play::commands::Frame;
use crate::view::play::hud::tooltips;
use crate::view::ui::{self, theme};

const WIDTH: f32 = 236.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Popup {
    Menu {
        at: Vec2,
        piece: Option<Id>,
    },
    /// A weapon, and the aim that it was refused.
    Blocked(Id, Option<Aim>),
    /// For the pieces that are selected.
    Selection(Vec2),
}

impl Popup {
    /// Whether a click beside it only closes it.
    pub fn is_menu(self) -> bool {
        !matches!(self, Self::Blocked(..))
    }
}

impl Controls {
    pub(super) fn show_popup(&mut self, frame: &mut Frame, own: Own) {
        // Whatever is chosen closes it, unless it opens another.
        self.popup = match self.popup.take() {
            Some(popup @ Popup::Menu { at, piece }) => {
                let is_chosen =
                    panel(frame, frame.point(at), Align2::LEFT_TOP, |frame, ui| self.menu(frame, ui, own, at, piece));
                if is_chosen { self.popup } else { Some(popup) }
            }
            Some(popup @ Popup::Selection(at)) => {
                let body = |frame: &mut Frame, ui: &mut Ui| self.selection_menu(frame, ui, own);
                let is_chosen = panel(frame, frame.point(at), Align2::LEFT_TOP, body);
                (!is_chosen).then_some(popup)
            }
            Some(popup @ Popup::Blocked(id, aim)) => offer(frame, own, id, aim).then_some(popup),
            None => None,
        };
    }

    /// Whether something was chosen.
    fn menu(&mut self, frame: &mut Frame, ui: &mut Ui, own: Own, at: Vec2, piece: Option<Id>) -> bool {
        let mut rows = vec![own.propose("Repair around here".into(), vec![Order::Repair { target: at.into() }])];
        let mut is_chosen = false;
        if let Some(queued) = own.queued_at(at) {
            rows.insert(0, own.propose("Take out of the queue".into(), vec![Order::Unqueue { id: Some(queued) }]));
        }
        if let Some(piece) = piece {
            overlay(frame, |painter, point| outline(painter, point, own, piece, Colour::WHITE));
            rows.push(own.sell(piece));
        }
        if let Some(device) = piece.and_then(|id| own.fort.device(id)) {
            ui.label(ui::caps(&ui::kind_title(own.rules(), What::Device(device.kind))));
            is_chosen = upgrade_rows(frame, ui, own, &[device.id]);
            is_chosen |= device.gun.is_some() && self.weapon_rows(frame, ui, own, device);
            let stay = Order::Move { device: device.id.into(), at: device.at.into(), on: device.strut() };
            let is_fixed = matches!(own.world.quote(own.fort.slot, &stay), Err(Refusal::Fixed | Refusal::Locked));
            if !is_fixed && plain_row(ui, "Move…").clicked() {
                self.take(Tool::Move(device.id));
                is_chosen = true;
            }
        } else if let Some(strut) = piece.and_then(|id| own.fort.strut(id)) {
            ui.label(ui::caps(&ui::kind_title(own.rules(), What::Material(strut.material))));
            let others = (0..).map(MaterialId).take(own.rules().materials.len()).filter(|&it| it != strut.material);
            rows.extend(others.map(|material| own.convert(material, &[strut.id])).filter(|it| !it.orders.is_empty()));
        }
        rows.into_iter().fold(is_chosen, |is_chosen, proposal| row(frame, ui, own, proposal) || is_chosen)
    }

    fn weapon_rows(&mut self, frame: &mut Frame, ui: &mut Ui, own: Own, device: &Device) -> bool {
        let fire = own.propose("Fire at the last aim".into(), vec![Order::fire(device.id, last_aim(device))]);
        let title = if keeps_firing(device) { "Stop firing" } else { "Keep firing" };
        let keep = own.propose(title.into(), toggle_keep_firing(&own.last_aims(&[device.id])));
        let mut is_chosen = row(frame, ui, own, fire) | row(frame, ui, own, keep);
        if !own.blockers_of(device, None).is_empty() && plain_row(ui, "Clear its way…").clicked() {
            self.popup = Some(Popup::Blocked(device.id, None));
            is_chosen = true;
        }
        ui.label(ui::caps("Group"));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.5;
            for digit in 1..=9 {
                let is_in = device.gun.as_ref().is_some_and(|gun| gun.group == digit);
                let tile = ui::tile(ui, &format!("Group {digit}"), vec2(24.0, 24.0), is_in, Sense::CLICK);
                ui.painter().text(tile.rect.center(), Align2::CENTER_CENTER, digit, theme::bold(12.0), theme::TEXT);
                if tile.clicked() {
                    frame.give(vec![Order::Group { weapon: device.id.into(), group: if is_in { 0 } else { digit } }]);
                    is_chosen = true;
                }
            }
        });
        is_chosen
    }
}

/// Whether the offer still stands.
fn offer(frame: &mut Frame, own: Own, weapon: Id, aim: Option<Aim>) -> bool {
    let Some(device) = own.fort.device(weapon).filter(|device| device.gun.is_some()) else { return false };
    let blockers = own.blockers_of(device, aim);
    let ways: Vec<Proposal> = [true, false].into_iter().filter_map(|doors| own.clear_way(&blockers, doors)).collect();
    if blockers.is_empty() || ways.is_empty() {
        return false;
    }
    overlay(frame, |painter, point| blockers.iter().for_each(|&(id, _)| outline(painter, point, own, id, BLOCKING)));
    let at = frame.point(own.muzzle(device) + Vec2::Y * 3.0);
    !panel(frame, at, Align2::CENTER_BOTTOM, |frame, ui| {
        let count = if blockers.len() == 1 { "A strut is".into() } else { format!("{} struts are", blockers.len()) };
        ui.label(ui::strong(format!("{count} in its way"), 12.0).color(theme::NOTICE));
        for way in ways {
            if row(frame, ui, own, way) {
                return true;
            }
        }
        plain_row(ui, "Leave it").clicked()
    })
}

fn panel(frame: &mut Frame, at: Pos2, pivot: Align2, body: impl FnOnce(&mut Frame, &mut Ui) -> bool) -> bool {
    let area = Area::new(egui::Id::new("popup")).order(egui::Order::Foreground).pivot(pivot).fixed_pos(at);
    let shown = area.sense(Sense::CLICK).show(frame.ctx, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        theme::panel().fill(theme::SHEET).inner_margin(8).show(ui, |ui| body(frame, ui)).inner
    });
    shown.inner
}

pub(super) fn plain_row(ui: &mut Ui, title: &str) -> egui::Response {
    let tile = ui::tile(ui, title, vec2(WIDTH, 26.0), false, Sense::CLICK);
    let label = ui::fitted(ui.painter(), title, theme::regular(13.0), theme::TEXT, WIDTH - 16.0);
    ui::put(ui.painter(), tile.rect.left_center() + vec2(8.0, 0.0), Align2::LEFT_CENTER, label);
    tile
}

/// A proposal with its price, greyed if it is refused. A click carries it out, and gives true.
pub(super) fn row(frame: &mut Frame, ui: &mut Ui, own: Own, proposal: Proposal) -> bool {
    let why = proposal.refusal.map(|refusal| refusal.to_string()).unwrap_or_default();
    priced_row(ui, own, &proposal).on_disabled_hover_text(why).clicked() && commit(frame, proposal)
}

/// One for each upgrade of any of these pieces. One that is not unlocked yet is there too, as something to want.
pub(super) fn upgrade_rows(frame: &mut Frame, ui: &mut Ui, own: Own, pieces: &[Id]) -> bool {
    let (rules, mut is_chosen) = (own.rules(), false);
    let kinds: Vec<_> = pieces.iter().filter_map(|&id| own.fort.device(id)).map(|device| device.kind).collect();
    for kind in rules.device_types().filter(|kind| kinds.contains(kind)).flat_map(|base| rules.upgrades_of(base)) {
        let mut proposal = own.upgrade(pieces, kind);
        if proposal.refusal == Some(Refusal::Locked) {
            continue;
        }
        if proposal.orders.is_empty() {
            proposal.cost = own.world.price(rules[kind].cost());
        }
        let tile = ui::tip(priced_row(ui, own, &proposal), |ui| {
            tooltips::tooltip(ui, own, What::Device(kind), "");
            if let Some(refusal) = proposal.refusal.filter(|&refusal| refusal != Refusal::NoTech) {
                ui.colored_label(theme::BAD, refusal.to_string());
            }
        });
        is_chosen |= tile.clicked() && commit(frame, proposal);
    }
    is_chosen
}

fn priced_row(ui: &mut Ui, own: Own, proposal: &Proposal) -> egui::Response {
    let tile = ui.add_enabled_ui(proposal.refusal.is_none(), |ui| plain_row(ui, &proposal.title)).inner;
    let right =
        UiBuilder::new().max_rect(tile.rect.shrink2(vec2(6.0, 0.0))).layout(Layout::right_to_left(Align::Center));
    let right = &mut ui.new_child(right);
    ui::price(right, crate::sim::Resources { energy: 0.0, ..proposal.cost }, Some(own.fort.stock));
    ui::price(right, proposal.cost * -1.0, None);
    tile
}
