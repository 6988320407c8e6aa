//! A test for each weapon's job, and one for its counter.

use super::*;

/// How many of twenty mortar shells, fired one at a time, land on a fort that these weapons guard.
fn shells_through(guards: &[&str]) -> usize {
    let mut range = Range::new();
    let mortar = range.device("mortar", -30.0, 0.0);
    guards.iter().zip(0..).for_each(|(guard, place)| _ = range.device(guard, 36.0 + 3.0 * place as f32, 0.0));
    (0..20).for_each(|_| range.shoot(mortar, at(27.0, 0.0)));
    range.seen(EventKind::Hit).iter().filter(|hit| hit.blame.unwrap().source == Some(mortar)).count()
}

/// A sniper and a missile launcher in the west; the sniper has marked a store in the east.
fn marked_range() -> (Range, [Id; 3]) {
    let mut range = Range::new();
    let (sniper, missiles, target) =
        (range.device("sniper", -20.0, 0.0), range.device("missiles", -30.0, 0.0), range.device("mine", 50.0, 0.0));
    assert_eq!(range.try_fire(missiles, at(0.0, 40.0)), Err(Refusal::NoMark));
    range.shoot(sniper, range.centre(target));
    (range, [sniper, missiles, target])
}

fn missiles_that_hit(range: &Range, missiles: Id) -> usize {
    let near = |hit: &&&Event| hit.blame.unwrap().source == Some(missiles) && hit.at.distance(at(50.0, 1.0)) < 4.0;
    range.seen(EventKind::Hit).iter().filter(near).count()
}

/// Whether a sniper kills this device in the open within two shots.
fn falls_to_a_sniper(kind: &str) -> bool {
    let mut range = Range::new();
    let (sniper, victim) = (range.device("sniper", -20.0, 0.0), range.device(kind, 20.0, 0.0));
    let target = range.centre(victim);
    (0..2).for_each(|_| range.shoot(sniper, target));
    range
        .fate(victim)
        .is_some_and(|blame| (blame.cause, blame.by, blame.source) == (Cause::Bullet, Some(WEST), Some(sniper)))
}

/// What one volley does to a reactor behind walls at these x, and sandbags at those.
fn harm_to_reactor(weapon: &str, material: &str, walls: &[f32], sandbags: &[f32]) -> (Range, f32) {
    let mut range = Range::new();
    let (gun, reactor) = (range.device(weapon, -6.0, 0.0), range.device("reactor", 30.0, 0.0));
    walls.iter().for_each(|&x| _ = range.wall(material, x));
    sandbags.iter().for_each(|&x| _ = range.device("sandbags", x, 0.0));
    range.try_fire(gun, at(29.0, 0.9)).unwrap();
    range.run(3.0);
    let harm = range.harm(reactor);
    (range, harm)
}

#[test]
fn a_machine_gun_shoots_down_shells_by_itself() {
    assert_eq!(shells_through(&[]), 20);
    assert!(shells_through(&["machine_gun", "machine_gun"]) <= 15);
}

#[test]
fn a_machine_gun_leaves_its_own_sides_shells_alone() {
    let mut range = Range::new();
    let (mortar, gun) = (range.device("mortar", -50.0, 0.0), range.device("machine_gun", -30.0, 0.0));
    range.shoot(mortar, at(-10.0, 0.0));
    assert!(range.seen(EventKind::Fired).iter().all(|fired| fired.id != Some(gun)));
}

#[test]
fn a_machine_gun_is_countered_by_a_sniper_and_by_armour() {
    assert!(falls_to_a_sniper("machine_gun"));
    let mut range = Range::new();
    let (gun, armour) = (range.device("machine_gun", -6.0, 0.0), range.wall("armour", 6.0));
    (0..10).for_each(|_| range.shoot(gun, at(6.0, 1.5)));
    assert!((0.1..0.1 * range.material("armour").health).contains(&range.harm(armour)));
}

#[test]
fn a_sniper_kills_exposed_devices_but_barely_harms_reactors_and_mines() {
    assert!(falls_to_a_sniper("turbine") && falls_to_a_sniper("sniper"));
    for (kind, x) in [("reactor", 20.0), ("mine", 50.0)] {
        let mut range = Range::new();
        let (sniper, target) = (range.device("sniper", -20.0, 0.0), range.device(kind, x, 0.0));
        range.shoot(sniper, range.centre(target));
        assert!((0.01..0.02 * range.kind(kind).health).contains(&range.harm(target)), "{kind}");
    }
}

