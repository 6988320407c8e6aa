//! A battle for the view's tests, in which every material, device and weapon is at work within seconds.

use glam::{Vec2, vec2};

use crate::battle::prepare;
use crate::content::{Request, Who};
use crate::sim::{Event, Giver, Order, Power, Resources, Slot, World};

const MISSION: Giver = Giver::Mission(0);
const WEAPONS: [(&str, Vec2); 7] = [
    ("cannon", vec2(9.0, 2.0)),
    ("laser", vec2(9.0, 6.0)),
    ("sniper", vec2(9.0, 10.0)),
    ("machine_gun", vec2(7.0, 10.0)),
    ("flak", vec2(5.0, 10.0)),
    ("mortar", vec2(3.0, 10.0)),
    ("missiles", vec2(1.0, 10.0)),
];
const DEVICES: [(&str, Vec2); 7] = [
    ("turbine", vec2(-3.0, 14.0)),
    ("mine", vec2(-18.0, 0.0)),
    ("store", vec2(5.0, 0.0)),
    ("battery", vec2(-3.0, 4.0)),
    ("sandbags", vec2(7.0, 4.0)),
    ("workshop", vec2(1.0, 6.0)),
    ("factory", vec2(5.0, 8.0)),
];

/// The start of a mission, with nobody playing.
pub fn unplayed(mission: &str) -> World {
    let idle = |count: usize| Request {
        slots: Slot::all().take(count).map(|slot| (slot, Who::Idle)).collect(),
        ..Request::new(mission, 1)
    };
    // A request for more slots than the mission has is refused.
    let setup = (1..=8).rev().find_map(|count| prepare(&idle(count)).ok());
    setup.unwrap().world().unwrap()
}

/// The two forts of `duel`, enlarged and armed.
pub fn crossfire() -> World {
    let mut world = unplayed("duel");
    for slot in Slot::all().take(2) {
        let site = world.map().sites[slot.index()].clone();
        let place = |offset: Vec2| site.origin + site.mirror(offset);
        for (material, from, to) in struts() {
            let order = Order::Build { material: material.into(), from: place(from).into(), to: place(to).into() };
            // Some are part of the starting fort already.
            let _ = world.wield(MISSION, Power::Spawn { slot, order });
        }
        for (device, at) in WEAPONS.into_iter().chain(DEVICES) {
            let order = Order::Place { device: device.into(), at: place(at).into(), on: None };
            world.wield(MISSION, Power::Spawn { slot, order }).unwrap_or_else(|refusal| panic!("{device}: {refusal}"));
        }
        open_fire(&mut world, slot, site.mirror(vec2(1.0, 0.0)).x);
    }
    world
}

/// Five storeys of boxes round the starting fort, a mast, and a front of armour, doors and a shield.
fn struts() -> Vec<(&'static str, Vec2, Vec2)> {
    let mut struts = Vec::new();
    for (row, column) in (0..7).flat_map(|row| (-2..5).map(move |column| (row, column))) {
        if (row >= 2 || column >= 2) && (row < 5 || column == -2) {
            let corner = vec2(column as f32, row as f32) * 2.0;
            let [a, b, c, d] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|step| corner + 2.0 * step);
            let gun_deck = column == 4 && row % 2 == 1;
            let (front, brace) = if gun_deck {
                ("door", "backing")
            } else if column == 4 {
                ("armour", "timber")
            } else {
                ("timber", "timber")
            };
            struts.extend([("timber", a, b), ("timber", a, d), (front, b, c), ("timber", d, c), (brace, a, c)]);
        }
    }
    let prow = vec2(11.5, 9.0);
    struts.extend([
        ("shield", vec2(10.0, 8.0), prow),
        ("shield", vec2(10.0, 10.0), prow),
        ("rope", vec2(-4.0, 12.0), vec2(-9.0, 0.0)),
    ]);
    struts
}

fn open_fire(world: &mut World, slot: Slot, facing: f32) {
    let rules = world.rules().clone();
    for device in world.fort(slot).unwrap().devices.clone().into_iter().filter(|device| device.gun.is_some()) {
        let (kind, weapon) = (&rules[device.kind], rules.weapon(device.kind));
        let target = vec2(21.0 * facing, if kind.name == "laser" { 7.0 + facing * 1.6 } else { 5.0 });
        let aim =
            weapon.solve_at(&rules, target - device.centre(kind) + vec2(8.0 * facing, 4.0), weapon.min_angle.max(55.0));
        let direct = weapon.solve(&rules, target - device.centre(kind), false);
        let aim = weapon.limit(if weapon.min_angle > 10.0 { aim.or(direct) } else { direct }.unwrap());
        let order = Order::Aim {
            weapon: device.id.into(),
            angle: aim.angle,
            power: aim.power,
            keep_firing: weapon.guards == 0.0,
        };
        world.order(Giver::Player(slot), slot, &order).unwrap();
    }
}

/// One step, with the stores kept full.
pub fn step(world: &mut World) -> Vec<Event> {
    for slot in Slot::all().take(2) {
        world.wield(MISSION, Power::Give { slot, resources: Resources { metal: 100.0, energy: 500.0 } }).unwrap();
    }
    world.step();
    world.take_events()
}
