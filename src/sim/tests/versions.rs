//! Each difference between simulations, under the one before it and the one that made it.

use super::*;

fn rich(simulation: u32) -> Range {
    Range::under(Simulation(simulation), |rules| rules.battle.free_building = true)
}

/// What a trial gives under the first simulation, and under the second.
fn under_both<T>(trial: impl Fn(&mut Range) -> T) -> [T; 2] {
    [1, 2].map(|simulation| trial(&mut Range::under(Simulation(simulation), |_| ())))
}

/// The harm to a wall that is built before a gun just after it opens fire, and to the armour that it was aimed at.
fn harm_by_walled_gun(simulation: u32, weapon: &str) -> [f32; 2] {
    let mut range = rich(simulation);
    let gun = range.device(weapon, -10.0, 0.0);
    let target = range.wall("armour", 3.0);
    range.try_fire(gun, at(3.0, 1.0)).unwrap();
    let wall = range.wall("armour", -8.0);
    range.run(2.0);
    [range.harm(wall), range.harm(target)]
}

#[test]
fn every_round_meets_a_wall_that_was_built_after_the_order_to_fire() {
    for weapon in ["laser", "machine_gun", "sniper"] {
        let [wall, target] = harm_by_walled_gun(1, weapon);
        assert!(wall == 0.0 && target > 0.0, "{weapon} under 1: {wall}, {target}");
        let [wall, target] = harm_by_walled_gun(2, weapon);
        // The laser cuts the wall down, and then goes on.
        assert!(wall > 0.0 && (target == 0.0 || weapon == "laser"), "{weapon} under 2: {wall}, {target}");
    }
}

#[test]
fn a_gun_does_not_harm_the_door_that_opens_for_it() {
    for weapon in ["laser", "machine_gun", "cannon"] {
        let mut range = rich(2);
        let gun = range.device(weapon, -10.0, 0.0);
        let door = range.wall("door", -8.0);
        range.shoot(gun, at(30.0, 3.0));
        assert!(!range.seen(EventKind::Fired).is_empty() && range.harm(door) == 0.0, "{weapon}");
    }
}

#[test]
fn a_guarding_gun_does_not_follow_a_shell_behind_its_own_wall() {
    let rounds_at_the_wall = |simulation| {
        let mut range = Range::under(Simulation(simulation), |rules| {
            let kind = rules.device_named("machine_gun").unwrap();
            let weapon = rules.devices[usize::from(kind.0)].weapon.as_mut().unwrap();
            (weapon.rounds, weapon.scatter_degrees, weapon.fuse) = (40, 0.0, 0.0);
        });
        range.device("machine_gun", -10.0, 0.0);
        let wall = range.wall("armour", -9.0);
        let [from, target] = [at(-12.0, 28.0), at(-2.0, 0.0)].map(|point| Rect::around(point, 0.0));
        range.wield(Power::Volley { weapon: "mortar".into(), from, at: target, count: 1, by: None });
        range.run(4.0);
        let fort = range.fort(WEST);
        let line = fort.line(fort.strut(wall).unwrap());
        let fired = range.seen(EventKind::Fired);
        assert_eq!((fired.len(), range.harm(wall)), (40, 0.0));
        let path = |round: &Event| geometry::Segment::new(round.at, round.at + round.to.unwrap());
        fired.iter().filter(|round| path(round).crossing(line).is_some()).count()
    };
    assert!(rounds_at_the_wall(1) > 0);
    assert_eq!(rounds_at_the_wall(2), 0);
}

#[test]
fn a_round_meets_an_own_wall_just_past_the_clearance_or_built_just_after_it_left() {
    let past_clearance = under_both(|range| {
        let gun = range.device("sniper", -20.0, 0.0);
        let wall = range.wall("armour", -8.0);
        range.shoot(gun, at(30.0, 1.0));
        range.harm(wall) > 0.0
    });
    let built_after = under_both(|range| {
        let gun = range.device("cannon", -20.0, 0.0);
        range.try_fire(gun, at(10.0, 1.0)).unwrap();
        range.run(time::TICK_SECONDS);
        let wall = range.wall("armour", -14.0);
        range.run(1.0);
        range.harm(wall) > 0.0
    });
    assert_eq!([past_clearance, built_after], [[false, true]; 2]);
}

#[test]
fn a_fire_burns_on_until_a_conversion_is_finished() {
    let burns = |seconds: f32, takes_back: bool| {
        under_both(|range| {
            let wall = range.wall("timber", -30.0);
            range.wield(Power::Ignite(wall));
            range.order(WEST, &convert("armour", wall)).unwrap();
            range.run(seconds);
            if takes_back {
                range.order(WEST, &sell(wall)).unwrap();
            }
            range.world.strut(wall).unwrap().1.is_burning()
        })
    };
    assert_eq!([burns(0.0, true), burns(4.9, false)], [[false, true]; 2]);
    assert_eq!(burns(5.0, false), [false, false]);
}

