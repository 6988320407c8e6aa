//! Ctrl+Z: takes back the last thing ordered, while it is unfinished or building is free.

use super::pointer::Own;
use crate::sim::{Id, MaterialId, Order};

const MOST_KEPT: usize = 500;

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Made(Id),
    /// From this material.
    Converted(Id, MaterialId),
    Upgraded(Id),
    Queued(Id),
}

impl Change {
    /// Those of a queued order, whether or not its turn has come by the time that it is taken back.
    pub fn of_queued(id: Id) -> Vec<Self> {
        (0..10).map(|part| Self::Made(id.part(part))).chain([Self::Queued(id)]).collect()
    }
}

#[derive(Default)]
pub struct History(Vec<Vec<Change>>);

impl History {
    pub fn add(&mut self, changes: Vec<Change>) {
        self.0.extend((!changes.is_empty()).then_some(changes));
        self.0.drain(..self.0.len().saturating_sub(MOST_KEPT));
    }

    /// The orders that undo the latest changes that can still be undone.
    pub fn take_back(&mut self, own: Own) -> Vec<Order> {
        let undone = |changes: Vec<Change>| changes.into_iter().rev().filter_map(|change| undo(own, change)).collect();
        let mut attempts = std::iter::from_fn(|| self.0.pop()).map(undone);
        attempts.find(|orders: &Vec<Order>| !orders.is_empty()).unwrap_or_default()
    }
}

fn undo(own: Own, change: Change) -> Option<Order> {
    let is_free = own.rules().battle.free_building;
    match change {
        Change::Made(id) => {
            let strut = own.fort.strut(id).map(|strut| &strut.condition);
            let condition = strut.or(own.fort.device(id).map(|device| &device.condition))?;
            (is_free || !condition.is_finished()).then_some(Order::Sell { target: id.into() })
        }
        Change::Upgraded(id) => own.fort.device(id)?.was.map(|_| Order::Sell { target: id.into() }),
        Change::Queued(id) => own.fort.queue.iter().any(|it| it.id == id).then_some(Order::Unqueue { id: Some(id) }),
        Change::Converted(id, _) if own.fort.strut(id)?.was.is_some() => Some(Order::Sell { target: id.into() }),
        Change::Converted(id, material) => {
            is_free.then(|| Order::Convert { material: own.rules()[material].name.clone(), strut: id.into() })
        }
    }
}
