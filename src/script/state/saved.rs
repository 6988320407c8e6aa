//! The saved form of a script's state. It is part of the record format.
//!
//! Lists refer to each other by index. What occurs thousands of times has a one-letter name.

use std::fmt;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

use crate::script::native::{Stack, Value};
use crate::sim::is_default;

/// An index into `ScriptState::strings`.
pub type StringId = u32;
/// An index into `ScriptState::names`.
pub type NameId = u32;

/// All that a script has changed since its top level ran. Equal heaps give equal bytes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScriptState {
    pub(super) tick: u32,
    pub(super) random: [u64; 4],
    /// How many objects `tostring` has numbered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) labels: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) strings: Vec<ByteBuf>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) names: Vec<Name>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) functions: Vec<Function>,
    /// Tables, functions and coroutines made in play, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) objects: Vec<Object>,
    /// The values of variables that were made in play and live on in closures.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) cells: Vec<Saved>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) changes: Vec<Change>,
    /// What its top level must be launched with.
    #[serde(default, skip_serializing_if = "is_default")]
    pub renumbering: Renumbering,
}

/// The top level's handles that are not the usual ones, since the script has been edited: each usual one and its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Renumbering(Vec<[i64; 2]>);

impl Renumbering {
    pub fn handle(&self, usual: i64) -> i64 {
        self.0.binary_search_by_key(&usual, |&[usual, _]| usual).map_or(usual, |index| self.0[index][1])
    }

    /// They must be added in order.
    pub(super) fn add(&mut self, usual: i64, handle: i64) {
        if handle != usual {
            self.0.push([usual, handle]);
        }
    }
}

impl ScriptState {
    /// The tick of the script's last callback.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// Roughly how many bytes it is saved in.
    pub fn size(&self) -> usize {
        const VALUE_BYTES: usize = 4;
        let values_of = |object: &Object| match object {
            Object::Table { items, fields, .. } => 1 + items.len() + fields.len(),
            Object::Closure { cells, .. } => 1 + cells.len(),
            Object::Coroutine { .. } | Object::Wrapper { .. } => 1,
        };
        let held: usize = self.stacks().map(|stack| stack.values().count()).sum();
        let made: usize = self.objects.iter().map(values_of).sum();
        let changed: usize = self.changes.iter().map(|change| 1 + change.fields.len()).sum();
        let text: usize = self.strings.iter().map(|string| string.len()).sum();
        text + VALUE_BYTES * (made + held + changed + self.cells.len() + self.names.len())
    }

    pub(super) fn stacks(&self) -> impl Iterator<Item = &Stack<Saved>> {
        let made = self
            .objects
            .iter()
            .filter_map(|it| if let Object::Coroutine { stack, .. } = it { Some(stack) } else { None });
        made.chain(self.changes.iter().filter_map(|change| change.stack.as_ref()))
    }

