//! The top of the screen: metal and energy, each team's reactors, and the clock.

use egui::{Align2, Color32, Context, Painter, Pos2, Rect, Sense, Ui, Vec2, pos2, vec2};

use crate::content::{Control, Setup};
use crate::sim::time::clock;
use crate::sim::{Fort, Slot, Team, World};
use crate::view::App;
use crate::view::scene::{health_text, reactors_left};
use crate::view::ui::{self, Icon, theme};

const GAUGE: Vec2 = vec2(172.0, 38.0);
const CLOCK_WIDTH: f32 = 96.0;
const SEGMENTS: u8 = 10;

/// The two gauges, side by side in a horizontal `ui` and one above the other in a vertical one.
pub fn resources(ui: &mut Ui, fort: &Fort) {
    let (economy, is_free) = (fort.economy(), fort.rules().battle.free_building);
    let metal = Gauge { held: fort.stock.metal, cap: economy.cap.metal, rate: economy.income.metal, is_free };
    let rate = economy.income.energy - economy.upkeep;
    let energy = Gauge { held: fort.stock.energy, cap: economy.cap.energy, rate, is_free };
    metal.show(ui, ui::ingot, theme::METAL).on_hover_text("Metal. Mines dig more, and stores hold more.");
    let about = "Energy. Turbines make more, and batteries hold more.";
    energy
        .show(ui, ui::bolt, theme::GOOD)
        .on_hover_text(format!("{about} Shields draw {:.0} a second.", economy.upkeep));
}

struct Gauge {
    held: f32,
    cap: f32,
    rate: f32,
    is_free: bool,
}

impl Gauge {
    fn show(&self, ui: &mut Ui, sign: fn(&Painter, Pos2, f32, Color32), colour: Color32) -> egui::Response {
        let (area, response) = ui.allocate_exact_size(GAUGE, Sense::hover());
        let (painter, left) = (ui.painter(), area.left() + 32.0);
        sign(painter, area.left_center() + vec2(12.0, 0.0), 23.0, colour);
        let (held, cap) = match self.is_free {
            true => ("Free".into(), String::new()),
            false => (ui::grouped(self.held), format!("/ {}", ui::grouped(self.cap))),
        };
        let held = painter.text(pos2(left, area.top() - 1.0), Align2::LEFT_TOP, held, theme::bold(20.0), theme::TEXT);
        painter.text(
            held.right_bottom() + vec2(6.0, -3.0),
            Align2::LEFT_BOTTOM,
            cap,
            theme::regular(11.0),
            theme::SECONDARY,
        );
        let bar = Rect::from_min_size(pos2(left, area.bottom() - 9.0), vec2(84.0, 5.0));
        ui::bar(painter, bar, self.held / self.cap, colour);
        let ink = if self.rate < 0.0 { theme::BAD } else { colour };
        let rate = format!("{:+.0}/s", self.rate);
        painter.text(bar.right_center() + vec2(7.0, 0.0), Align2::LEFT_CENTER, rate, theme::bold(12.0), ink);
        response
    }
}

