//! The truss solver: explicit damped springs in f32, stepped by semi-implicit Euler.
//!
//! Each joint sums its struts' forces in strut order, so the scalar and SIMD solvers agree bit for bit.

#[cfg(target_arch = "x86_64")]
mod avx;
mod layout;
mod scalar;
mod simd;

use std::sync::Arc;

pub(super) use layout::Truss;
use layout::{LANES, Structure};
use wide::bytemuck::cast;

use super::time::TICK_SECONDS;
use super::{Fort, Id, Mount, Rules, Terrain, Tick, Vec2, World};

/// A structure sleeps once it has been still for this long.
const CALM_TICKS: Tick = 30;
/// Metres a second. It keeps a joint's move in one tick within the terrain's search distance.
pub(super) const TOP_SPEED: f32 = 55.0;
/// The most speed that thrust gives a joint in a substep, for the same reason.
const HARDEST_THRUST: f32 = 2.0;
/// A tether goes slack on a joint that moves faster than this, so it can pull harder than thrust, and stay within reach.
const WINCH_SPEED: f32 = 4.0;
/// Stands in for a length of zero, which has no direction.
const TINY: f32 = 1e-4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Solver {
    /// With the widest vectors that this processor has.
    #[default]
    Simd,
    /// What `Simd` is on a processor without AVX.
    #[cfg(test)]
    Portable,
    /// The plain loop that the others are tested and measured against.
    Scalar,
}

/// `[x, y, vx, vy]`: one load.
type Motion = [f32; 4];

/// A table in which any `u16` has a place needs no check on an index. Only its start is ever touched.
const TABLE_PAIRS: usize = u16::MAX as usize + 2;
type Forces = [[f32; 2]; TABLE_PAIRS];

/// By a joint's place in its structure.
#[derive(Debug)]
struct Motions(Box<[[f32; 2]; TABLE_PAIRS]>);

impl Motions {
    /// Takes twice the place, which a processor can turn into an address in one step.
    #[inline(always)]
    fn at(&self, doubled: u16) -> Motion {
        cast([self.0[usize::from(doubled)], self.0[usize::from(doubled) + 1]])
    }

    fn first(&mut self, count: usize) -> &mut [Motion] {
        &mut self.0.as_flattened_mut().as_chunks_mut().0[..count]
    }

    /// The position and the velocity of each of four joints.
    #[inline(always)]
    fn by_fours(&mut self) -> &mut [[[f32; 2]; 8]] {
        self.0.as_chunks_mut().0
    }
}

/// Memory that is reused from structure to structure. A copy of a world has none until it is stepped.
#[derive(Debug, Default)]
pub(super) struct Scratch(Option<Tables>);

#[derive(Debug)]
struct Tables {
    motions: Motions,
    forces: Box<Forces>,
    walls: Vec<Wall>,
    /// Joints, each with the speed that thrust or a tether gives it in a substep.
    thrusts: Vec<(usize, Vec2)>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A piece of ground that one joint must stay out of during this tick.
#[derive(Debug)]
struct Wall {
    joint: usize,
    point: Vec2,
    normal: Vec2,
}

impl World {
    /// Moves every fort on by one tick and does nothing else. Returns the struts that are past their strength.
    pub fn solve_trusses(&mut self, solver: Solver) -> Vec<Id> {
        let mut overloaded = Vec::new();
        let tables = self.scratch.0.get_or_insert_with(Tables::new);
        for fort in &mut self.forts {
            let truss = fort.truss();
            let mut moved = false;
            for structure in &truss.structures {
                let calm = fort.calm_ticks(structure);
                if calm < CALM_TICKS {
                    tables.load(fort, structure, self.map.terrain());
                    tables.load_thrusts(fort, structure, &truss.masses);
                    tables.run(structure, &fort.rules, solver);
                    tables.store(fort, structure, calm);
                    tables.find_overloaded(structure, solver, |strut| overloaded.push(fort.struts[strut].id));
                    moved = true;
                }
            }
            if moved {
                fort.carry_devices();
                fort.measure();
            }
        }
        overloaded
    }
}

impl Fort {
    pub(super) fn truss(&mut self) -> Arc<Truss> {
        let truss = self.truss.take().unwrap_or_else(|| Arc::new(Truss::new(self)));
        self.truss.insert(truss).clone()
    }

    /// The least of any of its joints.
    fn calm_ticks(&self, structure: &Structure) -> Tick {
        let mut least = Tick::MAX;
        for &joint in &structure.joints {
            least = least.min(self.joints[joint as usize].calm_ticks);
            if least == 0 {
                break;
            }
        }
        least
    }
}

impl Tables {
    fn new() -> Self {
        let table = || vec![[0.0; 2]; TABLE_PAIRS].try_into().expect("it has that length");
        Self { motions: Motions(table()), forces: table(), walls: Vec::new(), thrusts: Vec::new() }
    }

    fn load(&mut self, fort: &Fort, structure: &Structure, terrain: &Terrain) {
        let count = structure.joints.len();
        let (motions, spare_lanes) = self.motions.first(count + 3).split_at_mut(count);
        spare_lanes.fill([0.0; 4]);
        self.walls.clear();
        let clear_height = terrain.clear_height(fort.bounds());
        for (place, (motion, &index)) in motions.iter_mut().zip(&structure.joints).enumerate() {
            let joint = &fort.joints[index as usize];
            *motion = [joint.at.x, joint.at.y, joint.velocity.x, joint.velocity.y];
            if joint.at.y < clear_height && !joint.footing {
                let wall = |point, normal| Wall { joint: place, point, normal };
                terrain.walls(joint.at, |edge| self.walls.push(wall(edge.line.from, edge.normal)));
            }
        }
        self.forces[structure.force_entries() - 1] = [0.0; 2];
    }

