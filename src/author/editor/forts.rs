//! The starting forts of a draft: a world that shows them, and orders in that world as edits to their plans.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use toml::Table;

use super::patch::patched;
use super::{Draft, Handle, Thing};
use crate::content::layout::plain;
use crate::content::{Files, Layout, Stage, name_device, plans, rules};
use crate::player::fort_plan::revised_plan;
use crate::sim::{Art, Giver, Id, Order, Plan, Power, Rules, Seat, Simulation, Slot, World, limits};

/// What the forts were made of when the draft could last be read, so that they stay on view while it has a mistake.
#[derive(Default)]
pub struct Yard {
    /// In which everything is free, and even a reactor can be placed, moved and sold.
    rules: Option<Arc<Rules>>,
    art: Arc<Art>,
    pub(super) forts: Vec<Option<Plan>>,
    /// The draft as it stands, if it can be read.
    stage: Option<Stage>,
}

impl Yard {
    pub fn follow(&mut self, draft: &Draft) {
        self.stage = Stage::of(&draft.request(1)).ok();
        let rules = self.stage.as_ref().map(|stage| stage.mission.rules.clone());
        if let Some(mut rules) = rules.or_else(|| self.rules.is_none().then(rules::standard)?.ok()) {
            rules.battle.free_building = true;
            for kind in &mut rules.devices {
                kind.buildable |= kind.vital;
                kind.vital = false;
            }
            self.rules = Some(Arc::new(rules));
        }
        if let Some(stage) = &self.stage {
            self.art = stage.art.clone();
            self.forts = stage.forts.clone();
        }
    }

    /// The map as far as it is sound, with as much of each fort as can be built on it. It is never stepped, so nothing
    /// sags.
    pub fn world(&self, layout: &Layout) -> Option<World> {
        let mut world = self.with_forts(self.bare_world(layout)?);
        for (slot, (_, spec)) in Slot::all().zip(&layout.slots) {
            for (name, kind) in &spec.names {
                // One that finds no device is among the draft's problems.
                let _ = name_device(&mut world, slot, name, kind);
            }
        }
        Some(world)
    }

    fn bare_world(&self, layout: &Layout) -> Option<World> {
        let mut map = layout.map();
        map.grounds.retain(|ground| ground.is_sound());
        map.regions.clear();
        map.check().ok()?;
        let seats = Vec::from_iter(layout.slots.iter().map(|(_, slot)| Seat { team: slot.team, empty: false }));
        let world = World::new(Simulation::NEWEST, self.rules.clone()?, Arc::new(map), &seats, 0);
        Some(world.with_art(self.art.clone()))
    }

    /// Without the `names` of mission.toml, which are no part of a plan.
    fn with_forts(&self, mut world: World) -> World {
        for (slot, plan) in Slot::all().take(world.forts().len()).zip(&self.forts) {
            if let Some(plan) = plan {
                // A step that fails is among the draft's problems.
                let _ = world.prebuild(Giver::Start(slot), slot, plan, None);
            }
        }
        world
    }

    /// Carries out those of a player's orders that build, as one step of undo.
    pub fn build(&self, draft: &mut Draft, slot: Slot, orders: &[Order], mirror: bool) -> Result<()> {
        use Order::{Box, Build, Convert, Move, Place, Sell, Upgrade};
        let builds = |order: &&Order| {
            matches!(
                order,
                Build { .. } | Box { .. } | Convert { .. } | Place { .. } | Sell { .. } | Upgrade { .. } | Move { .. }
            )
        };
        let orders: Vec<&Order> = orders.iter().filter(builds).collect();
        if orders.is_empty() {
            return Ok(());
        }
        let layout = draft.layout().clone();
        let sells = orders.iter().any(|order| matches!(order, Sell { .. }));
        self.revise(draft, layout, slot, mirror, sells, |world| {
            for order in orders {
                world.order(Giver::Player(slot), slot, order)?;
            }
            Ok(())
        })
    }

