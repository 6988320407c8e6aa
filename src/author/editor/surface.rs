//! What stands on the ground: ore and forts go along when it is reshaped, and a fort gets a level place.

use anyhow::{Context, Result};

use super::handles::tidy;
use super::{Handle, Thing};
use crate::content::Layout;
use crate::sim::geometry::{Segment, least};
use crate::sim::{Ground, Vec2};

/// Nearer to an edge than this, a thing stands on it.
const STANDS_METRES: f32 = 0.1;
/// To each side of a fort's origin: what is levelled, and where the ground is as it was again.
const LEVEL_METRES: f32 = 9.0;
const SLOPE_METRES: f32 = 13.0;

/// The corner at which the edge under a point begins.
fn edge_under(ground: &Ground, at: Vec2) -> Option<usize> {
    ground.edges().position(|edge| edge.span().x != 0.0 && edge.distance(at) < STANDS_METRES)
}

fn point_at(edge: Segment, x: f32) -> Option<Vec2> {
    let share = (x - edge.from.x) / edge.span().x;
    (0.0..=1.0).contains(&share).then(|| edge.at(share).with_x(x))
}

impl Layout {
    /// Moves whatever stood on one of the grounds `before`: along with it if that has moved as a whole, or else up
    /// or down to where its surface now is.
    pub(super) fn carry_along(&mut self, before: &[Ground]) {
        let standing = (0..self.ore.len()).map(Thing::Ore).chain((0..self.slots.len()).map(Thing::Slot));
        for handle in Vec::from_iter(standing.map(Handle::whole)) {
            let Some(at) = self.place(&handle) else { continue };
            let by = before.iter().zip(&self.grounds).filter(|(old, new)| old != new).find_map(|(old, new)| {
                let faces = old.edges().nth(edge_under(old, at)?)?.span().x.signum();
                let by = *new.points.first()? - old.points[0];
                let is_whole = old.points.len() == new.points.len()
                    && old.points.iter().zip(&new.points).all(|(old, new)| (*old + by).distance(*new) < 0.02);
                let surfaces = new.edges().filter(|edge| edge.span().x.signum() == faces);
                let rises = surfaces.filter_map(|edge| Some(point_at(edge, at.x)? - at));
                if is_whole { Some(by) } else { least(rises.map(|rise| (rise.length(), rise))).map(|(_, rise)| rise) }
            });
            if let Some(by) = by.filter(|by| by.length() > STANDS_METRES / 2.0) {
                self.shift_one(&handle, by);
            }
        }
    }

    /// Makes the ground round a fort's origin level. After an error, throw the layout away.
    pub fn level(&mut self, slot: usize, mirror: bool) -> Result<()> {
        let before = self.grounds.clone();
        let handle = Handle::whole(Thing::Slot(slot));
        let twin = self.twin(&handle).filter(|twin| mirror && *twin != handle);
        for origin in Vec::from_iter(twin.iter().chain([&handle]).filter_map(|handle| self.place(handle))) {
            let under = self.grounds.iter_mut().find_map(|ground| Some((edge_under(ground, origin)?, ground)));
            let (corner, ground) = under.context("this fort does not stand on the ground; drag it there")?;
            *ground = levelled(ground, corner, origin).context("there is no room for a level place here")?;
        }
        self.carry_along(&before);
        Ok(())
    }
}

/// None if the surface turns back within reach, as at a cliff.
fn levelled(ground: &Ground, corner: usize, origin: Vec2) -> Option<Ground> {
    let (points, count) = (&ground.points, ground.points.len());
    let onwards = (points[(corner + 1) % count].x - points[corner].x).signum();
    // The corners that are passed on the way out to `reach`, one way round the polygon, and the point there.
    let walk = |step: usize, reach: f32| {
        let side = if step == 1 { onwards } else { -onwards };
        let mut from = if step == 1 { corner } else { (corner + 1) % count };
        let mut passed = Vec::new();
        loop {
            let to = (from + step) % count;
            if (points[to].x - points[from].x) * side <= 0.0 {
                return None;
            }
            if let Some(end) = point_at(Segment::new(points[from], points[to]), origin.x + side * reach) {
                return Some((passed, end));
            }
            passed.push(to);
            from = to;
        }
    };
    let is_level = |step| {
        let (passed, end) = walk(step, LEVEL_METRES)?;
        Some(passed.iter().map(|&corner| points[corner]).chain([end]).all(|point| (point.y - origin.y).abs() < 0.02))
    };
    if is_level(1)? && is_level(count - 1)? {
        return Some(ground.clone());
    }
    let ((behind, start), (ahead, end)) = (walk(count - 1, SLOPE_METRES)?, walk(1, SLOPE_METRES)?);
    let place = [start, origin - Vec2::X * onwards * LEVEL_METRES, origin + Vec2::X * onwards * LEVEL_METRES, end];
    let mut new = Vec::new();
    for (index, &point) in points.iter().enumerate() {
        if !behind.contains(&index) && !ahead.contains(&index) {
            new.push(point);
        }
        if index == corner {
            new.extend(place.map(tidy));
        }
    }
    new.dedup_by(|one, other| one.distance(*other) < STANDS_METRES);
    Some(Ground { points: new, ..ground.clone() }).filter(Ground::is_sound)
}
