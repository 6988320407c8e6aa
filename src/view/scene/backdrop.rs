//! Everything behind the battlefield: sky, sun, clouds, peaks, a lake and wooded ridges, sliding past in parallax.
//!
//! It is laid out in units of a 900th of the view's height, y up, from the middle of the horizon.

use std::f32::consts::PI;

use glam::{Affine2, Vec2, vec2};

use super::art::pine;
use super::palette::{Palette, WHITE, Weather};
use super::random::{ArtRandom, scatter, wave};
use crate::view::camera::Camera;
use crate::view::paint::{Colour, Mesh, Painter};

/// How far the layers reach to either side.
const REACH: f32 = 3200.0;
const SUN: Vec2 = vec2(12.0, 114.0);
const SKY_HEIGHT: f32 = 640.0;
const LAKE_DEPTH: f32 = 330.0;

/// A wooded spur that rises from the lake at `tip` and runs off to one `side`.
struct Ridge {
    tip: Vec2,
    side: f32,
    height: f32,
    tree_height: f32,
}

const RIDGES: [Ridge; 6] = [
    Ridge { tip: vec2(-30.0, -8.0), side: -1.0, height: 78.0, tree_height: 9.0 },
    Ridge { tip: vec2(50.0, -24.0), side: 1.0, height: 100.0, tree_height: 12.0 },
    Ridge { tip: vec2(-25.0, -62.0), side: -1.0, height: 104.0, tree_height: 17.0 },
    Ridge { tip: vec2(68.0, -102.0), side: 1.0, height: 132.0, tree_height: 23.0 },
    Ridge { tip: vec2(-30.0, -164.0), side: -1.0, height: 150.0, tree_height: 32.0 },
    Ridge { tip: vec2(80.0, -224.0), side: 1.0, height: 190.0, tree_height: 42.0 },
];

pub struct Backdrop {
    palette: &'static Palette,
    clouds: Mesh,
    peaks: [Mesh; 2],
    ridges: Vec<Mesh>,
    /// The point of the world that the valley lies behind.
    anchor: Vec2,
    /// The most that a layer may slide for each metre that the camera does, so that none runs out.
    slide_limit: f32,
}

impl Backdrop {
    /// A backdrop for a map that is `width` wide, whose forts stand about `anchor`.
    pub fn new(palette: &'static Palette, seed: u64, anchor: Vec2, width: f32) -> Self {
        let ridge =
            |(index, ridge): (usize, &Ridge)| Mesh::new(1.0, |p| ridge.paint(p, palette, index, seed + index as u64));
        Self {
            palette,
            clouds: Mesh::new(1.0, |painter| clouds(painter, palette, seed)),
            peaks: [0, 1].map(|row| Mesh::new(1.0, |painter| peaks(painter, palette, row as f32, seed + row))),
            ridges: RIDGES.iter().enumerate().map(ridge).collect(),
            anchor,
            slide_limit: (3000.0 / width).min(14.0),
        }
    }

    pub fn draw(&self, painter: &mut Painter, camera: &Camera, seconds: f32) {
        let (palette, viewport) = (self.palette, camera.viewport);
        let unit = (viewport.h / 900.0).max(viewport.w / 2200.0);
        let below_middle = (camera.to_screen(self.anchor).y - viewport.center().y) / viewport.h;
        let horizon = viewport.center() + Vec2::Y * viewport.h * (0.07 + 0.3 * (below_middle * 1.7).tanh());
        let slide =
            ((self.anchor.x - camera.centre.x) * (camera.scale / unit).min(self.slide_limit)).clamp(-2500.0, 2500.0);
        let layer = |parallax: f32| {
            Affine2::from_scale_angle_translation(vec2(unit, -unit), 0.0, horizon + Vec2::X * slide * parallax * unit)
        };
        painter.within(layer(0.04), |painter| sky(painter, palette, seconds));
        let drift = Affine2::from_translation(Vec2::X * 300.0 * (seconds / 150.0).sin());
        painter.within(layer(0.07) * drift, |painter| painter.mesh(&self.clouds, viewport));
        for (peaks, parallax) in self.peaks.iter().zip([0.1, 0.15]) {
            painter.within(layer(parallax), |painter| painter.mesh(peaks, viewport));
        }
        painter.within(layer(0.04), |painter| lake(painter, palette, seconds));
        for (index, ridge) in self.ridges.iter().enumerate() {
            painter.within(layer(0.2 + 0.08 * index as f32), |painter| painter.mesh(ridge, viewport));
        }
    }
}

