//! Tests of the arena's sums, of plans made from forts, and of the benchmarks' scenes.

use super::arena::{Arena, Share, Standings};
use super::bench::Scene;
use super::survey::{plan_text, survey};
use crate::sim::tests::{Range, WEST, at, east};
use crate::sim::{EventKind, Giver, Plan};

#[test]
fn a_share_has_wilsons_interval() {
    let share = Share::of((0..100).map(|battle| battle < 75));
    assert_eq!(share.interval.map(|end| (end * 1e3).round()), [657.0, 825.0]);
}

#[test]
fn the_arena_swaps_sides_and_credits_the_right_entrant() {
    let folder = crate::battle::tests::folder(&[("quitter.lua", "function on_start() fort.surrender() end")]);
    let entrants =
        ["idle", folder.path().join("quitter.lua").to_str().unwrap()].map(|entrant| entrant.parse().unwrap()).into();
    let (arena, mut bouts) =
        (Arena { mission: "duel".into(), entrants, gauntlet: false, seeds: 4..=5, until: 600 }, Vec::new());
    arena
        .play(&arena.fixtures().unwrap(), |bout| {
            bouts.push(bout);
            Ok(())
        })
        .unwrap();
    let results: Vec<_> = bouts.iter().map(|bout| (bout.seed.as_str(), bout.winning_side)).collect();
    assert_eq!(results, [("4", Some(1)), ("4", Some(2)), ("5", Some(1)), ("5", Some(2))]);
    assert_eq!(Standings::of(&bouts).pairings[0].wins.map(|share| share.wins), [4, 0]);
}

#[test]
fn a_surveyed_fort_is_built_again_mirrored() {
    let mut range = Range::new();
    range.tower(-30.0, 3);
    range.tower(-24.0, 1);
    range.strut("armour", at(-28.0, 2.0), at(-24.0, 2.0));
    range.strut("rope", at(-30.0, 6.0), at(-38.0, 0.0));
    for (kind, x, y) in [("mortar", -29.0, 6.0), ("workshop", -29.4, 0.0), ("mine", -50.0, 0.0)] {
        range.device(kind, x, y);
    }
    range.run(5.0);
    let plan: Plan =
        toml::from_str(&plan_text(&survey(&range.world, WEST, "A \"quoted\"\ntitle").unwrap()).unwrap()).unwrap();
    plan.check(range.world.rules()).unwrap();
    assert!(plan.steps.iter().filter_map(|step| step.device.as_deref()).eq(["workshop", "mortar", "mine"]));
    assert_eq!(plan.title, "A \"quoted\"\ntitle");

    range.world.prebuild(Giver::Start(east()), east(), &plan, None).unwrap();
    let (west, east) = (range.fort(WEST), range.fort(east()));
    assert_eq!((west.struts.len(), west.devices.len()), (east.struts.len(), east.devices.len()));
    for strut in &west.struts {
        let twin = east.nearest_strut(west.line(strut).at(0.3) * at(-1.0, 1.0), 0.05, |_| true);
        assert_eq!(twin.map(|twin| twin.material), Some(strut.material));
    }
    assert!(west.devices.iter().all(|device| {
        east.devices.iter().any(|twin| twin.kind == device.kind && twin.at.distance(device.at * at(-1.0, 1.0)) < 0.05)
    }));
}

#[test]
fn the_large_scene_is_eight_standing_forts_of_about_500_struts() {
    let mut range = Range { world: Scene::Large.setup().unwrap().world().unwrap(), events: Vec::new() };
    range.run(3.0);
    assert_eq!(range.world.forts().iter().filter(|fort| (480..=520).contains(&fort.struts.len())).count(), 8);
    assert!(range.seen(EventKind::StrutDestroyed).is_empty());
}
