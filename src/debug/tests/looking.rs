//! Looking changes nothing.

use super::{TANGLE, record};
use crate::debug::Profile;
use crate::debug::replayer::Replayer;
use crate::record::Playback;
use crate::script::watch::{self, Position, Sight, Sort, Subject, Wanted, Watcher};
use crate::sim::Slot;

/// Each would leave a trace if it were let, and gives what follows it.
const MEDDLING: [(&str, &str); 14] = [
    ("data.x = 1; data.list = nil; global = {} return data.x", "1"),
    ("table.insert(data, 1) rawset(data, 'y', 2) table.move({ 5, 6 }, 1, 2, 1, data) return data[2]", "6"),
    ("setmetatable(data, { __index = _G }) return data.math == math", "true"),
    ("getmetatable('').__index = nil string.rep = nil", "nil"),
    ("math.random() < 1 and math.randomseed(4)", "4"),
    ("tostring(data) ~= tostring({}) and tostring(print) ~= ''", "true"),
    ("log('meddled')", "nil"),
    ("timer.after(0, error) and events.on('tick', error) > 0", "true"),
    ("require('task').spawn(function() require('task').wait(1) error() end)", "thread"),
    ("pcall(coroutine.wrap(function() data.z = 1 error(data) end))", "false"),
    ("select(2, pcall(mission and mission.lose or fort.skip)):match('cannot change')", "cannot change"),
    ("world.part(world.devices { kind = 'reactor' }[1].id) ~= 0", "true"),
    ("fort and fort.check('place', 'mine', { 0, 50 }) or 0", "0"),
    ("#('x'):rep(20000)", "20000"),
];

/// Wants everything, and runs an expression at every so many events.
#[derive(Default)]
struct Meddler {
    events: usize,
    charges: Vec<u64>,
    is_idle: bool,
}

impl Watcher for Meddler {
    fn begin(&mut self, _: &Subject, _: Position) -> Wanted {
        let all = [Sort::Line, Sort::Switch, Sort::Write, Sort::Local, Sort::Error];
        Wanted { is_numbered: true, ..Wanted::of(if self.is_idle { &[] } else { &all }) }
    }

    fn see(&mut self, sight: &Sight) {
        self.events += 1;
        let is_mission = sight.look.subject.name() == "mission";
        if !is_mission && !self.events.is_multiple_of(101) {
            return;
        }
        let (expression, value) = MEDDLING[self.events % MEDDLING.len()];
        if is_mission || !expression.contains("task") {
            assert_eq!(sight.look.word(expression).unwrap(), value, "{expression}");
        }
        if is_mission && sight.line().is_some() && sight.look.stack()[0].file == "mission.lua" {
            assert_eq!(sight.look.word("Money + 1 == 0").ok(), None);
            assert_eq!(sight.look.word("worker and tail(3)").unwrap(), "3");
            assert!(sight.look.word("numbers()").unwrap_err().to_string().contains("cannot resume"));
        }
    }

    fn end(&mut self, instructions: u64) {
        self.charges.push(instructions);
    }
}

#[test]
fn neither_watching_nor_expressions_alter_a_hash_a_count_or_the_log() {
    let record = record(TANGLE, 620);
    let [mut plain, mut idle, mut meddled] = [(); 3].map(|()| Playback::new(record.clone()).unwrap());
    let (mut counter, mut meddler) = (Meddler { is_idle: true, ..Meddler::default() }, Meddler::default());
    for tick in 1..=record.end() {
        plain.step().unwrap();
        watch::watching(tick, &mut counter, || idle.step().unwrap());
        watch::watching(tick, &mut meddler, || meddled.step().unwrap());
        assert_eq!(meddled.take_report(), plain.take_report());
        assert!(tick % 20 > 0 || meddled.hash() == plain.hash(), "tick {tick}");
    }
    assert!(meddler.events > 100_000 && meddler.charges == counter.charges);
    assert_eq!(meddled.battle().meter(Slot::FIRST), plain.battle().meter(Slot::FIRST));
    assert_eq!(meddled.take_warnings(), [""; 0]);
}

/// At each line, spends all the instructions that a callback may.
struct Dawdler;

impl Watcher for Dawdler {
    fn begin(&mut self, script: &Subject, _: Position) -> Wanted {
        Wanted::of(if script.name() == "mission" { &[Sort::Line] } else { &[] })
    }

    fn see(&mut self, sight: &Sight) {
        assert!(sight.look.word("while true do end").unwrap_err().is_overrun);
    }
}

#[test]
fn what_an_expression_spends_is_not_the_scripts() {
    let record = record("function on_tick()\n  for i = 1, 6 do\n    data.i = i\n  end\nend", 2);
    let mut replayer = Replayer::new(record.clone()).unwrap();
    assert_eq!(replayer.play(1, &mut Dawdler).unwrap(), []);
    assert_eq!(replayer.playback().hash(), Playback::at(record, 1).unwrap().hash());
}

#[test]
fn a_profile_adds_up_to_what_the_scripts_were_charged() {
    let record = record(TANGLE, 300);
    let mut playback = Playback::new(record.clone()).unwrap();
    playback.step_to(300).unwrap();
    let charged = playback.battle().meter(Slot::FIRST).unwrap().instructions;
    let profile = Profile::of(record, 1..=300, &|| ()).unwrap();
    let of_ai = || profile.stacks.iter().filter(|stack| profile.scripts[stack.script] == "ai1");
    let counted: u64 = of_ai().map(|stack| stack.instructions()).sum();
    // Each stack's share is rounded down.
    assert!(charged > 50_000 && (counted..counted + of_ai().count() as u64).contains(&charged), "{counted} {charged}");
}
