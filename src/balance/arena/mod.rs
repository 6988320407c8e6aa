//! Tournaments: AIs and plans against each other over many seeds.

mod bout;
mod standings;

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Result, ensure};
use rayon::prelude::*;

pub use bout::Bout;
pub use standings::{Share, Standings};

use crate::content::{Mission, Request, Who};
use crate::sim::{Slot, Tick};

/// `WHO` or `WHO@PLAN`, and after either, `+COMMANDER`.
#[derive(Clone, Debug, PartialEq)]
pub struct Entrant {
    pub who: Who,
    pub plan: Option<String>,
    pub commander: Option<String>,
}

impl FromStr for Entrant {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_file = |text: &str| std::path::Path::new(text).is_file();
        let ends_in_file = is_file(text) || text.rsplit_once('@').is_some_and(|(_, plan)| is_file(plan));
        let split = text.rsplit_once('+').filter(|(_, commander)| !ends_in_file && !commander.contains('@'));
        let (text, commander) = split.map_or((text, None), |(text, commander)| (text, Some(commander.into())));
        let split = text.rsplit_once('@').filter(|_| !is_file(text));
        let (who, plan) = split.map_or((text, None), |(who, plan)| (who, Some(plan.into())));
        let who = who.parse()?;
        ensure!(!matches!(who, Who::Human | Who::Empty), "an entrant is idle, easy, normal, hard or an AI script");
        Ok(Self { who, plan, commander })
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
    pub mission: String,
    pub entrants: Vec<Entrant>,
    /// The first entrant meets each of the others, who do not meet one another.
    pub gauntlet: bool,
    pub seeds: RangeInclusive<u64>,
    pub until: Tick,
}

/// One battle to be played: the first entrant has the team of slot 1, and the second every other slot.
pub struct Fixture {
    sides: [String; 2],
    request: Request,
}

impl Arena {
    /// Each pairing on each seed, and again with sides swapped unless the two are the same.
    pub fn fixtures(&self) -> Result<Vec<Fixture>> {
        let (mission, count) = (Mission::open(&self.mission)?, self.entrants.len());
        let firsts = 0..if self.gauntlet { 1 } else { count };
        let pairs = firsts.flat_map(|a| (a + usize::from(count > 1)..count).map(move |b| (a, b)));
        let mut fixtures = Vec::new();
        for (a, b) in pairs.map(|(a, b)| (&self.entrants[a], &self.entrants[b])) {
            let orders = &[[a, b], [b, a]][..if a == b { 1 } else { 2 }];
            fixtures.extend(self.seeds.clone().flat_map(|seed| orders.iter().map(move |&sides| (seed, sides))).map(
                |(seed, sides)| Fixture {
                    sides: sides.map(Entrant::to_string),
                    request: self.request(&mission, sides, seed),
                },
            ));
        }
        Ok(fixtures)
    }

    /// Plays them on all cores, and hands over each result in order as soon as those before it are in.
    pub fn play(&self, fixtures: &[Fixture], mut played: impl FnMut(Bout) -> Result<()>) -> Result<()> {
        for batch in fixtures.chunks(4 * rayon::current_num_threads()) {
            let bouts: Vec<_> =
                batch.par_iter().with_max_len(1).map(|fixture| Bout::play(fixture, self.until)).collect();
            bouts.into_iter().try_for_each(|bout| played(bout?))?;
        }
        Ok(())
    }

    fn request(&self, mission: &Mission, sides: [&Entrant; 2], seed: u64) -> Request {
        let mut request = Request::new(&self.mission, seed);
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
