//! The C functions beside this file, and the maths that they call back.

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::ptr::NonNull;

use mlua::ffi::{lua_State, lua_Writer};
use strum::FromRepr;

use super::bytecode::Instruction;
use super::fields::Plain;
use super::value::{Cell, Closure, Code, Local, Native, Str, Table, Thread, Value};

#[repr(C)]
pub struct Sandbox([u8; 0]);

type Open = NonNull<Sandbox>;

/// Why a script was stopped in a way that it cannot catch.
#[derive(Clone, Copy, Debug, PartialEq, FromRepr)]
#[repr(i32)]
pub enum Stop {
    Instructions = 1,
    Memory,
    Clock,
    /// A function of the game's API panicked.
    Panic,
}

/// Where code came from.
#[derive(Clone, Copy, Debug, PartialEq, FromRepr)]
#[repr(i32)]
pub enum Source {
    Prelude = 1,
    File,
    Loaded,
    /// A file whose errors are blamed on its callers.
    Library,
}

/// The functions that a coroutine can wait in.
#[derive(Clone, Copy, PartialEq, FromRepr)]
#[repr(i32)]
pub enum Kind {
    Lua,
    Yield,
    Pcall,
    Xpcall,
    Pairs,
}

impl Kind {
    pub fn of(call: Call) -> Self {
        Self::from_repr(call.kind).expect("Lua yields across no other function")
    }

