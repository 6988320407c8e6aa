//! A duel in which both sides use six of the shipped mods.

use anyhow::{Result, ensure};

use super::playing::Recording;
use super::{Bench, Figure, Scenario};
use crate::content::Request;
use crate::record::Log;
use crate::sim::time::seconds;

pub const MODS: [&str; 6] = ["tank", "airships", "airstrike", "foundry", "ammunition", "weather"];
/// For each of them, words that the log has only if it is in use.
const SIGNS: [&str; 6] = ["tank_left", "airship_up", "airstrike bomb", "foundry crawler", "load_", "weather: "];

/// Adds them, and a script that works them for both slots, which is written into `folder`.
pub fn add_to(request: Request, folder: &std::path::Path) -> Result<Request> {
    let crew = folder.join("crew.lua");
    std::fs::write(&crew, include_str!("mods.lua"))?;
    let scripts = MODS.iter().map(Into::into).chain([crew]).collect();
    let options = [("weather_goal", "0"), ("tank_seconds", "5")].map(|(key, value)| (key.into(), value.into())).into();
    Ok(Request { scripts, options, ..request })
}

pub(super) fn measure(bench: &Bench) -> Result<Vec<Figure>> {
    let recording = Recording::make(Scenario::Mods, Scenario::TICKS, &bench.folder.path().join("mods.replay"))?;
    let (record, bytes) = (&recording.record, recording.path.metadata()?.len() as f64);
    let lines = Log::new(record.clone(), 0, record.end(), &["fired"])?.collect::<Result<Vec<_>>>()?;
    for (name, sign) in MODS.iter().zip(SIGNS) {
        let uses = lines.iter().filter(|line| line.text.contains(sign)).count();
        ensure!(uses >= 5, "{name} was used only {uses} times, so the figures would mean nothing");
    }
    Ok(vec![
        Figure::new("Struts, mean", recording.mean_struts, ""),
        Figure::new("Ticks a second, scripts included", f64::from(record.end()) / recording.time.as_secs_f64(), "")
            .at_least(10_000.0),
        Figure::new("Record size a minute, with the art", bytes / 1e3 / f64::from(seconds(record.end()) / 60.0), "kB"),
    ])
}
