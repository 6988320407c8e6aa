//! The first event, variable and part of the world in which a rerun differs from its record.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use super::variables::Watch;
use crate::battle::{Battle, Difference, Line, Report, world_json};
use crate::record::{Live, Playback};
use crate::sim::{Event, Giver, Slot, TICKS_PER_SECOND, Tick, World, limits};

/// The first difference of one sort. Null stands for what one side lacks.
#[derive(Debug, Serialize)]
pub struct First {
    pub tick: Tick,
    /// As `state --path` takes it. An event has none.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
    pub recorded: Value,
    pub now: Value,
}

impl First {
    pub(super) fn new(tick: Tick, Difference { path, left, right }: Difference) -> Self {
        Self { tick, path, recorded: left, now: right }
    }
}

#[derive(Debug, Default, Serialize)]
pub struct Divergences {
    /// An event of the world, a script's error, or a line that is no longer logged.
    pub event: Option<First>,
    pub variable: Option<First>,
    pub world: Option<First>,
}

impl Divergences {
    /// None for a rerun that is exact.
    pub fn tick(&self) -> Option<Tick> {
        [&self.event, &self.variable, &self.world].into_iter().flatten().map(|first| first.tick).min()
    }
}

#[derive(Default)]
pub(super) struct Comparison {
    pub divergences: Divergences,
    /// The scripts whose code is, or has been, other than the record's.
    edited: Vec<Watch>,
    /// How many orders had been given in each battle, as of the last tick.
    orders: Option<[u64; 2]>,
}

impl Comparison {
    /// Compares this script's variables from now on.
    pub fn watch(&mut self, script: &str) {
        if self.edited.iter().all(|watch| watch.script != script) {
            self.edited.push(Watch::new(script.into()));
        }
    }

    /// Compares two battles on one tick, and returns the lines that only the rerun has logged.
    pub fn compare(
        &mut self,
        recorded: &mut Playback,
        live: &mut Live,
        now: Report,
        is_last: bool,
    ) -> Result<Vec<Line>> {
        let (tick, then) = (live.tick(), recorded.take_report());
        let (new_lines, lost_line) = compare_lines(then.lines, now.lines);
        if self.divergences.event.is_none() {
            let new_error = new_lines.iter().find(|line| line.kind == "error");
            let lines = (lost_line.is_some() || new_error.is_some())
                .then(|| [lost_line.as_ref(), new_error.or(new_lines.first())].map(|line| line.map(show_line)));
            let texts = lines.or_else(|| first_event(&then.events, &now.events, &live.world()));
            self.divergences.event = texts.map(|[recorded, now]| First {
                tick,
                path: String::new(),
                recorded: json!(recorded),
                now: json!(now),
            });
        }
        if self.divergences.variable.is_none() {
            let found = self.edited.iter_mut().map(|watch| watch.compare(recorded, live, is_last));
            let found = found.collect::<Result<Vec<_>>>()?;
            self.divergences.variable = found.into_iter().flatten().min_by_key(|first| first.tick);
        }
        if self.divergences.world.is_none() && self.may_have_diverged(recorded.battle(), live.battle()) {
            let [then, now] = [recorded.world(), live.world()].map(|world| json!({ "world": world_json(&world) }));
            self.divergences.world = telling_difference(then, now).map(|difference| First::new(tick, difference));
        }
        Ok(new_lines)
    }

    /// Scripts reach the world only through orders, so it need not be hashed on most ticks.
    fn may_have_diverged(&mut self, recorded: &Battle, live: &Battle) -> bool {
        let orders = Some([recorded, live].map(|battle| orders_given(&battle.world())));
        let is_due =
            std::mem::replace(&mut self.orders, orders) != orders || live.tick().is_multiple_of(TICKS_PER_SECOND);
        is_due && recorded.world_hash() != live.world_hash()
    }
}

fn orders_given(world: &World) -> u64 {
    let players = Slot::all().flat_map(|slot| [Giver::Player(slot), Giver::Builder(slot)]);
    players.chain((0..limits::MISSION_SCRIPTS as u8).map(Giver::Mission)).map(|giver| world.next_id(giver).0).sum()
}

/// The counts of orders, the random stream and waiting events follow from other differences, so they come last.
fn telling_difference(mut then: Value, mut now: Value) -> Option<Difference> {
    let any = Difference::between(&then, &now);
    for world in [&mut then["world"], &mut now["world"]].into_iter().filter_map(Value::as_object_mut) {
        world.retain(|key, _| !["orders", "random", "events"].contains(&key.as_str()));
    }
    Difference::between(&then, &now).or(any)
}

/// The lines that only the rerun has, and the first that only the record has. Adding a `log` changes nothing.
fn compare_lines(then: Vec<Line>, now: Vec<Line>) -> (Vec<Line>, Option<Line>) {
    let is_spoken = |line: &Line| ["log", "error"].contains(&line.kind);
    // An error's text holds line numbers, which any edit may move.
    let same =
        |a: &Line, b: &Line| (&a.source, a.kind) == (&b.source, b.kind) && (a.kind == "error" || a.text == b.text);
    let mut then = then.into_iter().filter(is_spoken).peekable();
    let new = now.into_iter().filter(is_spoken).filter(|line| then.next_if(|old| same(old, line)).is_none()).collect();
    (new, then.next())
}

fn show_line(line: &Line) -> String {
    format!("{} {}: {}", line.source, line.kind, line.text.lines().next().unwrap_or_default())
}

fn first_event(then: &[Event], now: &[Event], world: &World) -> Option<[Option<String>; 2]> {
    let index = (0..then.len().max(now.len())).find(|&index| then.get(index) != now.get(index))?;
    Some(
        [then, now]
            .map(|events| events.get(index).map(|event| format!("{}: {}", event.kind.name(), world.describe(event)))),
    )
}
