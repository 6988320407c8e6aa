//! Coroutines in the view of a heap: making one, and reading its stack. The unsafe blocks have the reason in heap.rs.

use super::ffi::{self, Call, Kind, ThreadImage};
use super::heap::Heap;
use super::site::{Site, Sites, Sort};
use super::stack::{Failure, Frame, Stack};
use super::value::{Native, Thread, Value};

pub(super) const RUNNABLE: i32 = 0;
pub(super) const SUSPENDED: i32 = 1;

/// Lua's own form of a stack. The first slot holds the thread's note.
#[derive(Default)]
pub(super) struct Image<'h> {
    pub slots: Vec<Value<'h>>,
    pub calls: Vec<Call>,
    pub closing: Vec<u32>,
    pub status: i32,
    pub has_overflowed: bool,
}

impl<'h> Image<'h> {
    pub fn raw(&mut self) -> ThreadImage<'h> {
        ThreadImage {
            slots: self.slots.as_mut_ptr(),
            calls: self.calls.as_mut_ptr(),
            closing: self.closing.as_mut_ptr(),
            slot_count: self.slots.len(),
            call_count: self.calls.len(),
            closing_count: self.closing.len(),
            status: self.status,
            has_overflowed: self.has_overflowed.into(),
        }
    }
}

impl<'h> Heap<'h> {
    /// One that is dead.
    pub fn new_thread(self) -> Thread<'h> {
        unsafe { ffi::rd_new_thread(self.sandbox()) }
    }

    /// A function such as `coroutine.wrap` makes.
    pub fn new_wrapper(self, thread: Thread<'h>) -> Native<'h> {
        unsafe { ffi::rd_new_wrapper(self.sandbox(), thread) }
    }

    /// The coroutine behind such a function.
    pub fn wrapped(self, value: Value<'h>) -> Option<Thread<'h>> {
        let Value::Native(native) = value else { return None };
        unsafe { ffi::rd_wrapped(self.sandbox(), native) }
    }

    /// Nothing for the main thread, or one that is running or has resumed another.
    pub fn stack(self, thread: Thread<'h>, sites: &mut Sites<'h>) -> Option<Stack<Value<'h>>> {
        let mut image = std::mem::take(&mut sites.scratch);
        let stack = self.read(thread, &mut image).then(|| stack_of(&image, sites));
        sites.scratch = image;
        stack
    }

    fn read(self, thread: Thread<'h>, image: &mut Image<'h>) -> bool {
        let mut size = image.raw();
        // SAFETY: each list has the length that was measured.
        unsafe {
            if ffi::rd_is_at_rest(thread) == 0 {
                return false;
            }
            ffi::rd_measure_thread(thread, &mut size);
            image.slots.resize(size.slot_count, Value::Nil);
            image.calls.resize(size.call_count, Call::default());
            image.closing.resize(size.closing_count, 0);
            (image.status, image.has_overflowed) = (size.status, size.has_overflowed != 0);
            ffi::rd_read_thread(self.sandbox(), thread, &mut image.raw());
        }
        true
    }
}

fn stack_of<'h>(image: &Image<'h>, sites: &mut Sites<'h>) -> Stack<Value<'h>> {
    match (image.status, &image.slots[..]) {
        (RUNNABLE, &[origin, body]) => Stack::New { origin, body },
        (SUSPENDED, &[origin, ..]) => Stack::Suspended {
            origin,
            frames: image.calls.windows(2).map(|calls| frame(image, calls[0], calls[1], sites)).collect(),
            has_overflowed: image.has_overflowed,
        },
        (status, &[traceback, ref closing @ .., error]) => {
            let failure = Failure::from_repr(status).unwrap_or(Failure::Error);
            Stack::Failed { traceback, failure, error, closing: closing.to_vec() }
        }
        _ => Stack::Dead,
    }
}

fn frame<'h>(image: &Image<'h>, call: Call, callee: Call, sites: &mut Sites<'h>) -> Frame<Value<'h>> {
    let (place, function) = (call.function as usize, image.slots[call.function as usize]);
    let (base, end) = (place + 1, start_of(image, callee));
    let [first, last] = [base, end].map(|limit| image.closing.partition_point(|&slot| (slot as usize) < limit));
    let closing: Vec<u32> = image.closing[first..last].iter().map(|&slot| slot - base as u32).collect();
    let mut registers = &image.slots[base..end];
    let site = match function {
        Value::Closure(closure) => Some(sites.site(closure.code(), call.pc as usize).expect("Lua yields nowhere else")),
        _ => None,
    };
    if let Some(site) = site.as_ref().filter(|site| site.callee.is_some()) {
        registers = &registers[..site.kept.end()];
    }
    let is_kept = |register: usize| {
        let holds_a_value = match &site {
            Some(Site { sort: Sort::Concat, .. }) => true,
            Some(Site { sort: Sort::Return(first, _), .. }) => {
                (*first..first + call.returning as usize).contains(&register)
            }
            Some(site) => site.kept.contains(register),
            None => call.recovering == 0 || register < Kind::of(call).own_slots() || register == registers.len() - 1,
        };
        holds_a_value || closing.binary_search(&(register as u32)).is_ok()
    };
    let registers: Vec<_> = registers
        .iter()
        .enumerate()
        .map(|(register, &value)| if is_kept(register) { value } else { Value::Nil })
        .collect();
    Frame {
        function,
        hash: if let Value::Closure(closure) = function { Some(sites.hash(closure.code())) } else { None },
        pc: call.pc,
        entered: call.entered,
        shared: (0..).zip(&registers).filter(|(_, value)| matches!(value, Value::Cell(_))).map(|(at, _)| at).collect(),
        registers,
        varargs: image.slots[place - call.varargs as usize..place].to_vec(),
        closing,
        returning: call.returning,
        is_tail_call: call.is_tail,
        is_negated: call.is_negated,
        recovering: Failure::from_repr(call.recovering),
    }
}

/// Where its caller put a call. A function with varargs has since been copied above its arguments.
fn start_of(image: &Image, call: Call) -> usize {
    let place = call.function as usize;
    match image.slots[place] {
        Value::Closure(closure) if closure.code().shape().has_varargs => {
            place - call.varargs as usize - closure.code().shape().parameters - 1
        }
        _ => place,
    }
}
