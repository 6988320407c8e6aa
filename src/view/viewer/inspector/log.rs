//! The log under the variables. It follows the playhead, and a click on a line goes there.

use egui::{Align, Align2, Color32, Layout, Rect, ScrollArea, Sense, Ui, vec2};

use super::ROW_HEIGHT;
use crate::battle::Line;
use crate::content::Setup;
use crate::record::{Deck, LOG_LINES};
use crate::sim::time::clock;
use crate::view::ui::theme::{self, ACCENT, BAD, INK, TEXT};
use crate::view::ui::{self, caps, put, quiet};
use crate::view::viewer::command::Command;
use crate::view::viewer::widgets::{FIGURE, MARK, Segment, band, segments, veil};

const LOSS: Color32 = Color32::from_rgb(0xff, 0xb0, 0xa0);
/// What happens every few seconds, and would bury the rest.
const ROUTINE: [&str; 8] =
    ["fired", "hit", "strut_destroyed", "intercepted", "ignited", "extinguished", "marked", "shield_dropped"];

#[derive(Clone, Copy, Default, PartialEq)]
enum Reach {
    /// What the chosen script logged.
    Script,
    /// That, and the battle's notable events.
    #[default]
    Main,
    All,
}

#[derive(Clone, Default, PartialEq)]
struct Filter {
    reach: Reach,
    script: Option<String>,
    words: String,
}

#[derive(Default)]
pub struct Log {
    filter: Filter,
    /// The places of the lines that pass `applied`, among the first `sifted`.
    shown: Vec<usize>,
    applied: Filter,
    sifted: usize,
    /// How many of those shown were past when the view last followed the playhead.
    followed: Option<usize>,
}

impl Filter {
    fn passes(&self, line: &Line) -> bool {
        let is_own = Some(&line.source) == self.script.as_ref() || line.kind == "error";
        let is_routine = ROUTINE.contains(&line.kind) || (line.kind == "built" && line.text.contains(" strut "));
        let is_in_reach = match self.reach {
            Reach::Script => is_own,
            Reach::Main => is_own || (matches!(&*line.source, "world" | "record") && !is_routine),
            Reach::All => true,
        };
        let has_words = || {
            let text = format!("{} {} {}", line.source, line.kind, line.text).to_lowercase();
            self.words.to_lowercase().split_whitespace().all(|word| text.contains(word))
        };
        is_in_reach && (self.words.is_empty() || has_words())
    }
}

impl Log {
    pub fn show(&mut self, ui: &mut Ui, deck: &Deck, script: Option<&str>, commands: &mut Vec<Command>) {
        let lines = &deck.findings.lines;
        self.filter.script = script.map(Into::into);
        ui.horizontal(|ui| self.heading(ui));
        self.sift(lines);
        if let Some(tick) = deck.findings.log_full {
            let words = format!("From {} on, lines past the first {LOG_LINES} are left out.", clock(tick));
            ui.label(quiet(words).small());
        }
        match deck.scanned().filter(|&reached| reached < deck.clock.tick() || self.shown.is_empty()) {
            Some(reached) => _ = ui.label(quiet(format!("Reading the battle: {} so far", clock(reached))).small()),
            None if self.shown.is_empty() => _ = ui.label(quiet("No lines.")),
            None => {}
        }
        let past = self.shown.partition_point(|&place| lines[place].tick <= deck.clock.tick());
        let mut area = ScrollArea::vertical().id_salt("log").auto_shrink(false).min_scrolled_height(0.0);
        // Not while the player is reading it.
        if !ui.rect_contains_pointer(ui.available_rect_before_wrap()) && self.followed.replace(past) != Some(past) {
            area = area.vertical_scroll_offset((ROW_HEIGHT * past as f32 - ui.available_height() * 0.6).max(0.0));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let time_width = 8.0 * clock(deck.clock.record().end()).len() as f32 + 20.0;
        area.show_rows(ui, ROW_HEIGHT, self.shown.len(), |ui, range| {
            for row in range {
                let line = &lines[self.shown[row]];
                if show_line(ui, deck.clock.record().setup(), line, script, (row + 1).cmp(&past), time_width) {
                    commands.extend([Command::Pause, Command::Seek(line.tick)]);
                }
            }
        });
    }

    fn heading(&mut self, ui: &mut Ui) {
        ui.set_min_height(30.0);
        ui.label(caps("Log"));
        let reaches = [("Script", Reach::Script), ("Main", Reach::Main), ("All", Reach::All)];
        let choices = reaches.map(|(name, reach)| Segment::new(name, reach == self.filter.reach));
        if let Some(place) = segments(ui, vec2(50.0, 24.0), &choices) {
            self.filter.reach = reaches[place].1;
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui::field(ui, &mut self.filter.words, "Search", ui.available_width());
        });
    }

