//! One battle of a tournament, and what is noted about it.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::battle::Battle;
use crate::content::{Mod, Setup};
use crate::sim::{Cause, Event, EventKind, Resources, Slot, TICKS_PER_SECOND, Tick, What, World};

/// A fort with this much has something to spend.
const PLENTY: Resources = Resources { metal: 200.0, energy: 1_000.0 };

/// One line of the arena's JSON. In each pair, the first is for the side of slot 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bout {
    pub mission: String,
    pub seed: String,
    pub sides: [String; 2],
    /// The style, or else the plan, of each side's first slot.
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
    /// Why a side gave up the battle: it did not load, or was stopped. If both did, it is a draw that both have lost.
    #[serde(default)]
    pub forfeits: [Option<String>; 2],
    #[serde(default)]
    pub figures: [Figures; 2],
    /// The file that it was kept in.
    #[serde(default)]
    pub replay: Option<String>,
}

/// Of all the forts of one side.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub orders: u64,
    pub instructions: u64,
    pub metal_spent: u64,
    pub pieces_built: u64,
    pub pieces_lost: u64,
    pub volleys: u64,
    pub damage_dealt: u64,
    pub damage_taken: u64,
}

impl Figures {
    fn of(battle: &Battle, slot: Slot) -> Self {
        let (world, meter) = (battle.world(), battle.meter(slot).unwrap_or_default());
        let tally = &world.forts()[slot.index()].tally;
        Self {
            orders: meter.orders,
            instructions: meter.instructions,
            metal_spent: tally.metal_spent as u64,
            pieces_built: tally.pieces_built.into(),
            pieces_lost: tally.pieces_lost.into(),
            volleys: tally.volleys.into(),
            damage_dealt: tally.damage_dealt as u64,
            damage_taken: tally.damage_taken as u64,
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        for (total, more) in [
            (&mut self.orders, other.orders),
            (&mut self.instructions, other.instructions),
            (&mut self.metal_spent, other.metal_spent),
            (&mut self.pieces_built, other.pieces_built),
            (&mut self.pieces_lost, other.pieces_lost),
            (&mut self.volleys, other.volleys),
            (&mut self.damage_dealt, other.damage_dealt),
            (&mut self.damage_taken, other.damage_taken),
        ] {
            *total = total.saturating_add(more);
        }
    }
}

#[derive(PartialEq)]
pub(super) enum Fate {
    Won,
    Drew,
    Lost,
}

impl Bout {
    pub(super) fn new(mission: &str, seed: u64, sides: [String; 2]) -> Self {
        Self { mission: mission.into(), seed: seed.to_string(), sides, ..Self::default() }
    }

    /// `side` is 0 or 1.
    pub(super) fn fate(&self, side: usize) -> Fate {
        match self.winning_side {
            Some(winner) if winner == side + 1 => Fate::Won,
            None if self.forfeits[side].is_none() => Fate::Drew,
            _ => Fate::Lost,
        }
    }

    pub(super) fn is_forfeited(&self) -> bool {
        self.forfeits.iter().any(Option::is_some)
    }

    /// For one that a side has forfeited by not loading.
    pub(super) fn unplayed(mut self) -> Self {
        self.errors = self.forfeits.iter().flatten().cloned().collect();
        self.award_forfeit();
        self
    }

    fn award_forfeit(&mut self) {
        self.winning_side = self.forfeits.iter().position(Option::is_none).map(|side| side + 1);
        self.outcome = self.winning_side.map_or("draw", |_| "win").into();
    }

    pub(super) fn play(mut self, setup: &Arc<Setup>, until: Tick) -> Result<Self> {
        let home = setup.players[0].team;
        let side_of: Vec<usize> = setup.players.iter().map(|player| usize::from(player.team != home)).collect();
        for side in 0..2 {
            let first = setup.players.iter().zip(&side_of).find(|(_, of)| **of == side);
            self.plans[side] = first.and_then(|(player, _)| player.style.clone().or(player.strategy.clone()));
            let commands = |added: &&Mod| added.commands.is_some_and(|slot| side_of[slot.index()] == side);
            self.commanders[side] = setup.mods.iter().find(commands).map(|added| added.name.clone());
        }
        let mut scorer = Scorer { bout: self, idle_seconds: vec![0; side_of.len()], side_of };

        let mut battle = Battle::start(setup.clone())?;
        while battle.world().outcome().is_none() && !scorer.finds_forfeit(&battle) && battle.tick() < until {
            battle.step();
            for event in battle.take_report().events {
                scorer.note(&battle.world(), &event);
            }
            if battle.tick().is_multiple_of(TICKS_PER_SECOND) {
                for (slot, _) in setup.slots().filter(|(_, player)| player.control.ai().is_some()) {
                    scorer.count_second(&battle.world(), slot.index());
                }
            }
        }

        let Scorer { mut bout, side_of, .. } = scorer;
        let outcome = battle.world().outcome().map(|outcome| outcome.winner);
        bout.outcome = outcome.map_or("unfinished", |winner| winner.map_or("draw", |_| "win")).into();
        bout.winning_side = outcome.flatten().map(|team| 1 + usize::from(team != home));
        if bout.is_forfeited() {
            bout.award_forfeit();
        }
        bout.tick = battle.tick();
        bout.is_late = battle.world().damage_factor() > 1.0;
        bout.errors =
            battle.errors().map(|(name, error)| format!("{}: {}", whose(setup, name), error.message)).collect();
        for (slot, _) in setup.slots() {
            bout.figures[side_of[slot.index()]].add(&Figures::of(&battle, slot));
        }
        Ok(bout)
    }
}

fn slot_of(script: &str) -> Option<Slot> {
    Slot::all().find(|slot| script == format!("ai{slot}"))
}

/// A script's name and, for an AI, who it is, since two may have files of one name.
fn whose(setup: &Setup, script: &str) -> String {
    let player = slot_of(script).and_then(|slot| setup.player(slot));
    player.map_or(script.into(), |player| format!("{script} ({})", player.control.label()))
}

struct Scorer {
    bout: Bout,
    /// By slot.
    side_of: Vec<usize>,
    idle_seconds: Vec<u32>,
}

impl Scorer {
    fn finds_forfeit(&mut self, battle: &Battle) -> bool {
        for (slot, error) in battle.errors().filter_map(|(script, error)| Some((slot_of(script)?, error))) {
            self.bout.forfeits[self.side_of[slot.index()]] = Some(error.message.clone());
        }
        self.bout.is_forfeited()
    }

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
