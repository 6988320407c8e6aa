//! Random orders from eight slots, and random damage to a saved world.

use super::*;
use crate::content::{Request, Who};

/// An order that is as likely as not to be sound, and otherwise wrong in any way.
pub fn random_order(world: &World, slot: Slot, random: &mut Random) -> Order {
    let own = world.fort(slot).filter(|_| random.below(12) > 0);
    let fort = own.unwrap_or(&world.forts()[random.below(world.forts().len())]);
    let mut pick = |count: usize| random.below(count.max(1));
    let (joint, strut) = (fort.joints.get(pick(fort.joints.len())), fort.struts.get(pick(fort.struts.len())));
    let device = fort.devices.get(pick(fort.devices.len())).map_or(Id(pick(9_999) as u64), |device| device.id);
    let rules = world.rules();
    let material = rules
        .material_names()
        .chain(["timber"; 4])
        .chain([""])
        .nth(pick(rules.materials.len() + 5))
        .unwrap()
        .to_owned();
    let kind = rules.device_names().nth(pick(rules.devices.len() + 1)).unwrap_or("\u{1b}").to_owned();
    let wild = [0, 1, -1, i32::MAX, i32::MIN, 36_001];
    let (angle, power) =
        if pick(10) == 0 { (wild[pick(6)], wild[pick(6)]) } else { (pick(22_000) as i32 - 2_000, pick(10_001) as i32) };
    let (choice, is_wild, keep_firing) = (pick(29), pick(20) == 0, pick(3) > 0);
    let reach = Vec2::new(random.between(-3.0, 3.0), random.between(-2.0, 3.0));
    let near = joint.map_or(world.site(fort).origin, |joint| joint.at);
    let at = if is_wild { Point(angle, power) } else { (near + reach).into() };
    let (from, strut) =
        (joint.map_or(near.into(), |joint| joint.id.into()), strut.map_or(Spot::At(at), |strut| strut.id.into()));
    // Drawn last, and only where there are buttons, so that other battles get the same orders.
    let buttons: Vec<&Button> = world.buttons(slot).collect();
    if !buttons.is_empty() && random.below(3) == 0 {
        let button = buttons[random.below(buttons.len())];
        let (at, id) = if keep_firing { (Some(at), None) } else { (None, Some(device)) };
        let press = Press { button: button.tag.name.clone(), script: None, at, id };
        return if button.held != is_wild { Order::Release(press) } else { Order::Press(press) };
    }
    match choice {
        0..4 => Order::Build { material, from, to: Spot::At(at) },
        4..8 => Order::Box { material, strut, offset: if is_wild { at } else { reach.into() }, brace: None },
        8..10 => Order::Convert { material, strut },
        10..15 => Order::Place { device: kind, at, on: None },
        15..18 => Order::Fire { weapon: device.into(), angle, power },
        18 => Order::Aim { weapon: device.into(), angle, power, keep_firing },
        19 => Order::Group { weapon: device.into(), group: angle as u8 },
        20 => Order::Repair { target: Spot::At(at) },
        21 => Order::Sell { target: if keep_firing { strut } else { device.into() } },
        22 => Order::Answer { question: kind, choice: angle as u8 },
        23 | 24 => {
            let own = fort.device(device).and_then(|device| rules.upgrades_of(device.kind).nth(power as usize % 3));
            Order::Upgrade { device: device.into(), to: own.map_or(kind, |own| rules[own].name.clone()) }
        }
        25 => Order::Move { device: device.into(), at, on: None },
        26 => match random_order(world, slot, random) {
            order if order.can_be_queued() => Order::Queue { order: Box::new(order) },
            order => order,
        },
        27 => Order::Unqueue { id: fort.queue.last().filter(|_| keep_firing).map(|queued| queued.id) },
        _ if is_wild && angle % 50 == 0 => Order::Surrender,
        _ => Order::Build { material, from: Spot::At(at), to: from },
    }
}

