//! Turns a saved world, which may come from a stranger, back into one that is safe to step.

use std::sync::Arc;

use super::map::FAR;
use super::{
    Blame, Condition, Device, DeviceTypeId, Event, EventKind, Fort, Giver, Id, Map, MaterialId, Modifier, Mount,
    Projectile, Rules, Simulation, Slot, Strut, Tick, Vec2, What, World, limits,
};

/// No timer or tick is above this, so that adding two of them cannot overflow.
const LONGEST: Tick = 1 << 30;

type Verdict = Result<(), String>;

fn require(holds: bool, what: &str) -> Verdict {
    if holds { Ok(()) } else { Err(format!("the saved world has {what}")) }
}

fn sane(points: impl IntoIterator<Item = Vec2>) -> Verdict {
    let near = |point: Vec2| point.abs().cmple(Vec2::splat(2.0 * FAR)).all();
    require(points.into_iter().all(near), "a position or speed that is out of range")
}

fn amounts(amounts: impl IntoIterator<Item = f32>) -> Verdict {
    require(amounts.into_iter().all(|amount| (0.0..1e30).contains(&amount)), "an amount that is out of range")
}

impl World {
    /// Gives a deserialised world what its Setup holds, checks every index, id and number, and rebuilds its caches.
    pub fn revive(mut self, simulation: Simulation, rules: Arc<Rules>, map: Arc<Map>) -> Result<Self, String> {
        self.simulation = simulation;
        self.first_rules = rules;
        self.first_map = map;
        self.map = self.reshaped(&self.earthworks).map_err(|_| "the saved world has impossible ground")?;
        require(self.tick < LONGEST, "a tick that is out of range")?;
        require(self.forts.len() == self.map.sites.len(), "another number of forts than its map")?;
        self.revive_rules()?;
        self.check_shown()?;
        require(self.orders.len() == Giver::COUNT, "a damaged count of orders")?;
        require(self.projectiles.len() <= limits::PROJECTILES, "more projectiles than the limit")?;
        require(
            self.blasts.len() <= limits::PROJECTILES + limits::LIST_ITEMS + limits::SLOTS * limits::DEVICES_PER_FORT,
            "too many blasts",
        )?;
        require(self.clouds.len() <= limits::CLOUDS, "more clouds than the limit")?;
        for cloud in &self.clouds {
            sane([cloud.at]).and(require((0.0..=50.0).contains(&cloud.radius), "an impossible cloud"))?;
        }
        require(self.story.objectives.len() <= limits::LIST_ITEMS, "more objectives than the limit")?;
        require(self.story.earlier_questions.len() <= limits::SLOTS, "more questions than the limit")?;
        for (fort, slot) in self.forts.iter().zip(Slot::all()) {
            require(fort.slot == slot, "forts out of order")?;
            self.check_fort(fort)?;
        }
        self.check_ids()?;
        self.projectiles.iter().try_for_each(|shot| self.check_projectile(shot))?;
        self.events.iter().try_for_each(|event| self.check_event(event))?;
        for blast in &self.blasts {
            match (blast.kind, &blast.burst) {
                (Some(kind), None) => self.check_type(kind, blast.of_shot)?,
                (None, Some(burst)) => require(burst.is_in_range() && !blast.of_shot, "an impossible blast")?,
                _ => require(false, "a blast of no one thing")?,
            }
            self.check_blame(blast.blame).and(sane([blast.at]))?;
        }
        for fort in &mut self.forts {
            fort.simulation = simulation;
            link(fort)?;
            fort.changed();
        }
        Ok(self)
    }

    fn revive_rules(&mut self) -> Verdict {
        let modified =
            self.modifiers.iter().try_for_each(Modifier::check).and_then(|()| self.modified(&self.modifiers));
        let (common, by_slot) = modified.map_err(|_| "the saved world has impossible changes to its rules")?;
        self.rules = common;
        for (fort, rules) in self.forts.iter_mut().zip(by_slot) {
            fort.rules = rules;
        }
        Ok(())
    }

    fn check_shown(&self) -> Verdict {
        require(self.buttons.len() <= limits::SLOTS * limits::BUTTONS_PER_SLOT, "more buttons than the limit")?;
        require(self.drawings.len() <= limits::DRAWINGS, "more drawings than the limit")?;
        for button in &self.buttons {
            require(button.check().is_ok(), "an impossible button").and(self.check_slot(button.tag.slot))?;
        }
        require(self.drawings.iter().all(|drawing| drawing.check().is_ok()), "an impossible drawing")
    }

    fn check_fort(&self, fort: &Fort) -> Verdict {
        require(fort.joints.len() <= limits::JOINTS_PER_FORT, "more joints in a fort than the limit")?;
        require(fort.struts.len() <= limits::STRUTS_PER_FORT, "more struts in a fort than the limit")?;
        require(fort.devices.len() <= limits::DEVICES_PER_FORT, "more devices in a fort than the limit")?;
        let sorted = fort.joints.is_sorted_by_key(|joint| joint.id)
            && fort.struts.is_sorted_by_key(|strut| strut.id)
            && fort.devices.is_sorted_by_key(|device| device.id);
        require(sorted, "ids out of order")?;
        amounts([fort.stock.metal, fort.stock.energy, fort.tally.damage_dealt, fort.tally.damage_taken])?;
        sane(fort.joints.iter().flat_map(|joint| [joint.at, joint.velocity]).chain(fort.mark.map(|mark| mark.at)))?;
        require(fort.joints.iter().all(|joint| !joint.footing || joint.velocity == Vec2::ZERO), "a moving footing")?;
        fort.weakened_by.map_or(Ok(()), |blame| self.check_blame(blame))?;
        let can_wait = fort.queue.iter().all(|queued| queued.order.can_be_queued());
        require(fort.queue.len() <= limits::QUEUE && can_wait, "an impossible queue")?;
        require(fort.tethers.len() <= limits::TETHERS, "more tethers than the limit")?;
        for tether in &fort.tethers {
            sane([tether.winch, Vec2::splat(tether.force / FAR)]).and(self.check_blame(tether.blame))?;
        }
        fort.struts.iter().try_for_each(|strut| self.check_strut(fort, strut))?;
        fort.devices.iter().try_for_each(|device| self.check_device(fort, device))
    }

