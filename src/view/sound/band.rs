//! The battle's own music in the mixer. It is made as it is played, so it can begin anywhere at once.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;

use crate::content::music_style::MusicStyle;
use crate::music::{Note, Performer};

/// In which a change of volume goes most of the way.
const GLIDE_SECONDS: f32 = 0.03;
const SILENT: f32 = 1e-4;

/// The mixer has one handle, and whoever starts music another.
#[derive(Clone, Default)]
pub struct Band(Arc<Mutex<Players>>);

#[derive(Default)]
struct Players {
    rate: u32,
    all: Vec<Arc<Mutex<Player>>>,
    frames: Vec<[f32; 2]>,
}

struct Player {
    performer: Performer,
    gain: f32,
    wanted_gain: f32,
    /// It has been given its gain in this frame.
    is_kept_up: bool,
}

/// After a frame in which it was not kept up, it fades, and its time stands still.
pub struct Performance(Arc<Mutex<Player>>);

impl Band {
    /// It is silent until it is given notes and a gain.
    pub fn start(&self, style: Arc<MusicStyle>, seconds: f64) -> Performance {
        let rate = lock(&self.0).rate;
        let player =
            Player { performer: Performer::new(style, rate, seconds), gain: 0.0, wanted_gain: 0.0, is_kept_up: false };
        let player = Arc::new(Mutex::new(player));
        lock(&self.0).all.push(player.clone());
        Performance(player)
    }

    pub fn end_frame(&self) {
        for player in &lock(&self.0).all {
            let player = &mut *lock(player);
            if !std::mem::take(&mut player.is_kept_up) {
                player.wanted_gain = 0.0;
            }
        }
    }
}

impl Performance {
    pub fn add(&self, notes: &[Note]) {
        lock(&self.0).performer.add(notes);
    }

    pub(super) fn keep_up(&self, gain: f32) {
        let player = &mut *lock(&self.0);
        (player.wanted_gain, player.is_kept_up) = (gain, true);
    }

    pub fn seconds(&self) -> f64 {
        lock(&self.0).performer.seconds()
    }
}

impl Effect for Band {
    fn init(&mut self, rate: u32, _: usize) {
        self.on_change_sample_rate(rate);
    }

    fn on_change_sample_rate(&mut self, rate: u32) {
        lock(&self.0).rate = rate;
    }

    fn process(&mut self, mixed: &mut [Frame], seconds_a_frame: f64, _: &Info) {
        let Players { all, frames, .. } = &mut *lock(&self.0);
        frames.resize(mixed.len(), [0.0; 2]);
        all.retain(|shared| {
            let player = &mut *lock(shared);
            if player.wanted_gain == 0.0 && player.gain < SILENT {
                return Arc::strong_count(shared) > 1;
            }
            player.performer.play(frames);
            for (mixed, [left, right]) in mixed.iter_mut().zip(&*frames) {
                player.gain += (player.wanted_gain - player.gain) * seconds_a_frame as f32 / GLIDE_SECONDS;
                *mixed += Frame::new(*left, *right) * player.gain;
            }
            true
        });
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
