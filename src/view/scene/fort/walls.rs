//! The boards, paint and windows that fill a fort's cells.

use glam::{Vec2, vec2};

use super::FortView;
use super::cells::{Cell, Wall};
use crate::view::paint::{Colour, Painter};
use crate::view::scene::palette::LAMPLIGHT;

/// Pixels to a metre from which the gaps between planks are drawn.
const PLANK_SCALE: f32 = 10.0;
const PLANK_HEIGHT: f32 = 0.4;
const SOOT: Colour = Colour::hex(0x170f18);

impl FortView<'_> {
    pub(super) fn walls(&self, painter: &mut Painter) {
        let mut outline = Vec::new();
        for cell in self.interior.cells.iter().filter(|cell| self.camera.sees(self.joints[cell.corners[0]], 9.0)) {
            outline.clear();
            outline.extend(cell.corners.iter().map(|&corner| self.joints[corner]));
            let middle = outline.iter().sum::<Vec2>() / outline.len() as f32;
            self.boards(painter, cell, &outline, middle);
            if painter.scale() >= PLANK_SCALE {
                planks(painter, &outline);
            }
            if cell.wall == Wall::Window {
                window(painter, middle, (outline[1] - outline[0]).normalize_or_zero(), !self.fort.out);
            }
        }
    }

    fn boards(&self, painter: &mut Painter, cell: &Cell, outline: &[Vec2], middle: Vec2) {
        let harm = |&side: &usize| {
            self.fort.struts[side].condition.damage / self.rules[self.fort.struts[side].material].health
        };
        let soot = 0.1 * cell.grain + 0.9 * cell.sides.iter().map(harm).sum::<f32>() / cell.sides.len() as f32;
        let (low, high) = match cell.wall {
            Wall::Planks | Wall::Window => (Colour::hex(0x6c3f31), Colour::hex(0x3d2329)),
            Wall::Painted => (self.livery.colour, self.livery.glow.mix(SOOT, 0.24)),
            Wall::Room => (Colour::hex(0x2f2335), Colour::hex(0x181322)),
        };
        let (low, high) = (low.mix(SOOT, soot), high.mix(SOOT, soot));
        let shade = |point: Vec2| low.mix(high, 0.5 + 0.42 * (point.y - middle.y));
        if outline.len() == 3 {
            return painter.gradient(outline, shade);
        }
        for (index, &corner) in outline.iter().enumerate() {
            painter.gradient(&[middle, corner, outline[(index + 1) % outline.len()]], shade);
        }
    }
}

/// Lines across the outline that run with its first side, so that they turn when it falls.
fn planks(painter: &mut Painter, outline: &[Vec2]) {
    let (origin, along) = (outline[0], (outline[1] - outline[0]).normalize_or_zero());
    let local = |index: usize| {
        let offset = outline[index % outline.len()] - origin;
        vec2(offset.dot(along), along.perp_dot(offset))
    };
    let (low, high) = (0..outline.len())
        .map(|index| local(index).y)
        .fold((0.0_f32, 0.0_f32), |(low, high), y| (low.min(y), high.max(y)));
    let rows =
        ((low + 0.2).max(-8.0) / PLANK_HEIGHT).ceil() as i32..=((high - 0.2).min(8.0) / PLANK_HEIGHT).floor() as i32;
    for y in rows.map(|row| row as f32 * PLANK_HEIGHT) {
        let crossings =
            (0..outline.len()).map(|index| (local(index), local(index + 1))).filter(|(a, b)| (a.y < y) != (b.y < y));
        let xs = crossings.map(|(a, b)| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y));
        let (left, right) = xs.fold((f32::MAX, f32::MIN), |(left, right), x| (left.min(x), right.max(x)));
        if left < right {
            painter.line(
                origin + along.rotate(vec2(left, y)),
                origin + along.rotate(vec2(right, y)),
                0.04,
                SOOT.alpha(0.38),
            );
        }
    }
}

fn window(painter: &mut Painter, centre: Vec2, along: Vec2, lit: bool) {
    const FRAME: Colour = Colour::hex(0x24151f);
    painter.along(centre, along, |painter| {
        if lit {
            painter.soft(Vec2::ZERO, 0.9, Colour::hex(0xffa94d).light(0.35));
        }
        painter.line((-0.23, 0.0), (0.23, 0.0), 0.54, FRAME);
        if lit {
            for pane in [-0.09, 0.09] {
                painter.line((pane, -0.2), (pane, 0.2), 0.14, LAMPLIGHT);
            }
        }
    });
}