    /// No two things share an id, and none has one that a later order would give.
    fn check_ids(&self) -> Verdict {
        let mut ids: Vec<Id> = Vec::new();
        for fort in &self.forts {
            ids.extend(fort.joints.iter().map(|joint| joint.id));
            ids.extend(fort.struts.iter().map(|strut| strut.id));
            ids.extend(fort.devices.iter().map(|device| device.id));
            require(fort.queue.iter().all(|queued| queued.id.0 < u64::MAX / 2), "an impossible queue")?;
            ids.extend(fort.queue.iter().flat_map(|queued| (0..10).map(|part| queued.id.part(part))));
        }
        ids.sort();
        let given = |id: &Id| {
            let (giver, order) = id.origin();
            self.orders.get(giver).is_some_and(|count| order <= u64::from(count.total))
        };
        require(ids.is_sorted_by(|a, b| a < b) && ids.iter().all(given), "an id that was given twice, or never")
    }

    fn check_strut(&self, fort: &Fort, strut: &Strut) -> Verdict {
        [Some(strut.material), strut.was]
            .into_iter()
            .flatten()
            .try_for_each(|material| self.check_material(material))?;
        let mut lengths = strut.stretch.iter().map(|stretch| stretch.to).chain([strut.rest]);
        require(lengths.all(|length| (0.1..=60.0).contains(&length)), "a strut of an impossible length")?;
        strut.lit_by.map_or(Ok(()), |blame| self.check_blame(blame))?;
        check_condition(&strut.condition, fort.rules[strut.material].health)
    }

    fn check_device(&self, fort: &Fort, device: &Device) -> Verdict {
        self.check_type(device.kind, device.gun.is_some())?;
        let base = fort.rules.base_of(&fort.rules[device.kind]);
        require(device.was.is_none() || device.was == base, "an upgrade of the wrong device")?;
        check_condition(&device.condition, fort.rules[device.kind].health)?;
        sane([device.at, device.up * FAR, device.thrust / FAR, Vec2::splat(device.wind)]).and(amounts([
            device.wind,
            device.fallen,
            device.shaken,
        ]))?;
        match device.mount {
            Mount::Ground => Ok(()),
            Mount::Falling { velocity, blame } => sane([velocity]).and(self.check_blame(blame)),
            Mount::Strut { strut, along } => {
                require(fort.strut(strut).is_some() && (0.0..=1.0).contains(&along), "a device on no strut")
            }
        }
    }

    fn check_projectile(&self, shot: &Projectile) -> Verdict {
        self.check_type(shot.kind, true).and(self.check_blame(shot.blame))?;
        require(shot.blame.weapon == Some(shot.kind), "a shot from two weapons")?;
        sane([shot.at, shot.velocity].into_iter().chain(shot.leaving).chain(shot.target))?;
        require(shot.passed.len() <= limits::DRILLED, "a shot through more struts than the limit")?;
        amounts([shot.punch, shot.health, shot.drilled])
    }

    fn check_event(&self, event: &Event) -> Verdict {
        match event.what {
            Some(What::Material(material)) => self.check_material(material)?,
            Some(What::Device(kind)) => self.check_type(kind, event.kind == EventKind::Fired)?,
            None => {}
        }
        event.blame.map_or(Ok(()), |blame| self.check_blame(blame))?;
        self.check_slot(event.slot).and(sane([event.at].into_iter().chain(event.to))).and(amounts([event.amount]))
    }

    fn check_blame(&self, blame: Blame) -> Verdict {
        self.check_slot(blame.owner)?;
        self.check_slot(blame.by).and(blame.weapon.map_or(Ok(()), |kind| self.check_type(kind, false)))
    }

    fn check_slot(&self, slot: Option<Slot>) -> Verdict {
        require(slot.is_none_or(|slot| self.fort(slot).is_some()), "a slot that its map lacks")
    }

    fn check_material(&self, material: MaterialId) -> Verdict {
        require(usize::from(material.0) < self.rules.materials.len(), "a material that its rules lack")
    }

    fn check_type(&self, kind: DeviceTypeId, armed: bool) -> Verdict {
        let kind = self.rules.devices.get(usize::from(kind.0));
        require(kind.is_some_and(|kind| !armed || kind.weapon.is_some()), "a device or weapon that its rules lack")
    }
}

fn check_condition(condition: &Condition, health: f32) -> Verdict {
    amounts([condition.wear])?;
    require((0.0..=health * 1.001).contains(&condition.damage), "a piece with more damage than health")
}

/// Finds each strut's joints, and sees that each joint has a strut.
fn link(fort: &mut Fort) -> Verdict {
    let mut degrees = vec![0; fort.joints.len()];
    for index in 0..fort.struts.len() {
        let [Some(a), Some(b)] = fort.struts[index].joints.map(|id| fort.joint_index(id)) else {
            return require(false, "a strut without its joints");
        };
        require(a != b, "a strut from a joint to itself")?;
        fort.struts[index].ends = [a as u32, b as u32];
        degrees[a] += 1;
        degrees[b] += 1;
    }
    let joined = degrees.iter().all(|degree| (1..=limits::STRUTS_PER_JOINT).contains(degree));
    require(joined, "a joint with no strut, or with more than the limit")
}
