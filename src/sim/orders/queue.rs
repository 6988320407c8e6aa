//! Orders for building that wait in a fort's queue, and are carried out in turn as it can pay.

use serde::{Deserialize, Serialize};

use super::Right;
use super::check::Judge;
use crate::sim::{Action, Change, Fort, Id, Order, Refusal, Tick, Work, World, limits};

/// The first in a queue is tried this often.
const TURN_TICKS: Tick = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Queued {
    /// That of the order which queued it, and so of what it makes.
    pub id: Id,
    pub order: Order,
}

impl Judge<'_> {
    /// What is queued already may be what it rests on, so behind that only its names are checked.
    pub(super) fn queue(self, order: &Order) -> Result<Work, Refusal> {
        let can_wait = order.can_be_queued() && self.right == Right::Player;
        Refusal::NoQueue.unless(can_wait && self.world.simulation.has(Change::OrdersCanWait))?;
        Refusal::Full.unless(self.fort.queue.len() < limits::QUEUE)?;
        match self.world.turn_of(self.fort, order) {
            Err(refusal @ (Refusal::UnknownDevice | Refusal::UnknownMaterial | Refusal::Locked)) => Err(refusal),
            Err(refusal) if self.fort.queue.is_empty() => Err(refusal),
            _ => Ok(Work::Queue(order.clone())),
        }
    }

    pub(super) fn unqueue(self, id: Option<Id>) -> Result<Work, Refusal> {
        let is_meant = |queued: &Queued| id.is_none_or(|id| id == queued.id);
        Refusal::NotFound.unless(self.fort.queue.iter().any(is_meant)).map(|()| Work::Unqueue(id))
    }
}

impl World {
    /// An order that waiting cannot help is dropped, with the event that a refused one raises.
    pub(in crate::sim) fn work_queues(&mut self) {
        if !self.tick.is_multiple_of(TURN_TICKS) {
            return;
        }
        for index in 0..self.forts.len() {
            let fort = &self.forts[index];
            let Some(turn) = fort.queue.first().and_then(|first| self.turn_of(fort, &first.order).transpose()) else {
                continue;
            };
            let Queued { id, order } = self.forts[index].queue.remove(0);
            match turn {
                Ok(action) => drop(self.pay_and_execute(index, action, id)),
                Err(refusal) => self.refuse(self.forts[index].slot, refusal, Some(&order), Some(id)),
            }
        }
    }

    /// Whether an order, as things stand, could be queued and then carried out.
    pub fn is_worth_queueing(&self, fort: &Fort, order: &Order) -> Result<(), Refusal> {
        self.turn_of(fort, order)?;
        self.quote(fort.slot, &Order::Queue { order: Box::new(order.clone()) }).map(drop)
    }

    /// What an order does if it can be carried out now, or None if it is worth waiting for.
    fn turn_of(&self, fort: &Fort, order: &Order) -> Result<Option<Action>, Refusal> {
        let is_coming = fort.devices.iter().any(|device| !device.is_working());
        match self.quote(fort.slot, order) {
            Ok(action) if fort.stock.covers(action.cost).is_ok() => Ok(Some(action)),
            Ok(action) if is_coming || fort.economy().cap.covers(action.cost).is_ok() => Ok(None),
            Ok(_) => Err(Refusal::OverCap),
            Err(Refusal::NoTech | Refusal::Unfinished) if is_coming => Ok(None),
            Err(refusal) => Err(refusal),
        }
    }
}
