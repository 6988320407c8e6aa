//! Campaigns: the starter, its pack, mistakes in a manifest, updates, and the shipped one.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const WON: &str = "[own.\"saga/landing\"]\nticks = 900\nwins = 1\n\n[own.\"saga/coast\"]\nticks = 1500\nwins = 2\n";

fn saga() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("new campaign saga");
    sandbox
}

fn manifest(sandbox: &Sandbox) -> String {
    String::from_utf8(sandbox.read("saga/campaign.toml")).unwrap()
}

fn own(sandbox: &Sandbox) -> Vec<String> {
    let lines = sandbox.ok("catalogue --json").lines();
    let word = |line: &Value| format!("{} {}", line["kind"].as_str().unwrap(), line["name"].as_str().unwrap());
    lines.iter().filter(|line| line["shipped"] == false).map(word).collect()
}

#[test]
fn the_starter_is_tested_checked_packed_and_installed() {
    let sandbox = saga();
    let passed = json!({"kind": "summary", "passed": 5, "failed": 0});
    assert_eq!(sandbox.json("test saga"), passed);
    let checked = sandbox.ok("check saga --until 5 --json");
    assert_eq!((checked.lines().len(), checked.err.as_str()), (4, ""));
    assert_eq!(sandbox.json("pack saga --out saga.redoubt")["kind"], "campaign");
    sandbox.refused("pack saga/landing", "is a chapter");
    sandbox.refused("run saga", "name a chapter");
    sandbox.refused("run saga/cost", "did you mean \"coast\"?");

    std::fs::remove_dir_all(sandbox.path("saga")).unwrap();
    assert_eq!(sandbox.json("test saga.redoubt"), passed);
    sandbox.ok("install saga.redoubt");
    assert_eq!(own(&sandbox), ["mission landing", "mission coast", "mission inland", "campaign saga"]);
    assert_eq!(sandbox.json("test saga"), passed);
    assert_eq!(sandbox.json("test coast")["passed"], 2);
    for chapter in ["landing", "saga/Landing", "saga.redoubt/landing"] {
        sandbox.ok(&format!("run {chapter} --until 1"));
    }
}

#[test]
fn a_chapters_replay_stands_alone_with_what_was_carried_and_passes_it_on() {
    let sandbox = saga();
    sandbox.write("saga/inland/mission.lua", "log('way', mission.carried.way)");
    sandbox.write("saga/landing/mission.lua", "function on_start() mission.carry { way = 'inland' } end");
    sandbox.ok("run saga/landing --until 1 --out 1.replay");
    sandbox.ok("run saga/coast --carry 1.replay --until 1 --out 2.replay");
    sandbox.ok("run saga/inland --carry 2.replay --until 1 --out 3.replay");
    std::fs::remove_dir_all(sandbox.path("saga")).unwrap();
    sandbox.ok("verify 2.replay");
    assert!(sandbox.ok("log 3.replay").out.contains("way inland"));
}

#[test]
fn a_broken_update_names_its_cause_and_leaves_the_pack_and_the_progress() {
    let sandbox = saga();
    sandbox.ok("install saga");
    sandbox.write("home/progress.toml", WON);
    let (good, installed) = (manifest(&sandbox), sandbox.read("home/missions/saga.redoubt"));
    let mistakes = [
        ("\"coast\"  ", "\"cost\"  ", "the chapter \"cost\" is missing"),
        (
            "mission = \"landing\"",
            "after = [\"coast\"]\nmission = \"landing\"",
            "cycle, so none opens: landing comes after coast, which comes after landing",
        ),
        ("[\"landing\"]", "[\"inland\"]", "inland comes after inland"),
        ("[\"landing\"]", "[\"landin\"]", "did you mean \"landing\"?"),
        ("\"inland\"  ", "\"Coast\"  ", "is a chapter already"),
        ("captain = {", "major = {", "there is no member of the cast \"captain\""),
        ("\"hard\"]", "\"brutal\"]", "there is no choice \"brutal\""),
        ("when =", "wen =", "did you mean \"when\"?"),
    ];
    for (right, wrong, cause) in mistakes {
        assert!(good.contains(right), "{right}");
        sandbox.write("saga/campaign.toml", good.replacen(right, wrong, 1));
        for command in ["check", "test", "pack", "install"] {
            sandbox.refused(&format!("{command} ./saga"), cause);
        }
    }
    sandbox.write("saga/campaign.toml", good.replace("captain.png", "nobody.png"));
    sandbox.refused("install saga", "nobody.png");
    assert_eq!(sandbox.read("home/missions/saga.redoubt"), installed);
    assert_eq!(sandbox.read("home/progress.toml"), WON.as_bytes());
}

