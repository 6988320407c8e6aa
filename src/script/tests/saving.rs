//! Whatever a script can make, a saved state can hold.

use super::{bytes, script};

/// Each script asserts on its own state, and the log shows that it got to do so.
macro_rules! kinds {
    ($($name:ident logs $line:expr;)*) => {$(
        #[test]
        fn $name() {
            let log = script(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/", stringify!($name), ".lua")))
                .with("parts/tally.lua", include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/parts/tally.lua")))
                .assert_twins_agree(25);
            assert!(log.iter().any(|line| line.contains($line)), "{log:#?}");
        }
    )*};
}

kinds! {
    outside_data logs "90.3 100";
    functions logs "done 25 function: 0x10000001 function: 0x10000002 function: 0x10000003";
    shapes logs "1.0 -0.0 nan 0x8000000000000000 9223372036854775807 0x1p+53";
    iterators logs "gamma c 3";
    chance logs "0.41666666666667 0.0";
    late_code logs "23 23 25 [string \"error('inner')\"]:1: inner";
    failures logs "bad argument #1 to 'string.rep' (string expected, got no value) main.lua:14: bad argument #1";
    schedule logs "the second timer";
}

#[test]
fn the_top_level_is_heard_once_and_draws_the_same_numbers() {
    let roller = script("local roll = math.random(1e9); log('top', roll); function on_tick() log(roll) end");
    let log = roller.assert_twins_agree(2);
    assert_eq!(log, [format!("top {}", log[1]), log[1].clone(), log[1].clone()]);
}

#[test]
fn the_random_stream_goes_on_and_can_be_reseeded() {
    let roller = script("function on_tick() log(math.random(1e12)) end");
    let log = roller.assert_twins_agree(3);
    assert!(log[0] != log[1] && log[1] != log[2]);

    let (mut playout, _) = roller.restored(&roller.play(2).unwrap().capture());
    playout.reseed(99);
    playout.tick(3).unwrap();
    assert_ne!(playout.take_log(), log[2..]);
}

#[test]
fn what_has_not_changed_is_not_stored() {
    let source = "local plan = {}
        for i = 1, SIZE do plan[i] = { label = 'static' .. i } end
        function on_tick(tick) data.step, plan[1].done = plan[2], tick end";
    let [small, large] =
        ["5", "3000"].map(|size| bytes(&script(&source.replace("SIZE", size)).play(1).unwrap().capture()));
    assert_eq!(small, large);
    assert!(!String::from_utf8_lossy(&large).contains("static"));
}

#[test]
fn a_change_that_is_undone_is_not_stored() {
    let state = |body: &str| {
        let source = format!("local t = {{ a = ('x'):rep(500) }}; function on_tick() local _ = t; {body} end");
        script(&source).play(1).unwrap().capture()
    };
    assert_eq!(state("t.a = nil; t.b = 1; t.b = nil; t.a = ('x'):rep(500)"), state(""));
    assert_ne!(state("t.a = ('x'):rep(499) .. 'y'"), state(""));
}

#[test]
fn a_long_string_is_stored_once() {
    let hoarder = script("function on_start() local s = ('x'):rep(1e6); for i = 1, 5000 do data[i] = s end end");
    let state = hoarder.play(0).unwrap().capture();
    assert!(bytes(&state).len() < 1_100_000);
    assert!(hoarder.restored(&state).0.capture() == state);
}

#[test]
fn texts_given_to_load_are_not_kept_for_ever() {
    // 100 MB of text in all, which is over the memory limit.
    let loader = script("function on_tick(tick) data.f = load('return ' .. tick .. ' --' .. ('x'):rep(1e6)) end");
    assert!(bytes(&loader.live().play(100).unwrap().capture()).len() < 1_100_000);
}

const WALK: &str = "function on_tick()
    local length, link = 0, data.chain or chain
    while link.next do length, link = length + 1, link.next end
    link.visits = (link.visits or 0) + 1
    log(length, link.visits)
end";

#[test]
fn a_chain_of_100_000_tables_round_trips() {
    let build = "local link = {}; for _ = 1, 100000 do link = { next = link } end";
    for source in [format!("function on_start() {build}; data.chain = link end"), format!("{build}; chain = link")] {
        let chained = script(&format!("{source}\n{WALK}"));
        let state = chained.play(1).unwrap().capture();
        let (mut restored, _) = chained.restored(&state);
        assert!(restored.capture() == state);
        restored.tick(2).unwrap();
        assert_eq!(restored.take_log(), ["100000 2"]);
    }
}

#[test]
fn scripts_on_one_thread_or_many_do_not_disturb_each_other() {
    let source = "function on_tick() data[{}] = math.random(99); for k, v in pairs(data) do log(k, v) end end";
    let alone = script(source).log(5);
    let threads = [(); 3].map(|()| std::thread::spawn(move || script(source).assert_twins_agree(5)));
    for thread in threads {
        assert_eq!(thread.join().unwrap(), alone);
    }
}
