//! Counts the instructions that each function of each script is charged, exactly.
//!
//! A function pays for the built-in ones that it calls. What the game spends on calling a script belongs to none.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::replayer::Replayer;
use crate::record::Record;
use crate::script::watch::{
    Function, FunctionKey, Look, Position, STEPS_PER_INSTRUCTION, Sight, Sort, Subject, Wanted, Watcher,
};
use crate::sim::Tick;

const DEAREST_TICKS: usize = 5;
/// Of a deeper stack, only the innermost calls are kept.
const MOST_DEPTH: usize = 64;
/// Once there are so many different stacks, a new one is kept without its callers.
const MOST_STACKS: usize = 200_000;

#[derive(Clone, Debug, Serialize)]
pub struct Cost {
    pub script: String,
    #[serde(flatten)]
    pub function: Function,
    pub calls: u64,
    /// Its own.
    pub instructions: u64,
    pub dearest_tick: Tick,
    pub most_in_a_tick: u64,
}

pub struct DearTick {
    pub tick: Tick,
    /// Of all functions.
    pub instructions: u64,
    /// The function that had the most, by its place, and how many.
    pub dearest: (usize, u64),
}

/// A function, as called by way of some others. The root of a script's has neither.
pub(super) struct Stack {
    pub script: usize,
    /// The places of its caller's stack and of its function.
    pub inner: Option<(usize, usize)>,
    steps: u64,
}

#[derive(Default)]
pub struct Profile {
    pub(super) scripts: Vec<String>,
    /// In the order that they were met.
    pub functions: Vec<Cost>,
    /// Dearest first.
    pub ticks: Vec<DearTick>,
    pub(super) stacks: Vec<Stack>,
    pub warnings: Vec<String>,
}

impl Stack {
    pub fn instructions(&self) -> u64 {
        whole(self.steps)
    }
}

fn whole(steps: u64) -> u64 {
    steps / STEPS_PER_INSTRUCTION as u64
}

impl Profile {
    /// Of the steps that lead to those ticks. `progress` is called after each.
    pub fn of(record: Arc<Record>, ticks: RangeInclusive<Tick>, progress: &dyn Fn()) -> Result<Self> {
        let (mut replayer, mut profiler) = (Replayer::new(record)?, Profiler::default());
        for tick in ticks {
            replayer.play(tick, &mut profiler)?;
            profiler.end_tick(tick);
            progress();
        }
        Ok(Self { warnings: replayer.playback().take_warnings(), ..profiler.profile })
    }

    pub fn dearest_first(&self) -> Vec<&Cost> {
        let mut costs: Vec<&Cost> = self.functions.iter().collect();
        costs.sort_by_key(|cost| Reverse(cost.instructions));
        costs
    }
}

#[derive(Default)]
struct Profiler {
    profile: Profile,
    /// In the order of the profile's scripts.
    known: Vec<KnownScript>,
    places: FxHashMap<(usize, Function), usize>,
    /// By a caller's stack and a function.
    stacks: FxHashMap<(usize, usize), usize>,
    /// For each function, in all; and for some, in this tick.
    steps: Vec<u64>,
    steps_in_tick: FxHashMap<usize, u64>,
    script: usize,
    stack: usize,
    /// What the callback had left at its first instruction, and at the last switch.
    left: Option<(i64, i64)>,
}

struct KnownScript {
    vm: Subject,
    /// Of that VM's functions.
    places: FxHashMap<FunctionKey, usize>,
    root_stack: usize,
}

impl Profiler {
    fn bill(&mut self, steps: i64) {
        let (stack, steps) = (&mut self.profile.stacks[self.stack], steps.max(0) as u64);
        stack.steps += steps;
        if let Some((_, function)) = stack.inner {
            *self.steps_in_tick.entry(function).or_default() += steps;
        }
    }

    /// The place of the function that is so deep in the running thread.
    fn function(&mut self, look: Look, key: FunctionKey, depth: usize) -> Option<usize> {
        if let Some(&place) = self.known[self.script].places.get(&key) {
            return Some(place);
        }
        let function = look.function(depth)?;
        let place = *self.places.entry((self.script, function.clone())).or_insert(self.steps.len());
        if place == self.steps.len() {
            let script = self.profile.scripts[self.script].clone();
            let cost = Cost { script, function, calls: 0, instructions: 0, dearest_tick: 0, most_in_a_tick: 0 };
            self.profile.functions.push(cost);
            self.steps.push(0);
        }
        self.known[self.script].places.insert(key, place);
        Some(place)
    }

    fn stack(&mut self, outer: usize, function: usize) -> usize {
        let (root, stacks) = (self.known[self.script].root_stack, &mut self.profile.stacks);
        let is_full = stacks.len() >= MOST_STACKS && !self.stacks.contains_key(&(outer, function));
        let inner = (if is_full { root } else { outer }, function);
        *self.stacks.entry(inner).or_insert_with(|| {
            stacks.push(Stack { script: self.script, inner: Some(inner), steps: 0 });
            stacks.len() - 1
        })
    }

    fn end_tick(&mut self, tick: Tick) {
        let Profile { functions, ticks, .. } = &mut self.profile;
        let mut dear = DearTick { tick, instructions: 0, dearest: (0, 0) };
        for (place, steps) in self.steps_in_tick.drain() {
            let (cost, instructions) = (&mut functions[place], whole(steps));
            self.steps[place] += steps;
            cost.instructions = whole(self.steps[place]);
            if instructions > cost.most_in_a_tick {
                (cost.dearest_tick, cost.most_in_a_tick) = (tick, instructions);
            }
            dear.instructions += instructions;
            dear.dearest =
                std::cmp::max_by_key(dear.dearest, (place, instructions), |&(place, most)| (most, Reverse(place)));
        }
        if dear.instructions > 0 {
            ticks.insert(ticks.partition_point(|other| other.instructions >= dear.instructions), dear);
            ticks.truncate(DEAREST_TICKS);
        }
    }
}

impl Watcher for Profiler {
    fn begin(&mut self, script: &Subject, _: Position) -> Wanted {
        let Profile { scripts, stacks, .. } = &mut self.profile;
        self.script = scripts.iter().position(|name| name == script.name()).unwrap_or_else(|| {
            self.known.push(KnownScript { vm: script.clone(), places: FxHashMap::default(), root_stack: stacks.len() });
            stacks.push(Stack { script: scripts.len(), inner: None, steps: 0 });
            scripts.push(script.name().into());
            scripts.len() - 1
        });
        let known = &mut self.known[self.script];
        if !known.vm.is_same(script) {
            known.vm = script.clone();
            known.places.clear();
        }
        self.stack = known.root_stack;
        self.left = None;
        Wanted::of(&[Sort::Switch])
    }

    fn see(&mut self, sight: &Sight) {
        let left = sight.steps_left();
        let (first, last) = self.left.unwrap_or((left, left));
        self.bill(last - left);
        self.left = Some((first, left));

        let keys: Vec<_> = sight.look.function_keys().take(MOST_DEPTH).collect();
        self.stack = self.known[self.script].root_stack;
        for (depth, key) in keys.into_iter().enumerate().rev() {
            if let Some(function) = key.and_then(|key| self.function(sight.look, key, depth)) {
                self.stack = self.stack(self.stack, function);
                self.profile.functions[function].calls += u64::from(depth == 0 && sight.is_entry());
            }
        }
    }

    fn end(&mut self, instructions: u64) {
        let billed = self.left.map_or(0, |(first, last)| first - last);
        self.bill(instructions as i64 * STEPS_PER_INSTRUCTION - billed);
    }
}
