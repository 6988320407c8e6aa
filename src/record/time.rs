//! Moments as people type and read them: `90`, `1:30`, `t5400`, `m1-5` and `end`.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Record, limits};
use crate::sim::time::clock;
use crate::sim::{TICKS_PER_SECOND, Tick};

/// A moment, which may need a record to become a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Time {
    Tick(Tick),
    /// Marks count from 1, in order of time.
    Mark {
        number: usize,
        offset_ticks: i64,
    },
    End,
}

impl Time {
    /// The tick that this names, whether or not `record` reaches it.
    pub fn tick(self, record: &Record) -> Result<Tick> {
        match self {
            Self::Tick(tick) => Ok(tick),
            Self::End => Ok(record.end()),
            Self::Mark { number, offset_ticks } => {
                let marks = record.marks();
                let mark = number.checked_sub(1).and_then(|index| marks.get(index)).with_context(|| {
                    format!("there is no mark m{number}: the record has {}, which `redoubt info` lists", marks.len())
                })?;
                Ok((i64::from(mark.tick) + offset_ticks).max(record.start().into()) as Tick)
            }
        }
    }

    /// The tick that this names, refused unless `record` covers it.
    pub fn within(self, record: &Record) -> Result<Tick> {
        let tick = self.tick(record)?;
        record.check_covers(tick)?;
        Ok(tick)
    }

    /// Where to stop a battle that has no record yet; `end` is as late as a battle can run.
    pub fn deadline(self) -> Result<Tick> {
        match self {
            Self::Tick(tick) => Ok(tick),
            Self::End => Ok(limits::BATTLE_TICKS),
            Self::Mark { .. } => bail!("a new battle has no marks; give a time such as 90, 1:30 or t5400"),
        }
    }
}

impl FromStr for Time {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().to_ascii_lowercase();
        let time = parse(&text).ok_or_else(|| {
            anyhow!("not a time; write 90 (seconds), 1:30, t5400 (a tick), m1 or m1-5 (a mark, less seconds), or end")
        })?;
        if let Self::Tick(tick) = time {
            ensure!(
                tick <= limits::BATTLE_TICKS,
                "past the limit on a battle's length, {}",
                clock(limits::BATTLE_TICKS)
            );
        }
        Ok(time)
    }
}

fn parse(text: &str) -> Option<Time> {
    if text == "end" {
        return Some(Time::End);
    }
    if let Some(tick) = text.strip_prefix('t') {
        return Some(Time::Tick(tick.parse::<u64>().ok()?.try_into().unwrap_or(Tick::MAX)));
    }
    let Some(mark) = text.strip_prefix('m') else { return parse_clock(text).map(Time::Tick) };
    let (number, offset) = mark.split_at(mark.find(['-', '+']).unwrap_or(mark.len()));
    let offset_ticks = match offset.split_at_checked(1) {
        None => 0,
        Some(("-", seconds)) => -i64::from(parse_clock(seconds)?),
        Some((_, seconds)) => parse_clock(seconds)?.min(limits::BATTLE_TICKS).into(),
    };
    Some(Time::Mark { number: number.parse().ok()?, offset_ticks })
}

/// `[[hours:]minutes:]seconds[.fraction]`, to the nearest tick.
fn parse_clock(text: &str) -> Option<Tick> {
    let parts: Vec<&str> = text.split(':').collect();
    let mut seconds = 0.0;
    for (index, part) in parts.iter().enumerate() {
        let is_last = index + 1 == parts.len();
        let is_plain = part.bytes().all(|byte| byte.is_ascii_digit() || (is_last && byte == b'.'));
        let value: f64 = part.parse().ok()?;
        if !is_plain || index > 2 || (index > 0 && value >= 60.0) {
            return None;
        }
        seconds = seconds * 60.0 + value;
    }
    Some((seconds * f64::from(TICKS_PER_SECOND)).round() as Tick)
}

/// `1:30 (t5412)`: for messages, where a reader may want to go to the very tick.
pub fn moment(tick: Tick) -> String {
    format!("{} (t{tick})", clock(tick))
}
