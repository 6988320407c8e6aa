//! The battles that are measured. Tests borrow them too.

use std::sync::Arc;

use anyhow::Result;

use crate::battle;
use crate::content::{Edition, Request, Setup, Who};
use crate::record::Record;
use crate::sim::{Ground, Map, Plan, Rect, Simulation, Site, Slot, Step, TICKS_PER_SECOND, Tick, Vec2};

/// The share codes of two whole battles between `normal` AIs on seed 1, made by the first release.
pub(super) const FIRST_DUEL: &str = include_str!("duel.txt");
pub(super) const FIRST_SIEGE: &str = include_str!("siege.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scenario {
    /// Two AIs that grow their forts.
    Duel,
    /// Eight AIs in prebuilt forts of about 500 struts.
    Large,
    /// Ten times `Large`.
    Huge,
    /// `Duel` under the present rules, with six mods in use.
    Mods,
}

impl Scenario {
    /// How long each is played.
    pub const TICKS: Tick = 600 * TICKS_PER_SECOND;

    /// One value for a duel, and another for the larger scenarios.
    pub fn pick<T>(self, duel: T, large: T) -> T {
        if matches!(self, Scenario::Duel | Scenario::Mods) { duel } else { large }
    }

    /// All but `Mods` have the first release's rules, simulation and AI, so every release plays the same battle.
    pub fn setup(self) -> Result<Arc<Setup>> {
        let mut setup = endless(match self {
            Scenario::Mods => battle::prepare(&super::mods::add_to(duel(1), tempfile::tempdir()?.path())?)?,
            _ => Setup::clone(Record::from_share_code(self.pick(FIRST_DUEL, FIRST_SIEGE))?.setup()),
        });
        match self {
            Scenario::Duel | Scenario::Mods => {}
            Scenario::Large => fill(&mut setup, 12, 13),
            Scenario::Huge => fill(&mut setup, 26, 63),
        }
        Ok(Arc::new(setup))
    }
}

/// Between two `normal` AIs.
pub(super) fn duel(seed: u64) -> Request {
    let slots = Slot::all().take(2).map(|slot| (slot, Who::Ai("normal".into()))).collect();
    Request { slots, ..Request::new("duel", seed) }
}

/// No reactor can be destroyed, so that the fight lasts as long as it is measured.
pub(super) fn endless(mut setup: Setup) -> Setup {
    let rules = Arc::make_mut(&mut setup.rules);
    rules.battle.reactors_decide = false;
    rules.battle.rise_per_minute = 0.0;
    for reactor in rules.devices.iter_mut().filter(|kind| kind.vital) {
        reactor.takes = Default::default();
    }
    setup
}

/// With today's scripts, but the first edition and simulation: under another, a fort may fall sooner or later, and
/// leave less or more to do.
pub(super) fn prepare(request: Request) -> Result<Setup> {
    let setup = battle::prepare(&Request { edition: Some(Edition::FIRST), ..request })?;
    Ok(Setup { simulation: Simulation::FIRST, ..setup })
}

/// Puts a block of braced cells in every slot, on level ground, for its AI to keep standing and fight from.
fn fill(setup: &mut Setup, columns: i32, rows: i32) {
    let (width, height) = (columns as f32 * 2.0, rows as f32 * 2.0);
    let site = |slot: Slot| {
        let (side, rank) = (if slot.index() < 4 { -1.0 } else { 1.0 }, (slot.index() % 4) as f32);
        let origin = Vec2::X * side * (14.0 + width + rank * (width + 8.0));
        let zone = Rect::between(
            origin + Vec2::new(side * 3.5, -1.0),
            origin + Vec2::new(-side * (width + 3.0), height + 8.0),
        );
        Site { origin, faces_left: side > 0.0, zone }
    };
    let mut map = Map::default();
    map.sites = Slot::all().map(site).collect();
    map.ore = map.sites.iter().map(|site| site.origin - site.mirror(Vec2::X * 2.5)).collect();
    let reach = map.sites[7].zone.max.x;
    let points = [(-reach, 0.0), (reach, 0.0), (reach, -20.0), (-reach, -20.0)].map(Vec2::from).into();
    map.grounds = vec![Ground { points, buildable: true }];
    (map.bounds, map.palette) =
        (Rect::between(Vec2::new(-reach, -15.0), Vec2::new(reach, height + 50.0)), "dusk".into());
    setup.map = Arc::new(map);
    setup.plans = [("block".into(), Arc::new(block(columns, rows)))].into();
    for player in &mut setup.players {
        (player.fort, player.strategy) = (Some("block".into()), Some("block".into()));
    }
}

fn block(columns: i32, rows: i32) -> Plan {
    let label = |(column, row): (i32, i32)| Some(format!("{column},{row}"));
    let strut = |material: &str, from, to, offset: Option<Vec2>| Step {
        strut: Some(material.into()),
        from: label(from),
        to: label(to),
        offset,
        ..Step::default()
    };
    let mut steps = vec![Step { joint: label((0, 0)), at: Some(Vec2::ZERO), ..Step::default() }];
    steps.extend((0..columns).map(|column| strut("timber", (column, 0), (column + 1, 0), Some(Vec2::X * 2.0))));
    for (column, row) in (0..rows).flat_map(|row| (0..=columns).map(move |column| (column, row))) {
        let wall = if column == columns { "door" } else { "timber" };
        steps.push(strut(wall, (column, row), (column, row + 1), Some(Vec2::Y * 2.0)));
        if column > 0 {
            steps.push(strut("timber", (column - 1, row + 1), (column, row + 1), None));
            steps.push(strut("backing", (column - 1, row), (column, row + 1), None));
        }
    }
    let device = |kind: &str, column, row| Step {
        device: Some(kind.into()),
        strut: None,
        ..strut("", (column, row), (column + 1, row), None)
    };
    let vitals = [("reactor", 1), ("workshop", 3), ("factory", 4), ("battery", 6), ("store", 7)];
    steps.extend(vitals.map(|(kind, column)| device(kind, column, 0)));
    let roof = ["turbine", "mortar", "missiles", "mortar", "flak", "machine_gun"].into_iter().cycle();
    steps.extend((0..columns).step_by(2).zip(roof).map(|(column, kind)| device(kind, column, rows)));
    let front = ["cannon", "sniper", "laser", "machine_gun"].into_iter().cycle();
    steps.extend((2..rows).step_by(3).zip(front).map(|(row, kind)| device(kind, columns - 1, row)));
    steps.push(Step { device: Some("mine".into()), at: Some(Vec2::ZERO), ..Step::default() });
    Plan { title: "Block".into(), about: String::new(), steps }
}
