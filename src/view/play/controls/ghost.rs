//! Paints what a gesture would build, over the scene: blue if it can be done, amber if it must wait, and red if it cannot.

use glam::{Vec2, vec2};

use super::Tool;
use super::building::Grip;
use super::pointer::{Own, Pointer, Proposal};
use super::queued::Outline;
use crate::sim::geometry::Segment;
use crate::sim::{DeviceTypeId, Draft, Id, MaterialId, Work};
use crate::view::paint::{Colour, Painter, Tint};
use crate::view::play::commands::Frame;
use crate::view::scene::{Livery, MaterialLook, Piece, Pose, draw_device};

pub const FINE: Colour = Colour::hex(0x4fbcff);
pub const REFUSED: Colour = Colour::hex(0xff5a52);
pub const BLOCKING: Colour = Colour::hex(0xffe27a);
const WAITING: Colour = Colour::hex(0xffb45e);
const MENDING: Colour = Colour::hex(0xb6f07a);

/// Paints in metres. `paint` is also given the metres in one of the interface's points.
pub fn overlay(frame: &mut Frame, paint: impl FnOnce(&mut Painter, f32)) {
    let point = frame.metres_a_point();
    frame.app.painter.within(frame.camera.transform(), |painter| paint(painter, point));
}

pub fn draw(frame: &mut Frame, own: Own, tool: Tool, proposal: &Proposal, pointer: Pointer) {
    if tool == Tool::Repair {
        repair_reach(frame, own, pointer);
    }
    let is_short = proposal.waits && own.fort.stock.covers(proposal.cost).is_err();
    let colour = proposal.refusal.map_or(if is_short { WAITING } else { FINE }, |_| REFUSED);
    overlay(frame, |painter, point| {
        let ghost = &mut Ghost { painter, point, own, colour };
        if matches!(tool, Tool::Build | Tool::Place(_) | Tool::Move(_) | Tool::Stamp) {
            ghost.zone();
        }
        for work in &proposal.works {
            ghost.work(work);
        }
        if proposal.works.is_empty() || tool == Tool::Stamp {
            for &line in &proposal.sketch {
                ghost.dashes(line);
            }
        }
        let held = match tool {
            Tool::Place(kind) => Some(kind),
            Tool::Move(id) => own.fort.device(id).map(|device| device.kind),
            _ => None,
        };
        if let Some(kind) = held {
            ghost.free_ore(kind);
            if proposal.works.is_empty() {
                ghost.device(kind, pointer.at - Vec2::Y * own.rules()[kind].height.min(1.0), Vec2::Y);
            }
        }
    });
}

/// The pieces that wait in the queue.
pub fn draw_queued(frame: &mut Frame, own: Own) {
    overlay(frame, |painter, point| {
        let ghost = &mut Ghost { painter, point, own, colour: WAITING };
        for outline in own.fort.queue.iter().flat_map(|queued| own.outlines(&queued.order).0) {
            match outline {
                Outline::Strut(line) => ghost.dashes(line),
                Outline::Device(kind, at) => ghost.device(kind, at, Vec2::Y),
            }
        }
    });
}

/// The pieces that the player has ordered and the battle does not have yet.
pub fn draw_unconfirmed(frame: &mut Frame, own: Own) {
    let Some(real) = frame.world.fort(own.fort.slot) else { return };
    overlay(frame, |painter, point| {
        let ghost = &mut Ghost { painter, point, own, colour: FINE };
        for strut in
            own.fort.struts.iter().filter(|it| real.strut(it.id).is_none_or(|real| real.material != it.material))
        {
            ghost.strut(strut.material, own.fort.line(strut));
        }
        for device in own.fort.devices.iter().filter(|device| real.device(device.id).is_none()) {
            ghost.device(device.kind, device.at, device.up);
        }
    });
}

/// Shows what a press would take hold of.
pub fn hover(frame: &mut Frame, own: Own, pointer: Pointer) {
    let (weapon, grip) = (own.weapon_at(pointer), own.grip(pointer));
    if weapon.is_some() || grip.is_some() {
        frame.ctx.set_cursor_icon(egui::CursorIcon::PointingHand);
    }
    overlay(frame, |painter, point| match (weapon, grip) {
        (Some(weapon), _) => outline(painter, point, own, weapon.id, Colour::WHITE.alpha(0.7)),
        (_, Some(Grip::Strut(id, _))) => outline(painter, point, own, id, Colour::WHITE.alpha(0.5)),
        (_, Some(grip)) => {
            if let Some(at) = own.place_of(grip) {
                knob(painter, point, at, Colour::WHITE);
            }
        }
        _ => {}
    });
}

pub fn repair_reach(frame: &mut Frame, own: Own, pointer: Pointer) {
    let radius = own.rules().building.repair_radius;
    overlay(frame, |painter, point| {
        painter.disc(pointer.at, radius, MENDING.alpha(0.1));
        painter.ring(pointer.at, radius, 1.5 * point, MENDING.alpha(0.8));
    });
}