/// Level bands across the whole backdrop, shading from each height and colour to the next.
fn bands(painter: &mut Painter, stops: &[(f32, Colour)]) {
    for pair in stops.windows(2) {
        let [(low, below), (high, above)] = [pair[0], pair[1]];
        painter.rect_fading((-REACH, low), (2.0 * REACH, high - low), below, above);
    }
}

fn sky(painter: &mut Painter, palette: &Palette, seconds: f32) {
    let [zenith, high, middle, low, horizon] = palette.sky;
    let stops = [
        (-2.0, horizon),
        (46.0, horizon),
        (156.0, low),
        (285.0, middle),
        (442.0, high),
        (SKY_HEIGHT, zenith),
        (REACH, zenith),
    ];
    bands(painter, &stops);
    let night = palette.weather == Weather::Moonlit;
    if palette.weather != Weather::Snow {
        stars(painter, if night { 170.0 } else { 320.0 }, seconds);
    }
    if night {
        aurora(painter, seconds);
    }
    let (sun, size) = if night { (SUN + Vec2::Y * 130.0, 0.72) } else { (SUN, 1.0) };
    painter.soft_oval(sun, vec2(720.0, 330.0) * size, palette.halo.alpha(0.42 * size));
    painter.soft(sun, 240.0 * size, palette.sun.alpha(0.5 * size * size));
    for (radius, opacity) in [(96.0, 0.13 * size), (74.0, 0.2 * size), (56.0, 1.0)] {
        painter.disc(sun, radius * size, palette.sun.alpha(opacity));
    }
    if night {
        for (offset, radius) in
            [(vec2(-13.0, 12.0), 10.0), (vec2(15.0, -6.0), 7.0), (vec2(-5.0, -21.0), 5.5), (vec2(12.0, 22.0), 4.0)]
        {
            painter.disc(sun + offset, radius, palette.halo.alpha(0.2));
        }
    }
}

fn stars(painter: &mut Painter, lowest: f32, seconds: f32) {
    let mut random = ArtRandom::new(7);
    for _ in 0..320 {
        let star = vec2(random.spread(1250.0), random.range(lowest, 800.0));
        let twinkle = 0.8 + 0.2 * (seconds * random.range(0.8, 2.5) + star.x).sin();
        let strength = ((star.y - lowest) / 260.0).min(0.85) * twinkle;
        painter.disc(star, random.pick(&[0.5, 0.6, 0.7, 1.1]), Colour::hex(0xffeedd).alpha(strength));
    }
}

fn aurora(painter: &mut Painter, seconds: f32) {
    const STEP: f32 = 20.0;
    for (seed, height, colour) in [(1, 330.0, Colour::hex(0x38f0a8)), (2, 420.0, Colour::hex(0x5a78ff))] {
        let column = |x: f32| {
            let foot = vec2(x, height + 70.0 * wave(seed, x / 380.0 + seconds * 0.02) + 12.0 * wave(seed, x / 90.0));
            let strength = (0.5 + 0.6 * wave(seed + 5, x / 420.0 - seconds * 0.03))
                * (0.8 + 0.2 * wave(seed, x / 30.0 + seconds * 0.4));
            (foot, colour.light(0.26 * strength))
        };
        for step in -62..62 {
            let (left, left_light) = column(step as f32 * STEP);
            let (right, right_light) = column((step + 1) as f32 * STEP);
            for rise in [vec2(30.0, 170.0), vec2(-3.0, -18.0)] {
                painter.shaded(
                    [left, right, right + rise, left + rise],
                    [left_light, right_light, Colour::CLEAR, Colour::CLEAR],
                );
            }
        }
    }
}

fn clouds(painter: &mut Painter, palette: &Palette, seed: u64) {
    const STEPS: usize = 20;
    let mut random = ArtRandom::new(seed);
    for bank in -9..=9 {
        let centre =
            vec2(bank as f32 * 190.0 + random.spread(80.0), 180.0 + 260.0 * (bank as f32 * 0.382).rem_euclid(1.0));
        let lowness = (440.0 - centre.y) / 260.0;
        let opacity = (0.14 + 0.26 * lowness) * if palette.weather == Weather::Moonlit { 0.5 } else { 1.0 };
        let lit = palette.cloud.mix(palette.sun, lowness * 0.55).alpha(opacity * 1.3);
        let crown = palette.cloud.alpha(opacity * 0.45);
        for wisp in 0..4 {
            let middle = centre + vec2(random.spread(90.0), wisp as f32 * -6.0);
            let (half, height, phase) = (random.range(85.0, 185.0), random.range(5.0, 12.0), random.range(0.0, 99.0));
            let rib = |step: usize| {
                let along = step as f32 / STEPS as f32;
                let swell = (along * PI).sin().max(0.0).powf(1.6);
                let foot = middle + vec2(half * (2.0 * along - 1.0), -2.0 * swell);
                (foot, foot + Vec2::Y * (height + 2.0) * swell * (1.0 + 0.5 * wave(seed, phase + along * 9.0)))
            };
            for step in 0..STEPS {
                let ((a, d), (b, c)) = (rib(step), rib(step + 1));
                painter.shaded([a, b, c, d], [lit, lit, crown, crown]);
            }
        }
    }
}

