//! A TOML file, and messages that point at its lines.

use std::fmt::Display;
use std::ops::RangeInclusive;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::text;
use crate::files::{self, Claim};
use crate::sim::RuleFault;
use crate::sim::limits::TEXT_BYTES;

#[derive(Clone, Debug)]
pub(crate) struct Document {
    name: String,
    text: String,
    /// Where its first byte that is no character was, if it has one.
    malformed_at: Option<usize>,
}

impl Document {
    pub fn new(name: String, bytes: &[u8]) -> Self {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let malformed_at = text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_malformed);
        Self { name, text: text.into_owned(), malformed_at }
    }

    #[cfg(any(test, feature = "view"))]
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        if let Some(offset) = self.malformed_at {
            bail!("{}:{}: this is not UTF-8; save the file with that encoding", self.name, self.line_at(offset));
        }
        let root = DeTable::parse(&self.text).map_err(|error| self.locate(&error))?;
        if let Some(offset) = overlong_in(root.get_ref()) {
            bail!("{}:{}: a text or a key is past the limit of {TEXT_BYTES} bytes", self.name, self.line_at(offset));
        }
        T::deserialize(Deserializer::from(root)).map_err(|error| self.locate(&error))
    }

    fn locate(&self, error: &toml::de::Error) -> Error {
        let line = self.line_at(error.span().map_or(0, |span| span.start));
        let pasted = self.text.lines().nth(line - 1).and_then(text::look_alike).unwrap_or_default();
        anyhow!("{}:{line}: {}{pasted}", self.name, text::reword(error.message()))
    }

    /// An error about a dotted key such as `slot.0.plan`, on that key's line or else its nearest parent's.
    pub fn error(&self, key: &str, message: impl Display) -> Error {
        // People count a file's tables from 1.
        let part = |part: &str| {
            part.parse::<usize>().map_or_else(|_| format!(".{part}"), |index| format!("[{}]", index.saturating_add(1)))
        };
        let shown: String = key.split('.').map(part).collect();
        anyhow!("{}:{}: {}: {message}", self.name, self.line_at(self.offset_of(key)), &shown[1..])
    }

    /// Refuses the `value` of `key` unless it is in `range`.
    pub fn within<T: PartialOrd + Display>(&self, key: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
        let (least, most) = (range.start(), range.end());
        ensure!(range.contains(&value), self.error(key, format!("must be from {least} to {most}, not {value}")));
        Ok(())
    }

    pub fn fault(&self, fault: RuleFault) -> Error {
        self.error(&fault.key, fault.message)
    }

    fn offset_of(&self, key: &str) -> usize {
        let Ok(root) = DeTable::parse(&self.text) else { return 0 };
        let root = DeValue::Table(root.into_inner());
        let (mut value, mut offset) = (&root, 0);
        for part in key.split('.') {
            let Some(inner) = value.get(part).or_else(|| value.get(part.parse::<usize>().ok()?)) else { break };
            (value, offset) = (inner.get_ref(), inner.span().start);
        }
        offset
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }
}

/// Writes a file of TOML, unless it is past a limit on what is read.
pub fn put_toml(claim: Claim, text: &str) -> Result<()> {
    let cannot = || files::cannot_write(claim.path());
    ensure!(
        text.len() <= text::FILE_BYTES,
        "{}: it is past the limit of {} MB a file",
        cannot(),
        text::FILE_BYTES >> 20
    );
    Document::new("line".into(), text.as_bytes()).parse::<toml::Table>().with_context(cannot)?;
    claim.put(text.as_bytes())
}

/// Where the first key or string that is too long begins.
fn overlong_in(table: &DeTable) -> Option<usize> {
    table.iter().find_map(|(key, value)| {
        (key.get_ref().len() > TEXT_BYTES).then_some(key.span().start).or_else(|| overlong(value))
    })
}

fn overlong(value: &Spanned<DeValue>) -> Option<usize> {
    match value.get_ref() {
        DeValue::String(text) if text.len() > TEXT_BYTES => Some(value.span().start),
        DeValue::Array(items) => items.iter().find_map(overlong),
        DeValue::Table(table) => overlong_in(table),
        _ => None,
    }
}