/// Each team's reactors round the clock, with `note` under that. Returns where the panel is.
pub fn teams(
    app: &mut App,
    ctx: &Context,
    setup: &Setup,
    world: &World,
    you: Option<Slot>,
    note: (&str, Color32),
) -> Rect {
    let is_present = |fort: &&Fort| setup.player(fort.slot).is_some_and(|player| player.control != Control::Empty);
    let members = |team| world.forts().iter().filter(is_present).filter(|fort| fort.team == team).collect::<Vec<_>>();
    let mut sides: Vec<Vec<&Fort>> = Team::all().map(members).filter(|forts| !forts.is_empty()).collect();
    sides.sort_by(|a, b| world.site(a[0]).origin.x.total_cmp(&world.site(b[0]).origin.x));
    let width = (ctx.screen_rect().width() - 2.0 * 272.0).min(448.0);
    let (rows, side_width) = (sides.len().div_ceil(2).max(1), (width - CLOCK_WIDTH) / 2.0);
    let row_height = if rows == 1 { GAUGE.y } else { 28.0 };
    let ((), panel) = ui::float(ctx, "teams", Align2::CENTER_TOP, Vec2::ZERO, |ui| {
        let (area, _) = ui.allocate_exact_size(vec2(width, rows as f32 * row_height), Sense::hover());
        for (index, forts) in sides.iter().enumerate() {
            let (is_right, row) = (index >= rows, index % rows);
            let corner = area.min + vec2(if is_right { width - side_width } else { 0.0 }, row as f32 * row_height);
            let name = match forts[..] {
                [fort] => ui::fort_name(setup, fort, you),
                _ => ui::team_name(forts[0].team).into(),
            };
            let side = Side { forts, name, is_right, area: Rect::from_min_size(corner, vec2(side_width, row_height)) };
            side.show(app, ui);
        }
        let (painter, middle) = (ui.painter(), area.center());
        let size = if clock(world.tick()).len() > 5 { 19.0 } else { 24.0 };
        painter.text(
            middle - vec2(0.0, 7.0),
            Align2::CENTER_CENTER,
            clock(world.tick()),
            theme::bold(size),
            theme::TEXT,
        );
        let words =
            painter.text(middle + vec2(5.0, 15.0), Align2::CENTER_CENTER, note.0, theme::bold(10.0), theme::SECONDARY);
        painter.circle_filled(words.left_center() - vec2(7.0, 0.0), 3.5, note.1);
    });
    panel
}

struct Side<'a> {
    forts: &'a [&'a Fort],
    name: String,
    is_right: bool,
    area: Rect,
}

impl Side<'_> {
    fn show(&self, app: &mut App, ui: &Ui) {
        let (team, painter, badge) = (self.forts[0].team, ui.painter(), (self.area.height() - 4.0).min(32.0));
        let (outer, inner) = (Align2::LEFT_CENTER, Align2::RIGHT_CENTER);
        let (outer, inner) = if self.is_right { (inner, outer) } else { (outer, inner) };
        let emblem = outer.align_size_within_rect(Vec2::splat(badge), self.area);
        app.icons.image(ui.ctx(), Icon::Badge(team), badge).paint_at(ui, emblem);
        let rest = inner.align_size_within_rect(vec2(self.area.width() - badge - 8.0, badge - 2.0), self.area);
        let (words, bar) = rest.split_top_bottom_at_y(rest.bottom() - badge / 4.0);
        let words = words.translate(vec2(0.0, -3.0));
        let health = reactors_left(self.forts.iter().copied());
        let colour = theme::team_colour(team);
        let words = if health.is_some() { words } else { rest };
        let share = health.map_or(String::new(), health_text);
        let share = painter.text(inner.pos_in_rect(&words), inner, share, theme::bold(13.0), colour);
        let name = ui::fitted(painter, &self.name, theme::bold(13.0), theme::TEXT, words.width() - share.width() - 4.0);
        ui::put(painter, outer.pos_in_rect(&words), outer, name);
        if let Some(health) = health {
            self.segments(painter, bar, health, colour);
        }
    }

    /// It empties towards the outside of the panel.
    fn segments(&self, painter: &Painter, bar: Rect, share: f32, colour: Color32) {
        let pitch = (bar.width() + 1.0) / f32::from(SEGMENTS);
        let start = if self.is_right { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER };
        let full = start.align_size_within_rect(vec2(bar.width() * share, bar.height()), bar);
        for index in 0..SEGMENTS {
            let cell =
                Rect::from_min_size(bar.min + vec2(f32::from(index) * pitch, 0.0), vec2(pitch - 1.0, bar.height()));
            painter.rect_filled(cell, 1, theme::TRACK);
            if cell.intersect(full).is_positive() {
                painter.rect_filled(cell.intersect(full), 1, colour);
            }
        }
    }
}
