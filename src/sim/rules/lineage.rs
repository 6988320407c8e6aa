//! The tree of tech: which types of device are upgrades of which, and which unlock others.

use super::{DeviceType, DeviceTypeId, RuleFault, Rules};
use crate::sim::{Resources, limits};

impl Rules {
    /// The type that this one is made from, if it is an upgrade.
    pub fn base_of(&self, kind: &DeviceType) -> Option<DeviceTypeId> {
        if kind.upgrade_of.is_empty() { None } else { self.device_named(&kind.upgrade_of) }
    }

    /// The type itself, then the one that it is made from, and so on back to one that is placed.
    pub fn lineage(&self, kind: DeviceTypeId) -> impl Iterator<Item = DeviceTypeId> {
        std::iter::successors(Some(kind), |&kind| self.base_of(&self[kind])).take(limits::KINDS + 1)
    }

    pub fn upgrades_of(&self, kind: DeviceTypeId) -> impl Iterator<Item = DeviceTypeId> {
        self.device_types().filter(move |&other| self[other].upgrade_of == self[kind].name)
    }

    /// Its price, with those of all that it is made from.
    pub fn worth(&self, kind: DeviceTypeId) -> Resources {
        self.lineage(kind).skip(1).fold(self[kind].cost(), |sum, base| sum + self[base].cost())
    }

    /// Whether some type needs it.
    pub fn is_tech(&self, kind: DeviceTypeId) -> bool {
        self.devices.iter().any(|other| other.needs == self[kind].name)
    }

    /// Whether it is tech that other tech leads to, as the workshop does to the factory.
    pub fn is_branch(&self, kind: DeviceTypeId) -> bool {
        !self[kind].needs.is_empty() && self.is_tech(kind)
    }

    pub(super) fn check_lineage(&self, kind: DeviceTypeId) -> Result<(), RuleFault> {
        let upgrade = &self[kind];
        let fault = |message: &str| Err(RuleFault::new(format!("{}.upgrade_of", upgrade.key()), message));
        let Some(base) = self.base_of(upgrade).map(|base| &self[base]) else { return Ok(()) };
        let sort = |kind: &DeviceType| (kind.weapon.is_some(), kind.vital, kind.on_ore, kind.mobile);
        if sort(upgrade) != sort(base) {
            return fault("an upgrade and its base must both be weapons or not, and agree on vital, on_ore and mobile");
        }
        if self.lineage(kind).count() > limits::KINDS {
            return fault("these upgrades go round in a circle, so none could ever be placed");
        }
        Ok(())
    }
}
