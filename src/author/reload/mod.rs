//! Swapping edited scripts into a battle: for a save that takes a fix, for `rerun`, and as files are saved.

mod hot;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use anyhow::Result;

pub use self::hot::HotReload;
use crate::battle;
use crate::content::{Reloaded, Sources};
use crate::record::{Live, moment};
use crate::sim::Tick;

/// What a swap did.
#[derive(Debug, Default)]
pub struct Swap {
    /// The scripts whose code is new, as `state` names them.
    pub edited: Vec<String>,
    pub has_new_art: bool,
    /// What could not be carried over, and what was left as it is.
    pub notes: Vec<String>,
    /// The battle began again, so it has a new record that is in no file yet.
    pub is_restart: bool,
    /// A coroutine is finishing a function in its old code. From this tick, all would have run in the new.
    pub again_from: Option<Tick>,
}

/// Reads the scripts again and goes on in them. After an error the battle is as it was.
pub fn swap(live: &mut Live, sources: &Sources) -> Result<Swap> {
    let mut swap = take(live, battle::reload(live.setup(), sources)?)?;
    swap.notes
        .extend(swap.again_from.map(|tick| format!("`--at t{tick}` goes on from before that old code was entered")));
    Ok(swap)
}

/// State carries over by name. At tick 0 there is none worth carrying, and starting again lets an edit to `on_start` run.
fn take(live: &mut Live, Reloaded { setup, mut notes }: Reloaded) -> Result<Swap> {
    let (edited, setup) = (live.battle().edited_in(&setup), Arc::new(setup));
    let has_new_art = setup.art != live.setup().art;
    if live.tick() == 0 && !edited.is_empty() {
        let mut fresh = Live::start(setup)?;
        for stamped in live.record().orders() {
            // A refusal is a line of the log.
            let _ = fresh.order(stamped.slot, &stamped.order);
        }
        *live = fresh;
        return Ok(Swap { edited, has_new_art, notes, is_restart: true, again_from: None });
    }
    for (name, error) in live.battle().errors().filter(|(name, _)| edited.iter().any(|edited| edited == name)) {
        let (when, before) = (moment(error.tick), error.tick.saturating_sub(1));
        notes.push(format!(
            "{name} stopped at {when} and has missed all since; `--at t{before}` goes on from before that"
        ));
    }
    let mut swap = Swap { edited, has_new_art, notes, ..Swap::default() };
    swap.notes.extend(live.adopt(setup, &swap.headline())?);
    if !swap.edited.is_empty() {
        let since = live.battle_mut().old_code_since();
        swap.again_from = since.map(|tick| tick.saturating_sub(1)).filter(|&tick| tick >= live.record().start());
    }
    Ok(swap)
}

impl Swap {
    /// One line for the player.
    pub fn headline(&self) -> String {
        match &self.edited[..] {
            [] if self.has_new_art => "new art".into(),
            [] => "no script has changed".into(),
            edited => format!("new code for {}", edited.join(", ")),
        }
    }
}
