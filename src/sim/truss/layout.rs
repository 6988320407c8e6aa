//! A fort's connected structures, laid out for the solver. All of it follows from the fort's saved state.

use std::ops::Range;

use wide::bytemuck::cast;
use wide::f32x8;

use crate::sim::boxes::RUN;
use crate::sim::time::TICK_SECONDS;
use crate::sim::{Fort, Joint, Mount, Rules};

pub(super) const LANES: usize = 8;
/// Where in a group's entries the pull of each lane goes. Vectors are shuffled most cheaply within their halves.
const ENTRIES: [usize; LANES] = [0, 1, 4, 5, 2, 3, 6, 7];
/// For the same reason, which pair of lanes each of four joints has.
pub(super) const BODIES: [usize; 4] = [0, 2, 1, 3];

/// The places of a strut's joints.
type Ends = [u32; 2];

#[derive(Debug)]
pub struct Truss {
    pub structures: Vec<Structure>,
    /// By joint, with the devices that it carries.
    pub masses: Vec<f32>,
    pub branches: Vec<Branch>,
    pub has_props: bool,
    /// The joints of each run of struts, end to end, and where each run's begin.
    run_joints: Vec<u32>,
    run_starts: Vec<usize>,
}

/// A strut that is held at one end only: whatever its other end carries is held by nothing else.
#[derive(Debug)]
pub struct Branch {
    /// Places in the fort's lists.
    pub strut: usize,
    pub held: usize,
    pub free: usize,
}

#[derive(Debug, Default)]
pub struct Structure {
    /// It has a footing, or carries a `mobile` device. Any other is debris.
    pub stands: bool,
    pub has_footing: bool,
    /// Places in the fort's list: free joints by their number of struts, then footings.
    pub joints: Vec<u32>,
    /// Places in the fort's list, in order.
    pub struts: Vec<u32>,
    pub(super) springs: Vec<Springs>,
    pub(super) bodies: Vec<Bodies>,
    /// For four joints at once, the entry in the force table that each adds next.
    pub(super) rows: Vec<[u16; 4]>,
}

/// Eight struts side by side. Spare lanes have no stiffness.
#[derive(Debug)]
pub(super) struct Springs {
    /// Twice the joints' places, as [`Motions`](super::Motions) takes them.
    pub from: [u16; LANES],
    pub to: [u16; LANES],
    pub rest: f32x8,
    pub stiffness: f32x8,
    pub damping: f32x8,
    /// The least tension that it gives: 0 for rope, and no limit for the rest.
    pub floor: f32x8,
    pub strength: f32x8,
}

/// Four joints that are next to each other in the structure's list, each with an x and a y, in the order of [`BODIES`].
/// Lanes that fall on a footing or past the end are all zero, so they stay put.
#[derive(Debug)]
pub(super) struct Bodies {
    pub rows: Range<usize>,
    /// The speed gained in a substep from a newton.
    pub gain: f32x8,
    /// The speed gained in a substep from gravity.
    pub fall: f32x8,
    /// The share of speed that drag leaves.
    pub keep: f32x8,
}

impl Truss {
    pub fn new(fort: &Fort) -> Self {
        let rules = fort.rules();
        let (mut masses, mut degrees) = (vec![0.0; fort.joints.len()], vec![0; fort.joints.len()]);
        // The passes below read these in place of the struts, which are far larger.
        let mut ends = Vec::with_capacity(fort.struts.len());
        for strut in &fort.struts {
            let mass = fort.serving(strut).mass;
            for end in strut.ends {
                masses[end as usize] += mass;
                degrees[end as usize] += 1;
            }
            ends.push(strut.ends);
        }
        add_devices(fort, &mut masses);

        let mut structures = connect(fort, &ends);
        let (mut places, mut cells) = (vec![0; fort.joints.len()], vec![None; fort.joints.len()]);
        for structure in &mut structures {
            structure.joints.sort_by_key(|&joint| (fort.joints[joint as usize].footing, degrees[joint as usize]));
            structure.joints.iter().zip(0..).for_each(|(&joint, place)| places[joint as usize] = place);
            structure.lay_springs(fort, &places);
            structure.lay_bodies(fort, rules, &masses, &degrees, &mut cells);
            structure.lay_rows(&ends, &mut cells);
        }
        let has_props = fort.joints.iter().any(|joint| joint.prop_ticks > 0);
        let (run_joints, run_starts) = joints_of_runs(&ends, fort.joints.len());
        Self { structures, masses, branches: branches(fort, &ends, degrees), has_props, run_joints, run_starts }
    }

