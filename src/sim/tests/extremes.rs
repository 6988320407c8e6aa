//! Each rule at its least and its greatest legal value gives a battle that works.
//!
//! The keys are those of the rules' own JSON, and each range is the one that their check gives. A key of a kind is set
//! for every kind at once. Each trial works out from the rules what must happen.

use serde_json::{Value, json};

use super::*;
use crate::content;

type Verdict = Result<(), String>;

macro_rules! require {
    ($holds:expr, $($why:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($why)*));
        }
    };
}

/// Adds each number and flag, as its key without the kind, and its JSON pointer.
fn add_keys(json: &Value, key: &str, pointer: &str, keys: &mut Vec<(String, Vec<String>)>) {
    match json {
        Value::Object(fields) => {
            for (name, value) in fields {
                add_keys(value, &format!("{key}/{name}"), &format!("{pointer}/{name}"), keys);
            }
        }
        Value::Array(kinds) => {
            for (index, kind) in kinds.iter().enumerate() {
                add_keys(kind, key, &format!("{pointer}/{index}"), keys);
            }
        }
        Value::Number(_) | Value::Bool(_) => match keys.iter_mut().find(|(known, _)| known == key) {
            Some((_, pointers)) => pointers.push(pointer.into()),
            None => keys.push((key.into(), vec![pointer.into()])),
        },
        Value::String(_) | Value::Null => {}
    }
}

fn with(json: &Value, pointers: &[String], number: f64) -> Value {
    let mut json = json.clone();
    for pointer in pointers {
        let value = json.pointer_mut(pointer).unwrap();
        *value = match value {
            Value::Bool(_) => json!(number > 0.0),
            _ if value.is_f64() => json!(number),
            _ => json!(number.round() as u32),
        };
    }
    json
}

fn checked(json: &Value) -> Result<Rules, RuleFault> {
    let rules: Rules = serde::Deserialize::deserialize(json).unwrap();
    rules.check().map(|()| rules)
}

fn declared_range(json: &Value, pointers: &[String]) -> [f64; 2] {
    if json.pointer(&pointers[0]).unwrap().is_boolean() {
        return [0.0, 1.0];
    }
    let fault = checked(&with(json, pointers, 4e9)).expect_err(&pointers[0]);
    let words: Vec<&str> = fault.message.split([' ', ',']).collect();
    let ["must", "be", "from", least, "to", greatest, ..] = words[..] else { panic!("{fault}") };
    [least, greatest].map(|number| number.parse().unwrap())
}

/// Where another rule forbids the extreme, each kind gets the nearest value that is allowed.
fn at_extreme(json: &Value, pointers: &[String], extreme: f64) -> Rules {
    if let Ok(rules) = checked(&with(json, pointers, extreme)) {
        return rules;
    }
    let mut json = json.clone();
    for pointer in pointers.chunks(1) {
        let mut allowed = json.pointer(&pointer[0]).unwrap().as_f64().unwrap();
        let mut refused = extreme;
        for _ in 0..16 {
            let middle = (allowed + refused) / 2.0;
            if checked(&with(&json, pointer, middle)).is_ok() { allowed = middle } else { refused = middle }
        }
        json = with(&json, pointer, allowed);
    }
    checked(&json).unwrap()
}

/// A range with one more material and one more weapon, which keep usual values so that they can test the others.
struct Bench(Range);

const FIXTURE: &str = "fixture";
const PROBE: &str = "probe";
/// Off the grid of centimetres that orders are on, as a fort that has sagged is.
const PERCH: Vec2 = Vec2::new(-30.003, 30.003);

impl Bench {
    fn new(simulation: Simulation, mut rules: Rules) -> Self {
        Self(Range::under(simulation, |usual| {
            let timber = usual[usual.material_named("timber").unwrap()].clone();
            let sniper = usual[usual.device_named("sniper").unwrap()].clone();
            rules.materials.push(Material { name: FIXTURE.into(), health: 1e6, strength: 1e9, burns: false, ..timber });
            rules.devices.push(DeviceType { name: PROBE.into(), ..sniper });
            *usual = rules;
        }))
    }

    fn fresh(&self) -> Self {
        Self(Range { world: self.0.world.clone(), events: Vec::new() })
    }

    /// Puts struts from point to point, whatever the rules of building allow. Each point is a footing unless it is `free`.
    fn fix(&mut self, slot: Slot, material: &str, points: &[Vec2], free: Option<Vec2>) -> Id {
        let world = &mut self.0.world;
        let material = world.rules.material_named(material).unwrap();
        let first = world.take_id(Giver::Start(slot));
        let last = world.take_id(Giver::Start(slot));
        let fort = &mut world.forts[slot.index()];
        for (part, &at) in points.iter().enumerate() {
            fort.add_joint(Joint { id: first.part(part), at, footing: Some(at) != free, ..Joint::default() });
        }
        for (part, pair) in points.windows(2).enumerate() {
            let joints = [first.part(part), first.part(part + 1)];
            fort.add_strut(Strut::new(last.part(part), joints, material, pair[0].distance(pair[1]).max(0.1), 0));
        }
        fort.changed();
        last
    }

