//! Hot reload: saving a script, a picture or a sound swaps it into the battle that is being played.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::{Swap, take};
use crate::author::rerun::Rerun;
use crate::battle;
use crate::content::art::Sort;
use crate::content::{Folder, Request, Setup, Sources};
use crate::files::resolved;
use crate::record::Live;
use crate::sim::Tick;

/// An editor saves in several steps, so the files must have been left alone for this long.
const QUIET: Duration = Duration::from_millis(150);

pub struct HotReload {
    sources: Sources,
    watcher: RecommendedWatcher,
    changes: Receiver<()>,
    changed_at: Option<Instant>,
    /// Why the last edit could not be taken.
    refusal: Option<String>,
    /// The problem that the player has chosen to play on with.
    waived: Option<String>,
    /// The tick that it offers to go back to, since the last edit left a coroutine in old code.
    pub offer: Option<Tick>,
}

impl HotReload {
    /// None if all of the battle's code is shipped, and in a browser, where no other program can edit it.
    pub fn new(request: &Request, setup: &Setup) -> Result<Option<Self>> {
        let sources = Sources::of(request)?;
        if cfg!(web) || sources.mission.is_none() && sources.scripts.is_empty() {
            return Ok(None);
        }
        let (sender, changes) = channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let is_source = |path: &PathBuf| {
                let is_text = |end: &OsStr| end.eq_ignore_ascii_case("lua") || end.eq_ignore_ascii_case("toml");
                path.extension().is_some_and(is_text) || Sort::of(&path.to_string_lossy()).is_some()
            };
            if event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(is_source)) {
                // Nobody listens once the battle is closed.
                let _ = sender.send(());
            }
        });
        let watcher = watcher.context("cannot watch the scripts for changes")?;
        let mut watch = Self { sources, watcher, changes, changed_at: None, refusal: None, waived: None, offer: None };
        watch.follow(setup).context("cannot watch the scripts for changes")?;
        Ok(Some(watch))
    }

    /// A lone script may lie in a large folder, so only those that hold its modules are watched with it.
    fn follow(&mut self, setup: &Setup) -> notify::Result<()> {
        let with_campaign = |own: &PathBuf| Folder::Disk(own.clone()).campaign().map_or(own.clone(), |it| it.address());
        let mission = self.sources.mission.as_ref().map(with_campaign);
        let (whole, scripts): (Vec<_>, Vec<_>) =
            mission.iter().chain(&self.sources.scripts).partition(|path| path.is_dir());
        for folder in &whole {
            self.watcher.watch(folder, RecursiveMode::Recursive)?;
        }
        let programs = setup.scripts.iter().map(|script| &script.program).chain(setup.ais.values());
        let files: Vec<&String> = programs.flat_map(|program| program.files.keys()).collect();
        let beside = |script: &PathBuf| -> Vec<PathBuf> {
            let script = Path::new(".").join(script);
            files.iter().filter_map(|file| resolved(script.with_file_name(file).parent()?).ok()).collect()
        };
        let watched: Vec<PathBuf> = whole.iter().filter_map(|folder| resolved(folder).ok()).collect();
        let folders: BTreeSet<PathBuf> = scripts.into_iter().flat_map(beside).collect();
        let mut others = folders.iter().filter(|folder| !watched.iter().any(|outer| folder.starts_with(outer)));
        others.try_for_each(|folder| self.watcher.watch(folder, RecursiveMode::NonRecursive))
    }

    /// Call it every frame. It says what it did when it has swapped something in; after a restart, record the battle anew.
    pub fn poll(&mut self, live: &mut Live) -> Option<Swap> {
        if self.changes.try_iter().count() > 0 {
            self.changed_at = Some(Instant::now());
        }
        self.changed_at.take_if(|changed_at| changed_at.elapsed() >= QUIET)?;
        let swapped = self.swap(live);
        (self.refusal, self.waived) = (swapped.as_ref().err().map(|error| format!("{error:#}")), None);
        let mut swap = swapped.ok()?;
        if !swap.edited.is_empty() {
            self.offer = swap.again_from;
        }
        swap.notes.extend(self.follow(live.setup()).err().map(|error| format!("cannot watch a new module: {error}")));
        Some(swap)
    }

    /// A script that has just stopped takes its fix from the tick before, so that the step that failed runs again whole;
    /// or from further back, if a coroutine would otherwise run into the same mistake in its old code.
    fn swap(&self, live: &mut Live) -> Result<Swap> {
        let reloaded = battle::reload(live.setup(), &self.sources)?;
        let edited = live.battle().edited_in(&reloaded.setup);
        let fixed = live.battle().errors().filter(|(name, _)| edited.iter().any(|edited| edited == name));
        let Some(stopped_at) = fixed.map(|(_, error)| error.tick).min().filter(|_| self.waived.is_none()) else {
            return take(live, reloaded);
        };
        let mut earlier = Live::resume(live.record(), stopped_at.saturating_sub(1).max(live.record().start()))?;
        let mut swap = take(&mut earlier, reloaded)?;
        if let Some(from) = swap.again_from {
            swap = self.play_again(&mut earlier, from)?;
        }
        *live = earlier;
        Ok(Swap { is_restart: true, ..swap })
    }

    /// Takes up the offer: plays the recorded orders from that tick to this in the new code. Record the battle anew.
    /// After an error the battle is as it was.
    pub fn go_back(&mut self, live: &mut Live) -> Result<Swap> {
        let from = self.offer.take().context("no coroutine is in old code")?;
        self.play_again(live, from)
    }

    fn play_again(&self, live: &mut Live, from: Tick) -> Result<Swap> {
        let mut rerun = Rerun::new(Arc::new(live.record().clone()), from, self.sources.clone())?;
        let findings = rerun.run(live.tick(), &|_| ())?;
        *live = rerun.live;
        let mut swap = Swap { is_restart: true, ..findings.swap };
        let refused = findings.refused.len();
        swap.notes.extend((refused > 0).then(|| format!("the new code led to {refused} of your orders being refused")));
        Ok(swap)
    }

    /// `file:line: what`, while an edit is refused or a script has stopped. The battle should wait for the fix.
    pub fn problem(&self, live: &Live) -> Option<String> {
        let stopped = || {
            let (script, error) = live.battle().errors().max_by_key(|(_, error)| error.tick)?;
            Some(error.text().replacen(&error.message, &(error.message.clone() + &live.setup().in_mod(script)), 1))
        };
        self.refusal.clone().or_else(stopped).filter(|problem| self.waived.as_ref() != Some(problem))
    }

    /// Plays on without the fix.
    pub fn waive(&mut self, live: &Live) {
        self.waived = self.problem(live);
    }
}