/// One row of mountains, 0 for the farther and 1 for the nearer, with a gap for the sun.
fn peaks(painter: &mut Painter, palette: &Palette, row: f32, seed: u64) {
    let mut random = ArtRandom::new(seed);
    let mut summits = Vec::new();
    for side in [-1.0, 1.0] {
        let mut distance = 120.0 + 40.0 * row;
        while distance < 1700.0 {
            let height = (235.0 - 85.0 * row) * (0.22 + distance / 420.0).min(1.0) * random.range(0.78, 1.15);
            summits.push(vec2(side * distance, height));
            distance += random.range(115.0, 215.0);
        }
    }
    summits.sort_by(|a, b| b.y.total_cmp(&a.y));
    for summit in summits {
        peak(painter, palette, row, summit, &mut random);
    }
}

fn peak(painter: &mut Painter, palette: &Palette, row: f32, summit: Vec2, random: &mut ArtRandom) {
    const LEVELS: usize = 7;
    let rock = palette.far_ridge.mix(palette.near_ridge, row * 0.22);
    let shades = [palette.fog.mix(rock, 0.12 + 0.2 * row), rock, rock.mix(palette.sky[1], 0.3)];
    let (sunward, drop) = (-summit.x.signum(), (summit.y + 6.0) / LEVELS as f32);
    // Each level has a point on the shaded slope, one on the spine and one on the sunny slope.
    let mut above = [summit; 3];
    for level in 1..=LEVELS {
        let y = summit.y - drop * level as f32;
        let mut slope = |from: Vec2, side: f32| vec2(from.x + side * drop * random.pick(&[0.8, 1.1, 1.5, 2.1]), y);
        let (shaded, sunny) = (slope(above[0], -sunward), slope(above[2], sunward));
        let zigzag = if level % 2 == 0 { 0.4 } else { -0.4 } * random.range(0.3, 1.0) * (0.5 + 0.2 * level as f32);
        let below = [shaded, vec2(summit.x + sunward * drop * (0.2 * level as f32 + zigzag), y), sunny];
        painter.gradient(&[above[0], above[2], below[2], below[0]], |point| Colour::ramp(&shades, point.y / 250.0));
        let sunlight =
            |point: Vec2| palette.rim.alpha((0.42 - 0.14 * row) * palette.sun_strength() * point.y / summit.y);
        painter.gradient(&[above[1], above[2], below[2], below[1]], sunlight);
        if palette.weather == Weather::Snow && row == 0.0 && level <= 3 {
            for (side, snow) in [(0, Colour::hex(0xd3e4f5).alpha(0.75)), (2, WHITE.alpha(0.8))] {
                snow_cap(painter, [above[1], above[side]], [below[1], below[side]], level == 3, snow);
            }
        }
        above = below;
    }
}

fn snow_cap(painter: &mut Painter, above: [Vec2; 2], below: [Vec2; 2], ragged: bool, snow: Colour) {
    if !ragged {
        return painter.polygon(&[above[0], above[1], below[1], below[0]], snow);
    }
    for (from, tip, to) in [(0.0, 0.0, 0.3), (0.3, 0.5, 0.7)] {
        painter
            .polygon(&[above[0].lerp(above[1], from), above[0].lerp(above[1], to), below[0].lerp(below[1], tip)], snow);
    }
}

fn lake(painter: &mut Painter, palette: &Palette, seconds: f32) {
    let [_, high, middle, low, horizon] = palette.sky;
    let shallows = [(-100.0, low.mix(palette.fog, 0.3)), (0.0, horizon.mix(palette.fog, 0.25))];
    bands(painter, &[(-REACH, high), (-LAKE_DEPTH - 60.0, high), (-250.0, middle), shallows[0], shallows[1]]);
    painter.soft_oval((SUN.x, -52.0), (80.0, 190.0), palette.sun.alpha(0.55 * palette.sun_strength()));
    for ripple in 0..46 {
        let (down, seed) = (ripple as f32, ripple as u64);
        let half =
            (8.0 + 22.0 * scatter(3, ripple)) * (1.0 + down / 40.0) * (1.0 + 0.25 * wave(seed + 50, seconds * 0.7));
        let (x, y) = (SUN.x + 20.0 * wave(seed, seconds * 0.3) * (1.0 + down / 30.0), -4.0 - down * 4.2);
        painter.line((x - half, y), (x + half, y), 1.4, palette.sun.alpha(0.8 * (1.0 - down / 52.0)));
    }
}

