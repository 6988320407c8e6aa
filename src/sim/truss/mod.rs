//! The truss solver: explicit damped springs in f32, stepped by semi-implicit Euler.
//!
//! Each joint sums its struts' forces in strut order, so the scalar and SIMD solvers agree bit for bit.

mod layout;
mod scalar;
mod simd;

use std::sync::Arc;

use layout::Structure;
pub(super) use layout::Truss;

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
    #[default]
    Simd,
    /// The plain loop that the SIMD solver is tested and measured against.
    Scalar,
}

/// `[x, y, vx, vy]`: one load.
type Motion = [f32; 4];

/// Memory that is reused from structure to structure.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    motions: Vec<Motion>,
    forces: Vec<[f32; 2]>,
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
        for fort in &mut self.forts {
            let truss = fort.truss();
            let mut moved = false;
            for structure in &truss.structures {
                let calm = structure.joints.iter().map(|&joint| fort.joints[joint as usize].calm_ticks).min();
                if let Some(calm) = calm.filter(|&calm| calm < CALM_TICKS) {
                    self.scratch.load(fort, structure, self.map.terrain());
                    self.scratch.load_thrusts(fort, structure, &truss.masses);
                    self.scratch.run(structure, &fort.rules, solver);
                    self.scratch.store(fort, structure, calm);
                    simd::overloaded(structure, &self.scratch.motions, |strut| overloaded.push(fort.struts[strut].id));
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
}

impl Scratch {
    fn load(&mut self, fort: &Fort, structure: &Structure, terrain: &Terrain) {
        self.motions.clear();
        self.motions.resize(structure.joints.len() + 3, [0.0; 4]);
        self.walls.clear();
        for (place, &index) in structure.joints.iter().enumerate() {
            let joint = &fort.joints[index as usize];
            self.motions[place] = [joint.at.x, joint.at.y, joint.velocity.x, joint.velocity.y];
            if !joint.footing {
                let wall = |point, normal| Wall { joint: place, point, normal };
                terrain.walls(joint.at, |edge| self.walls.push(wall(edge.line.from, edge.normal)));
            }
        }
        self.forces.clear();
        self.forces.resize(structure.force_entries(), [0.0; 2]);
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
            for &(joint, gain) in &self.thrusts {
                self.motions[joint][2] += gain.x;
                self.motions[joint][3] += gain.y;
            }
            match solver {
                Solver::Simd => simd::substep(structure, &mut self.motions, &mut self.forces, seconds),
                Solver::Scalar => scalar::substep(structure, &mut self.motions, &mut self.forces, seconds),
            }
            for wall in &self.walls {
                wall.hold(&mut self.motions[wall.joint], rules.physics.friction);
            }
        }
    }

    fn store(&self, fort: &mut Fort, structure: &Structure, calm_before: Tick) {
        let still = fort.rules.physics.sleep_speed * fort.rules.physics.sleep_speed;
        let is_still = self.motions.iter().all(|[_, _, vx, vy]| vx * vx + vy * vy < still);
        let calm = if is_still && structure.stands { calm_before + 1 } else { 0 };
        for (&index, &[x, y, vx, vy]) in structure.joints.iter().zip(&self.motions) {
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
