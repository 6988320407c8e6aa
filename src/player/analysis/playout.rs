//! Playing one moment on many times.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::sample::Estimate;
use super::{Chance, Evaluation, Monitor};
use crate::battle::{self, Battle, Keyframe, Mode};
use crate::content::{Setup, Who};
use crate::record::{Playback, Record};
use crate::sim::{Random, TICKS_PER_SECOND, Team, Tick};
use crate::tasks;

/// How a battle's playouts are run and scored.
pub struct Method {
    pub evaluation: Evaluation,
    pub teams: Vec<Team>,
    /// A script can end the battle by a rule of its own, of which the evaluation knows nothing.
    has_own_rule: bool,
    seed: u64,
}

impl Method {
    pub fn of(setup: &Setup) -> Result<Self> {
        let decides = |source: &[u8]| {
            [".win", ".lose", ".draw"].iter().any(|call| String::from_utf8_lossy(source).contains(call))
        };
        let has_own_rule =
            setup.scripts.iter().flat_map(|script| script.program.files.values()).any(|source| decides(source));
        ensure!(
            has_own_rule || setup.rules.battle.reactors_decide,
            "nobody can win this battle, so there is nothing to analyse"
        );
        let mut teams: Vec<Team> =
            Team::all().filter(|&team| setup.players.iter().any(|player| player.team == team)).collect();
        if let [alone] = teams[..] {
            // `mission.lose` gives the win to the first other team, even one that has no fort.
            teams = Team::all().filter(|&team| team != alone).take(1).chain([alone]).collect();
            teams.sort();
        }
        Ok(Self { evaluation: Evaluation::shipped()?, teams, has_own_rule, seed: setup.seed })
    }

    /// How long a playout runs before it is scored, if it has not ended.
    pub fn horizon(&self) -> Tick {
        TICKS_PER_SECOND * if self.has_own_rule { 600 } else { 20 }
    }

    /// For each moment.
    pub fn playouts(&self) -> usize {
        if self.has_own_rule { 8 } else { 24 }
    }

    pub fn describe(&self) -> String {
        let (playouts, seconds) = (self.playouts(), self.horizon() / TICKS_PER_SECOND);
        let scoring = if self.has_own_rule {
            format!(
                "to the end, since the mission has its own rule for winning; any still going after {} minutes is scored by an evaluation that does not know that rule",
                seconds / 60
            )
        } else {
            format!("for {seconds} s and scored by a fitted evaluation")
        };
        format!(
            "Each moment is played on {playouts} times {scoring}. Each playout has fresh luck, the normal AI stands in for people, and the mission keeps running."
        )
    }

    /// Brings every moment up to `count` playouts, on all cores. Playout number N has the same luck at each moment.
    pub async fn sample(&self, moments: &mut [Position], count: usize, monitor: &Monitor) -> Result<()> {
        let wanted: Vec<(usize, usize)> = moments
            .iter()
            .enumerate()
            .flat_map(|(place, moment)| (moment.scores.len()..count).map(move |number| (place, number)))
            .collect();
        let scores =
            tasks::each(&wanted, async |&(place, number)| self.play(&moments[place], number, monitor).await).await?;
        for ((place, _), score) in wanted.into_iter().zip(scores) {
            moments[place].scores.push(score);
        }
        Ok(())
    }

    async fn play(&self, moment: &Position, number: usize, monitor: &Monitor) -> Result<Vec<f64>> {
        let mut battle = Battle::restore(moment.setup.clone(), &moment.keyframe, Mode::Playback)?;
        battle.reseed(Random::seed_for(self.seed, &format!("playout {number}")));
        while battle.tick() < moment.until && battle.world().outcome().is_none() {
            monitor.go_on().await?;
            battle.step();
            battle.take_report();
        }
        monitor.count_playout();
        Ok(self.evaluation.chances(&battle.world(), &self.teams))
    }
}

/// A moment of the battle, with AIs in place of people, and what its playouts have given.
pub struct Position {
    setup: Arc<Setup>,
    keyframe: Keyframe,
    /// When its playouts are scored.
    pub until: Tick,
    /// By playout, then by team.
    pub scores: Vec<Vec<f64>>,
}

impl Position {
    pub async fn at(record: &Arc<Record>, tick: Tick, method: &Method) -> Result<Self> {
        Self::of(Playback::reach(record.clone(), tick).await?.battle_mut(), method)
    }

    /// It takes the battle's people out of it.
    pub fn of(battle: &mut Battle, method: &Method) -> Result<Self> {
        let stand_ins: Vec<_> = battle.setup().humans().map(|slot| (slot, Who::Ai("normal".into()))).collect();
        if !stand_ins.is_empty() {
            battle.adopt(Arc::new(battle::recast(battle.setup(), &stand_ins)?))?;
        }
        let until = battle.tick() + method.horizon();
        Ok(Self { setup: battle.setup().clone(), keyframe: battle.capture(), until, scores: Vec::new() })
    }

    pub fn tick(&self) -> Tick {
        self.keyframe.tick()
    }

    /// For the team at this place in the method's list.
    pub fn estimate(&self, team: usize) -> Estimate {
        Estimate::of(self.scores.iter().map(|score| score[team]))
    }

    /// What that team has gained since another moment, comparing playouts that had the same luck.
    pub fn gain_since(&self, before: &Self, team: usize) -> Estimate {
        Estimate::of(self.scores.iter().zip(&before.scores).map(|(now, then)| now[team] - then[team]))
    }

    pub fn chance(&self, method: &Method) -> Chance {
        let by_team = |part: fn(Estimate) -> f64| {
            method.teams.iter().enumerate().map(|(place, &team)| (team, part(self.estimate(place)))).collect()
        };
        Chance {
            tick: self.tick(),
            teams: by_team(|estimate| estimate.mean),
            errors: by_team(|estimate| estimate.error),
            playouts: self.scores.len(),
        }
    }
}