#[test]
fn a_gun_fires_through_a_wall_that_is_being_converted_at_the_cost_of_the_old_wall() {
    for material in ["door", "backing"] {
        let keeps_wall = under_both(|range| {
            let gun = range.device("sniper", -10.0, 0.0);
            let wall = range.wall("armour", -8.0);
            let target = range.wall("armour", 3.0);
            range.order(WEST, &convert(material, wall)).unwrap();
            range.try_fire(gun, at(3.0, 1.0)).unwrap();
            range.run(1.0);
            assert!(range.harm(target) > 0.0 && range.harm(wall) == 0.0, "{material}");
            range.order(WEST, &sell(wall)).unwrap();
            range.has(wall)
        });
        assert_eq!(keeps_wall, [true, false], "{material}");
    }
}

#[test]
fn damage_comes_off_the_refund_for_an_unfinished_piece_even_once_repaired() {
    let refunds = under_both(|range| {
        range.tower(-30.0, 0);
        let store = range.order(WEST, &place("store", at(-29.0, 0.0))).unwrap().device.unwrap();
        let quarter = range.kind("store").health / 4.0 / range.world.rules.building.unfinished_damage;
        range.wield(Power::Damage { piece: store, amount: quarter - 0.01 });
        range.world.forts[0].condition_mut(store).unwrap().damage = 0.0;
        restored(&range.world).quote(WEST, &sell(store)).unwrap().cost * -1.0
    });
    let price = Range::new().kind("store").cost();
    assert_eq!(refunds, [price, price * 0.75]);
}

#[test]
fn damage_from_before_a_conversion_does_not_come_off_its_refund() {
    let mut range = Range::new();
    let wall = range.wall("timber", -30.0);
    range.wield(Power::Damage { piece: wall, amount: 50.0 });
    let stock = range.fort(WEST).stock;
    range.order(WEST, &convert("armour", wall)).unwrap();
    range.run(1.0);
    range.order(WEST, &sell(wall)).unwrap();
    assert_eq!(range.fort(WEST).stock, stock);
}

#[test]
fn a_refund_does_not_lift_a_stock_over_its_cap() {
    let is_over_cap = under_both(|range| {
        range.tower(-30.0, 0);
        let store = range.order(WEST, &place("store", at(-29.0, 0.0))).unwrap().device.unwrap();
        range.wield(Power::Give { slot: WEST, resources: Resources { metal: 1e6, energy: 1e6 } });
        let full = range.fort(WEST).stock;
        range.order(WEST, &sell(store)).unwrap();
        range.fort(WEST).stock != full
    });
    assert_eq!(is_over_cap, [true, false]);
}

#[test]
fn a_strut_that_is_hung_in_the_air_stops_nothing_until_it_is_finished() {
    let parries = |seconds: f32| {
        under_both(|range| {
            let store = range.device("store", -30.0, 0.0);
            let tip = range.order(WEST, &build("rope", at(-28.0, 0.0), at(-20.0, 3.0))).unwrap().joints[1];
            range.order(WEST, &build("timber", tip, at(-20.0, 0.5))).unwrap();
            range.run(seconds);
            range.volley("sniper", at(0.0, 0.7), range.centre(store), 1);
            range.run(0.2);
            range.harm(store) == 0.0
        })
    };
    assert_eq!([parries(0.0), parries(2.0)], [[true, false], [true, true]]);
}

#[test]
fn a_repair_that_cannot_be_paid_for_leaves_the_fire_burning() {
    let burns = under_both(|range| {
        let wall = range.wall("timber", -30.0);
        range.wield(Power::Ignite(wall));
        range.run(0.5);
        range.world.forts[0].stock = Resources::default();
        range.order(WEST, &Order::Repair { target: wall.into() }).unwrap();
        range.run(1.0);
        range.world.strut(wall).unwrap().1.is_burning()
    });
    assert_eq!(burns, [false, true]);
}

#[test]
fn a_granted_repair_is_free_and_done_at_once() {
    let is_whole_and_free = under_both(|range| {
        let wall = range.wall("timber", -30.0);
        let reactor = range.device("reactor", -32.0, 0.0);
        range.wield(Power::Ignite(wall));
        range.wield(Power::Damage { piece: wall, amount: 50.0 });
        range.wield(Power::Damage { piece: reactor, amount: 500.0 });
        range.order(WEST, &Order::Repair { target: wall.into() }).unwrap();
        range.wield(Power::Spawn { slot: WEST, order: Order::Repair { target: at(-31.0, 1.0).into() } });
        let fort = range.fort(WEST);
        let is_whole = fort.reactor_health() == 1.0
            && fort.strut(wall).is_some_and(|wall| wall.condition.damage == 0.0 && !wall.is_burning());
        range.run(5.0);
        [is_whole, range.fort(WEST).tally.metal_spent == 0.0, range.seen(EventKind::Repaired).len() == 2]
    });
    assert_eq!(is_whole_and_free, [[false; 3], [true; 3]]);
}

