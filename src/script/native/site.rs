//! The places in code at which a coroutine can wait, and what Lua takes on trust when it goes on from one.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::bytecode::{Op, Registers, written};
use super::thread::Image;
use super::value::Code;

/// What Lua asks of a call that returns any number of values.
pub const ALL_RESULTS: i32 = -1;
/// The place of a `return` that closes variables is bounded only by the stack.
const ANY_LENGTH: usize = usize::MAX;

/// An instruction that is waiting for a call to return.
#[derive(Clone)]
pub struct Site {
    pub sort: Sort,
    /// The registers that hold values. Any others hold leftovers, unless `sort` says otherwise.
    pub kept: Registers,
    /// How many registers a frame lists.
    pub length: RangeInclusive<usize>,
    /// Where what it calls lies, if not just above those.
    pub callee: Option<usize>,
    pub wanted: i32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Call,
    /// Of a C function, since a Lua function would have taken the frame over.
    TailCall,
    /// A metamethod or an iterator.
    Implicit,
    /// `<=` or `>=`, which may be worked out by `__lt`.
    AtMost,
    /// `..`, with the operands that are left.
    Concat,
    /// The end of a block. Its own locals that are yet to be closed hold values.
    Close,
    /// So do those and its results, which begin at this register, and may be of a fixed number.
    Return(usize, Option<usize>),
}

/// What the code relies on at one instruction, by register.
#[derive(Default)]
pub struct Trust {
    /// The first of three that must be all integers or all floats. A `for` changes their values and not their types.
    pub counters: Vec<usize>,
    /// Those of table constructors that are under way.
    pub tables: Vec<usize>,
    /// Locals that a closure captures. The code closes these before it gives their registers another use.
    pub shareable: Vec<usize>,
    /// Locals that are `<close>`, likewise.
    pub closable: Vec<usize>,
}

/// Works each thing out once.
#[derive(Default)]
pub struct Sites<'h> {
    hashes: FxHashMap<Code<'h>, u32>,
    written: FxHashMap<Code<'h>, Vec<Option<Registers>>>,
    trusts: FxHashMap<(Code<'h>, usize), Trust>,
    /// Saves making one for each stack that is read.
    pub(super) scratch: Image<'h>,
}

impl<'h> Sites<'h> {
    pub fn hash(&mut self, code: Code<'h>) -> u32 {
        *self.hashes.entry(code).or_insert_with(|| code.hash())
    }

    /// Nothing if no call can be under way there.
    pub(super) fn site(&mut self, code: Code<'h>, pc: usize) -> Option<Site> {
        use Op::*;
        let instruction = *code.instructions().get(pc)?;
        let (a, b, c, registers) = (instruction.a(), instruction.b(), instruction.c(), code.shape().registers);
        let below =
            |sort, end, wanted| Site { sort, kept: Registers::below(end), length: end..=end, callee: None, wanted };
        let mut metamethod = |sort, wanted| {
            let kept = self.written.entry(code).or_insert_with(|| written(code))[pc]?;
            // `object:name` has copied its object by now.
            let kept = kept.with(a + 1, usize::from(instruction.op() == Method));
            Some(Site { kept, callee: Some(registers), ..below(sort, kept.end(), wanted) })
        };
        match instruction.op() {
            Call => Some(below(Sort::Call, a, c as i32 - 1)),
            TailCall => Some(below(Sort::TailCall, a, ALL_RESULTS)),
            TForCall => Some(below(Sort::Implicit, a + 4, c as i32)),
            GetTabUp | GetTable | GetI | GetField | Method | MmBin | MmBinI | MmBinK | Unm | BNot | Len | Eq | Lt
            | LtI | GtI => metamethod(Sort::Implicit, 1),
            SetTabUp | SetTable | SetI | SetField => metamethod(Sort::Implicit, 0),
            Le | LeI | GeI => metamethod(Sort::AtMost, 1),
            Concat => Some(Site { length: a + 2..=a + b, ..below(Sort::Concat, a, 1) }),
            Close => Some(Site { length: a + 2..=registers + 1, ..below(Sort::Close, a, 0) }),
            Return if instruction.k() => {
                Some(Site { length: registers..=ANY_LENGTH, ..below(Sort::Return(a, b.checked_sub(1)), 0, 0) })
            }
            _ => None,
        }
    }

    /// Also says how many instructions had to be read for it.
    pub(super) fn trust(&mut self, code: Code<'h>, pc: usize) -> (&Trust, usize) {
        let mut read = 0;
        let trust = self.trusts.entry((code, pc)).or_insert_with(|| {
            read = code.instructions().len();
            Trust::at(code, pc)
        });
        (trust, read)
    }
}

impl Trust {
    fn at(code: Code, pc: usize) -> Self {
        let scopes: Vec<_> = code.locals_at(pc).map(|local| local.scope()).collect();
        let is_in_scope = |register: usize, at| scopes.get(register).is_some_and(|scope| scope.contains(&at));
        let mut trust = Self::default();
        let mut constructed_at = [0; 256];
        for (at, instruction) in code.instructions().iter().enumerate() {
            let a = instruction.a();
            match instruction.op() {
                Op::ForPrep if (at..=at + instruction.bx()).contains(&pc) => trust.counters.push(a),
                Op::NewTable => constructed_at[a] = at,
                Op::SetList if (constructed_at[a]..at).contains(&pc) => trust.tables.push(a),
                Op::Tbc if is_in_scope(a, at) => trust.closable.push(a),
                Op::TForPrep if is_in_scope(a + 3, at) => trust.closable.push(a + 3),
                Op::Closure => {
                    // The scope of `local function name` begins just after its closure is made.
                    let is_ours = |&register: &usize| is_in_scope(register, at + usize::from(register == a));
                    let captured = code.children()[instruction.bx()].upvalues().filter_map(|upvalue| upvalue.register);
                    trust.shareable.extend(captured.filter(is_ours));
                }
                _ => {}
            }
        }
        for registers in [&mut trust.tables, &mut trust.shareable] {
            registers.sort_unstable();
            registers.dedup();
        }
        trust
    }
}
