//! Saved stacks come from strangers. Each is refused, or runs as safely as any script.

use rayon::prelude::*;

use super::{PLACES, programs};
use crate::script::native::{Failure, Frame, Stack};
use crate::script::state::Saved;
use crate::script::tests::{Script, script, step};
use crate::script::{ScriptState, Vm};
use crate::sim::Random;

/// How many mutations are tried on the states of one script.
const BATCH: u64 = 1_000;

fn refusal(source: &str, forge: impl FnOnce(&mut Vec<Frame<Saved>>)) -> String {
    let script = script(&format!(
        "local function body(...) {source} end\nfunction on_start() data.go = coroutine.wrap(body); data.go() end"
    ));
    let mut state = script.play(0).unwrap().capture();
    let Some(Stack::Suspended { frames, .. }) = state.stacks_mut().next() else { panic!("it waits") };
    forge(frames);
    let fault = script.launch().unwrap().restore(&state).expect_err(source);
    fault.message.strip_prefix("main.lua: cannot restore its state: the keyframe is damaged ").unwrap().to_owned()
}

#[test]
fn what_lua_takes_on_trust_is_checked() {
    type Forgery = fn(&mut Vec<Frame<Saved>>);
    const LOOP: &str = "local n = 0; data.f = function() return n end; for i = 1, 9 do coroutine.yield() end";
    const SHARED: &str = "local a, b; data.f = function() return a, b end; coroutine.yield()";
    const CATCH: &str = "xpcall(coroutine.yield, print)";
    let cases: [(&str, Forgery, &str); 15] = [
        (LOOP, |frames| frames[0].registers[1] = Saved::Str(0), "the counter of a loop"),
        (LOOP, |frames| frames[0].registers[2] = Saved::Float(0), "the counter of a loop"),
        (LOOP, |frames| (frames[0].registers[4], frames[0].shared) = (Saved::Made(0), vec![4]), "shares none"),
        (LOOP, |frames| frames[0].closing = vec![0], "closes none"),
        (LOOP, |frames| frames[0].pc = 0, "waits where none can"),
        (LOOP, |frames| frames[0].pc = 9_999, "waits where none can"),
        (LOOP, |frames| frames[0].registers.push(Saved::Nil), "number of registers"),
        (LOOP, |frames| frames[0].hash = Some(1), "other code"),
        (LOOP, |frames| frames[0].function = Saved::Int(1), "cannot wait"),
        (LOOP, |frames| frames[0].varargs = vec![Saved::Nil; 100_000], "too deep"),
        ("local _ = { 1, coroutine.yield() }", |frames| frames[0].registers[0] = Saved::Int(1), "not a table"),
        (SHARED, |frames| frames[0].registers[1] = frames[0].registers[0], "in two registers"),
        (CATCH, |frames| frames[1].registers[1] = Saved::Int(1), "not a function"),
        (CATCH, |frames| frames[1].recovering = Some(Failure::Error), "wrong values"),
        ("return coroutine.yield()", |frames| frames.push(frames[0].clone()), "tail call"),
    ];
    for (source, forge, words) in cases {
        let refusal = refusal(source, forge);
        assert!(refusal.contains(words), "{source}: {refusal}");
    }
}

/// `REDOUBT_FUZZ_ROUNDS` says how many to try.
#[test]
fn spoilt_stacks_are_refused_or_harmless() {
    let rounds: u64 = std::env::var("REDOUBT_FUZZ_ROUNDS").map_or(4 * BATCH, |rounds| rounds.parse().unwrap());
    let batches = rounds.div_ceil(BATCH);
    let restored: u64 = (0..batches).into_par_iter().map(fuzz).sum();
    println!("{restored} of {} were restored", batches * BATCH);
    assert!((batches * BATCH / 10..batches * BATCH * 9 / 10).contains(&restored), "{restored} were restored");
}

/// Returns how many were restored.
fn fuzz(seed: u64) -> u64 {
    println!("seed {seed}");
    let script = script(&if seed.is_multiple_of(4) { PLACES.to_owned() } else { programs::random(seed) });
    let (mut vm, mut random) = (script.play(0).unwrap(), Random::new(seed, "stacks"));
    let states: Vec<ScriptState> = (1..=20).map(|tick| step(&mut vm, tick).map(|_| vm.capture()).unwrap()).collect();
    let mut restored = 0;
    for _ in 0..BATCH {
        let sound = pick(&states, &mut random).unwrap();
        let mut state = sound.clone();
        while state == *sound {
            (0..=random.below(2)).for_each(|_| spoil(&mut state, &mut random));
        }
        restored += u64::from(is_harmless(&script, &mut vm, &state, random.below(20) == 0));
    }
    restored
}