impl Ridge {
    fn paint(&self, painter: &mut Painter, palette: &Palette, index: usize, seed: u64) {
        const STEP: f32 = 14.0;
        let rock = palette.far_ridge.mix(palette.near_ridge, 0.34 + 0.14 * index as f32);
        let haze = rock.mix(palette.fog, 0.46 - 0.06 * index as f32);
        let shade = |point: Vec2| haze.mix(rock, (point.y - self.tip.y) / (0.65 * self.height));
        let crest = |out: f32| {
            let roll = 1.0 + 0.2 * wave(seed, out / 130.0) + 0.05 * wave(seed, out / 31.0 + 9.0);
            self.tip + vec2(self.side * out, self.height * (1.0 - (-out / 250.0).exp()) * roll)
        };
        let (mut random, mut next_tree) = (ArtRandom::new(seed), STEP);
        for step in 0..(REACH / STEP) as usize {
            let (near, far) = (crest(step as f32 * STEP), crest((step + 1) as f32 * STEP));
            while next_tree < (step + 1) as f32 * STEP {
                if wave(seed, next_tree / 60.0 + 40.0) > -0.5 {
                    let foot = crest(next_tree);
                    let height = self.tree_height * random.range(0.6, 1.3) * (0.45 + next_tree / 160.0).min(1.0);
                    let frame = Affine2::from_scale_angle_translation(
                        Vec2::splat(height),
                        0.0,
                        foot - Vec2::Y * (2.0 + 0.12 * height),
                    );
                    painter.within(frame, |painter| pine(painter, 2 + index / 2, shade(foot), None));
                }
                next_tree += self.tree_height * random.range(0.16, 0.42);
            }
            let level = |point: Vec2, y: f32| vec2(point.x, y.min(point.y));
            let (shore, mist_top) = (self.tip.y, self.tip.y + 0.65 * self.height);
            painter.gradient(&[level(near, mist_top), level(far, mist_top), far, near], shade);
            painter
                .gradient(&[level(near, shore), level(far, shore), level(far, mist_top), level(near, mist_top)], shade);
            let mirrored = |point: Vec2| vec2(point.x, shore - 0.4 * (point.y - shore));
            let (wet, faint) = (rock.alpha(0.5), rock.alpha(0.08));
            painter.shaded(
                [level(near, shore), level(far, shore), mirrored(far), mirrored(near)],
                [wet, wet, faint, faint],
            );
        }
        painter.soft_oval(self.tip + vec2(self.side * 120.0, 2.0), (260.0, 16.0), palette.fog.alpha(0.2));
    }
}

/// Snowflakes or fireflies, in front of everything.
pub fn weather(painter: &mut Painter, palette: &Palette, camera: &Camera, seconds: f32) {
    let (count, velocity) = match palette.weather {
        Weather::Clear => return,
        Weather::Snow => (200, vec2(14.0, 34.0)),
        Weather::Moonlit => (26, vec2(5.0, -3.0)),
    };
    let (size, mut random) = (camera.viewport.size(), ArtRandom::new(11));
    let unit = size.y / 900.0;
    for mote in 0..count {
        let (start, nearness) = (vec2(random.unit(), random.unit()) * size, random.range(0.5, 1.5));
        let sway = vec2(wave(mote, seconds * 0.4), wave(mote + 500, seconds * 0.3)) * 18.0;
        let travel = (velocity * seconds + sway + camera.centre * vec2(-6.0, 6.0)) * nearness * unit;
        let point = camera.viewport.point() + (start + travel).rem_euclid(size);
        if palette.weather == Weather::Snow {
            painter.disc(point, 1.1 * nearness * unit, WHITE.alpha(0.5 * nearness));
        } else {
            let lowness = (point.y - camera.viewport.y) / size.y * 2.0 - 0.9;
            painter.soft(
                point,
                5.0 * nearness * unit,
                Colour::hex(0xd8ff8a).light(lowness * wave(mote + 900, seconds) * 1.5),
            );
        }
    }
}
