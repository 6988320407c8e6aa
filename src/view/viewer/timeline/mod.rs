//! The timeline: a track to drag, with keyframes, marks, big events and lost stretches, and a preview on hover.

mod preview;
mod scale;
mod stops;

use egui::{Align2, Color32, CursorIcon, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

pub use preview::{Hover, Preview};
pub use scale::Scale;
pub use stops::{LEAD_TICKS, next_stop, previous_stop};

use super::command::Command;
use super::widgets::{MARK, veil};
use crate::record::{Deck, Flaw, Record};
use crate::sim::{TICKS_PER_SECOND, Tick};
use crate::view::ui;
use crate::view::ui::theme::{self, ACCENT, BAD, INK, NOTICE, TEXT};
use stops::Stop;

/// Of the icons, the track and the ruler.
pub const HEIGHT: f32 = 62.0;
/// Up from the bottom.
const TRACK_HEIGHT: f32 = 29.0;
const ICON_HEIGHT: f32 = 49.0;

#[derive(Default)]
pub struct Timeline {
    /// The pointer is dragging the playhead, so the clock must wait.
    pub is_held: bool,
    /// Scrolling that does not yet add up to a tick.
    scrolled_ticks: f32,
}

impl Timeline {
    /// `area` may be taller than [`HEIGHT`], to lay the playhead over a chart. `record` has the latest marks.
    pub fn show(
        &mut self,
        ui: &Ui,
        area: Rect,
        deck: &Deck,
        record: &Record,
        commands: &mut Vec<Command>,
    ) -> Option<Hover> {
        let (painter, scale) = (ui.painter(), Scale::new(area.x_range(), record.start(), record.end()));
        let (track_y, icon_y) = (area.bottom() - TRACK_HEIGHT, area.bottom() - ICON_HEIGHT);
        let track = Rect::from_x_y_ranges(area.x_range(), track_y - 3.0..=track_y + 3.0);
        ui::name_area(ui, "Timeline", track);
        paint_track(painter, track, scale, deck, record);
        paint_ruler(painter, track.bottom() + 3.0, scale, record);

        let response = ui.interact(area.expand2(vec2(12.0, 0.0)), ui.id().with("timeline"), Sense::CLICK | Sense::DRAG);
        let stops = stops::place(record, &deck.findings.highlights, scale, icon_y);
        let under = |point: Pos2| stops.iter().find(|stop| stop.area.contains(point));
        let pointed = response.hover_pos().filter(|_| !self.is_held).and_then(under);
        for stop in &stops {
            stop.paint(ui, record, pointed.is_some_and(|pointed| pointed.tick == stop.tick));
        }
        let pressed = response.interact_pointer_pos().filter(|_| response.is_pointer_button_down_on());
        let origin = ui.input(|input| input.pointer.press_origin().filter(|_| input.pointer.primary_down()));
        // A press on an icon is a click on that, unless it turns into a drag.
        self.is_held = pressed.is_some() && origin.is_some_and(|origin| response.dragged() || under(origin).is_none());
        let at = response.interact_pointer_pos().map(|pointer| scale.tick(pointer.x));
        commands.extend(match pointed {
            Some(stop) if response.secondary_clicked() => stop.mark().map(Command::EditMark),
            Some(stop) if response.clicked() => Some(Command::Visit(stop.tick)),
            _ => at.filter(|_| self.is_held || response.drag_stopped()).map(Command::Seek),
        });
        if response.hovered() {
            ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
            commands.extend(self.scroll(ui));
        }

        let pointer = response.hover_pos().filter(|_| !self.is_held);
        let hover = pointer.map(|pointer| pointed.map_or_else(|| plain(scale, pointer.x, deck), Stop::hover));
        if let Some(hover) = &hover {
            let ends = [pos2(hover.x, area.top() - 10.0), pos2(hover.x, track_y)];
            painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, veil(0.6)), 3.0, 3.0));
            painter.circle(ends[1], 4.5, INK, Stroke::new(1.5, TEXT));
        }
        paint_playhead(painter, scale.x(deck.clock.tick()), area.top(), track_y);
        hover
    }

    /// A notch of the wheel is about a second.
    fn scroll(&mut self, ui: &Ui) -> Option<Command> {
        let scroll = ui.input(|input| input.raw_scroll_delta);
        self.scrolled_ticks -= (scroll.x + scroll.y) / 40.0 * TICKS_PER_SECOND as f32;
        let ticks = self.scrolled_ticks.trunc();
        self.scrolled_ticks -= ticks;
        (ticks != 0.0).then_some(Command::Skip(ticks as i32))
    }
}

