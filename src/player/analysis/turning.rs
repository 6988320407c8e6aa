//! Turning points: changes too large for chance, narrowed down in time and put into words.

use std::sync::Arc;

use anyhow::Result;

use super::losses::{Tolls, culprit};
use super::playout::{Method, Position};
use super::sample::{Estimate, threshold};
use super::{Monitor, TurningPoint};
use crate::content::text::capitalised;
use crate::record::{Playback, Record};
use crate::sim::{Cause, Event, EventKind, Slot, TICKS_PER_SECOND, Team, Tick, What, World};
use crate::tasks;

/// The moments that narrowing may add, which is about 300 playouts.
pub(super) const EXTRA_MOMENTS: usize = 12;
const MOST_POINTS: usize = 4;
/// A smaller change is not worth a player's attention, however sure it is.
const LEAST_CHANGE: f64 = 0.1;
const NARROW_ENOUGH: Tick = 4 * TICKS_PER_SECOND;
/// Playouts see what is about to happen, so the events behind a change may come this much after it.
const FORESIGHT: Tick = 20 * TICKS_PER_SECOND;

/// A change between two neighbouring moments, for the team that gained the most.
struct Swing {
    between: [Tick; 2],
    team: usize,
    gain: Estimate,
}

/// The moments that it adds stay in the list, in order.
pub(super) async fn find(
    record: &Arc<Record>,
    method: &Method,
    moments: &mut Vec<Position>,
    monitor: &Monitor,
) -> Result<Vec<TurningPoint>> {
    // With two teams, one's gain is the other's loss, so a pair of moments is one comparison.
    let comparisons = moments.len().saturating_sub(1) * (method.teams.len() - 1);
    let errors = threshold(comparisons, method.playouts());
    let mut swings: Vec<Swing> = moments.windows(2).filter_map(|pair| swing(pair, method)).collect();
    swings.retain(|swing| swing.gain.mean >= LEAST_CHANGE.max(errors * swing.gain.error));
    swings.sort_by(|a, b| b.gain.mean.total_cmp(&a.gain.mean));
    swings.truncate(MOST_POINTS);

    let mut points = Vec::new();
    for swing in &swings {
        let [from, to] = narrow(record, method, moments, swing, EXTRA_MOMENTS / swings.len(), monitor).await?;
        let (tick, text) = explain(record, method, swing.team, from, to + FORESIGHT).await?;
        let (team, Estimate { mean: change, error }) = (method.teams[swing.team], swing.gain);
        // Two swings that one event explains are one turning point: the larger.
        if points.iter().all(|point: &TurningPoint| (point.team, point.tick) != (team, tick)) {
            let between = swing.between;
            points.push(TurningPoint { tick, foreseen_tick: to, team, change, error, between, text });
        }
    }
    points.sort_by_key(|point| point.tick);
    Ok(points)
}

fn swing(pair: &[Position], method: &Method) -> Option<Swing> {
    let between = [pair[0].tick(), pair[1].tick()];
    let swings = (0..method.teams.len()).map(|team| Swing { between, team, gain: pair[1].gain_since(&pair[0], team) });
    swings.max_by(|a, b| a.gain.mean.total_cmp(&b.gain.mean))
}

/// Halves the stretch again and again, keeping the half with more of the change.
async fn narrow(
    record: &Arc<Record>,
    method: &Method,
    moments: &mut Vec<Position>,
    swing: &Swing,
    halvings: usize,
    monitor: &Monitor,
) -> Result<[Tick; 2]> {
    let mut first = moments.partition_point(|moment| moment.tick() < swing.between[0]);
    for _ in 0..halvings {
        let [from, to] = [first, first + 1].map(|place| moments[place].tick());
        if to - from <= NARROW_ENOUGH {
            break;
        }
        let middle = Position::at(record, from.midpoint(to), method).await?;
        if middle.tick() >= to {
            break;
        }
        moments.insert(first + 1, middle);
        method.sample(&mut moments[first + 1..=first + 1], method.playouts(), monitor).await?;
        let [early, late] =
            [first, first + 1].map(|place| moments[place + 1].gain_since(&moments[place], swing.team).mean);
        first += usize::from(late > early);
    }
    Ok([first, first + 1].map(|place| moments[place].tick()))
}

