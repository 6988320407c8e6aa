//! Each limit on a script lies where docs/limits.md says. sandbox.rs tries the ways round them.

use rmpv::Value;

use super::{ScriptState, bytes, script};

#[test]
fn a_script_runs_just_short_of_each_limit_and_is_stopped_just_past_it() {
    let hoard = "local s = ('x'):rep(1 << 20) for i = 1, N do data[i] = s .. i end for _ = 1, 5000 do end";
    for (body, short, past, words) in [
        ("world.costly(N)", 4_999_000, 5_000_001, "5 million instructions in one callback"),
        (hoard, 62, 64, "memory limit of 64 MB"),
        ("table.unpack({}, 1, N)", 99_000, 100_001, "too many results"),
        (
            "local function f(n) if n > 0 then ('x'):gsub('.', function() f(n - 1) end) end end f(N)",
            190,
            201,
            "overflow",
        ),
    ] {
        let with = |count: u32| script(&body.replace('N', &count.to_string())).live();
        assert_eq!(with(short).play(0).err(), None, "{body}");
        let fault = with(past).fault(0);
        assert!(fault.message.contains(words), "{body}: {fault}");
    }
}

#[test]
fn the_log_is_cut_just_past_its_limits() {
    for (body, most) in [("for _ = 1, N do log() end", 1_000), ("log(('x'):rep(N))", 128 << 10)] {
        let is_cut = |count: u32| {
            let log = script(&body.replace('N', &count.to_string())).log(0);
            log.last().unwrap().contains("1000 lines or 128 kB")
        };
        assert_eq!([most, most + 1].map(is_cut), [false, true], "{body}");
    }
}

/// Lua hashes an integer by its remainder, so multiples of one less than each size of table all share a chain.
fn make_keys_collide(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_keys_collide),
        Value::Map(entries) => entries.iter_mut().for_each(|(_, value)| make_keys_collide(value)),
        _ => {
            if let Some(key) = value.as_i64().filter(|key| *key < 0) {
                *value = (-key * ((1 << 18) - 1) * ((1 << 19) - 1)).into();
            }
        }
    }
}

#[test]
fn a_state_that_takes_too_long_to_restore_is_refused() {
    let keeper = script("function on_start() for key = 1, 400000 do data[-key] = true end end");
    let mut state = rmpv::decode::read_value(&mut bytes(&keeper.play(0).unwrap().capture()).as_slice()).unwrap();
    make_keys_collide(&mut state);
    let state: ScriptState = rmp_serde::from_slice(&rmp_serde::to_vec(&state).unwrap()).unwrap();
    let fault = keeper.live().launch().unwrap().restore(&state).unwrap_err();
    assert!(fault.message.contains("too long"), "{fault}");
}
