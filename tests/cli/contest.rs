//! The arena as a contest of people's AIs: standings, forfeits, limits and replays.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

#[test]
fn broken_endless_and_slow_entrants_forfeit_and_the_rest_play_on() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.lua", "function on_start( end");
    sandbox.write("endless.lua", "timer.after(1, function() while true do end end)");
    sandbox.write("slow.lua", "function on_tick() for _ = 1, 100000 do end end");
    sandbox.write("quitter.lua", "timer.after(30, fort.surrender)");
    sandbox.write("steady.lua", "timer.after(40, fort.surrender)");
    let entrants = "broken.lua quitter.lua slow.lua hard endless.lua steady.lua";
    let ran = sandbox.run(&format!("arena {entrants} --seeds 1 --instructions 20000000 --json")).expect(1);
    let lines = ran.lines();
    let (summary, battles) = lines.split_last().unwrap();
    let rows = summary["standings"].as_array().unwrap();
    let brief = |row: &Value| json!([row["entrant"], row["wins"], row["losses"], row["forfeits"]]);
    let expected = json!([
        ["hard", 10, 0, 0],
        ["steady.lua", 8, 2, 0],
        ["quitter.lua", 6, 4, 0],
        ["slow.lua", 4, 6, 6],
        ["endless.lua", 2, 8, 8],
        ["broken.lua", 0, 10, 10],
    ]);
    assert_eq!(Value::from_iter(rows.iter().map(brief)), expected);
    assert!(rows.windows(2).all(|pair| pair[0]["rating"].as_f64() > pair[1]["rating"].as_f64()), "{rows:?}");
    assert!(rows[0]["totals"]["orders"].as_u64() > Some(100) && rows[1]["totals"]["orders"] == 2, "{rows:?}");
    for cause in
        ["broken.lua:1:", "5 million instructions in one callback", "limit of 20000000 instructions in a battle"]
    {
        assert!(ran.err.contains(cause), "{}", ran.err);
        assert!(battles.iter().any(|battle| battle["forfeits"].to_string().contains(cause)));
    }

    sandbox.write("all.jsonl", &ran.out);
    assert_eq!(sandbox.run("arena --join all.jsonl --json").lines()[0]["standings"], summary["standings"]);
    sandbox.refused("arena hard hrad", "hrad");
}

#[test]
fn no_minute_holds_more_orders_than_the_limit_and_the_replay_seeks_under_it() {
    let sandbox = Sandbox::new();
    let ai = "function on_tick(tick)
          local _, refusal = fort.unqueue()
          if refusal ~= 'out_of_orders' then log(tick, fort.orders_a_minute) end
        end";
    sandbox.write("hasty.lua", ai);
    let lines =
        sandbox.ok("arena hasty.lua hard --seeds 1 --orders-a-minute 30 --until 2:30 --replays kept --json").lines();
    let [hasty, hard] = [0, 1].map(|side| lines[0]["figures"][side]["orders"].as_u64().unwrap());
    assert!(hasty == 90 && (55..=75).contains(&hard), "{hasty} {hard}");

    let replay = lines[0]["replay"].as_str().unwrap();
    sandbox.ok(&format!("verify {replay}"));
    let log = sandbox.ok(&format!("log {replay} --from 1:30 --json")).lines();
    let given: Vec<_> = log.iter().filter(|line| line["kind"] == "log").map(|line| line["text"].clone()).collect();
    assert_eq!(given, Vec::from_iter((7_201..=7_230).map(|tick| json!(format!("{tick} 30")))));
}

#[test]
fn only_the_chosen_battles_are_kept_and_no_file_is_written_over() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/ai.lua", "timer.after(5, function() if fort.slot == 2 then fort.surrender() end end)");
    let arena = "arena idle mine/ai.lua --seeds 3-4 --until 10 --replays lost --keep losses --of";
    for _ in 0..2 {
        assert!(sandbox.ok(&format!("{arena} mine/ai.lua")).out.contains("Replays written to lost: 2."));
    }
    let files = std::fs::read_dir(sandbox.path("lost")).unwrap();
    let mut names: Vec<_> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    let stems = ["duel-3-idle-v-mine-2", "duel-3-idle-v-mine", "duel-4-idle-v-mine-2", "duel-4-idle-v-mine"];
    assert_eq!(names, stems.map(|stem| format!("{stem}.replay")));
    sandbox.refused(&format!("{arena} hard"), "not one of the entrants");
}
