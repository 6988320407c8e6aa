//! A world and its scripts. Live play, playback, seeking, continuing and online play all go through
//! [`Battle::order`] and [`Battle::step`], so nothing below here can tell them apart.

mod difference;
mod encoding;
mod keyframe;
mod path;
mod prepare;
mod probe;
mod report;
mod roster;
mod runner;
mod state;
#[cfg(test)]
pub(crate) mod tests;

use std::cell::{Ref, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

pub use difference::{Difference, first_difference};
pub use keyframe::{Keyframe, hash, show_hash};
pub use path::select;
pub use prepare::{prepare, recast, reload};
pub use probe::Probe;
pub use report::{Line, Report, ScriptError};
use roster::roster;
use runner::Runner;
pub use state::world_json;

use crate::content::Setup;
use crate::script::api::{Meter, Onlooker, Refusals};
use crate::sim::{Giver, Id, Made, Order, Random, Refusal, Slot, TICKS_PER_SECOND, Tick, World};
use crate::tasks;

/// From this many struts on, keyframes come more often, so that a seek has less far to step.
const LARGE: usize = 1_200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Live,
    /// Scripts get more memory and time, so that what passed live passes again on a slower machine.
    Playback,
}

pub struct Battle {
    host: ScriptHost,
    /// Mission scripts, then AIs by slot.
    runners: Vec<Runner>,
    /// The mission's changes of AI that `runners` was made for.
    cast: Vec<(Slot, Option<String>)>,
    report: Report,
}

/// What every script of a battle shares.
struct ScriptHost {
    setup: Arc<Setup>,
    world: Rc<RefCell<World>>,
    mode: Mode,
    refusals: Rc<Refusals>,
}

impl Battle {
    /// The battle at tick 0, after every script's `on_start`.
    pub fn start(setup: Arc<Setup>) -> Result<Self> {
        Self::start_in(setup, Mode::Live)
    }

    pub fn start_in(setup: Arc<Setup>, mode: Mode) -> Result<Self> {
        let mut battle = Self::without_scripts(setup.world()?, setup, mode);
        battle.cast_scripts();
        battle.end_step();
        Ok(battle)
    }

    pub fn restore(setup: Arc<Setup>, keyframe: &Keyframe, mode: Mode) -> Result<Self> {
        let mut battle = Self::without_scripts(keyframe.world(&setup)?, setup, mode);
        battle.restore_scripts(keyframe)?;
        Ok(battle)
    }

    /// The same, where `read` takes a while: the scripts' top levels run meanwhile.
    pub fn restore_from(setup: Arc<Setup>, read: impl FnOnce() -> Result<Keyframe> + Send, mode: Mode) -> Result<Self> {
        let (keyframe, mut battle) = tasks::beside(read, || {
            let nowhere = World::new(setup.simulation, setup.rules.clone(), setup.map.clone(), &[], setup.seed);
            let mut battle = Self::without_scripts(nowhere, setup, mode);
            let roles = roster(&battle.host.setup, &[]);
            battle.runners = roles.into_iter().map(|role| Runner::launched(&battle.host, role)).collect();
            battle
        });
        battle.jump_to(&keyframe?)?;
        Ok(battle)
    }

    /// Restores a keyframe of the same Setup in place, which is quicker. After an error the battle is of no further use.
    pub fn jump_to(&mut self, keyframe: &Keyframe) -> Result<()> {
        let world = keyframe.world(&self.host.setup)?;
        self.cast = world.story().ais.clone();
        self.report = Report::default();
        self.host.world.replace(world);
        self.restore_scripts(keyframe)
    }

    fn restore_scripts(&mut self, keyframe: &Keyframe) -> Result<()> {
        let roles = roster(&self.host.setup, &self.cast);
        let mut running = std::mem::take(&mut self.runners);
        let names = keyframe.scripts.iter().map(|saved| &saved.name);
        ensure!(roles.iter().map(|role| &role.name).eq(names), "the keyframe holds other scripts than the battle has");
        for (role, saved) in roles.into_iter().zip(&keyframe.scripts) {
            let used = running.extract_if(.., |runner| runner.role.is_same_player(&role)).next();
            let (runner, lost) = Runner::restore(&self.host, role, saved, used)?;
            if let Some(lost) = lost.first() {
                bail!("the keyframe does not fit the script {}: {lost}", saved.name);
            }
            self.runners.push(runner);
        }
        Ok(())
    }

