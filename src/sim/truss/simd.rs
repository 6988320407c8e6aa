//! The fast solver. Pass one puts four struts' forces at a time into a table; in pass two, four joints
//! at a time gather their own entries. Gathering vectorises, where scattering the forces would not.

use wide::f32x4;

use super::layout::{Springs, Structure, pairs};
use super::{Motion, TINY};

pub(super) fn substep(structure: &Structure, motions: &mut [Motion], forces: &mut [[f32; 2]], seconds: f32) {
    for (springs, entries) in structure.springs.iter().zip(forces.as_chunks_mut::<8>().0) {
        let [dx, dy, dvx, dvy] = differences(springs, motions);
        let length = (dx * dx + dy * dy).sqrt().fast_max(f32x4::splat(TINY));
        let (stretch, inverse) = (length - springs.rest, f32x4::ONE / length);
        let tension = springs.stiffness * stretch + springs.damping * ((dvx * dx + dvy * dy) * inverse);
        let taut = stretch.simd_gt(springs.floor) & tension.simd_gt(springs.floor);
        let pull = (tension * inverse) & taut;
        let (x, y) = (pull * dx, pull * dy);
        let (low, high) = (x.interleave_low(y), x.interleave_high(y));
        let vectors = entries.as_flattened_mut().as_chunks_mut::<4>().0;
        vectors.copy_from_slice(&[low, high, -low, -high].map(f32x4::to_array));
    }
    let seconds = f32x4::splat(seconds);
    for (bodies, four) in structure.bodies.iter().zip(motions.as_chunks_mut::<4>().0) {
        let mut sums = [f32x4::ZERO; 2];
        for row in &structure.rows[bodies.rows.clone()] {
            let entry = |lane: usize| forces[usize::from(row[lane])];
            let [low, high] = pairs([entry(0), entry(1), entry(2), entry(3)]);
            sums = [sums[0] + low, sums[1] + high];
        }
        for (half, [a, b]) in four.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            let (at, velocity) =
                (f32x4::from_array([a[0], a[1], b[0], b[1]]), f32x4::from_array([a[2], a[3], b[2], b[3]]));
            let velocity = (velocity + (sums[half] * bodies.gain[half] + bodies.fall[half])) * bodies.keep[half];
            let (at, velocity) = ((at + velocity * seconds).to_array(), velocity.to_array());
            (*a, *b) = ([at[0], at[1], velocity[0], velocity[1]], [at[2], at[3], velocity[2], velocity[3]]);
        }
    }
}

/// Reports the place in the fort's list of each strut that is past its strength.
pub(super) fn overloaded(structure: &Structure, motions: &[Motion], mut found: impl FnMut(usize)) {
    for (springs, struts) in structure.springs.iter().zip(structure.struts.chunks(4)) {
        let [dx, dy, ..] = differences(springs, motions);
        let tension = springs.stiffness * ((dx * dx + dy * dy).sqrt() - springs.rest);
        let lanes = tension.fast_max(springs.floor).abs().simd_gt(springs.strength).to_bitmask();
        if lanes != 0 {
            let broken = struts.iter().enumerate().filter(|(lane, _)| lanes >> lane & 1 == 1);
            broken.for_each(|(_, &strut)| found(strut as usize));
        }
    }
}

/// `to` less `from` for four struts: x, y, and the two speeds.
#[inline(always)]
fn differences(springs: &Springs, motions: &[Motion]) -> [f32x4; 4] {
    let motion = |joint: u16| f32x4::from_array(motions[usize::from(joint)]);
    let lane = |lane: usize| motion(springs.to[lane]) - motion(springs.from[lane]);
    f32x4::transpose([lane(0), lane(1), lane(2), lane(3)])
}
