//! A tournament's results, as tables.

use std::collections::BTreeMap;

use crate::balance::arena::{Row, Share, Standings};
use crate::cli::output;
use crate::sim::time::clock;

fn row(cells: &[&str]) -> Vec<String> {
    cells.iter().map(ToString::to_string).collect()
}

fn league(entrants: &[Row]) -> Vec<Vec<String>> {
    let line = |it: &Row| {
        let counts = [it.battles, it.wins, it.draws, it.losses, it.forfeits].map(|count| count.to_string());
        [it.entrant.clone(), it.rating.to_string()].into_iter().chain(counts).collect()
    };
    let heading = row(&["Entrant", "Rating", "Battles", "Won", "Drawn", "Lost", "Forfeited"]);
    [heading].into_iter().chain(entrants.iter().map(line)).collect()
}

fn figures(entrants: &[Row]) -> Vec<Vec<String>> {
    let line = |Row { entrant, battles, seconds, totals: it, .. }: &Row| {
        let pace = format!("{:.0}", it.orders as f64 * 60.0 / seconds.max(1.0));
        let totals = [it.instructions, it.metal_spent, it.pieces_built, it.pieces_lost, it.volleys, it.damage_dealt];
        [entrant.clone(), pace].into_iter().chain(totals.map(|total| (total / *battles as u64).to_string())).collect()
    };
    let heading =
        row(&["In a battle", "Orders a minute", "Instructions", "Metal spent", "Built", "Lost", "Volleys", "Damage"]);
    [heading].into_iter().chain(entrants.iter().map(line)).collect()
}

pub(super) fn describe(standings: &Standings) -> String {
    let mut pairings = vec![row(&[
        "Pairing",
        "Battles",
        "First wins (95%)",
        "Second wins",
        "Drawn",
        "Unfinished",
        "Median",
        "90% by",
        "Longest",
    ])];
    pairings.extend(standings.pairings.iter().map(|pairing| {
        let name = format!("{} v {} on {}", pairing.entrants[0], pairing.entrants[1], pairing.mission);
        let [battles, draws, unfinished] =
            [pairing.wins[0].battles, pairing.draws, pairing.unfinished].map(|count| count.to_string());
        let [median, p90, longest] = [pairing.median_tick, pairing.p90_tick, pairing.longest_tick].map(clock);
        vec![name, battles, rate(pairing.wins[0]), rate(pairing.wins[1]), draws, unfinished, median, p90, longest]
    }));
    let choices = |heading: &str, shares: &BTreeMap<String, Share>| {
        let rows = shares.iter().map(|(name, &share)| vec![name.clone(), share.battles.to_string(), rate(share)]);
        [row(&[heading, "Battles against others", "Wins (95%)"])].into_iter().chain(rows).collect()
    };
    let plans = choices("Plan or style", &standings.plans);
    let branches = choices("Branch", &standings.branches);
    let commanders = choices("Commander", &standings.commanders);
    let all_damage = standings.kinds.values().map(|used| used.damage).sum::<f64>().max(1.0);
    let battles = standings.battles as f64;
    let mut kinds = vec![row(&["Kind", "Built in", "Pieces a battle", "First, median", "Damage a battle", "Of all"])];
    kinds.extend(standings.kinds.iter().map(|(kind, used)| {
        let share = format!("{:.0}%", used.battles as f64 / battles * 100.0);
        let pieces = format!("{:.1}", used.pieces as f64 / battles);
        let damage = format!("{:.0}", used.damage / battles);
        let of_all = format!("{:.0}%", used.damage / all_damage * 100.0);
        vec![kind.clone(), share, pieces, clock(used.median_first_tick), damage, of_all]
    }));
    let tables =
        [league(&standings.standings), figures(&standings.standings), pairings, plans, branches, commanders, kinds]
            .into_iter()
            .filter(|rows| rows.len() > 1)
            .map(|rows| output::table(&rows) + "\n\n");
    format!(
        "{}Longest stall: {} s; battles with one of a minute: {}. Most struts that a side brought down by itself: {}.\n\
         Battles that went on until damage rose: {}.",
        tables.collect::<String>(),
        standings.longest_stall_seconds,
        standings.stalls,
        standings.most_self_ruined,
        standings.late,
    )
}

fn rate(share: Share) -> String {
    format!("{:.0}% ({:.0}-{:.0})", share.rate * 100.0, share.interval[0] * 100.0, share.interval[1] * 100.0)
}
