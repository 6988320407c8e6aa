//! The API for Lua that runs outside a battle, as a test does: it reads the world, and words a player's orders.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Lua, MultiValue, Table};

use super::{Call, Context, Function, WORLD, bind, orders};
use crate::content::{API_VERSION, Setup};
use crate::sim::{Giver, Made, Order, Refusal, World};

/// A player's orders, as `fort` declares them.
pub const ORDERS: &[Function] = orders::FUNCTIONS;

#[derive(Clone)]
pub struct Onlooker(Rc<Context>);

impl Onlooker {
    pub fn new(setup: Arc<Setup>, world: Rc<RefCell<World>>) -> Self {
        let (world, awake) = (Some(world), Cell::new(true));
        Self(Rc::new(Context {
            setup,
            name: String::new(),
            api: API_VERSION,
            giver: Giver::World,
            slot: None,
            world,
            awake,
            refusals: Rc::default(),
            meter: Rc::default(),
        }))
    }

    /// The `world` table.
    pub fn world(&self, lua: &Lua) -> mlua::Result<Table> {
        bind(lua, &WORLD, &self.0)
    }

    /// Reads the arguments of the order `name`, hands it to `give`, and answers as `fort` would.
    pub fn order(
        &self,
        lua: &Lua,
        name: &str,
        arguments: MultiValue,
        give: impl FnOnce(&Order) -> Result<Made, Refusal>,
    ) -> mlua::Result<MultiValue> {
        Call::run_with(lua, &self.0, ("player", name), arguments, |call| {
            let made = give(&orders::read(name, call)?)?;
            orders::report(call, &made)
        })
    }
}
