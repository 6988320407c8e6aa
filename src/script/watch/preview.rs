//! A value in one line, much as Lua would write it. It has no address in it, so every playback shows the same.

use super::Look;
use crate::script::native::{Table, Value};
use crate::script::state::{Reader, is_identifier};

const TEXT_BYTES: usize = 1_000;
/// Of a string inside a table, or one that is a key.
const INNER_TEXT_BYTES: usize = 60;
const ENTRIES: usize = 6;
const KEYWORDS: &str =
    "and break do else elseif end false for function goto if in local nil not or repeat return then true until while";

impl<'h> Look<'_, 'h> {
    pub(super) fn preview(self, value: Value<'h>) -> String {
        match value {
            Value::Str(string) => quoted(string.bytes(), TEXT_BYTES),
            Value::Table(table) => self.table(table),
            Value::Closure(closure) if !self.is_built_in(value) => {
                format!("function {}", self.with_context(|context| Reader::new(context).function(closure.code())))
            }
            _ => self.brief(value),
        }
    }

    /// The same, but that a string has no quotes.
    pub(super) fn plain(self, value: Value<'h>) -> String {
        let Value::Str(string) = value else { return self.preview(value) };
        String::from_utf8_lossy(&string.bytes()[..string.bytes().len().min(TEXT_BYTES)]).into()
    }

    /// As it would stand in a table's constructor. Nil stands for the metatable.
    pub(super) fn key(self, key: Value<'h>) -> String {
        match key {
            Value::Nil => "(metatable)".into(),
            Value::Str(name)
                if is_identifier(name.bytes()) && !KEYWORDS.split(' ').any(|it| it.as_bytes() == name.bytes()) =>
            {
                self.plain(key)
            }
            _ => format!("[{}]", self.brief(key)),
        }
    }

    pub(super) fn is_built_in(self, value: Value<'h>) -> bool {
        let Value::Closure(closure) = value else { return matches!(value, Value::Native(_) | Value::Builtin(_)) };
        self.subject.shared.chunks.borrow().place(closure.code()).is_some_and(|place| place.file.is_prelude())
    }

    fn table(self, table: Table<'h>) -> String {
        let first = self.inside.entry_after(table, Value::Nil);
        let entries = std::iter::successors(first, |&[key, _]| self.inside.entry_after(table, key));
        let show = |([key, value], place): ([Value<'h>; 2], usize)| match key {
            _ if place > ENTRIES => "…".to_owned(),
            Value::Int(index) if index == place as i64 => self.brief(value),
            _ => format!("{} = {}", self.key(key), self.brief(value)),
        };
        format!("{{{}}}", entries.zip(1..=ENTRIES + 1).map(show).collect::<Vec<_>>().join(", "))
    }

    fn brief(self, value: Value<'h>) -> String {
        match value {
            Value::False | Value::True => (value == Value::True).to_string(),
            Value::Int(number) => number.to_string(),
            Value::Float(bits) => format!("{:?}", f64::from_bits(bits)).to_lowercase(),
            Value::Str(string) => quoted(string.bytes(), INNER_TEXT_BYTES),
            Value::Table(table) => if self.inside.is_empty(table) { "{}" } else { "{…}" }.into(),
            _ => type_name(value).into(),
        }
    }
}

pub(super) fn type_name(value: Value) -> &'static str {
    match value {
        Value::Nil | Value::Cell(_) | Value::Code(_) => "nil",
        Value::False | Value::True => "boolean",
        Value::Int(_) | Value::Float(_) => "number",
        Value::Str(_) => "string",
        Value::Table(_) => "table",
        Value::Closure(_) | Value::Native(_) | Value::Builtin(_) => "function",
        Value::Thread(_) => "thread",
    }
}

pub(super) fn quoted(bytes: &[u8], most: usize) -> String {
    let mut text = String::from('"');
    for chunk in bytes[..bytes.len().min(most)].utf8_chunks() {
        for letter in chunk.valid().chars() {
            match letter {
                '\'' => text.push(letter),
                '\0' => text += "\\x00",
                _ => text.extend(letter.escape_debug()),
            }
        }
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text + if bytes.len() > most { "\"…" } else { "\"" }
}
