//! One battle of a tournament, and what is noted about it.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Fixture;
use crate::battle::{self, Battle};
use crate::content::{Mod, Setup};
use crate::sim::{Cause, Event, EventKind, Resources, TICKS_PER_SECOND, Tick, What, World};

/// A fort with this much has something to spend.
const PLENTY: Resources = Resources { metal: 200.0, energy: 1_000.0 };

/// One line of the arena's JSON. In each pair, the first is for the side of slot 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bout {
    pub mission: String,
    pub seed: String,
    pub sides: [String; 2],
    /// The plan of each side's first slot.
    pub plans: [Option<String>; 2],
    #[serde(default)]
    pub commanders: [Option<String>; 2],
    /// The branch of tech that each side finished first.
    #[serde(default)]
    pub branches: [Option<String>; 2],
    /// Whether damage had begun to rise when it ended.
    #[serde(default)]
    pub is_late: bool,
    /// `win`, `draw` or `unfinished`.
    pub outcome: String,
    /// 1 or 2.
    pub winning_side: Option<usize>,
    pub tick: Tick,
    /// Done to enemies, by the weapon behind it.
    pub damage: BTreeMap<String, f64>,
    /// By material and device: how many were finished, and the tick of the first.
    pub built: BTreeMap<String, (u32, Tick)>,
    /// The longest time that one of a side's AIs, with plenty to spend, neither built, repaired nor attacked.
    pub stall_seconds: [u32; 2],
    /// Struts that broke or fell with no enemy behind it.
    pub self_ruined: [u32; 2],
    pub errors: Vec<String>,
}

impl Bout {
    pub(super) fn play(fixture: &Fixture, until: Tick) -> Result<Self> {
        let setup = Arc::new(battle::prepare(&fixture.request)?);
        let side_of: Vec<usize> =
            setup.players.iter().map(|player| usize::from(player.team != setup.players[0].team)).collect();
        let plan = |side| setup.players.iter().zip(&side_of).find(|(_, of)| **of == side)?.0.strategy.clone();
        let (mission, seed, sides) = (setup.mission.name.clone(), setup.seed.to_string(), fixture.sides.clone());
        let commander = |side| {
            let commands = |added: &&Mod| added.commands.is_some_and(|slot| side_of[slot.index()] == side);
            setup.mods.iter().find(commands).map(|added| added.name.clone())
        };
        let bout = Self {
            mission,
            seed,
            sides,
            plans: [0, 1].map(plan),
            commanders: [0, 1].map(commander),
            ..Self::default()
        };
        let mut scorer = Scorer { bout, idle_seconds: vec![0; side_of.len()], side_of };

        let mut battle = Battle::start(setup.clone())?;
        while battle.world().outcome().is_none() && battle.tick() < until {
            battle.step();
            battle.take_report().events.iter().for_each(|event| scorer.note(&battle.world(), event));
            if battle.tick().is_multiple_of(TICKS_PER_SECOND) {
                setup.slots().filter(|(_, player)| player.control.ai().is_some()).for_each(|(slot, _)| {
                    scorer.count_second(&battle.world(), slot.index());
                });
            }
        }
        let (outcome, home) = (battle.world().outcome().map(|outcome| outcome.winner), setup.players[0].team);
        Ok(Self {
            outcome: outcome.map_or("unfinished", |winner| winner.map_or("draw", |_| "win")).into(),
            winning_side: outcome.flatten().map(|team| 1 + usize::from(team != home)),
            tick: battle.tick(),
            is_late: battle.world().damage_factor() > 1.0,
            errors: battle
                .errors()
                .map(|(name, error)| format!("{}: {}", whose(&setup, name), error.message))
                .collect(),
            ..scorer.bout
        })
    }
}

/// A script's name and, for an AI, who it is, since two may have files of one name.
fn whose(setup: &Setup, script: &str) -> String {
    let player = setup.slots().find(|(slot, _)| script == format!("ai{slot}"));
    player.map_or(script.into(), |(_, player)| format!("{script} ({})", player.control.label()))
}

struct Scorer {
    bout: Bout,
    /// By slot.
    side_of: Vec<usize>,
    idle_seconds: Vec<u32>,
}

impl Scorer {
    fn note(&mut self, world: &World, event: &Event) {
        let (Some(slot), Some(what)) = (event.slot, event.what) else { return };
        let (rules, side) = (world.rules(), self.side_of[slot.index()]);
        let by_enemy = event.blame.and_then(|blame| blame.by).is_some_and(|by| self.side_of[by.index()] != side);
        let is_own_doing = !by_enemy && !world.forts()[slot.index()].out;
        let guards =
            matches!(what, What::Device(kind) if rules[kind].weapon.as_ref().is_some_and(|weapon| weapon.guards > 0.0));
        match (event.kind, event.blame) {
            (EventKind::Started | EventKind::Repaired, _) => self.idle_seconds[slot.index()] = 0,
            (EventKind::Fired, _) if !guards => self.idle_seconds[slot.index()] = 0,
            (EventKind::Built, _) => {
                self.bout.built.entry(what.name(rules).into()).or_insert((0, event.tick)).0 += 1;
                if matches!(what, What::Device(kind) if rules.is_branch(kind)) {
                    self.bout.branches[side].get_or_insert_with(|| what.name(rules).into());
                }
            }
            (EventKind::Damaged, Some(blame)) if by_enemy => {
                let weapon = blame.weapon.map_or("other", |kind| &rules[kind].name);
                *self.bout.damage.entry(weapon.into()).or_default() += f64::from(event.amount).round();
            }
            (EventKind::StrutDestroyed, Some(blame)) if is_own_doing && blame.cause == Cause::Strain => {
                self.bout.self_ruined[side] += 1;
            }
            // Not when the fallen part is cleared away, by which time the blame may have passed to another.
            (EventKind::Collapsed, _) if is_own_doing => self.bout.self_ruined[side] += event.amount as u32,
            _ => {}
        }
    }

    fn count_second(&mut self, world: &World, index: usize) {
        let (fort, idle) = (&world.forts()[index], &mut self.idle_seconds[index]);
        *idle = if !fort.out && fort.stock.covers(PLENTY).is_ok() { *idle + 1 } else { 0 };
        let longest = &mut self.bout.stall_seconds[self.side_of[index]];
        *longest = (*longest).max(*idle);
    }
}
