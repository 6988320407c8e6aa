//! `fort`: asking about an order without giving it.

use super::orders::{self, own_slot};
use super::{Answer, Call, Function, classes};
use crate::sim::{Action, Order, Refusal, Slot, World};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        signature: "check(order: string, ...: any): Cost?, string?",
        about: "What an order would cost now, or why it would be refused: `fort.check(\"place\", \"mine\", ore)`.",
        run: |call| {
            let cost = ask(call, World::check)?;
            call.context.meter.borrow().allows_order(call.context.setup.contest, call.world().tick())?;
            Ok(cost)
        },
    },
    Function {
        signature: "quote(order: string, ...: any): Cost?, string?",
        about: "The same as `check`, but whether or not the fort can pay.",
        run: |call| ask(call, World::quote),
    },
];

fn ask(call: &mut Call, check: fn(&World, Slot, &Order) -> Result<Action, Refusal>) -> Answer {
    let (order, slot) = (orders::named(call)?, own_slot(call));
    orders::charge(call, slot)?;
    let action = check(&call.world(), slot, &order)?;
    call.answer(classes::cost(call.lua, action.cost)?)
}
