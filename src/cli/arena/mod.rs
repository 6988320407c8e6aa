//! `redoubt arena`

mod tables;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Verdict;
use super::arguments::{parse_option, parse_seeds};
use super::output::{self, Format};
use crate::balance::arena::{self, Bout, Chosen, Entrant, Keep, Standings};
use crate::content::{Contest, Edition, Mission, Request, text};
use crate::record::Time;

/// Play AIs or plans against each other over many seeds, with sides swapped
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt arena hard normal --seeds 1-50
  redoubt arena hard@mine.toml hard --seeds 51-100 --json > second.jsonl
  redoubt arena hard+smith hard+rigger
  redoubt arena entries/*.lua --map random --orders-a-minute 200 --instructions 500000000
  redoubt arena mine.lua master --replays lost --keep losses --of mine.lua
  redoubt arena --join first.jsonl second.jsonl")]
pub struct Arena {
    /// WHO, WHO@PLAN or WHO@STYLE, with +COMMANDER for one. Each meets every other, and one alone meets itself
    #[arg(value_name = "ENTRANT", default_value = "normal")]
    entrants: Vec<Entrant>,
    /// The map or mission. An entrant plays every slot of its side
    #[arg(long, value_name = "MISSION", default_value = "duel")]
    map: String,
    /// Play under the rules, maps and plans of this edition [default: the mission's own]
    #[arg(long, value_name = "N")]
    edition: Option<Edition>,
    /// Set one of the mission's options
    #[arg(long = "option", value_name = "KEY=VALUE", value_parser = parse_option)]
    options: Vec<(String, String)>,
    /// The first and the last seed. Two different entrants play each seed twice
    #[arg(long, value_name = "A-B", default_value = "1-10", value_parser = parse_seeds)]
    seeds: RangeInclusive<u64>,
    /// Only the first entrant meets the others
    #[arg(long)]
    gauntlet: bool,
    /// When a battle is left unfinished
    #[arg(long, value_name = "TIME", default_value = "30:00")]
    until: Time,
    /// Refuse an AI's orders past this many in any 60 seconds
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=36_000))]
    orders_a_minute: Option<u32>,
    /// Stop an AI that uses more Lua instructions than this in one battle, which it then forfeits
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000_000))]
    instructions: Option<u64>,
    /// Write replays into this folder
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,
    /// Which battles get one
    #[arg(long, value_name = "WHICH", default_value = "all", requires = "replays", ignore_case = true)]
    keep: Chosen,
    /// Only this entrant's [default for wins and losses: the first]
    #[arg(long, value_name = "ENTRANT", requires = "replays")]
    of: Option<Entrant>,
    /// Play nothing, and add up the `--json` output of earlier runs
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["entrants", "map", "seeds", "gauntlet", "until", "edition", "options", "orders_a_minute", "instructions", "replays"])]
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
        let mut text = tables::describe(&standings);
        if let Some(folder) = &self.replays {
            let kept = bouts.iter().filter(|bout| bout.replay.is_some()).count();
            text += &format!("\nReplays written to {}: {kept}.", folder.display());
        }
        self.format.print(&Line::Summary(&standings), text)?;
        Ok(Verdict::passed_if(standings.script_errors == 0))
    }

    fn play(&self) -> Result<Vec<Bout>> {
        let contest = Contest { orders_a_minute: self.orders_a_minute, instructions: self.instructions };
        let arena = arena::Arena {
            ground: Request {
                edition: self.edition,
                options: self.options.clone(),
                contest,
                ..Request::new(&self.map, 1)
            },
            entrants: self.entrants.clone(),
            gauntlet: self.gauntlet,
            seeds: self.seeds.clone(),
            until: self.until.deadline()?,
            keep: self.keep()?,
        };
        output::warn_each(Mission::passed_over(&self.map));
        let (fixtures, mut bouts) = (arena.fixtures(), Vec::new());
        let mut told = BTreeSet::new();
        let bar = output::progress("Playing", fixtures.len() as u64);
        arena.play(&fixtures, |bout| {
            bar.inc(1);
            for error in bout.errors.iter().filter(|&error| told.insert(error.clone())) {
                bar.suspend(|| output::warn(format!("seed {}: {error}", bout.seed)));
            }
            if self.format.json {
                bar.suspend(|| output::json(&Line::Battle(&bout)))?;
            }
            bouts.push(bout);
            Ok(())
        })?;
        Ok(bouts)
    }

    fn keep(&self) -> Result<Option<Keep>> {
        if let Some(of) = &self.of {
            ensure!(self.entrants.contains(of), "--of names {of}, which is not one of the entrants");
        }
        let first = self.entrants.first().filter(|_| matches!(self.keep, Chosen::Wins | Chosen::Losses));
        let entrant = self.of.as_ref().or(first).map(Entrant::to_string);
        Ok(self.replays.clone().map(|folder| Keep { folder, chosen: self.keep, entrant }))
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
            bouts.push(Bout { replay: None, ..*bout });
        }
    }
    Ok(bouts)
}
