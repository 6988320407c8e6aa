//! A script's refused orders and powers, put into words for the log. docs/missions.md gives the form of a line.

use std::cell::RefCell;

use mlua::{Table, Value};

use super::Call;
use crate::script::native::{CallSite, is_evaluating};
use crate::sim::{Id, Refusal, Slot, World, limits};

const MOST_PER_TICK: usize = 100;
const MOST_ARGUMENTS: usize = 6;

pub struct Refused {
    /// `file:line`, unless no line of the script made the call.
    pub position: Option<String>,
    /// The slot that an order was for.
    pub slot: Option<Slot>,
    pub text: String,
}

/// Those of the script that is running. Nothing is kept from tick to tick, so a seek finds the same lines.
#[derive(Default)]
pub struct Refusals(RefCell<Vec<Refused>>);

impl Refusals {
    pub fn take(&self) -> Vec<Refused> {
        self.0.take()
    }

    /// Every order is noted. A power is noted if the script ignores its answer, or if it can only be a mistake.
    /// `step` is that of a plan, counted from 1.
    pub(super) fn note(&self, call: &Call, refusal: Refusal, step: Option<usize>) {
        let mut noted = self.0.borrow_mut();
        if noted.len() == MOST_PER_TICK || is_evaluating() || !call.context.setup.simulation.explains_refusals() {
            return;
        }
        let site = CallSite::of(call.lua);
        let is_mistake = step.is_some() || matches!(refusal, Refusal::UnknownDevice | Refusal::UnknownMaterial);
        // The first decision stands, so a script need not look at what becomes of a later one.
        let is_overlooked = site.drops_results && refusal != Refusal::BattleOver;
        let subject = match call.ordered {
            Some(slot) => format!("slot {slot}'s order"),
            None if call.space == super::MISSION.name && (is_mistake || is_overlooked) => "a power".into(),
            None => return,
        };
        let step = step.map(|step| format!(", at step {step}")).unwrap_or_default();
        let ignored = if site.drops_results { "; the script ignores this" } else { "" };
        // Past that limit every order is refused, whatever it is.
        let what =
            if refusal == Refusal::TooManyOrders { format!("{}.{}", call.space, call.name) } else { written(call) };
        let text = format!("{subject} was refused: {} ({what}{step}){ignored}", refusal.name());
        let position = Some(site.position).filter(|position| !position.is_empty());
        if !noted.iter().any(|other| other.text == text && other.position == position) {
            noted.push(Refused { position, slot: call.ordered, text });
        }
    }
}

/// The call much as a script would write it.
fn written(call: &Call) -> String {
    let world = call.world();
    let arguments: Vec<String> = call.arguments.iter().take(MOST_ARGUMENTS).map(|value| shown(value, &world)).collect();
    format!("{}.{}({})", call.space, call.name, arguments.join(", "))
}

fn shown(value: &Value, world: &World) -> String {
    match value {
        Value::Boolean(truth) => truth.to_string(),
        Value::Integer(number) => world.describe_id(Id(*number as u64)).unwrap_or_else(|| number.to_string()),
        Value::Number(number) if number.abs() < 1e9 => ((number * 100.0).round() / 100.0).to_string(),
        Value::Number(number) => format!("{number:e}"),
        Value::String(text) => {
            let bytes = text.as_bytes();
            format!("{:?}", String::from_utf8_lossy(&bytes[..bytes.len().min(limits::NAME_BYTES)]))
        }
        Value::Table(table) => shown_table(table, world),
        other => other.type_name().into(),
    }
}

/// Only what tells most about it: the thing that it stands for, its place, or a volley's weapon and target.
fn shown_table(table: &Table, world: &World) -> String {
    let simple = |value: mlua::Result<Value>| match value {
        Ok(Value::Nil | Value::Table(_)) | Err(_) => None,
        Ok(value) => Some(shown(&value, world)),
    };
    if let Some(thing) = simple(table.raw_get("id")) {
        return thing;
    }
    let items = [1, 2].into_iter().filter_map(|index| simple(table.raw_get(index)));
    let keys = ["x", "y", "weapon", "from", "at", "count"].into_iter();
    let fields: Vec<String> =
        items.chain(keys.filter_map(|key| Some(format!("{key} = {}", simple(table.raw_get(key))?)))).collect();
    if fields.is_empty() { "{ ... }".into() } else { format!("{{ {} }}", fields.join(", ")) }
}
