//! The whole world at one tick, and the step to the next.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::combat::Blast;
use super::truss::Scratch;
use super::{
    Art, Blame, Button, Change, Cloud, Device, Drawing, Earthwork, Event, Fort, Giver, Id, Joint, Map, Modifier,
    Outcome, Projectile, Random, Resources, Rules, Simulation, Site, Slot, Solver, Story, Strut, TICKS_PER_SECOND,
    Team, Tick, What, is_default,
};

/// How one of the map's sites is used in this battle.
#[derive(Clone, Copy, Debug)]
pub struct Seat {
    pub team: Team,
    pub empty: bool,
}

/// The saved form leaves out the simulation, the rules and the map, which the Setup holds: see [`World::revive`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct World {
    #[serde(skip)]
    pub(super) simulation: Simulation,
    /// The Setup's.
    #[serde(skip)]
    pub(super) first_rules: Arc<Rules>,
    #[serde(skip)]
    pub(super) first_map: Arc<Map>,
    /// With the `modifiers` that hold for everyone. Each fort has its own.
    #[serde(skip)]
    pub(super) rules: Arc<Rules>,
    /// With the `earthworks`.
    #[serde(skip)]
    pub(super) map: Arc<Map>,
    #[serde(skip)]
    art: Arc<Art>,
    #[serde(skip)]
    pub(super) scratch: Scratch,
    pub(super) tick: Tick,
    pub(super) random: Random,
    pub(super) forts: Vec<Fort>,
    pub(super) projectiles: Vec<Projectile>,
    /// Explosions that go off in the next step.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) blasts: Vec<Blast>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) clouds: Vec<Cloud>,
    /// By giver.
    pub(super) orders: Vec<OrderCount>,
    /// Raised, and not yet taken.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) events: Vec<Event>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) story: Story,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) buttons: Vec<Button>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) drawings: Vec<Drawing>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) modifiers: Vec<Modifier>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) earthworks: Vec<Earthwork>,
    /// When the last team standing wins, unless it too has fallen by then.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) ends: Option<Tick>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct OrderCount {
    #[serde(skip_serializing_if = "is_default")]
    pub total: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub this_second: u32,
    /// In this second.
    #[serde(skip_serializing_if = "is_default")]
    pub touches: u32,
}

impl World {
    /// Bare ground, with a seat for each of the map's sites. The rules and the map must have passed their checks.
    pub fn new(simulation: Simulation, rules: Arc<Rules>, map: Arc<Map>, seats: &[Seat], seed: u64) -> Self {
        let stock = Resources { metal: rules.start.metal, energy: rules.start.energy };
        let workable = Rules::workable(rules.clone(), simulation);
        let story = Story { countdown: workable.time_to_hold(), ..Story::default() };
        let fort = |(slot, seat): (Slot, &Seat)| {
            let mut fort = Fort::new(simulation, workable.clone(), slot, seat.team, stock);
            fort.out = seat.empty;
            fort
        };
        Self {
            forts: Slot::all().zip(seats).take(map.sites.len()).map(fort).collect(),
            simulation,
            first_rules: rules,
            first_map: map.clone(),
            rules: workable,
            map,
            art: Arc::default(),
            scratch: Scratch::default(),
            tick: 0,
            random: Random::new(seed, "world"),
            projectiles: Vec::new(),
            blasts: Vec::new(),
            clouds: Vec::new(),
            orders: vec![OrderCount::default(); Giver::COUNT],
            events: Vec::new(),
            story,
            buttons: Vec::new(),
            drawings: Vec::new(),
            modifiers: Vec::new(),
            earthworks: Vec::new(),
            ends: None,
            outcome: None,
        }
    }