    fn without_scripts(world: World, setup: Arc<Setup>, mode: Mode) -> Self {
        let cast = world.story().ais.clone();
        let host = ScriptHost { setup, world: Rc::new(RefCell::new(world)), mode, refusals: Rc::default() };
        Self { host, runners: Vec::new(), cast, report: Report::default() }
    }

    /// Goes on with other players or other sources, and returns what could not be carried into edited scripts.
    /// The caller records an anchor. After an error the battle is as it was.
    pub fn adopt(&mut self, setup: Arc<Setup>) -> Result<Vec<String>> {
        ensure!(setup.simulation == self.setup().simulation, "a battle keeps the simulation that it began under");
        let keyframe = self.capture();
        let mut world = keyframe.world(&setup)?;
        for (slot, player) in setup.slots() {
            let before = self.host.setup.player(slot);
            if before.is_none_or(|before| before.control != player.control) {
                world.forget_ai(slot);
            }
            if before.is_none_or(|before| (&before.control, &before.name) != (&player.control, &player.name)) {
                world.release_all(slot);
            }
        }
        let mut next = Self::without_scripts(world, setup, self.host.mode);
        let mut losses = Vec::new();
        let mut reloaded = Vec::new();
        for role in roster(&next.host.setup, &next.cast) {
            let mut before = self.runners.iter().zip(&keyframe.scripts);
            let Some((runner, saved)) = before.find(|(runner, _)| runner.role.is_same_player(&role)) else { continue };
            let name = &saved.name;
            let is_edited = runner.role.program != role.program;
            let went_on = match is_edited {
                true => runner.carry(&next.host, role, saved)?,
                false => Some(Runner::restore(&next.host, role, saved, None)?),
            };
            let Some((runner, lost)) = went_on else {
                losses.push(format!(
                    "{name}: it had no state left to carry over, so it starts anew, and on_start runs again"
                ));
                continue;
            };
            losses.extend(lost.into_iter().map(|lost| format!("{name}: {lost}")));
            reloaded.extend(is_edited.then_some(next.runners.len()));
            next.runners.push(runner);
        }
        next.report = std::mem::take(&mut self.report);
        *self = next;
        if self.world().outcome().is_some() {
            self.cast_scripts();
            return Ok(losses);
        }
        for place in reloaded {
            self.runners[place].reload(&self.host, &mut self.report);
        }
        self.cast_scripts();
        self.end_step();
        Ok(losses)
    }

    /// The names of the scripts that would have other code in another Setup.
    pub fn edited_in(&self, setup: &Setup) -> Vec<String> {
        let runs = |role: &roster::Role| {
            self.runners.iter().any(|runner| runner.role.name == role.name && runner.role.program == role.program)
        };
        roster(setup, &self.cast).into_iter().filter(|role| !runs(role)).map(|role| role.name).collect()
    }

    /// The earliest tick on which a coroutine entered a function that it is finishing in code from before an edit.
    pub fn old_code_since(&mut self) -> Option<Tick> {
        self.capture().scripts.into_iter().filter_map(|saved| saved.state?.old_code_since()).min()
    }

    /// A human's order, between ticks. A refused one also changes the battle, so a record needs them all.
    pub fn order(&mut self, slot: Slot, order: &Order) -> Result<Made, Refusal> {
        self.host.world.borrow_mut().order(Giver::Player(slot), slot, order)
    }

    /// Goes on by one tick, unless the battle is over.
    pub fn step(&mut self) {
        if self.world().outcome().is_some() {
            return;
        }
        self.host.world.borrow_mut().step();
        let events = self.host.world.borrow_mut().take_events();
        for runner in &mut self.runners {
            runner.step(&self.host, &events, &mut self.report);
        }
        self.report.events.extend(events);
        self.end_step();
    }

    fn end_step(&mut self) {
        if self.world().story().ais != self.cast {
            self.cast_scripts();
        }
        let Some(outcome) = self.world().outcome().cloned() else { return };
        for runner in &mut self.runners {
            runner.finish(&self.host, &outcome, &mut self.report);
        }
        self.report.events.extend(self.host.world.borrow_mut().take_events());
    }

