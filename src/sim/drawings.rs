//! Text, bars, pictures and shapes that scripts keep on view. They change nothing, but are state, so seeking finds them.

use serde::{Deserialize, Serialize};

use super::orders::{near, short};
use super::time::seconds;
use super::{Id, Refusal, TICKS_PER_SECOND, Tag, Team, Tick, Vec2, World, is_default, limits};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drawing {
    pub tag: Tag,
    pub figure: Figure,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pin: Pin,
    /// From what it is pinned to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Vec2,
    #[serde(default, skip_serializing_if = "is_default")]
    pub glide: Option<Glide>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub style: Style,
    #[serde(default, skip_serializing_if = "is_default")]
    pub until: Option<Tick>,
    /// An AI's, which only the viewer shows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_sketch: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Glide {
    pub velocity: Vec2,
    pub since: Tick,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Figure {
    Text(String),
    /// From 0 to 1, and its label.
    Bar(f32, Option<String>),
    Image(String),
    Line(Vec<Vec2>),
    Polygon(Vec<Vec2>),
    Circle(f32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pin {
    #[default]
    Map,
    Thing(Id),
    Corner(Corner),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Corner {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Style {
    /// Red, green, blue and opacity, from the highest byte down.
    #[serde(skip_serializing_if = "is_default")]
    pub colour: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub team: Option<Team>,
    /// The height of a text or a picture, or the length of a bar.
    #[serde(skip_serializing_if = "is_default")]
    pub size: Option<f32>,
    /// Of a line. A polygon or a circle that has one is an outline.
    #[serde(skip_serializing_if = "is_default")]
    pub width: Option<f32>,
    /// Degrees anticlockwise.
    #[serde(skip_serializing_if = "is_default")]
    pub angle: f32,
    #[serde(skip_serializing_if = "is_default")]
    pub flip: bool,
    /// It lies behind the forts.
    #[serde(skip_serializing_if = "is_default")]
    pub behind: bool,
}

impl Drawing {
    /// Where `at` has got to, `lag` seconds before a tick.
    pub fn place(&self, tick: Tick, lag: f32) -> Vec2 {
        let moved = |glide: Glide| glide.velocity * (seconds(tick.saturating_sub(glide.since)) - lag);
        self.at + self.glide.map_or(Vec2::ZERO, moved)
    }

    pub(super) fn check(&self) -> Result<(), Refusal> {
        self.tag.check()?;
        let Style { size, width, angle, .. } = self.style;
        let is_length = |length: f32| (0.0..=4.0 * limits::MAP_REACH).contains(&length);
        Refusal::BadNumber.unless(size.into_iter().chain(width).all(is_length) && angle.abs() <= 360.0)?;
        near([self.at].into_iter().chain(self.glide.map(|glide| glide.velocity)))?;
        match &self.figure {
            Figure::Text(text) | Figure::Image(text) => short([text]),
            Figure::Bar(share, label) => Refusal::BadNumber.unless((0.0..=1.0).contains(share)).and(short(label)),
            Figure::Line(points) | Figure::Polygon(points) => {
                Refusal::Full.unless(points.len() <= limits::DRAWING_POINTS).and(near(points.iter().copied()))
            }
            &Figure::Circle(radius) => Refusal::BadNumber.unless(is_length(radius)),
        }
    }
}

impl World {
    /// Oldest first, which is from back to front.
    pub fn drawings(&self) -> &[Drawing] {
        &self.drawings
    }

    /// The middle of a joint, a strut, a device or a shot.
    pub fn place_of(&self, id: Id) -> Option<Vec2> {
        let device = || self.device(id).map(|(_, device)| device.centre(&self.rules[device.kind]));
        let strut = || self.strut(id).map(|(fort, strut)| fort.line(strut).at(0.5));
        let joint = || self.joint(id).map(|(_, joint)| joint.at);
        device().or_else(strut).or_else(joint).or_else(|| self.projectile(id).map(|shot| shot.at))
    }

    pub(super) fn show(&mut self, drawing: Drawing) -> Result<(), Refusal> {
        if let Pin::Thing(id) = drawing.pin {
            self.place_of(id).ok_or(Refusal::NotFound)?;
        }
        if let Some(old) = self.drawings.iter_mut().find(|old| old.tag == drawing.tag) {
            *old = drawing;
            return Ok(());
        }
        let own = self.drawings.iter().filter(|other| other.tag.script == drawing.tag.script);
        Refusal::Full.unless(own.count() < limits::DRAWINGS_PER_SCRIPT && self.drawings.len() < limits::DRAWINGS)?;
        self.drawings.push(drawing);
        Ok(())
    }

    /// For when an AI leaves the battle.
    pub fn forget_sketches(&mut self, is_gone: impl Fn(&str) -> bool) {
        self.drawings.retain(|drawing| !(drawing.is_sketch && is_gone(&drawing.tag.script)));
    }

    /// Removes those whose time is up and, once a second, those whose thing is gone.
    pub(super) fn clear_drawings(&mut self) {
        let mut drawings = std::mem::take(&mut self.drawings);
        drawings.retain(|drawing| drawing.until.is_none_or(|until| until > self.tick));
        if self.tick.is_multiple_of(TICKS_PER_SECOND) {
            drawings.retain(|drawing| !matches!(drawing.pin, Pin::Thing(id) if self.place_of(id).is_none()));
        }
        self.drawings = drawings;
    }
}
