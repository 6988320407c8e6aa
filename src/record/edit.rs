//! New records from old: a clip, a compact record and its expansion, and a file changed in place.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::entry::{CameraSample, Entry};
use super::ledger::Ledger;
use super::verify::play;
use super::{Anchor, Desync, FILE_KIND, Flaw, Playback, Progress, Record, StoredKeyframe, WorldHash, moment, report};
use crate::files::Claim;
use crate::sim::{TICKS_PER_SECOND, Tick};
use crate::tasks;

const TICKS_PER_MINUTE: Tick = 60 * TICKS_PER_SECOND;

impl Record {
    /// The stretch from `from` to `to` as a record of its own. It keeps the battle's clock.
    pub fn clip(&self, from: Tick, to: Tick) -> Result<Self> {
        self.check_covers(from)?;
        self.check_covers(to)?;
        ensure!(from < to, "a clip must end after it begins, but runs from {} to {}", moment(from), moment(to));
        let mut playback = Playback::at(Arc::new(self.clone()), from)?;
        let opening = match self.keyframes[0].anchor.as_deref() {
            Some(anchor) if from == self.start() => Anchor { lost_from: None, ..anchor.clone() },
            _ => Anchor { reason: "the clip begins".into(), ..Anchor::default() },
        };
        let mut clip = self.filtered(|entry| match entry {
            Entry::Keyframe(keyframe) => (from + 1..=to).contains(&keyframe.tick),
            _ => (from..=to).contains(&entry.tick()),
        });
        clip.keyframes.insert(0, playback.store_to_write()?.anchored(opening));
        // A camera that stood still has no sample in the clip.
        let still = self.camera.iter().rfind(|sample| sample.tick < from);
        clip.camera.splice(..0, still.map(|&sample| CameraSample { tick: from, ..sample }));
        clip.picture = self.picture.clone();
        clip.header.after_win = self.holds_a_win();
        playback.seek(to)?;
        clip.end_as(&mut playback)?;
        Ok(clip)
    }

    /// Without the keyframes that playing rebuilds exactly, and with one hash a minute and no camera.
    pub async fn compact(&self, progress: Progress<'_>) -> Result<Self> {
        let mut playback = Playback::new(Arc::new(self.clone()))?;
        play(&mut playback, self.end, progress).await?;
        playback.play_out()?;
        let desyncs = playback.desyncs();
        let unmatched = |tick: Tick| {
            let covers = |desync: &Desync| desync.adopted.as_ref().is_none_or(|(until, _)| tick <= *until);
            desyncs.iter().any(|desync| desync.tick <= tick && covers(desync))
        };
        let mut compact = self.clone();
        compact.keyframes.retain(|keyframe| keyframe.anchor.is_some() || unmatched(keyframe.tick));
        compact.hashes.retain(|at| at.tick.is_multiple_of(TICKS_PER_MINUTE) || unmatched(at.tick));
        compact.camera.clear();
        compact.is_compact = true;
        if self.final_hash.is_none() {
            compact.end_as(&mut playback)?;
        }
        Ok(compact)
    }

    /// With all its keyframes, hashes and big events again. Fails unless it plays as recorded.
    pub async fn expand(&self, progress: Progress<'_>) -> Result<Self> {
        self.expand_while(&|ticks| {
            progress(ticks);
            Ok(())
        })
        .await
    }

    /// The same, but it stops at an error from `go_on`, which is told of the progress.
    pub async fn expand_while(&self, go_on: &dyn Fn(Tick) -> Result<()>) -> Result<Self> {
        let mut playback = Playback::new(Arc::new(self.clone()))?;
        let kept: HashSet<Tick> = self.keyframes.iter().map(|keyframe| keyframe.tick).collect();
        let mut full = Self { hashes: Vec::new(), highlights: Vec::new(), is_compact: false, ..self.clone() };
        full.keyframes[0].state = playback.store_to_write()?.state;
        let (_, mut ledger) = Ledger::thin(&full, |_| true);
        while playback.step()? {
            tasks::pause().await;
            let tick = playback.tick();
            let report = playback.take_report();
            let highlights = report::highlights(&report, &playback.world());
            let mut entries: Vec<Entry> = highlights.into_iter().map(Entry::Highlight).collect();
            if playback.battle().keyframe_due() && !kept.contains(&tick) {
                entries.extend(playback.store_in(&mut ledger).inspect(StoredKeyframe::pack).map(Entry::Keyframe));
            }
            if tick.is_multiple_of(TICKS_PER_SECOND) {
                entries.push(Entry::Hash(WorldHash { tick, hash: playback.battle().world_hash() }));
                go_on(TICKS_PER_SECOND)?;
            }
            for entry in entries.into_iter().filter(|entry| ledger.admit(entry)) {
                full.push(entry);
            }
        }
        playback.play_out()?;
        if let Some(desync) = playback.desyncs().first() {
            bail!("{desync}; it was recorded by Redoubt {}", self.build());
        }
        full.keyframes.sort_by_key(|keyframe| keyframe.tick);
        Ok(full)
    }

    /// Changes the record at `path`, such as to add or release a mark, through a new file and a rename.
    /// One that was cut short is closed on the way. One that is damaged or being written is refused.
    pub fn edit(path: &Path, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let claim = Claim::to_change(path, FILE_KIND)?;
        let mut record = Self::open_to_change(path)?;
        change(&mut record)?;
        record.write_to(claim)
    }

    /// The record at `path` as it would be written back.
    pub(super) fn open_to_change(path: &Path) -> Result<Self> {
        let mut record = Self::open(path)?;
        if let Some(damage) = record.file_flaws.iter().find(|flaw| matches!(flaw, Flaw::Damaged { .. })) {
            bail!("{}: {damage}, so it is left as it is; `redoubt clip` copies what remains", path.display());
        }
        if record.final_hash.is_none() {
            let mut playback = Playback::at(Arc::new(record.clone()), record.end)?;
            record.end_as(&mut playback)?;
        }
        Ok(record)
    }

    /// Ends where `playback` stands.
    fn end_as(&mut self, playback: &mut Playback) -> Result<()> {
        playback.give_orders()?;
        self.end = playback.tick();
        self.final_hash = Some(playback.hash());
        self.outcome = playback.world().outcome().cloned();
        Ok(())
    }
}
