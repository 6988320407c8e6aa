//! `redoubt arena`

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Verdict;
use super::output::{self, Format};
use crate::balance::arena::{self, Bout, Entrant, Share, Standings};
use crate::content::{Mission, text};
use crate::record::Time;
use crate::sim::time::clock;

const MOST_SEEDS: u64 = 100_000;

/// Play AIs or plans against each other over many seeds, with sides swapped
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt arena hard normal --seeds 1-50
  redoubt arena hard@mine.toml hard --seeds 51-100 --json > second.jsonl
  redoubt arena hard+smith hard+rigger
  redoubt arena --join first.jsonl second.jsonl")]
pub struct Arena {
    /// WHO or WHO@PLAN, with +COMMANDER for one. Each meets every other, and one alone meets itself
    #[arg(value_name = "ENTRANT", default_value = "normal")]
    entrants: Vec<Entrant>,
    /// The map or mission. An entrant plays every slot of its side
    #[arg(long, value_name = "MISSION", default_value = "duel")]
    map: String,
    /// The first and the last seed. Two different entrants play each seed twice
    #[arg(long, value_name = "A-B", default_value = "1-10", value_parser = parse_seeds)]
    seeds: RangeInclusive<u64>,
    /// Only the first entrant meets the others
    #[arg(long)]
    gauntlet: bool,
    /// When a battle is left unfinished
    #[arg(long, value_name = "TIME", default_value = "30:00")]
    until: Time,
    /// Play nothing, and add up the `--json` output of earlier runs
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["entrants", "map", "seeds", "gauntlet", "until"])]
    join: Vec<PathBuf>,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Line<'a> {
    Battle(&'a Bout),
    Summary(&'a Standings),
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum EarlierLine {
    Battle(Box<Bout>),
    Summary {},
}

impl Arena {
    pub fn run(self) -> Result<Verdict> {
        let bouts = if self.join.is_empty() { self.play()? } else { self.gather()? };
        let standings = Standings::of(&bouts);
        self.format.print(&Line::Summary(&standings), describe(&standings))?;
        Ok(Verdict::passed_if(standings.script_errors == 0))
    }

    fn play(&self) -> Result<Vec<Bout>> {
        let (mission, entrants, seeds) = (self.map.clone(), self.entrants.clone(), self.seeds.clone());
        let arena = arena::Arena { mission, entrants, gauntlet: self.gauntlet, seeds, until: self.until.deadline()? };
        Mission::passed_over(&self.map).into_iter().for_each(output::warn);
        let (fixtures, mut bouts) = (arena.fixtures()?, Vec::new());
        let bar = output::progress("Playing", fixtures.len() as u64);
        arena.play(&fixtures, |bout| {
            bar.inc(1);
            bout.errors.iter().for_each(|error| bar.suspend(|| output::warn(format!("seed {}: {error}", bout.seed))));
            if self.format.json {
                bar.suspend(|| output::json(&Line::Battle(&bout)))?;
            }
            bouts.push(bout);
            Ok(())
        })?;
        Ok(bouts)
    }

    /// A battle that is in two of the files counts once, and must have gone the same way in both.
    fn gather(&self) -> Result<Vec<Bout>> {
        let mut bouts: Vec<Bout> = Vec::new();
        let mut seen = BTreeMap::new();
        for path in &self.join {
            for bout in read(path)? {
                let key = (bout.mission.clone(), bout.sides.clone(), bout.seed.clone());
                let &mut (index, first) = seen.entry(key).or_insert((bouts.len(), path));
                match bouts.get(index) {
                    None => bouts.push(bout),
                    Some(earlier) => ensure!(
                        *earlier == bout,
                        "{} and {} differ on {} v {} on {} with seed {}; join only runs of the same AIs, rules and --until",
                        first.display(),
                        path.display(),
                        bout.sides[0],
                        bout.sides[1],
                        bout.mission,
                        bout.seed
                    ),
                }
            }
        }
        ensure!(!bouts.is_empty(), "these files hold no battles; write them with `redoubt arena --json`");
        Ok(bouts)
    }
}

fn read(path: &Path) -> Result<Vec<Bout>> {
    let text = text::decode(&std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?);
    let mut bouts = Vec::new();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let wrong = || format!("{}:{number}: not a line of `redoubt arena --json`", path.display());
        if let EarlierLine::Battle(bout) = serde_json::from_str(line).with_context(wrong)? {
            bouts.push(*bout);
        }
    }
    Ok(bouts)
}

pub fn parse_seeds(text: &str) -> Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once('-').or(text.split_once("..")).unwrap_or((text, text));
    let seeds = first.trim().parse().ok().zip(last.trim().parse().ok()).filter(|(first, last)| first <= last);
    let (first, last): (u64, u64) = seeds.context("write the first seed and the last, such as 1-50")?;
    ensure!(last - first < MOST_SEEDS, "one run takes at most {MOST_SEEDS} seeds");
    Ok(first..=last)
}

fn describe(standings: &Standings) -> String {
    let row = |cells: &[&str]| cells.iter().map(ToString::to_string).collect::<Vec<_>>();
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
    let plans = choices("Plan", &standings.plans);
    let branches = choices("Branch", &standings.branches);
    let commanders = choices("Commander", &standings.commanders);
    let all_damage = standings.kinds.values().map(|used| used.damage).sum::<f64>().max(1.0);
    let (mut kinds, each) = (
        vec![row(&["Kind", "Built in", "Pieces a battle", "First, median", "Damage a battle", "Of all"])],
        standings.battles as f64,
    );
    kinds.extend(standings.kinds.iter().map(|(kind, used)| {
        let (share, pieces) =
            (format!("{:.0}%", used.battles as f64 / each * 100.0), format!("{:.1}", used.pieces as f64 / each));
        let damage = format!("{:.0}", used.damage / each);
        let of_all = format!("{:.0}%", used.damage / all_damage * 100.0);
        vec![kind.clone(), share, pieces, clock(used.median_first_tick), damage, of_all]
    }));
    let tables = [pairings, plans, branches, commanders, kinds]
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
