//! The last write to a variable that only tables lead to, found by following every write.

use anyhow::Result;
use serde_json::Value;

use super::{Inquiry, Write};
use crate::battle::Probe;
use crate::script::watch::{Address, Position, Sight, Subject, Tracker, Wanted, Watcher};
use crate::sim::Tick;

#[derive(Clone, PartialEq)]
enum Found {
    At(Position),
    /// The script went on in another VM, which had another value.
    Outside(Box<Write>),
}

impl Inquiry<'_> {
    /// In any of these scripts.
    pub(super) async fn by_tracking(&mut self, quarries: &[(String, Address)]) -> Result<Option<Write>> {
        let (mut write, mut change) = (None, None);
        for stretch in self.replayer.stretches(self.at, &[]) {
            let mut scripts = self.before(*stretch.start()).await?.map(|battle| battle.subjects()).unwrap_or_default();
            let mut hunt = Hunt::new(quarries, None);
            for tick in stretch {
                self.play(tick, &mut hunt).await?;
                let before = std::mem::replace(&mut scripts, self.replayer.playback().battle().subjects());
                if !matches!(hunt.change, Some(Found::At(at)) if at.tick == tick)
                    && let Some(write) = quarries.iter().find_map(|quarry| across(tick, quarry, [&before, &scripts]))
                {
                    hunt.change = Some(Found::Outside(Box::new(write)));
                    hunt.write.clone_from(&hunt.change);
                }
            }
            (write, change) = (write.or(hunt.write), hunt.change);
            if change.is_some() {
                break;
            }
        }
        let change =
            self.explain(quarries, change.filter(|change| Some(change) != write.as_ref())).await?.map(Box::new);
        Ok(self.explain(quarries, write).await?.map(|write| Write { change, ..write }))
    }

    async fn explain(&mut self, quarries: &[(String, Address)], found: Option<Found>) -> Result<Option<Write>> {
        Ok(match found {
            Some(Found::At(at)) => {
                let mut hunt = Hunt::new(quarries, Some(at));
                self.play(at.tick, &mut hunt).await?;
                hunt.explained
            }
            Some(Found::Outside(write)) => Some(*write),
            None => None,
        })
    }
}

/// The change that a step has brought by giving the script another VM, or its first.
fn across(tick: Tick, (name, address): &(String, Address), sides: [&[Subject]; 2]) -> Option<Write> {
    let sides = sides.map(|scripts| scripts.iter().find(|script| script.name() == name));
    if sides[0].zip(sides[1]).is_some_and(|(before, after)| before.is_same(after)) {
        return None;
    }
    let values = sides.map(|script| script.map_or(Value::Null, |script| script.look(|look| look.read(address))));
    (!Probe::is_same(&values[0], &values[1])).then(|| Write::new(tick, name, values, Vec::new()))
}

/// Notes the last write, and the last that changed the variable.
struct Hunt<'a> {
    trackers: Vec<(&'a str, Tracker)>,
    /// Among them, that of the script that is running.
    current: usize,
    write: Option<Found>,
    change: Option<Found>,
    to_explain: Option<Position>,
    explained: Option<Write>,
}

impl<'a> Hunt<'a> {
    fn new(quarries: &'a [(String, Address)], to_explain: Option<Position>) -> Self {
        let trackers = quarries.iter().map(|(name, address)| (name.as_str(), Tracker::new(address.clone()))).collect();
        Self { trackers, current: 0, write: None, change: None, to_explain, explained: None }
    }
}

impl Watcher for Hunt<'_> {
    fn begin(&mut self, script: &Subject, _: Position) -> Wanted {
        let Some(place) = self.trackers.iter().position(|(name, _)| *name == script.name()) else {
            return Wanted::default();
        };
        self.current = place;
        Wanted::of(self.trackers[place].1.begin(script))
    }

    fn see(&mut self, sight: &Sight) {
        let (script, tracker) = &mut self.trackers[self.current];
        let Some(has_changed) = tracker.see(sight) else { return };
        self.write = Some(Found::At(sight.at));
        if has_changed {
            self.change = Some(Found::At(sight.at));
        }
        if self.to_explain == Some(sight.at) {
            self.explained = Some(Write::new(sight.at.tick, script, tracker.values(sight), sight.look.stack()));
        }
    }
}
