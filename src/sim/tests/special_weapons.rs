//! For each weapon that does an odd job, a test that shows the job and its counter.

use super::*;

/// One shot of the west's, from 10 m before a point and level with it.
fn level_shot(range: &mut Range, weapon: &str, target: Vec2) {
    let velocity = Vec2::X * range.kind(weapon).weapon.as_ref().unwrap().speed;
    launch(range, weapon, target - Vec2::X * 10.0, velocity);
}

/// One that comes straight down on a point.
fn drop_on(range: &mut Range, weapon: &str, x: f32) {
    launch(range, weapon, at(x, 45.0), at(0.0, -20.0));
}

fn launch(range: &mut Range, weapon: &str, from: Vec2, velocity: Vec2) {
    let launch = Launch { weapon: weapon.into(), from, velocity, by: Some(WEST), source: None, target: None };
    range.wield(Power::Launch(launch));
    range.run(3.0);
}

/// Of ten shells that are lobbed at the east's guards, how many they shoot down.
fn shot_down(weapon: &str, guards: &[&str], before: impl Fn(&mut Range)) -> usize {
    let mut range = Range::new();
    let gun = range.device(weapon, -30.0, 0.0);
    for (guard, place) in guards.iter().zip(0_u8..) {
        range.device(guard, 38.0 + 3.0 * f32::from(place), 0.0);
    }
    for _ in 0..10 {
        before(&mut range);
        range.shoot(gun, at(28.0, if weapon == "plasma" { 6.0 } else { 0.0 }));
    }
    range.seen(EventKind::Intercepted).len()
}

/// A roof 2 m up over a store, from x = 20 to 22. Returns the store.
fn hut(range: &mut Range, roof: &str) -> Id {
    let floors = range.tower(20.0, 1);
    if roof != "timber" {
        range.wield(Power::Spawn { slot: east(), order: convert(roof, floors[1]) });
    }
    range.device("store", 21.0, 0.0)
}

#[test]
fn a_gatling_saws_through_timber_and_is_countered_by_armour() {
    let [timber, armour] = ["timber", "armour"].map(|material| {
        let mut range = Range::new();
        let (gun, wall) = (range.device("gatling", -30.0, 0.0), range.wall(material, 25.0));
        range.shoot(gun, at(25.0, 1.5));
        range.harm(wall) / range.material(material).health
    });
    assert!(timber > 0.99 && armour < 0.15, "{timber} {armour}");
    assert_eq!(shot_down("mortar", &["gatling"], |_| ()), 0, "it no longer guards");
}

#[test]
fn chain_shot_cuts_the_bracing_that_a_cannon_misses_and_is_countered_by_girders_and_armour() {
    let cut = |weapon: &str, bracing: &str, wall: &str| {
        let mut range = Range::new();
        range.wall(wall, 20.0);
        let braces = [24.0, 26.0].map(|x| range.wall(bracing, x));
        level_shot(&mut range, weapon, at(20.0, 2.6));
        braces.into_iter().filter(|&brace| range.fate(brace).is_some_and(|blame| blame.cause == Cause::Impact)).count()
    };
    assert_eq!([cut("chain_shot", "backing", "timber"), cut("cannon", "backing", "timber")], [2, 0]);
    assert_eq!([cut("chain_shot", "girder", "timber"), cut("chain_shot", "backing", "armour")], [0, 0]);
}

