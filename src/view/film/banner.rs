//! The strip over a film: the clock, and each team's name and reactors.

use anyhow::{Result, anyhow};
use glam::{Affine2, Vec2, vec2};
use macroquad::camera::{Camera2D, set_camera, set_default_camera};
use macroquad::color::Color;
use macroquad::math::Rect;
use macroquad::text::{Font, TextParams, draw_text_ex, load_ttf_font_from_bytes, measure_text};

use crate::record::Record;
use crate::sim::time::clock;
use crate::sim::{Fort, Team, World};
use crate::view::paint::{Colour, Painter, Picture};
use crate::view::scene::Livery;

/// Sizes are in units of a pixel of a picture 900 high.
const CARD_WIDTH: f32 = 230.0;
const CLOCK_WIDTH: f32 = 120.0;
const TOP: f32 = 16.0;
const PANEL: Colour = Colour::hex(0x0f1020);
const TEXT: Colour = Colour::hex(0xf3f0f7);
const LONGEST_NAME: usize = 14;

pub struct Label {
    text: String,
    /// On the baseline, in pixels.
    at: Vec2,
    /// The share of the text that lies to the left of `at`.
    align: f32,
    size: f32,
    colour: Colour,
}

pub struct Banner {
    font: Font,
    teams: Vec<(Team, String)>,
}

impl Banner {
    pub fn new(record: &Record) -> Result<Self> {
        let font = load_ttf_font_from_bytes(dejavu::sans::bold()).map_err(|error| anyhow!("the font: {error}"))?;
        let players = record.summary().players;
        let named = |team: Team| {
            let mut members = players.iter().filter(|player| player.team == team);
            let (first, livery) = (members.next()?, Livery::of(team.number()));
            let name = if members.next().is_none() {
                format!("{} · {}", livery.name, first.name)
            } else {
                livery.name.to_owned()
            };
            let cut = if name.chars().count() > LONGEST_NAME { "…" } else { "" };
            Some((team, name.chars().take(LONGEST_NAME - cut.chars().count()).chain(cut.chars()).collect()))
        };
        Ok(Self { font, teams: Team::all().filter_map(named).collect() })
    }

    /// Paints the shapes, and returns the text that goes over them.
    pub fn paint(&self, painter: &mut Painter, world: &World, viewport: Rect) -> Vec<Label> {
        let width = CLOCK_WIDTH + CARD_WIDTH * self.teams.len() as f32;
        let unit = (viewport.h / 900.0).max(0.7).min(viewport.w / (width + 2.0 * TOP));
        let frame = Affine2::from_scale_angle_translation(
            Vec2::splat(unit),
            0.0,
            vec2((viewport.w - width * unit) / 2.0, TOP * unit),
        );
        let label = |text: String, at: Vec2, align: f32, size: f32, colour: Colour| Label {
            text,
            at: frame.transform_point2(at),
            align,
            size: size * unit,
            colour,
        };
        let before_clock = self.teams.len().div_ceil(2);
        let mut labels = vec![label(
            clock(world.tick()),
            vec2(before_clock as f32 * CARD_WIDTH + CLOCK_WIDTH / 2.0, 38.0),
            0.5,
            24.0,
            TEXT,
        )];
        painter.within(frame, |painter| {
            painter.bevelled((0.0, 0.0), (width, 58.0), 5.0, PANEL.alpha(0.85));
            for (index, (team, name)) in self.teams.iter().enumerate() {
                let left = index as f32 * CARD_WIDTH + if index < before_clock { 0.0 } else { CLOCK_WIDTH };
                let (livery, health) = (Livery::of(team.number()), reactor_health(world, *team));
                painter.at((left, 0.0), 0.0, |painter| card(painter, livery, health));
                labels.push(label(name.clone(), vec2(left + 52.0, 26.0), 0.0, 13.0, TEXT));
                labels.push(label(
                    format!("{:.0}%", (100.0 * health).ceil()),
                    vec2(left + CARD_WIDTH - 14.0, 26.0),
                    1.0,
                    13.0,
                    livery.colour,
                ));
            }
        });
        labels
    }

    pub fn write(&self, labels: &[Label], picture: &Picture) {
        let size = picture.viewport().size();
        set_camera(&Camera2D {
            target: size / 2.0,
            zoom: 2.0 / size,
            render_target: Some(picture.target().clone()),
            ..Camera2D::default()
        });
        for label in labels {
            let (font, font_size, [red, green, blue, _]) =
                (Some(&self.font), label.size.round().max(1.0) as u16, label.colour.bytes());
            let at = (label.at - Vec2::X * label.align * measure_text(&label.text, font, font_size, 1.0).width).round();
            draw_text_ex(
                &label.text,
                at.x,
                at.y,
                TextParams { font, font_size, color: Color::from_rgba(red, green, blue, 255), ..TextParams::default() },
            );
        }
        set_default_camera();
    }
}

fn card(painter: &mut Painter, livery: Livery, health: f32) {
    const BAR: Rect = Rect { x: 52.0, y: 34.0, w: CARD_WIDTH - 66.0, h: 9.0 };
    painter.ring((27.0, 29.0), 14.0, 3.0, livery.colour);
    let y_up = Affine2::from_scale_angle_translation(vec2(1.0, -1.0), 0.0, vec2(27.0, 29.0));
    painter.within(y_up, |painter| livery.emblem(painter, Vec2::ZERO, 6.0, livery.colour));
    painter.rect(BAR.point(), BAR.size(), Colour::WHITE.alpha(0.14));
    painter.rect(BAR.point(), (BAR.w * health, BAR.h), livery.colour);
    for notch in 1..10 {
        painter.rect((BAR.x + BAR.w * notch as f32 / 10.0 - 0.6, BAR.y), (1.2, BAR.h), PANEL.alpha(0.8));
    }
}

/// The mean over the team's forts of their reactors' health, from 0 to 1.
fn reactor_health(world: &World, team: Team) -> f32 {
    let health = |fort: &Fort| if fort.out { 0.0 } else { fort.reactor_health(world.rules()) };
    let healths: Vec<f32> = world.forts().iter().filter(|fort| fort.team == team).map(health).collect();
    healths.iter().sum::<f32>() / healths.len().max(1) as f32
}
