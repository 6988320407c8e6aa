//! The world as a mission script sees it: questions, refusals in the log, and powers at their limits.

use crate::sandbox::Sandbox;

const SLOTS: &str = "[[slot]]\nplayer = 'human'\n[[slot]]\nplayer = 'human'\n";

fn mission(toml: &str, script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("m/mission.toml", format!("{toml}\n{SLOTS}"));
    sandbox.write("m/mission.lua", script);
    sandbox.write("none.jsonl", "");
    sandbox
}

/// The text of each line of this kind that a command prints.
fn texts(sandbox: &Sandbox, command: &str, kind: &str) -> Vec<String> {
    let lines = sandbox.ok(&format!("{command} --json")).lines();
    lines.iter().filter(|line| line["kind"] == kind).map(|line| line["text"].as_str().unwrap().into()).collect()
}

const RUN: &str = "run m --orders none.jsonl --until 1";

#[track_caller]
fn assert_test_passes(sandbox: &Sandbox, body: &str) {
    sandbox.write("m/test.lua", format!("test('a', function(t)\nlocal battle = t.start()\n{body}\nend)"));
    assert_eq!(sandbox.json("test m")["passed"], 1);
}

const STORY: &str =
    "require 'sequence' ('story', { { 'choose', ask = { 'Ready?', 'Yes' } }, { 'won', win = 'done' } })\n";

#[test]
fn a_storys_question_comes_back_once_the_one_that_replaced_it_is_settled() {
    for edition in [1, 2] {
        let script = format!(
            "{STORY} timer.after(1, mission.ask, 'power', 'Commander', {{ 'Barrage' }})
            timer.after(4, mission.ask, 'other', 'Well?', {{ 'No' }})
            timer.after(5, mission.ask)"
        );
        assert_test_passes(
            &mission(&format!("edition = {edition}"), &script),
            "battle:run(2)
            t.equal(world.story().question.name, 'power')
            battle:slot(1):answer('power', 1)
            battle:run(1)
            t.equal(world.story().question.name, 'choose')
            battle:run(3)
            battle:slot(1):answer('choose', 1)
            t.equal(battle:finish(10).reason, 'done')",
        );
    }
}

const TWO_QUESTIONS: &str = "timer.after(1, function()
    mission.ask('pick', 'First?', { 'A' }, 1)
    mission.ask('pick', 'Second?', { 'A', 'B' }, 2)
  end)
  events.on('answered', function(event) data['slot' .. event.slot] = event.amount end)";

