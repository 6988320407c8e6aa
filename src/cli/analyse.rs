//! `redoubt analyse`, and `fit` and `calibrate`, which make and measure its evaluation.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::Verdict;
use super::arena::parse_seeds;
use super::arguments::FileArg;
use super::output::{self, Format};
use crate::balance::calibration::{self, Calibration};
use crate::balance::fitting;
use crate::content::text;
use crate::files::{Claim, Kind};
use crate::player::analysis::{self, Analysis, Cache, Evaluation, Job};
use crate::record::Time;
use crate::sim::Slot;
use crate::sim::time::clock;

/// Chart each team's chance to win over a battle, and find its turning points
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  redoubt analyse latest\n  redoubt analyse latest --shot 4:10 --slot 1")]
pub struct Analyse {
    #[command(flatten)]
    file: FileArg,
    /// Instead, split the worth of the first shot from this time on into decision and luck
    #[arg(long, value_name = "TIME")]
    shot: Option<Time>,
    /// Whose shot
    #[arg(long, value_name = "N", requires = "shot")]
    slot: Option<Slot>,
    /// Work it out afresh, and do not keep it
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    format: Format,
}

impl Analyse {
    pub fn run(self) -> Result<Verdict> {
        let opened = self.file.open()?;
        let record = opened.record.clone();
        if let Some(time) = self.shot {
            let fired =
                opened.about(time.within(&record).and_then(|tick| analysis::find_shot(&record, tick, self.slot)))?;
            let value = opened.about(wait(&Job::shot(record, fired)))?;
            let [decision, luck] = [value.decision, value.luck]
                .map(|part| format!("{:+.1} ± {:.1}", part.mean * 100.0, part.error * 100.0));
            self.format.print(&value, format!("{}\nIn points: decision {decision}, luck {luck}", value.text))?;
        } else {
            let cache = if self.no_cache { Cache { folder: None } } else { Cache::usual() };
            let chart = opened.about(wait(&Job::chart(record, cache)))?;
            self.format.print(&chart, describe(&chart))?;
        }
        Ok(Verdict::Passed)
    }
}

fn wait<T: Clone + Send + Sync + 'static>(job: &Job<T>) -> Result<T> {
    let bar = output::progress("Playing on", 1_000_u64);
    loop {
        match job.result() {
            Some(result) => return result.clone().map_err(|message| anyhow!(message)),
            None => std::thread::sleep(Duration::from_millis(20)),
        }
        bar.set_position((job.monitor().progress() * 1_000.0) as u64);
    }
}

fn describe(chart: &Analysis) -> String {
    let teams = chart.chances.iter().take(1).flat_map(|chance| chance.teams.keys()).map(|team| format!("Team {team}"));
    let mut rows = vec![["Time".into()].into_iter().chain(teams).collect()];
    rows.extend(chart.chances.iter().map(|chance| {
        let cells = chance
            .teams
            .values()
            .zip(chance.errors.values())
            .map(|(share, error)| format!("{:3.0}% ± {:.0}", share * 100.0, error * 200.0));
        let bar =
            chance.teams.values().take(1).map(|share| format!("{:.<30}", "#".repeat((share * 30.0).round() as usize)));
        [clock(chance.tick)].into_iter().chain(cells).chain(bar).collect::<Vec<_>>()
    }));
    let points = chart.turning_points.iter().map(|point| {
        format!(
            "\n  {}  {} ({:+.0} points for team {})",
            clock(point.tick),
            point.text,
            point.change * 100.0,
            point.team
        )
    });
    let points = if chart.turning_points.is_empty() { " none".into() } else { points.collect::<String>() };
    let losses = chart.losses.chunk_by(|a, b| a.team == b.team).map(|losses| {
        let lines: String = losses.iter().map(|loss| format!("\n  {}", loss.text)).collect();
        format!("\n\nWhat team {} lost:{lines}", losses[0].team)
    });
    let losses: String = losses.collect();
    format!(
        "{}\n\nTurning points:{points}{losses}\n\n{} The band is two standard errors.",
        output::table(&rows),
        chart.method
    )
}

/// Fit the analysis's evaluation to duels between equal AIs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt fit --out scripts/evaluation.toml")]
pub struct Fit {
    /// The first and the last seed
    #[arg(long, value_name = "A-B", default_value = "1-100", value_parser = parse_seeds)]
    seeds: RangeInclusive<u64>,
    /// Write the weights here as well
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Fit {
    pub fn run(self) -> Result<Verdict> {
        const KIND: Kind =
            Kind { name: "an evaluation", begins: |start| toml::from_str::<Evaluation>(&text::decode(start)).is_ok() };
        let claim = self.out.as_ref().map(|out| Claim::new(out, KIND)).transpose()?;
        let (first, last) = self.seeds.clone().into_inner();
        let bar = output::progress("Playing", last - first + 1);
        let evaluation = fitting::fit(self.seeds, &|| bar.inc(1))?;
        bar.finish_and_clear();
        let text = format!(
            "# Written by `redoubt fit --seeds {first}-{last}`: see docs/analysis.md.\n{}",
            toml::to_string(&evaluation)?
        );
        if let Some(claim) = claim {
            claim.put(text.as_bytes())?;
        }
        self.format.print(&evaluation, text.trim_end()).map(|()| Verdict::Passed)
    }
}

/// Measure how well the analysis foretells duels that it was not fitted to
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt calibrate --seeds 1001-1200")]
pub struct Calibrate {
    /// The first and the last seed
    #[arg(long, value_name = "A-B", default_value = "1001-1200", value_parser = parse_seeds)]
    seeds: RangeInclusive<u64>,
    #[command(flatten)]
    format: Format,
}

impl Calibrate {
    pub fn run(self) -> Result<Verdict> {
        let bar = output::progress("Playing", self.seeds.end() - self.seeds.start() + 1);
        let calibration = calibration::calibrate(self.seeds, &|| bar.inc(1))?;
        bar.finish_and_clear();
        self.format.print(&calibration, tabulate(&calibration)).map(|()| Verdict::Passed)
    }
}

fn tabulate(calibration: &Calibration) -> String {
    let names = (0..10).map(|tenth| format!("{}-{}%", tenth * 10, tenth * 10 + 10)).chain(["All".into()]);
    let mut rows = vec![["Chance", "Forecasts", "Predicted", "Real"].map(String::from).to_vec()];
    rows.extend(names.zip(calibration.tenths.iter().chain([&calibration.overall])).map(|(name, bin)| {
        vec![
            name,
            bin.forecasts.to_string(),
            format!("{:.1}%", bin.predicted * 100.0),
            format!("{:.1}%", bin.real * 100.0),
        ]
    }));
    let moments: Vec<String> = calibration.brier_by_moment.iter().map(|brier| format!("{brier:.3}")).collect();
    let Calibration { duels, brier, brier_from_health, .. } = calibration;
    format!(
        "{}\n\nBrier score over {duels} duels: {brier:.3} (by moment: {}). From reactor health alone: {brier_from_health:.3}.",
        output::table(&rows),
        moments.join(", "),
    )
}
