//! Copying a section of a fort, and the orders that build it again somewhere else.

use glam::Vec2;

use super::pointer::{Own, Pointer, Proposal};
use crate::sim::geometry::{Segment, least};
use crate::sim::{DeviceTypeId, Id, MaterialId, Mount, Order, Refusal, Spot, Work, limits};

/// The section's corner snaps to a joint or to the ground from this far.
const SNAP_METRES: f32 = 1.0;

/// It is measured from its lowest corner, which the pointer holds.
#[derive(Clone, Debug, Default)]
pub struct Section {
    /// Lowest first.
    joints: Vec<Vec2>,
    /// With the places of their ends in `joints`.
    struts: Vec<(MaterialId, [usize; 2])>,
    devices: Vec<(DeviceTypeId, Vec2)>,
}

impl Section {
    /// None without a strut. It leaves out what cannot be built twice, or anywhere: reactors and mines.
    pub fn copy(own: Own, pieces: &[Id]) -> Option<Self> {
        let struts: Vec<_> = pieces.iter().filter_map(|&id| own.fort.strut(id)).collect();
        let mut joints: Vec<_> =
            struts.iter().flat_map(|strut| strut.joints).filter_map(|id| own.fort.joint(id)).collect();
        joints.sort_by_key(|joint| ((joint.at.y * 2.0).round() as i32, (joint.at.x * 100.0) as i32, joint.id));
        joints.dedup_by_key(|joint| joint.id);
        let corner = joints.first()?.at;
        // To the decimetre, which takes out most of the sag.
        let offset = |at: Vec2| ((at - corner) * 10.0).round() / 10.0;
        let place = |id| joints.iter().position(|joint| joint.id == id).unwrap_or_default();
        let devices = pieces.iter().filter_map(|&id| own.fort.device(id));
        let carried = devices.filter(|it| it.strut().is_some_and(|floor| pieces.contains(&floor)));
        Some(Self {
            joints: joints.iter().map(|joint| offset(joint.at)).collect(),
            struts: struts.iter().map(|strut| (strut.material, strut.joints.map(place))).collect(),
            devices: carried.filter(|it| !own.rules()[it.kind].vital).map(|it| (it.kind, offset(it.at))).collect(),
        })
    }

    /// It goes through the queue, so that it is built as it is paid for. What stands there already is passed over.
    pub fn stamp(&self, own: Own, pointer: Pointer) -> Proposal {
        let corner = corner_at(own, pointer);
        let places: Vec<Vec2> = self.joints.iter().map(|&offset| corner + offset).collect();
        let sketch = self.struts.iter().map(|&(_, [a, b])| Segment::new(places[a], places[b])).collect();
        let mut proposal = Proposal { title: "Stamp".into(), sketch, ..Proposal::default() };
        self.add_struts(own, &places, &mut proposal);
        if !proposal.orders.is_empty() {
            self.add_devices(own, corner, &mut proposal);
        }
        proposal.cost = own.world.price(proposal.cost);
        proposal.note = format!("{} pieces", proposal.orders.len());
        proposal.queue();
        let (zone, terrain) = (own.world.site(own.fort).zone, own.world.map().terrain());
        let is_buried =
            |&at: &Vec2| terrain.contains(at) && terrain.surface_near(at, own.rules().building.snap).is_none();
        proposal.refusal = match proposal.orders.first() {
            _ if !places.iter().all(|&at| zone.contains(at)) => Some(Refusal::OutsideZone),
            _ if places.iter().any(is_buried) => Some(Refusal::InGround),
            _ if own.fort.queue.len() + proposal.orders.len() > limits::QUEUE => Some(Refusal::Full),
            Some(first) => own.world.check(own.fort.slot, first).err(),
            None => Some(Refusal::Unsupported),
        };
        proposal
    }

    /// Outwards from the joints and the ground that are there, each new joint braced before the next is begun.
    fn add_struts(&self, own: Own, places: &[Vec2], proposal: &mut Proposal) {
        let (rules, snap) = (own.rules(), own.rules().building.snap);
        let there: Vec<Option<Id>> =
            places.iter().map(|&at| own.fort.nearest_joint(at, snap).map(|joint| joint.id)).collect();
        let is_grounded = |at: Vec2| own.world.map().terrain().surface_near(at, snap).is_some();
        let mut is_held: Vec<bool> =
            there.iter().zip(places).map(|(id, &at)| id.is_some() || is_grounded(at)).collect();
        let stands =
            |[a, b]: [usize; 2]| there[a].zip(there[b]).is_some_and(|(a, b)| own.fort.strut_between(a, b).is_some());
        let mut left: Vec<_> = self.struts.iter().copied().filter(|&(_, ends)| !stands(ends)).collect();
        loop {
            let turns = left.iter().enumerate().filter_map(|(index, &(material, [a, b]))| {
                let (material, length) = (&rules[material], places[a].distance(places[b]));
                let [from, to] = if is_held[a] { [a, b] } else { [b, a] };
                let reaches = is_held[from] && !material.slack && length <= material.max_length;
                let rank = length + if is_held[to] { 0.0 } else { 100.0 * (1 + to) as f32 };
                (is_held[to] || reaches).then_some((rank, (index, [from, to])))
            });
            let Some((_, (index, ends))) = least(turns) else { return };
            let material = &rules[left.remove(index).0];
            let [from, to] = ends.map(|end| there[end].map_or_else(|| places[end].into(), Spot::Id));
            proposal.orders.push(Order::Build { material: material.name.clone(), from, to });
            proposal.cost = proposal.cost + material.cost(places[ends[0]].distance(places[ends[1]]));
            is_held[ends[1]] = true;
        }
    }

    /// Those that the fort has the tech for. Upgrades come last, since each waits for its device to be finished.
    fn add_devices(&self, own: Own, corner: Vec2, proposal: &mut Proposal) {
        let (rules, mut upgrades) = (own.rules(), Vec::new());
        for &(kind, offset) in &self.devices {
            let at = corner + offset;
            let lineage: Vec<DeviceTypeId> = rules.lineage(kind).collect();
            let is_open = |kind: &&DeviceTypeId| {
                let kind = &rules[**kind];
                kind.buildable && own.fort.has_tech_for(kind) && !own.fort.locks.contains(&kind.name)
            };
            for &kind in lineage.iter().rev().take_while(is_open) {
                let name = rules[kind].name.clone();
                proposal.cost = proposal.cost + rules[kind].cost();
                if rules[kind].upgrade_of.is_empty() {
                    proposal.orders.push(Order::Place { device: name, at: at.into(), on: None });
                    proposal.works.push(Work::Place { kind, at, up: Vec2::Y, mount: Mount::Ground });
                } else {
                    upgrades.push(Order::Upgrade { device: at.into(), to: name });
                }
            }
        }
        proposal.orders.append(&mut upgrades);
    }
}

fn corner_at(own: Own, pointer: Pointer) -> Vec2 {
    let reach = if pointer.snaps { pointer.reach(SNAP_METRES) } else { 0.0 };
    let joint = own.fort.nearest_joint(pointer.at, reach).map(|joint| joint.at);
    let origin = own.world.site(own.fort).origin;
    let ground = || own.world.map().terrain().surface_near(origin + (pointer.at - origin).round(), reach);
    joint.or_else(|| ground().map(|(at, _)| at)).unwrap_or(pointer.at)
}
