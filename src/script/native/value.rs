//! Lua's values, borrowed from a heap, and what can be read from them alone.
//!
//! A handle is valid for its lifetime `'h`, because the collector is stopped for as long. That is the reason for every
//! unsafe block here.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use super::bytecode::Instruction;
use super::ffi::{self, Source};

/// Invariant, so that a value of one heap cannot be given to another.
pub(super) type Brand<'h> = PhantomData<fn(&'h ()) -> &'h ()>;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name<'h>(NonNull<c_void>, Brand<'h>);
    )*};
}

handles! {
    /// Two long strings may be equal in contents and yet be different handles.
    Str,
    Table,
    /// A function written in Lua.
    Closure,
    /// A function written in C or Rust that has upvalues, and so is an object in the heap.
    Native,
    /// One without. Lua calls its address, so it must never be taken for an object, nor an object for it.
    Builtin,
    /// The variable behind an upvalue, which closures may share.
    Cell,
    /// The compiled code of a function, which Lua calls a prototype.
    Code,
    /// A coroutine, or the main thread.
    Thread,
}

/// Equality is identity: `1` is not `1.0`, nor `0.0` `-0.0`, and NaN is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, u32)]
#[expect(dead_code, reason = "only C makes foreign functions")]
pub enum Value<'h> {
    Nil,
    False,
    True,
    Int(i64),
    /// The bits of an `f64`.
    Float(u64),
    Str(Str<'h>),
    Table(Table<'h>),
    Closure(Closure<'h>),
    Native(Native<'h>),
    Builtin(Builtin<'h>),
    Cell(Cell<'h>),
    Code(Code<'h>),
    Thread(Thread<'h>),
}

impl<'h> Value<'h> {
    /// What tells a table, function, thread, cell or code from all others that are alive. Never saved or shown.
    pub fn address(self) -> Option<usize> {
        match self {
            Value::Nil | Value::False | Value::True | Value::Int(_) | Value::Float(_) | Value::Str(_) => None,
            Value::Table(Table(pointer, _))
            | Value::Closure(Closure(pointer, _))
            | Value::Native(Native(pointer, _))
            | Value::Builtin(Builtin(pointer, _))
            | Value::Cell(Cell(pointer, _))
            | Value::Thread(Thread(pointer, _))
            | Value::Code(Code(pointer, _)) => Some(pointer.addr().get()),
        }
    }

    pub fn is_object(self) -> bool {
        self.address().is_some()
    }

    pub fn table(self) -> Option<Table<'h>> {
        if let Value::Table(table) = self { Some(table) } else { None }
    }
}

impl<'h> Str<'h> {
    pub fn bytes(self) -> &'h [u8] {
        let mut length = 0;
        // SAFETY: see the module. Strings never change.
        unsafe { slice(ffi::rd_bytes(self, &mut length), length) }
    }
}

impl<'h> Table<'h> {
    /// A table or nil.
    pub fn metatable(self) -> Value<'h> {
        // SAFETY: see the module.
        unsafe { ffi::rd_metatable(self) }.map_or(Value::Nil, Value::Table)
    }
}

impl<'h> Cell<'h> {
    pub fn value(self) -> Value<'h> {
        // SAFETY: see the module.
        unsafe { ffi::rd_cell_value(self) }
    }
}

impl<'h> Closure<'h> {
    pub fn code(self) -> Code<'h> {
        // SAFETY: see the module.
        unsafe { ffi::rd_code(self) }
    }

    /// One for each upvalue of the code.
    pub fn cells(self) -> &'h [Cell<'h>] {
        let mut count = 0;
        // SAFETY: see the module. Without the debug library, a closure's cells never change.
        unsafe { slice(ffi::rd_cells(self, &mut count), count) }
    }
}

/// A variable that code takes from around it.
#[derive(Clone, Copy)]
pub struct Upvalue<'h> {
    pub name: Str<'h>,
    /// Which upvalue of the enclosing function it is, unless it is a local there.
    pub outer: Option<usize>,
    /// Otherwise, its register there.
    pub register: Option<usize>,
}

#[repr(C)]
pub struct Local<'h> {
    /// Those that only the compiler uses have names in brackets.
    pub name: Str<'h>,
    start: i32,
    end: i32,
}

