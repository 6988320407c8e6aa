//! A tool's tooltip, with the numbers of this battle's rules.

use egui::{RichText, Ui};

use crate::sim::What;
use crate::view::manual::facts;
use crate::view::play::controls::Own;
use crate::view::ui::{self, theme};

/// Why it cannot be built at any price.
pub fn lock(own: Own, what: What) -> Option<String> {
    let rules = own.rules();
    let is_locked = |name: &str| own.fort.locks.contains(name);
    let orders: &[&str] = if matches!(what, What::Device(_)) { &["place"] } else { &["build", "box", "convert"] };
    match what {
        _ if is_locked(what.name(rules)) || orders.iter().all(|order| is_locked(order)) => {
            Some("The mission has locked this".into())
        }
        What::Device(kind) if !own.fort.has_tech_for(&rules[kind]) => {
            let needed = rules.named(&rules[kind].needs).map(|needed| ui::kind_title(rules, needed).to_lowercase());
            Some(format!("Needs a finished {}", needed.unwrap_or_else(|| rules[kind].needs.clone())))
        }
        _ => None,
    }
}

pub fn tooltip(ui: &mut Ui, own: Own, what: What, key: &str) {
    let rules = own.rules();
    ui.set_width(250.0);
    ui.spacing_mut().interact_size.y = 14.0;
    ui.horizontal(|ui| {
        ui.label(ui::strong(ui::kind_title(rules, what), 14.0));
        if !key.is_empty() {
            ui::key_cap(ui, key);
        }
    });
    ui.label(facts::about(rules, what));
    ui.horizontal(|ui| {
        ui::price(ui, facts::cost(rules, what), Some(own.fort.stock));
        ui.label(ui::quiet(if matches!(what, What::Material(_)) { "a metre" } else { "" }).size(12.0));
    });
    facts::table(ui, rules, what);
    if let Some(lock) = lock(own, what) {
        ui.label(RichText::new(lock).color(theme::NOTICE));
    }
}
