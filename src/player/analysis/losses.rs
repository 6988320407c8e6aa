//! Why a side lost: what of its own was destroyed, by what, and what that did to its income.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Monitor;
use crate::content::text::capitalised;
use crate::record::{Playback, Record};
use crate::sim::time::clock;
use crate::sim::{
    Cause, DeviceTypeId, Event, EventKind, Resources, Rules, Slot, TICKS_PER_SECOND, Team, Tick, What, World,
};

/// For each team, besides its reactors.
const MOST_TOLD: usize = 3;
/// A lost income weighs as much as this many seconds of it.
const INCOME_SECONDS: f32 = 60.0;
/// In a fort's budget, about this much energy goes with one of metal.
const ENERGY_A_METAL: f32 = 12.0;

/// Devices of one kind that a team lost to one kind of weapon, or the harm that its reactors took.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loss {
    pub team: Team,
    pub what: String,
    /// For reactors, the one that did the most.
    pub weapon: Option<String>,
    pub count: u32,
    /// The ticks of the first and the last.
    pub between: [Tick; 2],
    /// What they had cost.
    pub metal: f32,
    pub text: String,
}

/// One kind, lost to one weapon.
#[derive(Clone)]
pub(super) struct Toll {
    pub team: Team,
    pub kind: DeviceTypeId,
    pub weapon: Option<DeviceTypeId>,
    pub count: u32,
    pub between: [Tick; 2],
    /// The team's income: the most before any of these losses, and the least after one.
    incomes: [Resources; 2],
    /// Health, for a reactor.
    harm: f32,
}

/// Adds up losses as a battle is played.
#[derive(Default)]
pub(super) struct Tolls {
    destroyed: Vec<Toll>,
    reactors: Vec<Toll>,
    /// By team, as of the last events.
    incomes: BTreeMap<Team, Resources>,
    /// What a fort loses once it is out is no cause of anything.
    out: Vec<Slot>,
}

/// Those of each team that did not win, the weightiest first. It plays the whole record.
pub async fn losses(record: &Arc<Record>, monitor: &Monitor) -> Result<Vec<Loss>> {
    let mut playback = Playback::new(record.clone())?;
    let mut tolls = Tolls::default();
    tolls.note(&playback.world(), &[]);
    while playback.tick() < record.end() && playback.step()? {
        monitor.go_on().await?;
        if playback.tick().is_multiple_of(TICKS_PER_SECOND) || playback.tick() == record.end() {
            let events = playback.take_report().events;
            tolls.note(&playback.world(), &events);
        }
    }
    let world = playback.world();
    let winner = world.outcome().and_then(|outcome| outcome.winner);
    Ok(Team::all().filter(|&team| Some(team) != winner).flat_map(|team| tolls.told(world.rules(), team)).collect())
}

impl Tolls {
    /// Takes a second or so of events, and the world after them.
    pub fn note(&mut self, world: &World, events: &[Event]) {
        let mut incomes = BTreeMap::<Team, Resources>::new();
        for fort in world.forts() {
            let sum = incomes.entry(fort.team).or_default();
            *sum = *sum + fort.economy().income;
        }
        let before = std::mem::replace(&mut self.incomes, incomes);
        for event in events {
            self.out.extend(event.slot.filter(|_| event.kind == EventKind::SlotOut));
            let fort = event.slot.filter(|slot| !self.out.contains(slot)).and_then(|slot| world.fort(slot));
            let (Some(fort), Some(What::Device(kind)), Some(blame)) = (fort, event.what, event.blame) else { continue };
            let list = match (event.kind, world.rules()[kind].vital) {
                (EventKind::Damaged, true) => &mut self.reactors,
                (EventKind::DeviceDestroyed, false) if blame.cause != Cause::Sold => &mut self.destroyed,
                _ => continue,
            };
            let (team, weapon) = (fort.team, blame.weapon);
            let most = before.get(&team).copied().unwrap_or(self.incomes[&team]);
            let least = if fort.out { most } else { self.incomes[&team] };
            let place = list.iter().position(|toll| (toll.team, toll.kind, toll.weapon) == (team, kind, weapon));
            let place = place.unwrap_or_else(|| {
                let (between, incomes) = ([event.tick; 2], [most, least]);
                list.push(Toll { team, kind, weapon, count: 0, between, incomes, harm: 0.0 });
                list.len() - 1
            });
            list[place].add(event, most, least);
        }
    }

    pub fn destroyed(&self) -> &[Toll] {
        &self.destroyed
    }

