//! Writes Lua values as JSON. What JSON cannot hold is an object tagged with `"$"`.
//!
//! Each table, function or coroutine is written out once, at its shortest path, and referred to from everywhere else.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json, json};

use super::context::Context;
use super::paths;
use super::waiting::{Call, Reader};
use crate::script::native::{Closure, Sites, Stack, Table, Thread, Value};

/// Readers of JSON limit its depth, so what lies deeper goes on under `$deep`.
const MAX_DEPTH: usize = 24;
/// A longer string is written only once, and is not used as a key.
const LONG_STRING_BYTES: usize = 256;
const MAX_PATH_BYTES: usize = 400;
/// Beyond this, readers of JSON round an integer.
const MAX_EXACT_INTEGER: u64 = 1 << 53;
/// The place of the whole document.
const TOP: usize = 0;

pub fn render<'h>(context: Context<'_, 'h>, variables: impl Iterator<Item = (String, Value<'h>)>) -> Json {
    let mut tree = Tree {
        context,
        places: Vec::new(),
        homes: FxHashMap::default(),
        queue: VecDeque::new(),
        deep: None,
        deep_count: 0,
        coroutines: Coroutines::default(),
        reader: Reader::new(context),
    };
    tree.add(None, String::new(), json!({}));
    // One variable at a time, so that all of `data` is written under `data`.
    for (name, value) in variables {
        tree.coroutines.are_strays = name.starts_with('$');
        tree.put(TOP, name, value);
        while let Some((place, object)) = tree.queue.pop_front() {
            tree.expand(place, object);
        }
    }
    tree.assemble()
}

/// One value, as if it were the only variable.
pub fn render_one<'h>(context: Context<'_, 'h>, name: &str, value: Value<'h>) -> Json {
    render(context, [(name.to_owned(), value)].into_iter())[name].take()
}

/// The JSON key for a Lua key, if it can have one. A string that looks like another kind of key is quoted.
pub fn key(key: Value) -> Option<String> {
    match key {
        Value::Int(number) => Some(number.to_string()),
        Value::False | Value::True | Value::Float(_) => Some(format!("[{}]", paths::text(key, 0))),
        Value::Str(string) if string.bytes().len() <= LONG_STRING_BYTES => {
            let text = str::from_utf8(string.bytes()).ok()?;
            let is_ambiguous = text.starts_with(['$', '[']) || text.parse::<i64>().is_ok();
            Some(if is_ambiguous { format!("[{text:?}]") } else { text.to_owned() })
        }
        _ => None,
    }
}

/// A flat list in place of recursion. A place always comes after its parent.
struct Tree<'a, 'h> {
    context: Context<'a, 'h>,
    places: Vec<Place>,
    homes: FxHashMap<Home<'h>, usize>,
    queue: VecDeque<(usize, Value<'h>)>,
    deep: Option<usize>,
    deep_count: usize,
    coroutines: Coroutines<'h>,
    reader: Reader<'a, 'h>,
}

/// `$coroutines` lists by name all that are not dead.
#[derive(Default)]
struct Coroutines<'h> {
    list: Option<usize>,
    namesakes: FxHashMap<String, usize>,
    /// Those that are met from now on are in none of the script's own variables, so they are written out in the list.
    are_strays: bool,
    /// Of those that are yet to be written out.
    stacks: FxHashMap<Thread<'h>, Stack<Value<'h>>>,
    sites: Sites<'h>,
}

struct Place {
    parent: Option<usize>,
    /// In a list, the index as Lua counts it.
    key: String,
    depth: usize,
    json: Json,
}

