//! A mission's options: what mission.toml declares, and what `--option` may set them to.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::text;
use crate::sim::limits::TEXT_BYTES;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected true, false, a number or a string")]
pub enum OptionValue {
    Flag(bool),
    Whole(i64),
    Number(f64),
    Text(String),
}

impl OptionValue {
    /// The plainest reading of what was typed.
    fn guess(typed: &str) -> Self {
        let number = || typed.parse().ok().filter(|number: &f64| number.is_finite()).map(Self::Number);
        let plain = typed.to_lowercase().parse().map(Self::Flag).or_else(|_| typed.parse().map(Self::Whole));
        plain.ok().or_else(number).unwrap_or_else(|| Self::Text(typed.into()))
    }

    fn number(&self) -> Option<f64> {
        match *self {
            Self::Whole(number) => Some(number as f64),
            Self::Number(number) => Some(number),
            Self::Flag(_) | Self::Text(_) => None,
        }
    }
}

impl fmt::Display for OptionValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Whole(number) => number.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// An option has the type of its default.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OptionSpec {
    pub default: OptionValue,
    pub min: Option<f64>,
    pub max: Option<f64>,
    #[serde(default)]
    pub choices: Vec<String>,
    /// What menus call it, in place of its name.
    pub title: Option<String>,
    #[serde(default)]
    pub about: String,
}

impl OptionSpec {
    pub(super) fn read(&self, typed: &str) -> Result<OptionValue, String> {
        let value = match (&self.default, OptionValue::guess(typed)) {
            (OptionValue::Text(_), _) => return self.choose(typed).map(OptionValue::Text),
            (OptionValue::Flag(_), value @ OptionValue::Flag(_)) => value,
            (OptionValue::Flag(_), _) => return Err(format!("must be true or false, not {typed:?}")),
            (OptionValue::Whole(_), value @ OptionValue::Whole(_)) => value,
            (OptionValue::Whole(_), _) => return Err(format!("must be a whole number, not {typed:?}")),
            (OptionValue::Number(_), value) => {
                OptionValue::Number(value.number().ok_or_else(|| format!("must be a number, not {typed:?}"))?)
            }
        };
        match (value.number(), self.min, self.max) {
            (Some(number), Some(min), _) if number < min => Err(format!("must be at least {min}, not {number}")),
            (Some(number), _, Some(max)) if number > max => Err(format!("must be at most {max}, not {number}")),
            _ => Ok(value),
        }
    }

    fn choose(&self, typed: &str) -> Result<String, String> {
        match self.choices.iter().find(|choice| choice.eq_ignore_ascii_case(typed)) {
            Some(choice) => Ok(choice.clone()),
            None if self.choices.is_empty() => Ok(typed.into()),
            None => Err(text::unknown("choice", typed, self.choices.iter().map(String::as_str))),
        }
    }
}

/// The defaults with `given` laid over them. A script file has nowhere to declare options, so with one any key is `open`.
pub(super) fn settle(
    specs: &BTreeMap<String, OptionSpec>,
    given: &[(String, String)],
    open: bool,
) -> Result<BTreeMap<String, OptionValue>> {
    let wrong =
        |key: &str, why: String| anyhow!("the option {key}{} {why}", if why.starts_with("must") { "" } else { ":" });
    let mut values: BTreeMap<_, _> = specs.iter().map(|(key, spec)| (key.clone(), spec.default.clone())).collect();
    for (key, typed) in given {
        ensure!(key.len().max(typed.len()) <= TEXT_BYTES, "an option is past the limit of {TEXT_BYTES} bytes");
        let (key, value) = match specs.iter().find(|(name, _)| name.eq_ignore_ascii_case(key.trim())) {
            Some((key, spec)) => (key, spec.read(typed.trim()).map_err(|why| wrong(key, why))?),
            None if open => (key, OptionValue::guess(typed)),
            None => return Err(anyhow!(text::unknown("option", key, specs.keys().map(String::as_str)))),
        };
        values.insert(key.clone(), value);
    }
    Ok(values)
}
