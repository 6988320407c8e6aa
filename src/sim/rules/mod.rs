//! Every number that tunes the game. scripts/rules.toml holds the values and says what each means.

mod check;
mod lineage;
mod table;
mod tables;
mod tweak;
mod workable;

use std::ops::Index;

use serde::{Deserialize, Serialize};

use super::What;
pub use check::RuleFault;
pub use table::Versioned;
pub use tables::{Behaviour, Burst, DeviceType, Material, Rules, Weapon};
pub use tweak::Tweak;
use tweak::{Knob, Tunable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MaterialId(pub u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct DeviceTypeId(pub u8);

impl Rules {
    pub fn material_named(&self, name: &str) -> Option<MaterialId> {
        self.materials.iter().position(|material| material.name == name).map(|index| MaterialId(index as u8))
    }

    pub fn device_named(&self, name: &str) -> Option<DeviceTypeId> {
        self.devices.iter().position(|device| device.name == name).map(|index| DeviceTypeId(index as u8))
    }

    /// A material or a device: no two share a name.
    pub fn named(&self, name: &str) -> Option<What> {
        self.material_named(name).map(What::Material).or_else(|| self.device_named(name).map(What::Device))
    }

    /// Every material, then every device.
    pub fn kinds(&self) -> impl Iterator<Item = What> {
        let materials = (0..).map(MaterialId).take(self.materials.len()).map(What::Material);
        materials.chain(self.device_types().map(What::Device))
    }

    pub fn device_types(&self) -> impl Iterator<Item = DeviceTypeId> + use<> {
        (0..).map(DeviceTypeId).take(self.devices.len())
    }

    pub fn material_names(&self) -> impl Iterator<Item = &str> {
        self.materials.iter().map(|material| material.name.as_str())
    }

    pub fn device_names(&self) -> impl Iterator<Item = &str> {
        self.devices.iter().map(|device| device.name.as_str())
    }

    /// The weapon behind a shot or a gun, which only a weapon's type can have.
    #[inline]
    pub fn weapon(&self, kind: DeviceTypeId) -> &Weapon {
        self[kind].weapon.as_ref().expect("shots and guns are made only for weapons")
    }
}

impl What {
    /// What players read, unless that is to be made from its name.
    pub fn title(self, rules: &Rules) -> Option<&str> {
        let title = match self {
            What::Material(material) => &rules[material].title,
            What::Device(kind) => &rules[kind].title,
        };
        Some(title.trim()).filter(|title| !title.is_empty())
    }

    /// Whether a player may build it.
    pub fn is_buildable(self, rules: &Rules) -> bool {
        match self {
            What::Material(material) => rules[material].buildable,
            What::Device(kind) => rules[kind].buildable,
        }
    }
}

impl Index<MaterialId> for Rules {
    type Output = Material;

    #[inline]
    fn index(&self, id: MaterialId) -> &Material {
        &self.materials[usize::from(id.0)]
    }
}

impl Index<DeviceTypeId> for Rules {
    type Output = DeviceType;

    #[inline]
    fn index(&self, id: DeviceTypeId) -> &DeviceType {
        &self.devices[usize::from(id.0)]
    }
}
