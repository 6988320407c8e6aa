//! Each team's colour and emblem. Either alone tells teams apart, also with the common kinds of colour blindness.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec2;

use crate::sim::{Fort, Team};
use crate::view::paint::{Colour, Painter, polar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Emblem {
    Circle,
    Diamond,
    Triangle,
    Square,
    Star,
    Cross,
    Wedge,
    Ring,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Livery {
    pub name: &'static str,
    pub colour: Colour,
    /// The colour of the reactor's light.
    pub glow: Colour,
    emblem: Emblem,
}

const fn livery(name: &'static str, colour: u32, glow: u32, emblem: Emblem) -> Livery {
    Livery { name, colour: Colour::hex(colour), glow: Colour::hex(glow), emblem }
}

impl Livery {
    /// The window calls teams by their colours: `Team 2` becomes `Amber`.
    pub fn name_teams(text: &str) -> String {
        Team::all().fold(text.into(), |text, team| text.replace(&format!("Team {team}"), Self::of(team).name))
    }

    pub const ALL: [Self; 8] = [
        livery("Azure", 0x3fb4ff, 0x3fb4ff, Emblem::Circle),
        livery("Amber", 0xffb020, 0xff7a10, Emblem::Diamond),
        livery("Scarlet", 0xff4220, 0xff3018, Emblem::Triangle),
        livery("Ivory", 0xfffff7, 0xb0b8d8, Emblem::Square),
        livery("Violet", 0x9a4ae6, 0x9a4aff, Emblem::Star),
        livery("Jade", 0x3f9a80, 0x20d090, Emblem::Cross),
        livery("Plum", 0xac147e, 0xf020a0, Emblem::Wedge),
        livery("Sage", 0xb8d2b8, 0x90e080, Emblem::Ring),
    ];

    pub fn of(team: Team) -> Self {
        Self::ALL[usize::from(team.number().saturating_sub(1)) % Self::ALL.len()]
    }

    /// Paints the emblem, in a frame whose y is up.
    pub fn emblem(&self, painter: &mut Painter, centre: impl Into<Vec2>, radius: f32, colour: Colour) {
        let centre = centre.into();
        let mut figure = |corners: usize, first: f32, reach: [f32; 2]| {
            let angle = |corner: usize| first + TAU * corner as f32 / corners as f32;
            painter.star(centre, corners, colour, |corner| polar(centre, radius * reach[corner % 2], angle(corner)));
        };
        match self.emblem {
            Emblem::Diamond => figure(4, 0.0, [1.2; 2]),
            Emblem::Triangle => figure(3, FRAC_PI_2, [1.3; 2]),
            Emblem::Wedge => figure(3, -FRAC_PI_2, [1.3; 2]),
            Emblem::Square => figure(4, TAU / 8.0, [1.2; 2]),
            Emblem::Star => figure(10, FRAC_PI_2, [1.35, 0.6]),
            Emblem::Circle => painter.disc(centre, radius, colour),
            Emblem::Ring => painter.ring(centre, radius * 0.8, radius * 0.5, colour),
            Emblem::Cross => {
                for arm in [Vec2::X, Vec2::Y] {
                    painter.line(centre - arm * radius * 1.1, centre + arm * radius * 1.1, radius * 0.75, colour);
                }
            }
        }
    }
}

/// False for an empty slot, which is out from the start.
pub fn has_taken_part(fort: &Fort) -> bool {
    !fort.out || fort.tally != Default::default() || !fort.struts.is_empty()
}

/// The mean health of these forts' reactors, from 0 to 1. `None` for a mission's enemy that fights on without any.
pub fn reactors_left<'a>(forts: impl Iterator<Item = &'a Fort> + Clone) -> Option<f32> {
    let health: f32 = forts.clone().filter(|fort| !fort.out).map(Fort::reactor_health).sum();
    (health > 0.0 || forts.clone().all(|fort| fort.out)).then(|| health.abs() / forts.count().max(1) as f32)
}

/// Rounded up, so that a reactor which still stands never reads 0%.
pub fn health_text(health: f32) -> String {
    format!("{:.0}%", (100.0 * health).ceil())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reactor_that_stands_never_reads_nothing() {
        assert_eq!([0.0, 0.001, 1.0].map(health_text), ["0%", "1%", "100%"]);
    }
}