    fn sift(&mut self, lines: &[Line]) {
        if self.applied != self.filter {
            (self.applied, self.shown, self.sifted, self.followed) = (self.filter.clone(), Vec::new(), 0, None);
        }
        self.shown.extend((self.sifted..lines.len()).filter(|&place| self.filter.passes(&lines[place])));
        self.sifted = lines.len();
    }
}

/// `turn` is how the line stands to the last one that is past. Returns whether it was clicked.
fn show_line(
    ui: &mut Ui,
    setup: &Setup,
    line: &Line,
    script: Option<&str>,
    turn: std::cmp::Ordering,
    time_width: f32,
) -> bool {
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    let painter = ui.painter();
    if turn.is_eq() {
        band(painter, area, ACCENT, 1.0);
    } else if response.hovered() {
        painter.rect_filled(area, 3, veil(0.05));
    }
    let colour = match line.kind {
        "error" => BAD,
        "device_destroyed" | "collapsed" | "slot_out" | "power_cut" | "refused" => LOSS,
        "mark" | "anchor" | "chat" | "notice" => MARK,
        _ => TEXT,
    };
    let opacity = if turn.is_gt() { 0.5 } else { 1.0 };
    let (time, font) = (area.left_center() + vec2(10.0, 0.0), theme::regular(12.0));
    painter.text(time, Align2::LEFT_CENTER, clock(line.tick), font, FIGURE.gamma_multiply(opacity));
    let (words, mut left) = (wording(line, script), area.left_center() + vec2(time_width, 0.0));
    if let Some(player) = line.slot.and_then(|slot| setup.player(slot)).filter(|_| line.source == "world") {
        let badge = Rect::from_center_size(left + vec2(7.0, 0.0), vec2(14.0, 14.0));
        let slot = line.slot.map_or(String::new(), |slot| slot.to_string());
        painter.rect_filled(badge, 4, theme::team_colour(player.team).gamma_multiply(opacity));
        painter.text(badge.center(), Align2::CENTER_CENTER, slot, theme::bold(10.0), INK);
        left.x += 20.0;
    }
    let text = ui::fitted(painter, &words, theme::regular(12.5), colour.gamma_multiply(opacity), area.right() - left.x);
    put(painter, left, Align2::LEFT_CENTER, text);
    let details = |ui: &mut Ui| {
        ui.label(quiet(format!("{}, tick {}. Click to go there.", line.source, line.tick)).small());
        ui.label(line.text.chars().take(2000).collect::<String>());
    };
    response.on_hover_ui(details).clicked()
}

/// The world's lines leave out whose thing it is, which their badge says. Other scripts' lines say who spoke.
fn wording(line: &Line, script: Option<&str>) -> String {
    let words = ui::one_line(&line.text, 200);
    match (&*line.source, line.slot) {
        ("world", Some(slot)) => words.strip_prefix(&format!("slot {slot}'s ")).unwrap_or(&words).to_owned(),
        ("world" | "record", _) => words,
        (source, _) if Some(source) == script => words,
        (source, _) => format!("{source}: {words}"),
    }
}
