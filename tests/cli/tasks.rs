//! Missions that wait in tasks, through the real commands.

use serde_json::json;

use crate::sandbox::Sandbox;
use crate::scripts::assert_continues;

const STORY: &str = r#"local task = require "task"

local function wave(number)
  task.wait(2)
  log("wave", number)
end

local function story()
  for number = 1, 3 do wave(number) end
  local answer = task.ask("More?", { "Yes", "No" }, 3)
  log("answer", answer)
  task.wait(100)
end

task.spawn(story)
"#;

fn mission(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("m/mission.toml", "edition = 2\nslot = [{}, { player = 'idle' }]");
    sandbox.write("m/mission.lua", script);
    sandbox
}

#[test]
fn a_mission_that_is_saved_in_a_wait_goes_on_in_another_process() {
    let log = assert_continues(&mission(STORY), "m --slot 1=idle", &[1, 130, 400], 600);
    assert_eq!(log, ["wave 1", "wave 2", "wave 3", "answer nil"]);
}

#[test]
fn yielding_at_every_place_passes_a_check_at_every_tick() {
    let sandbox = mission(include_str!("../scripts/coroutines.lua"));
    assert!(sandbox.ok("check m --slot 1=idle --until t45 --every-tick").out.contains("ok:"));
}

#[test]
fn state_trace_and_check_show_where_a_task_waits() {
    let sandbox = mission(STORY);
    sandbox.ok("run m --slot 1=idle --until 5 --out a.replay");
    let story = sandbox.json("state a.replay --at 3 --path $coroutines.story");
    assert_eq!([&story["at"], &story["in"], &story["started"]], ["mission.lua:4", "wave", "mission.lua:15"]);
    assert_eq!((&story["locals"], &story["callers"][0]["at"]), (&json!({ "number": 2 }), &json!("mission.lua:9")));

    let changes = sandbox.ok("trace a.replay --path $coroutines.story.locals.number --json").lines();
    let changes = changes.iter().map(|change| (change["tick"].as_u64(), change["value"].as_u64()));
    assert!(changes.eq([(0, 1), (120, 2), (240, 3)].map(|(tick, number)| (Some(tick), Some(number)))));

    let checked = sandbox.ok("check m --slot 1=idle --until 3").out;
    assert!(checked.contains("mission.lua:4: the coroutine \"story\" still waits here, with number = 2"), "{checked}");
    let waiting = json!([{ "script": "mission", "name": "story", "at": "mission.lua:4", "locals": { "number": 2 } }]);
    assert_eq!(sandbox.json("check m --slot 1=idle --until 3")["waiting"], waiting);
}

#[test]
fn check_warns_of_a_misspelt_event_that_a_task_has_yet_to_wait_for() {
    let waits = "task.wait(9)\ntask.event('bilt')\ntask.event('built', { what = 'flack' })";
    let sandbox = mission(&format!("local task = require 'task'\ntask.spawn(function()\n{waits}\nend)"));
    let warnings = sandbox.ok("check m --slot 1=idle --until 1").err;
    assert!(warnings.contains("mission.lua:4: ") && warnings.contains("mission.lua:5: "), "{warnings}");
}

#[test]
fn rerun_and_update_scripts_carry_a_waiting_task_into_an_edit() {
    let sandbox = mission(STORY);
    sandbox.ok("run m --slot 1=idle --until 7 --out a.replay");
    sandbox.write("m/mission.lua", format!("-- A comment.\n{STORY}"));
    assert!(sandbox.ok("rerun a.replay --at 3 --mission m").out.starts_with("exact"));

    sandbox.write("m/mission.lua", STORY.replace("\"wave\"", "\"raid\""));
    let rerun = sandbox.json("rerun a.replay --at 3 --mission m");
    let notes = rerun["not_carried"].to_string();
    assert!(
        notes.contains("mission.lua[old]:4: ") && notes.contains("(t120)") && notes.contains("--at t119"),
        "{notes}"
    );

    sandbox.ok("run --from a.replay --at 3 --update-scripts --mission m --until t200 --out b.replay");
    let went_on = sandbox.ok("run --from b.replay --until 7 --out c.replay").out;
    assert!(went_on.contains("wave 2") && went_on.contains("raid 3"), "{went_on}");
    sandbox.ok("verify b.replay c.replay");
}

#[test]
fn a_task_asks_again_after_another_question_and_a_test_has_coroutines() {
    let sandbox = mission(
        "local task = require 'task'
        for _, text in ipairs { 'First?', 'Second?' } do
          task.spawn(function() data[text] = task.ask(text, { 'Yes', 'No' }) end)
        end
        task.spawn(function()
          task.wait(5)
          task.first(function() task.ask('Never?', { 'No' }) end, function() task.wait(1) end)
        end)",
    );
    let test = "test('asks', function(t)
          local battle = t.start()
          local answers = coroutine.wrap(function()
            for choice, question in ipairs { 'Second?', 'First?' } do
              battle:slot(1):answer(question, choice)
              coroutine.yield(battle:run(1))
            end
          end)
          answers()
          answers()
          t.equal(battle:state 'data', { ['Second?'] = 1, ['First?'] = 2 })
          battle:run(3.5)
          t.equal(world.story().question.text, 'Never?')
          battle:run(1)
          t.equal(world.story().question, nil)
        end)";
    sandbox.write("m/test.lua", test);
    sandbox.ok("test m");
}

#[test]
fn a_story_of_the_first_edition_keeps_its_steps_when_it_takes_new_code() {
    let sandbox = Sandbox::new();
    for (mission, story, step) in [("raiders", "night", "wave 1"), ("citadel", "siege", "gatehouse")] {
        sandbox.ok(&format!("run {mission} --edition 1 --slot 1=idle --until 32 --out {mission}.replay"));
        sandbox.ok(&format!("run --from {mission}.replay --update-scripts --until 33 --out next.replay"));
        assert_eq!(sandbox.json(&format!("state next.replay --at end --path data.{story}.step")), step);
    }
}
