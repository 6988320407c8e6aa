//! The limits hold inside coroutines, and none can catch a stop.

use crate::script::tests::script;

const SPIN: &str = "function() while true do end end";

#[test]
fn endless_work_in_coroutines_is_stopped_at_its_line() {
    let closer = format!("local _ <close> = setmetatable({{}}, {{ __close = {SPIN} }})");
    for (body, limit) in [
        (format!("coroutine.resume(coroutine.create({SPIN}))"), "instructions"),
        (
            format!("while true do pcall(coroutine.wrap(function() while true do pcall({SPIN}) end end)) end"),
            "instructions",
        ),
        (
            format!(
                "local co = coroutine.create(function() {closer}; coroutine.yield() end) coroutine.resume(co) coroutine.close(co)"
            ),
            "instructions",
        ),
        (format!("coroutine.wrap(function() {closer}; while true do end end)()"), "instructions"),
        (
            format!(
                "coroutine.wrap(pcall)(function() local _ <close> = setmetatable({{}}, {{ __close = coroutine.yield }}); ({SPIN})() end)"
            ),
            "instructions",
        ),
        (
            "local next = coroutine.wrap(function() while true do coroutine.yield() end end) while true do next() end"
                .into(),
            "instructions",
        ),
        ("while true do coroutine.create(print) end".into(), "instructions"),
        ("local function f() pcall(coroutine.wrap(f)); pcall(coroutine.wrap(f)) end f()".into(), "instructions"),
        ("coroutine.wrap(function() world.costly(1e9) end)()".into(), "instructions"),
        ("coroutine.wrap(string.find)(('a'):rep(40), ('a*'):rep(40) .. 'b')".into(), "instructions"),
        ("for i = 1, 1e9 do data[i] = coroutine.create(print) end".into(), "memory"),
        ("coroutine.resume(coroutine.create(function() local _ = ('x'):rep(1 << 29) end))".into(), "memory"),
    ] {
        let mut script = script(&format!("function on_start()\n{body}\nlog 'went on'\nend"));
        script.patience = if limit == "memory" { 1 } else { script.patience };
        let mut vm = script.launch().unwrap();
        let fault = vm.start(0).unwrap_err();
        assert!(fault.message.contains(": stopped: ") && fault.message.contains(limit), "{body}: {fault}");
        assert!(fault.message.starts_with("main.lua:2: "), "{body}: {fault}");
        assert_eq!(vm.take_log(), [""; 0], "{body}");
        if fault.repeatable {
            let state = vm.capture();
            assert!(script.restored(&state).0.capture() == state, "{body}");
        }
    }
}

#[test]
fn a_coroutine_that_a_stop_has_killed_is_still_watched_as_it_closes() {
    let body =
        format!("function() local _ <close> = setmetatable({{}}, {{ __close = {SPIN} }}); while true do end end");
    let source = format!(
        "local co = coroutine.create({body}) function on_tick(tick) coroutine[tick == 1 and 'resume' or 'close'](co) end"
    );
    let mut vm = script(&source).play(0).unwrap();
    for tick in [1, 2] {
        assert!(vm.tick(tick).unwrap_err().message.contains("instructions"));
    }
}

#[test]
fn endless_recursion_is_an_error() {
    for body in
        ["local function f() return 1 + f() end coroutine.wrap(f)()", "local function f() coroutine.wrap(f)() end f()"]
    {
        let fault = script(&format!("{body} return")).fault(0);
        assert!(fault.traceback.contains("in a coroutine started at main.lua:1"), "{}", fault.traceback);
        assert!(fault.message.contains("stack overflow"), "{fault}");
    }
}

#[test]
fn one_count_of_instructions_runs_through_all_coroutines() {
    let work = "for _ = 1, 700 do end";
    let cost = |call: &str| {
        let mut vm = script(&format!("function on_tick() for _ = 1, 100 do {call}(function() {work} end)() end end"))
            .play(0)
            .unwrap();
        vm.tick(1).map(|()| vm.instructions()).unwrap()
    };
    let (plain, wrapped) = (cost("assert"), cost("coroutine.wrap"));
    assert!(plain > 70_000 && (plain..plain + 100 * 50).contains(&wrapped), "{plain} and {wrapped}");
}
