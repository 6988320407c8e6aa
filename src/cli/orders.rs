//! `--orders`: a human's orders as JSON Lines, such as `{"tick": 60, "slot": 1, "order": {...}}`.

use std::collections::{HashSet, VecDeque};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::content::{Setup, text};
use crate::record::{StampedOrder, Time};
use crate::sim::{Order, Slot, Tick};

const LIMIT_BYTES: u64 = 64_000_000;
const LINE_BYTES: usize = 2_000;
const FORM: &str = r#"each line is one object, such as {"tick": 60, "slot": 1, "order": {"kind": "surrender"}}"#;

/// The orders of a file that are still to be given, soonest first.
#[derive(Default)]
pub struct Orders(VecDeque<StampedOrder>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"an object such as {"tick": 60, "slot": 1, "order": {...}}"#)]
struct OrderLine {
    tick: Option<Tick>,
    time: Option<Value>,
    slot: Slot,
    order: Order,
}

impl Orders {
    /// Reads `path`, refusing an order for any slot but `humans`.
    pub fn read(path: &Path, humans: &[Slot]) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(LIMIT_BYTES + 1).read_to_end(&mut bytes));
        let count = read.with_context(|| format!("cannot read the orders in {}", path.display()))?;
        ensure!(
            count as u64 <= LIMIT_BYTES,
            "{}: past the limit of {} MB on a file of orders",
            path.display(),
            LIMIT_BYTES / 1_000_000
        );
        let text = text::decode(&bytes);
        let lines = text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty());
        let parse = |(index, line)| parse(line, humans).with_context(|| format!("{}:{}", path.display(), index + 1));
        let mut orders = lines.map(parse).collect::<Result<Vec<_>>>()?;
        orders.sort_by_key(|order| order.tick);
        Ok(Self(orders.into()))
    }

    /// For a battle's human slots. With no file, there are none.
    pub fn for_humans(path: Option<&Path>, setup: &Setup) -> Result<Self> {
        path.map_or(Ok(Self::default()), |path| Self::read(path, &Vec::from_iter(setup.humans())))
    }

    /// The slots that they are for, in the order of their first orders.
    pub fn slots(&self) -> Vec<Slot> {
        let mut seen = HashSet::new();
        self.0.iter().map(|order| order.slot).filter(|&slot| seen.insert(slot)).collect()
    }

    /// The next order stamped `tick` or earlier.
    pub fn next_due(&mut self, tick: Tick) -> Option<StampedOrder> {
        self.0.pop_front_if(|order| order.tick <= tick)
    }

    /// For a battle continued at `tick`: drops the orders before it, and those on it that were `given` already.
    pub fn skip_to<'a>(&mut self, tick: Tick, given: impl Iterator<Item = &'a StampedOrder>) {
        self.0.retain(|order| order.tick >= tick);
        for given in given.filter(|given| given.tick == tick) {
            self.0.pop_front_if(|order| order == given);
        }
    }
}

fn parse(line: &str, humans: &[Slot]) -> Result<StampedOrder> {
    ensure!(line.len() <= LINE_BYTES, "past the limit of {LINE_BYTES} bytes on a line; {FORM}");
    let OrderLine { tick, time, slot, order } = serde_json::from_str(line).map_err(|error| {
        // serde counts lines within this one, which would only mislead.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let remedy = if error.is_data() { String::new() } else { format!("; {FORM}") };
        anyhow!("column {}: {}{remedy}", error.column(), text::reword(cause))
    })?;
    let tick = match (tick, time) {
        (Some(tick), None) => tick,
        (None, Some(time)) => time.as_str().map_or(time.to_string(), str::to_owned).parse::<Time>()?.deadline()?,
        _ => bail!(r#"give either "tick": 60 or "time": "0:01""#),
    };
    ensure!(humans.contains(&slot), "slot {slot} is not played by a human here; add --slot {slot}=human");
    Ok(StampedOrder { tick, slot, order })
}
