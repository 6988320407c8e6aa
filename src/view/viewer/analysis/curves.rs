//! Draws chances over time. Two teams share one curve, above or below an even chance; more have one each.

use egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, pos2, vec2};

use crate::player::analysis::{Analysis, Chance};
use crate::sim::{Team, Tick};
use crate::view::ui;
use crate::view::ui::theme::{self, TEXT};
use crate::view::viewer::timeline::Scale;
use crate::view::viewer::widgets::veil;

/// The band reaches this many standard errors to each side.
const SPREAD: f64 = 2.0;

/// Each team's chance at `tick` and the reach of its band, on a straight line between the moments played.
pub fn chance_at(chart: &Analysis, tick: Tick) -> Vec<(Team, f64, f64)> {
    let next = chart.chances.partition_point(|chance| chance.tick <= tick);
    let Some(before) = chart.chances.get(next.saturating_sub(1)) else { return Vec::new() };
    let after = chart.chances.get(next).unwrap_or(before);
    let share = f64::from(tick.saturating_sub(before.tick)) / f64::from((after.tick - before.tick).max(1));
    let between = |&team: &Team| {
        let [from, to] = [before, after].map(|moment| reading(moment, team));
        let share = share.min(1.0);
        (team, from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
    };
    before.teams.keys().map(between).collect()
}

/// The first chart comes from one playout a moment, which says nothing of its own error.
pub fn is_rough(chart: &Analysis) -> bool {
    !chart.finished && chart.chances.first().is_some_and(|moment| moment.playouts < 2)
}

fn reading(moment: &Chance, team: Team) -> (f64, f64) {
    (moment.teams.get(&team).copied().unwrap_or_default(), SPREAD * moment.errors.get(&team).unwrap_or(&0.0))
}

pub struct Curves<'a> {
    chart: &'a Analysis,
    area: Rect,
    scale: Scale,
    /// The chance at the top of the area.
    ceiling: f64,
}

impl<'a> Curves<'a> {
    /// Among many teams every chance is small, so their chart reaches only to the quarter above the greatest.
    pub fn new(chart: &'a Analysis, area: Rect, scale: Scale) -> Self {
        let greatest = chart.chances.iter().flat_map(|moment| moment.teams.values()).copied().fold(0.0, f64::max);
        let is_duel = chart.chances.first().is_some_and(|first| first.teams.len() == 2);
        Self { chart, area, scale, ceiling: if is_duel { 1.0 } else { ((4.0 * greatest).ceil() / 4.0).max(0.25) } }
    }

    pub fn paint(&self, painter: &Painter) {
        let [upper, lower] = self.teams()[..] else {
            for team in self.teams() {
                self.curve(painter, team, theme::team_colour(team));
            }
            let (corner, words) = (self.area.left_top() + vec2(6.0, 3.0), format!("{:.0}%", 100.0 * self.ceiling));
            painter.text(corner, Align2::LEFT_TOP, words, theme::regular(10.5), theme::SECONDARY);
            return;
        };
        self.fill(painter, upper, lower);
        let even = [self.area.left_center(), self.area.right_center()];
        painter.extend(Shape::dashed_line(&even, Stroke::new(1.0, veil(0.3)), 4.0, 3.0));
        self.curve(painter, upper, TEXT);
        for (team, corner) in [(upper, Align2::LEFT_TOP), (lower, Align2::LEFT_BOTTOM)] {
            let at = corner.pos_in_rect(&self.area.shrink2(vec2(6.0, 3.0)));
            let words = format!("{} ahead", ui::team_name(team));
            painter.text(at, corner, words, theme::regular(10.5), theme::team_colour(team).lerp_to_gamma(TEXT, 0.55));
        }
    }

