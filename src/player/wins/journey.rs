//! How far a player has come in a campaign. It all follows from their wins, so no edit of the campaign can lose any.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use anyhow::Result;
use serde_json::Value;

use super::{Best, Wins, carried};
use crate::content::campaign::{Chapter, DIFFICULTY};
use crate::content::{Campaign, Request};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Won,
    Open,
    /// What leads to it is not won yet.
    Locked,
    /// It lies on a branch that the player did not take.
    Bypassed,
}

pub struct Leg {
    pub standing: Standing,
    pub best: Option<Best>,
    /// The name of what it would be handed.
    pub(super) carried: Option<String>,
}

pub struct Journey {
    pub campaign: Campaign,
    /// One for each chapter.
    pub legs: Vec<Leg>,
    /// What the player should know about their progress.
    pub notes: Vec<String>,
}

impl Journey {
    pub fn new(campaign: Campaign, wins: &Wins) -> Self {
        let won = campaign.chapters().filter_map(|(it, mission)| Some((&it.mission, (it, wins.best(mission)?))));
        let won: BTreeMap<&String, (&Chapter, &Best)> = won.collect();
        let before =
            |chapter: &Chapter| chapter.leading_to_it().filter_map(|it| won.get(it)).max_by_key(|it| it.1.turn);
        let mut notes = Vec::from_iter(wins.dropped_from(&campaign));
        let mut legs = Vec::new();
        for (chapter, mission) in campaign.chapters() {
            // Chapters may lead to each other in a ring, if there is another way into it.
            let mut way_back = successors(before(chapter), |(earlier, _)| before(earlier)).take(won.len());
            let carried = way_back.find_map(|(_, best)| best.carried.clone());
            let best = wins.best(mission).cloned();
            let standing = match &best {
                Some(_) => Standing::Won,
                None if !chapter.is_reached(|name| won.contains_key(name)) => Standing::Locked,
                None => match is_taken(chapter, carried.as_deref()) {
                    Ok(true) => Standing::Open,
                    Ok(false) => Standing::Bypassed,
                    Err(error) => {
                        notes.push(format!("{error:#}; win the chapter before {} again", mission.title));
                        Standing::Locked
                    }
                },
            };
            legs.push(Leg { standing, best, carried });
        }
        let mut journey = Self { campaign, legs, notes };
        while let Some(place) = journey.beyond_a_bypass() {
            journey.legs[place].standing = Standing::Bypassed;
        }
        journey
    }

    /// A locked chapter that only bypassed ones lead to.
    fn beyond_a_bypass(&self) -> Option<usize> {
        let chapters = || self.campaign.manifest.chapters.iter().zip(&self.legs);
        let bypassed = chapters().filter(|(_, leg)| leg.standing == Standing::Bypassed);
        let bypassed: BTreeSet<&String> = bypassed.map(|(chapter, _)| &chapter.mission).collect();
        chapters().position(|(chapter, leg)| {
            leg.standing == Standing::Locked && !chapter.is_reached(|name| !bypassed.contains(name))
        })
    }

    /// The first chapter that waits to be won, at or after `from` if there is one there.
    pub fn next(&self, from: usize) -> Option<usize> {
        (from..self.legs.len()).chain(0..from).find(|&place| self.legs[place].standing == Standing::Open)
    }

    /// How many chapters are won, and how many are on the player's way.
    pub fn tally(&self) -> (usize, usize) {
        let count = |standing| self.legs.iter().filter(|leg| leg.standing == standing).count();
        (count(Standing::Won), self.legs.len() - count(Standing::Bypassed))
    }

    /// That of the latest win, or else the usual one.
    pub fn difficulty(&self) -> Option<&String> {
        let latest = self.legs.iter().filter_map(|leg| leg.best.as_ref()).max_by_key(|best| best.turn);
        let last = latest.and_then(|best| best.difficulty.as_ref());
        let known = last.and_then(|last| self.campaign.difficulty_named(last));
        known.or(self.campaign.usual_difficulty())
    }

    pub fn request(&self, place: usize, difficulty: Option<&String>, seed: u64) -> Result<Request> {
        let mission = &self.campaign.missions[place];
        let difficulty = difficulty.filter(|_| mission.options.contains_key(DIFFICULTY));
        Ok(Request {
            campaign: Some(self.campaign.name.clone()),
            carried: self.legs[place].carried.as_deref().map(carried::read).transpose()?,
            options: difficulty.map(|name| (DIFFICULTY.into(), name.clone())).into_iter().collect(),
            ..Request::new(mission.address(), seed)
        })
    }
}

/// Whether what was carried to a chapter is what its `when` asks for.
fn is_taken(chapter: &Chapter, carried: Option<&str>) -> Result<bool> {
    if chapter.when.is_empty() {
        return Ok(true);
    }
    let carried: Value = serde_json::from_str(&carried.map_or(Ok("{}".into()), carried::read)?)?;
    Ok(chapter.when.iter().all(|(key, wanted)| {
        let (found, wanted) = (&carried[key], serde_json::json!(wanted));
        // Lua takes what is absent for false, and 1.0 for 1.
        *found == wanted || found.is_null() && wanted == false || found.is_number() && found.as_f64() == wanted.as_f64()
    }))
}
