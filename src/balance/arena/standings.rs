//! What a tournament's battles add up to.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Bout;
use super::table::{Row, table};
use crate::balance::percentile;
use crate::sim::Tick;

/// Wins among battles. Draws and unfinished battles count as battles that were not won.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Share {
    pub wins: usize,
    pub battles: usize,
    pub rate: f64,
    /// Wilson's 95% interval.
    pub interval: [f64; 2],
}

impl Share {
    pub fn of(results: impl IntoIterator<Item = bool>) -> Self {
        const Z: f64 = 1.96;
        let (wins, battles) =
            results.into_iter().fold((0, 0), |(wins, battles), won| (wins + usize::from(won), battles + 1));
        let count = f64::max(battles as f64, 1.0);
        let (rate, spread) = (wins as f64 / count, Z * Z / count);
        let margin = (spread * (rate * (1.0 - rate) + spread / 4.0)).sqrt();
        let interval =
            [-margin, margin].map(|margin| ((rate + spread / 2.0 + margin) / (1.0 + spread)).clamp(0.0, 1.0));
        Self { wins, battles, rate, interval }
    }
}

#[derive(Debug, Serialize)]
pub struct Pairing {
    pub mission: String,
    pub entrants: [String; 2],
    /// For two entrants that are the same, these are the wins of each side of the map.
    pub wins: [Share; 2],
    pub draws: usize,
    pub unfinished: usize,
    pub median_tick: Tick,
    /// Nine in ten battles had ended by then.
    pub p90_tick: Tick,
    pub longest_tick: Tick,
}

#[derive(Debug, Serialize)]
pub struct Use {
    /// The battles in which one was finished.
    pub battles: usize,
    pub pieces: u64,
    /// When the first was finished, in the median of those battles.
    pub median_first_tick: Tick,
    pub damage: f64,
}

#[derive(Debug, Serialize)]
pub struct Standings {
    pub battles: usize,
    /// Best first.
    pub standings: Vec<Row>,
    pub pairings: Vec<Pairing>,
    /// Each plan in battles against other plans.
    pub plans: BTreeMap<String, Share>,
    /// Likewise each branch of tech, and each commander.
    pub branches: BTreeMap<String, Share>,
    pub commanders: BTreeMap<String, Share>,
    /// Battles that went on until damage rose.
    pub late: usize,
    /// By material, device and weapon.
    pub kinds: BTreeMap<String, Use>,
    pub longest_stall_seconds: u32,
    /// Battles in which an AI stalled for a minute.
    pub stalls: usize,
    pub most_self_ruined: u32,
    pub script_errors: usize,
}

impl Standings {
    pub fn of(bouts: &[Bout]) -> Self {
        let stalls = || bouts.iter().map(|bout| bout.stall_seconds[0].max(bout.stall_seconds[1]));
        Self {
            battles: bouts.len(),
            standings: table(bouts),
            pairings: pairings(bouts),
            plans: choices(bouts, |bout| &bout.plans),
            branches: choices(bouts.iter().filter(|bout| !bout.branches.contains(&None)), |bout| &bout.branches),
            commanders: choices(bouts, |bout| &bout.commanders),
            late: bouts.iter().filter(|bout| bout.is_late).count(),
            kinds: kinds(bouts),
            longest_stall_seconds: stalls().max().unwrap_or(0),
            stalls: stalls().filter(|&seconds| seconds >= 60).count(),
            most_self_ruined: bouts.iter().flat_map(|bout| bout.self_ruined).max().unwrap_or(0),
            script_errors: bouts.iter().map(|bout| bout.errors.len()).sum(),
        }
    }
}

fn pairings(bouts: &[Bout]) -> Vec<Pairing> {
    let mut groups: BTreeMap<_, Vec<&Bout>> = BTreeMap::new();
    for bout in bouts {
        let [a, b] = &bout.sides;
        groups.entry((&bout.mission, a.min(b), a.max(b))).or_default().push(bout);
    }
    groups.into_values().map(|bouts| pairing(&bouts)).collect()
}

fn pairing(bouts: &[&Bout]) -> Pairing {
    let (mission, entrants) = (bouts[0].mission.clone(), bouts[0].sides.clone());
    let wins = |entrant: usize| {
        let side = |bout: &Bout| 1 + if bout.sides == entrants { entrant } else { 1 - entrant };
        Share::of(bouts.iter().map(|bout| bout.winning_side == Some(side(bout))))
    };
    let count = |outcome: &str| bouts.iter().filter(|bout| bout.outcome == outcome).count();
    let length = |percent| percentile(&Vec::from_iter(bouts.iter().map(|bout| bout.tick)), percent);
    let (wins, draws, unfinished) = ([wins(0), wins(1)], count("draw"), count("unfinished"));
    Pairing {
        mission,
        entrants,
        wins,
        draws,
        unfinished,
        median_tick: length(50),
        p90_tick: length(90),
        longest_tick: length(100),
    }
}

/// How each thing that a side can choose did against the others.
fn choices<'a>(
    bouts: impl IntoIterator<Item = &'a Bout>,
    chosen: fn(&Bout) -> &[Option<String>; 2],
) -> BTreeMap<String, Share> {
    let mut results: BTreeMap<String, Vec<bool>> = BTreeMap::new();
    for bout in bouts.into_iter().filter(|bout| chosen(bout)[0] != chosen(bout)[1]) {
        for (choice, side) in chosen(bout).iter().zip(1..).filter_map(|(choice, side)| Some((choice.clone()?, side))) {
            results.entry(choice).or_default().push(bout.winning_side == Some(side));
        }
    }
    results.into_iter().map(|(choice, results)| (choice, Share::of(results))).collect()
}

fn kinds(bouts: &[Bout]) -> BTreeMap<String, Use> {
    let names: std::collections::BTreeSet<&String> =
        bouts.iter().flat_map(|bout| bout.built.keys().chain(bout.damage.keys())).collect();
    let use_of = |name: &String| {
        let built = || bouts.iter().filter_map(|bout| bout.built.get(name));
        Use {
            battles: built().count(),
            pieces: built().map(|&(pieces, _)| u64::from(pieces)).sum(),
            median_first_tick: percentile(&Vec::from_iter(built().map(|&(_, first)| first)), 50),
            damage: bouts.iter().filter_map(|bout| bout.damage.get(name)).fold(0.0, |sum, damage| sum + damage),
        }
    };
    names.into_iter().map(|name| (name.clone(), use_of(name))).collect()
}
