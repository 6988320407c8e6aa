//! The arguments that commands share, such as SETUP, FILE and a span of time.
//!
//! TIME is `record::Time`, which clap parses as it is.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::output;
use crate::author::reload;
use crate::battle;
use crate::content::{Edition, Mission, Request, Setup, Sources, Who};
use crate::files::{self, Claim, Kind};
use crate::record::{FILE_KIND, Library, Live, Playback, Record, Time, moment};
use crate::sim::{Slot, TICKS_PER_SECOND, Team, Tick};

/// How long a headless battle lasts when there is no `--until`.
pub const DEFAULT_TICKS: Tick = 30 * 60 * TICKS_PER_SECOND;
const MOST_SEEDS: u64 = 100_000;

/// `[MISSION] [--slot N=WHO]... [--mod NAME|PATH]... [--option KEY=VALUE]... [--seed N]`
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct SetupArgs {
    /// A shipped mission or map, or a mission's folder or pack [default: duel]
    pub mission: Option<PathBuf>,
    /// Play under the rules, maps and plans of this edition [default: the mission's own]
    #[arg(long, value_name = "N")]
    pub edition: Option<Edition>,
    /// Who plays a slot: human, idle, empty, easy, normal, hard, master, or the path of an AI script
    #[arg(long = "slot", value_name = "N=WHO", value_parser = parse_player)]
    pub slots: Vec<(Slot, Who)>,
    /// Put a slot on a team
    #[arg(long = "team", value_name = "N=TEAM", value_parser = parse_team)]
    pub teams: Vec<(Slot, Team)>,
    /// The plan that a slot's AI builds, by name or path; for a human, it is built for them
    #[arg(long = "plan", value_name = "N=PLAN", value_parser = parse_plan)]
    pub plans: Vec<(Slot, PathBuf)>,
    /// Add a mod, by its name, folder or pack, or a lone script. Several apply in the order given
    #[arg(long = "mod", visible_alias = "script", value_name = "NAME|PATH")]
    pub scripts: Vec<PathBuf>,
    /// Give a slot a commander, by its name, folder or pack
    #[arg(long = "commander", value_name = "N=NAME|PATH", value_parser = parse_commander)]
    pub commanders: Vec<(Slot, PathBuf)>,
    /// Start with what the mission in this record carried on
    #[arg(long, value_name = "FILE")]
    pub carry: Option<PathBuf>,
    /// Set one of the mission's options
    #[arg(long = "option", value_name = "KEY=VALUE", value_parser = parse_option)]
    pub options: Vec<(String, String)>,
    /// Free building, and no victory
    #[arg(long)]
    pub sandbox: bool,
    /// The same seed and orders give the same battle
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl SetupArgs {
    /// What headless commands use when there is no `--seed`, so that they repeat.
    pub const HEADLESS_SEED: u64 = 1;

    pub fn request(&self, default_seed: u64) -> Result<Request> {
        Ok(Request {
            edition: self.edition,
            slots: self.slots.clone(),
            teams: self.teams.clone(),
            strategies: self.plans.clone(),
            sandbox: self.sandbox,
            scripts: self.scripts.clone(),
            commanders: self.commanders.clone(),
            carried: self.carry.as_deref().map(carried).transpose()?.flatten(),
            options: self.options.clone(),
            ..Request::new(self.mission.clone().unwrap_or("duel".into()), self.seed.unwrap_or(default_seed))
        })
    }

    /// Those of the files and folders that it names which an output must not overwrite.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.scripts.iter().chain(&self.carry)
    }

    /// The Setup for a headless battle: `normal` plays any slot left to a human, unless `has_orders`.
    pub fn headless(&self, has_orders: bool) -> Result<Arc<Setup>> {
        let request = Request { stand_in: (!has_orders).then(stand_in), ..self.request(Self::HEADLESS_SEED)? };
        prepare(&request).map(Arc::new)
    }
}

/// What a record had carried on by its end.
fn carried(file: &Path) -> Result<Option<String>> {
    let opened = Opened::new(file)?;
    let playback = opened.about(Playback::at(opened.record.clone(), opened.record.end()))?;
    Ok(opened.record.setup().carried_on(&playback.world()).map(String::from))
}

/// The Setup, after a warning of whatever in the request is passed over.
pub fn prepare(request: &Request) -> Result<Setup> {
    let setup = battle::prepare(request)?;
    output::warn_each(request.warnings()?);
    Ok(setup)
}

/// `--update-scripts`: gives a continued battle today's code, and warns of what could not be carried into it.
pub fn update_scripts(live: &mut Live, mission: Option<PathBuf>, scripts: Vec<PathBuf>) -> Result<()> {
    output::warn_each(mission.iter().filter_map(Mission::passed_over));
    let swap = reload::swap(live, &Sources { mission, scripts, shipped: true, edited: None })?;
    output::note(swap.headline());
    output::warn_each(swap.notes);
    Ok(())
}

