//! Changes to a live battle that playback cannot work out, and so adopts from an anchor.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::Live;
use crate::battle::{self, Battle, Keyframe, Line, Report};
use crate::content::{Setup, Who};
use crate::record::entry::Entry;
use crate::record::ledger::Ledger;
use crate::record::stored::StoredSetup;
use crate::record::{Anchor, StoredKeyframe, limits, report};
use crate::sim::{Slot, Tick};

impl Live {
    /// Gives slots to other players from now on.
    pub fn recast(&mut self, players: &[(Slot, Who)]) -> Result<()> {
        if players.is_empty() {
            return Ok(());
        }
        let setup = Arc::new(battle::recast(self.setup(), players)?);
        let changes: Vec<String> = players.iter().map(|(slot, who)| format!("slot {slot} is now {who}")).collect();
        self.adopt(setup, &changes.join(", ")).map(drop)
    }

    /// Goes on with other players or sources. Returns what could not be carried over.
    pub fn adopt(&mut self, setup: Arc<Setup>, reason: &str) -> Result<Vec<String>> {
        let stored_setup = StoredSetup::new(setup.clone())?;
        if stored_setup.id == self.stored_setup.id {
            return Ok(Vec::new());
        }
        self.ledger.check_room_for(&stored_setup)?;
        let fits = self.record.limits.check_keyframe(&self.battle.capture().encode());
        fits.context("the scripts keep too much for players or code to change here")?;
        let dropped = self.battle.adopt(setup)?;
        self.stored_setup = stored_setup;
        self.anchor(reason, None, Entry::among_orders);
        Ok(dropped)
    }

    /// Puts another machine's battle in place of this one. On this tick, that mends a desync; on the next, it stands
    /// for the step; from a later one, the record says that the ticks between are lost.
    /// `lines` are what the other battle reported on its way there.
    pub fn replace(&mut self, setup: Arc<Setup>, keyframe: &Keyframe, reason: &str, lines: Vec<Line>) -> Result<()> {
        let battle = Battle::restore(setup.clone(), keyframe, self.mode)?;
        let (from, to) = (self.tick(), battle.tick());
        ensure!((from..=limits::BATTLE_TICKS).contains(&to), "a record cannot go from tick {from} to tick {to}");
        let stored_setup = StoredSetup::new(setup)?;
        self.ledger.check_room_for(&stored_setup)?;
        self.battle = battle;
        self.stored_setup = stored_setup;
        self.battle.report(lines);
        if to == from {
            self.anchor(reason, None, Entry::among_orders);
        } else {
            self.anchor(reason, (to > from + 1).then_some(from), Entry::Keyframe);
            self.arrive();
        }
        Ok(())
    }

    pub(super) fn anchor(&mut self, reason: &str, lost_from: Option<Tick>, place: fn(StoredKeyframe) -> Entry) {
        let mut report = Report::default();
        report.lines.push(report::line(self.tick(), "record", "anchor", reason));
        let anchor = Anchor { reason: reason.into(), lines: Vec::new(), lost_from };
        let stored = take_anchor(&mut self.battle, &self.stored_setup, &mut self.ledger, &mut report, anchor);
        self.append(place(stored));
        self.keep(report);
    }
}

/// The battle as an anchor, with what it has reported added to `report`. An anchor cannot be left out, so while it is
/// too large, the script that keeps the most is stopped.
pub(super) fn take_anchor(
    battle: &mut Battle,
    stored_setup: &Arc<StoredSetup>,
    ledger: &mut Ledger,
    report: &mut Report,
    anchor: Anchor,
) -> StoredKeyframe {
    let stored = loop {
        match StoredKeyframe::take_within(battle, stored_setup, ledger.limits(), None) {
            Ok(stored) => break stored,
            Err(error) if battle.stop_largest_script(&error.to_string()) => {}
            // The limits on a world keep it far below those on a keyframe.
            Err(_) => break StoredKeyframe::take(battle, stored_setup),
        }
    };
    report::extend(report, battle.take_report());
    let lines = ledger.thin_lines(report::keep(report, &battle.world()), battle.tick());
    stored.anchored(Anchor { lines, ..anchor })
}
