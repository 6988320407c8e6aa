//! Refuses rules that the engine cannot run.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{Burst, DeviceType, Material, Rules};
use crate::sim::limits;
use crate::sim::time::TICK_SECONDS;

/// A bad value, and the dotted key that it has in its TOML file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{key}: {message}")]
pub struct RuleFault {
    pub key: String,
    pub message: String,
}

impl RuleFault {
    pub fn new(key: impl Into<String>, message: impl Into<String>) -> Self {
        Self { key: key.into(), message: message.into() }
    }

    pub(super) fn unless_within<T: Display + PartialOrd>(
        range: RangeInclusive<T>,
        value: T,
        table: &str,
        key: &str,
    ) -> Result<(), Self> {
        if range.contains(&value) {
            return Ok(());
        }
        Err(Self::new(
            format!("{table}.{key}"),
            format!("must be from {} to {}, not {value}", range.start(), range.end()),
        ))
    }
}

impl DeviceType {
    /// Where it is in rules.toml.
    pub fn key(&self) -> String {
        format!("{}.{}", if self.weapon.is_some() { "weapons" } else { "devices" }, self.name)
    }
}

impl Burst {
    pub(in crate::sim) fn is_in_range(&self) -> bool {
        self.check_ranges("").is_ok()
    }
}

impl Rules {
    pub fn check(&self) -> Result<(), RuleFault> {
        self.check_ranges("rules")?;
        self.battle.check_ranges("battle")?;
        self.start.check_ranges("start")?;
        self.physics.check_ranges("physics")?;
        self.building.check_ranges("building")?;
        self.fire.check_ranges("fire")?;
        self.wind.check_ranges("wind")?;
        for (key, count) in [("materials", self.materials.len()), ("devices", self.devices.len())] {
            if count > limits::KINDS {
                return Err(RuleFault::new(key, format!("{count} kinds is past the limit of {}", limits::KINDS)));
            }
        }
        self.materials.iter().try_for_each(|material| self.check_material(material))?;
        self.devices.iter().try_for_each(|device| self.check_device(device))?;
        self.device_types().try_for_each(|kind| self.check_lineage(kind))
    }

    fn check_material(&self, material: &Material) -> Result<(), RuleFault> {
        let path = format!("materials.{}", material.name);
        self.check_name(&material.name, &path)?;
        material.check_ranges(&path)?;
        material.takes.check_ranges(&format!("{path}.takes"))?;
        // An explicit spring gains energy without end unless the mass at its ends is at least this.
        let substep = TICK_SECONDS / self.physics.substeps as f32;
        let least_mass = material.stiffness * substep * substep / 2.0 + material.damping * substep;
        if material.mass < least_mass {
            let least_mass = (least_mass * 10.0).ceil() / 10.0;
            let remedy = format!("raise mass to {least_mass}, lower stiffness or damping, or raise physics.substeps");
            return Err(RuleFault::new(path, format!("unstable, so forts would shake apart: {remedy}")));
        }
        Ok(())
    }

    fn check_device(&self, device: &DeviceType) -> Result<(), RuleFault> {
        let path = device.key();
        self.check_name(&device.name, &path)?;
        device.check_ranges(&path)?;
        device.takes.check_ranges(&format!("{path}.takes"))?;
        device.explodes.check_ranges(&format!("{path}.explodes"))?;
        let Some(weapon) = &device.weapon else { return Ok(()) };
        weapon.check_ranges(&path)?;
        weapon.blast.check_ranges(&format!("{path}.blast"))?;
        if weapon.min_angle > weapon.max_angle {
            return Err(RuleFault::new(path, "min_angle must not be above max_angle"));
        }
        Ok(())
    }

    fn check_name(&self, name: &str, path: &str) -> Result<(), RuleFault> {
        let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        if !(1..=limits::NAME_BYTES).contains(&name.len()) || !name.chars().all(plain) {
            let message = format!("a name is 1 to {} of the characters a-z, 0-9 and _", limits::NAME_BYTES);
            return Err(RuleFault::new(path, message));
        }
        if self.material_names().chain(self.device_names()).filter(|&other| other == name).count() > 1 {
            return Err(RuleFault::new(path, "a material, device or weapon has this name already"));
        }
        Ok(())
    }
}
