//! Tournaments: AIs and plans against each other over many seeds.

mod bout;
mod keep;
mod rating;
mod standings;
mod table;

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rayon::prelude::*;

pub use bout::Bout;
pub use keep::{Chosen, Keep};
pub use standings::{Share, Standings};
pub use table::Row;

use crate::battle;
use crate::content::{Mission, Request, Who};
use crate::sim::{Slot, Tick};

/// `WHO`, `WHO@PLAN` or `WHO@STYLE`, and after any of them, `+COMMANDER`.
#[derive(Clone, Debug, PartialEq)]
pub struct Entrant {
    pub who: Who,
    pub plan: Option<String>,
    pub commander: Option<String>,
}

impl FromStr for Entrant {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_file = |text: &str| Path::new(text).is_file();
        let ends_in_file = is_file(text) || text.rsplit_once('@').is_some_and(|(_, plan)| is_file(plan));
        let split = text.rsplit_once('+').filter(|(_, commander)| !ends_in_file && !commander.contains('@'));
        let (text, commander) = split.map_or((text, None), |(text, commander)| (text, Some(commander.into())));
        let split = text.rsplit_once('@').filter(|_| !is_file(text));
        let (who, plan) = split.map_or((text, None), |(who, plan)| (who, Some(plan.into())));
        let who = who.parse()?;
        ensure!(
            !matches!(who, Who::Human | Who::Empty),
            "an entrant is idle, easy, normal, hard, master or an AI script"
        );
        Ok(Self { who, plan, commander })
    }
}

impl Entrant {
    /// Whether it comes with a script or a plan, as against naming only what the game has.
    fn has_files(&self) -> bool {
        self.who.script().into_iter().chain(self.plan.as_ref().map(Path::new)).any(Path::is_file)
    }
}

impl fmt::Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.who.fmt(f)?;
        self.plan.as_ref().map_or(Ok(()), |plan| write!(f, "@{plan}"))?;
        self.commander.as_ref().map_or(Ok(()), |commander| write!(f, "+{commander}"))
    }
}

pub struct Arena {
    /// The mission, with its edition, options and limits.
    pub ground: Request,
    pub entrants: Vec<Entrant>,
    /// The first entrant meets each of the others, who do not meet one another.
    pub gauntlet: bool,
    pub seeds: RangeInclusive<u64>,
    pub until: Tick,
    pub keep: Option<Keep>,
}

/// One battle to be played: the first entrant has the team of slot 1, and the second every other slot.
pub struct Fixture {
    /// By their places in the list.
    sides: [usize; 2],
    seed: u64,
}

const IDLE: Entrant = Entrant { who: Who::Idle, plan: None, commander: None };

impl Arena {
    /// Each pairing on each seed, and again with sides swapped unless the two are the same.
    pub fn fixtures(&self) -> Vec<Fixture> {
        let count = self.entrants.len();
        let firsts = 0..if self.gauntlet { 1 } else { count };
        let mut fixtures = Vec::new();
        for (a, b) in firsts.flat_map(|a| (a + usize::from(count > 1)..count).map(move |b| (a, b))) {
            let orders = &[[a, b], [b, a]][..if self.entrants[a] == self.entrants[b] { 1 } else { 2 }];
            for seed in self.seeds.clone() {
                fixtures.extend(orders.iter().map(|&sides| Fixture { sides, seed }));
            }
        }
        fixtures
    }

    /// Plays them on all cores, and hands over each result in order as soon as those before it are in.
    pub fn play(&self, fixtures: &[Fixture], mut played: impl FnMut(Bout) -> Result<()>) -> Result<()> {
        let mission = Mission::asked_by(&self.ground)?;
        self.keep.as_ref().map_or(Ok(()), Keep::check)?;
        battle::prepare(&self.request(&mission, [&IDLE; 2], *self.seeds.start()))?;
        let unloaded =
            self.entrants.iter().map(|entrant| self.try_out(&mission, entrant)).collect::<Result<Vec<_>>>()?;
        for batch in fixtures.chunks(8 * rayon::current_num_threads()) {
            let bouts: Vec<_> =
                batch.par_iter().with_max_len(1).map(|fixture| self.play_one(&mission, fixture, &unloaded)).collect();
            for bout in bouts {
                played(bout?)?;
            }
        }
        Ok(())
    }

    /// Why an entrant's own files do not load, if they do not. A name that means nothing is the caller's mistake.
    fn try_out(&self, mission: &Mission, entrant: &Entrant) -> Result<Option<String>> {
        match battle::prepare(&self.request(mission, [entrant; 2], *self.seeds.start())) {
            Ok(_) => Ok(None),
            Err(error) if entrant.has_files() => Ok(Some(format!("{error:#}"))),
            Err(error) => Err(error),
        }
    }

    fn play_one(&self, mission: &Mission, fixture: &Fixture, unloaded: &[Option<String>]) -> Result<Bout> {
        let sides = fixture.sides.map(|place| &self.entrants[place]);
        let mut bout = Bout::new(&mission.name, fixture.seed, sides.map(Entrant::to_string));
        bout.forfeits = fixture.sides.map(|place| unloaded[place].clone());
        if bout.is_forfeited() {
            return Ok(bout.unplayed());
        }
        let setup = Arc::new(battle::prepare(&self.request(mission, sides, fixture.seed))?);
        let mut bout = bout.play(&setup, self.until)?;
        if let Some(keep) = self.keep.as_ref().filter(|keep| keep.wants(&bout)) {
            bout.replay = Some(keep.record(setup, &bout)?);
        }
        Ok(bout)
    }

    fn request(&self, mission: &Mission, sides: [&Entrant; 2], seed: u64) -> Request {
        let mut request = Request { seed, ..self.ground.clone() };
        for (number, slot) in Slot::all().zip(&mission.slots).filter(|(_, slot)| slot.player != Who::Empty) {
            let entrant = sides[usize::from(slot.team != mission.slots[0].team)];
            request.slots.push((number, entrant.who.clone()));
            request.strategies.extend(entrant.plan.clone().map(|plan| (number, plan.into())));
            request.commanders.extend(entrant.commander.clone().map(|commander| (number, commander.into())));
        }
        request
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plus_names_a_commander_unless_it_is_part_of_a_path() {
        let file = tempfile::NamedTempFile::with_suffix("c++.lua").unwrap();
        let path = file.path().display().to_string();
        for (text, who, plan, commander) in [
            ("hard@nest+smith".into(), "hard", Some("nest"), Some("smith")),
            (path.clone(), &path, None, None),
            (format!("{path}@nest"), &path, Some("nest"), None),
            (format!("{path}+smith"), &path, None, Some("smith")),
            (format!("hard@{path}"), "hard", Some(&path), None),
        ] {
            let entrant: Entrant = text.parse().unwrap();
            let parts = (&*entrant.who.to_string(), entrant.plan.as_deref(), entrant.commander.as_deref());
            assert_eq!(parts, (who, plan, commander));
        }
    }
}
