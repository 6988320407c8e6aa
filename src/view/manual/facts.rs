//! What the rules say of one kind, for its tooltip and its page of the manual.

use egui::{Grid, RichText, Ui};

use crate::sim::{DeviceType, Material, Resources, Rules, Weapon, What};
use crate::view::ui::{self, grouped};

type Rows = Vec<(&'static str, String)>;

/// Of a device, or of a metre of a material.
pub fn cost(rules: &Rules, what: What) -> Resources {
    match what {
        What::Material(material) => Resources { metal: rules[material].metal, energy: rules[material].energy },
        What::Device(kind) => rules[kind].cost(),
    }
}

pub fn about(rules: &Rules, what: What) -> &str {
    match what {
        What::Material(material) => &rules[material].about,
        What::Device(kind) => &rules[kind].about,
    }
}

pub fn table(ui: &mut Ui, rules: &Rules, what: What) {
    let rows = match what {
        What::Material(id) => material(&rules[id]),
        What::Device(id) => device(rules, &rules[id]),
    };
    Grid::new("facts").spacing([14.0, 2.0]).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(ui::quiet(name).size(12.0));
            ui.label(RichText::new(value).size(12.0));
            ui.end_row();
        }
    });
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
        ("Puts out fire", it.douses, format!("within {} m", it.douses)),
        ("Clears smoke", it.clears_smoke, format!("within {} m", it.clears_smoke)),
        ("Stops shocks", it.earths, format!("within {} m", it.earths)),
        ("At a stroke", 1.0 - it.casing_share, format!("it loses at most {:.0}%", 100.0 * it.casing_share)),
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
        ("Goes through", it.drills, format!("{} health of walls", grouped(it.drills))),
        ("Splits into", it.shards as f32, format!("{} such shots", it.shards)),
        ("Bounces", it.bounces as f32, format!("up to {} times", it.bounces)),
        ("Pulls with", it.pull, format!("{:.0} kN for {} s", it.pull / 1000.0, it.pull_seconds)),
        ("Disables for", it.blast.disable_seconds, format!("{} s", it.blast.disable_seconds)),
        ("Smoke lasts", it.blast.smoke_seconds, format!("{} s, {} m round", it.blast.smoke_seconds, it.blast.radius)),
        ("Range", range, format!("{} m", grouped(range))),
        ("Guards", it.guards, format!("{} m round it", it.guards)),
        ("Aims", 1.0, format!("{}° to {}°", it.min_angle, it.max_angle)),
        ("Reloads in", it.reload_seconds, format!("{} s", it.reload_seconds)),
        ("A shot costs", it.shot_metal + it.shot_energy, format!("{metal}{} energy", grouped(it.shot_energy))),
    ])
}
