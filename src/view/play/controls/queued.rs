//! Where in the fort the orders in its queue will be carried out.

use glam::Vec2;

use super::pointer::Own;
use crate::sim::geometry::{Segment, least};
use crate::sim::{DeviceTypeId, Id, Order, Resources, Spot, Work};

/// A right click this near a queued piece means that piece.
const REACH_METRES: f32 = 0.9;

/// What a queued order will make.
pub enum Outline {
    Strut(Segment),
    /// With the middle of its base.
    Device(DeviceTypeId, Vec2),
}

impl Own<'_> {
    /// With the price. An order that rests on an earlier one cannot be quoted yet, so these are read from the order.
    pub fn outlines(self, order: &Order) -> (Vec<Outline>, Resources) {
        let rules = self.rules();
        let place = |spot: Spot| match spot {
            Spot::At(point) => Some(point.metres()),
            Spot::Id(id) => self.fort.joint(id).map(|it| it.at).or(self.fort.device(id).map(|it| it.at)),
        };
        let device = |name: &str, spot: Spot| {
            let kind = rules.device_named(name)?;
            Some((vec![Outline::Device(kind, place(spot)?)], rules[kind].cost()))
        };
        let found = match order {
            Order::Build { material, from, to } => place(*from).zip(place(*to)).and_then(|(from, to)| {
                let cost = rules[rules.material_named(material)?].cost(from.distance(to));
                Some((vec![Outline::Strut(Segment::new(from, to))], cost))
            }),
            Order::Place { device: name, at, .. } => device(name, Spot::At(*at)),
            Order::Upgrade { device: spot, to } => device(to, *spot),
            _ => self.world.quote(self.fort.slot, order).ok().map(|action| {
                let lines = match action.work {
                    Work::Build(draft) => draft.struts.iter().map(|&(_, pair)| draft.line(pair)).collect(),
                    Work::Convert { strut, .. } => Vec::from_iter(self.line_of(strut)),
                    _ => Vec::new(),
                };
                (lines.into_iter().map(Outline::Strut).collect(), action.cost)
            }),
        };
        found.unwrap_or_default()
    }

    pub fn queued_at(self, point: Vec2) -> Option<Id> {
        let gap = |outline: Outline| match outline {
            Outline::Strut(line) => line.distance(point),
            Outline::Device(kind, at) => Segment::new(at, at + Vec2::Y * self.rules()[kind].height).distance(point),
        };
        let gaps = self.fort.queue.iter().flat_map(|queued| {
            self.outlines(&queued.order).0.into_iter().map(move |outline| (gap(outline), queued.id))
        });
        least(gaps).filter(|&(gap, _)| gap < REACH_METRES).map(|(_, id)| id)
    }
}
