//! Marks and big events: which of them get an icon, how each looks, and which comes next.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Ui, Vec2, pos2, vec2};

use super::{Hover, Scale, paint_pennant};
use crate::record::{Deck, Highlight, Record};
use crate::sim::{Slot, TICKS_PER_SECOND, Tick};
use crate::view::ui;
use crate::view::ui::theme::{self, INK, TEXT};

/// While playing, a jump to an event lands this long before it, to show it happen.
pub const LEAD_TICKS: Tick = 2 * TICKS_PER_SECOND;
/// Events this close together are one stop.
const SAME_TICKS: Tick = TICKS_PER_SECOND / 2;
/// A preview shows this long after its event, when the blast is at its height.
const BLOOM_TICKS: Tick = 12;
const RADIUS: f32 = 10.5;

/// From the least important to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Fire,
    Blast,
    Weapon,
    Collapse,
    Objective,
    Verdict,
    Out,
    Mark(usize),
}

pub struct Stop<'a> {
    pub tick: Tick,
    pub area: Rect,
    sign: Sign,
    slot: Option<Slot>,
    text: &'a str,
}

/// The icons that there is room for along the line at height `y`, the more important first.
pub fn place<'a>(record: &'a Record, events: &'a [Highlight], scale: Scale, y: f32) -> Vec<Stop<'a>> {
    let mut best: BTreeMap<i32, Stop> = BTreeMap::new();
    for event in events {
        let (x, sign) = (scale.x(event.tick), Sign::of(&event.kind));
        let area = Rect::from_center_size(pos2(x, y), Vec2::splat(2.0 * RADIUS + 1.0));
        let cell = (x / RADIUS) as i32;
        if best.get(&cell).is_none_or(|other| other.sign < sign) {
            best.insert(cell, Stop { tick: event.tick, area, sign, slot: event.slot, text: &event.text });
        }
    }
    let marks = record.marks().iter().zip(1..).map(|(mark, number): (_, usize)| {
        let size = vec2(31.0 + 8.0 * number.ilog10() as f32, 16.0);
        let area = Rect::from_min_size(pos2(scale.x(mark.tick), y - 9.0), size);
        Stop { tick: mark.tick, area, sign: Sign::Mark(number), slot: None, text: &mark.text }
    });
    let mut events: Vec<Stop> = best.into_values().collect();
    events.sort_by_key(|stop| std::cmp::Reverse(stop.sign));
    let mut placed: Vec<Stop> = marks.collect();
    for stop in events {
        if !placed.iter().any(|other| other.area.intersects(stop.area)) {
            placed.push(stop);
        }
    }
    placed
}

impl Stop<'_> {
    pub fn mark(&self) -> Option<Tick> {
        matches!(self.sign, Sign::Mark(_)).then_some(self.tick)
    }

    pub fn hover(&self) -> Hover {
        match self.sign {
            Sign::Mark(_) => {
                let text = if self.text.is_empty() { "Right click to name or release it" } else { self.text };
                Hover { x: self.area.left(), tick: self.tick, text: text.into(), slot: None }
            }
            _ => Hover {
                x: self.area.center().x,
                tick: self.tick + BLOOM_TICKS,
                text: self.text.into(),
                slot: self.slot,
            },
        }
    }

    pub fn paint(&self, ui: &Ui, record: &Record, is_pointed: bool) {
        let (painter, centre) = (ui.painter(), self.area.center());
        if let Sign::Mark(number) = self.sign {
            return paint_pennant(painter, self.area, &format!("m{number}"), is_pointed);
        }
        ui::name_area(ui, self.text, self.area);
        let player = self.slot.and_then(|slot| record.setup().player(slot));
        let colour = player.map_or(TEXT, |player| theme::team_colour(player.team));
        let is_solid = is_pointed || self.sign == Sign::Out;
        let fill = if is_solid { colour } else { colour.lerp_to_gamma(INK, 0.76) };
        painter.circle(centre, RADIUS - 0.5, fill, Stroke::new(1.0, colour.gamma_multiply(0.7)));
        self.sign.paint(painter, centre, if is_solid { INK } else { colour });
    }
}