    fn grant(&mut self, order: Order) -> Result<Made, String> {
        let made = self.0.world.wield(Giver::Mission(0), Power::Spawn { slot: WEST, order: order.clone() });
        made.map_err(|refusal| format!("{} is refused: {}", order.name(), refusal.name()))
    }

    /// On a short floor high in the air, one end of which is `sag` higher, or on ore.
    fn perch(&mut self, name: &str, sag: f32) -> Result<Id, String> {
        let floor = self.fix(WEST, FIXTURE, &[PERCH - Vec2::X * 0.1, PERCH + at(0.1, sag)], None);
        let on_ore = self.0.kind(name).on_ore;
        let id = self.grant(place(name, if on_ore { at(-50.0, 0.0) } else { PERCH }))?.device.unwrap();
        require!(on_ore || self.0.world.device(id).unwrap().1.strut() == Some(floor), "{name} missed its floor");
        Ok(id)
    }

    /// Fires a weapon inside a box of the enemy's. Its first round must strike that, and nothing of its own fort.
    fn fire_in_box(&mut self, gun: Id, aim: Aim, radius: f32, wait: Tick) -> Verdict {
        let centre = self.0.centre(gun);
        let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (1.0, 1.0)];
        self.fix(east(), FIXTURE, &corners.map(|(x, y)| centre + at(x, y) * radius), None);
        self.0.world.forts[0].mark =
            Some(TargetMark { at: centre + aim.direction() * 50.0, sniper: gun, until: Tick::MAX });
        self.grant(Order::fire(gun, aim))?;
        for _ in 0..wait {
            self.0.run(time::TICK_SECONDS);
            if let Some(hit) = self.0.seen(EventKind::Hit).first() {
                require!(hit.slot == Some(east()), "{}", self.0.world.describe(hit));
                return self.survives_saving();
            }
        }
        Err("a shot never arrived".into())
    }

    fn weapon_strikes(mut self, kind: &DeviceType, weapon: &Weapon) -> Verdict {
        let gun = self.perch(&kind.name, 0.0)?;
        let radius = (weapon.speed * (1.0 - weapon.scatter_speed) * weapon.flight_seconds / 3.0).min(kind.radius + 1.0);
        let aim = weapon.limit(Aim::new(weapon.max_angle.min(60.0), 1.0));
        self.fire_in_box(gun, aim, radius, ticks(weapon.flight_seconds) + 1)?;
        let harm = self.0.fort(east()).tally.damage_taken;
        require!(harm > 0.0 || weapon.damage == 0.0 || weapon.bounces > 0, "its shot did no harm");
        Ok(())
    }

    fn door_opens(mut self, door: &Material) -> Verdict {
        let gun = self.perch(PROBE, 0.0)?;
        let middle = self.0.centre(gun) + Vec2::X;
        self.fix(WEST, &door.name, &[middle - Vec2::Y, middle + Vec2::Y], None);
        self.fire_in_box(gun, Aim::new(0.0, 1.0), 3.0, door.door_ticks() + 5)
    }

    fn strut_is_built_and_sold(mut self, material: &Material) -> Verdict {
        let rules = self.0.world.rules.clone();
        let length = 2.0_f32.max(rules.building.min_length).min(material.max_length);
        let price = self.0.world.price(material.cost(length));
        self.0.world.forts[0].stock = price;
        let made = self.0.order(WEST, &build(&material.name, at(-30.0, 0.0), at(-30.0 + length, 0.0)));
        if !material.buildable {
            require!(made == Err(Refusal::Locked), "a material that nobody builds gave {made:?}");
            return Ok(());
        }
        if length < rules.building.min_length {
            require!(made == Err(Refusal::TooShort), "a strut that is too short gave {made:?}");
            return Ok(());
        }
        let strut = made.map_err(|refusal| format!("building is refused: {}", refusal.name()))?.struts[0];
        require!(self.0.fort(WEST).stock == Resources::default(), "it was not paid for");
        let wanted = if rules.battle.free_building { 1 } else { ticks(material.build_seconds).max(1) };
        let building = &mut self.0.world.forts[0].condition_mut(strut).unwrap().build_ticks;
        require!(*building == wanted, "it takes {building} ticks");
        *building = 1;
        self.0.run(time::TICK_SECONDS);
        require!(self.0.seen(EventKind::Built).len() == 1, "it was not finished");
        require!(self.0.order(WEST, &Order::Sell { target: strut.into() }).is_ok(), "it cannot be sold");
        let refund = (price.metal * rules.building.sell_share).floor().min(rules.start.metal_cap);
        require!(self.0.fort(WEST).stock.metal == refund, "it was not sold for {refund}");
        self.survives_saving()
    }

    fn triangle_stands_and_burns(mut self, material: &Material) -> Verdict {
        let rules = self.0.world.rules.clone();
        let apex = at(-30.0, 2.0);
        let side = self.fix(WEST, &material.name, &[at(-31.0, 0.0), apex, at(-29.0, 0.0)], Some(apex));
        self.0.run(1.0);
        let weight = 2.0 * material.mass * rules.physics.gravity;
        let stands = self.0.fort(WEST).nearest_joint(apex, 0.5).is_some();
        let is_able = !material.slack && 2.0 * weight < material.strength && weight < 0.2 * material.stiffness;
        require!(stands || !is_able, "a triangle fell down");
        require!(!stands || weight < 2.0 * material.strength, "a triangle bore more than it can");
        if stands {
            self.0.wield(Power::Ignite(side));
            self.0.run(0.5);
            let burns = material.burns && rules.fire.damage_per_second * material.takes.fire > 0.0;
            require!((self.0.harm(side) > 0.0) == burns, "fire did {} harm", self.0.harm(side));
        }
        self.survives_saving()
    }

    fn device_earns_is_repaired_and_falls(mut self, kind: &DeviceType) -> Verdict {
        let rules = self.0.world.rules.clone();
        let id = self.perch(&kind.name, 0.001)?;
        self.0.world.forts[0].stock = Resources::default();
        self.0.run(time::TICK_SECONDS);
        let share = if kind.wind_driven { self.0.world.device(id).unwrap().1.wind } else { 1.0 };
        let earned = (kind.metal_rate * share * time::TICK_SECONDS).min(rules.start.metal_cap + kind.metal_cap);
        require!(self.0.fort(WEST).stock.metal == earned, "it did not earn {earned}");

        let scratch = kind.health / 100.0;
        self.0.world.forts[0].condition_mut(id).unwrap().damage = scratch;
        self.0.world.forts[0].stock = Resources { metal: 1e9, energy: 1e9 };
        let repair = self.0.order(WEST, &Order::Repair { target: self.0.centre(id).into() });
        require!(repair.is_ok(), "repair gave {repair:?}");
        self.0.run(time::TICK_SECONDS);
        let device = self.0.world.device(id).unwrap().1;
        require!((device.condition.damage < scratch) == (kind.mends > 0.0), "repair left {}", device.condition.damage);

        let floor = device.strut();
        if let Some(floor) = floor {
            self.0.wield(Power::Destroy(floor));
            self.0.run(0.2);
            require!(self.0.world.device(id).unwrap().1.at.y < PERCH.y, "it stayed in the air");
        }
        self.0.wield(Power::Destroy(id));
        self.0.run(time::TICK_SECONDS);
        require!(self.0.seen(EventKind::Blast).is_empty() == (kind.explodes.radius == 0.0), "its blast was wrong");
        let ends = self.0.world.ends.is_some();
        require!(ends == (kind.vital && rules.battle.reactors_decide), "the battle's end was wrong");
        self.survives_saving()
    }

    /// Reviving refuses every number that has run wild.
    fn survives_saving(&self) -> Verdict {
        revive_like(rmp_serde::from_slice(&bytes(&self.0.world)).unwrap(), &self.0.world).map(|_| ())
    }

    fn works(&self) -> Verdict {
        let rules = self.0.world.rules.clone();
        let about = |name: &str, verdict: Verdict| verdict.map_err(|why| format!("{name}: {why}"));
        for material in &rules.materials {
            about(&material.name, self.fresh().strut_is_built_and_sold(material))?;
            about(&material.name, self.fresh().triangle_stands_and_burns(material))?;
            if material.name == "door" && material.is_door() && rules.battle.muzzle_clearance > 1.0 {
                about(&material.name, self.fresh().door_opens(material))?;
            }
        }
        for kind in &rules.devices {
            about(&kind.name, self.fresh().device_earns_is_repaired_and_falls(kind))?;
            if let Some(weapon) = &kind.weapon {
                about(&kind.name, self.fresh().weapon_strikes(kind, weapon))?;
            }
        }
        Ok(())
    }
}