    pub fn step(&mut self) {
        self.tick += 1;
        if self.tick.is_multiple_of(TICKS_PER_SECOND) {
            for count in &mut self.orders {
                *count = OrderCount { total: count.total, ..OrderCount::default() };
            }
            self.measure_wind();
        }
        self.keep_up();
        self.work_queues();
        self.thin_smoke();
        self.haul();
        self.burn();
        self.work_guns();
        self.fly_projectiles();
        self.set_off_blasts();
        let overloaded = self.solve_trusses(Solver::Simd);
        self.break_struts(&overloaded);
        self.drop_loose_parts();
        self.drop_dangling_struts();
        self.ride_floors();
        self.drop_devices();
        self.story.message.take_if(|message| message.until.is_some_and(|until| until <= self.tick));
        self.clear_drawings();
        self.judge();
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn with_art(self, art: Arc<Art>) -> Self {
        Self { art, ..self }
    }

    pub fn art(&self) -> &Arc<Art> {
        &self.art
    }

    /// Those that hold for everyone. Whatever belongs to a slot goes by [`Fort::rules`].
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    pub fn forts(&self) -> &[Fort] {
        &self.forts
    }

    pub fn fort(&self, slot: Slot) -> Option<&Fort> {
        self.forts.get(slot.index())
    }

    pub fn site(&self, fort: &Fort) -> &Site {
        &self.map.sites[fort.slot.index()]
    }

    pub fn projectiles(&self) -> &[Projectile] {
        &self.projectiles
    }

    pub fn projectile(&self, id: Id) -> Option<&Projectile> {
        self.projectiles.iter().find(|shot| shot.id == id)
    }

    pub fn story(&self) -> &Story {
        &self.story
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// The number of struts, which is what a step's cost grows with.
    pub fn size(&self) -> usize {
        self.forts.iter().map(|fort| fort.struts.len()).sum()
    }

    pub fn joint(&self, id: Id) -> Option<(&Fort, &Joint)> {
        self.forts.iter().find_map(|fort| Some((fort, fort.joint(id)?)))
    }

    pub fn strut(&self, id: Id) -> Option<(&Fort, &Strut)> {
        self.forts.iter().find_map(|fort| Some((fort, fort.strut(id)?)))
    }

    pub fn device(&self, id: Id) -> Option<(&Fort, &Device)> {
        self.forts.iter().find_map(|fort| Some((fort, fort.device(id)?)))
    }

    /// The places of its fort and of itself.
    pub(super) fn find_strut(&self, id: Id) -> Option<(usize, usize)> {
        self.forts.iter().enumerate().find_map(|(place, fort)| Some((place, fort.strut_index(id)?)))
    }

    pub(super) fn find_device(&self, id: Id) -> Option<(usize, usize)> {
        self.forts.iter().enumerate().find_map(|(place, fort)| Some((place, fort.device_index(id)?)))
    }

    pub fn device_named(&self, name: &str) -> Option<(&Fort, &Device)> {
        let named = |device: &&Device| device.name.as_deref() == Some(name);
        self.forts.iter().find_map(|fort| Some((fort, fort.devices.iter().find(named)?)))
    }

    /// The material of a strut, or the type of a device.
    pub fn what(&self, id: Id) -> Option<What> {
        let material = self.strut(id).map(|(_, strut)| What::Material(strut.material));
        material.or_else(|| self.device(id).map(|(_, device)| What::Device(device.kind)))
    }

    /// The id that the giver's next order will give to the first thing it makes.
    pub fn next_id(&self, giver: Giver) -> Id {
        Id::first(giver, self.orders[giver.index()].total.saturating_add(1))
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Starts the random stream afresh, so that the battle goes on another way.
    pub fn reseed(&mut self, seed: u64) {
        self.random = Random::new(seed, "world");
    }

    pub(super) fn raise(&mut self, event: Event) {
        self.events.push(Event { tick: self.tick, ..event });
    }

    /// What an event says of a shot. A beam has no id.
    pub(super) fn shot_id(&self, id: Id) -> Option<Id> {
        (id != Id::default() && self.simulation.has(Change::EventsNameShots)).then_some(id)
    }

    pub(super) fn take_id(&mut self, giver: Giver) -> Id {
        let id = self.next_id(giver);
        let count = &mut self.orders[giver.index()];
        count.total = count.total.saturating_add(1);
        id
    }

    /// Whether the culprit is against this fort. A mission's own shots are against everyone.
    pub(super) fn is_foe(&self, blame: Blame, fort: &Fort) -> bool {
        blame.by.and_then(|by| self.fort(by)).is_none_or(|by| by.team != fort.team)
    }
}
