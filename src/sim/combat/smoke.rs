//! Clouds of smoke, which stop beams and hide shots from the guns that guard against them.

use serde::{Deserialize, Serialize};

use crate::sim::geometry::{Segment, Vec2, least};
use crate::sim::{Tick, World, limits};

/// How many times as fast a cloud thins where a device clears smoke.
const FANNED: Tick = 10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cloud {
    pub at: Vec2,
    pub radius: f32,
    pub since: Tick,
    /// Until it is gone.
    pub ticks: Tick,
}

impl World {
    pub fn clouds(&self) -> &[Cloud] {
        &self.clouds
    }

    /// How far along a path, from 0 to 1, it is first in smoke.
    pub fn smoke_on(&self, path: Segment) -> Option<f32> {
        let entries = self.clouds.iter().filter_map(|cloud| Some((path.entering(cloud.at, cloud.radius)?, ())));
        least(entries).map(|(fraction, ())| fraction)
    }

    /// Past the limit, the oldest cloud goes.
    pub(super) fn make_smoke(&mut self, at: Vec2, radius: f32, ticks: Tick) {
        if self.clouds.len() == limits::CLOUDS {
            self.clouds.remove(0);
        }
        self.clouds.push(Cloud { at, radius, since: self.tick, ticks });
    }

    pub(in crate::sim) fn thin_smoke(&mut self) {
        let forts = &self.forts;
        self.clouds.retain_mut(|cloud| {
            let is_fanned = forts.iter().any(|fort| fort.wards(cloud.at, |kind| kind.clears_smoke));
            cloud.ticks = cloud.ticks.saturating_sub(if is_fanned { FANNED } else { 1 });
            cloud.ticks > 0
        });
    }
}
