//! The sounds of a battle's art, decoded.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kira::Frame;
use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};

use crate::content::art::{self, Sort, sound};
use crate::sim::Art;
use crate::tasks::{self, Finish};

type Decoded = Mutex<HashMap<u64, StaticSoundData>>;

#[derive(Default)]
pub struct Clips {
    art: Arc<Art>,
    /// By the file's hash.
    decoded: Arc<Decoded>,
}

impl Clips {
    /// Takes up another battle's sounds. Unless it is to `wait`, they come in one by one from a task.
    pub fn follow(&mut self, art: &Arc<Art>, wait: bool) {
        if Arc::ptr_eq(&self.art, art) {
            return;
        }
        let mut kept = lock(&self.decoded).clone();
        kept.retain(|&hash, _| art.values().any(|file| file.hash == hash));
        *self = Self { art: art.clone(), decoded: Arc::new(Mutex::new(kept)) };
        let (art, decoded) = (art.clone(), self.decoded.clone());
        if wait {
            decode(&art, &decoded).finish();
        } else if !art.is_empty() {
            tasks::spawn(async move || decode(&art, &decoded).await);
        }
    }

    pub fn get(&self, hash: u64) -> Option<StaticSoundData> {
        lock(&self.decoded).get(&hash).cloned()
    }
}

/// It stops at the limit on their length, or once nobody else holds `decoded`.
async fn decode(art: &Art, decoded: &Arc<Decoded>) {
    let mut frames: usize = lock(decoded).values().map(|clip| clip.frames.len()).sum();
    for (_, file) in art.iter().filter(|(name, _)| Sort::of(name) == Some(Sort::Sound)) {
        tasks::pause().await;
        if frames > art::FRAMES || Arc::strong_count(decoded) == 1 {
            return;
        }
        if !lock(decoded).contains_key(&file.hash)
            && let Some(Ok(samples)) = file.bytes.clone().map(sound::decode)
        {
            frames += samples.frames.len();
            let clip = StaticSoundData {
                sample_rate: samples.rate,
                frames: samples.frames.into_iter().map(|[left, right]| Frame::new(left, right)).collect(),
                settings: StaticSoundSettings::default(),
                slice: None,
            };
            lock(decoded).insert(file.hash, clip);
        }
    }
}

fn lock(decoded: &Decoded) -> MutexGuard<'_, HashMap<u64, StaticSoundData>> {
    decoded.lock().unwrap_or_else(PoisonError::into_inner)
}
