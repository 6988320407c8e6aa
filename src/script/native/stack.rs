//! A coroutine at rest, as plain data. With saved values in it, this is part of the record format.
//!
//! It leaves out all that follows from the code: where each frame lies, what it expects back, and the `yield` on top.

use serde::{Deserialize, Serialize};
use strum::FromRepr;

use crate::sim::is_default;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stack<V> {
    /// `origin` is the `file:line` that made it, or nil.
    New {
        origin: V,
        body: V,
    },
    #[serde(rename = "s")]
    Suspended {
        #[serde(rename = "o")]
        origin: V,
        /// Outermost first.
        #[serde(rename = "f")]
        frames: Vec<Frame<V>>,
        /// It is closing variables after a stack overflow, and has the room that Lua allows for that.
        #[serde(default, skip_serializing_if = "is_default")]
        has_overflowed: bool,
    },
    /// It is dead, but has not been closed.
    Failed {
        traceback: V,
        failure: Failure,
        error: V,
        closing: Vec<V>,
    },
    Dead,
}

/// The numbers are Lua's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, FromRepr)]
#[serde(rename_all = "snake_case")]
#[repr(i32)]
pub enum Failure {
    Error = 2,
    Memory = 4,
    Handler = 5,
}

/// A call of a Lua function, `pcall`, `xpcall` or `pairs`, which waits for the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame<V> {
    #[serde(rename = "f")]
    pub function: V,
    /// Of its code, so that an edit is noticed.
    #[serde(rename = "h", default, skip_serializing_if = "Option::is_none")]
    pub hash: Option<u32>,
    /// The index of the instruction that it waits in.
    #[serde(rename = "p", default, skip_serializing_if = "is_default")]
    pub pc: u32,
    /// The tick on which it was called.
    #[serde(rename = "e", default, skip_serializing_if = "is_default")]
    pub entered: u32,
    /// What a register holds by chance is nil here, or left off the end.
    #[serde(rename = "r", default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub registers: Vec<V>,
    #[serde(rename = "v", default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub varargs: Vec<V>,
    /// The registers that closures share, in order. Each of those holds a cell.
    #[serde(rename = "s", default, skip_serializing_if = "Vec::is_empty")]
    pub shared: Vec<u32>,
    /// The registers that are yet to be closed, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub closing: Vec<u32>,
    /// How many values it will return when it has closed them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub returning: u32,
    #[serde(rename = "t", default, skip_serializing_if = "is_default")]
    pub is_tail_call: bool,
    /// It is working out `<=` by `__lt`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_negated: bool,
    /// A `pcall` that has caught an error, which is in its last register, and is closing variables.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recovering: Option<Failure>,
}

/// What a value is to the stack that holds it.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The function of a frame, with the hash of its code.
    Function(Option<u32>),
    Cell,
    Value,
}

impl<V: Copy> Stack<V> {
    pub fn frames(&self) -> &[Frame<V>] {
        if let Stack::Suspended { frames, .. } = self { frames } else { &[] }
    }

    /// Its origin or its traceback.
    pub fn note(&self) -> Option<V> {
        match *self {
            Stack::New { origin: note, .. } | Stack::Suspended { origin: note, .. } => Some(note),
            Stack::Failed { traceback, .. } => Some(traceback),
            Stack::Dead => None,
        }
    }

    pub fn try_map<W, E>(&self, mut convert: impl FnMut(V, Role) -> Result<W, E>) -> Result<Stack<W>, E> {
        Ok(match *self {
            Stack::New { origin, body } => {
                Stack::New { origin: convert(origin, Role::Value)?, body: convert(body, Role::Value)? }
            }
            Stack::Suspended { origin, ref frames, has_overflowed } => Stack::Suspended {
                origin: convert(origin, Role::Value)?,
                frames: try_each(frames, |frame| frame.try_map(&mut convert))?,
                has_overflowed,
            },
            Stack::Failed { traceback, failure, error, ref closing } => Stack::Failed {
                traceback: convert(traceback, Role::Value)?,
                failure,
                error: convert(error, Role::Value)?,
                closing: try_each(closing, |&value| convert(value, Role::Value))?,
            },
            Stack::Dead => Stack::Dead,
        })
    }

    pub fn map<W>(&self, mut convert: impl FnMut(V, Role) -> W) -> Stack<W> {
        let Ok(stack) = self.try_map(|value, role| Ok::<_, std::convert::Infallible>(convert(value, role)));
        stack
    }

    /// All but its note. The first is its body, if it has one.
    pub fn values(&self) -> impl Iterator<Item = V> {
        let (first, rest) = match self {
            Stack::New { body, .. } => (Some(*body), &[][..]),
            Stack::Failed { error, closing, .. } => (Some(*error), &closing[..]),
            _ => (None, &[][..]),
        };
        let held = self.frames().iter().flat_map(|frame| {
            std::iter::once(frame.function).chain(frame.registers.iter().chain(&frame.varargs).copied())
        });
        first.into_iter().chain(rest.iter().copied()).chain(held)
    }
}

impl<V: Copy> Frame<V> {
    fn try_map<W, E>(&self, convert: &mut impl FnMut(V, Role) -> Result<W, E>) -> Result<Frame<W>, E> {
        let &Frame { hash, pc, entered, returning, is_tail_call, is_negated, recovering, .. } = self;
        let function = convert(self.function, Role::Function(hash))?;
        let mut shared = self.shared.iter().peekable();
        let mut registers = Vec::with_capacity(self.registers.len());
        for (register, &value) in (0..).zip(&self.registers) {
            let role = if shared.next_if_eq(&&register).is_some() { Role::Cell } else { Role::Value };
            registers.push(convert(value, role)?);
        }
        Ok(Frame {
            function,
            hash,
            pc,
            entered,
            registers,
            varargs: try_each(&self.varargs, |&value| convert(value, Role::Value))?,
            shared: self.shared.clone(),
            closing: self.closing.clone(),
            returning,
            is_tail_call,
            is_negated,
            recovering,
        })
    }
}

/// `collect` would not know the length, and would allocate room for four.
fn try_each<T, U, E>(items: &[T], mut convert: impl FnMut(&T) -> Result<U, E>) -> Result<Vec<U>, E> {
    let mut converted = Vec::with_capacity(items.len());
    for item in items {
        converted.push(convert(item)?);
    }
    Ok(converted)
}
