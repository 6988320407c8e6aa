//! The debugger, `why` and the profiler on the 10-minute duel.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::{Bench, Figure, Scenario, timed};
use crate::balance::percentile;
use crate::debug::{self, Debugger, Listener, Motion, Profile, Thread};
use crate::record::{Playback, Record};
use crate::script::watch::{FrameId, Origin, Page, Scope, Spot};
use crate::sim::{Random, Tick};
use crate::tasks::Finish;

/// One that the top level sets and nothing touches again, one that changes now and then, and a table that often does.
const PATHS: [(&str, &str); 3] = [
    ("a write at the start", "ai1.$module:ai/levels.normal"),
    ("a write late in the battle", "ai1.data.goal"),
    ("a write inside a table", "ai1.data"),
];

struct Silence;

impl Listener for Silence {
    fn print(&mut self, _: &str) {}

    fn interrupts(&mut self, _: Tick) -> bool {
        false
    }
}

pub(super) fn measure(bench: &Bench) -> Result<Vec<Figure>> {
    let record = &bench.recording(Scenario::Duel)?.record;
    let playing = best_of_three(|| Playback::new(record.clone())?.step_to(record.end()))?;
    let mut figures = vec![
        Figure::millis(
            "A step back, with its stack and locals, just opened, p99",
            percentile(&steps_back(record)?, 99),
        )
        .at_most(100.0),
    ];
    for (name, path) in PATHS {
        let time = best_of_three(|| debug::why(record.clone(), path, record.end(), &|| true).finish().map(drop))?;
        figures.push(Figure::ratio(&format!("`why` / playing the record, for {name}"), time, playing).at_most(2.0));
    }
    let profiling = best_of_three(|| Profile::of(record.clone(), 0..=record.end(), &|| ()).map(drop))?;
    figures.push(Figure::ratio("`profile` / playing the record", profiling, playing));
    Ok(figures)
}

fn best_of_three(work: impl Fn() -> Result<()>) -> Result<Duration> {
    let time = |_| {
        let (result, time) = timed(&work);
        result.map(|()| time)
    };
    Ok((0..3).map(time).collect::<Result<Vec<_>>>()?.into_iter().min().unwrap_or_default())
}

/// At each of 100 random ticks a new debugger goes to the tick's first line, and then steps back three times. So a third
/// of the steps cross into another tick, and none has an index to help it or a step to undo.
fn steps_back(record: &Arc<Record>) -> Result<Vec<Duration>> {
    let (mut random, mut times) = (Random::new(1, "steps"), Vec::new());
    let thread = Thread { script: "ai1".into(), coroutine: String::new() };
    let locals = Spot::new(FrameId::default(), Origin::Scope(Scope::Locals));
    for _ in 0..100 {
        let mut debugger = Debugger::new(record.clone())?;
        debugger.jump(10 + random.below(record.end() as usize - 20) as Tick);
        debugger.go(&Motion::In(thread.clone()), &mut Silence)?;
        debugger.forget_steps();
        for _ in 0..3 {
            let from = debugger.stop().at;
            let (stepped, time) = timed(|| {
                debugger.go(&Motion::Back(thread.clone()), &mut Silence)?;
                debugger.look(|halt| halt.scripts[0].look(|look| look.frames(&look.running()).len()))?;
                debugger.look(|halt| halt.scripts[0].look(|look| look.variables(&locals, Page::default())))
            });
            stepped??;
            ensure!(debugger.stop().at < from, "a step back went nowhere");
            times.push(time);
        }
    }
    Ok(times)
}
