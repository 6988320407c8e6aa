//! A coroutine as its author sees it: its name, where it waits, and its locals.

use std::fmt;

use rustc_hash::FxHashMap;

use super::context::Context;
use super::{old_code, paths};
use crate::script::native::{Closure, Code, Family, Frame, Stack, Str, Thread, Value};

const MAX_NAME_BYTES: usize = 200;

/// A call of one of the author's own functions.
pub struct Call<'h> {
    pub name: String,
    /// `file:line`.
    pub at: String,
    /// Without those that are nil or hidden by a later one.
    pub locals: Vec<(String, Value<'h>)>,
}

/// A function that an author wrote.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Function {
    /// What it is first given to, or else its `file:line`.
    #[serde(rename = "function")]
    pub name: String,
    pub file: String,
    /// Where it begins; or of a call, where that has got to.
    pub line: u32,
}

impl Function {
    pub fn is_anonymous(&self) -> bool {
        self.name.strip_prefix(&self.file).is_some_and(|rest| rest.starts_with(':'))
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let place = format!("{}:{}", self.file, self.line);
        if self.is_anonymous() { f.write_str(&place) } else { write!(f, "{} ({place})", self.name) }
    }
}

pub struct Reader<'a, 'h> {
    context: Context<'a, 'h>,
    /// The names of the functions inside each.
    declared: FxHashMap<Code<'h>, Vec<Option<Str<'h>>>>,
    old_files: FxHashMap<Str<'h>, Family<'h>>,
}

impl<'a, 'h> Reader<'a, 'h> {
    pub fn new(context: Context<'a, 'h>) -> Self {
        Self { context, declared: FxHashMap::default(), old_files: FxHashMap::default() }
    }

    /// The variable that the top level keeps it in, or else the name of its function.
    pub fn coroutine_name(&mut self, thread: Thread<'h>, stack: &Stack<Value<'h>>) -> String {
        let functions = stack.frames().iter().map(|frame| frame.function);
        let mut bodies = functions.chain(stack.values().take(usize::from(matches!(stack, Stack::New { .. }))));
        (self.own_name(Value::Thread(thread)))
            .or_else(|| bodies.find_map(|body| self.authors(body)).map(|body| self.function_name(body)))
            .unwrap_or_else(|| "coroutine".into())
    }

    /// Innermost first.
    pub fn calls(&mut self, stack: &Stack<Value<'h>>) -> Vec<Call<'h>> {
        let call = |frame: &Frame<Value<'h>>| self.authors(frame.function).map(|closure| self.call(frame, closure));
        stack.frames().iter().rev().filter_map(call).collect()
    }

    fn call(&mut self, frame: &Frame<Value<'h>>, closure: Closure<'h>) -> Call<'h> {
        let (code, pc) = (closure.code(), frame.pc as usize);
        let mut locals: Vec<(String, Value)> = Vec::new();
        for (local, &value) in code.locals_at(pc).zip(&frame.registers) {
            let name = paths::text(Value::Str(local.name), MAX_NAME_BYTES);
            let value = if let Value::Cell(cell) = value { cell.value() } else { value };
            locals.retain(|(earlier, _)| *earlier != name);
            locals.extend((value != Value::Nil && !name.starts_with('(')).then_some((name, value)));
        }
        let at = format!("{}:{}", old_code::file_of(self.context.chunks, code), code.line_at(pc).unwrap_or_default());
        Call { name: self.function_name(closure), at, locals }
    }

    fn authors(&self, function: Value<'h>) -> Option<Closure<'h>> {
        let Value::Closure(closure) = function else { return None };
        self.context.chunks.place(closure.code()).is_none_or(|place| !place.file.is_blameless()).then_some(closure)
    }

    /// A path through a timer or a handler says less than a line does.
    fn own_name(&self, object: Value<'h>) -> Option<String> {
        let baseline = self.context.baseline;
        if baseline.is_under_schedule(baseline.find(object)?) { None } else { self.context.name(object) }
    }

    fn function_name(&mut self, closure: Closure<'h>) -> String {
        self.own_name(Value::Closure(closure)).unwrap_or_else(|| self.function(closure.code()).name)
    }

    /// It goes by the code alone.
    pub fn function(&mut self, code: Code<'h>) -> Function {
        let (file, line) = (old_code::file_of(self.context.chunks, code), code.line() as u32);
        if line == 0 && self.context.chunks.place(code).is_some() {
            return Function { name: "(top level)".into(), file, line: 1 };
        }
        let declared = self.declared_name(code).map(|name| paths::text(Value::Str(name), MAX_NAME_BYTES));
        Function { name: declared.unwrap_or_else(|| format!("{file}:{line}")), file, line }
    }

    /// Old code is not kept with the function that it was written in, so its text is read again.
    fn declared_name(&mut self, code: Code<'h>) -> Option<Str<'h>> {
        let Context { heap, chunks, .. } = self.context;
        let (outer, index) = match (chunks.place(code), old_code::former_file(code).and(code.loaded_from())) {
            (Some(place), _) => place.parent(heap)?,
            (None, loaded) => {
                let text = loaded?.1;
                let compile = || heap.compile(text.bytes(), b"").map(Code::family).unwrap_or_default();
                let family = self.old_files.entry(text).or_insert_with(compile);
                let (outer, index) = family.get(code.stamp()?.1 as usize)?.1?;
                (family[outer].0, index)
            }
        };
        self.declared.entry(outer).or_insert_with(|| outer.names_of_children())[index]
    }
}
