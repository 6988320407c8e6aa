//! Raises each legal value that is too small to work with to the least that works.

use std::sync::Arc;

use super::Rules;
use crate::sim::time::TICK_SECONDS;
use crate::sim::{Change, Simulation};

/// An order gives places in whole centimetres, and forts sway, so a shorter reach would find nothing.
const LEAST_REACH: f32 = 0.05;
/// Any lower, and a weapon's muzzle would be in its own floor.
const LEAST_HEIGHT: f32 = 0.1;
/// In degrees. No floor that has sagged is quite level.
const LEAST_TILT: f32 = 1.0;

impl Rules {
    /// The rules that a world goes by. Scripts read those of the Setup.
    pub(in crate::sim) fn workable(mut rules: Arc<Self>, simulation: Simulation) -> Arc<Self> {
        if !simulation.has(Change::LeastRulesWork) {
            return rules;
        }
        if rules.building.device_snap < LEAST_REACH {
            Arc::make_mut(&mut rules).building.device_snap = LEAST_REACH;
        }
        if rules.building.repair_radius < LEAST_REACH {
            Arc::make_mut(&mut rules).building.repair_radius = LEAST_REACH;
        }
        if rules.building.max_tilt < LEAST_TILT {
            Arc::make_mut(&mut rules).building.max_tilt = LEAST_TILT;
        }
        for index in 0..rules.materials.len() {
            if rules.materials[index].is_door() && rules.materials[index].door_ticks() == 0 {
                Arc::make_mut(&mut rules).materials[index].door_seconds = TICK_SECONDS;
            }
        }
        for index in 0..rules.devices.len() {
            if rules.devices[index].height < LEAST_HEIGHT {
                Arc::make_mut(&mut rules).devices[index].height = LEAST_HEIGHT;
            }
        }
        rules
    }
}
