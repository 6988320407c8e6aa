//! Runs a test.lua: tests that start battles headless, give a player's orders, wait, and check what came of them.

mod bindings;
pub mod declared;
mod sandbox;
mod start;
mod suite;
mod test_battle;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Result, anyhow, ensure};
use mlua::{Function, Table};

use self::bindings::Products;
pub use self::suite::Suite;
use crate::record::Record;
use crate::script::Metered;
use crate::sim::Tick;

/// How one test went.
pub struct Trial {
    /// `file:line: what`
    pub failure: Option<String>,
    /// The battle that it started last. After a failure, that ends there, with a mark.
    pub record: Option<Record>,
    /// What it printed.
    pub output: Vec<String>,
    /// The length of its battles together.
    pub ticks: Tick,
}

impl Suite {
    /// The names of its tests, in order. A file that cannot be run at all is an error.
    pub fn names(&self) -> Result<Vec<String>> {
        let (_metered, _products, tests) = self.load()?;
        ensure!(!tests.is_empty(), "{} has no test; write test(\"name\", function(t) ... end)", self.show());
        tests.iter().map(|test| test.get("name").map_err(|error| anyhow!("{error}"))).collect()
    }

    /// Runs the test at this place among [`Suite::names`]. If its checks hold, each of its battles is played again
    /// from every keyframe, and must come out the same.
    pub fn run(&self, index: usize) -> Result<Trial> {
        let (metered, products, tests) = self.load()?;
        let body = tests.get(index).and_then(|test| test.get::<Function>("run").ok());
        let body = body.ok_or_else(|| anyhow!("{} has changed while it was being run", self.show()))?;
        let mut message = sandbox::call(&metered, self, body).err();
        let Products { battles, output, .. } = products.take();
        let (mut ticks, mut record) = (0, None);
        for battle in battles {
            let mut battle = battle.borrow_mut();
            ticks += battle.tick();
            message = message.or_else(|| battle.check_restores().err().map(|why| format!("{}: {why}", self.show())));
            record = battle.record(message.as_deref());
        }
        Ok(Trial { failure: message, record, output, ticks })
    }

    /// Runs the file's top level.
    fn load(&self) -> Result<(Metered, Rc<RefCell<Products>>, Vec<Table>)> {
        let (metered, products, source) = (sandbox::open(), Rc::default(), self.source()?);
        let tests = bindings::install(metered.lua(), self, &products).map_err(|error| anyhow!("{error}"))?;
        let main = sandbox::compile(metered.lua(), &self.show(), &source);
        let main = main.map_err(|error| self.finder.explain(&anyhow!(sandbox::word(&error))))?;
        sandbox::call(&metered, self, main).map_err(anyhow::Error::msg)?;
        let tests = tests.sequence_values().flatten().collect();
        Ok((metered, products, tests))
    }
}