#[test]
fn a_beam_has_its_length_without_clearance_and_the_quickest_door_opens() {
    let [first, second] = [1, 2].map(|simulation| {
        let mut range = Range::under(Simulation(simulation), |rules| rules.battle.muzzle_clearance = 0.0);
        let target = range.wall("armour", 30.0);
        range.volley("laser", at(0.0, 1.0), at(30.0, 1.0), 1);
        range.run(0.0);
        range.harm(target) > 0.0
    });
    assert!(!first && second);

    let opens = [1, 2].map(|simulation| {
        let mut range = Range::under(Simulation(simulation), |rules| {
            let door = rules.material_named("door").unwrap();
            rules.materials[usize::from(door.0)].door_seconds = 0.001;
        });
        let gun = range.device("sniper", -10.0, 0.0);
        range.wall("door", -8.0);
        range.shoot(gun, at(30.0, 1.0));
        !range.seen(EventKind::DoorOpened).is_empty()
    });
    assert_eq!(opens, [false, true]);
}

#[test]
fn a_dangling_strut_soon_drops_and_frees_the_gun_behind_it() {
    let refusals = under_both(|range| {
        range.strut("backing", at(-12.0, 0.0), at(-10.0, 2.0));
        range.strut("backing", at(-10.0, 0.0), at(-10.0, 2.0));
        let gun = range.device("sniper", -13.0, 0.0);
        let arm = range.order(WEST, &build("timber", at(-10.0, 2.0), at(-8.2, 2.0))).unwrap().struts[0];
        range.run(range.world.rules.building.prop_seconds + 2.0);
        assert!(range.has(arm), "it was given no time to be braced");
        range.world = restored(&range.world);
        range.run(2.5);
        let is_there = range.has(arm);
        range.run(20.0);
        (is_there, range.try_fire(gun, at(30.0, 1.0)).err())
    });
    assert_eq!(refusals, [(true, Some(Refusal::Blocked)), (false, None)]);
}

#[test]
fn a_chain_drops_but_a_post_a_floor_and_a_rope_stay() {
    let mut range = Range::new();
    range.tower(-30.0, 4);
    let chain =
        [range.strut("timber", at(-28.0, 8.0), at(-27.0, 6.0)), range.strut("armour", at(-27.0, 6.0), at(-27.0, 4.0))];
    let others = [
        range.strut("timber", at(-20.0, 0.0), at(-20.0, 2.5)),
        range.strut("timber", at(-16.0, 0.0), at(-14.0, 0.0)),
        range.strut("rope", at(-30.0, 8.0), at(-33.0, 4.0)),
    ];
    range.run(5.0);
    assert!(chain.iter().all(|&strut| range.fate(strut).is_some_and(|blame| blame.cause == Cause::Fall)));
    range.run(30.0);
    assert!(others.iter().all(|&strut| range.has(strut)));
}

#[test]
fn a_device_slides_off_a_floor_that_tips() {
    let mounts = under_both(|range| {
        range.tower(-30.0, 1);
        let prop = range.strut("backing", at(-28.0, 0.0), at(-26.2, 2.0));
        let ledge = range.strut("timber", at(-28.0, 2.0), at(-26.2, 2.0));
        let gun = range.device("sniper", -27.5, 2.0);
        range.wield(Power::Destroy(prop));
        range.run(2.5);
        range.world.device(gun).unwrap().1.strut() == Some(ledge)
    });
    assert_eq!(mounts, [true, false]);
}

#[test]
fn a_fall_of_three_storeys_wrecks_a_device_and_one_of_a_single_storey_does_not() {
    let survives = |storeys: usize| {
        under_both(|range| {
            let top = 2.0 * storeys as f32;
            range.tower(-30.0, storeys);
            range.strut("backing", at(-28.0, top - 2.0), at(-26.0, top));
            let ledge = range.strut("timber", at(-28.0, top), at(-26.0, top));
            let gun = range.device("sniper", -26.5, top);
            range.wield(Power::Destroy(ledge));
            range.run(0.5);
            range.world = restored(&range.world);
            range.run(3.0);
            range.world.device(gun).is_some_and(|(_, gun)| gun.is_working())
        })
    };
    assert_eq!([survives(1), survives(3)], [[true, true], [true, false]]);
}

