//! What one shot was worth, split into the decision to take it and the luck of how it fell.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::Monitor;
use super::playout::{Method, Position};
use super::sample::Estimate;
use super::turning::owned;
use crate::content::text::capitalised;
use crate::record::{Playback, Record};
use crate::sim::time::clock;
use crate::sim::{Event, Id, Slot, Team, Tick, World};
use crate::tasks;

/// Changes in the chance of the team that fired.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ShotValue {
    pub tick: Tick,
    pub slot: Slot,
    pub team: Team,
    pub weapon: String,
    /// Firing it, on average over its scatter, against holding it back.
    pub decision: Estimate,
    /// What really happened while it flew, against that average.
    pub luck: Estimate,
    pub text: String,
}

/// The first round of the first volley from `tick` on, leaving out those of guns that fire by themselves.
pub fn find_shot(record: &Arc<Record>, tick: Tick, slot: Option<Slot>) -> Result<Event> {
    let mut playback = Playback::at(record.clone(), tick.saturating_sub(1))?;
    playback.take_report();
    while playback.step()? {
        let (events, rules) = (playback.take_report().events, record.setup().rules.clone());
        let mut volleys = events.into_iter().filter(|event| event.is_aimed_volley(&rules));
        if let Some(shot) = volleys.find(|event| slot.is_none_or(|slot| event.slot == Some(slot))) {
            return Ok(shot);
        }
    }
    bail!("no shot is fired from {} on", clock(tick))
}

/// `fired` is the event of a volley's first round.
pub async fn judge_shot(record: &Arc<Record>, fired: &Event, monitor: &Monitor) -> Result<ShotValue> {
    let method = Method::of(record.setup())?;
    let (Some(slot), Some(weapon), Some(what)) = (fired.slot, fired.id, fired.what) else {
        bail!("that is not a shot")
    };
    let poised = async || {
        let mut playback = Playback::reach(record.clone(), fired.tick.saturating_sub(1)).await?;
        playback.give_orders().map(|_| playback)
    };
    let (mut held, mut landed) = (poised().await?, poised().await?);
    held.battle_mut().withhold(weapon);
    while landed.step()? && is_in_flight(&landed.world(), weapon) {
        tasks::pause().await;
    }

    let mut moments = [held, poised().await?, landed]
        .into_iter()
        .map(|mut playback| Position::of(playback.battle_mut(), &method))
        .collect::<Result<Vec<_>>>()?;
    let until = moments[2].until;
    for moment in &mut moments {
        moment.until = until;
    }
    monitor.expect_playouts(6 * method.playouts());
    method.sample(&mut moments, 2 * method.playouts(), monitor).await?;

    let team = record.setup().player(slot).context("that is not a shot")?.team;
    let place = method.teams.partition_point(|&other| other < team);
    let (decision, luck) = (moments[1].gain_since(&moments[0], place), moments[2].gain_since(&moments[1], place));
    let weapon = what.name(&record.setup().rules).to_owned();
    let text =
        format!("{} at {}: {}.", capitalised(&owned(Some(slot), &weapon)), clock(fired.tick), verdict(decision, luck));
    Ok(ShotValue { tick: fired.tick, slot, team, weapon, decision, luck, text })
}

/// Whether this volley still has rounds to fire or in the air. It counts as over once the weapon has reloaded.
fn is_in_flight(world: &World, weapon: Id) -> bool {
    let gun = world.device(weapon).and_then(|(_, device)| device.gun.as_ref());
    let flying = world.projectiles().iter().any(|shot| shot.blame.source == Some(weapon));
    gun.map_or(flying, |gun| gun.rounds > 0 || flying && !gun.is_ready())
}

/// A part is put in words only when it is at least 3 points and 1.5 times its own error.
pub(super) fn verdict(decision: Estimate, luck: Estimate) -> String {
    let say = |part: Estimate, [good, bad]: [&str; 2]| {
        let is_clear = part.mean.abs() >= f64::max(0.03, 1.5 * part.error);
        is_clear.then(|| format!("{} ({:+.0} points)", if part.mean > 0.0 { good } else { bad }, part.mean * 100.0))
    };
    let parts = [
        say(decision, ["a good shot to take", "a bad shot to take"]),
        say(luck, ["it fell luckily", "it fell unluckily"]),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if parts.is_empty() {
        "neither the decision nor its luck made a clear difference".into()
    } else {
        parts.join(", and ")
    }
}
