//! A test for each material's role.

use super::*;

/// What a sniper's bullet from the west does to a store behind a wall.
fn harm_behind(material: &str) -> f32 {
    let mut range = Range::new();
    let (sniper, store) = (range.device("sniper", -10.0, 0.0), range.device("store", 13.0, 0.0));
    range.wall(material, 10.0);
    range.shoot(sniper, range.centre(store));
    range.harm(store)
}

/// How much wind a turbine gets between two walls that reach above its blades.
fn wind_between(material: &str) -> f32 {
    let mut range = Range::new();
    for x in [-34.0, -26.0] {
        range.strut(material, at(x, 0.0), at(x, 3.0));
        range.strut(material, at(x, 3.0), at(x, 6.0));
    }
    range.world.wind_at(&range.world.rules, at(-30.0, 3.2), 1.2)
}

#[test]
fn timber_carries_devices_and_stops_shots_and_wind() {
    let mut range = Range::new();
    range.strut("timber", at(-30.0, 0.0), at(-28.0, 0.0));
    range.strut("backing", at(-20.0, 0.0), at(-18.0, 0.0));
    assert!(range.order(WEST, &place("store", at(-29.0, 0.0))).is_ok());
    assert_eq!(range.order(WEST, &place("store", at(-19.0, 0.0))), Err(Refusal::NoFloor));
    assert_eq!((harm_behind("timber"), wind_between("timber")), (0.0, 0.0));
}

#[test]
fn fire_spreads_along_timber_backing_and_rope_but_not_armour() {
    let mut range = Range::with(|rules| rules.fire.spread_per_second = 2.0);
    let row = ["timber", "backing", "rope", "timber", "armour", "timber"].into_iter().zip(0..);
    let row: Vec<Id> = row
        .map(|(material, cell)| {
            range.strut(material, at(10.0 + 2.0 * cell as f32, 0.0), at(12.0 + 2.0 * cell as f32, 0.0))
        })
        .collect();
    let store = range.device("store", 11.0, 0.0);
    range.wield(Power::Ignite(row[0]));
    range.run(60.0);
    let burnt: Vec<bool> = row.iter().map(|&strut| range.harm(strut) > 0.0).collect();
    assert_eq!(burnt, [true, true, true, true, false, false]);
    assert_eq!(range.fate(row[2]).unwrap().cause, Cause::Fire);
    assert!(range.harm(store) > 0.0);
}

#[test]
fn backing_lets_shots_and_wind_through_but_blasts_do_not_spare_it() {
    assert!(harm_behind("backing") > 0.0 && wind_between("backing") > 0.0);
    let mut range = Range::new();
    let wall = range.wall("backing", 10.0);
    range.volley("mortar", at(9.0, 5.0), at(9.0, 0.0), 1);
    range.run(3.0);
    assert!(range.harm(wall) > 0.0);
}

#[test]
fn armour_is_heavy_and_beats_its_price_in_timber_against_blasts_and_bullets() {
    let range = Range::new();
    let (armour, timber) = (range.material("armour"), range.material("timber"));
    assert!(armour.mass > 2.0 * timber.mass);
    for (weapon, from, target) in [("mortar", at(9.0, 5.0), at(9.0, 0.0)), ("sniper", at(0.0, 1.5), at(10.0, 1.5))] {
        let [in_armour, in_timber] = [armour, timber].map(|material| {
            let mut range = Range::new();
            let wall = range.wall(&material.name, 10.0);
            range.volley(weapon, from, target, 1);
            range.run(1.5);
            range.harm(wall) / material.health * material.metal
        });
        assert!(0.0 < in_armour && in_armour < in_timber, "{weapon}: {in_armour} against {in_timber} in metal");
    }
}

#[test]
fn a_door_opens_for_its_weapon_and_leaves_it_exposed_meanwhile() {
    let mut range = Range::new();
    let (ours, theirs, door) =
        (range.device("sniper", -13.0, 0.0), range.device("cannon", 13.0, 0.0), range.wall("door", 10.0));
    range.shoot(ours, range.centre(theirs));
    assert_eq!(range.harm(theirs), 0.0);

    range.try_fire(theirs, at(-40.0, 15.0)).unwrap();
    range.run(range.material("door").door_seconds - 0.1);
    assert_eq!((range.seen(EventKind::DoorOpened).len(), range.seen(EventKind::Fired).len()), (1, 1));
    range.run(0.2);
    assert_eq!(range.seen(EventKind::Fired).len(), 2);
    range.shoot(ours, range.centre(theirs));
    assert!(range.harm(theirs) > 0.0);
    assert_eq!(range.seen(EventKind::DoorClosed)[0].id, Some(door));
}

