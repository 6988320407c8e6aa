//! `redoubt fit` and `redoubt calibrate`, which make and measure the evaluation that `analyse` uses.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;

use super::Verdict;
use super::arguments::parse_seeds;
use super::output::{self, Format};
use crate::balance::calibration::{self, Calibration};
use crate::balance::fitting;
use crate::content::text;
use crate::files::{Claim, Kind};
use crate::player::analysis::Evaluation;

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
    let plural = if *duels == 1 { "" } else { "s" };
    format!(
        "{}\n\nBrier score over {duels} duel{plural}: {brier:.3} (by moment: {}). From reactor health alone: {brier_from_health:.3}.",
        output::table(&rows),
        moments.join(", "),
    )
}
