//! Plays a battle beside twins that are restored from its keyframes, and finds the first desync.

mod remarks;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

pub use self::remarks::{Remarks, Step, Waiting};
use crate::battle::{Battle, Difference, Keyframe, Line, Mode, Report, first_difference};
use crate::content::Setup;
use crate::record::{Progress, StampedOrder};
use crate::sim::{Outcome, TICKS_PER_SECOND, Tick};

/// The second twin is restored here, or half-way through a shorter check: late enough for scripts to have some state.
const ONCE_AT: Tick = 5 * TICKS_PER_SECOND;

pub struct Check {
    pub setup: Arc<Setup>,
    /// Soonest first.
    pub orders: Vec<StampedOrder>,
    pub until: Tick,
    /// Whether the first twin is restored at every tick, and not only at keyframes.
    pub every_tick: bool,
}

pub struct Findings {
    pub tick: Tick,
    pub hash: u64,
    pub outcome: Option<Outcome>,
    pub restores: usize,
    /// The errors that stopped scripts.
    pub errors: Vec<Line>,
    pub desync: Option<Desync>,
    pub remarks: Remarks,
}

impl Findings {
    pub fn passed(&self) -> bool {
        self.desync.is_none() && self.errors.is_empty()
    }
}

/// In the difference, the battle itself is on the left and the twin on the right.
#[derive(Debug, Serialize)]
pub struct Desync {
    pub tick: Tick,
    /// When the twin had last been restored.
    pub restored_at: Tick,
    #[serde(flatten)]
    pub difference: Difference,
}

type Restore<'a> = &'a dyn Fn(Arc<Setup>, &[u8]) -> Result<Battle>;

impl Check {
    pub fn run(&self, progress: Progress) -> Result<Findings> {
        self.run_with(&restore, progress)
    }

    /// Comparing costs far more than a step, so it is done at keyframes. After a desync, the battle is played again
    /// with a comparison on every tick since the last that agreed.
    fn run_with(&self, restore: Restore, progress: Progress) -> Result<Findings> {
        let mut first = Trial::start(self, restore, Tick::MAX)?;
        let findings = first.play(progress);
        if findings.desync.as_ref().is_none_or(|desync| desync.tick <= first.agreed_at + 1) {
            return Ok(findings);
        }
        let closer = Trial::start(self, restore, first.agreed_at)?.play(&|_| {});
        Ok(if closer.desync.is_some() { closer } else { findings })
    }
}

/// One playing of the battle.
struct Trial<'a> {
    check: &'a Check,
    restore: Restore<'a>,
    compare_every_tick_from: Tick,
    battle: Battle,
    /// One that is restored again and again, and one that is restored once and left to drift.
    twins: [Option<Twin>; 2],
    agreed_at: Tick,
    restores: usize,
    errors: Vec<Line>,
    remarks: Remarks,
}

struct Twin {
    battle: Battle,
    restored_at: Tick,
}

impl<'a> Trial<'a> {
    fn start(check: &'a Check, restore: Restore<'a>, compare_every_tick_from: Tick) -> Result<Self> {
        let mut battle = Battle::start(check.setup.clone())?;
        Ok(Self {
            remarks: Remarks::new(&mut battle),
            check,
            restore,
            compare_every_tick_from,
            battle,
            twins: [None, None],
            agreed_at: 0,
            restores: 0,
            errors: Vec::new(),
        })
    }

    fn play(&mut self, progress: Progress) -> Findings {
        let mut desync = self.arrive();
        while desync.is_none() && !self.is_over() {
            step(&mut self.battle, &self.check.orders);
            desync = self.arrive();
            progress(1);
        }
        self.remarks.finish(&mut self.battle);
        Findings {
            tick: self.battle.tick(),
            hash: self.battle.hash(),
            outcome: self.battle.world().outcome().cloned(),
            restores: self.restores,
            errors: std::mem::take(&mut self.errors),
            desync,
            remarks: std::mem::take(&mut self.remarks),
        }
    }

