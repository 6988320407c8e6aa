use super::*;
use crate::content::landscape::FORTS;
use crate::sim::Vec2;

fn draw(seed: u64, forts: usize) -> Setup {
    let slots = Slot::all().take(forts).map(|slot| (slot, Who::Idle)).collect();
    prepare(&Request { slots, ..Request::new("random", seed) })
        .unwrap_or_else(|error| panic!("{seed} {forts}: {error:#}"))
}

#[test]
fn every_random_map_is_sound_and_alike_on_both_sides() {
    for seed in 0..420 {
        let forts = FORTS.cycle().nth(seed as usize).unwrap();
        let map = draw(seed, forts).map;
        assert_eq!(map.sites.len(), forts);
        let origins: Vec<Vec2> = map.sites.iter().map(|site| site.origin).collect();
        for points in [&map.grounds[0].points, &map.ore, &origins] {
            assert!(points.iter().all(|point| points.contains(&Vec2::new(-point.x, point.y))), "{seed}");
        }
        for &ore in &map.ore {
            assert!(map.terrain().surface_near(ore, 0.15).is_some(), "{seed}: {ore}");
            assert_eq!(map.sites.iter().filter(|site| site.zone.contains(ore)).count(), 1, "{seed}: {ore}");
        }
        for site in &map.sites {
            assert!(map.ore.iter().filter(|&&ore| site.zone.contains(ore)).count() >= 2, "{seed}");
            assert!(map.bounds.contains(site.zone.min) && map.bounds.contains(site.zone.max), "{seed}");
        }
    }
}

#[test]
fn a_mission_can_be_set_on_random_ground_which_follows_the_seed() {
    let file =
        "edition = 2\nmap = 'Random'\n[[slot]]\n[[slot]]\n[[slot]]\nplayer = 'idle'\n[[slot]]\nstyles = ['Tower']";
    let [first, again, other] =
        [1, 1, 2].map(|seed| open_with(&[("mission.toml", file)], |request| request.seed = seed).unwrap());
    assert!(first.map.grounds == again.map.grounds && first.map.grounds != other.map.grounds);
    assert_eq!(Vec::from_iter(first.players.iter().map(|player| player.team.number())), [1, 1, 2, 2]);
    assert_eq!(first.players[3].style.as_deref(), Some("tower"));
    assert_refused(open("[[slot]]\nstyles = ['towr']"), "tower");
}

#[test]
fn a_slots_own_plans_put_its_maps_styles_aside_and_a_plan_wins_over_a_style_of_its_name() {
    let player = |setup: Result<Setup>| setup.unwrap().players.remove(1);
    let usual = player(open("edition = 2"));
    assert!(usual.style.is_some() && usual.strategy.is_some());
    assert_eq!(player(open("edition = 2\n[[slot]]\n[[slot]]\nstrategies = ['nest']")).style, None);
    assert_eq!(player(open("")).style, None);
    let files = [("mission.toml", "edition = 2"), ("plans/tower.toml", "steps = [{ device = 'mine', at = [0, 0] }]")];
    let ask =
        |name: &str| player(open_with(&files, |request| request.strategies.push((Slot::new(2).unwrap(), name.into()))));
    assert_eq!((ask("tower").style, ask("tower").strategy), (None, Some("tower".into())));
    assert_eq!(ask("siege").style.as_deref(), Some("siege"));
}

#[test]
fn the_styles_on_offer_are_those_that_the_architect_has() {
    let source = shipped::file("scripts/ai/architect/styles.lua").unwrap();
    let lua = mlua::Lua::new();
    let styles: std::collections::BTreeMap<String, mlua::Table> = lua.load(&*source).eval().unwrap();
    let mut offered = STYLES.map(|(name, _)| name);
    offered.sort();
    assert!(styles.keys().eq(offered));
}