    /// An empty name takes the device's away. No two devices of a battle may have one name, so the slot gets a plan of
    /// its own.
    pub fn name(&self, draft: &mut Draft, slot: Slot, device: Id, name: &str) -> Result<()> {
        let world = self.world(draft.layout()).context("mend the map first")?;
        let is_taken = world.device_named(name).is_some_and(|(_, other)| other.id != device);
        ensure!(!is_taken, "another device is called {name:?}");
        let mut layout = draft.layout().clone();
        if let Some(old) = world.device(device).and_then(|(_, device)| device.name.as_ref()) {
            layout.slots[slot.index()].1.names.remove(old);
        }
        self.revise(draft, layout, slot, false, false, |world| {
            Ok(world.wield(Giver::Start(slot), Power::Name { device, name: name.into() }).map(drop)?)
        })
    }

    fn revise(
        &self,
        draft: &mut Draft,
        mut layout: Layout,
        slot: Slot,
        mirror: bool,
        sells: bool,
        change: impl FnOnce(&mut World) -> Result<()>,
    ) -> Result<()> {
        let stage = self.stage.as_ref().context("the forts cannot be changed until the map's mistake is mended")?;
        let bare = self.bare_world(&layout).context("mend the map first")?;
        let mut world = self.with_forts(bare.clone());
        let old_name = layout.slots[slot.index()].1.plan.clone();
        let old = stage.forts[slot.index()].clone();
        ensure!(old.is_some() || old_name.is_none(), "this fort's plan cannot be read; mend it, or choose another");
        let old = old.unwrap_or_default();
        if let Err(fault) = bare.clone().prebuild(Giver::Start(slot), slot, &old, None) {
            anyhow::bail!("this fort does not fit where it stands, at {fault}; move it, or choose another");
        }
        change(&mut world)?;
        let new = revised_plan(&old, &world, &bare, slot, sells)?;
        ensure!(new.steps.len() <= limits::PLAN_STEPS, "a fort has at most {} steps", limits::PLAN_STEPS);

        let has_names = new.steps.iter().any(|step| step.name.is_some());
        let twin = layout.twin(&Handle::whole(Thing::Slot(slot.index()))).filter(|_| mirror && !has_names);
        let is_with =
            |index: usize| index == slot.index() || twin.as_ref().is_some_and(|it| it.thing == Thing::Slot(index));
        let sharers = BTreeSet::from_iter(
            (0..layout.slots.len()).filter(|&index| is_with(index) && layout.slots[index].1.plan == old_name),
        );
        let name = old_name.clone().filter(|name| is_own(draft, &layout, name, &sharers));
        let name = name.unwrap_or_else(|| free_name(draft, &layout, slot));
        let source = old_name.map(|name| plans::source(&name, &stage.mission)).transpose()?.flatten();
        let keys = |plan: &Plan| plain(plan).try_into::<Table>();
        let bytes = patched(source.as_deref().unwrap_or(b"steps = []\n"), &keys(&old)?, &keys(&new)?)?;
        for index in sharers {
            let (_, spec) = &mut layout.slots[index];
            // They were drawn round the fort as it was.
            spec.strategies.retain(|_| spec.plan.as_ref() == Some(&name));
            spec.plan = Some(name.clone());
        }
        draft.edit_with(&layout, Files::from([(path_of(&name), bytes.into())]))
    }
}

fn path_of(plan: &str) -> String {
    format!("plans/{}.toml", plan.to_lowercase())
}

/// Whether a plan is a file of the draft that nothing uses but these slots, as the fort that they start with.
fn is_own(draft: &Draft, layout: &Layout, plan: &str, slots: &BTreeSet<usize>) -> bool {
    let others = layout.slots.iter().enumerate().filter(|(index, _)| !slots.contains(index));
    let strategies = layout.slots.iter().flat_map(|(_, slot)| &slot.strategies);
    let mut uses = others.filter_map(|(_, (_, slot))| slot.plan.as_ref()).chain(strategies).chain(&layout.plans);
    draft.files.contains_key(&path_of(plan)) && !uses.any(|other| other.eq_ignore_ascii_case(plan))
}

fn free_name(draft: &Draft, layout: &Layout, slot: Slot) -> String {
    let mut names = (1..).map(|count| if count == 1 { format!("fort{slot}") } else { format!("fort{slot}-{count}") });
    let is_named = |name: &String| layout.slots.iter().any(|(_, slot)| slot.plan.as_ref() == Some(name));
    let is_file = |name: &String| [&*draft.files, &draft.saved].iter().any(|files| files.contains_key(&path_of(name)));
    names.find(|name| !is_file(name) && !is_named(name)).unwrap_or_default()
}
