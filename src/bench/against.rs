//! `bench --against`: this build beside another. The targets are those against the first release.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::scenarios::{FIRST_DUEL, FIRST_SIEGE};
use super::{Bench, Figure, indexing, online, playing, seeking, timed};

/// Those that have anything to compare.
pub const SECTIONS: [&str; 3] = ["duel", "large", "online"];

/// As (section, figure, what to call it, the most that this build's may be of the other's).
const SHARES: [(&str, &str, &str, f64); 5] = [
    ("large", seeking::JUST_OPENED, "Seek, file just opened, p99", 0.5),
    ("large", indexing::TIME, "Indexing", 0.5),
    ("large", indexing::MEMORY, "What the viewer then holds", 1.0),
    ("large", playing::RECORD_SIZE, "Record size a minute", 0.666),
    ("online", online::ON_A_BAD_NETWORK, "Rejoining on a bad network", 0.5),
];
const TURNS: usize = 7;

/// A `redoubt` program.
pub struct Build(PathBuf);

#[derive(Deserialize)]
struct Printed {
    figures: Vec<PrintedFigure>,
}

#[derive(Deserialize)]
struct PrintedFigure {
    name: String,
    value: f64,
}

impl Build {
    pub fn at(path: &Path) -> Result<Self> {
        let build = Self(std::path::absolute(path)?);
        let (version, _) = build.run(["--version"])?;
        ensure!(version.starts_with("redoubt "), "{} is not a build of Redoubt", path.display());
        Ok(build)
    }

    /// What it printed, and what it warned of.
    fn run(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<(String, String)> {
        let output = Command::new(&self.0).args(arguments).stdin(Stdio::null()).output();
        let output = output.with_context(|| format!("cannot run {}", self.0.display()))?;
        let [printed, warnings] =
            [output.stdout, output.stderr].map(|text| String::from_utf8_lossy(&text).into_owned());
        ensure!(output.status.success(), "{} failed: {}", self.0.display(), warnings.trim());
        Ok((printed, warnings))
    }

    /// This build against the other, given the figures that this one has just measured for `section`.
    pub fn compare(&self, bench: &Bench, section: &str, own: &[Figure]) -> Result<Vec<Figure>> {
        let mut figures = match section {
            "duel" => self.race(bench, "duel", FIRST_DUEL)?,
            "large" => self.race(bench, "siege", FIRST_SIEGE)?,
            _ => Vec::new(),
        };
        let shares: Vec<_> = SHARES.iter().filter(|share| share.0 == section).collect();
        if shares.is_empty() {
            return Ok(figures);
        }
        let (printed, _) = self.run(["bench", "--json", "--only", section])?;
        let other: Printed = serde_json::from_str(&printed).context("the other build's bench printed no figures")?;
        for &(_, name, label, most) in shares {
            let own = own.iter().find(|figure| figure.name == name);
            let other = other.figures.iter().find(|figure| figure.name == name);
            let (own, other) = own.zip(other).with_context(|| format!("the other build has no figure {name:?}"))?;
            figures.push(Figure::new(&format!("{label}, the other build"), other.value, own.unit));
            figures
                .push(Figure::new(&format!("{label}, this / the other"), own.value / other.value, "x").at_most(most));
        }
        Ok(figures)
    }

    /// The other build makes a record from the code, with a hash for each second. Both then play it by turns, and
    /// each counts at its best, so that noise falls on both alike.
    fn race(&self, bench: &Bench, battle: &str, code: &str) -> Result<Vec<Figure>> {
        let record = bench.folder.path().join(format!("first-{battle}.replay"));
        self.run(["import".as_ref(), code.trim().as_ref(), "--out".as_ref(), record.as_os_str()])?;
        let own = Self(std::env::current_exe()?);
        let (mut own_best, mut other_best) = (Duration::MAX, Duration::MAX);
        for _ in 0..TURNS {
            other_best = other_best.min(self.play(&record)?);
            own_best = own_best.min(own.play(&record)?);
        }
        Ok(vec![
            Figure::millis(&format!("Playing a first-release {battle}"), own_best),
            Figure::millis(&format!("Playing a first-release {battle}, the other build"), other_best),
            Figure::ratio(&format!("Playing a first-release {battle}, the other / this"), other_best, own_best)
                .at_least(1.5),
        ])
    }

    /// `log` plays on one core, and warns of the first hash that differs.
    fn play(&self, record: &Path) -> Result<Duration> {
        let arguments = ["log".as_ref(), record.as_os_str(), "--kind".as_ref(), "decided".as_ref()];
        let (output, time) = timed(|| self.run(arguments));
        let (result, warnings) = output?;
        let is_exact = warnings.is_empty() && result.contains("last one standing");
        ensure!(is_exact, "{} does not play the battle as it was recorded: {}", self.0.display(), warnings.trim());
        Ok(time)
    }
}
