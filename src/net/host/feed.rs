//! The beats that every guest is sent, gathered into numbered frames. Recent ones are kept for a guest who calls back.

use std::collections::VecDeque;

use bytes::Bytes;

use crate::net::message::{Beat, ToGuest, encode};

const TICKS_PER_FRAME: usize = 3;
/// Half a minute of play.
const KEPT_FRAMES: usize = 600;

#[derive(Default)]
pub(super) struct Feed {
    beats: Vec<Beat>,
    /// The number of the last frame.
    serial: u64,
    kept: VecDeque<Bytes>,
}

impl Feed {
    pub fn push(&mut self, beat: Beat) {
        self.beats.push(beat);
    }

    pub fn serial(&self) -> u64 {
        self.serial
    }

    pub fn is_full(&self) -> bool {
        self.beats.iter().filter(|beat| matches!(beat, Beat::Step)).count() >= TICKS_PER_FRAME
    }

    /// The next frame, if there is anything to put in it.
    pub fn seal(&mut self) -> Option<Bytes> {
        if self.beats.is_empty() {
            return None;
        }
        self.serial += 1;
        let frame = encode(&ToGuest::Beats(self.serial, std::mem::take(&mut self.beats)));
        if self.kept.len() == KEPT_FRAMES {
            self.kept.pop_front();
        }
        self.kept.push_back(frame.clone());
        Some(frame)
    }

    /// Every frame after that one, unless some are no longer kept.
    pub fn since(&self, serial: u64) -> Option<Vec<Bytes>> {
        let missed = usize::try_from(self.serial.checked_sub(serial)?).ok()?;
        Some(self.kept.range(self.kept.len().checked_sub(missed)?..).cloned().collect())
    }
}
