//! Steps forwards and back.

use std::collections::BTreeSet;

use super::{Printed, TANGLE, breakpoint, record};
use crate::debug::{Debugger, Motion, Thread};
use crate::script::watch::{FrameId, Look, Origin, Page, Position, Scope, Spot};
use crate::sim::{Random, Tick};

/// All that an editor could show of the stop's script.
#[derive(Debug, PartialEq)]
struct Seen {
    at: Position,
    thread: Thread,
    lines: Vec<String>,
}

fn see(debugger: &mut Debugger, script: &str) -> Seen {
    let everything = |look: Look| {
        let mut lines = Vec::new();
        unfold(look, &Spot::new(FrameId::default(), Origin::Scope(Scope::Globals)), 2, &mut lines);
        for thread in [String::new()].into_iter().chain(look.coroutines()) {
            for (depth, frame) in look.frames(&thread).iter().enumerate() {
                lines.push(format!("{thread}: {}", frame.place));
                for scope in [Scope::Locals, Scope::Upvalues] {
                    unfold(
                        look,
                        &Spot::new(FrameId { thread: thread.clone(), depth }, Origin::Scope(scope)),
                        1,
                        &mut lines,
                    );
                }
            }
        }
        (Thread { script: script.into(), coroutine: look.running() }, lines)
    };
    let (thread, lines) = debugger.look(|halt| halt.script(script).unwrap().look(everything)).unwrap();
    Seen { at: debugger.stop().at, thread, lines }
}

fn unfold(look: Look, spot: &Spot, depth: usize, lines: &mut Vec<String>) {
    for variable in look.variables(spot, Page::default()).unwrap() {
        lines.push(format!("{} = {}", variable.name, variable.value));
        variable.spot.iter().filter(|_| depth > 1).for_each(|inner| unfold(look, inner, depth - 1, lines));
    }
}

#[test]
fn from_any_stop_n_steps_forward_and_n_back_give_the_same_place_and_variables() {
    let record = record(TANGLE, 1_300);
    let (mut keyframes_crossed, mut coroutines) = (0, BTreeSet::new());
    for seed in 0..24 {
        let mut random = Random::new(seed, "steps");
        let mut debugger = Debugger::new(record.clone()).unwrap();
        let go = |debugger: &mut Debugger, motion: Motion| debugger.go(&motion, &mut Printed::default()).unwrap();
        let script = if seed % 6 == 5 { "ai1" } else { "mission" };
        let main = Thread { script: script.into(), coroutine: String::new() };
        // Most begin just before a keyframe.
        match seed % 4 {
            0 if seed > 0 => debugger.jump(random.below(1_200) as Tick),
            0 => {}
            _ => debugger.jump(600 * (1 + random.below(2) as Tick) - 1 - random.below(2) as Tick),
        }
        (0..=random.below(30)).for_each(|_| go(&mut debugger, Motion::In(main.clone())));

        // Half of them step line by line and forget the way, so that each step back must find its line afresh.
        // The others mix every kind of step, among breakpoints.
        let is_mixed = seed % 8 >= 4;
        if is_mixed {
            let breakpoint =
                breakpoint(&debugger, [1 + random.below(45) as u32].into_iter().filter(|_| script == "mission"));
            debugger.breakpoints.all.push(breakpoint);
            debugger.breakpoints.on_any_error = script == "mission";
        }
        let mut way = vec![see(&mut debugger, script)];
        for _ in 0..1 + random.below(60) {
            let motions = [Motion::In, Motion::Over, Motion::Out];
            let motion = motions[if is_mixed { random.below(3) } else { 0 }];
            go(&mut debugger, motion(way[way.len() - 1].thread.clone()));
            way.push(see(&mut debugger, script));
        }
        assert!(way.is_sorted_by(|one, next| one.at < next.at || next.at.tick == 1_300), "seed {seed}");
        keyframes_crossed += u32::from(way[0].at.tick.div_ceil(600) < way[way.len() - 1].at.tick.div_ceil(600));
        coroutines.extend(way.iter().map(|seen| seen.thread.coroutine.clone()));
        if !is_mixed {
            debugger.forget_steps();
        }
        for expected in way.iter().rev().skip(1) {
            go(&mut debugger, Motion::Back(main.clone()));
            assert_eq!(&see(&mut debugger, script), expected, "seed {seed}");
        }
    }
    assert!(keyframes_crossed >= 6 && coroutines.len() >= 4, "{keyframes_crossed} {coroutines:?}");
}

#[test]
fn stretches_cover_each_tick_once() {
    let record = record("", 2_500);
    let replayer = crate::debug::replayer::Replayer::new(record).unwrap();
    for (last, lengths) in
        [0, 1, 2, 599, 600, 601, 2_500].into_iter().flat_map(|last| [(last, &[][..]), (last, &[1, 30, 180])])
    {
        let ticks: Vec<Tick> = replayer.stretches(last, lengths).into_iter().rev().flatten().collect();
        assert_eq!(ticks, Vec::from_iter(0..=last));
    }
}

#[test]
fn a_step_over_a_tail_call_does_not_go_into_it() {
    let script = "local function inner()\n  return 1\nend\nlocal function outer()\n  return inner()\nend\n\
                  function on_tick()\n  outer()\n  return inner()\nend";
    let mut debugger = Debugger::new(record(script, 3)).unwrap();
    debugger.jump(1);
    let main = Thread { script: "mission".into(), coroutine: String::new() };
    let lines = [Motion::In, Motion::In, Motion::Over, Motion::Over].map(|motion| {
        debugger.go(&motion(main.clone()), &mut Printed::default()).unwrap();
        let line = debugger.look(|halt| halt.scripts[0].look(|look| look.stack()[0].line)).unwrap();
        (debugger.stop().at.tick, line)
    });
    assert_eq!(lines, [(2, 8), (2, 5), (2, 9), (3, 8)]);
}
