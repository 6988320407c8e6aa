//! Tests of the runtime alone, with a small stand-in for the game's API.

mod callbacks;
mod coroutines;
mod damage;
mod edits;
mod library;
mod limits;
mod random_heaps;
mod sandbox;
mod saving;
mod variables;
mod versions;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use mlua::Lua;

pub(super) use self::coroutines::programs::random as random_program;
use super::{Fault, Launch, Modules, Renumbering, ScriptState, Vm, charge};

/// The files of a script, which starts in `main.lua`.
#[derive(Clone)]
struct Script {
    files: BTreeMap<String, Arc<[u8]>>,
    patience: u32,
}

impl Modules for Script {
    fn source(&self, path: &str) -> Option<Arc<[u8]>> {
        self.files.get(path).cloned()
    }
}

fn script(main: &str) -> Script {
    // Patient, so that only the tests of the clock depend on the machine's speed.
    Script { files: BTreeMap::new(), patience: 100 }.with("main.lua", main)
}

fn api(lua: &Lua) -> mlua::Result<mlua::Table> {
    let world = lua.create_table()?;
    world.set("joint", lua.create_function(|lua, id: i64| lua.create_table_from([("id", id), ("x", 2 * id)]))?)?;
    world.set("costly", lua.create_function(|_, cost: u64| charge(cost))?)?;
    world.set("refuse", lua.create_function(|_, ()| Err::<(), _>(mlua::Error::runtime("not now")))?)?;
    world.set("crash", lua.create_function(|_, ()| -> mlua::Result<()> { panic!("on purpose") })?)?;
    world.set("options", lua.create_table_from([("shells", 3)])?)?;
    lua.create_table_from([("world", world)])
}

impl Script {
    fn with(mut self, path: &str, source: &str) -> Script {
        self.files.insert(path.to_owned(), source.as_bytes().into());
        self
    }

    /// With the limits of live play.
    fn live(self) -> Script {
        Script { patience: 1, ..self }
    }

    fn launch(&self) -> Result<Vm, Fault> {
        self.launch_with(Renumbering::default())
    }

    fn launch_with(&self, renumbering: Renumbering) -> Result<Vm, Fault> {
        let (modules, patience) = (Rc::new(self.clone()), self.patience);
        Vm::launch(Launch {
            prelude: crate::script::Prelude::NEWEST,
            main: "main.lua",
            modules,
            seed: 7,
            patience,
            api: &api,
            event_kinds: &["hit", "built"],
            renumbering,
        })
    }

    /// A VM that has started at tick 0 and played so many ticks.
    fn play(&self, ticks: u32) -> Result<Vm, Fault> {
        let mut vm = self.launch()?;
        vm.start(0)?;
        (1..=ticks).try_for_each(|tick| step(&mut vm, tick).map(drop))?;
        Ok(vm)
    }

    fn log(&self, ticks: u32) -> Vec<String> {
        self.play(ticks).unwrap().take_log()
    }

    fn fault(&self, ticks: u32) -> Fault {
        self.play(ticks).err().expect("the script fails")
    }

    /// A new VM restored from the bytes of a saved state, and its reports.
    fn restored(&self, state: &ScriptState) -> (Vm, Vec<String>) {
        let mut vm = self.launch_with(state.renumbering.clone()).unwrap();
        let reports = vm.restore(&rmp_serde::from_slice(&bytes(state)).unwrap()).unwrap();
        (vm, reports)
    }

    /// Plays beside a twin that is restored after every tick, one that is restored in place after running ahead, and
    /// one that is never even captured. Returns the log.
    fn assert_twins_agree(&self, ticks: u32) -> Vec<String> {
        let [mut live, mut twin, mut reused, mut untouched] = [(); 4].map(|()| self.play(0).unwrap());
        let mut log = live.take_log();
        untouched.take_log();
        for tick in 1..=ticks {
            let reports;
            (twin, reports) = self.restored(&twin.capture());
            assert_eq!(reports, [""; 0], "tick {tick}");
            assert_eq!(twin.variables(), live.variables(), "before tick {tick}");

            step(&mut reused, tick).unwrap();
            assert_eq!(reused.restore(&live.capture()).unwrap(), [""; 0], "tick {tick}, in place");

            let [expected, restored, rewound, uncaptured] =
                [&mut live, &mut twin, &mut reused, &mut untouched].map(|vm| (step(vm, tick).unwrap(), vm.take_log()));
            assert_eq!(restored, expected, "instructions and log at tick {tick}");
            assert_eq!(rewound, expected, "instructions and log at tick {tick}, restored in place");
            assert!(bytes(&reused.capture()) == bytes(&live.capture()), "states at tick {tick}, restored in place");
            assert_eq!(uncaptured, expected, "instructions and log at tick {tick}, never captured");
            assert!(bytes(&twin.capture()) == bytes(&live.capture()), "states at tick {tick}");
            log.extend(expected.1);
        }
        assert_eq!(untouched.capture(), live.capture());
        log
    }
}

/// One tick, with a hit on every fifth. Returns the instructions that it took.
fn step(vm: &mut Vm, tick: u32) -> Result<u64, Fault> {
    let mut instructions = 0;
    if tick.is_multiple_of(5) {
        vm.deliver(tick, "hit", BTreeMap::from([("slot", tick / 5 % 2 + 1), ("at", tick)]))?;
        instructions += vm.instructions();
    }
    vm.tick(tick)?;
    Ok(instructions + vm.instructions())
}

fn bytes(state: &ScriptState) -> Vec<u8> {
    rmp_serde::to_vec_named(state).unwrap()
}