impl Local<'_> {
    /// By the indices of instructions.
    pub fn scope(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A function and all those inside it, breadth first, each with its parent's index and its place among its siblings.
pub type Family<'h> = Vec<(Code<'h>, Option<(usize, usize)>)>;

/// What a call of some code takes.
#[derive(Clone, Copy)]
pub struct Shape {
    pub parameters: usize,
    pub has_varargs: bool,
    pub registers: usize,
}

impl<'h> Code<'h> {
    fn info(self) -> ffi::CodeInfo<'h> {
        // SAFETY: see the module.
        unsafe { ffi::rd_code_info(self) }
    }

    /// The functions written directly inside this one.
    pub fn children(self) -> &'h [Code<'h>] {
        let info = self.info();
        // SAFETY: see the module. The list never changes.
        unsafe { slice(info.children, info.child_count) }
    }

    pub fn family(self) -> Family<'h> {
        let mut all = vec![(self, None)];
        let mut next = 0;
        while let Some(&(code, _)) = all.get(next) {
            all.extend(code.children().iter().enumerate().map(|(index, &child)| (child, Some((next, index)))));
            next += 1;
        }
        all
    }

    pub fn upvalues(self) -> impl ExactSizeIterator<Item = Upvalue<'h>> {
        (0..self.info().upvalue_count).map(move |index| {
            let (mut is_register, mut number) = (0, 0);
            // SAFETY: see the module. The index is in range.
            let name = unsafe { ffi::rd_upvalue(self, index, &mut is_register, &mut number) };
            let (outer, register) = if is_register == 0 { (Some(number), None) } else { (None, Some(number)) };
            Upvalue { name: name.expect("code is never stripped of its names"), outer, register }
        })
    }

    pub(super) fn shape(self) -> Shape {
        let ffi::CodeInfo { parameters, has_varargs, registers, .. } = self.info();
        Shape { parameters: parameters.into(), has_varargs: has_varargs != 0, registers: registers.into() }
    }

    pub(super) fn instructions(self) -> &'h [Instruction] {
        let mut count = 0;
        // SAFETY: see the module. They never change.
        unsafe { slice(ffi::rd_instructions(self, &mut count), count) }
    }

    pub(super) fn locals(self) -> &'h [Local<'h>] {
        let mut count = 0;
        // SAFETY: see the module. They never change, and each has a name.
        unsafe { slice(ffi::rd_locals(self, &mut count), count) }
    }

    /// Those in scope at an instruction, in the order of their registers.
    pub fn locals_at(self, pc: usize) -> impl Iterator<Item = &'h Local<'h>> {
        self.locals()
            .iter()
            .take_while(move |local| local.scope().start <= pc)
            .filter(move |local| pc < local.scope().end)
    }

    pub fn line_at(self, pc: usize) -> Option<i32> {
        // SAFETY: see the module. The index is in range.
        (pc < self.instructions().len()).then(|| unsafe { ffi::rd_line_at(self, pc as i32) })
    }

    /// Of each instruction that a debugger can stop at.
    pub fn lines(self) -> impl Iterator<Item = i32> {
        (usize::from(self.shape().has_varargs)..).map_while(move |pc| self.line_at(pc))
    }

    /// Among them are the names of the globals and the fields that it uses.
    pub fn constants(self) -> impl Iterator<Item = Value<'h>> {
        // SAFETY: see the module. The index is in range.
        (0..self.info().constant_count).map(move |index| unsafe { ffi::rd_constant(self, index) })
    }

    /// The source and number that `Heap::stamp` gave it.
    pub fn stamp(self) -> Option<(Source, u64)> {
        let info = self.info();
        Some((Source::from_repr(info.source)?, info.number))
    }

    /// The chunk name and the text that `load` was given.
    pub fn loaded_from(self) -> Option<(Str<'h>, Str<'h>)> {
        let info = self.info();
        info.chunk_name.zip(info.text)
    }

    pub fn line(self) -> i32 {
        self.info().line
    }

    /// Stays the same when the function is moved, or those around or inside it are edited.
    pub fn hash(self) -> u32 {
        // SAFETY: see the module.
        unsafe { ffi::rd_code_hash(self) }
    }
}

/// Lua leaves the pointer of an empty list null.
unsafe fn slice<'h, T>(start: *const T, length: usize) -> &'h [T] {
    // SAFETY: the caller's promise.
    if length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, length) } }
}