/// Each extreme that does not work, with the first thing that went wrong, among the keys that are `wanted`.
fn failures(simulation: Simulation, wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let rules = if simulation == Simulation::FIRST { content::rules::first() } else { content::rules::standard() };
    let json = serde_json::to_value(rules.unwrap()).unwrap();
    let mut keys = Vec::new();
    add_keys(&json, "", "", &mut keys);
    assert!(keys.len() > 100, "only {} keys were found", keys.len());
    let mut failures = Vec::new();
    for (key, pointers) in keys.iter().filter(|(key, _)| wanted(key)) {
        for extreme in declared_range(&json, pointers) {
            let bench = Bench::new(simulation, at_extreme(&json, pointers, extreme));
            failures.extend(bench.works().err().map(|why| format!("{key} = {extreme}: {why}")));
        }
    }
    failures
}

#[test]
fn each_rule_at_its_least_and_greatest_legal_value_gives_a_battle_that_works() {
    let failures = failures(Simulation::NEWEST, |_| true);
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn under_the_first_simulation_some_did_not() {
    for key in [
        "/battle/muzzle_clearance",
        "/building/device_snap",
        "/building/max_tilt",
        "/devices/height",
        "/devices/radius",
    ] {
        assert_eq!(failures(Simulation::FIRST, |other| other == key).len(), 1, "{key}");
    }
}
