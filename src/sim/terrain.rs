//! The ground: polygons, with a grid that finds the edges near a point.

use serde::{Deserialize, Serialize};

use super::geometry::{Rect, Segment, Vec2, least};

const CELL: f32 = 2.0;
/// A cell lists every edge within this many metres of it: farther than a joint moves in a tick.
const NEAR: f32 = 1.0;

/// One simple polygon of ground, in either winding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    pub points: Vec<Vec2>,
    /// Whether it takes footings. Rope anchors in any ground.
    pub buildable: bool,
}

impl Ground {
    pub fn edges(&self) -> impl Iterator<Item = Segment> + '_ {
        self.points.iter().zip(self.points.iter().cycle().skip(1)).map(|(&from, &to)| Segment::new(from, to))
    }

    /// Positive when the points run anticlockwise.
    pub fn area(&self) -> f32 {
        self.edges().map(|edge| edge.from.perp_dot(edge.to)).sum::<f32>() / 2.0
    }

    fn contains(&self, point: Vec2) -> bool {
        let passes_right = |edge: &Segment| {
            (edge.from.y > point.y) != (edge.to.y > point.y)
                && point.x < edge.at((point.y - edge.from.y) / edge.span().y).x
        };
        self.edges().filter(passes_right).count() % 2 == 1
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub line: Segment,
    /// Points out of the ground.
    pub normal: Vec2,
    pub buildable: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Terrain {
    grounds: Vec<Ground>,
    edges: Vec<Edge>,
    area: Rect,
    columns: usize,
    cells: Vec<Vec<u16>>,
    /// By column, a height above every cell that lists an edge.
    tops: Vec<f32>,
}

impl Terrain {
    /// The polygons must have passed [`Map::check`](super::Map::check).
    pub fn new(grounds: &[Ground]) -> Self {
        let edges: Vec<Edge> = grounds.iter().flat_map(outward_edges).collect();
        let area = edges.iter().fold(Rect::default(), |area, edge| area.join(edge.line.bounds())).grown(NEAR);
        let [columns, rows] = (area.size() / CELL).to_array().map(|cells| cells as usize + 1);
        let mut terrain = Self { grounds: grounds.to_vec(), edges, area, columns, ..Self::default() };
        let mut tops = vec![f32::NEG_INFINITY; columns];
        let mut cells = vec![Vec::new(); columns * rows];
        for (index, edge) in terrain.edges.iter().enumerate() {
            for cell in terrain.cells_in(edge.line.bounds().grown(NEAR)) {
                let centre = area.min + (Vec2::new((cell % columns) as f32, (cell / columns) as f32) + 0.5) * CELL;
                if edge.line.distance(centre) <= NEAR + CELL {
                    cells[cell].push(index as u16);
                    tops[cell % columns] = tops[cell % columns].max(centre.y + 0.6 * CELL);
                }
            }
        }
        terrain.cells = cells;
        terrain.tops = tops;
        terrain
    }

    pub fn contains(&self, point: Vec2) -> bool {
        self.grounds.iter().any(|ground| ground.contains(point))
    }

    /// The nearest point of the surface within `reach`, which is at most a metre, and its edge.
    pub fn surface_near(&self, point: Vec2, reach: f32) -> Option<(Vec2, &Edge)> {
        let (distance, edge) = least(self.edges_near(point).map(|edge| (edge.line.distance(point), edge)))?;
        (distance <= reach).then(|| (edge.line.nearest(point), edge))
    }

    /// How far along `path` it first enters the ground, and through which edge.
    pub fn cast<'a>(&'a self, path: Segment) -> Option<(f32, &'a Edge)> {
        let entering = |edge: &&Edge| edge.normal.dot(path.span()) < 0.0;
        let crossing = |edge: &'a Edge| Some((path.crossing(edge.line)?, edge));
        if path.span().length_squared() <= 4.0 * NEAR * NEAR {
            least(self.edges_near(path.at(0.5)).filter(entering).filter_map(crossing))
        } else {
            least(self.edges.iter().filter(entering).filter_map(crossing))
        }
    }

    /// The first ground straight below `point`.
    pub fn below(&self, point: Vec2) -> Option<Vec2> {
        let drop = Segment::new(point, Vec2::new(point.x, self.area.min.y));
        self.cast(drop).map(|(fraction, _)| drop.at(fraction))
    }

    /// A height from which no point of `area` has any `walls`.
    pub(super) fn clear_height(&self, area: Rect) -> f32 {
        let ([left, _], [right, _]) = (self.cell_at(area.min), self.cell_at(area.max));
        let tops = self.tops.iter().take(right.saturating_add(1)).skip(left);
        tops.fold(f32::NEG_INFINITY, |highest, &top| if top > highest { top } else { highest })
    }

    /// The edges that a joint at `point` could press on within a tick.
    #[inline]
    pub(super) fn walls(&self, point: Vec2, found: impl FnMut(&Edge)) {
        if !self.listed_near(point).is_empty() {
            self.find_walls(point, found);
        }
    }

    fn find_walls(&self, point: Vec2, mut found: impl FnMut(&Edge)) {
        const SKIN: f32 = 0.02;
        let mut sunk: Option<(f32, &Edge)> = None;
        let mut outside = false;
        for edge in self.edges_near(point).filter(|edge| (0.0..=1.0).contains(&edge.line.project(point))) {
            let height = (point - edge.line.from).dot(edge.normal);
            if (-SKIN..NEAR).contains(&height) {
                outside = true;
                found(edge);
            } else if height < 0.0 && sunk.is_none_or(|(shallowest, _)| height > shallowest) {
                sunk = Some((height, edge));
            }
        }
        if let Some((_, edge)) = sunk.filter(|_| !outside && self.contains(point)) {
            found(edge);
        }
    }

    fn edges_near(&self, point: Vec2) -> impl Iterator<Item = &Edge> {
        self.listed_near(point).iter().map(|&index| &self.edges[usize::from(index)])
    }

    #[inline]
    fn listed_near(&self, point: Vec2) -> &[u16] {
        let cell = self.area.contains(point).then(|| self.cell_at(point));
        cell.and_then(|[column, row]| self.cells.get(row * self.columns + column)).map_or(&[], Vec::as_slice)
    }

    #[inline]
    fn cell_at(&self, point: Vec2) -> [usize; 2] {
        // A float turns into a u32 in far fewer steps than into a usize.
        ((point - self.area.min) / CELL).to_array().map(|cells| cells as u32 as usize)
    }

    fn cells_in(&self, area: Rect) -> impl Iterator<Item = usize> + use<> {
        let ([left, bottom], [right, top], columns) = (self.cell_at(area.min), self.cell_at(area.max), self.columns);
        (bottom..=top).flat_map(move |row| (left..=right).map(move |column| row * columns + column))
    }
}

fn outward_edges(ground: &Ground) -> impl Iterator<Item = Edge> + '_ {
    let outwards = if ground.area() > 0.0 { -1.0 } else { 1.0 };
    ground.edges().map(move |line| Edge {
        line,
        normal: line.direction().perp() * outwards,
        buildable: ground.buildable,
    })
}
