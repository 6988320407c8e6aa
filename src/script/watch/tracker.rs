//! Follows one variable through a script's writes, at a cost for each that does not grow with what the script keeps.

use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use super::{Address, Look, Sight, Sort, Subject};
use crate::script::native::{Event, Value};

/// Writes count in so many of the tables that a variable holds, the nearest first.
const MOST_TABLES: usize = 10_000;

/// It must see every write from the first callback that it is shown, so a seek needs a new one.
pub struct Tracker {
    address: Address,
    bound: Option<Subject>,
    /// The table that each key is looked up in, as far as there are any.
    holders: Vec<usize>,
    /// The variable's value if that is a table, and the tables in that.
    within: FxHashSet<usize>,
    /// Some of those may have been taken out since, and their memory used again.
    is_stale: bool,
}

impl Tracker {
    pub fn new(address: Address) -> Self {
        Self { address, bound: None, holders: Vec::new(), within: FxHashSet::default(), is_stale: false }
    }

    /// Call it before each callback of the script. It gives the events that `see` needs.
    pub fn begin(&mut self, script: &Subject) -> &'static [Sort] {
        if !self.bound.as_ref().is_some_and(|bound| bound.is_same(script)) {
            script.look(|look| self.relink(look, 0, look.root(&self.address)));
            self.bound = Some(script.clone());
        }
        // Once the top level has run, its locals are only upvalues.
        let is_top_level = script.shared.baseline().nodes().is_empty();
        match &self.address.local {
            Some(local) if local.function > 0 || is_top_level => &[Sort::Write, Sort::Local],
            _ => &[Sort::Write],
        }
    }

    /// If the event is a write to the variable, to a table on the way to it, or inside it: whether that changed it.
    pub fn see(&mut self, sight: &Sight) -> Option<bool> {
        let (look, event) = (sight.look, sight.event);
        if let Some(level) = self.level(sight) {
            self.relink(look, level, event.new);
            let rest = &self.address.keys[level..];
            let [old, new] = [event.old, event.new].map(|value| look.follow(value, rest));
            return (rest.is_empty() || [old, new] != [Value::Nil; 2]).then(|| !is_same(old, new));
        }
        let table = event.target.table().and(event.target.address())?;
        if self.is_stale && self.within.contains(&table) {
            self.relink(look, 0, look.root(&self.address));
        }
        if !self.within.contains(&table) {
            return None;
        }
        self.is_stale |= event.old.table().is_some();
        if event.key != Value::Nil {
            self.gather(look, event.new);
        }
        Some(!is_same(event.old, event.new))
    }

    /// The variable before and after a write that `see` has just found.
    pub fn values(&self, sight: &Sight) -> [Json; 2] {
        self.around(sight, |value| sight.look.json(&self.address.to_string(), value))
    }

    /// The same in a line.
    pub fn describe(&self, sight: &Sight) -> String {
        let Event { key, old, new, .. } = *sight.event;
        let (address, look) = (&self.address, sight.look);
        if self.level(sight).is_none() {
            return format!("in {address}, {} went from {} to {}", look.key(key), look.preview(old), look.preview(new));
        }
        let [old, new] = self.around(sight, |value| look.preview(value));
        format!("{address} went from {old} to {new}")
    }

    fn around<'h, T>(&self, sight: &Sight<'_, 'h>, show: impl Fn(Value<'h>) -> T) -> [T; 2] {
        let (look, event, keys) = (sight.look, sight.event, &self.address.keys);
        [event.old, event.new].map(|value| match (self.level(sight), event.target) {
            (None, Value::Table(table)) => {
                match event.key {
                    Value::Nil => look.inside.set_metatable(table, value.table()),
                    key => look.inside.set(table, key, value),
                }
                show(look.follow(look.root(&self.address), keys))
            }
            (level, _) => show(look.follow(value, &keys[level.unwrap_or(0)..])),
        })
    }

    /// How many of the keys lead to what was written, if that is on the way to the variable.
    fn level(&self, sight: &Sight) -> Option<usize> {
        let (look, event) = (sight.look, sight.event);
        if let Value::Table(_) = event.target {
            let mut links = self.holders.iter().zip(&self.address.keys);
            return links
                .position(|(&holder, key)| Some(holder) == event.target.address() && key.is(event.key))
                .map(|at| at + 1);
        }
        let local = self.address.local.as_ref()?;
        let owner = match (event.sort, event.key) {
            (_, Value::Str(name)) if name.bytes() != local.name => None,
            (Sort::Local, _) => event.code,
            (Sort::Write, _) => look.owner(event.code?, event.number as usize),
            _ => None,
        };
        look.is_function_of(local, owner?).then_some(0)
    }

    /// `value` is what the first `level` keys now lead to.
    fn relink<'h>(&mut self, look: Look<'_, 'h>, level: usize, mut value: Value<'h>) {
        self.holders.truncate(level);
        for key in &self.address.keys[level..] {
            self.holders.extend(value.table().and(value.address()));
            value = key.get(*look.inside, value);
        }
        self.within.clear();
        self.is_stale = false;
        // A function's local may go out of scope, and its table be freed, with no write to tell of that.
        if self.address.local.as_ref().is_none_or(|local| local.function == 0) {
            self.gather(look, value);
        }
    }

    fn gather<'h>(&mut self, look: Look<'_, 'h>, value: Value<'h>) {
        let Value::Table(_) = value else { return };
        let (mut found, mut next) = (vec![value], 0);
        while self.within.len() < MOST_TABLES
            && let Some(&value) = found.get(next)
        {
            next += 1;
            if let Some((table, address)) = value.table().zip(value.address())
                && value != look.inside.globals()
                && self.within.insert(address)
            {
                look.inside.unsorted_entries(table, &mut found);
            }
        }
    }
}

fn is_same<'h>(one: Value<'h>, other: Value<'h>) -> bool {
    match (one, other) {
        (Value::Str(one), Value::Str(other)) => one.bytes() == other.bytes(),
        _ => one == other,
    }
}