#[test]
fn a_sniper_is_countered_by_a_shut_door_and_by_sandbags() {
    assert!(harm_to_reactor("sniper", "door", &[], &[]).1 > 0.0);
    assert_eq!(harm_to_reactor("sniper", "door", &[26.0], &[]).1, 0.0);
    assert_eq!(harm_to_reactor("sniper", "door", &[], &[26.0]).1, 0.0);
}

#[test]
fn a_mortar_lobs_over_cover_and_starts_fires() {
    let mut range = Range::new();
    let (mortar, cover) = (range.device("mortar", -30.0, 0.0), range.tower(10.0, 5));
    (0..4).for_each(|cell| _ = range.tower(26.0 + 3.0 * cell as f32, 1));
    range.try_fire(mortar, at(31.0, 2.0)).unwrap();
    range.run(9.0);
    assert!(cover.iter().all(|&floor| range.harm(floor) == 0.0));
    let fire = range.seen(EventKind::Ignited)[0];
    assert!(fire.at.x > 25.0 && fire.blame.unwrap().source == Some(mortar));
}

#[test]
fn a_mortar_is_countered_by_flak() {
    assert!(shells_through(&["flak"]) <= 15);
}

#[test]
fn one_burst_of_flak_brings_down_several_shells_of_a_salvo() {
    let mut range = Range::new();
    range.device("flak", 36.0, 0.0);
    for _ in 0..3 {
        range.volley("mortar", at(-20.0, 20.0), at(26.0, 0.0), 4);
        range.run(8.0);
    }
    let downed: Vec<Tick> = range.seen(EventKind::Intercepted).iter().map(|event| event.tick).collect();
    assert!(downed.windows(2).any(|pair| pair[0] == pair[1]), "{downed:?}");
}

#[test]
fn flak_is_countered_by_a_sniper() {
    assert!(falls_to_a_sniper("flak"));
}

#[test]
fn missiles_fly_to_the_mark_over_whatever_is_between() {
    let (mut range, [_, missiles, _]) = marked_range();
    range.tower(-22.0, 2);
    range.shoot(missiles, at(-20.0, 20.0));
    assert!(missiles_that_hit(&range, missiles) >= 3);
}

#[test]
fn missiles_are_countered_by_flak_and_by_killing_the_sniper() {
    let hits = |counter: &dyn Fn(&mut Range, Id)| {
        let (mut range, [sniper, missiles, _]) = marked_range();
        range.try_fire(missiles, at(-20.0, 20.0)).unwrap();
        counter(&mut range, sniper);
        range.run(12.0);
        missiles_that_hit(&range, missiles)
    };
    let unhindered = hits(&|_, _| ());
    assert!(hits(&|range, _| [40.0, 56.0].into_iter().for_each(|x| _ = range.device("flak", x, 0.0))) < unhindered);
    assert_eq!(hits(&|range, sniper| _ = range.wield(Power::Destroy(sniper))), 0);
}

#[test]
fn a_cannon_punches_through_several_layers_then_explodes() {
    let (range, harm) = harm_to_reactor("cannon", "timber", &[22.0, 24.0, 26.0], &[]);
    let pierced =
        range.seen(EventKind::StrutDestroyed).into_iter().filter(|event| event.blame.unwrap().cause == Cause::Impact);
    assert_eq!(pierced.count(), 3);
    assert!(harm > 0.0 && range.seen(EventKind::Blast)[0].at.x > 26.0);
}

#[test]
fn a_cannon_is_countered_by_depth_and_by_sandbags() {
    let bare = harm_to_reactor("cannon", "timber", &[], &[]).1;
    let walls: Vec<f32> = (3..14_u8).map(|place| 2.0 * f32::from(place)).collect();
    assert_eq!(harm_to_reactor("cannon", "timber", &walls, &[]).1, 0.0);
    assert!(harm_to_reactor("cannon", "timber", &[], &[23.0, 25.0, 27.0]).1 < bare / 4.0);
}

#[test]
fn a_laser_cuts_and_ignites_along_a_line() {
    let (range, harm) = harm_to_reactor("laser", "timber", &[22.0, 24.0], &[]);
    let cut =
        range.seen(EventKind::StrutDestroyed).into_iter().filter(|event| event.blame.unwrap().cause == Cause::Beam);
    assert!(cut.count() == 2 && harm > 0.0 && !range.seen(EventKind::Ignited).is_empty());
}

