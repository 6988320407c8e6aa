//! Standing a device on a floor or on ore, moving or upgrading one, and clearing a weapon's line of fire.

use glam::Vec2;

use super::pointer::{Own, Pointer, Proposal};
use crate::sim::geometry::Segment;
use crate::sim::{Aim, Device, DeviceTypeId, Flight, Id, Material, Order, Point, Refusal, Strut, What, Work};
use crate::view::ui;

/// Degrees above a weapon's flattest useful aim that a new one should be able to fire at.
const USUAL_ELEVATIONS: [f32; 2] = [4.0, 14.0];
/// How finely a free arc is looked for.
const ARC_STEP_DEGREES: usize = 5;

const BRACE_REACH: f32 = 0.3;

impl Own<'_> {
    pub fn place(self, kind: DeviceTypeId, pointer: Pointer) -> Proposal {
        let (name, title) = (&self.rules()[kind].name, ui::kind_title(self.rules(), What::Device(kind)));
        self.stand(kind, &title, pointer, |at, on| Order::Place { device: name.clone(), at, on })
    }

    pub fn move_device(self, device: &Device, pointer: Pointer) -> Proposal {
        let seconds = self.rules().building.move_seconds;
        let mut proposal =
            self.stand(device.kind, "Move here", pointer, |at, on| Order::Move { device: device.id.into(), at, on });
        if proposal.cost.metal > 0.0 {
            proposal.note = format!("and {seconds:.0} s out of action");
        }
        proposal
    }

    /// Upgrades each of these pieces that is of the type which `kind` is made from.
    pub fn upgrade(self, pieces: &[Id], kind: DeviceTypeId) -> Proposal {
        let (rules, to) = (self.rules(), &self.rules()[kind]);
        let bases =
            pieces.iter().filter_map(|&id| self.fort.device(id)).filter(|it| Some(it.kind) == rules.base_of(to));
        let orders = bases.map(|base| Order::Upgrade { device: base.id.into(), to: to.name.clone() }).collect();
        let proposal = self.propose(String::new(), orders);
        let title = ui::kind_title(rules, What::Device(kind));
        let count = if proposal.orders.len() > 1 { format!(" ×{}", proposal.orders.len()) } else { String::new() };
        Proposal { title: format!("↑ {title}{count}"), ..proposal }
    }

    fn stand(
        self,
        kind: DeviceTypeId,
        title: &str,
        pointer: Pointer,
        order: impl Fn(Point, Option<Id>) -> Order,
    ) -> Proposal {
        let device = &self.rules()[kind];
        let propose = |(at, on): (Vec2, Option<Id>)| self.propose(title.into(), vec![order(at.into(), on)]);
        let spots = if device.on_ore { self.ore_near(pointer) } else { self.floor_near(pointer) };
        let fitting = spots.into_iter().map(propose).reduce(|best, next| match best.refusal {
            Some(Refusal::NoRoom) => next,
            _ => best,
        });
        let mut proposal = fitting.unwrap_or_else(|| propose((pointer.at, None)));
        if let Some(&Work::Place { at, up, .. }) = proposal.works.first().filter(|_| device.wind_driven) {
            let wind = self.world.wind_at(self.rules(), at + up * device.height, device.radius);
            proposal.note = format!("+{:.0} energy a second here", wind * device.energy_rate);
        }
        proposal
    }

    fn ore_near(self, pointer: Pointer) -> Vec<(Vec2, Option<Id>)> {
        let ore = self.world.free_ore(self.fort.slot, pointer.at).filter(|ore| ore.distance(pointer.at) < 3.5);
        ore.into_iter().map(|ore| (ore, None)).collect()
    }

    /// Places on the floor under the pointer, best first.
    fn floor_near(self, pointer: Pointer) -> Vec<(Vec2, Option<Id>)> {
        // A player points at where the device will be, which is above its floor.
        let is_floor = |strut: &_| self.fort.is_floor(strut);
        let Some(floor) = self.fort.nearest_strut(pointer.at - Vec2::Y * 0.6, 1.6, is_floor) else { return Vec::new() };
        let line = self.fort.line(floor);
        let berths = (line.length() / 2.0).round().max(1.0);
        let berth = ((line.project(pointer.at) * berths).floor().clamp(0.0, berths - 1.0) + 0.5) / berths;
        let spots = pointer.snaps.then(|| line.at(berth)).into_iter().chain([line.nearest(pointer.at)]);
        spots.map(|at| (at, Some(floor.id))).collect()
    }

    /// The paths that a weapon of this type at `muzzle` is most likely to be fired along.
    pub fn usual_flights(self, kind: DeviceTypeId, muzzle: Vec2) -> Vec<Flight> {
        USUAL_ELEVATIONS.into_iter().filter_map(|above| self.flight_above(kind, muzzle, above)).collect()
    }

    /// Whether a weapon of this type at `muzzle` has no free arc towards the enemy, however high it aims.
    pub fn is_walled_in(self, kind: DeviceTypeId, muzzle: Vec2) -> bool {
        let is_free = |above: u8| {
            self.flight_above(kind, muzzle, above.into()).is_none_or(|flight| self.blockers(&[flight]).is_empty())
        };
        !(0..=90).step_by(ARC_STEP_DEGREES).any(is_free)
    }

    /// So many degrees above its flattest useful aim, or as high as it goes. `None` if it is no weapon.
    fn flight_above(self, kind: DeviceTypeId, muzzle: Vec2, above: f32) -> Option<Flight> {
        let weapon = self.rules()[kind].weapon.as_ref()?;
        let elevation = (weapon.min_angle.max(0.0) + above).min(weapon.max_angle);
        let angle = if self.world.site(self.fort).faces_left { 180.0 - elevation } else { elevation };
        let velocity = weapon.velocity(weapon.limit(Aim::new(angle, 0.75)));
        Some(Flight { from: muzzle, velocity, fall: weapon.fall(self.rules()), seconds: weapon.flight_seconds })
    }

    /// The struts that keep a weapon from firing along `flights`. True for each that is the last on its path.
    pub fn blockers(self, flights: &[Flight]) -> Vec<(Id, bool)> {
        let mut blockers: Vec<(Id, bool)> = Vec::new();
        for &flight in flights {
            let mut struts = self.world.in_the_way(self.fort, flight);
            let gap = |id: &Id| self.line_of(*id).map_or(0.0, |line| line.distance(flight.from));
            struts.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
            // A brace through the weapon itself blocks it or not as the fort sags, and is no place for a door.
            let is_solid = |strut: &Strut| self.rules()[strut.material].solid;
            let brace = self.fort.nearest_strut(flight.from, BRACE_REACH, is_solid).map(|strut| strut.id);
            struts.splice(..0, brace);
            let is_door = |id| self.fort.strut(id).is_some_and(|strut| self.rules()[strut.material].is_door());
            for &id in struts.iter().filter(|&&id| !is_door(id)) {
                let is_outer = struts.last() == Some(&id) && brace != Some(id);
                match blockers.iter_mut().find(|(other, _)| *other == id) {
                    Some((_, was_outer)) => *was_outer |= is_outer,
                    None => blockers.push((id, is_outer)),
                }
            }
        }
        blockers
    }

    /// What blocks a weapon at `aim`, or else at the usual aims.
    pub fn blockers_of(self, device: &Device, aim: Option<Aim>) -> Vec<(Id, bool)> {
        match aim {
            Some(aim) => self.blockers(&[self.fort.flight(device, aim)]),
            None => self.blockers(&self.usual_flights(device.kind, device.centre(&self.rules()[device.kind]))),
        }
    }

    /// Turns blockers into backing or, `with_doors`, the outer ones into doors. `None` if the rules have no such thing.
    pub fn clear_way(self, blockers: &[(Id, bool)], with_doors: bool) -> Option<Proposal> {
        let usable = |wanted: fn(&Material) -> bool| {
            self.rules()
                .materials
                .iter()
                .find(|material| wanted(material) && material.buildable && !self.fort.locks.contains(&material.name))
        };
        let (door, backing) = (usable(Material::is_door), usable(|material| !material.solid && !material.slack));
        let (outer, inner) = if with_doors { (door?, backing.or(door)?) } else { (backing?, backing?) };
        let convert = |&(id, is_outer): &(Id, bool)| {
            let material = if is_outer { outer } else { inner }.name.clone();
            Order::Convert { material, strut: id.into() }
        };
        let title = if with_doors { "Fit a door" } else { "Use backing" };
        Some(self.propose(title.into(), blockers.iter().map(convert).collect()))
    }

    pub fn line_of(self, strut: Id) -> Option<Segment> {
        self.fort.strut(strut).map(|strut| self.fort.line(strut))
    }
}