/// Picks out a strut or a device.
pub fn outline(painter: &mut Painter, point: f32, own: Own, piece: Id, colour: Colour) {
    if let Some(line) = own.line_of(piece) {
        painter.capsule(line.from, line.to, 0.4 + 3.0 * point, colour.alpha(0.6));
    } else if let Some(device) = own.fort.device(piece) {
        let half = own.rules()[device.kind].radius + 0.25 + 2.0 * point;
        painter.brackets(own.muzzle(device) - half, own.muzzle(device) + half, 2.0 * point, colour);
    }
}

fn knob(painter: &mut Painter, point: f32, at: Vec2, colour: Colour) {
    painter.ring(at, 0.2 + 3.5 * point, 2.0 * point, colour);
}

struct Ghost<'a> {
    painter: &'a mut Painter,
    point: f32,
    own: Own<'a>,
    colour: Colour,
}

impl Ghost<'_> {
    fn work(&mut self, work: &Work) {
        let (own, point) = (self.own, self.point);
        match work {
            Work::Build(draft) => self.draft(draft),
            &Work::Convert { strut, material } => {
                if let Some(line) = own.line_of(strut) {
                    self.strut(material, line);
                }
            }
            &Work::Place { kind, at, up, .. } => {
                self.device(kind, at, up);
                let muzzle = at + up * own.rules()[kind].height;
                if own.is_walled_in(kind, muzzle) {
                    for (id, _) in own.blockers(&own.usual_flights(kind, muzzle)) {
                        outline(self.painter, point, own, id, BLOCKING.alpha(0.7));
                    }
                }
            }
            &Work::Move { device, at, up, .. } => {
                if let Some(device) = own.fort.device(device) {
                    self.dashes(Segment::new(device.at, at));
                    self.device(device.kind, at, up);
                }
            }
            Work::Repair(pieces) => pieces.iter().for_each(|&id| outline(self.painter, point, own, id, MENDING)),
            &Work::Sell(piece) => outline(self.painter, point, own, piece, REFUSED),
            &Work::Button { id: Some(piece), .. } => {
                for fort in own.world.forts() {
                    outline(self.painter, point, Own { fort, ..own }, piece, self.colour);
                }
            }
            &Work::Button { at: Some(at), .. } => {
                self.painter.ring(at, 14.0 * point, 2.0 * point, self.colour);
                self.painter.brackets(at - 22.0 * point, at + 22.0 * point, 2.0 * point, self.colour);
            }
            _ => {}
        }
    }

    fn draft(&mut self, draft: &Draft) {
        if let [a, b, c, d] = draft.ends[..] {
            self.painter.polygon(&[a.at, b.at, d.at, c.at], self.colour.alpha(0.2));
        }
        for &(material, pair) in &draft.struts {
            self.strut(material, draft.line(pair));
        }
        for end in &draft.ends {
            knob(self.painter, self.point, end.at, if end.joint.is_some() { self.colour } else { Colour::WHITE });
        }
    }

    fn strut(&mut self, material: MaterialId, line: Segment) {
        let look = MaterialLook::named(&self.own.rules()[material].look);
        let piece = Piece::new(line.from, line.to, self.livery());
        let tint = Tint { colour: self.colour, amount: 0.45, opacity: 0.7 };
        self.painter.tinted(tint, |painter| look.draw(painter, &piece));
        self.dashes(line);
    }

    fn dashes(&mut self, line: Segment) {
        // Darkened, so that it shows against the sun.
        self.painter.line(line.from, line.to, 0.24, self.colour.mix(Colour::hex(0x0f1020), 0.55).alpha(0.6));
        self.painter.dashed(
            line.from,
            line.to,
            2.5 * self.point,
            12.0 * self.point,
            self.colour.mix(Colour::WHITE, 0.5),
        );
    }

    fn device(&mut self, kind: DeviceTypeId, at: Vec2, up: Vec2) {
        let (kind, facing) = (&self.own.rules()[kind], self.own.world.site(self.own.fort).facing());
        let pose =
            Pose::at_rest(self.livery(), kind.weapon.as_ref().map_or(0.0, |it| it.min_angle.max(0.0).to_radians()));
        let tint = Tint { colour: self.colour, amount: if self.colour == FINE { 0.3 } else { 0.6 }, opacity: 0.85 };
        self.painter.tinted(tint, |painter| draw_device(painter, self.own.world.art(), kind, at, up, facing, &pose));
    }

    /// Points at each place that a mine could go.
    fn free_ore(&mut self, kind: DeviceTypeId) {
        let (world, slot) = (self.own.world, self.own.fort.slot);
        let is_free = |&&ore: &&Vec2| world.rules()[kind].on_ore && world.free_ore(slot, ore) == Some(ore);
        for &ore in world.map().ore.iter().filter(is_free) {
            self.painter.brackets(ore - vec2(1.3, 0.2), ore + vec2(1.3, 2.8), 2.0 * self.point, MENDING);
        }
    }

    fn zone(&mut self) {
        let zone = self.own.world.site(self.own.fort).zone;
        let corners = [zone.min, vec2(zone.min.x, zone.max.y), zone.max, vec2(zone.max.x, zone.min.y), zone.min];
        for side in corners.windows(2) {
            self.painter.dashed(side[0], side[1], 1.5 * self.point, 14.0 * self.point, FINE.alpha(0.45));
        }
    }

    fn livery(&self) -> Livery {
        Livery::of(self.own.fort.team)
    }
}
