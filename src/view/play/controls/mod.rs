//! The player's hands: the tool that is held, the drag under way, and the orders that they come to.

mod aiming;
mod building;
mod ghost;
mod guns;
mod labels;
mod picking;
mod placing;
mod pointer;
mod popups;
mod queued;
mod selection;
mod sights;
mod stamp;
mod targeting;
#[cfg(test)]
mod tests;
mod undo;

use egui::{CursorIcon, Key, Modifiers, Response};
use glam::Vec2;

pub use aiming::keeps_firing;
pub use ghost::{BLOCKING, REFUSED, draw_queued, draw_unconfirmed, overlay};
pub use guns::{Battery, toggle_keep_firing};
pub use pointer::Own;
pub use sights::draw_last_aims;
pub use targeting::press_of;
pub use undo::Change;

use super::commands::{Command, Frame};
use crate::sim::{Aim, Device, DeviceTypeId, Id, MaterialId, Order, Refusal, Tag, What};
use crate::view::keys::{Action, DIGITS};
use crate::view::sound::Cue;
use crate::view::ui;
use building::Grip;
use guns::Guns;
use pointer::{Pointer, Proposal};
use popups::Popup;
use stamp::Section;
use undo::History;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    /// With the material last picked. Weapons can be dragged to fire, too.
    #[default]
    Build,
    Place(DeviceTypeId),
    /// The selected weapons follow the pointer, and a click fires them.
    Aim,
    Repair,
    Sell,
    /// A click gives a script's button its target.
    Target,
    /// A click takes this device somewhere else.
    Move(Id),
    /// A drag picks all that is in its box.
    Select,
    /// A click builds the section that was copied.
    Stamp,
}

/// What the left button is doing while it is down.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Drag {
    Build(Grip),
    Aim,
    /// The tool is used where the button comes up.
    Tool,
    Pan,
    /// From this corner.
    Select(Vec2),
}

pub struct Controls {
    pub tool: Tool,
    pub material: MaterialId,
    pub guns: Guns,
    pub history: History,
    /// Alt turns it the other way.
    pub snaps: bool,
    /// The last tool to be picked, until the toolbar has turned to its shelf.
    pub just_picked: Option<What>,
    /// The button that `Tool::Target` is for.
    button: Option<Tag>,
    drag: Option<Drag>,
    popup: Option<Popup>,
    /// The pieces that were last picked with a box.
    selection: Vec<Id>,
    section: Option<Section>,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            tool: Tool::default(),
            material: MaterialId(0),
            guns: Guns::default(),
            history: History::default(),
            snaps: true,
            just_picked: None,
            button: None,
            drag: None,
            popup: None,
            selection: Vec::new(),
            section: None,
        }
    }
}

impl Controls {
    /// Empty hands, with weapons that keep these digits.
    pub fn numbered(digits: &[(Id, u8)]) -> Self {
        Self { guns: Guns::numbered(digits), ..Self::default() }
    }

    pub fn take(&mut self, tool: Tool) {
        (self.tool, self.drag, self.popup) = (tool, None, None);
    }

    /// Selects weapons to aim, and looks at them if they are out of sight.
    pub fn arm(&mut self, frame: &mut Frame, own: Own, battery: &Battery) {
        self.guns.selected = battery.ids();
        self.take(Tool::Aim);
        frame.app.sound.play(Cue::Select);
        let (lead, muzzle) = (battery.devices[0], own.muzzle(battery.devices[0]));
        // A weapon with no power to set can be aimed from afar, by pointing at its target.
        if own.rules().weapon(lead.kind).min_power < 1.0 && !frame.camera.sees(muzzle, -2.0) {
            frame.commands.push(Command::LookAt(muzzle));
        }
    }

    pub fn is_aiming(&self) -> bool {
        self.tool == Tool::Aim || self.drag == Some(Drag::Aim)
    }

    pub fn is_panning(&self) -> bool {
        self.drag == Some(Drag::Pan)
    }

    /// Drops one thing: a popup, a drag, a tool or the selection. False if there was nothing to drop.
    pub fn cancel(&mut self) -> bool {
        self.popup.take().is_some()
            || self.drag.take().is_some()
            || std::mem::take(&mut self.tool) != Tool::Build
            || !std::mem::take(&mut self.guns.selected).is_empty()
    }

    /// Offers to clear the way for a weapon that has just been placed, if it has none.
    pub fn placed(&mut self, own: Own, device: Id) {
        let is_walled_in = |device: &&Device| own.is_walled_in(device.kind, own.muzzle(device));
        self.popup = own.fort.device(device).filter(is_walled_in).map(|device| Popup::Blocked(device.id, None));
    }

    pub fn undo(&mut self, frame: &mut Frame, own: Own) {
        match self.history.take_back(own) {
            orders if orders.is_empty() => frame.app.notify("Nothing unfinished to take back"),
            orders => frame.commands.push(Command::TakeBack(orders)),
        }
    }