    fn told(&self, rules: &Rules, team: Team) -> Vec<Loss> {
        let mut destroyed: Vec<&Toll> = self.destroyed.iter().filter(|toll| toll.team == team).collect();
        destroyed.sort_by(|a, b| b.weight(rules).total_cmp(&a.weight(rules)));
        let told = destroyed.into_iter().take(MOST_TOLD).map(|toll| toll.loss(rules, toll.words(rules)));
        told.chain(self.reactor_loss(rules, team)).collect()
    }

    fn reactor_loss(&self, rules: &Rules, team: Team) -> Option<Loss> {
        let mut tolls: Vec<&Toll> = self.reactors.iter().filter(|toll| toll.team == team).collect();
        tolls.sort_by(|a, b| b.harm.total_cmp(&a.harm));
        let all: f32 = tolls.iter().map(|toll| toll.harm).sum();
        tolls.retain(|toll| toll.harm >= 0.1 * all);
        let first = tolls.iter().map(|toll| toll.between[0]).min()?;
        let last = tolls.iter().map(|toll| toll.between[1]).max()?;
        let share = |toll: &&Toll| format!("{:.0}% to {}", 100.0 * toll.harm / all, culprit(rules, toll.weapon));
        let shares = tolls.iter().take(MOST_TOLD).map(share).collect::<Vec<_>>().join(", ");
        let text = format!("The {}'s damage, {}: {shares}.", title(rules, tolls[0].kind), when([first, last]));
        Some(Loss { count: 1, between: [first, last], metal: 0.0, ..tolls[0].loss(rules, text) })
    }
}

impl Toll {
    fn add(&mut self, event: &Event, before: Resources, after: Resources) {
        let [most, least] = self.incomes;
        self.incomes = [
            Resources { metal: most.metal.max(before.metal), energy: most.energy.max(before.energy) },
            Resources { metal: least.metal.min(after.metal), energy: least.energy.min(after.energy) },
        ];
        self.count += 1;
        self.between[1] = event.tick;
        self.harm += event.amount;
    }

    /// In about the metal that it is worth.
    pub fn weight(&self, rules: &Rules) -> f32 {
        let kind = &rules[self.kind];
        let income = INCOME_SECONDS * (kind.metal_rate + kind.energy_rate / ENERGY_A_METAL);
        self.count as f32 * (rules.worth(self.kind).metal + income)
    }

    /// Such as "10 turbines".
    pub fn things(&self, rules: &Rules) -> String {
        let title = title(rules, self.kind);
        match (self.count, title.strip_suffix('y')) {
            (1, _) => format!("1 {title}"),
            (count, _) if title.ends_with('s') => format!("{count} {title}"),
            (count, Some(stem)) if stem.ends_with('r') => format!("{count} {stem}ies"),
            (count, _) => format!("{count} {title}s"),
        }
    }

    fn words(&self, rules: &Rules) -> String {
        let (kind, [most, least]) = (&rules[self.kind], self.incomes);
        let falls = [
            (kind.metal_rate, "metal", most.metal, least.metal),
            (kind.energy_rate, "energy", most.energy, least.energy),
        ];
        let falls = falls.into_iter().filter(|&(rate, _, most, least)| rate > 0.0 && most - least >= 1.0);
        let falls: String = falls
            .map(|(_, name, most, least)| format!(", and {name} fell from {most:.0} to {least:.0} a second"))
            .collect();
        let (things, culprit, metal) = (self.things(rules), culprit(rules, self.weapon), self.metal(rules));
        capitalised(&format!("{things} lost to {culprit}, {}. That cost {metal:.0} metal{falls}.", when(self.between)))
    }

    fn metal(&self, rules: &Rules) -> f32 {
        self.count as f32 * rules.worth(self.kind).metal
    }

    fn loss(&self, rules: &Rules, text: String) -> Loss {
        let (what, weapon) = (rules[self.kind].name.clone(), self.weapon.map(|kind| rules[kind].name.clone()));
        Loss { team: self.team, what, weapon, count: self.count, between: self.between, metal: self.metal(rules), text }
    }
}

fn title(rules: &Rules, kind: DeviceTypeId) -> String {
    What::Device(kind).title(rules).map_or_else(|| rules[kind].name.replace('_', " "), str::to_lowercase)
}

pub(super) fn culprit(rules: &Rules, weapon: Option<DeviceTypeId>) -> String {
    match weapon {
        Some(kind) if rules[kind].weapon.is_some() => format!("{} fire", title(rules, kind)),
        Some(kind) => format!("an exploding {}", title(rules, kind)),
        None => "other causes".into(),
    }
}

fn when([first, last]: [Tick; 2]) -> String {
    let [first, last] = [first, last].map(clock);
    if first == last { format!("at {first}") } else { format!("from {first} to {last}") }
}