    #[inline]
    pub fn joints_of_run(&self, run: usize) -> &[u32] {
        &self.run_joints[self.run_starts[run]..self.run_starts[run + 1]]
    }

    /// By the joint's place in the fort's list.
    pub fn structure_with(&self, joint: usize) -> &Structure {
        let mut structures = self.structures.iter();
        structures.find(|structure| structure.joints.contains(&(joint as u32))).expect("every joint is in one")
    }
}

impl Structure {
    pub fn is_mobile(&self) -> bool {
        self.stands && !self.has_footing
    }

    /// Each group of springs has an entry for each pull on `from`, and then for each on `to`. One more stays zero.
    pub(super) fn force_entries(&self) -> usize {
        self.springs.len() * 2 * LANES + 1
    }

    fn lay_springs(&mut self, fort: &Fort, places: &[u16]) {
        let springs = self.struts.chunks(LANES).map(|group| {
            let (mut from, mut to) = ([0; LANES], [0; LANES]);
            let [mut rest, mut stiffness, mut damping] = [[0.0; LANES]; 3];
            let (mut floor, mut strength) = ([f32::MIN; LANES], [1.0; LANES]);
            for (lane, &index) in (0..LANES).zip(group) {
                let strut = &fort.struts[index as usize];
                let material = fort.serving(strut);
                from[lane] = 2 * places[strut.ends[0] as usize];
                to[lane] = 2 * places[strut.ends[1] as usize];
                rest[lane] = strut.rest;
                stiffness[lane] = material.stiffness;
                damping[lane] = material.damping;
                floor[lane] = if material.slack { 0.0 } else { f32::MIN };
                strength[lane] = fort.strength(strut);
            }
            let [rest, stiffness, damping, floor, strength] = cast([rest, stiffness, damping, floor, strength]);
            Springs { from, to, rest, stiffness, damping, floor, strength }
        });
        self.springs = springs.collect();
    }

    /// Gives each free joint the first of its `cells` in the rows, counted along them.
    fn lay_bodies(
        &mut self,
        fort: &Fort,
        rules: &Rules,
        masses: &[f32],
        degrees: &[usize],
        cells: &mut [Option<usize>],
    ) {
        let (physics, seconds) = (&rules.physics, TICK_SECONDS / rules.physics.substeps as f32);
        let forces_on = |joint: &Joint| match (self.stands, joint.prop_ticks) {
            (false, _) => (physics.gravity, physics.loose_drag),
            (true, 0) => (physics.gravity, physics.drag),
            (true, _) => (0.0, physics.propped_drag),
        };
        let free = self.joints.partition_point(|&joint| !fort.joints[joint as usize].footing);
        let mut rows = 0;
        let bodies = self.joints[..free].chunks(4).map(|four| {
            let (mut gain, mut fall, mut keep) = ([[0.0_f32; 2]; 4], [[0.0_f32; 2]; 4], [[0.0_f32; 2]; 4]);
            for (lane, &index) in BODIES.into_iter().zip(four) {
                let (gravity, drag) = forces_on(&fort.joints[index as usize]);
                gain[lane] = [seconds / masses[index as usize]; 2];
                fall[lane] = [0.0, -gravity * seconds];
                keep[lane] = [1.0 - drag * seconds; 2];
                cells[index as usize] = Some(4 * rows + lane);
            }
            let first = rows;
            rows += degrees[four[four.len() - 1] as usize];
            Bodies { rows: first..rows, gain: cast(gain), fall: cast(fall), keep: cast(keep) }
        });
        self.bodies = bodies.collect();
        self.rows = vec![[self.force_entries() as u16 - 1; 4]; rows];
    }

