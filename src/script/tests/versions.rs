//! A script keeps the API that it was written for.

use std::rc::Rc;
use std::sync::Arc;

use mlua::Lua;
use tempfile::TempDir;

use super::{Launch, Vm, script, step};
use crate::battle::tests::folder;
use crate::battle::{Battle, hash, prepare, recast, reload};
use crate::content::{API_VERSION, Request, Setup, Sources, Who};
use crate::script::Prelude;
use crate::script::api::{CLASSES, versions};
use crate::sim::Slot;

/// One script is both the mission's and slot 1's AI.
fn mission(script: &str) -> TempDir {
    let toml = "[[slot]]\nplayer = 'mission.lua'\n[[slot]]\nplayer = 'idle'";
    folder(&[("mission.toml", toml), ("mission.lua", script)])
}

/// As a release with that version of the API would have recorded it.
fn setup(api: u32, script: &str) -> Setup {
    let mut setup = prepare(&Request::new(mission(script).path().to_str().unwrap(), 1)).unwrap();
    for program in setup.ais.values_mut().chain([&mut setup.scripts[0].program]) {
        Arc::make_mut(program).api = api;
    }
    rmp_serde::from_slice(&rmp_serde::to_vec_named(&setup).unwrap()).unwrap()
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
fn a_newer_namespace_function_field_or_event_is_hidden_from_an_older_script() {
    let seen = |api| logged(&mut Battle::start(Arc::new(setup(api, PROBE))).unwrap());
    assert_eq!(seen(0), ["fort false", "false false false"]);
    assert_eq!(seen(1), ["fort true", "true true true"]);
}

#[test]
fn a_script_keeps_its_version_when_a_player_joins_and_takes_todays_when_it_is_read_again() {
    let mut battle = Battle::start(Arc::new(setup(0, PROBE))).unwrap();
    logged(&mut battle);
    let joined = recast(battle.setup(), &[(Slot::FIRST, Who::Ai("easy".into()))]).unwrap();
    battle.adopt(Arc::new(joined)).unwrap();
    assert_eq!((logged(&mut battle), battle.errors().count()), (vec!["false false false".into()], 0));

    let folder = mission(PROBE);
    let sources = Sources { mission: Some(folder.path().into()), ..Sources::default() };
    battle.adopt(Arc::new(reload(battle.setup(), &sources).unwrap().setup)).unwrap();
    assert_eq!(logged(&mut battle), ["true true true"]);
}

#[test]
fn a_hidden_name_leaves_no_trace_in_a_keyframe_a_log_or_a_count_of_instructions() {
    let play = |has_additions: bool, version: u32| {
        let api = |lua: &Lua| {
            versions::set(lua, version);
            let namespaces = super::api(lua)?;
            let world: mlua::Table = namespaces.get("world")?;
            if has_additions {
                world.set("tick", lua.create_function(|_, ()| Ok(0))?)?;
                namespaces.set("fort", super::api(lua)?)?;
            }
            versions::hide_newer(lua, "world", world)?;
            versions::hide_newer(lua, "_G", namespaces)
        };
        let modules = Rc::new(script(include_str!("../../../tests/scripts/whole_api.lua")));
        let event_kinds = &["hit"];
        let mut vm = Vm::launch(Launch {
            renumbering: Default::default(),
            prelude: Prelude::NEWEST,
            main: "main.lua",
            modules,
            seed: 7,
            patience: 100,
            api: &api,
            event_kinds,
        })
        .unwrap();
        vm.start(0).unwrap();
        (Vec::from_iter((1..=6).map(|tick| step(&mut vm, tick).unwrap())), vm.take_log(), vm.capture())
    };
    let released = play(false, 0);
    assert!(play(true, 0) == released);
    assert!(play(true, 1) != released);
}

#[test]
fn a_script_of_a_later_api_is_refused() {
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
fn each_version_has_the_names_that_it_was_released_with() {
    for (api, released) in [(1, include_str!("api-1.txt")), (2, include_str!("api-2.txt"))] {
        let mut lines = logged(&mut Battle::start(Arc::new(setup(api, SURVEY))).unwrap());
        for class in CLASSES.iter().filter(|class| versions::is_in(api, "class", class.name)) {
            let fields = class.fields.iter().map(|field| field.0).filter(|name| versions::is_in(api, class.name, name));
            lines.push(format!("{}: {}", class.name, Vec::from_iter(fields).join(" ")));
        }
        lines.push(format!("EventKind: {}", versions::event_kinds(api).join(" ")));
        assert!(
            released.lines().eq(&lines),
            "Version {api} now has other names than api-{api}.txt has. List each new one in api/versions.rs.\n{}",
            lines.join("\n")
        );
    }
}

#[test]
fn a_key_of_the_rules_is_hidden_from_a_script_that_is_older() {
    let script =
        "function on_start() if mission then log(world.rules('mortar').key, world.rules('rope').shelf) end end";
    let seen = |api| logged(&mut Battle::start(Arc::new(setup(api, script))).unwrap());
    assert_eq!([seen(1), seen(2)], [["nil nil"], ["H Materials"]]);
}

#[test]
fn each_prelude_is_as_it_was_released() {
    for (api, released) in [(1, 0x5712_5995_deca_9cbf), (2, 0xe8c1_0221_a5bd_65a2)] {
        let text: String = Prelude::of(api).files.iter().flat_map(|&(path, text)| [path, text]).collect();
        assert_eq!(
            hash(text.as_bytes()),
            released,
            "Keyframes name this code. Give a new API a copy, and change that."
        );
    }
}

#[test]
fn a_script_runs_after_the_prelude_that_it_is_given() {
    const FIRST: Prelude = Prelude::of(1);
    const LATER: Prelude = {
        let mut later = FIRST;
        later.files = const {
            &[FIRST.files[0], FIRST.files[1], FIRST.files[2], ("[later]", "function later() return 'here' end")]
        };
        later
    };
    let seen = |prelude| {
        let modules = Rc::new(script("function on_start() log(later and later()) end"));
        let launch = Launch {
            prelude,
            main: "main.lua",
            modules,
            seed: 7,
            patience: 100,
            api: &super::api,
            event_kinds: &[],
            renumbering: Default::default(),
        };
        let mut vm = Vm::launch(launch).unwrap();
        vm.start(0).unwrap();
        vm.take_log()
    };
    assert_eq!([seen(LATER), seen(FIRST)], [["here"], ["nil"]]);
}