/// False if it is refused.
fn is_harmless(script: &Script, vm: &mut Vm, state: &ScriptState, is_thorough: bool) -> bool {
    if let Err(fault) = vm.restore(state) {
        assert!(fault.message.contains("cannot restore its state: the keyframe is damaged"), "{fault}");
        return false;
    }
    _ = (1..=3).try_for_each(|ahead| step(vm, state.tick() + ahead).map(drop));
    if is_thorough {
        vm.variables();
        let again = vm.capture();
        assert!(script.restored(&again).0.capture() == again, "what was written is read otherwise");
    }
    true
}

fn pick<'a, T>(items: &'a [T], random: &mut Random) -> Option<&'a T> {
    items.get(random.below(items.len().max(1)))
}

fn spoil(state: &mut ScriptState, random: &mut Random) {
    let frames: Vec<Frame<Saved>> = state.stacks_mut().flat_map(|stack| stack.frames().to_vec()).collect();
    let value = match random.below(7) {
        0 => Saved::Nil,
        1 => Saved::Int(random.below(5) as i64),
        2 => Saved::Float(0.5f64.to_bits()),
        3 => Saved::Str(random.below(9) as u32),
        4 => Saved::Named(random.below(40) as u32),
        _ => Saved::Made(random.below(30) as u32),
    };
    let mut stacks: Vec<&mut Stack<Saved>> = state.stacks_mut().collect();
    let index = random.below(stacks.len());
    let (stack, donor) = (&mut *stacks[index], pick(&frames, random).cloned());
    let failure = [Failure::Error, Failure::Memory, Failure::Handler][random.below(3)];
    let (Stack::Suspended { frames, has_overflowed, .. }, Some(donor), 1..) =
        (&mut *stack, donor.clone(), random.below(30))
    else {
        *stack = match random.below(4) {
            0 => Stack::Dead,
            1 => Stack::New { origin: value, body: value },
            2 => Stack::Failed { traceback: value, failure, error: value, closing: vec![value; random.below(3)] },
            _ => Stack::Suspended { origin: value, frames: donor.into_iter().collect(), has_overflowed: false },
        };
        return;
    };
    let at = random.below(frames.len().max(1));
    match (random.below(40), frames.get_mut(at)) {
        (0..3, _) | (_, None) => frames.insert(at, donor),
        (3..6, _) => drop(frames.remove(at)),
        (6..9, Some(frame)) => *frame = donor,
        (9, _) => *has_overflowed = true,
        (_, Some(frame)) => spoil_frame(frame, (value, failure), random),
    }
}

fn spoil_frame(frame: &mut Frame<Saved>, (value, failure): (Saved, Failure), random: &mut Random) {
    let register = random.below(frame.registers.len() + 1) as u32;
    let toggle = |list: &mut Vec<u32>| match list.binary_search(&register) {
        Ok(index) => drop(list.remove(index)),
        Err(index) => list.insert(index, register),
    };
    match random.below(16) {
        0..4 => frame.registers.get_mut(register as usize).into_iter().for_each(|held| *held = value),
        4 | 5 => toggle(&mut frame.shared),
        6 => toggle(&mut frame.closing),
        7 | 8 => frame.pc = (frame.pc + random.below(41) as u32).saturating_sub(20),
        9 | 10 => {
            frame.pc = random.below(frame.pc as usize + 30) as u32;
            frame.registers.resize((frame.registers.len() + random.below(5)).saturating_sub(2), value);
        }
        11 => (frame.function, frame.hash) = (value, None),
        12 => frame.varargs.resize(random.below(4), value),
        13 => frame.returning = random.below(20) as u32,
        14 => (frame.is_negated, frame.is_tail_call) = (random.below(2) == 0, !frame.is_tail_call),
        _ => {
            frame.recovering = frame.recovering.xor(Some(failure));
            frame.registers.extend([value; 2]);
        }
    }
}
