//! The view of a heap from wherever its script has got to: calls under way, and expressions that leave no trace.
//!
//! The unsafe blocks have the reason in heap.rs. A call's registers stay put, because nothing runs during a look but
//! expressions, which have a thread of their own and may resume no older one.

use std::ops::Deref;

use super::ffi::{self, Stop};
use super::heap::Heap;
use super::value::{Closure, Str, Thread, Value};
use super::{Allowance, Finally, State, steps};

/// More of an expression's results are dropped.
const MOST_RESULTS: usize = 8;

/// `import` and `export` are not for use through it, since mlua would push on the stack of the script.
#[derive(Clone, Copy)]
pub struct Inside<'h>(Heap<'h>);

/// A call of a Lua function.
pub struct Call<'h> {
    pub closure: Closure<'h>,
    pub pc: usize,
    /// In scope, in order. A later one hides an earlier of its name.
    pub locals: Vec<(Str<'h>, Value<'h>)>,
    pub varargs: Vec<Value<'h>>,
}

/// Why an expression has no results.
pub enum Refusal<'h> {
    Error(Value<'h>),
    Stop(Stop),
}

impl State {
    /// As `inspect`, but it may be in the middle of a run.
    pub fn look<R>(&self, work: impl for<'h> FnOnce(Inside<'h>) -> R) -> R {
        // SAFETY: the sandbox is open, and the two calls are paired even if `work` panics.
        let usual = unsafe { ffi::rd_begin_look(self.sandbox) };
        let _end = Finally(|| unsafe { ffi::rd_end_look(self.sandbox, usual) });
        self.inspect(|heap| work(Inside(heap)))
    }
}

impl<'h> Deref for Inside<'h> {
    type Target = Heap<'h>;

    fn deref(&self) -> &Heap<'h> {
        &self.0
    }
}

impl<'h> Inside<'h> {
    pub fn globals(self) -> Value<'h> {
        unsafe { ffi::rd_globals(self.sandbox()) }
    }

    pub fn main_thread(self) -> Thread<'h> {
        unsafe { ffi::rd_main_thread(self.sandbox()) }
    }

    /// Between runs, the main one.
    pub fn running_thread(self) -> Thread<'h> {
        unsafe { ffi::rd_running_thread(self.sandbox()) }
    }

    /// The main thread, the coroutine that it has resumed, and so on to the one that is running.
    pub fn active_threads(self) -> impl Iterator<Item = Thread<'h>> {
        std::iter::successors(Some(self.main_thread()), move |&thread| unsafe {
            ffi::rd_resumed(self.sandbox(), thread)
        })
    }

    /// Innermost first.
    fn call_infos(self, thread: Thread<'h>) -> impl Iterator<Item = *const ffi::CallInfo> {
        let outer = move |inner| Some(unsafe { ffi::rd_outer_call(thread, inner) }).filter(|call| !call.is_null());
        std::iter::successors(outer(std::ptr::null()), move |&inner| outer(inner))
    }

    /// The function of each call, innermost first.
    pub fn functions(self, thread: Thread<'h>) -> impl Iterator<Item = Closure<'h>> {
        self.call_infos(thread).map(|call| unsafe { ffi::rd_call_function(call, &mut 0, &mut 0) })
    }

    pub fn calls(self, thread: Thread<'h>) -> impl Iterator<Item = Call<'h>> {
        self.call_infos(thread).map(|call| {
            let (mut pc, mut varargs) = (0, 0);
            let closure: Closure = unsafe { ffi::rd_call_function(call, &mut pc, &mut varargs) };
            // SAFETY: a local that is in scope has a register, which holds a value.
            let slot = |slot| unsafe { ffi::rd_call_slot(call, slot) };
            let locals = closure.code().locals_at(pc).zip(1..).map(|(local, place)| (local.name, slot(place)));
            Call { closure, pc, locals: locals.collect(), varargs: (-(varargs as isize)..0).map(slot).collect() }
        })
    }

    /// Begins a step over the next line of a thread, or out of its innermost function. `Event::ends_step` follows it.
    pub fn mark(self, thread: Thread<'h>, is_leaving: bool) {
        unsafe { ffi::rd_mark(self.sandbox(), thread, is_leaving.into()) }
    }

    /// Calls a function, and undoes what it did to the heap. The allowance of memory is on top of what is in use.
    pub fn evaluate(
        self,
        function: Closure<'h>,
        arguments: &[Value<'h>],
        allowance: Allowance,
    ) -> Result<Vec<Value<'h>>, Refusal<'h>> {
        assert!(!is_evaluating(), "an expression is not run from inside another");
        let mut values = [&[Value::Closure(function)], arguments].concat();
        let count = values.len();
        values.resize(count.max(MOST_RESULTS), Value::Nil);
        let Allowance { instructions, cpu_seconds, memory_bytes } = allowance;
        // SAFETY: the list has room for both counts, and no stack has more values than an `i32` counts.
        let (list, count, room) = (values.as_mut_ptr(), count as i32, MOST_RESULTS as i32);
        match unsafe {
            ffi::rd_evaluate(self.sandbox(), list, count, room, steps(instructions), cpu_seconds, memory_bytes)
        } {
            results @ 0.. => Ok(values[..results as usize].to_vec()),
            failure => Err(Stop::from_repr(-1 - failure).map_or(Refusal::Error(values[0]), Refusal::Stop)),
        }
    }
}

/// Whether what this thread runs is a debugger's expression, which must change nothing outside the heap.
pub fn is_evaluating() -> bool {
    // SAFETY: it only reads a flag.
    unsafe { ffi::rd_is_evaluating() != 0 }
}