#[test]
fn a_harpoon_topples_a_tower_and_is_countered_by_girders_and_by_losing_its_gun() {
    let lost = |material: &str, kills_gun: bool| {
        let mut range = Range::new();
        let gun = range.device("harpoon", -20.0, 0.0);
        let floors = range.tower(20.0, 2);
        for strut in Vec::clone(&range.fort(east()).struts).into_iter().filter(|_| material != "timber") {
            let is_struck = range.fort(east()).line(&strut).at(0.5).distance(at(20.0, 1.0)) < 0.1;
            range.wield(Power::Spawn {
                slot: east(),
                order: convert(if is_struck { "armour" } else { material }, strut.id),
            });
        }
        range.try_fire(gun, at(20.0, if material == "timber" { 3.0 } else { 1.0 })).unwrap();
        range.run(0.8);
        assert_eq!(range.fort(east()).tethers.len(), 1);
        assert_eq!(bytes(&restored(&range.world)), bytes(&range.world));
        if kills_gun {
            range.order(WEST, &sell(gun)).unwrap();
        }
        range.run(12.0);
        assert!(range.fort(east()).tethers.is_empty());
        let stands = range.world.strut(floors[2]).is_some_and(|(fort, roof)| fort.line(roof).at(0.5).y > 3.5);
        let broken = range.seen(EventKind::StrutDestroyed);
        assert!(broken.iter().all(|event| event.blame.unwrap().source == Some(gun)));
        !stands
    };
    assert_eq!([lost("timber", false), lost("girder", false), lost("timber", true)], [true, false, false]);
}

#[test]
fn smoke_blinds_guards_and_stops_beams_and_is_countered_by_a_fan() {
    let smoke = |range: &mut Range| drop_on(range, "smoke", 38.0);
    assert_eq!([shot_down("mortar", &["interceptor"], |_| ()), shot_down("mortar", &["interceptor"], smoke)], [10, 0]);
    let burnt = |has_fan: bool| {
        let mut range = Range::new();
        let (laser, store) = (range.device("laser", -20.0, 0.0), range.device("store", 30.0, 0.0));
        if has_fan {
            range.device("fan", 35.0, 0.0);
        }
        drop_on(&mut range, "smoke", 20.0);
        range.run(1.0);
        assert_eq!(bytes(&restored(&range.world)), bytes(&range.world));
        range.shoot(laser, range.centre(store));
        assert!(range.world.clouds().is_empty());
        range.harm(store) > 0.0
    };
    assert_eq!([burnt(false), burnt(true)], [false, true]);
}

#[test]
fn an_incendiary_lights_far_more_than_a_mortar_and_is_countered_by_a_pump() {
    let burning = |weapon: &str, has_pump: bool| {
        let mut range = Range::new();
        for x in [18.0, 20.0, 22.0] {
            range.strut("timber", at(x, 0.0), at(x + 2.0, 0.0));
        }
        range.strut("timber", at(24.0, 0.0), at(26.0, 0.0));
        if has_pump {
            range.device("pump", 28.0, 0.0);
        }
        drop_on(&mut range, weapon, 21.0);
        range.fort(east()).struts.iter().filter(|strut| strut.is_burning()).count()
    };
    assert!(burning("mortar", false) <= 1);
    assert_eq!([burning("incendiary", false), burning("incendiary", true)], [4, 0]);
}

#[test]
fn a_cluster_shell_sweeps_a_wide_roof_and_is_countered_by_flak() {
    let struck = |weapon: &str| {
        let mut range = Range::new();
        let guns = [15.0, 18.0, 21.0, 24.0, 27.0].map(|x| range.device("store", x, 0.0));
        drop_on(&mut range, weapon, 21.0);
        guns.into_iter().filter(|&gun| range.harm(gun) > 20.0).count()
    };
    assert!(struck("cluster") >= 4 && struck("mortar") <= 2, "{} {}", struck("cluster"), struck("mortar"));
    assert!(shot_down("cluster", &["flak", "flak"], |_| ()) >= 5);
}

#[test]
fn a_bomb_bounces_past_guards_to_a_device_and_is_countered_by_matting() {
    let harm = |weapon: &str, wall: Option<&str>| {
        let mut range = Range::new();
        let store = range.device("store", 32.0, 0.0);
        if let Some(material) = wall {
            range.wall(material, 26.0);
        }
        launch(&mut range, weapon, at(15.0, 2.0), at(20.0, -6.0));
        (range.harm(store) > 100.0, range.seen(EventKind::Blast).len())
    };
    assert_eq!([harm("bouncer", None), harm("mortar", None)], [(true, 1), (false, 1)]);
    assert_eq!([harm("bouncer", Some("timber")), harm("bouncer", Some("matting"))], [(false, 1), (false, 0)]);
    assert_eq!(shot_down("bouncer", &["flak", "interceptor"], |_| ()), 0);
}