    fn load_thrusts(&mut self, fort: &Fort, structure: &Structure, masses: &[f32]) {
        self.thrusts.clear();
        let seconds = TICK_SECONDS / fort.rules.physics.substeps as f32;
        let mut push = |end: u32, force: Vec2, share: f32, most: f32| {
            if let Some(place) = structure.joints.iter().position(|&joint| joint == end)
                && !fort.joints[end as usize].footing
            {
                let gain = force * (share * seconds / masses[end as usize]);
                self.thrusts.push((place, gain.clamp_length_max(most)));
            }
        };
        for device in fort.devices.iter().filter(|device| device.thrust != Vec2::ZERO && device.is_working()) {
            let Mount::Strut { strut, along } = device.mount else { continue };
            let Some(floor) = fort.strut(strut) else { continue };
            for (end, share) in floor.ends.into_iter().zip([1.0 - along, along]) {
                push(end, device.thrust, share, HARDEST_THRUST);
            }
        }
        for tether in &fort.tethers {
            for end in fort.strut(tether.strut).into_iter().flat_map(|strut| strut.ends) {
                let joint = &fort.joints[end as usize];
                if joint.velocity.length() < WINCH_SPEED {
                    push(end, tether.pull_at(joint.at), 0.5, TOP_SPEED / fort.rules.physics.substeps as f32);
                }
            }
        }
    }

    fn run(&mut self, structure: &Structure, rules: &Rules, solver: Solver) {
        let seconds = TICK_SECONDS / rules.physics.substeps as f32;
        for _ in 0..rules.physics.substeps {
            let motions = self.motions.first(structure.joints.len());
            for &(joint, gain) in &self.thrusts {
                motions[joint][2] += gain.x;
                motions[joint][3] += gain.y;
            }
            solver.substep(structure, &mut self.motions, &mut self.forces, seconds);
            let motions = self.motions.first(structure.joints.len());
            for wall in &self.walls {
                wall.hold(&mut motions[wall.joint], rules.physics.friction);
            }
        }
    }

    /// Reports the place in the fort's list of each strut that is past its strength.
    fn find_overloaded(&self, structure: &Structure, solver: Solver, mut found: impl FnMut(usize)) {
        if !solver.has_overloaded(structure, &self.motions) {
            return;
        }
        for (springs, struts) in structure.springs.iter().zip(structure.struts.chunks(LANES)) {
            let lanes = simd::overloaded(springs, &self.motions);
            for (_, &strut) in struts.iter().enumerate().filter(|(lane, _)| lanes >> lane & 1 == 1) {
                found(strut as usize);
            }
        }
    }

    fn store(&mut self, fort: &mut Fort, structure: &Structure, calm_before: Tick) {
        let still = fort.rules.physics.sleep_speed * fort.rules.physics.sleep_speed;
        let motions = self.motions.first(structure.joints.len() + 3);
        let is_still = motions.iter().all(|[_, _, vx, vy]| vx * vx + vy * vy < still);
        let calm = if is_still && structure.stands { calm_before + 1 } else { 0 };
        for (&index, &[x, y, vx, vy]) in structure.joints.iter().zip(&*motions) {
            let joint = &mut fort.joints[index as usize];
            joint.calm_ticks = calm;
            if !joint.footing {
                joint.at = Vec2::new(x, y);
                joint.velocity =
                    if calm < CALM_TICKS { Vec2::new(vx, vy).clamp_length_max(TOP_SPEED) } else { Vec2::ZERO };
            }
        }
    }
}

impl Solver {
    fn substep(self, structure: &Structure, motions: &mut Motions, forces: &mut Forces, seconds: f32) {
        #[cfg(target_arch = "x86_64")]
        if let (Solver::Simd, Some(avx)) = (self, avx::Avx::detect()) {
            return avx.substep(structure, motions, forces, seconds);
        }
        if self == Solver::Scalar {
            scalar::substep(structure, motions, forces, seconds);
        } else {
            simd::substep(structure, motions, forces, seconds);
        }
    }

    fn has_overloaded(self, structure: &Structure, motions: &Motions) -> bool {
        #[cfg(target_arch = "x86_64")]
        if let (Solver::Simd, Some(avx)) = (self, avx::Avx::detect()) {
            return avx.has_overloaded(structure, motions);
        }
        simd::has_overloaded(structure, motions)
    }
}

impl Wall {
    fn hold(&self, motion: &mut Motion, friction: f32) {
        let (mut at, mut velocity) = (Vec2::new(motion[0], motion[1]), Vec2::new(motion[2], motion[3]));
        let depth = (self.point - at).dot(self.normal);
        if depth <= 0.0 {
            return;
        }
        at += self.normal * depth;
        let closing = -velocity.dot(self.normal);
        if closing > 0.0 {
            let (along, grip) = (self.normal.perp(), friction * closing);
            let sliding = velocity.dot(along);
            velocity = along * (sliding - sliding.clamp(-grip, grip));
        }
        *motion = [at.x, at.y, velocity.x, velocity.y];
    }
}
