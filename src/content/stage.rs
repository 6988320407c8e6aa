//! What a request's battle would open with, read without running any of its scripts.

use std::sync::Arc;

use anyhow::Result;

use super::added::Missions;
use super::{Mission, Request, plans};
use crate::sim::{Art, Plan};

pub struct Stage {
    /// With the rules of its mods.
    pub mission: Mission,
    pub art: Arc<Art>,
    /// The fort that each slot starts with, if it has one that can be read.
    pub forts: Vec<Option<Plan>>,
}

impl Stage {
    pub fn of(request: &Request) -> Result<Self> {
        let missions = Missions::open(request)?;
        let (art, mission) = (Arc::new(missions.art().0), missions.main);
        let plan = |name: &String| plans::named(name, &mission, &mission.rules).ok()?;
        let forts = mission.slots.iter().map(|slot| plan(slot.plan.as_ref()?)).collect();
        Ok(Self { mission, art, forts })
    }
}