    /// Starts each script that should be running and is not, and drops each that should not be.
    fn cast_scripts(&mut self) {
        let cast = self.world().story().ais.clone();
        let mut running = std::mem::take(&mut self.runners);
        let roles = roster(&self.host.setup, &cast);
        let goes_on = |name: &str| {
            let mut named = running.iter().filter(|runner| runner.role.name == name);
            named.any(|runner| roles.iter().any(|role| role.is_same_player(&runner.role)))
        };
        self.host.world.borrow_mut().forget_sketches(|script| !goes_on(script));
        for role in roles {
            let kept = running.iter().position(|runner| runner.role.is_same_player(&role));
            let runner =
                kept.map_or_else(|| Runner::start(&self.host, role, &mut self.report), |kept| running.remove(kept));
            self.runners.push(runner);
        }
        self.cast = cast;
    }

    /// What has happened since the last call. It grows until it is taken.
    pub fn take_report(&mut self) -> Report {
        std::mem::take(&mut self.report)
    }

    /// Adds what another machine's battle reported.
    pub fn report(&mut self, lines: Vec<Line>) {
        self.report.lines.extend(lines);
    }

    /// Stops the script that keeps the most, and discards its state, because of `why`. False if none has a state.
    /// The caller records an anchor.
    pub fn stop_largest_script(&mut self, why: &str) -> bool {
        let Some((place, _)) = self.capture().largest_script() else { return false };
        self.runners[place].stop_for_size(&self.host, why, &mut self.report);
        true
    }

    /// Whether a script has been stopped for memory or time since the last call, which playback cannot work out.
    pub fn needs_anchor(&mut self) -> bool {
        self.runners.iter_mut().map(Runner::take_surprise).filter(|&surprised| surprised).count() > 0
    }

    /// The scripts that have stopped, by name.
    pub fn errors(&self) -> impl Iterator<Item = (&str, &ScriptError)> {
        self.runners.iter().filter_map(|runner| Some((runner.role.name.as_str(), runner.error()?)))
    }

    /// What a slot's AI has used. Without a contest's limits, it counts only from the last restore.
    pub fn meter(&self, slot: Slot) -> Option<Meter> {
        self.runners.iter().find(|runner| runner.role.slot == Some(slot)).map(Runner::meter)
    }

    pub fn capture(&mut self) -> Keyframe {
        let scripts = self.runners.iter_mut().map(|runner| runner.capture(self.host.setup.contest)).collect();
        Keyframe::new(self.world().clone(), scripts)
    }

    /// The hash of everything in a keyframe.
    pub fn hash(&mut self) -> u64 {
        hash(&self.capture().encode())
    }

    /// The cheaper hash that is kept each second.
    pub fn world_hash(&self) -> u64 {
        hash(&encoding::encode(&*self.world()))
    }

    pub fn is_large(&self) -> bool {
        self.world().size() >= LARGE
    }

    pub fn keyframe_due(&self) -> bool {
        let seconds = if self.is_large() { 3 } else { 10 };
        self.tick().is_multiple_of(seconds * TICKS_PER_SECOND)
    }

    /// Gives the world and every script a fresh random stream, so that the battle goes on another way.
    pub fn reseed(&mut self, seed: u64) {
        self.host.world.borrow_mut().reseed(seed);
        for runner in &mut self.runners {
            runner.reseed(Random::seed_for(seed, &runner.role.name));
        }
    }

    /// Takes away the rounds that a weapon is about to fire, to learn what they were worth.
    pub fn withhold(&mut self, weapon: Id) {
        self.host.world.borrow_mut().withhold(weapon);
    }

    pub fn tick(&self) -> Tick {
        self.world().tick()
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.host.world.borrow()
    }

    /// The Lua API over this battle's world, for a test. It serves until the battle adopts another Setup.
    pub fn onlooker(&self) -> Onlooker {
        Onlooker::new(self.host.setup.clone(), self.host.world.clone())
    }

    /// The world, for a caller that cannot keep the battle borrowed while it looks. Never change it through this.
    pub fn shared_world(&self) -> Rc<RefCell<World>> {
        self.host.world.clone()
    }

    pub fn setup(&self) -> &Arc<Setup> {
        &self.host.setup
    }
}
