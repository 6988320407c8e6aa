//! Fuzzes mission.toml, mods, plans and rules: whatever is not refused must play, and be the same after a restore.

use std::path::Path;
use std::sync::Arc;

use super::spoil::{fuzz, pick, quoting_refusal, refusal, spoil_data};
use crate::battle::prepare;
use crate::battle::tests::folder;
use crate::content::{Inspection, Mission, Request, Setup, put_toml, shipped, text};
use crate::sim::tests::fuzz::random_order;
use crate::sim::tests::{bytes, restored};
use crate::sim::{Giver, Power, Random, Rect, Slot, World};

const MISSION: &str = r#"title = "Gorge"
palette = "night"
bounds = { x = [-36, 36], y = [-20, 28] }
ore = [[-30, 0], [30, 0]]
plans = ["post"]
regions.sky = { x = [4, 9], y = [20, 25] }
options.shells = { default = 3, min = 1, max = 9 }
options.mood = { default = "calm", choices = ["calm", "wild"] }
rules.materials.stone = { like = "armour", health = 900, metal = 3 }
rules.weapons.howitzer = { like = "mortar", needs = "", blast.radius = 6 }
[[ground]]
points = [[-60, -45], [-60, 0], [-9, 0], [-10.5, -10], [-12, -45]]
[[ground]]
points = [[12, -45], [9, 0], [60, 0], [60, -45]]
[[slot]]
origin = [-20, 0]
zone = { x = [-35, -5], y = [-8, 14] }
plan = "post"
names = { core = "reactor" }
[[slot]]
player = "idle"
team = 2
faces = "left"
origin = [20, 0]
zone = { x = [5, 35], y = [-8, 14] }
strategies = ["post"]
"#;

const PLAN: &str = r#"steps = [
  { device = "reactor", at = [-5, 0] },
  { device = "mine", at = [-10, 0], name = "pit" },
  { joint = "a", at = [0, 0] },
  { strut = "timber", from = "a", to = "b", offset = [2, 0] },
  { strut = "timber", from = "a", to = "c", offset = [0, 2] },
  { strut = "door", from = "b", to = "d", offset = [0, 2] },
  { strut = "timber", from = "c", to = "d" },
  { strut = "backing", from = "a", to = "d" },
  { strut = "rope", from = "c", to = "e", offset = [-2, -2] },
  { strut = "armour", from = "c", to = "d" },
  { device = "sniper", from = "c", to = "d", along = 0.5 },
]"#;

fn open(folder: &Path, mission: &[u8], plan: &[u8]) -> anyhow::Result<Setup> {
    std::fs::write(folder.join("mission.toml"), mission).unwrap();
    std::fs::write(folder.join("plans/post.toml"), plan).unwrap();
    let request = Request::new(folder.to_str().unwrap(), 1);
    let setup = prepare(&request)?;
    Inspection::of(&request)?.faults.into_iter().next().map_or(Ok(setup), Err)
}

/// Its slots give random orders, and each weapon is fired at the first of them.
fn assert_plays_and_restores(setup: &Setup, random: &mut Random) -> &'static str {
    let recorded: Arc<Setup> = rmp_serde::from_slice(&rmp_serde::to_vec_named(setup).unwrap()).unwrap();
    recorded.validate().unwrap();
    let mut live = recorded.world().unwrap();
    shell(&mut live);
    for _ in 0..6 {
        for slot in (0..15).flat_map(|_| Slot::all().take(setup.players.len())) {
            _ = live.order(Giver::Player(slot), slot, &random_order(&live, slot, random));
        }
        let mut twin = restored(&live);
        for world in [&mut live, &mut twin] {
            (0..30).for_each(|_| world.step());
        }
        assert!(bytes(&live) == bytes(&twin), "parted by tick {}", live.tick());
    }
    restored(&live);
    "played"
}

fn shell(world: &mut World) {
    let origin = world.site(&world.forts()[0]).origin;
    let (from, at) = (Rect::around(origin + 9.0, 1.0), Rect::around(origin, 2.0));
    for kind in world.rules().devices.clone().into_iter().filter(|kind| kind.weapon.is_some()) {
        _ = world.wield(Giver::Mission(0), Power::Volley { weapon: kind.name, from, at, count: 1, by: None });
    }
}