#[test]
fn a_weapon_will_not_fire_into_its_own_wall() {
    let mut range = Range::new();
    let (sniper, wall) = (range.device("sniper", 13.0, 0.0), range.wall("armour", 10.0));
    assert_eq!(range.try_fire(sniper, at(-10.0, 1.0)), Err(Refusal::Blocked));
    let (fort, device) = range.world.device(sniper).unwrap();
    assert_eq!(range.world.in_the_way(fort, fort.flight(device, Aim::new(180.0, 1.0))), [wall]);
}

#[test]
fn rope_is_long_anchors_in_any_ground_and_only_pulls() {
    let mut range = Range::new();
    range.tower(54.0, 4);
    assert_eq!(range.order(east(), &build("timber", at(62.0, 0.0), at(62.0, 2.0))), Err(Refusal::BadGround));
    let stay = range.order(east(), &build("rope", at(56.0, 8.0), at(66.0, 0.0))).unwrap();
    assert_eq!(range.order(east(), &build("timber", stay.joints[1], at(66.0, 2.0))), Err(Refusal::BadGround));

    let [rope, post] =
        [("rope", 20.0), ("timber", 30.0)].map(|(material, x)| range.strut(material, at(x, 0.0), at(x, 3.0)));
    let hanging = range.strut("rope", at(54.0, 8.0), at(53.0, 5.0));
    range.run(20.0);
    let force = |id| range.world.strut(id).map(|(fort, strut)| (fort.force(strut), fort.line(strut).length())).unwrap();
    assert!(force(post).0 < 0.0 && force(hanging).0 > 0.0);
    assert!(force(rope).0 == 0.0 && force(rope).1 < 0.1, "a rope stood up: {:?}", force(rope));
}

#[test]
fn a_shield_turns_bullets_back_until_a_blast_or_a_power_cut_drops_it() {
    assert_eq!(harm_behind("shield"), 0.0);
    for cut in [false, true] {
        let mut range = Range::new();
        let (store, shield) = (range.device("store", 13.0, 0.0), range.wall("shield", 10.0));
        let (energy, target) = (range.fort(east()).stock.energy, range.centre(store));
        range.volley("sniper", at(0.0, target.y), target, 1);
        range.run(1.0);
        assert_eq!((range.seen(EventKind::Reflected).len(), range.harm(shield)), (1, 0.0));
        assert!(range.fort(east()).stock.energy < energy);

        match cut {
            true => _ = range.wield(Power::Give { slot: east(), resources: Resources { metal: 0.0, energy: -1e6 } }),
            false => range.volley("mortar", at(8.0, 1.0), at(8.0, 0.0), 1),
        }
        range.run(1.0);
        range.volley("sniper", at(0.0, target.y), target, 1);
        range.run(1.0);
        assert_eq!(range.seen(if cut { EventKind::PowerCut } else { EventKind::ShieldDropped }).len(), 1);
        assert!(range.seen(EventKind::Hit).iter().any(|hit| hit.id == Some(store)));
    }
}

#[test]
fn a_strut_that_is_thrown_up_in_a_shots_way_stops_nothing_until_it_is_finished() {
    for (seconds, is_hit) in [(0.0, true), (10.0, false)] {
        let mut range = Range::new();
        let (sniper, store) = (range.device("sniper", -20.0, 0.0), range.device("store", 25.0, 0.0));
        range.order(east(), &build("armour", at(20.0, 0.0), at(20.5, 2.0))).unwrap();
        range.order(east(), &build("armour", at(21.0, 0.0), at(20.5, 2.0))).unwrap();
        range.run(seconds);
        range.shoot(sniper, range.centre(store));
        assert_eq!(range.harm(store) > 0.0, is_hit);
    }
}
