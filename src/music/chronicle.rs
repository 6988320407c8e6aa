//! What the music hears of a battle: its events as cues, and how it stands.

use std::sync::Arc;

use anyhow::Result;

use crate::player::analysis::Evaluation;
use crate::record::{Playback, Record};
use crate::sim::{Cause, Event, EventKind, Fort, Slot, Team, Tick, What, World};
use crate::tasks;

/// Into this many stretches a battle is cut, however long it is. That is more than a piece has steps.
const STRETCHES: usize = 4096;
const STANDINGS: usize = 256;
/// A fort of this many struts is a full one.
const FULL_STRUTS: f32 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Building,
    LightShot,
    HeavyShot,
    Hit,
    Loss,
    /// A fort is out.
    Fall,
}

/// Some events of one sort. A hit is the team's that made it, and all else is the team's that it happened to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    pub sort: Sort,
    pub team: Team,
    pub weight: f32,
    pub count: u32,
}

impl Cue {
    pub fn of(event: &Event, world: &World) -> Option<Self> {
        let team_of = |slot: Option<Slot>| Some(world.fort(slot?)?.team);
        let device = if let Some(What::Device(kind)) = event.what { Some(&world.rules()[kind]) } else { None };
        let worth = device.map_or(0.0, |kind| kind.metal.min(2_000.0) / 100.0);
        let (sort, weight) = match event.kind {
            _ if event.is_minor() || event.blame.is_some_and(|blame| blame.cause == Cause::Sold) => return None,
            EventKind::Built => (Sort::Building, 0.5 + worth),
            EventKind::Fired if device?.weapon.as_ref()?.blast.radius >= 1.0 => (Sort::HeavyShot, 6.0 + worth),
            EventKind::Fired => (Sort::LightShot, 2.0 + worth),
            EventKind::Hit if event.id.is_some() => (Sort::Hit, 8.0),
            EventKind::StrutDestroyed => (Sort::Loss, 1.0),
            EventKind::Collapsed => (Sort::Loss, 2.0 * event.amount),
            EventKind::DeviceDestroyed => (Sort::Loss, 30.0 + worth),
            EventKind::SlotOut => (Sort::Fall, 1_000.0),
            _ => return None,
        };
        let slot = if sort == Sort::Hit { event.blame.and_then(|blame| blame.by).or(event.slot) } else { event.slot };
        Some(Self { sort, team: team_of(slot)?, weight, count: 1 })
    }

    /// Takes in another, if that is of the same sort and team.
    fn absorb(&mut self, other: Self) -> bool {
        let is_alike = (self.sort, self.team) == (other.sort, other.team);
        if is_alike {
            self.weight += other.weight;
            self.count += other.count;
        }
        is_alike
    }

    /// So a list never has more than one of each sort for a team.
    pub fn add_to(self, cues: &mut Vec<Self>) {
        if !cues.iter_mut().any(|cue| cue.absorb(self)) {
            cues.push(self);
        }
    }

    /// Building counts only between stretches that have as much fighting.
    pub fn bustle(&self) -> f32 {
        self.count as f32 * if self.sort == Sort::Building { 0.002 } else { 1.0 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Standing {
    /// From 0 to 1: how near some side is to defeat.
    pub tension: f32,
    pub leader: Option<Team>,
    /// From 0 to 1: how large the forts are.
    pub growth: f32,
}

impl Standing {
    pub fn of(world: &World, evaluation: &Evaluation) -> Self {
        let forts = || world.forts().iter().filter(|fort| !fort.out);
        let teams: Vec<Team> = Team::all().filter(|&team| forts().any(|fort| fort.team == team)).collect();
        let best = evaluation.chances(world, &teams).into_iter().zip(&teams).max_by(|a, b| a.0.total_cmp(&b.0));
        let even = 1.0 / teams.len().max(2) as f32;
        let lead = best.map_or(0.0, |(chance, _)| ((chance as f32 - even) / (1.0 - even)).max(0.0));
        let harm = forts()
            .map(Fort::reactor_health)
            .filter(|&health| health > 0.0)
            .fold(0.0, |most, it| f32::max(most, 1.0 - it));
        Self {
            tension: 1.0 - (1.0 - 0.7 * lead) * (1.0 - harm),
            leader: best.map(|(_, &team)| team),
            growth: (world.size() as f32 / forts().count().max(1) as f32 / FULL_STRUTS).min(1.0),
        }
    }
}

/// It serves for a piece in any style.
#[derive(Clone)]
pub struct Chronicle {
    pub(super) seed: u64,
    /// Of the world at the end. The tunes come from it, so two battles of one seed have different ones.
    pub(super) hash: u64,
    pub(super) title: String,
    pub(super) start: Tick,
    pub(super) end: Tick,
    pub(super) stretches: Vec<Vec<Cue>>,
    /// At even times, from the start.
    pub(super) standings: Vec<Standing>,
    /// Playback's.
    pub warnings: Vec<String>,
}

impl Chronicle {
    /// Plays the record through. `go_on` is told of each tick's advance, and an error from it stops the work.
    pub async fn of(record: &Arc<Record>, go_on: &dyn Fn(Tick) -> Result<()>) -> Result<Self> {
        let (mut playback, evaluation) = (Playback::new(record.clone())?, Evaluation::shipped()?);
        let (start, end) = (record.start(), record.end());
        let place =
            |tick: Tick, places: usize| (u64::from(tick - start) * places as u64 / u64::from(end - start + 1)) as usize;
        let mut stretches = vec![Vec::new(); STRETCHES];
        let mut standings = vec![Standing::of(&playback.world(), &evaluation)];
        playback.take_report();
        let mut before = start;
        while playback.step()? {
            let (tick, events) = (playback.tick(), playback.take_report().events);
            for cue in events.iter().filter_map(|event| Cue::of(event, &playback.world())) {
                cue.add_to(&mut stretches[place(tick, STRETCHES)]);
            }
            if place(tick, STANDINGS) >= standings.len() {
                standings.resize(place(tick, STANDINGS) + 1, Standing::of(&playback.world(), &evaluation));
            }
            go_on(tick - std::mem::replace(&mut before, tick))?;
            tasks::pause().await;
        }
        let setup = record.setup();
        let (seed, title, warnings) = (setup.seed, setup.mission.title.clone(), playback.take_warnings());
        Ok(Self { seed, hash: playback.battle().world_hash(), title, start, end, stretches, standings, warnings })
    }
}
