//! Many pieces at once: picking them with a box, and the panel of what can be done to them.

use egui::{Event, Key, Modifiers, ScrollArea, Ui};
use glam::Vec2;

use super::ghost::{FINE, outline, overlay};
use super::pointer::Own;
use super::popups::{Popup, plain_row, row, upgrade_rows};
use super::stamp::Section;
use super::{Controls, Tool};
use crate::sim::{Id, MaterialId, Order, Rect};
use crate::view::play::commands::Frame;
use crate::view::ui;

/// No more are picked, so that one click stays within a second's orders.
const MOST_PIECES: usize = 400;

impl Own<'_> {
    /// The devices whose middles are in a box, then the struts that are wholly so.
    pub fn pieces_in(self, area: Rect) -> Vec<Id> {
        let devices = self.fort.devices.iter().filter(|device| area.contains(self.muzzle(device)));
        let is_inside =
            |strut: &&_| area.contains(self.fort.line(strut).from) && area.contains(self.fort.line(strut).to);
        let struts = self.fort.struts_near(area).filter(is_inside);
        devices.map(|device| device.id).chain(struts.map(|strut| strut.id)).take(MOST_PIECES).collect()
    }
}

impl Controls {
    pub(super) fn select(&mut self, own: Own, from: Vec2, to: Vec2) {
        let area = Rect::between(from, to);
        self.take(Tool::Build);
        self.selection = own.pieces_in(area);
        self.popup = (!self.selection.is_empty()).then_some(Popup::Selection(area.max));
    }

    /// Ctrl with A, C and V.
    pub(super) fn read_selection_keys(&mut self, frame: &mut Frame, own: Own) {
        if frame.ctx.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::A)) {
            let all = own.fort.bounds().grown(0.1);
            self.select(own, all.min, all.max);
        }
        let has = |is_it: fn(&Event) -> bool| frame.ctx.input(|input| input.events.iter().any(is_it));
        let (copies, pastes) = (has(|event| *event == Event::Copy), has(|event| matches!(event, Event::Paste(_))));
        if copies {
            self.copy(frame, own);
        }
        if pastes && self.section.is_some() {
            self.take(Tool::Stamp);
        } else if pastes {
            frame.app.notify("Select some struts, and copy them first");
        }
    }

    fn copy(&mut self, frame: &mut Frame, own: Own) {
        match Section::copy(own, &self.selection) {
            Some(section) => {
                self.section = Some(section);
                self.take(Tool::Stamp);
            }
            None => frame.app.notify("Select some struts to copy"),
        }
    }

    /// Whether something was chosen.
    pub(super) fn selection_menu(&mut self, frame: &mut Frame, ui: &mut Ui, own: Own) -> bool {
        let pieces = self.selection.clone();
        draw_selected(frame, own, &pieces);
        let struts: Vec<Id> = pieces.iter().copied().filter(|&id| own.fort.strut(id).is_some()).collect();
        let devices = pieces.iter().filter(|&&id| own.fort.device(id).is_some()).count();
        ui.label(ui::caps(&format!("Struts: {} · Devices: {devices}", struts.len())));
        let to_all = |title: &str, order: fn(Id) -> Order| {
            own.propose(title.into(), pieces.iter().copied().map(order).collect())
        };
        let mut rows = vec![
            to_all("Repair all", |id| Order::Repair { target: id.into() }),
            to_all("Sell all", |id| Order::Sell { target: id.into() }),
        ];
        let materials = (0..).map(MaterialId).take(own.rules().materials.len());
        rows.extend(materials.map(|material| own.convert(material, &struts)).filter(|it| !it.orders.is_empty()));
        let list = ScrollArea::vertical().max_height(frame.ctx.screen_rect().height() * 0.6).min_scrolled_height(300.0);
        let shown = list.show(ui, |ui| {
            let mut is_chosen = upgrade_rows(frame, ui, own, &pieces);
            if !struts.is_empty() && plain_row(ui, "Copy, and stamp…").clicked() {
                self.copy(frame, own);
                is_chosen = true;
            }
            rows.into_iter().fold(is_chosen, |is_chosen, proposal| row(frame, ui, own, proposal) || is_chosen)
        });
        shown.inner
    }
}

pub fn draw_box(frame: &mut Frame, own: Own, from: Vec2, to: Vec2) {
    let area = Rect::between(from, to);
    overlay(frame, |painter, point| {
        painter.rect(area.min, area.size(), FINE.alpha(0.12));
        painter.brackets(area.min, area.max, 2.0 * point, FINE);
    });
    draw_selected(frame, own, &own.pieces_in(area));
}

fn draw_selected(frame: &mut Frame, own: Own, pieces: &[Id]) {
    overlay(frame, |painter, point| {
        for &piece in pieces {
            outline(painter, point, own, piece, FINE.alpha(0.8));
        }
    });
}
