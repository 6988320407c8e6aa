//! A battle keeps the API that it began with.

use std::sync::Arc;

use crate::battle::tests::folder;
use crate::battle::{Battle, prepare, reload};
use crate::content::{API_VERSION, Request, Setup, Sources};
use crate::script::api::{CLASSES, versions};

/// One script is both the mission's and slot 1's AI.
fn setup(api: u32, script: &str) -> Setup {
    let toml = "[[slot]]\nplayer = 'mission.lua'\n[[slot]]\nplayer = 'idle'";
    let folder = folder(&[("mission.toml", toml), ("mission.lua", script)]);
    Setup { api, ..prepare(&Request::new(folder.path().to_str().unwrap(), 1)).unwrap() }
}

/// What the scripts log up to the first tick.
fn logged(battle: &mut Battle) -> Vec<String> {
    battle.step();
    battle.take_report().lines.into_iter().map(|line| line.text).collect()
}

const PROBE: &str = r#"
    local can_listen = pcall(events.on, "built", print)
    if not mission then return log("fort", fort ~= nil) end
    events.on("message", function(event) log(world.tick ~= nil, event.amount ~= nil, can_listen) end)
    function on_tick() mission.say("now") end
    function on_start() on_tick() end"#;

#[test]
fn a_newer_namespace_function_field_or_event_is_hidden_from_an_older_battle() {
    let seen = |api| logged(&mut Battle::start(Arc::new(setup(api, PROBE))).unwrap());
    assert_eq!(seen(0), ["fort false", "false false false"]);
    assert_eq!(seen(1), ["fort true", "true true true"]);
}

#[test]
fn new_code_brings_todays_api_to_an_older_battle() {
    let mut battle = Battle::start(Arc::new(setup(0, PROBE))).unwrap();
    logged(&mut battle);
    battle.adopt(Arc::new(reload(battle.setup(), &Sources::default()).unwrap().setup)).unwrap();
    assert_eq!(logged(&mut battle), ["true true true"]);
}

#[test]
fn a_battle_of_a_later_api_is_refused() {
    assert!(setup(API_VERSION + 1, "").validate().unwrap_err().to_string().contains("update the game"));
}

/// Logs a line for the globals, and one for each table among them.
const SURVEY: &str = r#"
    local function survey(owner, table)
      local line = owner .. ":"
      for name in pairs(table) do line = line .. " " .. name end
      log(line)
    end
    for owner, value in pairs(_G) do
      if type(value) == "table" and (mission or owner == "fort") then survey(owner, value) end
    end"#;

#[test]
fn the_first_version_has_the_names_that_it_was_released_with() {
    let mut lines = logged(&mut Battle::start(Arc::new(setup(1, SURVEY))).unwrap());
    for class in CLASSES {
        let fields = class.fields.iter().map(|field| field.0).filter(|name| versions::is_in(1, class.name, name));
        lines.push(format!("{}: {}", class.name, Vec::from_iter(fields).join(" ")));
    }
    lines.push(format!("EventKind: {}", versions::event_kinds(1).join(" ")));
    assert!(
        include_str!("api-1.txt").lines().eq(&lines),
        "Old records would see other names than api-1.txt has. List each new one in api/versions.rs.\n{}",
        lines.join("\n")
    );
}