    /// Reads the keys and the pointer, and paints what they would do.
    pub fn update(&mut self, frame: &mut Frame, own: Own, field: &Response) {
        let due = self.guns.refresh(own);
        frame.give(due);
        let is_aimless = match self.tool {
            Tool::Target => self.button.as_ref().and_then(|tag| own.button(tag)).is_none(),
            Tool::Move(id) => own.fort.device(id).is_none(),
            _ => false,
        };
        if is_aimless || self.is_aiming() && self.guns.selected.is_empty() {
            self.take(Tool::Build);
        }
        self.show_popup(frame, own);
        let (point, alt) = frame.ctx.input(|input| (input.pointer.latest_pos(), input.modifiers.alt));
        let pointer = point.filter(|_| field.contains_pointer() || self.drag.is_some()).map(|point| Pointer {
            at: frame.camera.to_world(ui::to_pixel(frame.ctx, point)),
            point: frame.metres_a_point(),
            snaps: self.snaps != alt,
        });
        self.read_keys(frame, own, pointer);
        draw_last_aims(frame, own, &self.guns.selected);
        let Some(pointer) = pointer else { return };
        self.read_buttons(frame, own, field, pointer);
        if !self.popup.is_some_and(Popup::is_menu) {
            self.preview(frame, own, pointer);
        }
    }

