//! What a frame of the battlefield costs. Painting is all of that but one upload and one draw call, and needs no display.

use std::time::Duration;

use anyhow::Result;
use glam::Vec2;
use macroquad::math::Rect;

use super::{Bench, Figure, Scenario, mean, resident_bytes, timed};
use crate::balance::percentile;
use crate::battle::Battle;
use crate::sim::{TICKS_PER_SECOND, Tick};
use crate::view::camera::Camera;
use crate::view::paint::Painter;
use crate::view::scene::{Moment, Options, RecentEvents, Scene, overview};

const MINUTE: Tick = 60 * TICKS_PER_SECOND;
/// The camera takes this long to zoom from the whole battle to one fort and back.
const ZOOM_TICKS: Tick = 10 * TICKS_PER_SECOND;

pub(super) fn measure(_: &Bench) -> Result<Vec<Figure>> {
    let mut large = Spectator::new(Battle::start(Scenario::Large.setup()?)?);
    // The first frame also paints the map, once.
    let first = large.watch(1);
    let times: Vec<Duration> = (0..8 * ZOOM_TICKS).map(|_| large.watch(1)).collect();
    let mut figures = vec![
        Figure::millis("Painting a frame of large, mean", mean(&times)).at_most(4.0),
        Figure::millis("The same, p99", percentile(&times, 99)).at_most(4.0),
        Figure::millis("The first frame of a map", first),
        Figure::new("Quads in a frame, most", large.most_quads as f64, ""),
    ];
    drop(large);

    let mut duel = Spectator::new(Battle::start(Scenario::Duel.setup()?)?);
    let mut memory_at = |minutes: Tick| {
        while duel.battle.tick() < minutes * MINUTE {
            duel.watch(4);
        }
        resident_bytes()
    };
    if let (Some(early), Some(late)) = (memory_at(5), memory_at(20)) {
        figures.push(
            Figure::new("Memory gained from minute 5 to 20 of a duel, zooming", (late - early) / 1e6, "MB")
                .at_most(5.0),
        );
    }
    Ok(figures)
}

/// Paints a battle at 1920x1080, zooming in on each fort in turn.
pub(crate) struct Spectator {
    pub battle: Battle,
    pub most_quads: usize,
    scene: Scene,
    painter: Painter,
    recent: RecentEvents,
}

impl Spectator {
    pub fn new(battle: Battle) -> Self {
        let (scene, painter, recent) = Default::default();
        Self { battle, most_quads: 0, scene, painter, recent }
    }

    /// Plays `ticks` and paints a frame. Returns how long the painting took.
    pub fn watch(&mut self, ticks: Tick) -> Duration {
        (0..ticks).for_each(|_| self.battle.step());
        self.recent.add(self.battle.tick(), &self.battle.take_report().events);
        let world = self.battle.world();
        let fort = &world.forts()[(world.tick() / ZOOM_TICKS) as usize % world.forts().len()];
        let mut camera = overview(&world, Rect::new(0.0, 0.0, 1920.0, 1080.0));
        let close = Camera { centre: world.site(fort).origin + Vec2::Y * 10.0, scale: 60.0, ..camera };
        camera.approach(&close, 1.0 - (2.0 * (world.tick() % ZOOM_TICKS) as f32 / ZOOM_TICKS as f32 - 1.0).abs());

        self.painter.clear();
        let moment = Moment { world: &world, events: self.recent.events(), fraction: 0.5 };
        let options = Options { shake: 1.0, ..Options::default() };
        let ((), time) = timed(|| self.scene.draw(&mut self.painter, &camera, &moment, &options));
        self.most_quads = self.most_quads.max(self.painter.quad_count());
        time
    }
}
