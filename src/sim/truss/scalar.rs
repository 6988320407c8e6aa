//! The same substep as a plain loop: the oracle for the SIMD solvers.

use super::layout::{BODIES, LANES, Structure};
use super::{Forces, Motions, TINY};

pub(super) fn substep(structure: &Structure, motions: &mut Motions, forces: &mut Forces, seconds: f32) {
    let motions = motions.first(structure.joints.len());
    let sums = &mut forces[..structure.joints.len()];
    sums.fill([0.0; 2]);
    for strut in 0..structure.struts.len() {
        let (springs, lane) = (&structure.springs[strut / LANES], strut % LANES);
        let (from, to) = (usize::from(springs.from[lane] / 2), usize::from(springs.to[lane] / 2));
        let (a, b) = (motions[from], motions[to]);
        let [dx, dy, dvx, dvy] = [b[0] - a[0], b[1] - a[1], b[2] - a[2], b[3] - a[3]];
        let length = (dx * dx + dy * dy).sqrt().max(TINY);
        let (stretch, inverse) = (length - springs.rest.as_array()[lane], 1.0 / length);
        let parting = (dvx * dx + dvy * dy) * inverse;
        let tension = springs.stiffness.as_array()[lane] * stretch + springs.damping.as_array()[lane] * parting;
        let floor = springs.floor.as_array()[lane];
        if stretch > floor && tension > floor {
            let (x, y) = (tension * inverse * dx, tension * inverse * dy);
            sums[from] = [sums[from][0] + x, sums[from][1] + y];
            sums[to] = [sums[to][0] - x, sums[to][1] - y];
        }
    }
    for (place, (motion, sum)) in motions.iter_mut().zip(sums).enumerate().take(structure.bodies.len() * 4) {
        let bodies = &structure.bodies[place / 4];
        for axis in 0..2 {
            let lane = BODIES[place % 4] * 2 + axis;
            let gained = sum[axis] * bodies.gain.as_array()[lane] + bodies.fall.as_array()[lane];
            motion[2 + axis] = (motion[2 + axis] + gained) * bodies.keep.as_array()[lane];
            motion[axis] += motion[2 + axis] * seconds;
        }
    }
}