/// Eight rich forts with every weapon unlocked and quick to build.
fn siege(seed: u64) -> World {
    let slots = Slot::all().map(|slot| (slot, Who::Human)).collect();
    let mut setup = crate::battle::prepare(&Request { slots, ..Request::new("siege", seed) }).unwrap();
    let rules = Arc::make_mut(&mut setup.rules);
    rules.battle.reactors_decide = false;
    for kind in &mut rules.devices {
        (kind.needs, kind.build_seconds, kind.metal) = (String::new(), 1.0, kind.metal / 10.0);
        kind.energy /= 10.0;
        kind.weapon.iter_mut().for_each(|weapon| weapon.shot_energy /= 10.0);
        (kind.metal_rate, kind.energy_rate) = (kind.metal_rate * 10.0, kind.energy_rate * 10.0);
    }
    setup.world().unwrap()
}

fn others(world: &World, slot: Slot) -> Vec<u8> {
    rmp_serde::to_vec(&world.forts.iter().filter(|fort| fort.slot != slot).collect::<Vec<_>>()).unwrap()
}

#[test]
fn random_orders_from_eight_slots_break_nothing_and_restore_equals_live() {
    let mut seen = Vec::new();
    for seed in 0..3 {
        let (mut live, mut random) = (siege(seed), Random::new(seed, "orders"));
        let mut twin = restored(&live);
        for tick in 0..3_000 {
            let slot = Slot::new(1 + random.below(8) as u8).unwrap();
            let (order, before) = (random_order(&live, slot, &mut random), others(&live, slot));
            let results = [&mut live, &mut twin].map(|world| world.order(Giver::Player(slot), slot, &order));
            assert_eq!(results[0], results[1], "seed {seed}, tick {tick}: {order:?}");
            assert!(before == others(&live, slot), "seed {seed}, tick {tick}: {order:?} touched another fort");
            if tick % 7 == 0 {
                assert!(bytes(&live) == bytes(&twin), "seed {seed} parted by tick {tick}");
                // Reviving refuses NaN and negative resources.
                twin = restored(&live);
            }
            live.step();
            twin.step();
            let events = live.take_events();
            assert_eq!(events, twin.take_events(), "seed {seed}, tick {tick}");
            seen.extend(events.iter().map(|event| event.kind));
        }
    }
    use EventKind::*;
    for kind in [
        Built,
        Refused,
        Fired,
        Hit,
        Blast,
        Beam,
        Ignited,
        Repaired,
        Collapsed,
        StrutDestroyed,
        DeviceDestroyed,
        DoorOpened,
        Moved,
    ] {
        assert!(seen.contains(&kind), "the fuzzer never raised {kind:?}");
    }
}

#[test]
fn a_damaged_world_is_refused_or_steps_without_a_panic() {
    let (mut world, mut random) = (siege(1), Random::new(1, "damage"));
    for _ in 0..900 {
        let slot = Slot::new(4 + random.below(2) as u8).unwrap();
        _ = world.order(Giver::Player(slot), slot, &random_order(&world, slot, &mut random));
        world.take_events();
        world.step();
    }
    let accepted = damage(&world, 1_500, &mut random);
    assert!((100..1_400).contains(&accepted), "{accepted} were accepted");
}

#[test]
fn a_spoilt_world_that_scripts_have_changed_is_refused_or_steps_without_a_panic() {
    let rounds = std::env::var("REDOUBT_FUZZ_ROUNDS").map_or(400, |rounds| rounds.parse().unwrap());
    let record = include_bytes!("../../../replays/v2-powers.replay");
    let record = Arc::new(crate::record::Record::from_bytes(record[..].into()).unwrap());
    for tick in [60, 300, 600] {
        let world = crate::record::Playback::at(record.clone(), tick).unwrap().world().clone();
        assert!(world.is_modified() && !world.drawings().is_empty() && !world.buttons.is_empty());
        assert!(damage(&world, rounds, &mut Random::new(tick.into(), "damage")) > rounds / 20);
    }
}

/// Returns how many of the damaged copies were accepted, and stepped.
fn damage(world: &World, rounds: usize, random: &mut Random) -> usize {
    let (whole, mut accepted) = (bytes(world), 0);
    for _ in 0..rounds {
        let mut damaged = whole.clone();
        for _ in 0..1 + random.below(2) {
            let place = random.below(damaged.len());
            damaged[place] = [0, 1, 0x7f, 0xff, random.below(256) as u8][random.below(5)];
        }
        let decoded = rmp_serde::from_slice::<World>(&damaged).ok();
        if let Some(mut world) = decoded.and_then(|saved| revive_like(saved, world).ok()) {
            (0..5).for_each(|_| world.step());
            accepted += 1;
        }
    }
    accepted
}