    /// Where the curve that shows `team` is at `tick`.
    pub fn point(&self, team: Team, tick: Tick) -> Pos2 {
        let team = if let [upper, _] = self.teams()[..] { upper } else { team };
        let chance = chance_at(self.chart, tick).into_iter().find(|(other, ..)| *other == team);
        self.at(tick, chance.map_or(0.0, |(_, chance, _)| chance))
    }

    fn teams(&self) -> Vec<Team> {
        self.chart.chances.first().map_or(Vec::new(), |first| first.teams.keys().copied().collect())
    }

    fn at(&self, tick: Tick, chance: f64) -> Pos2 {
        pos2(
            self.scale.x(tick),
            self.area.bottom() - self.area.height() * (chance / self.ceiling).clamp(0.0, 1.0) as f32,
        )
    }

    /// The curve itself, or with `side` at -1 or 1 an edge of its band.
    fn line(&self, team: Team, side: f64) -> Vec<Pos2> {
        let point = |moment: &Chance| {
            let (chance, reach) = reading(moment, team);
            self.at(moment.tick, chance + side * reach)
        };
        self.chart.chances.iter().map(point).collect()
    }

    fn curve(&self, painter: &Painter, team: Team, colour: Color32) {
        let edges = [-1.0, 1.0].map(|side| self.line(team, side));
        let mut band = Mesh::default();
        for (low, high) in edges[0].windows(2).zip(edges[1].windows(2)) {
            quad(&mut band, [low[0], high[0], low[1], high[1]].map(|corner| (corner, colour.gamma_multiply(0.12))));
        }
        if !is_rough(self.chart) {
            painter.add(band);
            painter.extend(edges.map(|edge| Shape::line(edge, Stroke::new(0.8, colour.gamma_multiply(0.3)))));
        }
        painter.line(self.line(team, 0.0), Stroke::new(2.0, colour));
    }

    /// Between the curve and an even chance, in the colour of whoever leads, and stronger the further they do.
    fn fill(&self, painter: &Painter, upper: Team, lower: Team) {
        let (even, mut mesh) = (self.area.center().y, Mesh::default());
        for pair in self.line(upper, 0.0).windows(2) {
            let (from, to) = (pair[0], pair[1]);
            let crosses = (from.y - even) * (to.y - even) < 0.0;
            let middle = if crosses { from.lerp(to, (even - from.y) / (to.y - from.y)) } else { from.lerp(to, 0.5) };
            for [a, b] in [[from, middle], [middle, to]] {
                let colour = theme::team_colour(if a.y + b.y < 2.0 * even { upper } else { lower });
                let shade = |at: Pos2| (at, colour.gamma_multiply(0.25 + (at.y - even).abs() / self.area.height()));
                quad(&mut mesh, [a, pos2(a.x, even), b, pos2(b.x, even)].map(shade));
            }
        }
        painter.add(mesh);
    }
}

/// Its corners go down one side and then down the other.
fn quad(mesh: &mut Mesh, corners: [(Pos2, Color32); 4]) {
    let first = mesh.vertices.len() as u32;
    for (at, colour) in corners {
        mesh.colored_vertex(at, colour);
    }
    mesh.add_triangle(first, first + 1, first + 2);
    mesh.add_triangle(first + 1, first + 2, first + 3);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chance_between_two_moments_lies_on_the_line_and_stops_at_the_ends() {
        let moment = |tick, chance, error| Chance {
            tick,
            teams: [(Team::FIRST, chance)].into(),
            errors: [(Team::FIRST, error)].into(),
            playouts: 1,
        };
        let chances = vec![moment(100, 0.5, 0.125), moment(200, 1.0, 0.0)];
        let chart =
            Analysis { chances, turning_points: Vec::new(), losses: Vec::new(), method: String::new(), finished: true };
        let read = [0, 150, 900].map(|tick| chance_at(&chart, tick)[0]).map(|(_, chance, reach)| (chance, reach));
        assert_eq!(read, [(0.5, 0.25), (0.75, 0.125), (1.0, 0.0)]);
    }
}
