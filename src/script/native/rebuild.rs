//! Gives a coroutine a stack that may come from a stranger. Lua trusts a stack wholly, so all of it is checked first.

use rustc_hash::FxHashSet;

use super::ffi::{self, Call, Kind};
use super::heap::Heap;
use super::site::{ALL_RESULTS, Site, Sites, Sort};
use super::stack::{Frame, Stack};
use super::thread::{Image, RUNNABLE, SUSPENDED};
use super::value::{Cell, Code, Thread, Value};

/// What Lua gives each call of a C function.
const C_SLOTS: usize = 20;

/// Why a stack was refused.
#[derive(Debug)]
pub struct Misfit {
    pub why: &'static str,
    /// The index of the frame at fault.
    pub frame: Option<usize>,
}

type Checked<T = ()> = Result<T, &'static str>;

fn require(holds: bool, why: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(why) }
}

impl<'h> Heap<'h> {
    /// Leaves it dead, and runs nothing. Says whether it could, which it cannot for one that has no `stack`.
    pub fn clear_thread(self, thread: Thread<'h>) -> bool {
        // SAFETY: as in heap.rs, and no call is using the stack of a thread at rest.
        unsafe { ffi::rd_is_at_rest(thread) != 0 && (ffi::rd_clear_thread(thread), true).1 }
    }

    /// Each cell in the stack becomes the variable in its register, and keeps its value. After an error, it is dead.
    pub fn set_stack(self, thread: Thread<'h>, stack: &Stack<Value<'h>>, sites: &mut Sites<'h>) -> Result<(), Misfit> {
        let whole = |why| Misfit { why, frame: None };
        require(self.clear_thread(thread), "the main thread has a stack").map_err(whole)?;
        let has_overflowed = matches!(stack, Stack::Suspended { has_overflowed: true, .. });
        let mut plan = Plan {
            heap: self,
            sites,
            image: Image { status: RUNNABLE, has_overflowed, ..Image::default() },
            cells: FxHashSet::default(),
            room: 0,
            // SAFETY: it only gives a constant.
            most: unsafe { ffi::rd_most_slots(has_overflowed.into()) },
            caller: Caller { wanted: ALL_RESULTS, sort: Sort::Implicit },
        };
        match *stack {
            Stack::Dead => return Ok(()),
            Stack::New { origin, body } => plan.push_all(&[origin, body]).map_err(whole)?,
            Stack::Failed { traceback, failure, error, ref closing } => {
                [&[traceback], &closing[..], &[error]]
                    .iter()
                    .try_for_each(|part| plan.push_all(part))
                    .map_err(whole)?;
                (plan.image.status, plan.image.closing) = (failure as i32, (1..=closing.len() as u32).collect());
            }
            Stack::Suspended { origin, ref frames, .. } => {
                plan.image.status = SUSPENDED;
                plan.push_all(&[origin]).map_err(whole)?;
                for (index, frame) in frames.iter().enumerate() {
                    plan.frame(frame).map_err(|why| Misfit { why, frame: Some(index) })?;
                }
                plan.c_call(Kind::Yield, Value::Nil).map_err(whole)?;
            }
        }
        plan.make_room(plan.image.slots.len() + 1).map_err(whole)?;
        // SAFETY: the thread is clear, and the image is laid out as Lua would have, with all that it trusts checked.
        unsafe { ffi::rd_write_thread(self.sandbox(), thread, &plan.image.raw(), plan.room) };
        Ok(())
    }
}

struct Plan<'a, 'h> {
    heap: Heap<'h>,
    sites: &'a mut Sites<'h>,
    image: Image<'h>,
    cells: FxHashSet<Cell<'h>>,
    /// How many slots its calls may use, and how many Lua allows.
    room: usize,
    most: usize,
    caller: Caller,
}

/// How the next frame is being called.
#[derive(Clone, Copy)]
struct Caller {
    wanted: i32,
    sort: Sort,
}

