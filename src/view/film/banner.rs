//! The strip over a film: the clock, and each team's name and reactors.

use glam::{Affine2, Vec2, vec2};
use macroquad::math::Rect;

use crate::record::Record;
use crate::sim::time::clock;
use crate::sim::{Team, World};
use crate::view::paint::{Colour, Painter};
use crate::view::scene::{Label, Lettering, Livery, has_taken_part, health_text, reactors_left};

/// Sizes are in units of a pixel of a picture 900 high.
const CARD_WIDTH: f32 = 250.0;
const CLOCK_WIDTH: f32 = 120.0;
const TOP: f32 = 16.0;
const NAME_SIZE: f32 = 13.0;
const BAR: Rect = Rect { x: 52.0, y: 34.0, w: CARD_WIDTH - 66.0, h: 9.0 };
const PANEL: Colour = Colour::hex(0x0f1020);
const TEXT: Colour = Colour::hex(0xf3f0f7);
/// More than can fit.
const NAME_CHARS: usize = 60;

pub struct Banner {
    lettering: Lettering,
    teams: Vec<(Team, String)>,
}

impl Banner {
    pub fn new(record: &Record) -> Self {
        let players = record.summary().players;
        let named = |team: Team| {
            let (members, livery) = (players.iter().filter(|player| player.team == team), Livery::of(team));
            match Vec::from_iter(members)[..] {
                [] => None,
                [only] => Some((team, format!("{} · {}", livery.name, only.name).chars().take(NAME_CHARS).collect())),
                _ => Some((team, livery.name.to_owned())),
            }
        };
        let mut teams: Vec<(Team, String)> = Team::all().filter_map(named).collect();
        let lettering = Lettering::new(teams.iter().flat_map(|(_, name)| name.chars()));
        let room = BAR.w / NAME_SIZE - lettering.width(" 100%");
        for (_, name) in &mut teams {
            *name = lettering.fitted(name, room);
        }
        Self { lettering, teams }
    }

    /// Paints the shapes, and returns the text that goes over them.
    pub fn paint(&self, painter: &mut Painter, world: &World, viewport: Rect) -> Vec<Label> {
        let width = CLOCK_WIDTH + CARD_WIDTH * self.teams.len() as f32;
        let unit = (viewport.h / 900.0).max(0.7).min(viewport.w / (width + 2.0 * TOP));
        let corner = vec2((viewport.w - width * unit) / 2.0, TOP * unit);
        let frame = Affine2::from_scale_angle_translation(Vec2::splat(unit), 0.0, corner);
        let mut labels = Vec::new();
        let mut label = |text: String, at: Vec2, align: f32, size: f32, colour: Colour| {
            labels.push(Label { text, at: frame.transform_point2(at), align, size: size * unit, colour });
        };
        let before_clock = self.teams.len().div_ceil(2);
        label(clock(world.tick()), vec2(before_clock as f32 * CARD_WIDTH + CLOCK_WIDTH / 2.0, 38.0), 0.5, 24.0, TEXT);
        painter.within(frame, |painter| {
            painter.bevelled((0.0, 0.0), (width, 58.0), 5.0, PANEL.alpha(0.85));
            for (index, (team, name)) in self.teams.iter().enumerate() {
                let left = index as f32 * CARD_WIDTH + if index < before_clock { 0.0 } else { CLOCK_WIDTH };
                let forts = world.forts().iter().filter(|fort| fort.team == *team && has_taken_part(fort));
                let (livery, health) = (Livery::of(*team), reactors_left(forts));
                painter.at((left, 0.0), 0.0, |painter| card(painter, livery, health));
                label(
                    name.clone(),
                    vec2(left + BAR.x, if health.is_some() { 26.0 } else { 34.0 }),
                    0.0,
                    NAME_SIZE,
                    TEXT,
                );
                if let Some(health) = health {
                    label(health_text(health), vec2(left + BAR.right(), 26.0), 1.0, NAME_SIZE, livery.colour);
                }
            }
        });
        labels
    }

    /// Onto RGBA `pixels` in rows of `width`.
    pub fn write(&self, labels: &[Label], pixels: &mut [u8], width: usize) {
        for label in labels {
            self.lettering.write(label, pixels, width);
        }
    }
}

fn card(painter: &mut Painter, livery: Livery, health: Option<f32>) {
    painter.ring((27.0, 29.0), 14.0, 3.0, livery.colour);
    let y_up = Affine2::from_scale_angle_translation(vec2(1.0, -1.0), 0.0, vec2(27.0, 29.0));
    painter.within(y_up, |painter| livery.emblem(painter, Vec2::ZERO, 6.0, livery.colour));
    let Some(health) = health else { return };
    painter.rect(BAR.point(), BAR.size(), Colour::WHITE.alpha(0.14));
    painter.rect(BAR.point(), (BAR.w * health, BAR.h), livery.colour);
    for notch in 1..10 {
        painter.rect((BAR.x + BAR.w * notch as f32 / 10.0 - 0.6, BAR.y), (1.2, BAR.h), PANEL.alpha(0.8));
    }
}
