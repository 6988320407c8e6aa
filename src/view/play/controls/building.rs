//! From a drag to struts: a new one from a joint, a box from a strut's middle, or a new material along a line.

use glam::Vec2;

use super::pointer::{Own, Pointer, Proposal};
use crate::sim::geometry::Segment;
use crate::sim::{Id, MaterialId, Order, Spot, What, Work};
use crate::view::ui;

/// A drag shorter than this is a slip of the hand.
const SHORTEST_DRAG: f32 = 0.45;
/// How far a drag may stray from the struts that it runs along.
const LANE: f32 = 0.45;

/// Where a building drag began.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Joint(Id),
    Ground(Vec2),
    Strut(Id, Vec2),
}

impl Own<'_> {
    pub fn grip(self, pointer: Pointer) -> Option<Grip> {
        let strut = || {
            let strut = self.fort.strut(self.strut_at(pointer)?)?;
            Some(Grip::Strut(strut.id, self.fort.line(strut).nearest(pointer.at)))
        };
        let ground = || {
            let site = self.world.site(self.fort);
            let surface = self.surface(pointer.at, pointer.reach(0.4)).filter(|&at| site.zone.contains(at))?;
            let snapped = site.origin + (surface - site.origin).round();
            Some(Grip::Ground(self.surface(snapped, 0.8).filter(|_| pointer.snaps).unwrap_or(surface)))
        };
        self.joint_at(pointer).map(Grip::Joint).or_else(strut).or_else(ground)
    }

    /// `None` once what was gripped has been shot away.
    pub fn place_of(self, grip: Grip) -> Option<Vec2> {
        match grip {
            Grip::Joint(id) => self.fort.joint(id).map(|joint| joint.at),
            Grip::Ground(at) => Some(at),
            Grip::Strut(id, at) => self.fort.strut(id).map(|_| at),
        }
    }

    /// `None` while the drag is too short to mean anything.
    pub fn drag(self, material: MaterialId, grip: Grip, pointer: Pointer) -> Option<Proposal> {
        let path = Segment::new(self.place_of(grip)?, pointer.at);
        if path.length() < SHORTEST_DRAG {
            return None;
        }
        let swept = self.swept(path);
        Some(match grip {
            _ if !swept.is_empty() => self.convert(material, &swept),
            Grip::Strut(id, _) => self.pull_box(material, id, path, pointer)?,
            Grip::Joint(id) => self.strut(material, id.into(), path, pointer),
            Grip::Ground(at) => self.strut(material, at.into(), path, pointer),
        })
    }

    pub fn convert(self, material: MaterialId, struts: &[Id]) -> Proposal {
        let name = &self.rules()[material].name;
        let orders = struts.iter().map(|&id| Order::Convert { material: name.clone(), strut: id.into() }).collect();
        let sketch = struts.iter().filter_map(|&id| self.fort.strut(id)).map(|strut| self.fort.line(strut)).collect();
        Proposal {
            sketch,
            ..self.propose(
                format!("Change to {}", ui::kind_title(self.rules(), What::Material(material)).to_lowercase()),
                orders,
            )
        }
    }

    /// The struts that a drag runs along from its very start.
    fn swept(self, path: Segment) -> Vec<Id> {
        let covers = |line: Segment| {
            let [from, to] = [line.from, line.to].map(|end| path.nearest(end));
            let is_parallel = line.direction().dot(path.direction()).abs() > 0.96;
            is_parallel
                && from.distance(to) >= SHORTEST_DRAG - 0.01
                && line.distance(from).max(line.distance(to)) < LANE
        };
        let near = self.fort.struts_near(path.bounds().grown(LANE));
        let struts: Vec<_> = near.filter(|strut| covers(self.fort.line(strut))).collect();
        let starts_on_one = struts.iter().any(|strut| self.fort.line(strut).distance(path.from) < 0.1);
        if starts_on_one { struts.iter().map(|strut| strut.id).collect() } else { Vec::new() }
    }

    fn strut(self, material: MaterialId, from: Spot, path: Segment, pointer: Pointer) -> Proposal {
        let title = ui::kind_title(self.rules(), What::Material(material));
        let material = &self.rules()[material];
        let aimed_at = self.fort.nearest_joint(pointer.at, pointer.reach(if pointer.snaps { 0.55 } else { 0.3 }));
        let (to, end) = match aimed_at.filter(|joint| Spot::Id(joint.id) != from) {
            Some(joint) => (joint.id.into(), joint.at),
            None => {
                let end = self.on_ground(path.from, path.from + offset(path, pointer, material.max_length), pointer);
                (end.into(), end)
            }
        };
        let order = Order::Build { material: material.name.clone(), from, to };
        let proposal = self.propose(title, vec![order]);
        let line = match proposal.works.first() {
            Some(Work::Build(draft)) => draft.line([0, 1]),
            _ => Segment::new(path.from, end),
        };
        Proposal { note: format!("{:.1} m", line.length()), sketch: vec![line], ..proposal }
    }

    /// An end that is in or just above the ground comes to rest on it.
    fn on_ground(self, from: Vec2, end: Vec2, pointer: Pointer) -> Vec2 {
        let path = Segment::new(from, end);
        let entry = || self.world.map().terrain().cast(path).map(|(fraction, _)| path.at(fraction));
        let near = self.surface(end, if pointer.snaps { 0.6 } else { 0.1 });
        near.or_else(|| entry().filter(|entry| entry.distance(from) > SHORTEST_DRAG)).unwrap_or(end)
    }

    fn pull_box(self, material: MaterialId, strut: Id, path: Segment, pointer: Pointer) -> Option<Proposal> {
        let (rules, base) = (self.rules(), self.fort.line(self.fort.strut(strut)?));
        let material = &rules[material];
        // Nobody wants to pay for a diagonal of armour.
        let plain = rules.materials.first().filter(|plain| plain.metal < material.metal);
        let brace = plain.map(|plain| plain.name.clone()).filter(|name| !self.fort.locks.contains(name));
        let offset = offset(path, pointer, material.max_length);
        let order = Order::Box { material: material.name.clone(), strut: strut.into(), offset: offset.into(), brace };
        let (a, b) = (base.from + offset, base.to + offset);
        let sketch = [(base.from, a), (base.to, b), (a, b), (base.from, b)].map(|(from, to)| Segment::new(from, to));
        let note = format!("{:.1} m", offset.length());
        Some(Proposal { note, sketch: sketch.into(), ..self.propose("Braced box".into(), vec![order]) })
    }

    fn surface(self, near: Vec2, reach: f32) -> Option<Vec2> {
        self.world.map().terrain().surface_near(near, reach).map(|(at, _)| at)
    }
}

/// How far a drag reaches: at most `longest`, and in whole metres when snapping.
fn offset(path: Segment, pointer: Pointer, longest: f32) -> Vec2 {
    let free = path.span().clamp_length_max(longest);
    // The usual cell of 2 m, and level or upright, are the easiest to hit.
    let snap = |metres: f32| match metres.abs() {
        ..0.65 => 0.0,
        ..1.35 => metres.signum(),
        ..2.8 => 2.0 * metres.signum(),
        _ => metres.round(),
    };
    let snapped = Vec2::new(snap(free.x), snap(free.y));
    if pointer.snaps && snapped != Vec2::ZERO { snapped.clamp_length_max(longest) } else { free }
}