#[test]
fn a_laser_is_countered_by_a_shield_that_sends_it_back() {
    let (range, harm) = harm_to_reactor("laser", "shield", &[6.0], &[]);
    let returned =
        range.seen(EventKind::Damaged).into_iter().find(|event| event.slot == Some(WEST)).unwrap().blame.unwrap();
    assert_eq!((harm, returned.cause, returned.by), (0.0, Cause::Beam, Some(east())));
}

#[test]
fn no_speed_carries_a_shot_through_a_wall() {
    let mut range = Range::with(|rules| {
        rules.devices.iter_mut().filter_map(|kind| kind.weapon.as_mut()).for_each(|weapon| {
            (weapon.speed, weapon.damage) = (1_000.0, 0.01);
        })
    });
    let (wall, store) = (range.wall("timber", 10.0), range.device("store", 13.0, 0.0));
    for start in 0..100 {
        range.volley("sniper", at(-20.0 + 0.17 * start as f32, 0.7), range.centre(store), 1);
    }
    range.run(1.0);
    assert_eq!(range.seen(EventKind::Hit).iter().filter(|hit| hit.id == Some(wall)).count(), 100);
}

#[test]
fn firing_costs_resources_shakes_the_fort_and_needs_a_reload() {
    let mut range = Range::new();
    range.tower(-30.0, 3);
    let cannon = range.device("cannon", -29.0, 6.0);
    range.run(40.0);
    let (stock, weapon) = (range.fort(WEST).stock, range.kind("cannon").weapon.clone().unwrap());
    assert_eq!(range.order(WEST, &Order::fire(cannon, Aim::new(89.0, 1.0))), Err(Refusal::BadAngle));
    range.try_fire(cannon, at(30.0, 0.0)).unwrap();
    assert_eq!(range.fort(WEST).stock, stock + weapon.cost() * -1.0);
    range.run(0.05);
    assert!(range.fort(WEST).joints.last().unwrap().velocity.x < -0.1);
    assert_eq!(range.try_fire(cannon, at(30.0, 0.0)), Err(Refusal::Reloading));
}

#[test]
fn a_weapon_keeps_firing_when_told_to_and_its_shots_scatter() {
    let mut range = Range::new();
    let mortar = range.device("mortar", -30.0, 0.0);
    let aim = |keep_firing| Order::Aim { weapon: mortar.into(), angle: 6_000, power: 5_000, keep_firing };
    range.order(WEST, &aim(true)).unwrap();
    range.run(2.5 * range.kind("mortar").weapon.as_ref().unwrap().reload_seconds);
    range.order(WEST, &aim(false)).unwrap();
    range.run(30.0);
    let landings: Vec<f32> = range.seen(EventKind::Hit).iter().map(|hit| hit.at.x).collect();
    assert!(
        landings.len() == 3 && landings[0] != landings[1] && (landings[0] - landings[1]).abs() < 5.0,
        "{landings:?}"
    );
}

#[test]
fn a_solved_arc_passes_through_its_target() {
    let range = Range::new();
    for (name, offset) in
        [("mortar", at(60.0, 8.0)), ("mortar", at(-45.0, -12.0)), ("cannon", at(-70.0, 5.0)), ("sniper", at(40.0, 9.0))]
    {
        let (rules, weapon) = (&range.world.rules, range.kind(name).weapon.as_ref().unwrap());
        let velocity = weapon.velocity(weapon.aim_at(rules, offset).unwrap());
        let flight = Flight { from: Vec2::ZERO, velocity, fall: weapon.fall(rules), seconds: 60.0 };
        assert!(flight.at(offset.x / velocity.x).distance(offset) < 0.1, "{name}");
    }
}

#[test]
fn a_missions_volley_can_be_saved_under_next_to_no_gravity() {
    let mut range = Range::with(|rules| {
        rules.devices.iter_mut().flat_map(|kind| &mut kind.weapon).for_each(|weapon| weapon.gravity = 1e-38);
    });
    range.volley("mortar", at(0.0, 25.0), at(40.0, 0.0), 1);
    assert!(restored(&range.world).projectiles[0].velocity.x > 0.0);
}
