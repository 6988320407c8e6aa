//! Safe code cannot misuse a state.

use std::cell::Cell;
use std::process::Command;
use std::rc::Rc;

use super::bytecode::{Op, written};
use super::{Allowance, State, Stop, text};
use crate::content::shipped;

#[test]
fn nothing_is_collected_while_the_heap_is_lent() {
    let state = State::open();
    let lua = state.lua();
    let used = || {
        let mut used = 0;
        // SAFETY: it only counts, in kilobytes.
        unsafe { lua.exec_raw::<()>((), |raw| used = mlua::ffi::lua_gc(raw, mlua::ffi::LUA_GCCOUNT)) }.unwrap();
        used
    };
    state.inspect(|heap| {
        let string = heap.new_string(&[7; 1 << 20]);
        lua.gc_restart();
        lua.gc_collect().unwrap();
        lua.load("for _ = 1, 1e4 do local _ = ('x'):rep(999) end").exec().unwrap();
        assert!(string.bytes() == [7; 1 << 20]);
    });
    assert!(used() > 10_000);
    lua.gc_collect().unwrap();
    assert!(used() < 1_000);
}

#[test]
fn a_handle_that_outlives_its_state_ends_the_process() {
    const IS_CHILD: &str = "REDOUBT_TEST_KEEPS_A_HANDLE";
    if std::env::var_os(IS_CHILD).is_some() {
        let _kept = State::open().lua().clone();
        return;
    }
    let name = "script::native::tests::a_handle_that_outlives_its_state_ends_the_process";
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child.args(["--exact", name, "--nocapture"]).env(IS_CHILD, "1").output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("has outlived it"));
}

#[test]
fn a_stop_does_not_jump_out_of_another_state() {
    let state = State::open();
    let length = Rc::new(Cell::new(0));
    let seen = length.clone();
    let elsewhere = state.lua().create_function(move |_, ()| {
        seen.set(State::open().lua().load("return #('ab'):rep(100000)").eval()?);
        Ok(())
    });
    let allowance = Allowance { instructions: 100, cpu_seconds: 60.0, memory_bytes: 1 << 30 };
    let (_, usage) = state.run(allowance, || elsewhere.unwrap().call::<()>(()));
    assert_eq!((length.get(), usage.stop), (200_000, Some(Stop::Instructions)));
}

#[test]
fn a_text_ends_at_its_zero_or_with_its_buffer() {
    assert_eq!([text(b"ab\0cd"), text(b"abcd")], ["ab", "abcd"]);
}

/// A keyframe holds every register below a call, and under a metamethod those that `written` gives.
#[test]
fn all_that_a_call_keeps_is_known_to_have_been_written() {
    let shipped =
        shipped::paths().into_iter().filter(|path| path.ends_with(".lua")).filter_map(|path| shipped::file(&path));
    let random = (0..100).map(|seed| crate::script::tests::random_program(seed).into_bytes().into());
    let mut calls = 0;
    for source in shipped.chain(random) {
        State::open().inspect(|heap| {
            for (code, _) in heap.compile(&source, b"").unwrap().family() {
                for (instruction, set) in code.instructions().iter().zip(written(code)) {
                    let (Op::Call | Op::TailCall | Op::TForCall | Op::Concat | Op::Close, Some(set)) =
                        (instruction.op(), set)
                    else {
                        continue;
                    };
                    assert!((0..instruction.a()).all(|register| set.contains(register)), "line {}", code.line());
                    calls += 1;
                }
            }
        });
    }
    assert!(calls > 10_000, "{calls}");
}
