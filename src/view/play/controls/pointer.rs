//! What is under the pointer, and what orders there would come to.

use glam::Vec2;

use crate::sim::geometry::Segment;
use crate::sim::{Device, Fort, Id, Order, Refusal, Resources, Rules, Work, World};
use crate::view::scene::strut_drawn_at;

#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub at: Vec2,
    /// The metres that one of the interface's points covers.
    pub point: f32,
    pub snaps: bool,
}

impl Pointer {
    /// So many metres, or up to half as much again when zoomed out, where they are hard to hit.
    pub fn reach(self, metres: f32) -> f32 {
        metres * (22.0 * self.point).clamp(1.0, 1.5)
    }
}

/// A fort, in its world.
#[derive(Clone, Copy)]
pub struct Own<'a> {
    pub world: &'a World,
    pub fort: &'a Fort,
}

impl<'a> Own<'a> {
    pub fn rules(self) -> &'a Rules {
        self.fort.rules()
    }

    pub fn joint_at(self, pointer: Pointer) -> Option<Id> {
        self.fort.nearest_joint(pointer.at, pointer.reach(0.4)).map(|joint| joint.id)
    }

    pub fn strut_at(self, pointer: Pointer) -> Option<Id> {
        let drawn = strut_drawn_at(self.rules(), self.fort, pointer.at).map(|(_, strut)| strut);
        drawn.or_else(|| self.fort.nearest_strut(pointer.at, pointer.reach(0.35), |_| true)).map(|strut| strut.id)
    }

    /// By its body or its mast. Its base is left to the floor that it stands on.
    pub fn device_at(self, pointer: Pointer) -> Option<&'a Device> {
        let gap = |device: &'a Device| {
            let kind = &self.rules()[device.kind];
            let (centre, height) = (device.centre(kind), (pointer.at - device.at).dot(device.up));
            let mast = Segment::new(device.at, centre).distance(pointer.at) - 0.35;
            let gap = mast.min(centre.distance(pointer.at) - kind.radius.max(pointer.reach(0.6)));
            (height > 0.25 && gap <= 0.0).then_some((gap, device))
        };
        crate::sim::geometry::least(self.fort.devices.iter().filter_map(gap)).map(|(_, device)| device)
    }

    pub fn weapon_at(self, pointer: Pointer) -> Option<&'a Device> {
        self.device_at(pointer).filter(|device| device.gun.is_some())
    }

    /// A device or a strut, whichever is drawn in front.
    pub fn piece_at(self, pointer: Pointer) -> Option<Id> {
        match strut_drawn_at(self.rules(), self.fort, pointer.at) {
            Some((layer, strut)) if layer.is_before_devices() => Some(strut.id),
            _ => self.device_at(pointer).map(|device| device.id).or_else(|| self.strut_at(pointer)),
        }
    }

    pub fn guns(self) -> impl Iterator<Item = &'a Device> {
        self.fort.devices.iter().filter(|device| device.gun.is_some())
    }

    pub fn allows(self, order: &Order) -> bool {
        self.world.check(self.fort.slot, order).is_ok()
    }

    pub fn sell(self, piece: Id) -> Proposal {
        self.propose("Sell".into(), vec![Order::Sell { target: piece.into() }])
    }

    /// Orders that are refused are left out, unless all are.
    pub fn propose(self, title: String, orders: Vec<Order>) -> Proposal {
        let mut proposal = Proposal { title, ..Proposal::default() };
        let mut first_refusal = None;
        for order in orders {
            match self.world.quote(self.fort.slot, &order) {
                Ok(action) => {
                    proposal.cost = proposal.cost + action.cost;
                    proposal.works.push(action.work);
                    proposal.orders.push(order);
                }
                Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
            }
        }
        let is_void = proposal.orders.is_empty();
        proposal.refusal = first_refusal.filter(|_| is_void).or(self.fort.stock.covers(proposal.cost).err());
        if proposal.refusal.is_some() && !is_void {
            self.defer(&mut proposal);
        }
        proposal
    }

    /// What the fort cannot pay for yet goes into its queue, if it can.
    fn defer(self, proposal: &mut Proposal) {
        match proposal.orders.iter().try_for_each(|order| self.world.is_worth_queueing(self.fort, order)) {
            Ok(()) => proposal.queue(),
            Err(Refusal::NoQueue) => {}
            Err(refusal) => proposal.refusal = Some(refusal),
        }
    }
}

/// What a gesture would do if it ended now.
#[derive(Debug, Default)]
pub struct Proposal {
    pub title: String,
    /// A length, an output or a tip.
    pub note: String,
    pub orders: Vec<Order>,
    pub works: Vec<Work>,
    pub cost: Resources,
    pub refusal: Option<Refusal>,
    /// The struts that were meant, for when the world will not draft them.
    pub sketch: Vec<Segment>,
    /// Its orders go into the queue.
    pub waits: bool,
}

impl Proposal {
    pub fn queue(&mut self) {
        self.orders = self.orders.drain(..).map(|order| Order::Queue { order: Box::new(order) }).collect();
        self.refusal = None;
        self.waits = true;
    }
}
