//! Plays the host's beats in turn, checks the battle against the host's hashes, and has it put right after a desync.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::pace::Pace;
use crate::battle::{self, Battle, Mode};
use crate::net::message::{self, Beat, State, ToHost, plain};
use crate::net::{Room, limits, room};
use crate::record::{KeptLine, Live, moment};
use crate::sim::{Order, Slot, TICKS_PER_SECOND, Tick};

/// So that a guest who is catching up still draws and still answers.
const STEPS_AT_ONCE: u64 = 60;
/// Farther behind than this, a guest jumps to the host's battle, and its record loses what lies between.
const MOST_BEHIND_STEPS: u64 = 45 * TICKS_PER_SECOND as u64;

#[derive(Default)]
pub(super) struct Follower {
    pub until: Option<Tick>,
    /// Each with its share of the backlog, in bytes.
    beats: VecDeque<(Beat, usize)>,
    backlog_bytes: usize,
    /// The host's last numbered frame, once one has begun the battle.
    serial: Option<u64>,
    pace: Pace,
    played: u64,
    /// Where a hash first failed to match.
    desync_at: Option<Tick>,
    /// Steps are of no use until the host's battle comes.
    is_skipping: bool,
    /// The hash that the host ended on.
    end: Option<u64>,
    requests: Vec<ToHost>,
}

impl Follower {
    pub fn take(&mut self, now: Duration, serial: u64, beats: Vec<Beat>, bytes: usize) -> Result<()> {
        if self.serial.is_some() || beats.iter().any(|beat| matches!(beat, Beat::State(_))) {
            self.serial = Some(serial);
        }
        match beats.iter().filter(|beat| matches!(beat, Beat::Step)).count() {
            0 => {}
            steps => self.pace.arrive(now, steps as u64),
        }
        let share = bytes / beats.len().max(1) + size_of::<(Beat, usize)>();
        self.backlog_bytes += share * beats.len();
        ensure!(
            self.backlog_bytes <= limits::BACKLOG_BYTES,
            "what is waiting to be played is past the limit of {} bytes",
            limits::BACKLOG_BYTES
        );
        self.beats.extend(beats.into_iter().map(|beat| (beat, share)));
        Ok(())
    }

    /// Where to go on from, on a new link. What was asked on the old one is asked again.
    pub fn resume(&mut self) -> Option<u64> {
        self.requests = Vec::from_iter(self.is_waiting().then_some(ToHost::WantState));
        self.serial
    }

    pub fn take_requests(&mut self) -> Vec<ToHost> {
        std::mem::take(&mut self.requests)
    }

    pub fn is_idle(&self) -> bool {
        self.beats.is_empty()
    }

    fn is_waiting(&self) -> bool {
        self.desync_at.is_some() || self.is_skipping
    }

    fn want_state(&mut self) {
        if !self.is_waiting() {
            self.requests.push(ToHost::WantState);
        }
    }

    fn note_desync(&mut self, tick: Tick) {
        self.want_state();
        self.desync_at.get_or_insert(tick);
    }

    /// Plays what is due. True once the battle has ended.
    pub fn follow(&mut self, now: Duration, room: &mut Room) -> Result<bool> {
        if self.pace.received() - self.played > MOST_BEHIND_STEPS {
            self.want_state();
            self.is_skipping = true;
        }
        let playhead = self.pace.playhead(now);
        let due = (playhead.ceil() as u64).min(self.played + STEPS_AT_ONCE);
        loop {
            let is_due = |live: &Live| live.is_full() || self.until.is_some_and(|until| live.tick() >= until);
            if room.live.as_ref().is_some_and(is_due) {
                return Ok(true);
            }
            let may_step = self.played < due || self.is_skipping;
            let Some((beat, bytes)) = self.beats.pop_front_if(|(beat, _)| may_step || !matches!(beat, Beat::Step))
            else {
                break;
            };
            self.backlog_bytes -= bytes;
            self.play(beat, room)?;
        }
        room.fraction = (playhead + 1.0 - self.played as f64).clamp(0.0, 1.0) as f32;
        Ok(self.end.is_some() && !self.is_waiting())
    }

    fn play(&mut self, beat: Beat, room: &mut Room) -> Result<()> {
        match beat {
            Beat::Chat(name, text) => room.hear(&name, &text),
            Beat::Lobby(setup) => room.setup = Some(setup.open()?),
            Beat::State(state) => self.adopt(&state, room)?,
            Beat::Step => self.step(begun(room)?),
            Beat::Order(slot, order) => self.order(slot, &order, room)?,
            Beat::End(hash) => {
                self.end = Some(hash);
                if !self.is_skipping && begun(room)?.battle_mut().hash() != hash {
                    self.note_desync(room.tick());
                }
            }
            Beat::Check(..) | Beat::Recast(_) if self.is_skipping => {}
            Beat::Check(world, whole) => {
                // Either record may have left this keyframe out.
                let agrees = |(own_world, own_whole): (u64, Option<u64>)| {
                    own_world == world && own_whole.zip(whole).is_none_or(|(own, whole)| own == whole)
                };
                if !message::hashes(begun(room)?).is_some_and(agrees) {
                    self.note_desync(room.tick());
                }
            }
            Beat::Recast(players) => room::recast(begun(room)?, players)?,
        }
        Ok(())
    }

    fn step(&mut self, live: &mut Live) {
        self.played += 1;
        if self.is_skipping {
            return;
        }
        let before = live.tick();
        live.step();
        // The battle has been decided here and not at the host.
        if live.tick() == before {
            self.note_desync(before);
            self.is_skipping = true;
        }
    }

    fn order(&mut self, slot: Slot, order: &Order, room: &mut Room) -> Result<()> {
        room.unconfirmed.pop_front_if(|held| held.slot == slot && held.order == *order);
        if !self.is_skipping {
            // A refusal is an event, here as at the host.
            let _ = begun(room)?.order(slot, order);
        }
        Ok(())
    }

    /// Guests run scripts as playback does, so that only the host stops one for memory or time.
    fn adopt(&mut self, state: &State, room: &mut Room) -> Result<()> {
        let setup = state.setup.open()?;
        let keyframe = state.keyframe()?;
        let Some(live) = &mut room.live else {
            room.live = Some(Live::join(setup, &keyframe, Mode::Playback)?);
            self.is_skipping = false;
            return Ok(());
        };
        self.is_skipping = false;
        // The guest's own anchor says why it is there.
        let lines = state.lines.iter().map(KeptLine::line).filter(|line| line.kind != "anchor").collect();
        let Some(desync_at) = self.desync_at.take() else {
            return live.replace(setup, &keyframe, &plain(&state.reason, limits::CHAT_CHARS), lines);
        };
        let difference = battle::first_difference(
            live.battle_mut(),
            &mut Battle::restore(setup.clone(), &keyframe, Mode::Playback)?,
        );
        let found = difference.map_or("no difference is left".into(), |difference| difference.to_string());
        let report =
            plain(&format!("desync at {}, guest against host: {found}", moment(desync_at)), limits::REPORT_CHARS);
        live.replace(setup, &keyframe, &report, lines)?;
        room.warn(&report);
        self.requests.push(ToHost::Report(report));
        Ok(())
    }
}

fn begun(room: &mut Room) -> Result<&mut Live> {
    room.live.as_mut().context("the battle has not begun")
}
