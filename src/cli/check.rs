//! `redoubt check`: does a battle go on exactly the same after a restore?

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::Verdict;
use super::arguments::{DEFAULT_TICKS, SetupArgs};
use super::orders::Orders;
use super::output::{self, Format};
use super::transcript::{outcome_json, print_line, result_with_reason};
use crate::author::check::{self, Findings, Step, Waiting};
use crate::author::lint::lint;
use crate::battle::show_hash;
use crate::content::{Campaign, Inspection};
use crate::record::{Time, moment};
use crate::sim::Tick;

const SHOWN_COROUTINES: usize = 10;
const LOCALS_CHARS: usize = 200;

/// Validate a mission or each chapter of a campaign, then play it beside a twin that is restored again and again
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt check my-mission
  redoubt check duel --script waves.lua --until 20 --every-tick")]
pub struct Check {
    #[command(flatten)]
    setup: SetupArgs,
    /// Stop here if there is no result yet: 90 (seconds), 1:30 or t5400 [default: 30:00]
    #[arg(long, value_name = "TIME")]
    until: Option<Time>,
    /// Restore the twin at every tick, not only at each keyframe
    #[arg(long)]
    every_tick: bool,
    /// Orders for the human slots, as JSON Lines. Without it, `normal` plays them
    #[arg(long, value_name = "FILE")]
    orders: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Check {
    pub fn run(mut self) -> Result<Verdict> {
        if let Some(campaign) = self.setup.mission.as_deref().map(Campaign::open).transpose()?.flatten() {
            return self.check_campaign(&campaign);
        }
        let (json, text) = self.check()?;
        self.format.print(&json, text).map(|()| Verdict::passed_if(json["ok"] == true))
    }

    /// Its pictures, and then each chapter in turn.
    fn check_campaign(&mut self, campaign: &Campaign) -> Result<Verdict> {
        let unlisted =
            campaign.unlisted().into_iter().map(|name| format!("{name} is no [[chapter]], so it is never played"));
        let warnings =
            Vec::from_iter(campaign.art_fault().map(|fault| format!("{fault:#}")).into_iter().chain(unlisted));
        output::warn_each(&warnings);
        let mut failed = Vec::new();
        for mission in &campaign.missions {
            self.setup.mission = Some(mission.address());
            let (mut json, text) = self.check().with_context(|| format!("in the chapter {}", mission.name))?;
            json["kind"] = "chapter".into();
            json["name"] = mission.name.clone().into();
            self.format.print(&json, format!("{}: {text}", output::plain(&mission.name, " ")))?;
            failed.extend((json["ok"] != true).then_some(mission.name.as_str()));
        }
        let chapters = campaign.missions.len();
        let json = json!({"kind": "summary", "ok": failed.is_empty(), "chapters": chapters, "failed": failed, "warnings": warnings});
        let text = match failed.is_empty() {
            true => format!("ok: {}", output::count(chapters, "chapter")),
            false => format!("failed: {}", output::plain(&failed.join(", "), " ")),
        };
        self.format.print(&json, text).map(|()| Verdict::passed_if(failed.is_empty()))
    }

    /// Returns the summary, as JSON and as text.
    fn check(&self) -> Result<(Value, String)> {
        let until = self.until.map_or(Ok(DEFAULT_TICKS), Time::deadline)?;
        let setup = self.setup.headless(self.orders.is_some())?;
        let request = self.setup.request(setup.seed)?;
        let Inspection { faults, script_faults, art_faults, mut warnings, .. } = Inspection::of(&request)?;
        // These have been printed already.
        let told = request.warnings()?;
        warnings.extend(art_faults.into_iter().filter(|fault| !told.contains(fault)));
        warnings.extend(lint(&setup));
        output::warn_each(&warnings);
        warnings.splice(..0, told);
        let is_playable = faults.is_empty();
        let faults: Vec<String> = faults.iter().chain(&script_faults).map(|fault| format!("{fault:#}")).collect();
        if !is_playable {
            let json = json!({"kind": "summary", "ok": false, "faults": faults, "warnings": warnings});
            return Ok((json, unbuildable(&faults)));
        }
        let mut orders = Orders::for_humans(self.orders.as_deref(), &setup)?;
        let orders = std::iter::from_fn(|| orders.next_due(Tick::MAX)).collect();

        let bar = output::progress("checking", until);
        let findings =
            check::Check { setup, orders, until, every_tick: self.every_tick }.run(&|ticks| bar.inc(ticks.into()))?;
        drop(bar);
        findings.errors.iter().try_for_each(|error| print_line(self.format, error))?;
        let refusals = findings.remarks.refusals.iter().map(|line| format!("{}, at {}", line.text, moment(line.tick)));
        for warning in refusals {
            output::warn(&warning);
            warnings.push(warning);
        }
        if !self.format.json {
            let unpressed = findings.remarks.unpressed.iter().map(|script| {
                format!(
                    "{script}: none of its buttons was pressed, so their code went unchecked; a test can press them"
                )
            });
            unreached(&findings).into_iter().chain(unpressed).chain(waiting(&findings)).try_for_each(output::say)?;
        }
        let text = match faults.is_empty() || !findings.passed() {
            true => [&faults[..], &[summary(&findings, warnings.len())]].concat().join("\n"),
            false => unbuildable(&faults),
        };
        Ok((summary_json(&findings, &faults, &warnings), text))
    }
}

fn unbuildable(faults: &[String]) -> String {
    format!("{}\nfailed: {} cannot be built", faults.join("\n"), output::count(faults.len(), "plan"))
}

/// A line for each story that has steps left, at the first of them.
fn unreached(findings: &Findings) -> Vec<String> {
    let steps = findings.remarks.unreached();
    let stories = steps.chunk_by(|one, next| (&one.script, &one.sequence) == (&next.script, &next.sequence));
    let line = |steps: &[&Step]| {
        let names: Vec<String> = steps.iter().map(|step| format!("{:?}", step.step)).collect();
        let Step { place, sequence, .. } = steps[0];
        format!("{place}: the sequence {sequence:?} never reached {}, which went unchecked", names.join(", "))
    };
    stories.map(line).collect()
}

/// A line for each of the first few coroutines that have more to do.
fn waiting(findings: &Findings) -> Vec<String> {
    let line = |Waiting { name, at, locals, .. }: &Waiting| {
        let locals = locals.as_object().into_iter().flatten().map(|(name, value)| format!("{name} = {value}"));
        let locals: String = locals.collect::<Vec<_>>().join(", ").chars().take(LOCALS_CHARS).collect();
        let with = if locals.is_empty() { "" } else { ", with " };
        format!("{at}: the coroutine {name:?} still waits here{with}{locals}")
    };
    let (shown, rest) = findings.remarks.waiting.split_at(SHOWN_COROUTINES.min(findings.remarks.waiting.len()));
    let more = (!rest.is_empty()).then(|| format!("and {} more, which --json lists", rest.len()));
    shown.iter().map(line).chain(more).collect()
}

fn summary_json(findings: &Findings, faults: &[String], warnings: &[String]) -> Value {
    let (outcome, winner) = outcome_json(findings.outcome.as_ref());
    json!({
        "kind": "summary", "ok": findings.passed() && faults.is_empty(), "tick": findings.tick,
        "hash": show_hash(findings.hash), "faults": faults,
        "outcome": outcome, "winner": winner, "restores": findings.restores, "parting": findings.desync,
        "warnings": warnings, "unreached": findings.remarks.unreached(), "waiting": findings.remarks.waiting,
        "unpressed": findings.remarks.unpressed,
    })
}

fn summary(findings: &Findings, warnings: usize) -> String {
    if let Some(desync) = &findings.desync {
        let (at, restored_at) = (moment(desync.tick), moment(desync.restored_at));
        return format!("failed: the battle and a twin restored at {restored_at} part at {at}: {}", desync.difference);
    }
    let verdict = match findings.errors.len() {
        0 => "ok:".to_owned(),
        stopped => format!("failed: {} stopped;", output::count(stopped, "script")),
    };
    let (restores, at) = (output::count(findings.restores, "restore"), moment(findings.tick));
    let (result, hash) = (result_with_reason(findings.outcome.as_ref()), show_hash(findings.hash));
    let warned = if warnings > 0 { format!("; {}", output::count(warnings, "warning")) } else { String::new() };
    format!("{verdict} {result} at {at}, hash {hash}, and the same after {restores}{warned}")
}
