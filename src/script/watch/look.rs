//! A script as a watcher has it: a handle, a look into it, and the sight of one event.

use std::cell::RefCell;
use std::rc::Rc;

use serde_json::Value as Json;

use super::Position;
use crate::script::api::Context;
use crate::script::native::{Event, Inside, Sort, Value};
use crate::script::prelude::bindings::Shared;
use crate::script::state::{self, Baseline};
use crate::sim::World;

/// One script of a battle. It can be looked into while it runs, while another does, or between ticks.
#[derive(Clone)]
pub struct Subject {
    pub(super) shared: Rc<Shared>,
    context: Rc<Context>,
}

#[derive(Clone, Copy)]
pub struct Look<'a, 'h> {
    pub subject: &'a Subject,
    pub(super) inside: Inside<'h>,
}

pub struct Sight<'a, 'h> {
    pub look: Look<'a, 'h>,
    pub at: Position,
    pub(super) event: &'a Event<'h>,
}

impl Subject {
    pub(in crate::script) fn new(shared: &Rc<Shared>) -> Self {
        let context = shared.state.lua().app_data_ref::<Rc<Context>>().expect("only a battle's scripts are watched");
        Self { shared: shared.clone(), context: context.clone() }
    }

    /// Such as `mission` or `ai2`.
    pub fn name(&self) -> &str {
        &self.context.name
    }

    pub fn world(&self) -> Option<&RefCell<World>> {
        self.context.world.as_deref()
    }

    /// False for the same script in another VM, as after an anchor.
    pub fn is_same(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.shared, &other.shared)
    }

    pub fn look<R>(&self, work: impl FnOnce(Look) -> R) -> R {
        self.shared.state.look(|inside| work(Look { subject: self, inside }))
    }
}

impl<'a, 'h> Look<'a, 'h> {
    pub(super) fn baseline(self) -> &'a Baseline {
        self.subject.shared.baseline()
    }

    /// No expression may run meanwhile, since one can load code.
    pub(super) fn with_context<R>(self, work: impl FnOnce(state::Context<'_, 'h>) -> R) -> R {
        self.subject.shared.with_context(*self.inside, work)
    }

    /// As `redoubt state` writes it.
    pub(super) fn json(self, name: &str, value: Value<'h>) -> Json {
        self.with_context(|context| state::render_one(context, name, value))
    }
}

impl Sight<'_, '_> {
    pub fn sort(&self) -> Sort {
        self.event.sort
    }

    /// The one that is about to run, if that is the event.
    pub fn line(&self) -> Option<u32> {
        (self.sort() == Sort::Line).then_some(self.event.number as u32)
    }

    pub fn ends_step(&self) -> bool {
        self.event.ends_step()
    }

    pub fn is_entry(&self) -> bool {
        self.event.is_entry()
    }

    pub fn is_passed_on(&self) -> bool {
        self.event.is_passed_on()
    }

    /// It counts down through a callback.
    pub fn steps_left(&self) -> i64 {
        self.event.fuel
    }

    /// Of an error; none for a stop at a limit.
    pub fn message(&self) -> Option<String> {
        (self.event.new != Value::Nil).then(|| self.look.plain(self.event.new))
    }

    /// Whether it is a write to a variable or a field of that name, or to an item of that number.
    pub fn is_write_to(&self, name: &str) -> bool {
        match self.event.key {
            Value::Str(key) => key.bytes() == name.as_bytes(),
            Value::Int(index) => name.parse() == Ok(index),
            _ => false,
        }
    }

    /// Whether it gave that value to the last step of a path. A table may have been filled since, so any will do for one.
    pub fn may_have_written(&self, path: &str, value: &Json) -> bool {
        let is_last = |key: String| {
            let key = key.trim_matches(['[', ']']);
            path.ends_with(&format!(".{key}")) || path.ends_with(&format!("[{key}]"))
        };
        state::json_key(self.event.key).is_some_and(is_last)
            && (value.is_object() || value.is_array() || self.look.json("", self.event.new) == *value)
    }
}
