//! A tool's tooltip, with the numbers of this battle's rules.

use egui::{Grid, RichText, Ui};

use crate::sim::{DeviceType, Material, Resources, Rules, Weapon, What};
use crate::view::play::controls::Own;
use crate::view::ui::{self, grouped, theme};

type Rows = Vec<(&'static str, String)>;

/// Of a device, or of a metre of a material.
pub fn cost(rules: &Rules, what: What) -> Resources {
    match what {
        What::Material(material) => rules[material].cost(1.0),
        What::Device(kind) => rules[kind].cost(),
    }
}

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
    let (about, rows) = match what {
        What::Material(id) => (&rules[id].about, material(&rules[id])),
        What::Device(id) => (&rules[id].about, device(rules, &rules[id])),
    };
    ui.set_width(250.0);
    ui.spacing_mut().interact_size.y = 14.0;
    ui.horizontal(|ui| {
        ui.label(ui::strong(ui::kind_title(rules, what), 14.0));
        if !key.is_empty() {
            ui::key_cap(ui, key);
        }
    });
    ui.label(about);
    ui.horizontal(|ui| {
        ui::price(ui, cost(rules, what), Some(own.fort.stock));
        ui.label(ui::quiet(if matches!(what, What::Material(_)) { "a metre" } else { "" }).size(12.0));
    });
    Grid::new("facts").spacing([14.0, 2.0]).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(ui::quiet(name).size(12.0));
            ui.label(RichText::new(value).size(12.0));
            ui.end_row();
        }
    });
    if let Some(lock) = lock(own, what) {
        ui.label(RichText::new(lock).color(theme::NOTICE));
    }
}

/// Leaves out each row whose number is zero.
fn rows<const N: usize>(rows: [(&'static str, f32, String); N]) -> Rows {
    rows.into_iter().filter(|(_, number, _)| *number != 0.0).map(|(name, _, text)| (name, text)).collect()
}

fn material(it: &Material) -> Rows {
    let takes = |name, share: f32| (name, 1.0 - share, format!("{:.0}% of the damage", 100.0 * share));
    rows([
        ("Health", it.health, grouped(it.health)),
        ("Breaks at", it.strength, format!("{:.0} kN", it.strength / 1000.0)),
        ("Longest", it.max_length, format!("{} m, or {} m to a joint", it.max_length, it.max_link)),
        ("Built in", it.build_seconds, format!("{} s", it.build_seconds)),
        ("Draws", it.upkeep, format!("{} energy/s a metre", it.upkeep)),
        takes("Blasts do", it.takes.blast),
        takes("Bullets do", it.takes.bullet),
    ])
}

fn device(rules: &Rules, it: &DeviceType) -> Rows {
    let most = if it.wind_driven { "up to " } else { "" };
    let mut all = rows([
        ("Health", it.health, grouped(it.health)),
        ("Built in", it.build_seconds, format!("{} s", it.build_seconds)),
        ("Gives", it.metal_rate, format!("{most}{} metal a second", it.metal_rate)),
        ("Gives", it.energy_rate, format!("{most}{} energy a second", it.energy_rate)),
        ("Holds", it.metal_cap, format!("{} metal", grouped(it.metal_cap))),
        ("Holds", it.energy_cap, format!("{} energy", grouped(it.energy_cap))),
        ("Explodes", it.explodes.damage, format!("{} within {} m", it.explodes.damage, it.explodes.radius)),
    ]);
    all.extend(it.weapon.iter().flat_map(|it| weapon(rules, it)));
    all
}

fn weapon(rules: &Rules, it: &Weapon) -> Rows {
    let rounds = if it.rounds > 1 { format!("{} × ", it.rounds) } else { String::new() };
    let metal = if it.shot_metal > 0.0 { format!("{} metal, ", grouped(it.shot_metal)) } else { String::new() };
    // On level ground, at the best angle that it can take.
    let (gravity, best) = (-it.fall(rules).y, 45.0_f32.min(it.max_angle).max(it.min_angle).to_radians());
    let range = (it.speed * it.speed * (2.0 * best).sin() / gravity).min(it.speed * it.flight_seconds);
    rows([
        ("Damage", it.damage, format!("{rounds}{}", it.damage)),
        ("Blast", it.blast.damage, format!("{rounds}{} within {} m", it.blast.damage, it.blast.radius)),
        ("Pierces", it.pierces as f32, format!("up to {} pieces", it.pierces)),
        ("Range", range, format!("{} m", grouped(range))),
        ("Guards", it.guards, format!("{} m round it", it.guards)),
        ("Aims", 1.0, format!("{}° to {}°", it.min_angle, it.max_angle)),
        ("Reloads in", it.reload_seconds, format!("{} s", it.reload_seconds)),
        ("A shot costs", it.shot_metal + it.shot_energy, format!("{metal}{} energy", grouped(it.shot_energy))),
    ])
}
