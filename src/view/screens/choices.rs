//! A mission's options, for the player to set before a battle.

use std::collections::BTreeMap;

use egui::{ComboBox, DragValue, Label, Response, Ui};

use crate::content::{Mission, OptionSpec, OptionValue};
use crate::view::ui;

/// The options that the player has changed.
#[derive(Default)]
pub struct Choices(BTreeMap<String, OptionValue>);

impl Choices {
    pub fn show(&mut self, ui: &mut Ui, mission: &Mission) {
        for (key, spec) in &mission.options {
            let mut value = self.0.get(key).unwrap_or(&spec.default).clone();
            ui.horizontal(|ui| {
                ui.spacing_mut().button_padding.y = 3.0;
                ui.label(option_title(key, spec));
                edit(ui, key, spec, &mut value);
                ui.add(Label::new(ui::quiet(&spec.about).size(12.0)).truncate());
            });
            if value == spec.default {
                self.0.remove(key)
            } else {
                self.0.insert(key.clone(), value)
            };
        }
    }

    /// Those of this mission, as a request takes them.
    pub fn of(&self, mission: &Mission) -> Vec<(String, String)> {
        let own = self.0.iter().filter(|(key, _)| mission.options.contains_key(*key));
        own.map(|(key, value)| (key.clone(), value.to_string())).collect()
    }
}

pub fn option_title(key: &str, spec: &OptionSpec) -> String {
    spec.title.as_ref().map_or_else(|| ui::title(key), |title| ui::one_line(title, 40))
}

fn edit(ui: &mut Ui, key: &str, spec: &OptionSpec, value: &mut OptionValue) -> Response {
    let range = spec.min.unwrap_or(f64::NEG_INFINITY)..=spec.max.unwrap_or(f64::INFINITY);
    match value {
        OptionValue::Flag(flag) => ui.checkbox(flag, ""),
        OptionValue::Whole(number) => ui.add(DragValue::new(number).range(range)),
        OptionValue::Number(number) => ui.add(DragValue::new(number).range(range).speed(0.05)),
        OptionValue::Text(text) if spec.choices.is_empty() => ui::field(ui, text, key, 160.0),
        OptionValue::Text(text) => {
            let list = ComboBox::from_id_salt(key).selected_text(text.as_str()).show_ui(ui, |ui| {
                for choice in &spec.choices {
                    ui.selectable_value(text, choice.clone(), choice);
                }
            });
            list.response
        }
    }
}