impl<'h> Plan<'_, 'h> {
    fn make_room(&mut self, slots: usize) -> Checked {
        self.room = self.room.max(slots);
        require(self.room <= self.most, "a stack is too deep")
    }

    fn push_all(&mut self, values: &[Value<'h>]) -> Checked {
        self.make_room(self.image.slots.len() + values.len())?;
        let is_value = |value: &Value| !matches!(value, Value::Cell(_) | Value::Code(_));
        self.image.slots.extend(values);
        require(values.iter().all(is_value), "a variable is shared where the code shares none")
    }

    fn pad_to(&mut self, slots: usize) -> Checked {
        self.make_room(slots).map(|()| self.image.slots.resize(slots, Value::Nil))
    }

    fn call(&self, kind: Kind) -> Call {
        Call {
            function: self.image.slots.len() as u32,
            kind: kind as i32,
            wanted: self.caller.wanted,
            ..Call::default()
        }
    }

    fn c_call(&mut self, kind: Kind, function: Value<'h>) -> Checked {
        self.image.calls.push(self.call(kind));
        self.push_all(&[function])?;
        self.make_room(self.image.slots.len() + C_SLOTS)
    }

    fn frame(&mut self, frame: &Frame<Value<'h>>) -> Checked {
        require(frame.closing.is_sorted_by(|one, next| one < next), "variables to be closed are out of order")?;
        // SAFETY: as in heap.rs.
        match (Kind::from_repr(unsafe { ffi::rd_call_kind(self.heap.sandbox(), frame.function) }), frame.function) {
            (_, Value::Closure(closure)) => self.lua_frame(frame, closure.code()),
            (Some(kind @ (Kind::Pcall | Kind::Xpcall | Kind::Pairs)), _) => self.c_frame(frame, kind),
            _ => Err("a coroutine waits in a function that cannot wait"),
        }
    }

    fn c_frame(&mut self, frame: &Frame<Value<'h>>, kind: Kind) -> Checked {
        let (own, length) = (kind.own_slots(), frame.registers.len());
        let fits = match (kind, frame.recovering) {
            (Kind::Pairs, recovering) => recovering.is_none() && length >= own && frame.closing.is_empty(),
            (_, None) => length == own && frame.closing.is_empty(),
            // Above those that are left lie the one that is being closed, and the error.
            (_, Some(_)) => {
                length >= own + 2 && frame.closing.iter().all(|&at| (own..length - 2).contains(&(at as usize)))
            }
        };
        require(fits, "a call of pcall or pairs has the wrong values")?;
        let is_function = |value| matches!(value, Value::Closure(_) | Value::Native(_) | Value::Builtin(_));
        require(kind != Kind::Xpcall || is_function(frame.registers[1]), "the handler of an xpcall is not a function")?;

        self.c_call(kind, frame.function)?;
        self.image.calls.last_mut().expect("it was just added").recovering = frame.recovering.map_or(0, |it| it as i32);
        self.note_closing(frame);
        let wanted = match (kind, frame.recovering) {
            (Kind::Pairs, _) => 3,
            (_, None) => ALL_RESULTS,
            (_, Some(_)) => 0,
        };
        self.caller = Caller { wanted, sort: Sort::Implicit };
        self.push_all(&frame.registers)
    }

    /// Its registers come next.
    fn note_closing(&mut self, frame: &Frame<Value<'h>>) {
        let base = self.image.slots.len() as u32;
        self.image.closing.extend(frame.closing.iter().map(|register| base + register));
    }

    fn lua_frame(&mut self, frame: &Frame<Value<'h>>, code: Code<'h>) -> Checked {
        require(frame.hash.is_none_or(|hash| hash == self.sites.hash(code)), "a coroutine waits in other code")?;
        require(self.caller.sort != Sort::TailCall, "a tail call has left its frame")?;
        let site = self.sites.site(code, frame.pc as usize).ok_or("a coroutine waits where none can")?;
        require(site.length.contains(&frame.registers.len()), "a frame has the wrong number of registers")?;
        require(!frame.is_negated || site.sort == Sort::AtMost, "a frame negates what is not a comparison")?;
        require(frame.recovering.is_none(), "a Lua function has caught an error")?;
        self.check_registers(frame, code, &site)?;

        let shape = code.shape();
        require(shape.has_varargs || frame.varargs.is_empty(), "a function without varargs has some")?;
        if shape.has_varargs {
            self.push_all(&[frame.function])?;
            self.pad_to(self.image.slots.len() + shape.parameters)?;
            self.push_all(&frame.varargs)?;
        }
        self.image.calls.push(Call {
            pc: frame.pc,
            varargs: frame.varargs.len() as u32,
            returning: frame.returning,
            entered: frame.entered,
            is_fresh: self.caller.sort != Sort::Call,
            is_tail: frame.is_tail_call,
            is_negated: frame.is_negated,
            ..self.call(Kind::Lua)
        });
        self.push_all(&[frame.function])?;
        let base = self.image.slots.len();
        self.make_room(base + shape.registers.max(frame.registers.len()))?;
        self.note_closing(frame);
        self.image.slots.extend(&frame.registers);
        self.caller = Caller { wanted: site.wanted, sort: site.sort };
        self.pad_to(base + site.callee.unwrap_or(frame.registers.len()))
    }

    fn check_registers(&mut self, frame: &Frame<Value<'h>>, code: Code<'h>, site: &Site) -> Checked {
        let (trust, read) = self.sites.trust(code, frame.pc as usize);
        require(self.heap.poll(16 * read).is_none(), "a stack takes too long to check")?;
        let (registers, kept) = (&frame.registers[..], &frame.registers[..site.kept.end()]);
        let is_ending = matches!(site.sort, Sort::TailCall | Sort::Return(..));

        // A loop or a constructor whose registers are not kept is one that the frame is leaving.
        let counts = |&first: &usize| match kept.get(first..first + 3) {
            Some(
                [Value::Int(_), Value::Int(_), Value::Int(_)] | [Value::Float(_), Value::Float(_), Value::Float(_)],
            ) => true,
            other => other.is_none(),
        };
        require(trust.counters.iter().all(counts), "the counter of a loop is not a number")?;
        let is_table = |&register: &usize| kept.get(register).is_none_or(|value| value.table().is_some());
        require(trust.tables.iter().all(is_table), "a table that is being made is not a table")?;

        for (register, &value) in registers.iter().enumerate() {
            require(!matches!(value, Value::Code(_)), "code stands for a value")?;
            let Value::Cell(cell) = value else { continue };
            let is_shareable = !is_ending && site.kept.contains(register) && trust.shareable.contains(&register);
            require(is_shareable, "a variable is shared where the code shares none")?;
            // SAFETY: as in heap.rs.
            let is_open = unsafe { ffi::rd_is_open(cell) != 0 };
            require(!is_open && self.cells.insert(cell), "a variable is in two registers")?;
        }

        let is_closable = |register: usize| match site.sort {
            Sort::Return(..) => register < code.shape().registers,
            // Above those that are left lie the one that is being closed, and nil for no error.
            Sort::Close if !site.kept.contains(register) => register < registers.len() - 2,
            _ => !is_ending && site.kept.contains(register) && trust.closable.contains(&register),
        };
        let are_closable = frame.closing.iter().all(|&register| is_closable(register as usize));
        require(are_closable, "a variable is to be closed where the code closes none")?;

        let returning = frame.returning as usize;
        let fits = match site.sort {
            Sort::Return(first, count) => {
                count.is_none_or(|count| count == returning) && first + returning <= registers.len()
            }
            _ => returning == 0,
        };
        require(fits, "a frame returns the wrong number of values")
    }
}