#[test]
fn an_update_that_drops_a_won_chapter_says_so_and_keeps_the_win() {
    let sandbox = saga();
    sandbox.write("home/progress.toml", WON);
    assert_eq!(sandbox.ok("install saga").err, "");
    sandbox.write("saga/campaign.toml", "[[chapter]]\nmission = 'landing'");
    assert!(sandbox.ok("check ./saga --until 1").err.contains("coast is no [[chapter]]"));
    let warning = sandbox.ok("install saga").err;
    assert!(warning.contains("no longer has coast, which you have won"), "{warning}");
    assert_eq!(sandbox.read("home/progress.toml"), WON.as_bytes());
}

#[test]
fn a_broken_campaign_in_the_data_folder_is_named_and_hides_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write("home/missions/saga/campaign.toml", "[[chapter]]\nmission = 'gone'");
    sandbox.write("home/missions/tale/Campaign.TOML", "\u{feff}[[chapter]]\r\nmission = ' NEEDLE'\r\n");
    assert!(sandbox.ok("catalogue").err.contains("the chapter \"gone\" is missing"));
    assert_eq!(own(&sandbox), ["campaign tale"]);
}

#[test]
fn a_mission_brings_its_own_mods_and_commanders() {
    let sandbox = saga();
    sandbox.ok("new mod saga/medic");
    sandbox.write("saga/inland/mission.toml", "edition = 2\nmods = ['medic', 'Tank']\n[[slot]]\ncommander = 'smith'");
    sandbox.ok("pack saga --out s.redoubt");
    sandbox.ok("run s.redoubt/inland --mod tank --commander 1=rigger --until 1 --out a.replay");
    let info = sandbox.ok("info a.replay").out;
    assert!(["medic", "tank", "rigger"].iter().all(|name| info.to_lowercase().contains(name)), "{info}");
    sandbox.write("saga/inland/mission.toml", "mods = ['tnak']");
    sandbox.refused("run saga/inland", "mods[1]: there is no mod \"tnak\"; did you mean \"tank\"?");
    sandbox.write("saga/inland/mission.toml", "rewind = true");
    sandbox.refused("run saga/inland", "slot 1 needs a `player` who loses");
}

#[test]
fn a_copy_of_a_chapter_plays_by_itself() {
    let sandbox = saga();
    sandbox.ok("new mission own --from saga/landing");
    sandbox.ok("new mission shipped --from needle");
    std::fs::remove_dir_all(sandbox.path("saga")).unwrap();
    for copy in ["own", "shipped"] {
        assert_eq!(sandbox.ok(&format!("check {copy} --until 3")).err, "");
    }
    sandbox.write("own/mission.toml", "uses = 'lanturn'");
    sandbox.refused("run own", "did you mean \"lantern\"?");
}

#[test]
fn the_shipped_campaign_has_all_its_art_and_every_chapter_is_a_mission() {
    let sandbox = Sandbox::new();
    let checked = sandbox.ok("check lantern --until t1 --json");
    assert_eq!(checked.err, "");
    let (lines, listed) = (checked.lines(), sandbox.ok("catalogue --json").lines());
    let chapters = Vec::from_iter(lines.iter().filter(|line| line["kind"] == "chapter"));
    assert!(chapters.len() >= 12);
    assert!(
        chapters.iter().all(|it| listed.iter().any(|line| line["kind"] == "mission" && line["name"] == it["name"]))
    );
}