#[test]
fn a_long_fall_wrecks_a_device_whose_floor_stays_level_under_it() {
    let survives = under_both(|range| {
        // Two long legs that fold sideways.
        let legs = [-30.0, -28.0].map(|x| range.strut("rope", at(x, 0.0), at(x + 0.5, 8.0)));
        for leg in legs {
            let (fort, index) = range.world.find_strut(leg).unwrap();
            range.world.forts[fort].struts[index].material = range.world.rules.material_named("backing").unwrap();
        }
        let floor = range.strut("armour", at(-29.5, 8.0), at(-27.5, 8.0));
        let gun = range.device("sniper", -28.5, 8.0);
        range.run(8.0);
        assert!(range.world.strut(floor).is_none_or(|(fort, floor)| fort.line(floor).at(0.5).y < 0.5));
        range.has(gun)
    });
    assert_eq!(survives, [true, false]);
}

#[test]
fn an_explosion_and_a_turned_shot_are_put_down_to_their_owners() {
    let words = |range: &Range, piece: Id| {
        let harm = range.seen(EventKind::Damaged).into_iter().find(|event| event.id == Some(piece)).unwrap();
        let text = range.world.describe(harm);
        text[text.find('(').unwrap()..].to_owned()
    };
    let explosion = under_both(|range| {
        let reactor = range.device("reactor", 20.0, 0.0);
        let store = range.device("store", 25.0, 0.0);
        range.volley("laser", at(10.0, 1.8), range.centre(reactor), 10);
        range.run(0.1);
        words(range, store)
    });
    assert_eq!(explosion, ["(blast, slot 1's reactor)", "(blast, slot 2's reactor, set off by slot 1)"]);
    let turned = under_both(|range| {
        let store = range.device("store", -20.0, 0.0);
        range.wall("shield", 10.0);
        range.volley("laser", at(0.0, 0.7), at(10.0, 0.7), 1);
        range.run(0.1);
        words(range, store)
    });
    assert_eq!(turned, ["(beam, slot 2's laser)", "(beam, slot 1's laser, turned back by slot 2)"]);
}

#[test]
fn a_joint_takes_sixteen_struts_and_a_fort_its_last_joint() {
    let spokes = under_both(|range| {
        let hub = range.order(WEST, &build("rope", at(-30.0, 0.0), at(-30.0, 12.0))).unwrap().joints[1];
        for turn in 1..20 {
            let refusal = range.order(
                WEST,
                &build("rope", hub, at(-30.0, 12.0) + geometry::heading(-90.0 + 18.0 * turn as f32) * 8.0),
            );
            assert!(matches!(refusal, Ok(_) | Err(Refusal::Full)), "{refusal:?}");
        }
        let fort = range.fort(WEST);
        restored(&range.world);
        fort.struts_at(fort.joint(hub).unwrap()).count()
    });
    assert_eq!(spokes, [15, 16]);

    let last_joint = under_both(|range| {
        range.tower(-30.0, 1);
        let joint = range.fort(WEST).joints.last().unwrap().clone();
        range.world.forts[0].joints.resize(limits::JOINTS_PER_FORT - 1, joint);
        range.world.check(WEST, &build("timber", at(-30.0, 0.0), at(-32.0, 0.0))).err()
    });
    assert_eq!(last_joint, [Some(Refusal::Full), None]);
}

#[test]
fn a_refusal_names_the_order_and_the_thing() {
    let [first, second] = under_both(|range| {
        let reactor = range.device("reactor", -30.0, 0.0);
        range.order(WEST, &sell(reactor)).unwrap_err();
        range.order(WEST, &place("mortr", at(-20.0, 0.0))).unwrap_err();
        range.world = restored(&range.world);
        range.run(0.0);
        Vec::from_iter(range.seen(EventKind::Refused).into_iter().map(|event| range.world.describe(event)))
    });
    assert_eq!(first, ["slot 1's order was refused: vital", "slot 1's order was refused: unknown_device"]);
    assert_eq!(
        second,
        [format!("{} (sell reactor 1040)", first[0]), format!("{} (place mortr at -20.0, 0.0)", first[1])]
    );
}

#[test]
fn a_device_that_a_mission_makes_is_announced_and_events_name_their_shot() {
    let seen = under_both(|range| {
        let gun = range.device("mortar", -20.0, 0.0);
        let plan = crate::battle::prepare(&crate::content::Request::new("duel", 1)).unwrap().plans["keep"].clone();
        range.wield(Power::Prebuild { slot: WEST, plan, origin: None });
        range.shoot(gun, at(10.0, 0.0));
        let spawned = range.seen(EventKind::Spawned).into_iter().flat_map(|event| event.what);
        let shots = [EventKind::Fired, EventKind::Hit, EventKind::Blast].map(|kind| range.seen(kind)[0].shot);
        assert_eq!(shots, [shots[0]; 3]);
        (Vec::from_iter(spawned.map(|what| what.name(&range.world.rules).to_owned())).join(" "), shots[0].is_some())
    });
    assert_eq!(seen, [(String::new(), false), ("mortar reactor".into(), true)]);
}
