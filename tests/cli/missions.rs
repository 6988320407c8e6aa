//! The shipped missions, mission.toml, the library, and `new` and `check`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::testing::tested;

pub const QUIET: &str = "[[slot]]\nplan = 'hut'\nnames = { core = 'reactor' }\n[[slot]]\nplayer = 'idle'\n";

pub fn mission(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("m/mission.toml", QUIET);
    sandbox.write("m/mission.lua", script);
    sandbox
}

#[track_caller]
fn assert_passes(script: &str, body: &str) {
    assert_eq!(tested(script, body).1["failure"], Value::Null);
}

#[test]
fn every_shipped_mission_with_a_script_passes_its_tests() {
    let lines = Sandbox::new().ok("test --json").lines();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/missions")).unwrap().flatten() {
        let file = format!("missions/{}/test.lua", entry.file_name().display());
        let tests = lines.iter().filter(|line| line["file"] == *file).count();
        assert!(tests >= 2 || !entry.path().join("mission.lua").exists(), "{file} needs a win and a loss");
    }
}

#[test]
fn starters_pass_their_own_tests_and_never_write_over_a_file() {
    let sandbox = Sandbox::new();
    sandbox.ok("new mission my-first");
    sandbox.ok("new AI bot");
    assert_eq!(sandbox.json("test my-first bot"), json!({"kind": "summary", "passed": 4, "failed": 0}));
    assert_eq!(sandbox.ok("check my-first --slot 1=bot/ai.lua --until 1").err, "");
    assert!(sandbox.read("my-first/mission.toml").starts_with(b"title = \"My first\""));
    assert!(sandbox.path("bot/.stubs/redoubt.lua").exists() && sandbox.path("bot/.luarc.json").exists());
    sandbox.refused("new mission bot", "test.lua is there already");
    assert!(!sandbox.path("bot/mission.toml").exists());
}

#[test]
fn a_short_mission_reads_from_top_to_bottom() {
    let sandbox = mission(
        r#"local sequence = require "sequence"
        local function volley() mission.volley { weapon = "mortar", from = "sky", at = "core", count = mission.options.shells } end
        local function quiet() return world.count { kind = "projectile" } == 0 end
        sequence("story", {
          { "arm", say = "Build flak.", hint = { tool = "flak" }, wait = 60 },
          { "raid", run = volley, till = quiet },
          { "won", run = function() mission.win(1) end },
        })"#,
    );
    sandbox.write(
        "m/mission.toml",
        r#"title = "Hold the Ridge"
        map = "duel"
        options.shells = { default = 3, min = 1, max = 9 }
        regions.sky = { x = [40, 50], y = [30, 35] }
        [[slot]]
        player = "human"
        plan = "hut"
        names = { core = "reactor" }"#,
    );
    sandbox.write(
        "m/test.lua",
        r#"test("flak holds", function(t)
          local battle = t.start { seed = 1 }
          battle:slot(1):place("flak", { x = 2, y = 4 })
          t.equal(battle:finish("3:00").winner, 1)
        end)"#,
    );
    assert_eq!(sandbox.json("test m")["passed"], 1);
}

#[test]
fn steps_wait_ask_branch_time_out_and_clear_up() {
    let script = "require 'sequence'('s', {
      { 'dig', objective = 'Dig', say = 'Dig.', hint = { tool = 'mine' }, on = { 'started', what = 'mine' } },
      { 'ask', ask = { 'Again?', 'Yes', 'No' }, next = function(answer) return answer == 1 and 'ask' or nil end },
      { 'rush', objective = 'Rush', countdown = 'Left', till = function() end, timeout = 2,
        after = function(_, late) data.late = late end },
      { 'end', lose = 'Too slow' } })";
    let body = "local player = battle:slot(1)
      t.equal({ world.story().message.text, world.story().hint.target.tool }, { 'Dig.', 'mine' })
      player:place('sandbags', { 1, 4 }); battle:run(1)
      t.equal(world.objective('dig'), 'open')
      player:place('mine', world.free_ore(1, { 0, 0 })); battle:wait('s: ask')
      t.equal({ world.objective('dig'), world.story().message, world.story().hint }, { 'done' })
      player:answer('ask', 1); battle:wait('s: ask')
      player:answer('ask', 2); battle:wait('s: rush')
      t.equal(world.countdown(), 2)
      t.equal(battle:finish(5), { outcome = 'win', winner = 2, reason = 'Too slow' })
      t.equal({ world.objective('rush'), battle:state('data.late') }, { 'failed', true })";
    assert_passes(script, body);
}

