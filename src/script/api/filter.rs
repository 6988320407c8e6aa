//! The filter that `world.count` and the lists take.

use super::declared::FILTER;
use super::{Call, Stop};
use crate::sim::{Condition, Device, Fort, Joint, Projectile, Rect, Slot, Strut, Team, Vec2, What, World};

/// What `kind` can be, besides the name of a material or a device.
const SORTS: [&str; 5] = ["joint", "strut", "device", "weapon", "projectile"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Sort(&'static str),
    Exactly(What),
}

pub(super) struct Filter {
    slot: Option<Slot>,
    team: Option<Team>,
    kind: Option<Kind>,
    region: Option<Rect>,
    finished: Option<bool>,
    damaged: Option<bool>,
    repairing: Option<bool>,
    burning: Option<bool>,
    floor: Option<bool>,
}

impl Filter {
    /// Takes the next argument, and charges for a walk through the forts that it covers.
    pub fn take(call: &mut Call) -> Result<Self, Stop> {
        let options = call.options(&FILTER.fields.iter().map(|field| field.0).collect::<Vec<_>>())?;
        let (world, flag) = (call.world(), |key| options.get(key, call));
        let filter = Self {
            slot: options.get("slot", call)?,
            team: options.get("team", call)?,
            kind: options.get::<Option<String>>("kind", call)?.map(|name| kind(call, &world, &name)).transpose()?,
            region: options.get("region", call)?,
            finished: flag("finished")?,
            damaged: flag("damaged")?,
            repairing: flag("repairing")?,
            burning: flag("burning")?,
            floor: flag("floor")?,
        };
        call.charge(filter.forts(&world).map(|fort| fort.struts.len()).sum::<usize>() / 2 + world.projectiles().len())?;
        Ok(filter)
    }

    pub fn count(&self, world: &World) -> usize {
        match self.kind {
            Some(Kind::Sort("joint")) => self.joints(world).count(),
            Some(Kind::Sort("projectile")) => self.projectiles(world).count(),
            Some(Kind::Sort("device" | "weapon") | Kind::Exactly(What::Device(_))) => self.devices(world).count(),
            _ => self.struts(world).count() + self.devices(world).count(),
        }
    }

    pub fn joints<'w>(&self, world: &'w World) -> impl Iterator<Item = (&'w Fort, &'w Joint)> {
        let joints = self.forts(world).flat_map(|fort| fort.joints.iter().map(move |joint| (fort, joint)));
        joints.filter(|(_, joint)| self.covers(|| joint.at))
    }

    pub fn struts<'w>(&self, world: &'w World) -> impl Iterator<Item = (&'w Fort, &'w Strut)> {
        let struts = self.forts(world).flat_map(|fort| fort.struts.iter().map(move |strut| (fort, strut)));
        struts.filter(|(fort, strut)| {
            self.is_kind(&["strut"], What::Material(strut.material))
                && self.is_in(&strut.condition, strut.is_burning())
                && self.floor.is_none_or(|floor| floor == fort.is_floor(strut))
                && self.covers(|| fort.line(strut).at(0.5))
        })
    }

    pub fn devices<'w>(&self, world: &'w World) -> impl Iterator<Item = (&'w Fort, &'w Device)> {
        let devices = self.forts(world).flat_map(|fort| fort.devices.iter().map(move |device| (fort, device)));
        devices.filter(|(_, device)| {
            self.is_kind(
                if device.gun.is_some() { &["device", "weapon"] } else { &["device"] },
                What::Device(device.kind),
            ) && self.is_in(&device.condition, false)
                && matches(self.floor, false)
                && self.covers(|| device.centre(&world.rules()[device.kind]))
        })
    }

    pub fn projectiles<'w>(&self, world: &'w World) -> impl Iterator<Item = &'w Projectile> {
        world.projectiles().iter().filter(|shot| {
            let owned = self.forts(world).any(|fort| Some(fort.slot) == shot.blame.by);
            (owned || (self.slot, self.team) == (None, None))
                && self.is_kind(&["projectile"], What::Device(shot.kind))
                && self.covers(|| shot.at)
        })
    }

    fn forts<'w>(&self, world: &'w World) -> impl Iterator<Item = &'w Fort> {
        world.forts().iter().filter(|fort| matches(self.slot, fort.slot) && matches(self.team, fort.team))
    }

    fn is_kind(&self, sorts: &[&str], what: What) -> bool {
        match self.kind {
            None => true,
            Some(Kind::Sort(sort)) => sorts.contains(&sort),
            Some(Kind::Exactly(wanted)) => wanted == what,
        }
    }

    fn is_in(&self, condition: &Condition, burning: bool) -> bool {
        matches(self.finished, condition.is_finished())
            && matches(self.damaged, condition.damage > 0.0)
            && matches(self.repairing, condition.repairing)
            && matches(self.burning, burning)
    }

    fn covers(&self, point: impl FnOnce() -> Vec2) -> bool {
        self.region.is_none_or(|region| region.contains(point()))
    }
}

fn matches<T: PartialEq>(wanted: Option<T>, value: T) -> bool {
    wanted.is_none_or(|wanted| wanted == value)
}

fn kind(call: &Call, world: &World, name: &str) -> Result<Kind, Stop> {
    let rules = world.rules();
    let sort = SORTS.into_iter().find(|&sort| sort == name).map(Kind::Sort);
    let names = || SORTS.into_iter().chain(rules.material_names()).chain(rules.device_names());
    sort.or(rules.named(name).map(Kind::Exactly)).ok_or_else(|| Stop::Mistake(call.unknown("kind", name, names())))
}
