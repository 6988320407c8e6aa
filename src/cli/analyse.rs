//! `redoubt analyse`: each team's chances over a battle, or the worth of one shot.

use std::time::Duration;

use anyhow::{Result, anyhow};

use super::Verdict;
use super::arguments::FileArg;
use super::output::{self, Format};
use crate::player::analysis::{self, Analysis, Cache, Job};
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
