//! `redoubt test`: the tests in test.lua files.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde_json::json;

use super::Verdict;
use super::output::{self, Format};
use crate::author::testing::{Suite, Trial};
use crate::content::text::slug;
use crate::record::Record;
use crate::sim::time::clock;

/// Run the tests of missions and AIs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt test my-mission
  redoubt test ridge --only lost")]
pub struct Test {
    /// A test.lua, a folder with some in it, or a mission's name [default: every shipped mission]
    paths: Vec<PathBuf>,
    /// Run only the tests whose names hold this
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Where the record of a failed test goes [default: failures, beside its test.lua]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

struct Case<'a> {
    suite: &'a Suite,
    index: usize,
    name: String,
}

impl Test {
    pub fn run(self) -> Result<Verdict> {
        let found = self.paths.iter().map(|path| Suite::find(path)).collect::<Result<Vec<_>>>()?;
        for path in &self.paths {
            output::warn_each(Suite::passed_over(path));
        }
        let suites = if found.is_empty() { Suite::shipped() } else { found.concat() };
        let cases = self.cases(&suites)?;
        let bar = output::progress("testing", cases.len() as u64);
        let without_spare_record =
            |trial: Trial| Trial { record: trial.record.filter(|_| trial.failure.is_some()), ..trial };
        let trials = cases.par_iter().map(|case| case.suite.run(case.index).map(without_spare_record));
        let trials = trials.inspect(|_| bar.inc(1));
        let trials = trials.collect::<Result<Vec<Trial>>>()?;
        drop(bar);
        cases.iter().zip(&trials).try_for_each(|(case, trial)| self.print(case, trial))?;
        let failed = trials.iter().filter(|trial| trial.failure.is_some()).count();
        let passed = trials.len() - failed;
        let summary = json!({"kind": "summary", "passed": passed, "failed": failed});
        self.format.print(&summary, format!("{passed} passed, {failed} failed"))?;
        Ok(Verdict::passed_if(failed == 0))
    }

    fn cases<'a>(&self, suites: &'a [Suite]) -> Result<Vec<Case<'a>>> {
        let (mut cases, wanted) = (Vec::new(), self.only.as_deref().unwrap_or_default().to_lowercase());
        for suite in suites {
            cases.extend(suite.names()?.into_iter().enumerate().map(|(index, name)| Case { suite, index, name }));
        }
        cases.retain(|case| case.name.to_lowercase().contains(&wanted));
        ensure!(!cases.is_empty(), "no test has {wanted:?} in its name; leave out --only to see them all");
        Ok(cases)
    }

    fn print(&self, case: &Case, trial: &Trial) -> Result<()> {
        let (file, failure) = (case.suite.show(), trial.failure.as_ref());
        let record = failure.and(trial.record.as_ref()).and_then(|record| self.keep(case, record));
        let verdict = if failure.is_some() { "FAILED" } else { "ok" };
        let mut lines =
            vec![format!("{verdict:<6} {file}: {} ({})", output::plain(&case.name, " "), clock(trial.ticks))];
        lines.extend(trial.output.iter().cloned().chain(failure.cloned()));
        lines.extend(
            record.iter().map(|path| format!("see it with: redoubt watch {} --at m1", output::quoted(path.display()))),
        );
        let value = json!({
            "kind": "test", "file": file, "name": case.name, "passed": failure.is_none(), "ticks": trial.ticks,
            "output": trial.output, "failure": failure,
            "record": record.map(|path| path.display().to_string()),
        });
        self.format.print(&value, lines.join("\n").replace('\n', "\n       "))
    }

    /// Writes a failure's record. In a folder that other suites may share, its name begins with the suite's.
    fn keep(&self, case: &Case, record: &Record) -> Option<PathBuf> {
        let name = format!("{}.replay", slug(&format!("{} {}", case.index + 1, case.name)));
        let path = match (&self.out, case.suite.folder()) {
            (None, Some(folder)) => folder.join("failures").join(name),
            (out, _) => out.as_deref().unwrap_or(Path::new("failures")).join(format!("{}-{name}", case.suite.name())),
        };
        let written = record.write(&path);
        written.inspect_err(|error| output::warn(format!("{error:#}"))).ok().map(|()| path)
    }
}