#[derive(PartialEq, Eq, Hash)]
enum Home<'h> {
    Object(Value<'h>),
    /// By contents, since a restore may join equal strings.
    Text(&'h [u8]),
}

impl<'h> Tree<'_, 'h> {
    fn add(&mut self, parent: Option<usize>, key: String, json: Json) -> usize {
        let depth = parent.map_or(0, |parent| self.places[parent].depth + 1);
        self.places.push(Place { parent, key, depth, json });
        self.places.len() - 1
    }

    fn put(&mut self, parent: usize, key: String, value: Value<'h>) {
        let place = self.add(Some(parent), key, Json::Null);
        self.places[place].json = match self.context.heap.wrapped(value).map_or(value, Value::Thread) {
            Value::Thread(thread) => self.coroutine(place, thread),
            Value::Str(string) if string.bytes().len() > LONG_STRING_BYTES => {
                self.long_string(place, value, string.bytes())
            }
            Value::Table(_) if self.is_engine_table(value, parent) => {
                json!({ "$": "table", "name": self.context.name(value) })
            }
            Value::Table(_) | Value::Closure(_) => self.object(place, value),
            Value::Native(_) | Value::Builtin(_) => json!({ "$": "function", "name": self.context.name(value) }),
            _ => scalar(value),
        };
    }

    fn long_string(&mut self, place: usize, value: Value<'h>, bytes: &'h [u8]) -> Json {
        let known = self.homes.get(&Home::Object(value)).copied();
        let home = known.unwrap_or_else(|| *self.homes.entry(Home::Text(bytes)).or_insert(place));
        self.homes.insert(Home::Object(value), home);
        if home == place { scalar(value) } else { self.reference(home) }
    }

    /// Returns what to write at `place` for now.
    fn object(&mut self, place: usize, object: Value<'h>) -> Json {
        if let Value::Closure(closure) = object
            && self.own_upvalues(closure).next().is_none()
        {
            return self.function(closure);
        }
        if let Some(&home) = self.homes.get(&Home::Object(object)) {
            return self.reference(home);
        }
        let mut home = place;
        if self.places[place].depth > MAX_DEPTH {
            let deep = self.deep.unwrap_or_else(|| self.add(Some(TOP), "$deep".to_owned(), json!([])));
            (self.deep, self.deep_count) = (Some(deep), self.deep_count + 1);
            home = self.add(Some(deep), self.deep_count.to_string(), Json::Null);
        }
        self.homes.insert(Home::Object(object), home);
        self.queue.push_back((home, object));
        if home == place { Json::Null } else { self.reference(home) }
    }

    fn coroutine(&mut self, place: usize, thread: Thread<'h>) -> Json {
        let object = Value::Thread(thread);
        if let Some(&home) = self.homes.get(&Home::Object(object)) {
            return self.reference(home);
        }
        let stack = match self.context.heap.stack(thread, &mut self.coroutines.sites) {
            None => return json!({ "$": "coroutine", "name": "main", "status": "running" }),
            Some(stack) => stack,
        };
        let is_dead = matches!(stack, Stack::Dead | Stack::Failed { .. });
        let name = self.reader.coroutine_name(thread, &stack);
        self.coroutines.stacks.insert(thread, stack);
        if is_dead {
            return self.object(place, object);
        }
        let list = self.coroutines.list.unwrap_or_else(|| self.add(Some(TOP), "$coroutines".into(), json!({})));
        self.coroutines.list = Some(list);
        let count = self.coroutines.namesakes.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let key = if *count == 1 { name } else { format!("{name}#{count}") };
        let listed = self.add(Some(list), key, Json::Null);
        let (home, other) = if self.coroutines.are_strays { (listed, place) } else { (place, listed) };
        self.places[home].json = self.object(home, object);
        self.places[other].json = self.reference(self.homes[&Home::Object(object)]);
        self.places[place].json.take()
    }

    fn expand_coroutine(&mut self, place: usize, thread: Thread<'h>) {
        let Some(stack) = self.coroutines.stacks.remove(&thread) else { return };
        let status = if matches!(stack, Stack::Dead | Stack::Failed { .. }) { "dead" } else { "suspended" };
        self.places[place].json =
            json!({ "$": "coroutine", "name": self.reader.coroutine_name(thread, &stack), "status": status });
        match stack {
            Stack::New { origin, .. } | Stack::Suspended { origin, .. } if origin != Value::Nil => {
                self.put(place, "started".into(), origin);
            }
            Stack::Failed { error, .. } => self.put(place, "error".into(), error),
            _ => {}
        }
        let mut calls = self.reader.calls(&stack).into_iter();
        let Some(innermost) = calls.next() else { return };
        self.put_call(place, innermost);
        let mut list = None;
        for (index, call) in (1..).zip(calls) {
            let list = *list.get_or_insert_with(|| self.add(Some(place), "callers".into(), json!([])));
            let caller = self.add(Some(list), format!("{index}"), json!({}));
            self.put_call(caller, call);
        }
    }

    fn put_call(&mut self, place: usize, Call { name, at, locals }: Call<'h>) {
        self.add(Some(place), "in".into(), name.into());
        self.add(Some(place), "at".into(), at.into());
        let list = self.add(Some(place), "locals".into(), json!({}));
        for (name, value) in locals {
            self.put(list, name, value);
        }
    }

    fn expand(&mut self, place: usize, object: Value<'h>) {
        match object {
            Value::Table(table) => self.expand_table(place, table),
            Value::Thread(thread) => self.expand_coroutine(place, thread),
            Value::Closure(closure) => {
                self.places[place].json = self.function(closure);
                let upvalues = self.add(Some(place), "upvalues".to_owned(), json!({}));
                for (name, value) in self.own_upvalues(closure).collect::<Vec<_>>() {
                    self.put(upvalues, name, value);
                }
            }
            _ => {}
        }
    }

    fn expand_table(&mut self, place: usize, table: Table<'h>) {
        let mut entries = Vec::new();
        self.context.heap.entries(table, &mut entries);
        let entries: &[[Value; 2]] = entries.as_chunks().0;
        let metatable = table.metatable();
        let is_sequence = entries.iter().zip(1..).all(|(entry, index)| entry[0] == Value::Int(index));
        let is_list = is_sequence && !entries.is_empty() && metatable == Value::Nil;
        self.places[place].json = if is_list { json!([]) } else { json!({}) };

        let mut others = Vec::new();
        for &[lua_key, value] in entries {
            match key(lua_key) {
                Some(key) => self.put(place, key, value),
                None => others.push([lua_key, value]),
            }
        }
        if !others.is_empty() {
            let list = self.add(Some(place), "$entries".to_owned(), json!([]));
            for (index, [key, value]) in (1..).zip(others) {
                let entry = self.add(Some(list), format!("{index}"), json!({}));
                self.put(entry, "key".to_owned(), key);
                self.put(entry, "value".to_owned(), value);
            }
        }
        // A class that the top level made is code rather than state. If play changes it, it is a variable of its own.
        if let Some(name) = self.context.name(metatable) {
            self.add(Some(place), "$metatable".to_owned(), json!({ "$": "table", "name": name }));
        } else if metatable != Value::Nil {
            self.put(place, "$metatable".to_owned(), metatable);
        }
    }

    fn function(&self, closure: Closure<'h>) -> Json {
        let code = closure.code();
        let name =
            self.context.name(Value::Closure(closure)).unwrap_or_else(|| match self.context.chunks.place(code) {
                Some(place) if place.file.is_prelude() => "(built in)".to_owned(),
                Some(place) => format!("{}:{}", place.file.path, code.line()),
                None => format!("(load):{}", code.line()),
            });
        json!({ "$": "function", "name": name })
    }

    /// Leaves out the locals of files, which are variables of their own, and all that the prelude's functions use.
    fn own_upvalues(&self, closure: Closure<'h>) -> impl Iterator<Item = (String, Value<'h>)> {
        let Context { baseline, chunks, .. } = self.context;
        let is_builtin = chunks.place(closure.code()).is_some_and(|place| place.file.is_prelude())
            && baseline.find(Value::Closure(closure)).is_some();
        let is_root =
            move |cell| baseline.find(Value::Cell(cell)).is_some_and(|node| baseline.nodes()[node].parent.is_none());
        let globals = baseline.root("_G");
        (closure.code().upvalues().zip(closure.cells()))
            .filter(move |&(_, &cell)| !is_builtin && !is_root(cell) && baseline.find(cell.value()) != globals)
            .map(|(upvalue, cell)| (paths::text(Value::Str(upvalue.name), LONG_STRING_BYTES), cell.value()))
    }

    /// The globals are never written out, and a library only as a variable of its own.
    fn is_engine_table(&self, table: Value<'h>, parent: usize) -> bool {
        let baseline = self.context.baseline;
        let root = baseline.find(table).filter(|&node| baseline.nodes()[node].parent.is_none());
        root.is_some() && (parent != TOP || root == baseline.root("_G"))
    }

    fn reference(&self, home: usize) -> Json {
        let places = std::iter::successors(Some(&self.places[home]), |place| Some(&self.places[place.parent?]));
        let mut keys: Vec<&str> =
            places.filter(|place| place.parent.is_some()).map(|place| place.key.as_str()).collect();
        keys.reverse();
        let mut path = keys.join(".");
        path.truncate(path.floor_char_boundary(MAX_PATH_BYTES));
        json!({ "$": "ref", "path": path })
    }

    fn assemble(mut self) -> Json {
        let mut children: Vec<Vec<(String, Json)>> = vec![Vec::new(); self.places.len()];
        loop {
            let (Some(mut place), Some(own)) = (self.places.pop(), children.pop()) else { return Map::new().into() };
            match &mut place.json {
                Json::Array(list) => list.extend(own.into_iter().rev().map(|(_, json)| json)),
                Json::Object(map) => map.extend(own.into_iter().rev()),
                _ => {}
            }
            match place.parent {
                Some(parent) => children[parent].push((place.key, place.json)),
                None => return place.json,
            }
        }
    }
}

fn scalar(value: Value) -> Json {
    match value {
        Value::False | Value::True => (value == Value::True).into(),
        Value::Int(number) if number.unsigned_abs() <= MAX_EXACT_INTEGER => number.into(),
        Value::Int(number) => json!({ "$": "integer", "value": number.to_string() }),
        Value::Float(bits) if f64::from_bits(bits).is_finite() => f64::from_bits(bits).into(),
        Value::Float(bits) => json!({ "$": "float", "value": f64::from_bits(bits).to_string().to_lowercase() }),
        Value::Str(string) => match str::from_utf8(string.bytes()) {
            Ok(text) => text.into(),
            Err(_) => json!({ "$": "bytes", "value": string.bytes().escape_ascii().to_string() }),
        },
        _ => Json::Null,
    }
}