fn fuzz_mission(mut files: impl FnMut(&mut Random) -> [Vec<u8>; 2]) {
    let folder = folder(&[("plans/post.toml", "")]);
    open(folder.path(), MISSION.as_bytes(), PLAN.as_bytes()).unwrap();
    fuzz(["refused", "played"], |random| {
        let [mission, plan] = files(random);
        match open(folder.path(), &mission, &plan) {
            Ok(setup) => assert_plays_and_restores(&setup, random),
            Err(error) => refusal(&error, ".toml:"),
        }
    });
}

#[test]
fn a_spoilt_mission_toml_is_refused_at_a_line_or_else_played() {
    fuzz_mission(|random| [spoil_data(MISSION, random), PLAN.into()]);
}

#[test]
fn a_spoilt_plan_is_refused_at_a_line_or_else_built() {
    fuzz_mission(|random| [MISSION.into(), spoil_data(PLAN, random)]);
}

const MOD: &str = r#"title = "Gift"
version = "1.0"
requires = "0.1"
addable = true
commander = false
picture = "cover.png"
plans = ["hut"]
regions.sky = { x = [3, 8], y = [20, 25] }
options.shells = { default = 4, min = 1, max = 9 }
rules.materials.stone = { like = "timber", health = 400 }
rules.weapons.mortar = { reload_seconds = 5 }
rules.devices.beacon = { like = "store", image = "beacon.png", key = "Shift+M", metal = 120 }
"#;

/// It clashes with its mission in a region, an option and a kind.
#[test]
fn a_spoilt_mod_is_refused_at_a_line_or_else_played() {
    let folder = folder(&[("plans/post.toml", ""), ("gift/mission.toml", "")]);
    let mission = format!("mods = ['gift']\n{MISSION}");
    let open_with = |manifest: &[u8]| {
        std::fs::write(folder.path().join("gift/mission.toml"), manifest).unwrap();
        open(folder.path(), mission.as_bytes(), PLAN.as_bytes())
    };
    open_with(MOD.as_bytes()).unwrap();
    fuzz(["refused", "played"], |random| match open_with(&spoil_data(MOD, random)) {
        Ok(setup) => {
            Request::new(folder.path(), 1).warnings().unwrap();
            assert_plays_and_restores(&setup, random)
        }
        Err(error) => quoting_refusal(&error, ".toml:"),
    });
}

/// The dotted key of each number in a table.
fn numbers(path: &str, table: &toml::Table) -> Vec<String> {
    let keys = table.iter().flat_map(|(key, value)| match value {
        toml::Value::Table(inner) => numbers(&format!("{path}.{key}"), inner),
        toml::Value::Float(_) | toml::Value::Integer(_) => vec![format!("{path}.{key}")],
        _ => Vec::new(),
    });
    keys.collect()
}

#[test]
fn spoilt_rules_are_refused_at_a_line_or_else_played() {
    let keys = numbers("rules", &toml::from_slice(&shipped::file("scripts/rules.toml").unwrap()).unwrap());
    let values = ["0", "1e-38", "0.01", "0.2", "1", "1", "2", "10", "20", "50", "100", "1000", "86400", "1000000"];
    fuzz_mission(|random| {
        let change = |_| format!("{} = {}\n", keys[random.below(keys.len())], pick(&values, random));
        let changes: String = (0..3).map(change).collect();
        [format!("rules.battle.free_building = {}\n{changes}{MISSION}", random.below(2) == 0).into(), PLAN.into()]
    });
}

#[test]
fn toml_is_written_only_if_it_can_be_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mission.toml");
    let put = |toml: &str| put_toml(crate::files::Claim::new(&path, text::SETTINGS_KIND)?, toml);
    put("title = 'caf\u{fffd}'").unwrap();
    let (long_text, long_file) = (format!("title = '{}'", "x".repeat(2_001)), "#\n".repeat(text::FILE_BYTES));
    for (toml, limit) in [(long_text, "limit of 2000 bytes"), (long_file, "limit of 1 MB")] {
        assert!(format!("{:#}", put(&toml).unwrap_err()).contains(limit));
    }
    assert_eq!(Mission::open(folder.path()).unwrap().title, "caf\u{fffd}");
}