    /// How many values the C function keeps below what it calls; for `pairs`, the least.
    pub fn own_slots(self) -> usize {
        if self == Kind::Xpcall { 3 } else { 1 }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Call {
    pub function: u32,
    pub pc: u32,
    pub varargs: u32,
    pub returning: u32,
    pub entered: u32,
    pub kind: i32,
    pub wanted: i32,
    pub recovering: i32,
    pub is_fresh: bool,
    pub is_tail: bool,
    pub is_negated: bool,
}

#[repr(C)]
pub struct ThreadImage<'h> {
    pub slots: *mut Value<'h>,
    pub calls: *mut Call,
    pub closing: *mut u32,
    pub slot_count: usize,
    pub call_count: usize,
    pub closing_count: usize,
    pub status: c_int,
    pub has_overflowed: c_int,
}

#[repr(C)]
pub struct Meter {
    pub fuel: i64,
    pub seconds: f64,
    memory: usize,
    pub stop: c_int,
    pub position: [u8; 128],
    pub traceback: [u8; 2048],
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Tag {
    pub birth: u64,
    pub label: u64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Spender {
    pub code: Tag,
    pub amount: u64,
}

#[repr(C)]
pub struct Tally {
    pub count: usize,
    pub spenders: [Spender; 32],
}

#[repr(C)]
pub struct CallInfo([u8; 0]);

pub type Tell = unsafe extern "C" fn(observer: *mut c_void, event: *const c_void);

#[repr(C)]
pub struct CodeInfo<'h> {
    pub children: *const Code<'h>,
    pub child_count: usize,
    pub upvalue_count: usize,
    pub constant_count: usize,
    pub chunk_name: Option<Str<'h>>,
    pub text: Option<Str<'h>>,
    pub number: u64,
    pub source: c_int,
    pub line: c_int,
    pub parameters: u8,
    pub has_varargs: u8,
    pub registers: u8,
}

unsafe extern "C" {
    pub fn rd_open() -> *mut Sandbox;
    pub fn rd_close(sandbox: Open);
    pub fn rd_state(sandbox: Open) -> *mut lua_State;
    pub fn rd_random(sandbox: Open) -> *mut [u64; 4];
    pub fn rd_tick(sandbox: Open) -> *mut u32;
    pub fn rd_labels(sandbox: Open) -> *mut u64;

    pub fn rd_begin(sandbox: Open, fuel: i64, seconds: f64, memory: usize) -> *const Meter;
    pub fn rd_end(sandbox: Open);
    pub fn rd_tally(sandbox: Open, of_memory: c_int) -> *mut Tally;
    pub safe fn rd_restart_clock();
    pub fn rd_spend(steps: i64) -> c_int;
    pub fn rd_poll(sandbox: Open, toil: usize) -> c_int;

    pub fn rd_inspect(sandbox: Open);
    pub fn rd_resume(sandbox: Open);
    pub fn rd_pin(sandbox: Open, value: Value);
    pub fn rd_push(state: *mut lua_State, value: Value);
    pub fn rd_pop<'h>(state: *mut lua_State) -> Value<'h>;
    pub fn rd_value_tag(sandbox: Open, value: Value) -> *mut Tag;
    pub fn rd_compare(sandbox: Open, a: Value, b: Value) -> c_int;

    pub fn rd_new_string<'h>(sandbox: Open, bytes: *const u8, length: usize) -> Str<'h>;
    pub fn rd_bytes(string: Str, length: &mut usize) -> *const u8;

    pub fn rd_new_table<'h>(sandbox: Open, items: c_uint, fields: c_uint) -> Table<'h>;
    pub fn rd_capacity(table: Table) -> usize;
    pub fn rd_entries<'h>(sandbox: Open, table: Table<'h>, in_order: c_int, out: *mut Value<'h>) -> usize;
    pub fn rd_holds_only<'h>(sandbox: Open, table: Table<'h>, entries: *const [Value<'h>; 2], count: usize) -> c_int;
    pub fn rd_is_empty(sandbox: Open, table: Table) -> c_int;
    pub fn rd_entry_after<'h>(sandbox: Open, table: Table<'h>, entry: &mut [Value<'h>; 2]) -> c_int;
    pub fn rd_length(table: Table) -> u64;
    pub fn rd_get<'h>(sandbox: Open, table: Table<'h>, key: Value<'h>) -> Value<'h>;
    pub fn rd_set<'h>(sandbox: Open, table: Table<'h>, key: Value<'h>, value: Value<'h>);
    pub fn rd_metatable(table: Table<'_>) -> Option<Table<'_>>;
    pub fn rd_set_metatable<'h>(sandbox: Open, table: Table<'h>, metatable: Option<Table<'h>>);

    pub fn rd_new_cell<'h>(sandbox: Open) -> Cell<'h>;
    pub fn rd_cell_value(cell: Cell<'_>) -> Value<'_>;
    pub fn rd_set_cell<'h>(sandbox: Open, cell: Cell<'h>, value: Value<'h>);
    pub fn rd_new_closure<'h>(sandbox: Open, code: Code<'h>, cells: *const Cell<'h>) -> Closure<'h>;
    pub fn rd_code(closure: Closure<'_>) -> Code<'_>;
    pub fn rd_cells<'h>(closure: Closure<'h>, count: &mut usize) -> *const Cell<'h>;

    pub fn rd_compile<'h>(
        sandbox: Open,
        bytes: *const u8,
        length: usize,
        name: *const c_char,
        mode: *const c_char,
    ) -> Value<'h>;
    pub fn rd_dump(sandbox: Open, code: Code, writer: lua_Writer, out: *mut c_void);
    pub fn rd_code_info(code: Code<'_>) -> CodeInfo<'_>;
    pub fn rd_stamp<'h>(sandbox: Open, code: Code<'h>, source: c_int, number: u64, text: Option<Str<'h>>);
    pub fn rd_upvalue<'h>(code: Code<'h>, index: usize, is_register: &mut c_int, number: &mut usize)
    -> Option<Str<'h>>;
    pub fn rd_constant<'h>(code: Code<'h>, index: usize) -> Value<'h>;
    pub fn rd_code_hash(code: Code) -> u32;
    pub fn rd_instructions(code: Code, count: &mut usize) -> *const Instruction;
    pub fn rd_locals<'h>(code: Code<'h>, count: &mut usize) -> *const Local<'h>;
    pub fn rd_line_at(code: Code, pc: c_int) -> c_int;

    pub fn rd_new_thread<'h>(sandbox: Open) -> Thread<'h>;
    pub fn rd_new_wrapper<'h>(sandbox: Open, thread: Thread<'h>) -> Native<'h>;
    pub fn rd_wrapped<'h>(sandbox: Open, native: Native<'h>) -> Option<Thread<'h>>;
    pub fn rd_is_at_rest(thread: Thread) -> c_int;
    pub fn rd_call_kind(sandbox: Open, function: Value) -> c_int;
    pub fn rd_most_slots(has_overflowed: c_int) -> usize;
    pub fn rd_is_open(cell: Cell) -> c_int;
    pub fn rd_measure_thread<'h>(thread: Thread<'h>, image: &mut ThreadImage<'h>);
    pub fn rd_read_thread<'h>(sandbox: Open, thread: Thread<'h>, image: &mut ThreadImage<'h>);
    pub fn rd_clear_thread(thread: Thread);
    pub fn rd_write_thread<'h>(sandbox: Open, thread: Thread<'h>, image: &ThreadImage<'h>, room: usize);