#[test]
fn triggers_count_rest_and_fire_on_coming_true() {
    let script = "local trigger = require 'trigger'
      local function note(name) return function() log(name, world.tick()) end end
      trigger('at', { at = 0.5, run = note 'at' })
      trigger('third', { on = { 'message' }, count = 3, run = note 'third' })
      trigger('odd', { when = function() return world.tick() // 20 % 2 == 1 end, repeats = 1, run = note 'odd' })
      timer.every(0.25, mission.say, 'word')";
    let body = "battle:run(2)
      local fired = {}
      for _, line in ipairs(battle:log('log')) do fired[#fired + 1] = not line:find('trigger') and line or nil end
      t.equal(fired, { 'odd 20', 'at 30', 'third 46', 'odd 100' })";
    assert_passes(script, body);
}

#[test]
fn a_mistake_in_a_step_is_an_error_at_its_sequence() {
    for (step, words) in [
        ("{ 'a', wiat = 1 }", "the step \"a\" has no key \"wiat\""),
        ("{ 'a', till = true }", "`till` must be a function, not a boolean"),
        ("{ 'a', next = 'b' }", "goes on to \"b\", which is not a step"),
        ("{ 'a' }, { 'a' }", "step 2 needs a name of its own"),
    ] {
        let ran = mission(&format!("local sequence = require 'sequence'\nsequence('s', {{ {step} }})"))
            .run("run m --until t1");
        let out = ran.expect(1).out;
        assert!(out.contains("mission.lua:2: ") && out.contains(words), "{out}");
    }
}

#[test]
fn all_that_a_mission_shows_and_locks_is_there_after_a_load_and_gone_before_it() {
    let sandbox = mission(
        "timer.after(0.5, function()
          mission.objective('hold', 'Hold on', { optional = true }); mission.say('Hello', { speaker = 'Radio' })
          mission.countdown(60, 'Left'); mission.hint { thing = 'core' }; mission.camera('core', 30)
          mission.ask('ready', 'Ready?', { 'Yes' }); mission.allow_only(1, { 'timber' })
        end)
        timer.after(1, function() log(mission.order(1, 'place', 'mine', { -50, 0 })) end)",
    );
    sandbox.ok("run m --slot 1=idle --until t40 --out a.replay");
    assert!(sandbox.ok("run --from a.replay --until t70 --out b.replay").out.contains("nil locked"));
    let story = |at: &str| sandbox.json(&format!("state b.replay --at {at}"))["world"]["story"].clone();
    assert_eq!((story("t29"), story("t30")), (Value::Null, story("t70")));
    assert_eq!(story("t70").as_object().unwrap().len(), 6);
}

#[test]
fn a_mission_builds_moves_and_hands_over_but_not_a_persons_slot() {
    let sandbox = mission(
        "function on_start()
          local id = mission.spawn(1, 'store', { -35, 4 }, 'box')
          log(mission.move('box', { -30, 4 }), world.device(id).x // 1, mission.move('box', { -30, 9 }))
          log(mission.prebuild(2, 'hut', { 45, 0 }), world.count { slot = 2, kind = 'reactor' })
          log(select(2, mission.set_ai(1, 'bot.lua')), mission.set_ai(2, 'bot.lua'))
        end",
    );
    sandbox.write("m/mission.toml", format!("plans = ['hut']\nais = ['bot.lua']\n{QUIET}"));
    sandbox.write("m/bot.lua", "function on_start() log('slot', fort.slot) end");
    sandbox.write("none.jsonl", "");
    let lines = sandbox.ok("run m --orders none.jsonl --until t1 --json").lines();
    let log: Vec<&Value> = lines.iter().filter(|line| line["kind"] == "log").map(|line| &line["text"]).collect();
    assert_eq!(log, ["true -30.0 nil no_floor", "true 2", "not_yours true", "slot 2"]);
}

#[test]
fn mission_toml_loads_the_same_as_windows_editors_save_it() {
    let (sandbox, text) = (
        mission("function on_start() log(mission.options.word) end"),
        format!("options.word.default = 'café'\n{QUIET}"),
    );
    let run = |bytes: &[u8]| {
        sandbox.write("m/mission.toml", bytes);
        sandbox.ok("run m --slot 1=idle --until t1").out
    };
    let (clean, marked) = (run(text.as_bytes()), format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert!(clean.contains("café"));
    assert_eq!(run(marked.as_bytes()), clean);
    assert_eq!(run(&marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), clean);
    sandbox.write("m/mission.toml", b"\r\ntitle = 'caf\xe9'");
    sandbox.refused("run m", "mission.toml:2: this is not UTF-8");
}

#[test]
fn each_mistake_in_mission_toml_is_refused_with_its_line() {
    let sandbox = mission("");
    for (lines, words) in [
        ("titel = 'x'", "did you mean \"title\"?"),
        ("title = “x”", "curly quotes"),
        ("title\u{a0}= 'x'", "no-break space"),
        ("chapter = 'one'", "expected a whole number"),
        ("map = 'dual'", "did you mean \"duel\"?"),
        ("palette = 'noon'", "choose from dusk"),
        ("plans = ['hat']", "did you mean \"hut\"?"),
        ("ais = ['bot.lua']", "there is no player \"bot.lua\""),
        ("regions.sky = { x = [5, 1], y = [0, 1] }", "from a lower number to a higher"),
        ("options.n = { default = 0, min = 1 }", "must be at least 1"),
        ("rules.battle.rise = 1", "there is no key \"rise\""),
        ("[[slot]]\r\nplayer = 'humna'", "did you mean \"human\"?"),
        ("[[slot]]\r\nteam = 9", "a team is 1 to 8"),
        ("[[slot]]\r\nfaces = 'up'", "choose from left, right"),
        ("[[slot]]\r\nplan = 'kep'", "did you mean \"keep\"?"),
        ("[[slot]]\r\nstrategies = ['kep']", "did you mean \"keep\"?"),
        ("[[slot]]\r\nnames = { core = 'raector' }", "did you mean \"reactor\"?"),
        ("[[slot]]\r\n[[slot]]\r\n[[slot]]", "needs `origin` and `zone`"),
    ] {
        sandbox.write("m/mission.toml", format!("\u{feff}# A comment.\r\n\r\n{lines}\r\n"));
        let (error, line) = (sandbox.run("check m --until t1").expect(2).err, 2 + lines.lines().count());
        assert!(error.contains(&format!("mission.toml:{line}: ")) && error.contains(words), "{lines}: {error}");
    }
}

#[test]
fn check_names_the_step_of_a_plan_that_cannot_be_built_and_warns_of_slips() {
    let sandbox = mission("function on_strat() end");
    let plan = |step: &str| format!("steps = [\n  {{ joint = 'a', at = [16, 0] }},\n  {step},\n]");
    sandbox.write("m/mission.toml", "[[slot]]\nstrategies = ['long', 'far']\n[[slot]]\nstrategies = ['early']");
    sandbox.write("m/plans/long.toml", plan("{ strut = 'timber', from = 'a', to = 'b', offset = [0, 9] }"));
    sandbox.write("m/plans/far.toml", plan("{ strut = 'timber', from = 'a', to = 'b', offset = [2.5, 1] }"));
    sandbox.write("m/plans/early.toml", plan("{ device = 'cannon', at = [3, 4] }"));
    let ran = sandbox.run("check m").expect(1);
    assert!(ran.err.contains("mission.lua:1: on_strat is never called; did you mean on_start?"), "{}", ran.err);
    for (line, (plan, reason)) in
        ran.out.lines().zip([("long", "too_long"), ("far", "outside_zone"), ("early", "no_tech")])
    {
        assert!(line.contains(&format!("{plan}.toml:3: steps[2]: ")) && line.contains(reason), "{line}");
    }
    assert!(ran.out.ends_with("3 plans cannot be built\n"), "{}", ran.out);
    sandbox.write("m/mission.toml", "[[slot]]\nplan = 'long'");
    sandbox.refused("run m", "long.toml:3: steps[2]: slot 1");
}

#[test]
fn every_map_and_commander_passes_check() {
    let sandbox = Sandbox::new();
    let listed = sandbox.ok("catalogue --json").lines();
    let names = |kind: &str| -> Vec<_> {
        listed.iter().filter(|line| line["kind"] == kind).map(|line| line["name"].as_str().unwrap()).collect()
    };
    let (maps, commanders) = (names("map"), names("commander"));
    assert!(maps.len() >= 12 && commanders.len() >= 6);
    for (map, commander) in maps.iter().zip(commanders.iter().cycle()) {
        assert_eq!(sandbox.ok(&format!("check {map} --commander 1={commander} --until 0:10")).err, "", "{map}");
    }
}
