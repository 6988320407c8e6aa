//! A run that tells an observer what it does. watch.inc says how its moments are numbered.

use std::any::Any;
use std::ffi::{c_int, c_void};
use std::panic::{self, AssertUnwindSafe};

use super::look::Inside;
use super::value::{Code, Value};
use super::{Finally, State, ffi};

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(i32)]
#[expect(dead_code, reason = "only C makes alarms")]
pub enum Sort {
    /// The moment that was asked for has come.
    Alarm,
    /// A line is about to run, or a loop to go round. There is none for the prelude or a library.
    Line,
    /// Another call than the last is about to run an instruction.
    Switch,
    /// A field or an upvalue has been given a value.
    Write,
    /// So has a local, by its own function.
    Local,
    /// One is being thrown, and no call has ended yet.
    Error,
}

#[repr(C)]
pub struct Event<'h> {
    pub sort: Sort,
    /// The line, or the index of the upvalue that was written.
    pub number: c_int,
    flag: c_int,
    pub moment: u64,
    /// How many steps the run has left.
    pub fuel: i64,
    /// None in a C function.
    pub code: Option<Code<'h>>,
    /// The table or the cell that was written.
    pub target: Value<'h>,
    /// The key, or the variable's name; or nil for a metatable.
    pub key: Value<'h>,
    pub old: Value<'h>,
    /// Also an error's value.
    pub new: Value<'h>,
}

impl Event<'_> {
    /// Of a line, whether the step that `Inside::mark` began is over.
    pub fn ends_step(&self) -> bool {
        self.sort == Sort::Line && self.flag != 0
    }

    /// Of a switch, whether the call is a new one.
    pub fn is_entry(&self) -> bool {
        self.sort == Sort::Switch && self.flag != 0
    }

    /// Of an error, whether it is a coroutine's or a stop that is being passed on.
    pub fn is_passed_on(&self) -> bool {
        self.sort == Sort::Error && self.flag != 0
    }
}

struct Observer<'a> {
    state: &'a State,
    see: &'a mut dyn for<'h> FnMut(Inside<'h>, &Event<'h>),
    /// It cannot unwind through Lua, so it waits for the end of the run.
    panic: Option<Box<dyn Any + Send>>,
}

impl State {
    /// Does `work`, which holds one run, and shows `see` each event of those sorts, and an alarm at that moment.
    pub fn watch<R>(
        &self,
        sorts: impl Iterator<Item = Sort>,
        alarm: Option<u64>,
        see: &mut dyn for<'h> FnMut(Inside<'h>, &Event<'h>),
        work: impl FnOnce() -> R,
    ) -> R {
        assert!(!self.is_running.get(), "a run is watched from its start");
        let wanted = sorts.fold(0, |bits, sort| bits | 1 << sort as u32);
        let mut observer = Observer { state: self, see, panic: None };
        // SAFETY: the sandbox is open, and forgets the observer before that is dropped, even if `work` panics.
        unsafe { ffi::rd_watch(self.sandbox, wanted, alarm.unwrap_or(0), Some(tell), (&raw mut observer).cast()) };
        let end = Finally(|| unsafe { ffi::rd_watch(self.sandbox, 0, 0, None, std::ptr::null_mut()) });
        let result = work();
        drop(end);
        observer.panic.map_or(result, |panic| panic::resume_unwind(panic))
    }

    /// How far a watched run has come, or else 0.
    pub fn moment(&self) -> u64 {
        // SAFETY: the sandbox is open.
        unsafe { ffi::rd_moment(self.sandbox) }
    }
}

unsafe extern "C" fn tell(observer: *mut c_void, event: *const c_void) {
    // SAFETY: it is the one that `watch` gave, and no event comes while another is being seen.
    let Observer { state, see, panic } = unsafe { &mut *observer.cast::<Observer>() };
    if panic.is_none() {
        // SAFETY: the event's values are alive now, and the look keeps them so.
        let look = || state.look(|inside| see(inside, unsafe { &*event.cast() }));
        *panic = panic::catch_unwind(AssertUnwindSafe(look)).err();
    }
}