/// Finds the second in which the evaluation of the real battle moved most the team's way, and its weightiest event.
/// Devices that the other side lost over the whole stretch are named instead, if together they weigh more.
async fn explain(record: &Arc<Record>, method: &Method, team: usize, from: Tick, to: Tick) -> Result<(Tick, String)> {
    let mut playback = Playback::reach(record.clone(), from).await?;
    let value = |playback: &Playback| method.evaluation.chances(&playback.world(), &method.teams)[team];
    let (mut before, mut best) = (value(&playback), (f64::MIN, from, Vec::new()));
    let mut tolls = Tolls::default();
    playback.take_report();
    while playback.tick() < to.min(record.end()) {
        for _ in 0..TICKS_PER_SECOND {
            tasks::pause().await;
            playback.step()?;
        }
        let (now, events) = (value(&playback), playback.take_report().events);
        tolls.note(&playback.world(), &events);
        if now - before > best.0 {
            best = (now - before, playback.tick(), events);
        }
        before = now;
    }
    let (world, (_, tick, events)) = (playback.world(), best);
    let told = events.iter().filter_map(|event| Some((tell(&world, event, method.teams[team])?, event.tick)));
    let rules = world.rules();
    let suffered = tolls.destroyed().iter().filter(|toll| toll.team != method.teams[team]).map(|toll| {
        let text = format!("team {} lost {} to {}", toll.team, toll.things(rules), culprit(rules, toll.weapon));
        ((toll.weight(rules), text), toll.between[0])
    });
    let weightiest =
        suffered.chain(told).max_by(|a, b| a.0.0.total_cmp(&b.0.0)).map(|((_, text), tick)| (tick, capitalised(&text)));
    Ok(weightiest.unwrap_or_else(|| (tick, format!("Team {} pulled ahead", method.teams[team]))))
}

/// How much an event weighs in a team's favour, in about the metal that it is worth, and its words.
fn tell(world: &World, event: &Event, team: Team) -> Option<(f32, String)> {
    let rules = world.rules();
    if event.kind == EventKind::Decided {
        return Some((400.0, event.name.clone()?));
    }
    let slot = event.slot?;
    let kind = if let Some(What::Device(kind)) = event.what { Some(&rules[kind]) } else { None };
    let thing = kind.map_or_else(String::new, |kind| owned(Some(slot), &kind.name));
    // One more turbine or store never turns a battle.
    let is_major =
        matches!(event.what, Some(What::Device(kind)) if rules[kind].weapon.is_some() || rules.is_tech(kind));
    let cause = event.blame.map(|blame| blame.cause);
    let culprit = event.blame.and_then(|blame| Some(owned(blame.owner.or(blame.by), &rules[blame.weapon?].name)));
    Some(match (world.fort(slot)?.team == team, event.kind, kind, culprit) {
        (true, EventKind::Built, Some(kind), _) if is_major => (kind.metal / 4.0, format!("{thing} was finished")),
        (true, EventKind::Started, Some(kind), _) if is_major => (kind.metal / 8.0, format!("work began on {thing}")),
        (true, ..) => return None,
        (_, EventKind::SlotOut, ..) => (500.0, format!("slot {slot} went out of the battle")),
        (_, EventKind::Collapsed, ..) => {
            (event.amount * 10.0, format!("{} of slot {slot}'s struts came down", event.amount))
        }
        (_, EventKind::Damaged, Some(kind), Some(culprit)) if kind.vital => {
            (event.amount, format!("{culprit} hit {thing}"))
        }
        (_, EventKind::StrutDestroyed, _, Some(culprit)) => (5.0, format!("{culprit} broke into slot {slot}'s fort")),
        (_, EventKind::DeviceDestroyed, Some(kind), culprit) => (
            kind.metal + if kind.vital { kind.health } else { kind.explodes.damage },
            match (cause, culprit) {
                (Some(Cause::Sold), _) => format!("{thing} was sold"),
                (_, None) => format!("{thing} was destroyed"),
                (Some(Cause::Fall), Some(culprit)) => format!("{culprit} brought down {thing}"),
                (_, Some(culprit)) if kind.explodes.radius > 0.0 && !kind.vital => format!("{culprit} set off {thing}"),
                (_, Some(culprit)) => format!("{culprit} destroyed {thing}"),
            },
        ),
        _ => return None,
    })
}

pub(super) fn owned(slot: Option<Slot>, kind: &str) -> String {
    let kind = kind.replace('_', " ");
    slot.map_or_else(|| format!("a {kind}"), |slot| format!("slot {slot}'s {kind}"))
}