    fn is_over(&self) -> bool {
        self.battle.tick() >= self.check.until || self.battle.world().outcome().is_some()
    }

    /// Brings the twins to the battle's tick, compares them with it, and restores those that are due.
    fn arrive(&mut self) -> Option<Desync> {
        let (tick, report) = (self.battle.tick(), self.battle.take_report());
        self.errors.extend(report.lines.iter().filter(|line| line.kind == "error").cloned());
        for line in &report.lines {
            self.remarks.hear(line);
        }
        for event in &report.events {
            self.remarks.see(event);
        }
        // A stop for memory or time cannot be played again. A record holds an anchor there, and the twins take it too.
        let is_anchor = self.battle.needs_anchor();
        let is_keyframe = is_anchor || self.check.every_tick || self.battle.keyframe_due() || self.is_over();
        let is_due = [is_keyframe, tick == ONCE_AT.min(self.check.until / 2) || is_anchor && self.twins[1].is_some()];
        let is_compared = is_due.contains(&true) || tick >= self.compare_every_tick_from;
        let keyframe = is_compared.then(|| self.battle.capture().encode());

        for twin in self.twins.iter_mut().flatten().filter(|_| !is_anchor) {
            step(&mut twin.battle, &self.check.orders);
            let heard = twin.battle.take_report();
            if heard != report || keyframe.as_ref().is_some_and(|keyframe| !twin.holds(keyframe)) {
                let difference = first_difference(&mut self.battle, &mut twin.battle);
                return Some(twin.desync(difference.unwrap_or_else(|| report_difference(&report, &heard))));
            }
        }
        let keyframe = keyframe?;
        self.agreed_at = tick;
        (0..is_due.len()).filter(|&twin| is_due[twin]).find_map(|twin| self.restore_twin(twin, &keyframe))
    }

    fn restore_twin(&mut self, index: usize, keyframe: &[u8]) -> Option<Desync> {
        let tick = self.battle.tick();
        let twin = match (self.restore)(self.check.setup.clone(), keyframe) {
            Ok(battle) => self.twins[index].insert(Twin { battle, restored_at: tick }),
            Err(error) => {
                let difference = Difference {
                    path: "keyframe".into(),
                    left: "saved".into(),
                    right: format!("refused: {error:#}").into(),
                };
                return Some(Desync { tick, restored_at: tick, difference });
            }
        };
        self.restores += 1;
        if twin.holds(keyframe) {
            return None;
        }
        first_difference(&mut self.battle, &mut twin.battle).map(|difference| twin.desync(difference))
    }
}

impl Twin {
    fn holds(&mut self, keyframe: &[u8]) -> bool {
        self.battle.capture().encode() == keyframe
    }

    fn desync(&self, difference: Difference) -> Desync {
        Desync { tick: self.battle.tick(), restored_at: self.restored_at, difference }
    }
}

fn restore(setup: Arc<Setup>, keyframe: &[u8]) -> Result<Battle> {
    Battle::restore(setup, &Keyframe::decode(keyframe)?, Mode::Playback)
}

fn step(battle: &mut Battle, orders: &[StampedOrder]) {
    let tick = battle.tick();
    let due = orders[orders.partition_point(|order| order.tick < tick)..].iter().take_while(|order| order.tick == tick);
    for stamped in due {
        // A refusal is an event, and is compared with the rest.
        let _ = battle.order(stamped.slot, &stamped.order);
    }
    battle.step();
}

/// For battles whose states agree, but that logged or reported something else on this tick.
fn report_difference(ours: &Report, theirs: &Report) -> Difference {
    let [left, right] = [ours, theirs].map(|report| {
        let log: Vec<String> = report.lines.iter().map(|line| format!("{}: {}", line.source, line.text)).collect();
        json!({ "log": log, "events": report.events })
    });
    Difference::between(&left, &right).unwrap_or(Difference {
        path: "events".into(),
        left: Value::Null,
        right: Value::Null,
    })
}
