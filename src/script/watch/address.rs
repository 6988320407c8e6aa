//! Where a variable is, in terms that hold in every playback: a global or a local, and then keys.

use std::collections::VecDeque;
use std::fmt;

use rustc_hash::FxHashMap;

use super::Look;
use super::preview::quoted;
use crate::script::native::{Code, Heap, Table, Value};
use crate::script::state::{self, is_identifier};

#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    /// Without one, the keys begin in the globals.
    pub(super) local: Option<Local>,
    pub(super) keys: Vec<Key>,
}

/// Of a function, it stands for that local in every call.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Local {
    pub file: String,
    /// Among the file's. The top level is 0.
    pub function: u32,
    pub name: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Key {
    Truth(bool),
    Int(i64),
    Float(u64),
    Text(Vec<u8>),
}

impl Key {
    fn of(value: Value) -> Option<Self> {
        Some(match value {
            Value::False | Value::True => Self::Truth(value == Value::True),
            Value::Int(number) => Self::Int(number),
            Value::Float(bits) => Self::Float(bits),
            Value::Str(string) => Self::Text(string.bytes().into()),
            _ => return None,
        })
    }

    pub fn is(&self, value: Value) -> bool {
        match (self, value) {
            (Self::Text(text), Value::Str(string)) => text == string.bytes(),
            (_, Value::Str(_)) => false,
            _ => Self::of(value).as_ref() == Some(self),
        }
    }

    /// What `holder` has under it, or nil.
    pub fn get<'h>(&self, heap: Heap<'h>, holder: Value<'h>) -> Value<'h> {
        let key = match *self {
            Self::Truth(true) => Value::True,
            Self::Truth(false) => Value::False,
            Self::Int(number) => Value::Int(number),
            Self::Float(bits) => Value::Float(bits),
            Self::Text(ref text) => Value::Str(heap.new_string(text)),
        };
        holder.table().map_or(Value::Nil, |table| heap.get(table, key))
    }
}

impl Address {
    pub(super) fn of_file(file: &str, name: &str) -> Self {
        Self { local: Some(Local { file: file.into(), function: 0, name: name.into() }), keys: Vec::new() }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text =
            self.local.as_ref().map_or("_G".into(), |local| String::from_utf8_lossy(&local.name).into_owned());
        for key in &self.keys {
            text += &match key {
                Key::Text(name) if is_identifier(name) => format!(".{}", String::from_utf8_lossy(name)),
                Key::Text(bytes) => format!("[{}]", quoted(bytes, bytes.len())),
                Key::Truth(truth) => format!("[{truth}]"),
                Key::Int(number) => format!("[{number}]"),
                Key::Float(bits) => format!("[{:?}]", f64::from_bits(*bits)),
            };
        }
        f.write_str(text.strip_prefix("_G.").unwrap_or(&text))
    }
}

impl<'h> Look<'_, 'h> {
    /// Of a path as `redoubt state` has it, without the script's name. It need not hold a value. Gives nothing for
    /// one that goes through anything but tables.
    pub fn address(self, path: &str) -> Option<Address> {
        let route = self.with_context(|context| state::route(context, path))?;
        let keys = route.keys.into_iter().map(Key::of).collect::<Option<_>>()?;
        let local = route.local.and_then(|(file, name)| Address::of_file(&file, &name).local);
        Some(Address { local, keys })
    }

    /// Its value, as `redoubt state` writes it.
    pub fn read(self, address: &Address) -> serde_json::Value {
        self.json(&address.to_string(), self.follow(self.root(address), &address.keys))
    }

    /// What the address begins with. The locals of a function have no one value, so theirs is nil.
    pub(super) fn root(self, address: &Address) -> Value<'h> {
        let Some(local) = &address.local else { return self.inside.globals() };
        if local.function > 0 {
            return Value::Nil;
        }
        let in_top_level = || {
            let mut calls = self.inside.calls(self.inside.main_thread());
            let call = calls.find(|call| self.is_function_of(local, call.closure.code()))?;
            call.locals.into_iter().rfind(|(name, _)| name.bytes() == local.name).map(|(_, value)| value)
        };
        let kept = self.file_local(&local.file, &String::from_utf8_lossy(&local.name));
        kept.or_else(in_top_level).unwrap_or(Value::Nil)
    }

    pub(super) fn follow(self, from: Value<'h>, keys: &[Key]) -> Value<'h> {
        keys.iter().fold(from, |holder, key| key.get(*self.inside, holder))
    }

    pub(super) fn is_function_of(self, local: &Local, code: Code<'h>) -> bool {
        let chunks = self.subject.shared.chunks.borrow();
        chunks.place(code).is_some_and(|place| place.index == local.function && place.file.path == local.file)
    }

    /// The function whose local an upvalue is.
    pub(super) fn owner(self, mut code: Code<'h>, mut upvalue: usize) -> Option<Code<'h>> {
        let chunks = self.subject.shared.chunks.borrow();
        loop {
            let outer = code.upvalues().nth(upvalue)?.outer;
            code = chunks.place(code)?.parent(*self.inside)?.0;
            match outer {
                Some(outer) => upvalue = outer,
                None => return Some(code),
            }
        }
    }

    pub(super) fn address_of_local(self, code: Code<'h>, name: &[u8]) -> Option<Address> {
        let chunks = self.subject.shared.chunks.borrow();
        let place = chunks.place(code)?;
        let local = Local { file: place.file.path.clone(), function: place.index, name: name.into() };
        Some(Address { local: Some(local), keys: Vec::new() })
    }

    /// By the shortest way to the table from a global or a local of a file.
    pub(super) fn address_of_field(self, table: Table<'h>, key: Value<'h>) -> Option<Address> {
        let mut roots = FxHashMap::default();
        for (file, name) in self.baseline().roots("").filter_map(|(root, _)| root.rsplit_once(':')) {
            if let Some(held) = self.file_local(file, name).and_then(Value::table).filter(|_| file.ends_with(".lua")) {
                roots.entry(held).or_insert_with(|| Address::of_file(file, name));
            }
        }
        roots.insert(self.inside.globals().table()?, Address { local: None, keys: Vec::new() });
        let mut queue: Vec<Table> = roots.keys().copied().collect();
        queue.sort_by_key(|&root| self.inside.birth(Value::Table(root)));
        let (mut queue, mut holders) = (VecDeque::from(queue), FxHashMap::default());
        while let Some(holder) = queue.pop_front().filter(|&holder| holder != table) {
            let mut entries = Vec::new();
            self.inside.entries(holder, &mut entries);
            for &[key, value] in entries.as_chunks().0.iter().filter(|[key, _]| !key.is_object()) {
                if let Some(held) = value.table().filter(|it| !roots.contains_key(it) && !holders.contains_key(it)) {
                    holders.insert(held, (holder, key));
                    queue.push_back(held);
                }
            }
        }
        let steps: Vec<_> = std::iter::successors(Some((table, key)), |(held, _)| holders.get(held).copied()).collect();
        let keys = steps.iter().rev().map(|&(_, key)| Key::of(key)).collect::<Option<_>>()?;
        Some(Address { keys, ..roots.remove(&steps.last()?.0)? })
    }
}
