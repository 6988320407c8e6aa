//! `redoubt bench`

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use serde_json::json;

use super::Verdict;
use super::output::{self, Format};
use crate::bench::against::{self, Build};
use crate::bench::{self, Figure, Section, Target};

/// Measure speed, record size and memory on one core, beside the targets
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  redoubt bench --only duel,large\n  redoubt bench --against ../first/redoubt")]
pub struct Bench {
    /// The sections to run [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(bench::SECTIONS.iter().map(|section| section.name)))]
    only: Vec<String>,
    /// Compare with another build of the game, in duel, large and online, which are then the default
    #[arg(long, value_name = "BINARY")]
    against: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Bench {
    pub fn run(self) -> Result<Verdict> {
        if cfg!(debug_assertions) {
            output::warn("this is a debug build; the targets are for `cargo run --release`");
        }
        let bench = bench::Bench::new()?;
        let other = self.against.as_deref().map(Build::at).transpose()?;
        let wanted = |section: &&Section| match &self.only[..] {
            [] => other.is_none() || against::SECTIONS.contains(&section.name),
            names => names.iter().any(|name| name.eq_ignore_ascii_case(section.name)),
        };
        for section in bench::SECTIONS.iter().filter(wanted).take_while(|_| !output::is_closed()) {
            let mut figures = (section.measure)(&bench)?;
            if let Some(other) = &other {
                figures.extend(other.compare(&bench, section.name, &figures)?);
            }
            let table = output::table(&figures.iter().map(row).collect::<Vec<_>>());
            self.format.print(
                &json!({ "section": section.name, "figures": figures }),
                format!("{}\n{table}\n", section.name),
            )?;
        }
        Ok(Verdict::Passed)
    }
}

fn row(figure: &Figure) -> Vec<String> {
    let amount =
        |value: f64| format!("{value:.*} {}", if value < 10.0 { 2 } else { usize::from(value < 100.0) }, figure.unit);
    let target = match figure.target {
        Some(Target::AtLeast(least)) => format!("at least {least} {}", figure.unit),
        Some(Target::AtMost(most)) => format!("at most {most} {}", figure.unit),
        None => String::new(),
    };
    let verdict = figure.is_met().map_or("", |met| if met { "met" } else { "MISSED" });
    vec![String::new(), figure.name.clone(), amount(figure.value), target, verdict.into()]
}