    pub fn rd_watch(sandbox: Open, wanted: c_uint, alarm: u64, tell: Option<Tell>, observer: *mut c_void);
    pub fn rd_moment(sandbox: Open) -> u64;
    pub fn rd_mark(sandbox: Open, thread: Thread, is_leaving: c_int);

    pub fn rd_begin_look(sandbox: Open) -> *mut lua_State;
    pub fn rd_end_look(sandbox: Open, usual: *mut lua_State);
    pub fn rd_main_thread<'h>(sandbox: Open) -> Thread<'h>;
    pub fn rd_running_thread<'h>(sandbox: Open) -> Thread<'h>;
    pub fn rd_globals<'h>(sandbox: Open) -> Value<'h>;
    pub fn rd_resumed<'h>(sandbox: Open, thread: Thread<'h>) -> Option<Thread<'h>>;
    pub fn rd_outer_call(thread: Thread, inner: *const CallInfo) -> *const CallInfo;
    pub fn rd_call_function<'h>(call: *const CallInfo, pc: &mut usize, varargs: &mut usize) -> Closure<'h>;
    pub fn rd_call_slot<'h>(call: *const CallInfo, slot: isize) -> Value<'h>;
    pub fn rd_is_evaluating() -> c_int;
    pub fn rd_evaluate<'h>(
        sandbox: Open,
        values: *mut Value<'h>,
        count: c_int,
        room: c_int,
        fuel: i64,
        seconds: f64,
        memory: usize,
    ) -> c_int;

    pub fn rd_call_site(state: *mut lua_State, position: *mut u8, room: usize) -> c_int;
}

unsafe extern "C-unwind" {
    pub fn rd_push_fields(
        state: *mut lua_State,
        class: u8,
        names: *const u8,
        values: *const Plain,
        count: u32,
    ) -> c_int;
}

/// The system's maths differs in the last bit from one system to the next; the `libm` crate does not.
macro_rules! export_maths {
    ($($export:ident = $function:ident($($argument:ident),*);)*) => {$(
        // SAFETY: nothing else in the program has a symbol that starts with `rd_`.
        #[unsafe(no_mangle)]
        extern "C" fn $export($($argument: f64),*) -> f64 {
            libm::$function($($argument),*)
        }
    )*};
}

export_maths! {
    rd_pow = pow(x, y);
    rd_sin = sin(x);
    rd_cos = cos(x);
    rd_tan = tan(x);
    rd_asin = asin(x);
    rd_acos = acos(x);
    rd_atan2 = atan2(y, x);
    rd_exp = exp(x);
    rd_log = log(x);
    rd_log2 = log2(x);
    rd_log10 = log10(x);
    rd_sinh = sinh(x);
    rd_cosh = cosh(x);
    rd_tanh = tanh(x);
}
