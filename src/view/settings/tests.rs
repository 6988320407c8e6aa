use std::fs;

use egui::Key;
use tempfile::TempDir;

use super::Settings;
use crate::view::keys::{Action, Keys};
use crate::view::tools::SHIPPED;
use crate::view::ui::keyboard::tests::{FRENCH, GERMAN, RUSSIAN, keymap};

fn picks(tool: &str) -> Option<Action> {
    Action::for_tool(&SHIPPED, SHIPPED.named(tool)?)
}

#[test]
fn a_file_as_a_windows_editor_saves_it_is_read_and_written_back() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("settings.toml");
    fs::write(&path, "\u{feff}volume = 35\r\n\r\n[keys]\r\npause = \"f2\"\r\n").unwrap();
    let settings = Settings::read(&path).unwrap();
    assert_eq!((settings.volume, settings.keys.key(Action::Pause)), (35, Key::F2));
    settings.write(&path).unwrap();
    assert_eq!(Settings::read(&path).unwrap(), settings);
}

#[test]
fn a_mistake_is_named_with_its_line_and_the_file_is_not_lost() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("settings.toml");
    let cases = [
        ("volume = 5\nvolum = 1", "settings.toml:2: there is no key \"volum\"; did you mean \"volume\"?"),
        ("\nframe_limit = 0", "settings.toml:2: frame_limit: must be from 5 to 360, not 0"),
        ("interface_scale = nan", "interface_scale: must be from"),
        ("[keys]\nmorter = \"F2\"", "did you mean \"mortar\"?"),
        ("[keys]\npause = \"Spce\"", "did you mean \"Space\"?"),
    ];
    for ((text, expected), number) in cases.into_iter().zip(1..) {
        fs::write(&path, text).unwrap();
        let error = format!("{:#}", Settings::read(&path).unwrap_err());
        assert!(error.contains(expected), "{error}");
        Settings::default().write(&path).unwrap();
        let aside = if number == 1 { "toml.bad".into() } else { format!("toml-{number}.bad") };
        assert_eq!(fs::read_to_string(path.with_extension(aside)).unwrap(), text);
    }
}

#[test]
fn no_key_does_two_things_after_a_change_or_a_reload() {
    let mut keys = Keys::default();
    keys.bind(Action::Pause, Key::R);
    let timber = picks("timber").unwrap();
    keys.bind(timber, Key::Space);
    assert_eq!([Action::Pause, timber, Action::Repair].map(|it| keys.key(it)), [Key::R, Key::Space, Key::Z]);
    assert_eq!(toml::from_str::<Keys>(&toml::to_string(&keys).unwrap()).unwrap(), keys);
    let used: std::collections::BTreeSet<Key> = Action::all().map(|action| keys.key(action)).collect();
    assert_eq!(used.len(), Action::all().count());
}

#[test]
fn every_tool_has_the_key_that_the_manual_gives() {
    let (manual, rules) = (include_str!("../../../docs/playing.md"), crate::content::rules::standard().unwrap());
    for what in rules.kinds() {
        let Some(key) = crate::view::tools::key_name(&rules, what).filter(|key| !key.is_empty()) else { continue };
        let tool = what.name(&rules);
        assert!(picks(tool).is_none_or(|action| Keys::default().name(action) == key));
        assert!(manual.contains(&format!(" {key} {}", tool.replace('_', " "))), "{key} {tool}");
    }
}

#[test]
fn the_first_releases_settings_open_whole() {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/release-1/home/settings.toml");
    let settings = Settings::read(&path).unwrap();
    let tools = ["timber", "backing", "mine", "machine_gun", "laser"].map(|tool| picks(tool).unwrap());
    assert_eq!(tools.map(|tool| settings.keys.key(tool)), [Key::X, Key::Z, Key::R, Key::F3, Key::Semicolon]);
    let written = toml::Table::try_from(&settings).unwrap();
    let released: toml::Table = toml::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    for (key, value) in released.iter().filter(|(key, _)| *key != "interface_scale") {
        assert_eq!(written.get(key), Some(value), "{key}");
    }
    assert_eq!(settings.interface_scale, 0.85);
}

#[test]
#[cfg(target_os = "linux")]
fn a_key_that_the_first_release_wrote_is_still_the_one_with_that_letter() {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/release-1/home/settings.toml");
    let mut keys = Settings::read(&path).unwrap().keys;
    let actions = [picks("backing").unwrap(), picks("timber").unwrap(), Action::Repair, picks("mine").unwrap()];
    for (rows, labels) in [(FRENCH, "Z X Q R"), (GERMAN, "Z X Q R"), (RUSSIAN, "Я Ч Й К")] {
        keys.follow(&keymap(rows));
        assert_eq!(actions.map(|action| keys.name(action)).join(" "), labels);
        let used: std::collections::BTreeSet<Key> = Action::all().map(|action| keys.key(action)).collect();
        assert_eq!(used.len(), Action::all().count());
    }
}

#[test]
fn a_key_that_is_chosen_under_any_layout_is_the_same_one_after_a_reload() {
    for rows in [FRENCH, GERMAN, RUSSIAN] {
        for place in [Key::Q, Key::Y, Key::Semicolon, Key::Minus, Key::Period, Key::F2] {
            let mut keys = Keys::default();
            keys.follow(&keymap(rows));
            keys.bind(Action::Pause, place);
            let mut read: Keys = toml::from_str(&toml::to_string(&keys).unwrap()).unwrap();
            read.follow(&keymap(rows));
            assert_eq!(read.key(Action::Pause), place);
            assert!(Action::all().all(|action| read.key(action) == keys.key(action)), "{place:?} in {rows}");
        }
    }
}
