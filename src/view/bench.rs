//! What a frame costs. Painting is all of the scene's work but one upload and one draw call, and needs no display.

use std::time::{Duration, Instant};

use macroquad::math::Rect;

use super::camera::Camera;
use super::paint::Painter;
use super::scene::{Moment, Options, RecentEvents, Scene, overview};
use crate::battle::Battle;

/// The camera takes this many frames to zoom from the whole battle to one fort and back.
const ZOOM_FRAMES: usize = 600;

#[derive(Clone, Copy, Debug)]
pub struct FrameCost {
    pub mean: Duration,
    pub p99: Duration,
    pub most_quads: usize,
    /// The memory held for a frame, after a tenth of the frames and after all of them.
    pub bytes: [usize; 2],
}

/// Plays `frames` ticks and paints each at 1920x1080, while zooming in on each fort in turn.
pub fn measure(battle: &mut Battle, frames: usize) -> FrameCost {
    let (mut scene, mut painter, mut recent) = (Scene::default(), Painter::default(), RecentEvents::default());
    let (mut times, mut most_quads, mut early_bytes) = (Vec::new(), 0, 0);
    for frame in 0..=frames {
        battle.step();
        recent.add(battle.tick(), &battle.take_report().events);
        let world = battle.world();
        let mut camera = overview(&world, Rect::new(0.0, 0.0, 1920.0, 1080.0));
        let fort = &world.forts()[frame / ZOOM_FRAMES % world.forts().len()];
        let close = Camera { centre: world.site(fort).origin + glam::Vec2::Y * 10.0, scale: 60.0, ..camera };
        camera.approach(&close, 1.0 - (2.0 * (frame % ZOOM_FRAMES) as f32 / ZOOM_FRAMES as f32 - 1.0).abs());

        let started = Instant::now();
        painter.clear();
        let moment = Moment { world: &world, events: recent.events(), fraction: 0.5 };
        scene.draw(&mut painter, &camera, &moment, &Options { shake: 1.0, ..Options::default() });
        // The first frame also paints the map, once.
        times.extend((frame > 0).then(|| started.elapsed()));
        most_quads = most_quads.max(painter.quad_count());
        if frame == frames / 10 {
            early_bytes = painter.bytes_held();
        }
    }
    times.sort();
    let mean = times.iter().sum::<Duration>() / frames.max(1) as u32;
    let p99 = times.get(frames * 99 / 100).copied().unwrap_or_default();
    FrameCost { mean, p99, most_quads, bytes: [early_bytes, painter.bytes_held()] }
}
