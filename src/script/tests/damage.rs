//! Saved states come from strangers. Any bytes are refused or restored, and never harm the game.

use rand_xoshiro::Xoshiro256StarStar;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rmpv::Value;

use super::{Script, ScriptState, bytes, script, step};

fn busy() -> Script {
    script(
        "local count, list = 0, { { 1 }, [{}] = {} }
        function on_tick(tick)
          count, list[1][1], list[next(list, 1)].seen = count + 1, tick, tostring(list)
          local shared = setmetatable({ 1.5, x = world.joint }, list)
          data[tick] = { function() return shared, count end, load('return ...'), ('a b'):gmatch('%a') }
          timer.after(0.05, function() shared = nil end)
          for _, fns in ipairs(data) do for _, fn in ipairs(fns) do fn() end end
        end",
    )
}

fn count_nodes(value: &mut Value) -> usize {
    1 + children(value).into_iter().map(count_nodes).sum::<usize>()
}

fn children(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Map(entries) => entries.iter_mut().map(|(_, value)| value).collect(),
        _ => Vec::new(),
    }
}

/// Changes a node to another of its type, so that most results still decode.
fn spoil(value: &mut Value, node: &mut usize, roll: u64) {
    *node = node.wrapping_sub(1);
    match value {
        _ if *node != usize::MAX => children(value).into_iter().for_each(|child| spoil(child, node, roll)),
        Value::Integer(_) => *value = if roll.is_multiple_of(9) { u32::MAX.into() } else { (roll % 70).into() },
        Value::Array(items) => drop(items.pop()),
        Value::Map(entries) => drop(entries.pop()),
        Value::Binary(text) => {
            *text = [&b"[schedule]"[..], b"_G", b"\x1bLua", b"../x.lua", b""][roll as usize % 5].into()
        }
        _ => *value = [Value::Nil, f64::NAN.into()][roll as usize % 2].clone(),
    }
}

#[test]
fn spoilt_states_are_refused_or_harmless() {
    let sound = rmpv::decode::read_value(&mut bytes(&busy().play(2).unwrap().capture()).as_slice()).unwrap();
    let mut random = Xoshiro256StarStar::seed_from_u64(1);
    let (mut refused, mut restored) = (0, 0);
    for _ in 0..600 {
        let mut spoilt = sound.clone();
        for _ in 0..=random.next_u64() % 3 {
            let mut node = random.next_u64() as usize % count_nodes(&mut spoilt);
            spoil(&mut spoilt, &mut node, random.next_u64());
        }
        let Ok(state) = rmp_serde::from_slice::<ScriptState>(&rmp_serde::to_vec(&spoilt).unwrap()) else { continue };
        let mut vm = busy().launch().unwrap();
        if let Err(fault) = vm.restore(&state) {
            assert!(
                fault.message.starts_with("main.lua: cannot restore its state: the keyframe is damaged"),
                "{fault}"
            );
            refused += 1;
            continue;
        }
        _ = (3..=6).try_for_each(|tick| step(&mut vm, tick).map(drop));
        vm.variables();
        let again = vm.capture();
        assert!(busy().restored(&again).0.capture() == again);
        restored += 1;
    }
    assert!(refused > 50 && restored > 50, "{refused} refused, {restored} restored");
}

#[test]
fn a_state_far_over_the_memory_limit_is_refused() {
    let mut hoarder = script("local s = ('x'):rep(1e7) function on_tick(tick) data[tick] = s .. tick end");
    hoarder.patience = 4;
    let state = hoarder.play(14).unwrap().capture();
    hoarder.patience = 1;
    assert!(hoarder.launch().unwrap().restore(&state).unwrap_err().message.contains("over the memory limit"));
}