    #[cfg(test)]
    pub(in crate::script) fn stacks_mut(&mut self) -> impl Iterator<Item = &mut Stack<Saved>> {
        let made = self
            .objects
            .iter_mut()
            .filter_map(|it| if let Object::Coroutine { stack, .. } = it { Some(stack) } else { None });
        made.chain(self.changes.iter_mut().filter_map(|change| change.stack.as_mut()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Saved {
    Nil,
    Bool(bool),
    Int(i64),
    /// The bits of an `f64`.
    Float(u64),
    Str(StringId),
    /// Something that the top level made.
    Named(NameId),
    /// An index into `objects`, or into `cells` where a cell is wanted.
    Made(u32),
}

/// The path to something that the top level made: an earlier name, and one more step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Name {
    #[serde(rename = "p", default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<NameId>,
    #[serde(rename = "s")]
    pub step: Step<Saved>,
    /// Of what was there, if the step is a position, which an edit could shift.
    #[serde(rename = "f", default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step<V> {
    /// The globals, a library, or a local of a file's top level, such as `mission.lua:count`.
    Root(V),
    /// The value under a key that is not an object.
    #[serde(rename = "k")]
    Field(V),
    /// Of the keys that are objects, the one at this index.
    Key(u32),
    /// The value under that key.
    ValueOfKey(u32),
    Metatable,
    /// The cell of a closure's upvalue with this name.
    Upvalue(V),
    /// What a cell holds, the body of a coroutine, or the coroutine behind what `coroutine.wrap` made.
    Content,
    /// Of the values in a coroutine's stack, the one at this index, which is not a cell.
    Held(u32),
    /// The same, for one that is.
    Shared(u32),
}

/// The code of closures made in play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub origin: Origin,
    pub upvalues: Vec<StringId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// Found by going inwards from the nearest function that has a name, or else from the file's main chunk.
    File { path: StringId, within: Option<NameId>, nesting: Vec<Nesting>, hash: u32 },
    /// One of the functions in a text that was given to `load`.
    Loaded { chunk_name: StringId, text: StringId, index: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nesting {
    pub index: u32,
    pub siblings: u32,
    pub hash: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Object {
    #[serde(rename = "t")]
    Table {
        /// The values of the keys 1, 2, 3...
        #[serde(rename = "i", default, skip_serializing_if = "Vec::is_empty")]
        items: Vec<Saved>,
        /// The other keys and their values, by turns.
        #[serde(rename = "f", default, skip_serializing_if = "Vec::is_empty")]
        fields: Vec<Saved>,
        #[serde(rename = "m", default, skip_serializing_if = "Option::is_none")]
        metatable: Option<Saved>,
        #[serde(default, skip_serializing_if = "is_default")]
        label: u64,
    },
    #[serde(rename = "c")]
    Closure {
        #[serde(rename = "f")]
        function: u32,
        #[serde(rename = "c")]
        cells: Vec<Saved>,
        #[serde(default, skip_serializing_if = "is_default")]
        label: u64,
    },
    #[serde(rename = "o")]
    Coroutine {
        #[serde(rename = "s")]
        stack: Stack<Saved>,
        #[serde(default, skip_serializing_if = "is_default")]
        label: u64,
    },
    /// What `coroutine.wrap` made.
    #[serde(rename = "w")]
    Wrapper {
        #[serde(rename = "o")]
        coroutine: Saved,
        #[serde(default, skip_serializing_if = "is_default")]
        label: u64,
    },
}

/// What play has done to a table, cell, function or coroutine that the top level made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    #[serde(rename = "n")]
    pub name: NameId,
    /// Of how the top level left it, to notice an edit of the same thing.
    #[serde(rename = "b")]
    pub baseline: u32,
    /// Keys and their new values, by turns.
    #[serde(rename = "f", default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Saved>,
    /// A list of one, because the new metatable may be nil.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub metatable: Option<[Saved; 1]>,
    /// The new value of a cell, likewise.
    #[serde(rename = "v", default, skip_serializing_if = "Option::is_none")]
    pub content: Option<[Saved; 1]>,
    /// The whole new stack of a coroutine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack: Option<Stack<Saved>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: u64,
}

impl Step<Value<'_>> {
    /// Whether an edit that only adds something could make it lead elsewhere.
    pub fn is_position(self) -> bool {
        matches!(
            self,
            Step::Field(Value::Int(_)) | Step::Key(_) | Step::ValueOfKey(_) | Step::Held(_) | Step::Shared(_)
        )
    }
}

impl<V: Copy> Step<V> {
    pub fn try_map<W, E>(self, convert: impl FnOnce(V) -> Result<W, E>) -> Result<Step<W>, E> {
        Ok(match self {
            Step::Root(name) => Step::Root(convert(name)?),
            Step::Field(key) => Step::Field(convert(key)?),
            Step::Upvalue(name) => Step::Upvalue(convert(name)?),
            Step::Key(index) => Step::Key(index),
            Step::ValueOfKey(index) => Step::ValueOfKey(index),
            Step::Held(index) => Step::Held(index),
            Step::Shared(index) => Step::Shared(index),
            Step::Metatable => Step::Metatable,
            Step::Content => Step::Content,
        })
    }

    pub fn map<W>(self, convert: impl FnOnce(V) -> W) -> Step<W> {
        let Ok(step) = self.try_map(|value| Ok::<_, std::convert::Infallible>(convert(value)));
        step
    }
}

/// A scalar stands for itself. An index is a list of one number, whose low bits say what it is an index into.
const INDEX_KINDS: u64 = 4;

impl Serialize for Saved {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (kind, index) = match *self {
            Saved::Nil => return serializer.serialize_unit(),
            Saved::Bool(value) => return serializer.serialize_bool(value),
            Saved::Int(value) => return serializer.serialize_i64(value),
            Saved::Float(bits) => return serializer.serialize_f64(f64::from_bits(bits)),
            Saved::Str(index) => (0, index),
            Saved::Named(index) => (1, index),
            Saved::Made(index) => (2, index),
        };
        [u64::from(index) * INDEX_KINDS + kind].serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Saved {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Saved, D::Error> {
        deserializer.deserialize_any(SavedVisitor)
    }
}

struct SavedVisitor;

impl<'de> Visitor<'de> for SavedVisitor {
    type Value = Saved;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a Lua value")
    }

    fn visit_unit<E>(self) -> Result<Saved, E> {
        Ok(Saved::Nil)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Saved, E> {
        Ok(Saved::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Saved, E> {
        Ok(Saved::Int(value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Saved, E> {
        value.try_into().map(Saved::Int).map_err(E::custom)
    }

    fn visit_f64<E>(self, value: f64) -> Result<Saved, E> {
        Ok(Saved::Float(value.to_bits()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Saved, A::Error> {
        let number: u64 = list.next_element()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
        let index = u32::try_from(number / INDEX_KINDS).map_err(de::Error::custom)?;
        match number % INDEX_KINDS {
            0 => Ok(Saved::Str(index)),
            1 => Ok(Saved::Named(index)),
            2 => Ok(Saved::Made(index)),
            _ => Err(de::Error::invalid_value(de::Unexpected::Unsigned(number), &self)),
        }
    }
}