#[test]
fn in_edition_2_each_slot_has_its_own_question_beside_the_storys() {
    assert_test_passes(
        &mission("edition = 2", &format!("{STORY}{TWO_QUESTIONS}")),
        "battle:run(11)
        t.equal(#world.story().questions, 3)
        t.equal({ battle:slot(1):try('answer', 'pick', 2) }, { nil, 'bad_number' })
        battle:slot(1):answer('pick', 1)
        t.equal({ battle:slot(1):try('answer', 'pick', 1) }, { nil, 'no_question' })
        battle:slot(1):answer('choose', 1)
        t.equal(#world.story().questions, 1)
        battle:slot(2):answer('pick', 2)
        t.equal(battle:finish(20).reason, 'done')
        t.equal({ battle:state('data.slot2'), world.story().question }, { 2 })",
    );
}

#[test]
fn an_ai_is_shown_its_own_question_and_not_the_newest() {
    let sandbox = mission("edition = 2", TWO_QUESTIONS);
    sandbox.write("ai.lua", "timer.after(1.5, function() log(world.story().question.text) end)");
    assert_eq!(texts(&sandbox, "run m --slot 1=ai.lua --slot 2=ai.lua --until 2", "log"), ["First?", "Second?"]);
}

#[test]
fn in_edition_1_a_question_replaces_any_other() {
    assert_test_passes(
        &mission("", TWO_QUESTIONS),
        "battle:run(2)
        t.equal({ battle:slot(1):try('answer', 'pick', 1) }, { nil, 'no_question' })
        t.equal({ world.story().question.text, world.story().questions }, { 'Second?' })",
    );
}

#[test]
fn questions_are_withdrawn_by_name_by_slot_or_all_at_once() {
    let script = "local function after(...)
          mission.ask('a', '?', { 'Yes' }) mission.ask('a', '?', { 'Yes' }, 1) mission.ask('b', '?', { 'Yes' }, 2)
          mission.ask(...)
          local left = ''
          for _, question in ipairs(world.story().questions) do left = left .. question.name .. (question.slot or 0) end
          log(left)
        end
        function on_start() after('a') after(nil, nil, nil, 2) after('a', nil, nil, 1) after() end";
    assert_eq!(texts(&mission("edition = 2", script), RUN, "log"), ["b2", "a0a1", "a0b2", ""]);
}

#[test]
fn a_refusal_is_logged_once_with_the_call_and_its_line() {
    let script = "function on_start()
        mission.volley { weapon = 'mortr', from = { 0, 30 }, at = { 30, 0 } }
        local id = mission.spawn(1, 'mortr', { x = -29, y = 4.5 })
        for _ = 1, 3 do mission.destroy('nothing') end
        if not mission.destroy('nothing') then log 'handled' end
        assert(not mission.order(1, 'sell', world.devices { slot = 1, kind = 'reactor' }[1]))
        log(select(2, mission.prebuild(2, 'bad', { 45, 0 })))
      end
      timer.after(0.5, mission.ignite, 7)";
    let sandbox = mission("plans = ['bad']", script);
    let steps = "{ joint = 'a', at = [0, 0] }, { strut = 'timber', from = 'a', to = 'b', offset = [9, 0] }";
    sandbox.write("m/plans/bad.toml", format!("steps = [{steps}]"));
    let expected = [
        r#"mission.lua:2: a power was refused: unknown_device (mission.volley({ weapon = "mortr" })); the script ignores this"#,
        r#"mission.lua:3: a power was refused: unknown_device (mission.spawn(1, "mortr", { x = -29, y = 4.5 }))"#,
        r#"mission.lua:4: a power was refused: not_found (mission.destroy("nothing")); the script ignores this"#,
        r#"mission.lua:6: slot 1's order was refused: vital (mission.order(1, "sell", reactor 26011))"#,
        r#"mission.lua:7: a power was refused: too_long (mission.prebuild(2, "bad", { 45, 0 }), at step 2)"#,
        "mission.lua: a power was refused: not_found (mission.ignite(7)); the script ignores this",
    ];
    assert_eq!(texts(&sandbox, &format!("{RUN} --out a.replay"), "refused"), expected);
    assert_eq!(texts(&sandbox, "log a.replay --kind refused", "refused"), expected);
    assert_eq!(texts(&sandbox, RUN, "log"), ["handled", "too_long 2"]);

    // The lines move, and the battle is the same.
    sandbox.write("m/mission.lua", format!("\n{script}"));
    assert_eq!(sandbox.json("rerun a.replay --at 0 --mission m")["result"], "exact");
}

#[test]
fn an_ais_questions_log_nothing_and_its_refused_orders_cannot_flood() {
    let sandbox = Sandbox::new();
    sandbox.write("ai.lua", "function on_start()\nfort.check('sell', 1)\nfor id = 1, 2000 do fort.sell(id) end end");
    let refused = texts(&sandbox, "run duel --slot 1=ai.lua --slot 2=hard --until 1:00", "refused");
    assert_eq!(refused.len(), 100);
    assert_eq!(refused[0], "ai.lua:3: slot 1's order was refused: not_found (fort.sell(1)); the script ignores this");
}

#[test]
fn a_volley_may_fill_the_air() {
    let script = "local function volley(count)
          local done, reason = mission.volley { weapon = 'mortar', from = { 0, 50 }, at = { 0, 0 }, count = count }
          log(done or reason, world.count { kind = 'projectile' })
        end
        function on_start() for _, count in ipairs { -1, 1 << 40, 256, 3745, 3744 } do volley(count) end end";
    let logged = texts(&mission("", script), "run m --orders none.jsonl --until t1", "log");
    assert_eq!(logged, ["bad_number 0", "full 0", "true 256", "full 256", "true 4000"]);
}

#[test]
fn a_plan_of_the_greatest_length_is_prebuilt() {
    let script = "function on_start()
          local before = world.count { slot = 1, kind = 'strut' }
          log(mission.prebuild(1, 'long'), world.count { slot = 1, kind = 'strut' } - before)
        end";
    let sandbox = mission("plans = ['long']", script);
    let mut steps =
        String::from("{ joint = 'a', at = [-12, 0] }, { strut = 'timber', from = 'a', to = 'b', offset = [2, 0] },");
    for number in 2..10_000 {
        steps += &format!("{{ strut = '{}', from = 'a', to = 'b' }},\n", ["timber", "armour"][number % 2]);
    }
    sandbox.write("m/plans/long.toml", format!("steps = [{steps}]"));
    assert_eq!(texts(&sandbox, RUN, "log"), ["true 1"]);
}
