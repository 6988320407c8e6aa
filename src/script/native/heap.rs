//! A safe view of a Lua heap: raw reads and writes that run no script and raise no error.
//!
//! A `Heap` exists only inside `State::inspect`, where the sandbox is open and the collector stopped, and it takes only
//! values of its own lifetime. That is the reason for each unsafe block that gives no other.

use std::cell::Ref;
use std::cmp::Ordering;
use std::ffi::{CStr, CString, c_int, c_void};
use std::marker::PhantomData;
use std::ptr::NonNull;

use super::State;
use super::ffi::{self, Source, Stop};
use super::value::{Brand, Cell, Closure, Code, Str, Table, Value};

#[derive(Clone, Copy)]
pub struct Heap<'h> {
    state: &'h State,
    brand: Brand<'h>,
}

/// A value that is kept alive, and can be had again in a later loan of the same heap.
#[derive(Clone, Copy)]
pub struct Pin(u32);

/// A list of pinned values.
#[derive(Clone, Copy)]
pub struct Pins(u32, u32);

/// Compiled code that can only have come from `Heap::dump`. Lua trusts bytecode, so it must never be read from outside.
pub struct Bytecode(Vec<u8>);

impl<'h> Heap<'h> {
    pub(super) fn new(state: &'h State) -> Self {
        Heap { state, brand: PhantomData }
    }

    pub(super) fn sandbox(self) -> NonNull<ffi::Sandbox> {
        self.state.sandbox
    }

    pub fn pin(self, value: Value<'h>) -> Pin {
        Pin(self.pin_all(&[value]).0)
    }

    pub fn pin_all(self, values: &[Value<'h>]) -> Pins {
        let mut pins = self.state.pins.borrow_mut();
        let start = pins.len() as u32;
        for &value in values {
            // SAFETY: once pinned, the value lives as long as the state that keeps the list.
            unsafe {
                ffi::rd_pin(self.sandbox(), value);
                pins.push(std::mem::transmute::<Value<'h>, Value<'static>>(value));
            }
        }
        Pins(start, pins.len() as u32)
    }

    pub fn pinned(self, pin: Pin) -> Value<'h> {
        self.all_pinned(Pins(pin.0, pin.0 + 1))[0]
    }

