//! Lua that an author types, run in one of a script's frames.

use std::collections::BTreeMap;

use super::{FrameId, Look};
use crate::script::limits::{CALLBACK_INSTRUCTIONS, MEMORY_BYTES};
use crate::script::native::{Allowance, Call, Code, Refusal, Stop, Value};

const MOST_BYTES: usize = 10_000;
const ALLOWANCE: Allowance =
    Allowance { instructions: CALLBACK_INSTRUCTIONS, cpu_seconds: 2.0, memory_bytes: MEMORY_BYTES };
const CHUNK: &str = "expression";

/// Why an expression has no value.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Trouble {
    message: String,
    /// It passed a limit, and so took long.
    pub is_overrun: bool,
}

impl<T: Into<String>> From<T> for Trouble {
    fn from(message: T) -> Self {
        Self { message: message.into(), is_overrun: false }
    }
}

impl<'h> Look<'_, 'h> {
    /// Whether an expression is true in the innermost call.
    pub fn holds(self, condition: &str) -> Result<bool, Trouble> {
        let results = self.evaluate(self.calls(self.inside.running_thread()).next(), condition)?;
        Ok(!matches!(results.first(), None | Some(Value::Nil | Value::False)))
    }

    /// Its value there, as `log` would write it, but with what is in a table.
    pub fn word(self, expression: &str) -> Result<String, Trouble> {
        let results = self.evaluate(self.calls(self.inside.running_thread()).next(), expression)?;
        Ok(self.plain(results.first().copied().unwrap_or(Value::Nil)))
    }

    pub(super) fn evaluate_in(self, frame: &FrameId, text: &str) -> Result<Vec<Value<'h>>, Trouble> {
        self.evaluate(self.call(frame), text)
    }

    /// `text` is an expression, or else statements. It is given copies of the variables that it names.
    fn evaluate(self, call: Option<Call<'h>>, text: &str) -> Result<Vec<Value<'h>>, Trouble> {
        if text.len() > MOST_BYTES {
            return Err(format!("the expression is past the limit of {MOST_BYTES} bytes").into());
        }
        let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').chain(["_ENV"]);
        let mut known = BTreeMap::from([("_ENV", self.inside.globals())]);
        known.extend(words.filter_map(|name| Some((name, self.variable(call.as_ref(), name)?))));
        let names = known.keys().copied().collect::<Vec<_>>().join(", ");
        let code = self
            .compile(&names, &format!("return {text}"))
            .or_else(|why| self.compile(&names, text).map_err(|_| why))?;

        let value = |name: &[u8]| str::from_utf8(name).ok().and_then(|name| known.get(name).copied());
        let cell = |name| self.inside.new_cell(value(name).unwrap_or(Value::Nil));
        let cells: Vec<_> = code.upvalues().map(|upvalue| cell(upvalue.name.bytes())).collect();
        let varargs = call.map(|call| call.varargs).unwrap_or_default();
        let results = self.inside.evaluate(self.inside.new_closure(code, &cells), &varargs, ALLOWANCE);
        results.map_err(|why| Trouble { is_overrun: matches!(why, Refusal::Stop(_)), message: self.explain(why) })
    }

    fn explain(self, why: Refusal<'h>) -> String {
        match why {
            Refusal::Error(error) => without_place(&self.plain(error)),
            Refusal::Stop(Stop::Instructions | Stop::Clock) => format!(
                "stopped: the expression is past the limit of {} million instructions or {} s; look for an endless loop",
                ALLOWANCE.instructions / 1_000_000,
                ALLOWANCE.cpu_seconds
            ),
            Refusal::Stop(Stop::Memory) => "stopped: the expression makes or changes too much".into(),
            Refusal::Stop(Stop::Panic) => "the game cannot answer that in the middle of another call".into(),
        }
    }

    /// A function whose upvalues are among `names`.
    fn compile(self, names: &str, body: &str) -> Result<Code<'h>, Trouble> {
        let text = format!("local {names} return function(...) {body}\nend");
        match self.inside.compile(text.as_bytes(), format!("={CHUNK}").as_bytes()) {
            Ok(chunk) => Ok(chunk.children()[0]),
            Err(why) => Err(without_place(&String::from_utf8_lossy(why)).replace("near 'end'", "at the end").into()),
        }
    }

    /// A local, an upvalue, or a local of the file that the function does not itself use.
    fn variable(self, call: Option<&Call<'h>>, name: &str) -> Option<Value<'h>> {
        let own = call.and_then(|call| {
            let upvalues = call.closure.code().upvalues().zip(call.closure.cells());
            let upvalues = upvalues.map(|(upvalue, cell)| (upvalue.name, cell.value()));
            call.locals.iter().rev().copied().chain(upvalues).find(|(known, _)| known.bytes() == name.as_bytes())
        });
        own.map(|(_, value)| value).or_else(|| self.file_local(&self.file_of(call), name))
    }

    /// The main one, where there is no call.
    pub(super) fn file_of(self, call: Option<&Call<'h>>) -> String {
        let Some(call) = call else { return self.subject.shared.main.clone() };
        let chunks = self.subject.shared.chunks.borrow();
        chunks.place(call.closure.code()).map(|place| place.file.path.clone()).unwrap_or_default()
    }

    pub(super) fn file_local(self, file: &str, name: &str) -> Option<Value<'h>> {
        let local = self.baseline().root_object(*self.inside, &format!("{file}:{name}"));
        let Value::Cell(cell) = local else { return None };
        Some(cell.value())
    }
}

fn without_place(message: &str) -> String {
    let bare = message.strip_prefix(CHUNK).and_then(|rest| rest.split_once(": "));
    bare.map_or(message, |(_, what)| what).into()
}
