//! Tests of the world, under the shipped rules, on a level firing range.

mod building;
mod devices;
mod extremes;
pub mod fuzz;
mod limited;
mod materials;
mod queue;
mod special_weapons;
mod truss;
mod undoing;
mod upgrades;
mod versions;
mod victory;
mod weapons;

use std::sync::Arc;

use super::time::ticks;
use super::*;

pub const WEST: Slot = Slot::FIRST;

pub fn east() -> Slot {
    Slot::new(2).unwrap()
}

pub fn at(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

pub fn build(material: &str, from: impl Into<Spot>, to: impl Into<Spot>) -> Order {
    Order::Build { material: material.into(), from: from.into(), to: to.into() }
}

pub fn place(device: &str, at: Vec2) -> Order {
    Order::Place { device: device.into(), at: at.into(), on: None }
}

pub fn convert(material: &str, strut: Id) -> Order {
    Order::Convert { material: material.into(), strut: strut.into() }
}

pub fn sell(piece: Id) -> Order {
    Order::Sell { target: piece.into() }
}

pub fn pull(material: &str, strut: Id, offset: Vec2) -> Order {
    Order::Box { material: material.into(), strut: strut.into(), offset: offset.into(), brace: None }
}

/// Slot 1 has everything left of x = 0 and slot 2 the rest. The ground is at y = 0, and takes no footings past x = 60.
pub struct Range {
    pub world: World,
    /// All that has happened.
    pub events: Vec<Event>,
}

impl Range {
    /// Both slots are rich.
    pub fn new() -> Self {
        Self::with(|rules| {
            (rules.start.metal, rules.start.metal_cap) = (50_000.0, 100_000.0);
            (rules.start.energy, rules.start.energy_cap) = (50_000.0, 100_000.0);
        })
    }

    pub fn with(change: impl FnOnce(&mut Rules)) -> Self {
        let mut rules = crate::content::rules::standard().unwrap();
        change(&mut rules);
        Self::of(Simulation::NEWEST, rules)
    }

    /// With the first edition's rules, which every simulation can run.
    pub fn under(simulation: Simulation, change: impl FnOnce(&mut Rules)) -> Self {
        let mut rules = crate::content::rules::first().unwrap();
        change(&mut rules);
        Self::of(simulation, rules)
    }

    fn of(simulation: Simulation, rules: Rules) -> Self {
        let slab = |left, right, buildable| Ground {
            points: vec![at(left, 0.0), at(right, 0.0), at(right, -9.0), at(left, -9.0)],
            buildable,
        };
        let site = |side: f32| Site {
            origin: at(30.0 * side, 0.0),
            faces_left: side > 0.0,
            zone: Rect::between(at(0.0, -1.0), at(80.0 * side, 60.0)),
        };
        let mut map = Map::default();
        (map.bounds, map.ore) =
            (Rect::between(at(-100.0, -10.0), at(100.0, 80.0)), vec![at(-50.0, 0.0), at(50.0, 0.0)]);
        (map.grounds, map.sites) =
            (vec![slab(-90.0, 60.0, true), slab(60.0, 90.0, false)], vec![site(-1.0), site(1.0)]);
        map.check().unwrap();
        let seats: Vec<Seat> = Team::all().take(2).map(|team| Seat { team, empty: false }).collect();
        Self { world: World::new(simulation, Arc::new(rules), Arc::new(map), &seats, 7), events: Vec::new() }
    }

    fn owner(x: f32) -> Slot {
        if x < 0.0 { WEST } else { east() }
    }

    pub fn order(&mut self, slot: Slot, order: &Order) -> Result<Made, Refusal> {
        self.world.order(Giver::Player(slot), slot, order)
    }

    pub fn wield(&mut self, power: Power) -> Made {
        self.world.wield(Giver::Mission(0), power).unwrap()
    }

    /// A finished strut.
    pub fn strut(&mut self, material: &str, from: Vec2, to: Vec2) -> Id {
        self.wield(Power::Spawn { slot: Self::owner(from.x), order: build(material, from, to) }).struts[0]
    }

    /// An upright strut 3 m high, propped from the right by backing.
    pub fn wall(&mut self, material: &str, x: f32) -> Id {
        let wall = self.strut(material, at(x, 0.0), at(x, 3.0));
        self.strut("backing", at(x + 0.8, 0.0), at(x + 0.8, 1.5));
        self.strut("backing", at(x + 0.8, 1.5), at(x, 3.0));
        self.strut("backing", at(x + 0.8, 1.5), at(x, 0.0));
        wall
    }

    /// Braced timber cells of 2 m, one on another, from `x` rightwards. Returns each floor, from the ground up.
    pub fn tower(&mut self, x: f32, storeys: usize) -> Vec<Id> {
        let mut floors = vec![self.strut("timber", at(x, 0.0), at(x + 2.0, 0.0))];
        for storey in 0..storeys {
            let order = pull("timber", floors[storey], at(0.0, 2.0));
            floors.push(self.wield(Power::Spawn { slot: Self::owner(x), order }).struts[2]);
        }
        floors
    }

    /// A finished device, on the floor there or on the ground.
    pub fn device(&mut self, kind: &str, x: f32, y: f32) -> Id {
        self.wield(Power::Spawn { slot: Self::owner(x), order: place(kind, at(x, y)) }).device.unwrap()
    }

    pub fn centre(&self, device: Id) -> Vec2 {
        let (_, device) = self.world.device(device).unwrap();
        device.centre(&self.world.rules[device.kind])
    }

    pub fn try_fire(&mut self, weapon: Id, target: Vec2) -> Result<Made, Refusal> {
        let (fort, device) = self.world.device(weapon).unwrap();
        let rules = self.world.rules.weapon(device.kind);
        let aim = rules.aim_at(&self.world.rules, target - self.centre(weapon)).unwrap_or(Aim::new(50.0, 1.0));
        self.order(fort.slot, &Order::fire(weapon, aim))
    }

    /// Fires, and waits until the shots have landed and the weapon has reloaded.
    pub fn shoot(&mut self, weapon: Id, target: Vec2) {
        self.try_fire(weapon, target).unwrap();
        let reloading = |range: &Self| {
            range.world.device(weapon).is_some_and(|(_, device)| !device.gun.as_ref().unwrap().is_ready())
        };
        while reloading(self) || !self.world.projectiles.is_empty() {
            self.run(0.5);
        }
    }

    pub fn volley(&mut self, weapon: &str, from: Vec2, target: Vec2, count: u32) {
        let (from, at) = (Rect::around(from, 0.0), Rect::around(target, 0.0));
        self.wield(Power::Volley { weapon: weapon.into(), from, at, count, by: Some(WEST) });
    }

    pub fn run(&mut self, seconds: f32) {
        for _ in 0..ticks(seconds) {
            self.world.step();
        }
        self.events.extend(self.world.take_events());
    }

    pub fn fort(&self, slot: Slot) -> &Fort {
        self.world.fort(slot).unwrap()
    }

    pub fn has(&self, piece: Id) -> bool {
        self.world.what(piece).is_some()
    }

    pub fn seen(&self, kind: EventKind) -> Vec<&Event> {
        self.events.iter().filter(|event| event.kind == kind).collect()
    }

    /// All the health that a piece has lost.
    pub fn harm(&self, piece: Id) -> f32 {
        self.seen(EventKind::Damaged).iter().filter(|event| event.id == Some(piece)).map(|event| event.amount).sum()
    }

    /// Why a piece was destroyed.
    pub fn fate(&self, piece: Id) -> Option<Blame> {
        let ends = [EventKind::StrutDestroyed, EventKind::DeviceDestroyed];
        self.events.iter().find(|event| ends.contains(&event.kind) && event.id == Some(piece))?.blame
    }

    pub fn kind(&self, name: &str) -> &DeviceType {
        &self.world.rules[self.world.rules.device_named(name).unwrap()]
    }

    pub fn material(&self, name: &str) -> &Material {
        &self.world.rules[self.world.rules.material_named(name).unwrap()]
    }
}

pub fn bytes(world: &World) -> Vec<u8> {
    rmp_serde::to_vec_named(world).unwrap()
}

/// The world as it comes back from a keyframe.
pub fn restored(world: &World) -> World {
    revive_like(rmp_serde::from_slice(&bytes(world)).unwrap(), world).unwrap()
}

/// Revives `saved` under the simulation, the rules and the map of `model`.
fn revive_like(saved: World, model: &World) -> Result<World, String> {
    saved.revive(model.simulation, model.first_rules.clone(), model.first_map.clone())
}
