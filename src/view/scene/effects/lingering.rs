//! What shots leave behind in the world: clouds of smoke, and the lines of harpoons.

use glam::Vec2;

use crate::sim::time::seconds;
use crate::view::camera::Camera;
use crate::view::paint::{Colour, Painter, polar};
use crate::view::scene::palette::{FUEL_RED, INK};
use crate::view::scene::{ArtRandom, Moment, Palette};

const PUFFS: usize = 22;

/// A player can still make out what is in one, since nothing is hidden from the AI.
pub fn clouds(painter: &mut Painter, moment: &Moment, camera: &Camera, palette: &Palette) {
    for cloud in moment.world.clouds().iter().filter(|cloud| camera.sees(cloud.at, 2.0 * cloud.radius)) {
        let age = seconds(moment.world.tick().saturating_sub(cloud.since));
        let (spread, thickness) = (1.0 - 0.7 * (-5.0 * age).exp(), (seconds(cloud.ticks) / 1.5).min(1.0));
        let mut random = ArtRandom::at(cloud.at);
        for _ in 0..PUFFS {
            let out = 0.8 * cloud.radius * spread * random.unit().sqrt();
            let centre = polar(cloud.at, out, random.spread(3.2) + random.spread(0.12) * age);
            let colour = Colour::hex(0xd9dbe6).mix(palette.smoke, random.range(0.0, 0.45));
            painter.soft(centre, cloud.radius * spread * random.range(0.45, 0.65), colour.alpha(0.5 * thickness));
        }
    }
}

pub fn tethers(painter: &mut Painter, moment: &Moment) {
    let width = painter.pixels(1.5).max(0.08);
    for fort in moment.world.forts() {
        for tether in &fort.tethers {
            let Some(hook) = fort.strut(tether.strut).map(|strut| fort.line(strut).at(0.5)) else { continue };
            let sag = 0.06 * hook.distance(tether.winch) * (1.0 - tether.tautness());
            let point = |along: f32| tether.winch.lerp(hook, along) - Vec2::Y * (4.0 * sag * along * (1.0 - along));
            painter.curve(16, 2.0 * width, INK.alpha(0.7), point);
            painter.curve(16, width, Colour::hex(0xecd3a4), point);
            painter.line(hook, hook + (tether.winch - hook).normalize_or_zero(), 2.5 * width, FUEL_RED);
        }
    }
}