/// A place on the track with no icon, though there may be an event under it that has no room for one.
fn plain(scale: Scale, x: f32, deck: &Deck) -> Hover {
    let (tick, record) = (scale.tick(x), deck.clock.record());
    let is_near = |other: Tick| (scale.x(other) - scale.x(tick)).abs() < 2.5;
    let anchor = record.keyframes().iter().skip(1).filter(|at| is_near(at.tick)).find_map(|at| at.anchor.as_ref());
    let event = deck.findings.highlights.iter().find(|event| is_near(event.tick)).map(|event| event.text.clone());
    let lost = record.check_covers(tick).err().map(|_| "lost from the record".to_owned());
    let text = lost.or(anchor.map(|anchor| anchor.reason.clone())).or(event).unwrap_or_default();
    Hover { x: scale.x(tick), tick, text, slot: None }
}

fn paint_track(painter: &Painter, track: Rect, scale: Scale, deck: &Deck, record: &Record) {
    let span = |from: Tick, to: Tick| Rect::from_x_y_ranges(scale.x(from)..=scale.x(to), track.y_range());
    painter.rect_filled(track, 3, veil(0.08));
    // Like a video's buffer: where seeking is at its quickest.
    painter.rect_filled(span(record.start(), deck.scanned().unwrap_or(record.end())), 3, veil(0.14));
    painter.rect_filled(span(record.start(), deck.clock.tick()), 3, Color32::from_rgb(0xdf, 0xe8, 0xfb));
    for flaw in record.flaws() {
        if let Flaw::Lost { from, to: Some(to) } = flaw {
            painter.rect_filled(span(from, to).expand(1.0), 1, BAD);
        }
    }
    for &tick in &deck.findings.desyncs {
        ui::arrowhead(painter, pos2(scale.x(tick), track.bottom() + 5.0), vec2(0.0, -5.0), BAD);
    }
}

/// A notch for each keyframe, and the time at round numbers.
fn paint_ruler(painter: &Painter, top: f32, scale: Scale, record: &Record) {
    let notch = |x: f32, height: f32, colour| painter.vline(x, top..=top + height, Stroke::new(1.0, colour));
    let mut last_x = f32::MIN;
    for keyframe in record.keyframes() {
        let x = scale.x(keyframe.tick);
        if keyframe.anchor.is_some() && keyframe.tick > record.start() {
            notch(x, 7.0, NOTICE);
        } else if x - last_x >= 5.0 {
            notch(x, 4.0, veil(0.28));
            last_x = x;
        }
    }
    for x in scale.label(painter, top + 9.0) {
        notch(x, 7.0, veil(0.55));
    }
}

fn paint_playhead(painter: &Painter, x: f32, top: f32, track_y: f32) {
    painter.vline(x, top..=track_y, Stroke::new(2.0, TEXT));
    ui::arrowhead(painter, pos2(x, top - 1.0), vec2(0.0, 5.0), TEXT);
    for radius in [15.0, 12.5, 10.0] {
        painter.circle_filled(pos2(x, track_y), radius, ACCENT.gamma_multiply(0.1));
    }
    painter.circle(pos2(x, track_y), 4.0, ACCENT, Stroke::new(4.0, TEXT));
}

/// A mark's pennant, hanging to the right of `top`.
fn paint_pennant(painter: &Painter, area: Rect, name: &str, is_pointed: bool) {
    let colour = if is_pointed { TEXT } else { MARK };
    let notch = area.right_center() - vec2(5.0, 0.0);
    painter.vline(area.left(), area.top()..=area.top() + 31.0, Stroke::new(1.5, colour));
    painter.rect_filled(area.with_max_x(notch.x), 0, colour);
    for corner in [area.right_top(), area.right_bottom()] {
        painter.add(Shape::convex_polygon(vec![pos2(notch.x - 2.0, corner.y), corner, notch], colour, Stroke::NONE));
    }
    painter.text(area.left_center() + vec2(4.0, 0.0), Align2::LEFT_CENTER, name, theme::bold(11.0), INK);
}