    pub fn all_pinned(self, pins: Pins) -> Ref<'h, [Value<'h>]> {
        Ref::map(self.state.pins.borrow(), |all| {
            // SAFETY: every value in the list belongs to this heap and is alive.
            unsafe { std::mem::transmute::<&[Value<'static>], &[Value<'h>]>(&all[pins.0 as usize..pins.1 as usize]) }
        })
    }

    pub fn import(self, value: impl mlua::IntoLua) -> mlua::Result<Value<'h>> {
        let mut imported = Value::Nil;
        // SAFETY: mlua has pushed the one argument.
        unsafe { self.state.lua().exec_raw::<()>((value,), |state| imported = ffi::rd_pop(state))? };
        Ok(imported)
    }

    pub fn export(self, value: Value<'h>) -> mlua::Result<mlua::Value> {
        // SAFETY: mlua calls this as a C function, which has room on the stack.
        unsafe { self.state.lua().exec_raw((), |state| ffi::rd_push(state, value)) }
    }

    /// Notes work of about so many bytes, and says whether the limits of the run call for giving up.
    pub fn poll(self, toil: usize) -> Option<Stop> {
        Stop::from_repr(unsafe { ffi::rd_poll(self.sandbox(), toil) })
    }

    /// The order of keys in `pairs`.
    pub fn compare(self, a: Value<'h>, b: Value<'h>) -> Ordering {
        unsafe { ffi::rd_compare(self.sandbox(), a, b) }.cmp(&0)
    }

    fn tag(self, value: Value<'h>) -> ffi::Tag {
        unsafe { ffi::rd_value_tag(self.sandbox(), value).as_ref() }.copied().unwrap_or_default()
    }

    /// Greater for a table, function or thread that was made later.
    pub fn birth(self, value: Value<'h>) -> u64 {
        self.tag(value).birth
    }

    /// The number that `tostring` shows for a table or function, or 0 if it has never been asked.
    pub fn label(self, value: Value<'h>) -> u64 {
        self.tag(value).label
    }

    pub fn set_label(self, value: Value<'h>, label: u64) {
        if let Some(tag) = unsafe { ffi::rd_value_tag(self.sandbox(), value).as_mut() } {
            tag.label = label;
        }
    }

    /// How many labels have been given out.
    pub fn labels(self) -> &'h std::cell::Cell<u64> {
        // SAFETY: a `Cell` has the layout of its contents, and allows for C changing them.
        unsafe { &*ffi::rd_labels(self.sandbox()).cast() }
    }

    /// The state of `math.random`.
    pub fn random(self) -> &'h std::cell::Cell<[u64; 4]> {
        // SAFETY: as for `labels`.
        unsafe { &*ffi::rd_random(self.sandbox()).cast() }
    }

    pub fn new_string(self, bytes: &[u8]) -> Str<'h> {
        // Lua may compare the pointer's bytes even when there are none, so it must point somewhere.
        let start = if bytes.is_empty() { c"".as_ptr().cast() } else { bytes.as_ptr() };
        unsafe { ffi::rd_new_string(self.sandbox(), start, bytes.len()) }
    }

    /// An empty table, with room for a sequence of `items` and for `fields` other keys.
    pub fn new_table(self, items: usize, fields: usize) -> Table<'h> {
        // Lua raises an error for sizes far beyond this.
        let hint = |size: usize| size.min(1 << 24) as u32;
        unsafe { ffi::rd_new_table(self.sandbox(), hint(items), hint(fields)) }
    }

    /// Appends keys and values by turns, in the order of `pairs`.
    pub fn entries(self, table: Table<'h>, out: &mut Vec<Value<'h>>) {
        self.append_entries(table, true, out);
    }

    /// The same in an order that depends on the table's history, which must not show. It is quicker.
    pub fn unsorted_entries(self, table: Table<'h>, out: &mut Vec<Value<'h>>) {
        self.append_entries(table, false, out);
    }

    fn append_entries(self, table: Table<'h>, in_order: bool, out: &mut Vec<Value<'h>>) {
        // SAFETY: C writes no more than the room reserved, and returns how many values it wrote.
        unsafe {
            out.reserve(2 * ffi::rd_capacity(table));
            let written =
                ffi::rd_entries(self.sandbox(), table, in_order.into(), out.spare_capacity_mut().as_mut_ptr().cast());
            out.set_len(out.len() + written);
        }
    }

    /// Whether a table surely has these keys and values and no others. It is far quicker than comparing `entries`.
    pub fn holds_only(self, table: Table<'h>, entries: &[[Value<'h>; 2]]) -> bool {
        unsafe { ffi::rd_holds_only(self.sandbox(), table, entries.as_ptr(), entries.len()) != 0 }
    }

    pub fn is_empty(self, table: Table<'h>) -> bool {
        unsafe { ffi::rd_is_empty(self.sandbox(), table) != 0 }
    }

    /// As `next` gives it, for nil or a key of the table.
    pub fn entry_after(self, table: Table<'h>, key: Value<'h>) -> Option<[Value<'h>; 2]> {
        let mut entry = [key, Value::Nil];
        (unsafe { ffi::rd_entry_after(self.sandbox(), table, &mut entry) } != 0).then_some(entry)
    }

    /// As `#` gives it.
    pub fn length(self, table: Table<'h>) -> usize {
        unsafe { ffi::rd_length(table) as usize }
    }

    pub fn get(self, table: Table<'h>, key: Value<'h>) -> Value<'h> {
        unsafe { ffi::rd_get(self.sandbox(), table, key) }
    }

    /// Nil too if `table` is not one.
    pub fn field(self, table: Value<'h>, key: &str) -> Value<'h> {
        table.table().map_or(Value::Nil, |table| self.get(table, Value::Str(self.new_string(key.as_bytes()))))
    }

    /// Does nothing if the key is nil or NaN.
    pub fn set(self, table: Table<'h>, key: Value<'h>, value: Value<'h>) {
        unsafe { ffi::rd_set(self.sandbox(), table, key, value) }
    }

    pub fn set_metatable(self, table: Table<'h>, metatable: Option<Table<'h>>) {
        unsafe { ffi::rd_set_metatable(self.sandbox(), table, metatable) }
    }

    pub fn new_cell(self, value: Value<'h>) -> Cell<'h> {
        let cell = unsafe { ffi::rd_new_cell(self.sandbox()) };
        self.set_cell(cell, value);
        cell
    }

    pub fn set_cell(self, cell: Cell<'h>, value: Value<'h>) {
        unsafe { ffi::rd_set_cell(self.sandbox(), cell, value) }
    }

    pub fn new_closure(self, code: Code<'h>, cells: &[Cell<'h>]) -> Closure<'h> {
        assert_eq!(cells.len(), code.upvalues().len(), "a closure has a cell for each upvalue");
        unsafe { ffi::rd_new_closure(self.sandbox(), code, cells.as_ptr()) }
    }

    /// Compiles source text, or gives Lua's message. Bytecode is refused.
    pub fn compile(self, text: &[u8], chunk_name: &[u8]) -> Result<Code<'h>, &'h [u8]> {
        let name = chunk_name.split(|&byte| byte == 0).next().unwrap_or_default();
        self.read_chunk(text, &CString::new(name).unwrap_or_default(), c"t")
    }

    pub fn undump(self, bytecode: &Bytecode) -> Result<Code<'h>, &'h [u8]> {
        self.read_chunk(&bytecode.0, c"", c"b")
    }

    fn read_chunk(self, bytes: &[u8], name: &CStr, mode: &CStr) -> Result<Code<'h>, &'h [u8]> {
        match unsafe { ffi::rd_compile(self.sandbox(), bytes.as_ptr(), bytes.len(), name.as_ptr(), mode.as_ptr()) } {
            Value::Code(code) => Ok(code),
            Value::Str(message) => Err(message.bytes()),
            _ => Err(b"the code could not be compiled"),
        }
    }

    pub fn dump(self, code: Code<'h>) -> Bytecode {
        unsafe extern "C-unwind" fn append(
            _: *mut mlua::ffi::lua_State,
            bytes: *const c_void,
            length: usize,
            out: *mut c_void,
        ) -> c_int {
            // SAFETY: Lua passes a block that is not empty, and `out` is the vector below.
            unsafe { (*out.cast::<Vec<u8>>()).extend_from_slice(std::slice::from_raw_parts(bytes.cast(), length)) };
            0
        }
        let mut bytes = Vec::<u8>::new();
        unsafe { ffi::rd_dump(self.sandbox(), code, append, (&raw mut bytes).cast()) };
        Bytecode(bytes)
    }

    /// Notes on the code of a file where it came from, for `Code::stamp` to read.
    pub fn stamp(self, code: Code<'h>, source: Source, number: u64) {
        assert_ne!(source, Source::Loaded, "such code has a text");
        unsafe { ffi::rd_stamp(self.sandbox(), code, source as c_int, number, None) }
    }

    /// Compiles a text for `load`, and gives all its functions, the main chunk first. Each keeps the text alive, and is
    /// stamped with its own index here, so nothing else has to remember them.
    pub fn compile_loaded(self, text: Str<'h>, chunk_name: &[u8]) -> Result<Vec<Code<'h>>, &'h [u8]> {
        let family = self.compile(text.bytes(), chunk_name)?.family();
        for (index, &(code, _)) in (0..).zip(&family) {
            // SAFETY: this moves the code's constants, and no call can be using them, since it has only just been made.
            unsafe { ffi::rd_stamp(self.sandbox(), code, Source::Loaded as c_int, index, Some(text)) }
        }
        Ok(family.into_iter().map(|(code, _)| code).collect())
    }
}