/// Who plays for a human in a headless battle.
pub fn stand_in() -> Who {
    Who::Ai("normal".into())
}

fn parse_player(text: &str) -> Result<(Slot, Who)> {
    for_slot(text, "N=WHO, such as 2=hard")
}

fn parse_team(text: &str) -> Result<(Slot, Team)> {
    for_slot(text, "N=TEAM, such as 3=1")
}

fn parse_plan(text: &str) -> Result<(Slot, PathBuf)> {
    for_slot(text, "N=PLAN, such as 2=tower.toml")
}

fn parse_commander(text: &str) -> Result<(Slot, PathBuf)> {
    for_slot(text, "N=NAME or N=PATH, such as 1=my-commander")
}

fn for_slot<T: FromStr<Err: Display>>(text: &str, form: &str) -> Result<(Slot, T)> {
    let parts = text.split_once('=').filter(|(_, value)| !value.trim().is_empty());
    let (slot, value) = parts.with_context(|| format!("write {form}"))?;
    Ok((slot.parse().map_err(anyhow::Error::msg)?, value.trim().parse().map_err(|error| anyhow!("{error}"))?))
}

pub fn parse_option(text: &str) -> Result<(String, String)> {
    let (key, value) = text.split_once('=').context("write KEY=VALUE, such as shells=5")?;
    ensure!(!key.trim().is_empty(), "the option's name is missing before `=`");
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

pub fn parse_seeds(text: &str) -> Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once('-').or(text.split_once("..")).unwrap_or((text, text));
    let seeds = first.trim().parse().ok().zip(last.trim().parse().ok()).filter(|(first, last)| first <= last);
    let (first, last): (u64, u64) = seeds.context("write the first seed and the last, such as 1-50")?;
    ensure!(last - first < MOST_SEEDS, "one run takes at most {MOST_SEEDS} seeds");
    Ok(first..=last)
}

/// The positional FILE.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct FileArg {
    /// A path, a name in the library, or `latest`
    pub file: PathBuf,
}

impl FileArg {
    pub fn open(&self) -> Result<Opened> {
        Opened::new(&self.file)
    }
}

/// `[--from TIME] [--to TIME]`
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct SpanArgs {
    /// 90 (seconds), 1:30, t5400 (a tick), m1 or m1-5 (a mark, less seconds) [default: the start]
    #[arg(long, value_name = "TIME")]
    pub from: Option<Time>,
    /// The same, or end [default: end]
    #[arg(long, value_name = "TIME")]
    pub to: Option<Time>,
}

impl SpanArgs {
    /// The part of it that `record` has. Refused when there is none.
    pub fn within(&self, record: &Record) -> Result<(Tick, Tick)> {
        let from = self.from.map_or(Ok(record.start()), |from| from.tick(record))?;
        let to = self.to.map_or(Ok(record.end().max(from)), |to| to.tick(record))?;
        if from > record.end() || to < record.start() {
            record.check_covers(if from > record.end() { from } else { to })?;
        }
        ensure!(from <= to, "--from {} is after --to {}", moment(from), moment(to));
        Ok((from.max(record.start()), to.min(record.end())))
    }
}

/// The right to write the record of `--out`, if there is one, unless it would overwrite one of `inputs`.
pub fn claim_record<'a>(out: Option<&Path>, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<Option<Claim>> {
    let Some(out) = out else { return Ok(None) };
    for input in inputs {
        files::check_distinct(input, out)?;
    }
    Claim::new(out, FILE_KIND).map(Some)
}

/// The path that a FILE means.
pub fn find(file: &Path) -> Result<PathBuf> {
    // A plain path must work where there is no data folder.
    if file.is_file() { Ok(file.to_owned()) } else { Library::open()?.find(file) }
}

pub struct Opened {
    pub path: PathBuf,
    pub record: Arc<Record>,
}

impl Opened {
    /// Finds and opens a FILE, and warns of its flaws.
    pub fn new(file: &Path) -> Result<Self> {
        let path = find(file)?;
        let opened = Self { record: Arc::new(Record::open(&path)?.watch_seeks(output::seek_progress())), path };
        opened.warn(opened.record.flaws());
        Ok(opened)
    }

    /// Prints each warning after the file's name.
    pub fn warn(&self, warnings: Vec<impl Display>) {
        output::warn_each(warnings.iter().map(|warning| format!("{}: {warning}", self.path.display())));
    }

    /// Puts the file's name before an error.
    pub fn about<T>(&self, result: Result<T>) -> Result<T> {
        result.with_context(|| self.path.display().to_string())
    }

    /// The right to write an output, unless it would overwrite this input.
    pub fn claim(&self, output: &Path, kind: Kind) -> Result<Claim> {
        files::check_distinct(&self.path, output)?;
        Claim::new(output, kind)
    }
}
