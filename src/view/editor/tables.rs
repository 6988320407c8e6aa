//! A mission's changes to the rules, and its options, each as a list of dotted keys with their values.

use egui::{Align, DragValue, Label, Layout as Flow, Ui, vec2};
use toml::{Table, Value};

use super::bar::switch;
use crate::content::{Layout, rules};
use crate::view::App;
use crate::view::ui;

const SHOWN_MATCHES: usize = 6;
const VALUE_WIDTH: f32 = 110.0;

#[derive(Default)]
pub struct Tables {
    sought: String,
    option: String,
}

impl Tables {
    pub fn show(&mut self, app: &mut App, ui: &mut Ui, layout: &mut Layout) {
        ui.label(ui::caps("Rules"));
        let Some(usual) = app.attempt(rules::written(layout.edition)) else { return };
        let is_fractional = |path: &[String]| !matches!(usual_value(usual, path), Some(Value::Integer(_)));
        rows(ui, &mut layout.rules, &is_fractional);
        ui::field(ui, &mut self.sought, "Find a rule, such as mortar reload", ui.available_width());
        let words = self.sought.to_lowercase();
        let is_match = |(path, _): &(Vec<String>, Value)| {
            let key = path.join(".");
            path[0] != "any" && words.split_whitespace().all(|word| key.contains(word))
        };
        let found = if words.trim().is_empty() { Vec::new() } else { leaves(usual) };
        for (path, value) in found.into_iter().filter(is_match).take(SHOWN_MATCHES) {
            if switch(ui, &path.join("."), false).clicked() {
                self.sought.clear();
                leaf(&mut layout.rules, &path, value);
            }
        }

        ui.add_space(6.0);
        ui.label(ui::caps("Options"));
        let whole = layout.options.clone();
        rows(ui, &mut layout.options, &|path| {
            path.get(1).is_none_or(|key| key != "default") || !whole[&path[0]]["default"].is_integer()
        });
        layout.options.retain(|_, option| option.get("default").is_some());
        ui.horizontal(|ui| {
            ui::field(ui, &mut self.option, "A new option's name", 170.0);
            let name = self.option.trim().to_owned();
            ui.add_enabled_ui(!name.is_empty() && !layout.options.contains_key(&name), |ui| {
                let sorts = [
                    ("Number", toml::toml! { default = 1 min = 0 max = 10 about = "" }),
                    ("Switch", toml::toml! { default = false about = "" }),
                    ("Choice", toml::toml! { default = "one" choices = ["one", "two"] about = "" }),
                ];
                for (sort, option) in sorts {
                    if switch(ui, sort, false).clicked() {
                        layout.options.insert(name.clone(), option.into());
                        self.option.clear();
                    }
                }
            });
        });
    }
}

/// `is_fractional` says whether a key that is written as a whole number may have a fraction.
fn rows(ui: &mut Ui, table: &mut Table, is_fractional: &dyn Fn(&[String]) -> bool) {
    for (path, value) in leaves(table) {
        let key = path.join(".");
        let line = |ui: &mut Ui| {
            let is_removed = ui::explained(switch(ui, "✖", false), &format!("Remove {key}"), "").clicked();
            let changed = ui.push_id(&key, |ui| edit(ui, &key, &value, is_fractional(&path))).inner;
            ui.with_layout(Flow::left_to_right(Align::Center), |ui| ui.add(Label::new(&key).truncate()));
            (is_removed, changed)
        };
        let size = vec2(ui.available_width(), 28.0);
        match ui.allocate_ui_with_layout(size, Flow::right_to_left(Align::Center), line).inner {
            (true, _) => remove(table, &path),
            (_, Some(changed)) => *leaf(table, &path, value) = changed,
            _ => {}
        }
    }
}

/// The new value, if it was changed.
fn edit(ui: &mut Ui, key: &str, value: &Value, is_fractional: bool) -> Option<Value> {
    let mut new = value.clone();
    let response = match &mut new {
        Value::Boolean(flag) => ui.checkbox(flag, ""),
        Value::Integer(number) if !is_fractional => ui.add(DragValue::new(number).speed(0.1)),
        Value::Integer(_) | Value::Float(_) => {
            let mut number = value.as_float().or(value.as_integer().map(|whole| whole as f64))?;
            let speed = (number.abs() / 100.0).max(0.01);
            let response = ui.add(DragValue::new(&mut number).speed(speed));
            let is_whole = value.is_integer() && number.fract() == 0.0;
            new = if is_whole { (number as i64).into() } else { number.into() };
            number.is_finite().then_some(response)?
        }
        Value::String(text) => ui::field(ui, text, "", VALUE_WIDTH),
        Value::Array(items) => {
            let mut text = Vec::from_iter(items.iter().filter_map(Value::as_str)).join(", ");
            let response = ui::field(ui, &mut text, "one, two", VALUE_WIDTH);
            // Until it is left, the last may be about to get another word.
            let tidy = if response.has_focus() { str::trim_start } else { str::trim };
            let words = text.split(',').map(tidy).filter(|word| response.has_focus() || !word.is_empty());
            *items = words.filter(|_| !text.is_empty()).map(Value::from).collect();
            response
        }
        other => ui.label(other.to_string()),
    };
    ui::name_area(ui, &format!("Set {key}"), response.rect);
    (response.changed() || response.lost_focus()).then_some(new)
}

/// A kind that does not state a key has it from the table that every kind starts from.
fn usual_value<'a>(usual: &'a Table, path: &[String]) -> Option<&'a Value> {
    let within = |start: &'a Value, path: &[String]| path.iter().try_fold(start, |value, key| value.get(key));
    let common = || usual.get("any")?.as_table()?.values().find_map(|kind| within(kind, path.get(2..)?));
    within(usual.get(&path[0])?, &path[1..]).or_else(common)
}

fn leaves(table: &Table) -> Vec<(Vec<String>, Value)> {
    let under = |(key, value): (&String, &Value)| match value {
        Value::Table(inner) => {
            leaves(inner).into_iter().map(|(path, value)| ([vec![key.clone()], path].concat(), value)).collect()
        }
        _ => vec![(vec![key.clone()], value.clone())],
    };
    table.iter().flat_map(under).collect()
}

/// The value at a path, which is `absent` if there was none.
fn leaf<'a>(table: &'a mut Table, path: &[String], absent: Value) -> &'a mut Value {
    if path.len() == 1 {
        return table.entry(&path[0]).or_insert(absent);
    }
    match table.entry(&path[0]).or_insert_with(|| Table::new().into()) {
        Value::Table(inner) => leaf(inner, &path[1..], absent),
        value => value,
    }
}

/// With each table that it leaves empty.
fn remove(table: &mut Table, path: &[String]) {
    if let Some(Value::Table(inner)) = table.get_mut(&path[0]).filter(|_| path.len() > 1) {
        remove(inner, &path[1..]);
        if !inner.is_empty() {
            return;
        }
    }
    table.retain(|key, _| key != path[0]);
}