    fn read_keys(&mut self, frame: &mut Frame, own: Own, pointer: Option<Pointer>) {
        if let Some(what) = self.next_tool(own, |action| frame.is_asked(action)) {
            self.pick(what);
            frame.app.sound.play(Cue::Select);
        }
        if !frame.ctx.wants_keyboard_input() {
            if frame.ctx.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Z)) {
                self.undo(frame, own);
            }
            self.read_digits(frame, own);
            self.read_selection_keys(frame, own);
        }
        let selected = own.last_aims(&self.guns.selected);
        if frame.is_asked(Action::FireAgain) {
            self.fire(frame, own, &selected);
        }
        if frame.is_asked(Action::KeepFiring) {
            frame.give(toggle_keep_firing(&selected));
        }
        if let Some(pointer) = pointer {
            repair_and_sell(frame, own, pointer);
        }
    }

    fn read_digits(&mut self, frame: &mut Frame, own: Own) {
        let pressed = (1..).zip(DIGITS).find(|&(_, key)| frame.ctx.input(|input| input.key_pressed(key)));
        let Some((digit, _)) = pressed else { return };
        if frame.ctx.input(|input| input.modifiers.command) {
            frame.give(self.guns.regroup(own, digit));
        } else if let Some(battery) = self.guns.batteries(own).iter().find(|battery| battery.digit == Some(digit)) {
            self.arm(frame, own, battery);
        }
    }

    fn read_buttons(&mut self, frame: &mut Frame, own: Own, field: &Response, pointer: Pointer) {
        let buttons = frame.ctx.input(|input| input.pointer.clone());
        if buttons.primary_pressed() {
            let had_menu = self.popup.take().is_some_and(Popup::is_menu);
            self.drag = if had_menu { None } else { self.press(frame, own, pointer) };
        }
        if buttons.secondary_pressed() && self.drag.is_some() {
            self.take(Tool::Build);
        } else if field.secondary_clicked() && !buttons.primary_down() {
            let menu = (self.tool == Tool::Build).then(|| Popup::Menu { at: pointer.at, piece: own.piece_at(pointer) });
            self.take(Tool::Build);
            self.popup = menu;
        }
        if let Some(drag) = self.drag.take_if(|_| !buttons.primary_down()) {
            self.release(frame, own, drag, pointer, field);
        }
    }

    fn press(&mut self, frame: &mut Frame, own: Own, pointer: Pointer) -> Option<Drag> {
        if self.tool == Tool::Build && frame.ctx.input(|input| input.modifiers.command) {
            return Some(Drag::Select(pointer.at));
        }
        let weapon = own.weapon_at(pointer).filter(|_| matches!(self.tool, Tool::Build | Tool::Aim));
        if let Some(weapon) = weapon {
            frame.app.sound.play(Cue::Select);
            if frame.ctx.input(|input| input.modifiers.shift) {
                self.guns.toggle(weapon.id);
                return None;
            }
            self.guns.select(own, weapon);
            return Some(Drag::Aim);
        }
        // One that is held goes down with the mouse's button, and comes up with it.
        let button = self.button.as_ref().filter(|_| self.tool == Tool::Target).and_then(|tag| own.button(tag));
        if let Some(button) = button.filter(|button| button.hold) {
            return commit(frame, own.point_button(button, pointer)).then_some(Drag::Tool);
        }
        Some(match self.tool {
            Tool::Build => own.grip(pointer).map_or(Drag::Pan, Drag::Build),
            Tool::Aim => Drag::Aim,
            Tool::Select => Drag::Select(pointer.at),
            Tool::Place(_) | Tool::Repair | Tool::Sell | Tool::Target | Tool::Move(_) | Tool::Stamp => Drag::Tool,
        })
    }

    fn release(&mut self, frame: &mut Frame, own: Own, drag: Drag, pointer: Pointer, field: &Response) {
        match drag {
            Drag::Build(grip) => {
                if let Some(proposal) = own.drag(self.material, grip, pointer) {
                    commit(frame, proposal);
                }
            }
            Drag::Aim => self.release_aim(frame, own, pointer, field),
            Drag::Tool => {
                let is_done = self.proposal(own, pointer).is_some_and(|proposal| commit(frame, proposal));
                if is_done
                    && !matches!(self.tool, Tool::Repair | Tool::Sell)
                    && !frame.ctx.input(|input| input.modifiers.shift)
                {
                    self.tool = Tool::Build;
                }
            }
            Drag::Select(from) => self.select(own, from, pointer.at),
            Drag::Pan if field.clicked() => self.guns.selected.clear(),
            Drag::Pan => {}
        }
    }

    fn release_aim(&mut self, frame: &mut Frame, own: Own, pointer: Pointer, field: &Response) {
        // A click on a weapon takes aim with it, for a hand that would rather not drag.
        if field.clicked()
            && let Some(lead) = own.weapon_at(pointer)
        {
            self.tool = Tool::Aim;
            if field.double_clicked() {
                self.guns.select_with(own, lead, |device| device.kind == lead.kind);
            }
        } else {
            self.tool = Tool::Build;
            self.fire(frame, own, &own.aims(&self.guns.selected, pointer));
        }
    }

    /// With Shift held, they keep firing.
    fn fire(&mut self, frame: &mut Frame, own: Own, aims: &[(&Device, Aim)]) {
        let (orders, trouble) = self.guns.fire(own, aims, frame.ctx.input(|input| input.modifiers.shift));
        frame.give(orders);
        self.popup = None;
        match trouble {
            Some((id, Refusal::Blocked)) => {
                let aim = aims.iter().find(|(device, _)| device.id == id).map(|&(_, aim)| aim);
                self.popup = Some(Popup::Blocked(id, aim));
                frame.app.sound.play(Cue::Refused);
            }
            Some((_, refusal)) => frame.app.warn(refusal),
            None => {}
        }
    }

    /// What a click would do with a tool that needs no drag.
    fn proposal(&self, own: Own, pointer: Pointer) -> Option<Proposal> {
        match self.tool {
            Tool::Place(kind) => Some(own.place(kind, pointer)),
            Tool::Repair => Some(own.propose("Repair".into(), vec![Order::Repair { target: pointer.at.into() }])),
            Tool::Sell => own.piece_at(pointer).map(|piece| own.sell(piece)),
            Tool::Target => Some(own.point_button(own.button(self.button.as_ref()?)?, pointer)),
            Tool::Move(id) => Some(own.move_device(own.fort.device(id)?, pointer)),
            Tool::Stamp => Some(self.section.as_ref()?.stamp(own, pointer)),
            Tool::Build | Tool::Aim | Tool::Select => None,
        }
    }

    fn preview(&self, frame: &mut Frame, own: Own, pointer: Pointer) {
        let proposal = match self.drag {
            Some(Drag::Pan) => return frame.ctx.set_cursor_icon(CursorIcon::Move),
            Some(Drag::Select(from)) => return selection::draw_box(frame, own, from, pointer.at),
            _ if self.tool == Tool::Select => return frame.ctx.set_cursor_icon(CursorIcon::Crosshair),
            _ if self.is_aiming() => return sights::aim(frame, own, &self.guns.selected, pointer),
            Some(Drag::Build(grip)) => own.drag(self.material, grip, pointer),
            _ => self.proposal(own, pointer),
        };
        if self.tool == Tool::Target {
            frame.ctx.set_cursor_icon(CursorIcon::Crosshair);
        }
        match proposal {
            Some(proposal) => {
                ghost::draw(frame, own, self.tool, &proposal, pointer);
                labels::proposal(frame, own, &proposal);
            }
            None => ghost::hover(frame, own, pointer),
        }
        if self.tool == Tool::Build && self.drag.is_none() && self.popup.is_none() {
            labels::inspect(frame, own, pointer);
        }
    }
}

/// The repair key works for as long as it is held, so that it can be swept over a fort.
fn repair_and_sell(frame: &mut Frame, own: Own, pointer: Pointer) {
    if frame.app.settings.keys.held(frame.ctx, Action::Repair) {
        let order = Order::Repair { target: pointer.at.into() };
        ghost::repair_reach(frame, own, pointer);
        if own.allows(&order) {
            frame.give(vec![order]);
        }
    }
    if frame.is_asked(Action::Sell)
        && let Some(piece) = own.piece_at(pointer)
    {
        commit(frame, own.sell(piece));
    }
}

/// Gives the orders, or says why not.
fn commit(frame: &mut Frame, proposal: Proposal) -> bool {
    match proposal.refusal {
        Some(refusal) => frame.app.warn(refusal),
        None => frame.give(proposal.orders),
    }
    proposal.refusal.is_none()
}
