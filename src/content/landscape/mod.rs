//! Random maps. Half of the land is drawn from the seed and then mirrored, so that neither side is favoured.

mod plot;

use std::fmt::Write;
use std::ops::RangeInclusive;

use strum::VariantArray;

pub use plot::Landscape;
use plot::Plot;

use super::{Edition, PALETTES, STYLES};
use crate::sim::{Random, Vec2, limits};

/// What `map` names in mission.toml for one.
pub const NAME: &str = "random";
pub const FORTS: RangeInclusive<usize> = 2..=limits::SLOTS;

const BOTTOM: f32 = -60.0;
/// The most that a fort may build above its origin.
const ZONE_HEIGHT: f32 = 36.0;

/// All that a random map depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draw {
    pub seed: u64,
    /// One of [`FORTS`].
    pub forts: usize,
    /// With none, the seed chooses.
    pub landscape: Option<Landscape>,
}

impl Default for Draw {
    fn default() -> Self {
        Self { seed: 1, forts: 2, landscape: None }
    }
}

impl Draw {
    /// The map, as the text of a mission.toml. `title` is in TOML's quotes.
    pub fn file(self, title: &str) -> String {
        let mut random = Random::new(self.seed, "landscape");
        let drawn = Landscape::VARIANTS[random.below(Landscape::VARIANTS.len())];
        let landscape = self.landscape.unwrap_or(drawn);
        let palette = PALETTES[random.below(PALETTES.len())];
        let half = Half::new(landscape, self.forts, &mut random);

        let reach = half.plots[0].back().abs().ceil() + 12.0;
        let heights = || half.plots.iter().map(|plot| plot.origin.y);
        let low = heights().fold(0.0, f32::min) - 22.0;
        let high = heights().fold(0.0, f32::max) + (0.6 * reach).max(55.0).round();
        let mut text = format!(
            "title = {title}\nabout = \"{}\"\nedition = {}\npalette = \"{palette}\"\n\
             bounds = {{ x = [-{reach}, {reach}], y = [{low}, {high}] }}\nore = {}\n\n[[ground]]\npoints = {}\n",
            landscape.about(),
            Edition::PRESENT,
            list(&mirrored(half.plots.iter().flat_map(|plot| plot.ore.iter().copied()).collect())),
            list(&mirrored(half.surface)),
        );
        for (number, (plot, side)) in (1..).zip(seats(&half.plots, self.forts)) {
            let team = if self.forts.is_multiple_of(2) { 1 + usize::from(side < 0.0) } else { number };
            write_slot(&mut text, plot, side, team).expect("a string takes any text");
        }
        text
    }
}

/// The land to the left of the middle.
struct Half {
    /// From the outermost inwards. With an odd number of forts, the last is in the very middle.
    plots: Vec<Plot>,
    /// From the bottom left corner, over the top, to the middle.
    surface: Vec<Vec2>,
}

impl Half {
    fn new(landscape: Landscape, forts: usize, random: &mut Random) -> Self {
        let pairs = forts / 2;
        let mut plots = Vec::new();
        let mut origin = Vec2::new(-landscape.half_distance(random), 0.0);
        if forts.is_multiple_of(2) {
            // Each stands higher than the ally in front of it, to see over that one's roof.
            for rank in 0..pairs {
                plots.push(Plot::new(landscape, origin, rank + 1 == pairs, random));
                origin += Vec2::new(-random.between(48.0, 52.0), random.between(6.0, 9.0)).round();
            }
        } else {
            plots.push(Plot::in_the_middle());
            origin.x = -random.between(54.0, 58.0).round();
            for rank in 0..pairs {
                plots.push(Plot::new(landscape, origin, rank + 1 == pairs, random));
                origin.x -= random.between(54.0, 58.0).round();
            }
        }
        plots.reverse();

        let edge = (plots[0].back() - 32.0).round().max(-limits::MAP_REACH);
        let mut surface = vec![Vec2::new(edge, BOTTOM)];
        surface.extend(plots[0].hinterland(edge, random));
        for (index, plot) in plots.iter().enumerate() {
            surface.extend(&plot.surface);
            let brink = surface[surface.len() - 1];
            match plots.get(index + 1) {
                Some(next) => surface.extend(landscape.between(brink, next.surface[0], random)),
                None if brink.x < 0.0 => surface.extend(landscape.middle(brink, random)),
                None => {}
            }
        }
        Self { plots, surface }
    }
}

/// Each plot with 1 if it is as drawn, or -1 if it is mirrored: the left side from the front, and then the right.
fn seats(plots: &[Plot], forts: usize) -> impl Iterator<Item = (&Plot, f32)> {
    let pairs = || plots[..forts / 2].iter().rev();
    let middle = plots[forts / 2..].iter();
    pairs().map(|plot| (plot, 1.0)).chain(pairs().map(|plot| (plot, -1.0))).chain(middle.map(|plot| (plot, 1.0)))
}

fn write_slot(text: &mut String, plot: &Plot, side: f32, team: usize) -> std::fmt::Result {
    let [from, to] = plot.zone.map(|x| tenths(x * side));
    let (low, high) = (plot.origin.y - plot.depth, plot.origin.y + ZONE_HEIGHT);
    writeln!(text, "\n[[slot]]\nteam = {team}\norigin = [{}, {}]", tenths(plot.origin.x * side), plot.origin.y)?;
    writeln!(text, "zone = {{ x = [{}, {}], y = [{}, {high}] }}", from.min(to), from.max(to), low.floor())?;
    writeln!(text, "plan = \"keep\"\nstyles = {:?}", STYLES.map(|(name, _)| name))
}

fn tenths(metres: f32) -> f32 {
    (metres * 10.0).round() / 10.0 + 0.0
}

fn mirrored(left: Vec<Vec2>) -> Vec<Vec2> {
    let right = left.iter().rev().filter(|point| tenths(point.x) != 0.0).map(|point| Vec2::new(-point.x, point.y));
    left.iter().copied().chain(right).collect()
}

fn list(points: &[Vec2]) -> String {
    let point = |point: &Vec2| format!(" [{}, {}],", tenths(point.x), tenths(point.y));
    let lines: String =
        points.chunks(7).map(|line| format!(" {}\n", String::from_iter(line.iter().map(point)))).collect();
    format!("[\n{lines}]")
}
