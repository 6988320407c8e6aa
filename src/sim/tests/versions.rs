//! Each difference between simulations, under the one before it and the one that made it.

use super::*;

fn rich(simulation: u32) -> Range {
    Range::under(Simulation(simulation), |rules| rules.battle.free_building = true)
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