#[test]
fn matting_smothers_a_mortars_shell_until_it_tears() {
    let mut range = Range::new();
    hut(&mut range, "matting");
    let blasts = [(); 3].map(|()| {
        drop_on(&mut range, "mortar", 21.0);
        range.seen(EventKind::Blast).len()
    });
    assert_eq!(blasts, [0, 0, 1]);
}

#[test]
fn a_shock_stops_devices_under_armour_and_is_countered_by_an_earthing_coil() {
    let works = |has_coil: bool| {
        let mut range = Range::new();
        let store = hut(&mut range, "armour");
        if has_coil {
            range.device("earthing_coil", 25.0, 0.0);
        }
        drop_on(&mut range, "shock", 21.0);
        let at_once = range.world.device(store).unwrap().1.is_working();
        range.run(range.kind("shock").weapon.as_ref().unwrap().blast.disable_seconds);
        [at_once, range.world.device(store).unwrap().1.is_working()]
    };
    assert_eq!([works(false), works(true)], [[false, true], [true, true]]);
}

#[test]
fn a_howitzer_plunges_through_a_roof_past_flak_and_is_countered_by_an_interceptor() {
    let survives = |weapon: &str| {
        let mut range = Range::new();
        let store = hut(&mut range, "timber");
        drop_on(&mut range, weapon, 21.0);
        range.has(store)
    };
    assert_eq!([survives("mortar"), survives("howitzer")], [true, false]);
    assert_eq!(shot_down("howitzer", &["flak", "machine_gun"], |_| ()), 0);
    assert_eq!(shot_down("howitzer", &["interceptor"], |_| ()), 10);
}

#[test]
fn an_interceptor_never_misses_and_is_countered_by_a_salvo() {
    let mut range = Range::new();
    range.device("interceptor", 36.0, 0.0);
    range.volley("missiles", at(-20.0, 20.0), at(28.0, 0.0), 5);
    range.run(4.0);
    assert_eq!(range.seen(EventKind::Intercepted).len(), 1);
    assert_eq!(shot_down("mortar", &["interceptor"], |_| ()), 10);
}

#[test]
fn a_railgun_kills_through_a_door_and_is_countered_by_a_shield_and_by_sandbags() {
    let kills = |weapon: &str, wall: &str, has_sandbags: bool| {
        let mut range = Range::new();
        let (wall, victim) = (range.wall(wall, 20.0), range.device("sniper", 25.0, 0.0));
        if has_sandbags {
            range.device("sandbags", 23.0, 0.0);
        }
        for _ in 0..2 {
            level_shot(&mut range, weapon, at(20.0, 0.9));
        }
        assert!(range.has(wall));
        !range.has(victim)
    };
    assert_eq!([kills("railgun", "door", false), kills("sniper", "door", false)], [true, false]);
    assert_eq!([kills("railgun", "shield", false), kills("railgun", "door", true)], [false, false]);
}

#[test]
fn plasma_goes_through_any_depth_and_shields_and_is_countered_by_guards() {
    let harm = |weapon: &str| {
        let mut range = Range::new();
        let (gun, store) = (range.device(weapon, -6.0, 0.0), range.device("store", 40.0, 0.0));
        range.wall("shield", 10.0);
        for layer in 0..12_u8 {
            range.wall("timber", 12.0 + 2.0 * f32::from(layer));
        }
        range.try_fire(gun, range.centre(store)).unwrap();
        range.run(3.0);
        range.harm(store)
    };
    assert_eq!([harm("cannon"), harm("laser")], [0.0; 2]);
    assert!(harm("plasma") > 200.0);
    assert_eq!(shot_down("plasma", &["interceptor"], |_| ()), 10);
}
