//! Lua's instructions, read from code that this process compiled, and what can be worked out from them.

use std::collections::{BTreeMap, BTreeSet};

use strum::FromRepr;

use super::value::{Code, Str, Value};

/// In the order of lopcodes.h.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, FromRepr)]
#[repr(u8)]
#[rustfmt::skip]
pub enum Op {
    Move, LoadI, LoadF, LoadK, LoadKx, LoadFalse, LFalseSkip, LoadTrue, LoadNil, GetUpval, SetUpval,
    GetTabUp, GetTable, GetI, GetField, SetTabUp, SetTable, SetI, SetField, NewTable, Method,
    AddI, AddK, SubK, MulK, ModK, PowK, DivK, IDivK, BAndK, BOrK, BXorK, ShrI, ShlI,
    Add, Sub, Mul, Mod, Pow, Div, IDiv, BAnd, BOr, BXor, Shl, Shr, MmBin, MmBinI, MmBinK,
    Unm, BNot, Not, Len, Concat, Close, Tbc, Jmp, Eq, Lt, Le, EqK, EqI, LtI, LeI, GtI, GeI, Test, TestSet,
    Call, TailCall, Return, Return0, Return1, ForLoop, ForPrep, TForPrep, TForCall, TForLoop,
    SetList, Closure, Vararg, VarargPrep, ExtraArg,
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Instruction(u32);

impl Instruction {
    pub fn op(self) -> Op {
        Op::from_repr((self.0 & 0x7f) as u8).expect("the compiler wrote it")
    }

    pub fn a(self) -> usize {
        (self.0 >> 7 & 0xff) as usize
    }

    pub fn k(self) -> bool {
        self.0 >> 15 & 1 == 1
    }

    pub fn b(self) -> usize {
        (self.0 >> 16 & 0xff) as usize
    }

    pub fn c(self) -> usize {
        (self.0 >> 24) as usize
    }

    pub fn bx(self) -> usize {
        (self.0 >> 15) as usize
    }

    fn jump(self) -> isize {
        (self.0 >> 7) as isize - 0xff_ffff
    }
}

/// A set of registers.
#[derive(Clone, Copy, PartialEq)]
pub struct Registers([u128; 2]);

impl Registers {
    pub fn below(end: usize) -> Self {
        Self([end, end.saturating_sub(128)].map(|bits| 1u128.unbounded_shl(bits as u32).wrapping_sub(1)))
    }

    pub fn with(self, first: usize, many: usize) -> Self {
        let (to, from) = (Self::below(first + many), Self::below(first));
        Self([0, 1].map(|half| self.0[half] | to.0[half] & !from.0[half]))
    }

    fn and(self, other: Self) -> Self {
        Self([0, 1].map(|half| self.0[half] & other.0[half]))
    }

    pub fn contains(self, register: usize) -> bool {
        self.0.get(register / 128).is_some_and(|half| half >> (register % 128) & 1 == 1)
    }

    /// One more than the highest.
    pub fn end(self) -> usize {
        let [low, high] = self.0.map(|half| 128 - half.leading_zeros() as usize);
        if high > 0 { 128 + high } else { low }
    }
}

/// For each instruction that can be reached, the registers that are sure to hold what this call put in them as it
/// begins. The code reads no others. They hold leftovers, which the collector clears at times of its own.
pub fn written(code: Code) -> Vec<Option<Registers>> {
    let instructions = code.instructions();
    let mut sets = vec![None; instructions.len()];
    sets[0] = Some(Registers::below(code.shape().parameters));
    let mut pending = BTreeSet::from([0]);
    while let Some(pc) = pending.pop_first() {
        for (next, set) in sets[pc].into_iter().flat_map(|set| successors(instructions, pc, set)).flatten() {
            let met = Some(sets[next].map_or(set, |known: Registers| known.and(set)));
            if std::mem::replace(&mut sets[next], met) != met {
                pending.insert(next);
            }
        }
    }
    sets
}

/// Where an instruction may lead, each with the registers that are written by then.
fn successors(instructions: &[Instruction], pc: usize, set: Registers) -> [Option<(usize, Registers)>; 2] {
    use Op::*;
    let instruction = instructions[pc];
    let (a, next) = (instruction.a(), pc + 1);
    let writing = |first, many| set.with(first, many);
    // A call, or a step of the collector, spoils all above what it leaves.
    let leaving = |first, many| set.and(Registers::below(first)).with(first, many);
    let on = |set| [Some((next, set)), None];
    match instruction.op() {
        Move | LoadI | LoadF | LoadK | LoadKx | LoadFalse | LoadTrue | GetUpval | GetTabUp | GetTable | GetI
        | GetField | Unm | BNot | Not | Len => on(writing(a, 1)),
        LFalseSkip => [Some((next + 1, writing(a, 1))), None],
        LoadNil => on(writing(a, instruction.b() + 1)),
        Method => on(writing(a, 2)),
        op if (AddI..=Shr).contains(&op) => [Some((next, set)), Some((next + 1, writing(a, 1)))],
        MmBin | MmBinI | MmBinK => on(writing(instructions[pc - 1].a(), 1)),
        NewTable | Closure | Concat | SetList => on(leaving(a, 1)),
        Close | TailCall => on(leaving(a, 0)),
        Call | Vararg if instruction.c() == 0 => on(leaving(a, 0)),
        Call => on(leaving(a, instruction.c() - 1)),
        Vararg => on(writing(a, instruction.c() - 1)),
        Jmp => [Some((next.wrapping_add_signed(instruction.jump()), set)), None],
        op if (Eq..=Test).contains(&op) => [Some((next, set)), Some((next + 1, set))],
        TestSet => [Some((next, writing(a, 1))), Some((next + 1, set))],
        Return | Return0 | Return1 => [None, None],
        ForPrep => [Some((next, writing(a + 3, 1))), Some((next + instruction.bx() + 1, set))],
        ForLoop => [Some((next, set)), Some((next - instruction.bx(), writing(a + 3, 1)))],
        TForPrep => [Some((next + instruction.bx(), set)), None],
        TForCall => on(leaving(a + 4, instruction.c())),
        TForLoop => [Some((next, set)), Some((next - instruction.bx(), set))],
        _ => on(set),
    }
}

impl<'h> Code<'h> {
    /// For each function inside this one, the local, global or field that it is first given to.
    pub fn names_of_children(self) -> Vec<Option<Str<'h>>> {
        let beginning: BTreeMap<usize, Str> =
            self.locals().iter().map(|local| (local.scope().start, local.name)).collect();
        let constants: Vec<Value> = self.constants().collect();
        let mut names = vec![None; self.children().len()];
        for (after, instruction) in (1..).zip(self.instructions()).filter(|(_, it)| it.op() == Op::Closure) {
            let is_stored = |next: &&Instruction| {
                matches!(next.op(), Op::SetTabUp | Op::SetField) && !next.k() && next.c() == instruction.a()
            };
            names[instruction.bx()] =
                match self.instructions().get(after).filter(is_stored).map(|next| constants[next.b()]) {
                    Some(Value::Str(key)) => Some(key),
                    _ => beginning.get(&after).copied().or_else(|| self.local_given(after, instruction.a())),
                };
        }
        names
    }

    /// The local that the instruction at `pc` moves a register to, as `function f()` does after `local f`.
    fn local_given(self, pc: usize, register: usize) -> Option<Str<'h>> {
        let moved = self.instructions().get(pc).filter(|it| it.op() == Op::Move && it.b() == register)?;
        Some(self.locals_at(pc).nth(moved.a())?.name)
    }
}