impl Sign {
    fn of(kind: &str) -> Self {
        match kind {
            "ignited" => Self::Fire,
            "built" => Self::Weapon,
            "collapsed" => Self::Collapse,
            "objective" => Self::Objective,
            "decided" => Self::Verdict,
            "slot_out" => Self::Out,
            _ => Self::Blast,
        }
    }

    fn paint(self, painter: &Painter, centre: Pos2, colour: Color32) {
        let at = |x: f32, y: f32| centre + vec2(x, y);
        let solid = |corners: &[Pos2]| _ = painter.add(Shape::convex_polygon(corners.into(), colour, Stroke::NONE));
        let line = |points: &[Pos2], width: f32| _ = painter.line(points.into(), Stroke::new(width, colour));
        let disc = |centre: Pos2, radius: f32| _ = painter.circle_filled(centre, radius, colour);
        match self {
            Self::Blast => {
                for ray in (0..7).map(|ray| Vec2::angled(TAU * ray as f32 / 7.0)) {
                    solid(&[centre + ray.rot90() * 2.6, centre + ray * 7.2, centre - ray.rot90() * 2.6]);
                }
            }
            Self::Fire => {
                disc(at(0.0, 2.0), 4.0);
                solid(&[at(-2.0, 0.0), at(1.0, -7.5), at(4.0, 1.5)]);
                solid(&[at(-4.0, 2.0), at(-4.2, -4.0), at(0.0, 1.0)]);
                solid(&[at(1.0, 1.0), at(4.8, -3.0), at(4.0, 2.5)]);
            }
            Self::Weapon => {
                line(&[at(-3.0, 2.0), at(5.0, -4.0)], 3.6);
                disc(at(-2.0, 2.5), 3.6);
            }
            Self::Collapse => {
                line(&[at(0.0, -6.5), at(0.0, -1.0)], 3.0);
                ui::arrowhead(painter, at(0.0, 0.5), vec2(0.0, 3.8), colour);
                line(&[at(-5.5, 5.2), at(5.5, 5.2)], 1.6);
            }
            Self::Objective => line(&[at(-4.5, 0.0), at(-1.5, 3.5), at(5.0, -4.0)], 2.2),
            Self::Verdict | Self::Mark(_) => {
                line(&[at(-3.5, -6.0), at(-3.5, 6.0)], 1.6);
                solid(&[at(-3.5, -6.0), at(6.0, -2.5), at(-3.5, 1.0)]);
            }
            Self::Out => {
                painter.circle_stroke(centre, 5.2, Stroke::new(1.6, colour));
                disc(centre, 2.6);
            }
        }
    }
}

/// Marks and events, with or without an icon.
fn ticks<'a>(deck: &'a Deck, record: &'a Record) -> impl Iterator<Item = Tick> + 'a {
    deck.findings.highlights.iter().map(|event| event.tick).chain(record.marks().iter().map(|mark| mark.tick))
}

/// Where a jump to an event would have put the clock, if it came by one.
fn visited(deck: &Deck) -> Tick {
    deck.clock.tick() + if deck.clock.is_playing() { LEAD_TICKS } else { 0 }
}

pub fn next_stop(deck: &Deck, record: &Record) -> Option<Tick> {
    ticks(deck, record).filter(|&tick| tick > visited(deck) + SAME_TICKS).min()
}

/// While playing it passes over the one just seen, or pressing again and again would never get further back.
pub fn previous_stop(deck: &Deck, record: &Record) -> Option<Tick> {
    let grace = if deck.clock.is_playing() { LEAD_TICKS } else { SAME_TICKS };
    ticks(deck, record).filter(|&tick| tick + grace < visited(deck)).max()
}