    fn lay_rows(&mut self, ends: &[Ends], cells: &mut [Option<usize>]) {
        let rows = self.rows.as_flattened_mut();
        for (order, &strut) in self.struts.iter().enumerate() {
            for side in 0..2 {
                if let Some(cell) = &mut cells[ends[strut as usize][side] as usize] {
                    rows[*cell] = ((order / LANES * 2 + side) * LANES + ENTRIES[order % LANES]) as u16;
                    *cell += 4;
                }
            }
        }
    }
}

fn add_devices(fort: &Fort, masses: &mut [f32]) {
    for device in &fort.devices {
        if let Mount::Strut { strut, along } = device.mount
            && let Some(strut) = fort.strut(strut)
        {
            masses[strut.ends[0] as usize] += fort.rules[device.kind].mass * (1.0 - along);
            masses[strut.ends[1] as usize] += fort.rules[device.kind].mass * along;
        }
    }
}

/// A joint stands where it last comes in its run, since that decides whether a box ends at 0 or at -0.
fn joints_of_runs(ends: &[Ends], count: usize) -> (Vec<u32>, Vec<usize>) {
    let mut joints = Vec::with_capacity(2 * ends.len());
    let mut starts = vec![0];
    let mut last_run = vec![usize::MAX; count];
    for (run, struts) in ends.chunks(RUN).enumerate() {
        for &end in struts.as_flattened().iter().rev() {
            if std::mem::replace(&mut last_run[end as usize], run) != run {
                joints.push(end);
            }
        }
        joints[starts[run]..].reverse();
        starts.push(joints.len());
    }
    (joints, starts)
}

/// Takes away each strut with a free end, until none has one. `degrees` is the number of struts at each joint.
fn branches(fort: &Fort, ends: &[Ends], mut degrees: Vec<usize>) -> Vec<Branch> {
    // The exclusive or of the places of a joint's struts is the place of the last one left.
    let mut remaining = vec![0; fort.joints.len()];
    for (place, pair) in ends.iter().enumerate() {
        for &end in pair {
            remaining[end as usize] ^= place;
        }
    }
    let mut branches = Vec::new();
    for mut free in 0..fort.joints.len() {
        while degrees[free] == 1 && !fort.joints[free].footing {
            let strut = remaining[free];
            let [a, b] = ends[strut].map(|end| end as usize);
            let held = if a == free { b } else { a };
            degrees[free] = 0;
            degrees[held] -= 1;
            remaining[held] ^= strut;
            branches.push(Branch { strut, held, free });
            free = held;
        }
    }
    branches
}

/// Sorts joints and struts into structures, by union and find.
fn connect(fort: &Fort, ends: &[Ends]) -> Vec<Structure> {
    fn root(parents: &mut [u32], mut joint: u32) -> usize {
        while parents[joint as usize] != joint {
            parents[joint as usize] = parents[parents[joint as usize] as usize];
            joint = parents[joint as usize];
        }
        joint as usize
    }
    let mut parents: Vec<u32> = (0..fort.joints.len() as u32).collect();
    for &[from, to] in ends {
        let (a, b) = (root(&mut parents, from), root(&mut parents, to));
        parents[a.max(b)] = a.min(b) as u32;
    }
    let (mut structures, mut home) = (Vec::<Structure>::new(), vec![0; fort.joints.len()]);
    for (index, joint) in fort.joints.iter().enumerate() {
        let first = root(&mut parents, index as u32);
        home[index] = if first == index { structures.len() } else { home[first] };
        if first == index {
            structures.push(Structure::default());
        }
        structures[home[index]].joints.push(index as u32);
        structures[home[index]].has_footing |= joint.footing;
        structures[home[index]].stands |= joint.footing;
    }
    for (&[from, _], index) in ends.iter().zip(0..) {
        structures[home[from as usize]].struts.push(index);
    }
    for device in fort.devices.iter().filter(|device| fort.rules[device.kind].mobile) {
        if let Some(floor) = device.strut().and_then(|id| fort.strut(id)) {
            structures[home[floor.ends[0] as usize]].stands = true;
        }
    }
    structures
}
