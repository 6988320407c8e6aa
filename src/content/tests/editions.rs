//! A mission keeps the edition that it was written for.

use std::path::Path;

use super::*;
use crate::battle::hash;
use crate::record::Record;

const FROZEN: &str = "editions/1/";

#[test]
fn the_first_edition_has_the_first_releases_rules_maps_plans_and_ai() {
    let released = Record::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("replays/duel.replay")).unwrap();
    let ours = open("").unwrap();
    assert_eq!(rules::as_of(&*ours.rules, 1), rules::as_of(&*released.setup().rules, 1));

    let released_ai = &released.setup().ais["hard"].files;
    for (path, source) in released_ai {
        assert!(shipped::file(&format!("{FROZEN}scripts/{path}")).unwrap() == source.as_slice(), "{path}");
    }

    let is_data = |path: &String| !path.contains("/ai/") && !path.ends_with("rules.toml");
    let paths = shipped::paths().into_iter().filter(|path| path.starts_with(FROZEN) && is_data(path));
    let files: Vec<u8> = paths.flat_map(|path| shipped::file(&path).unwrap().into_owned()).collect();
    assert_eq!(
        hash(&files),
        0xc2da_1feb_81f8_81bf,
        "People have balanced missions on these. Change the present edition's files."
    );
}

#[test]
fn every_edition_knows_every_key_of_the_rules() {
    fn keys(path: &str, table: &toml::Table) -> Vec<String> {
        let of_entry = |(key, value): (&String, &toml::Value)| match value.as_table() {
            Some(inner) => keys(&format!("{path}{key}."), inner),
            None => vec![format!("{path}{key}")],
        };
        table.iter().flat_map(of_entry).collect()
    }
    let [first, present] = [Edition::FIRST, Edition::PRESENT].map(|edition| {
        let mut table: toml::Table = edition.document("scripts", "rules.toml").unwrap().unwrap().parse().unwrap();
        table.retain(|key, _| !["materials", "devices", "weapons"].contains(&key));
        keys("", &table).into_iter().collect::<std::collections::BTreeSet<_>>()
    });
    assert_eq!(first, present);
}

#[test]
fn a_mission_is_of_the_edition_that_it_or_the_request_names_and_else_of_the_first() {
    let edition =
        |toml: &str, asked| open_with(&[("mission.toml", toml)], |request| request.edition = asked).unwrap().edition;
    assert_eq!(edition("map = 'duel'", None), Edition::FIRST);
    assert_eq!(edition("edition = 2", None), Edition::PRESENT);
    assert_eq!(edition("edition = 2", Some(Edition::FIRST)), Edition::FIRST);
    assert_eq!(edition("", Some(Edition::PRESENT)), Edition::PRESENT);
    assert_refused(
        open("\nedition = 3"),
        "mission.toml:2: there is no edition 3; choose from 1 to 2, or update the game",
    );
    assert_refused(open("edition = 0"), "mission.toml:1: there is no edition 0");
    assert_refused(open("edition = '2'"), "mission.toml:1: invalid type: string \"2\", expected a whole number");
}

#[test]
fn each_edition_reads_its_own_files() {
    for (edition, folder) in [(Edition::FIRST, FROZEN), (Edition::PRESENT, "")] {
        let name = |document: document::Document| document.error("title", "").to_string();
        let map = Mission::open_in("chasm", Some(edition)).unwrap();
        let plan = plans::document("keep", &map).unwrap().unwrap();
        assert!(name(plan).starts_with(&format!("{folder}scripts/plans/keep.toml")));
        assert!(name(map.document).starts_with(&format!("{folder}missions/chasm/mission.toml")));
        let ridge = Mission::open_in("ridge", Some(edition)).unwrap();
        assert!(ridge.edition == edition && name(ridge.document).starts_with("missions/ridge/"));
    }
}

#[test]
fn all_that_ships_names_the_present_edition() {
    for name in shipped::missions() {
        assert_eq!(Mission::open(shipped::address(&name)).unwrap().edition, Edition::PRESENT, "{name}");
    }
}

#[test]
fn a_players_folder_wins_over_a_shipped_name_only_if_that_is_new() {
    let own = folder(&[("mission.toml", "")]);
    let is_own = |name: &str, own: Option<&Path>, first: &[&str]| {
        matches!(locating::locate(Path::new(name), own.map(Path::to_owned), first).unwrap(), Folder::Disk(_))
    };
    assert!(!is_own("Ridge", Some(own.path()), shipped::FIRST_MISSIONS));
    assert!(is_own("Ridge", Some(own.path()), &[]));
    assert!(!is_own("ridge", Some(folder(&[]).path()), &[]));
    assert!(!is_own("shipped:ridge", None, &[]));
    assert_eq!(shipped::address("volcano"), "shipped:volcano");
}

#[test]
fn new_code_for_an_old_save_keeps_its_edition_and_finds_its_rules_unchanged() {
    let old = Record::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("replays/mission-ridge.replay")).unwrap();
    let Reloaded { setup, notes } =
        crate::battle::reload(old.setup(), &Sources { shipped: true, ..Sources::default() }).unwrap();
    assert_eq!((setup.edition, setup.simulation.0, setup.scripts[0].program.api), (Edition::FIRST, 1, API_VERSION));
    assert_eq!(notes, [""; 0]);

    let moved_on = folder(&[("mission.toml", "edition = 2\ntitle = 'Hold the Ridge'")]);
    let sources = Sources { mission: Some(moved_on.path().into()), ..Sources::default() };
    assert!(crate::battle::reload(old.setup(), &sources).unwrap().notes[0].contains("keeps edition 1"));
}

#[test]
fn a_kind_that_a_mission_adds_takes_the_place_of_a_newer_shipped_one_of_that_name() {
    let rules = "edition = 2\n[rules]\nweapons.howitzer = { like = 'cannon' }\nmaterials.pump = { like = 'armour' }";
    let rules = open(rules).unwrap().rules;
    let howitzer = &rules[rules.device_named("howitzer").unwrap()];
    assert_eq!((&*howitzer.upgrade_of, &*howitzer.needs, &*howitzer.look), ("", "factory", "cannon"));
    assert!(rules.material_named("pump").is_some() && rules.device_named("pump").is_none());
}

#[test]
fn a_name_that_one_kind_gives_of_another_must_be_known() {
    for (line, words) in [
        ("devices.store.upgrade_of = 'batery'", "did you mean \"battery\""),
        ("weapons.laser.countered_by = ['sheild']", "did you mean \"shield\""),
        ("weapons.laser.countered_by = 'shield'", "must be a list of names"),
    ] {
        assert_refused(open(&format!("edition = 2\n[rules]\n{line}")), words);
    }
}
