//! The solver for any CPU. Pass one puts eight struts' forces at a time into a table; in pass two, four joints
//! at a time gather their own entries. Gathering vectorises, where scattering the forces would not.

use wide::bytemuck::cast;
use wide::{f32x4, f32x8};

use super::layout::{LANES, Springs, Structure};
use super::{Forces, Motions, TINY};

pub(super) fn substep(structure: &Structure, motions: &mut Motions, forces: &mut Forces, seconds: f32) {
    for (springs, entries) in structure.springs.iter().zip(forces.as_chunks_mut::<{ 2 * LANES }>().0) {
        let [dx, dy, dvx, dvy] = differences(springs, motions);
        let length = (dx * dx + dy * dy).sqrt().fast_max(f32x8::splat(TINY));
        let (stretch, inverse) = (length - springs.rest, f32x8::ONE / length);
        let tension = springs.stiffness * stretch + springs.damping * ((dvx * dx + dvy * dy) * inverse);
        let taut = stretch.simd_gt(springs.floor) & tension.simd_gt(springs.floor);
        let pull = (tension * inverse) & taut;
        let [x, y]: [[f32x4; 2]; 2] = cast([pull * dx, pull * dy]);
        let low: f32x8 = cast([x[0].interleave_low(y[0]), x[1].interleave_low(y[1])]);
        let high: f32x8 = cast([x[0].interleave_high(y[0]), x[1].interleave_high(y[1])]);
        *entries = cast([low, high, -low, -high]);
    }
    for (bodies, four) in structure.bodies.iter().zip(motions.by_fours()) {
        let mut sums = f32x8::ZERO;
        for row in &structure.rows[bodies.rows.clone()] {
            let entry = |lane: usize| forces[usize::from(row[lane])];
            sums += cast::<_, f32x8>([entry(0), entry(1), entry(2), entry(3)]);
        }
        let at: f32x8 = cast([four[0], four[4], four[2], four[6]]);
        let velocity: f32x8 = cast([four[1], four[5], four[3], four[7]]);
        let velocity = (velocity + (sums * bodies.gain + bodies.fall)) * bodies.keep;
        let [at, velocity]: [[[f32; 2]; 4]; 2] = cast([at + velocity * seconds, velocity]);
        *four = [at[0], velocity[0], at[2], velocity[2], at[1], velocity[1], at[3], velocity[3]];
    }
}

/// Whether any strut is past its strength.
pub(super) fn has_overloaded(structure: &Structure, motions: &Motions) -> bool {
    structure.springs.iter().any(|springs| overloaded(springs, motions) != 0)
}

/// A bit for each lane that is.
#[inline]
pub(super) fn overloaded(springs: &Springs, motions: &Motions) -> u32 {
    let [dx, dy, ..] = differences(springs, motions);
    let tension = springs.stiffness * ((dx * dx + dy * dy).sqrt() - springs.rest);
    tension.fast_max(springs.floor).abs().simd_gt(springs.strength).to_bitmask()
}

/// `to` less `from` for each strut: x, y, and the two speeds.
#[inline(always)]
fn differences(springs: &Springs, motions: &Motions) -> [f32x8; 4] {
    let motion = |joint: u16| f32x4::from_array(motions.at(joint));
    let lane = |lane: usize| motion(springs.to[lane]) - motion(springs.from[lane]);
    let low = f32x4::transpose([lane(0), lane(1), lane(2), lane(3)]);
    let high = f32x4::transpose([lane(4), lane(5), lane(6), lane(7)]);
    cast([low[0], high[0], low[1], high[1], low[2], high[2], low[3], high[3]])
}
