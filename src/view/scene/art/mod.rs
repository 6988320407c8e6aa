//! Drawings of single things, in metres with y up. They know nothing of the world, so icons and ghosts reuse them.

mod devices;
mod gun_parts;
mod materials;
mod parts;
mod skins;
mod special_devices;
mod special_weapons;
mod weapons;

pub(super) use materials::is_brace;
pub use materials::{MaterialLook, Piece, draw_joint};
pub(super) use parts::{flag, footing, pine};
pub use skins::DeviceSkin;
pub(super) use skins::draw_shot;

use super::Livery;
use crate::sim::DeviceType;
use crate::view::paint::Painter;

/// A device stands on top of its beam, this far above the beam's centre line.
pub(super) const FLOOR: f32 = 0.15;

/// The shipped devices, as things to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum DeviceLook {
    Reactor,
    Mine,
    Turbine,
    Store,
    Battery,
    Sandbags,
    Workshop,
    Factory,
    MachineGun,
    Sniper,
    Mortar,
    Flak,
    Missiles,
    Cannon,
    Laser,
    Laboratory,
    Pump,
    Fan,
    EarthingCoil,
    DeepMine,
    Smelter,
    GreatTurbine,
    Dynamo,
    Arsenal,
    Institute,
    ChainShot,
    Smoke,
    Bouncer,
    Shock,
    Gatling,
    Incendiary,
    Cluster,
    Howitzer,
    Harpoon,
    Railgun,
    Interceptor,
    Plasma,
}

/// The state of a device's moving parts.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub livery: Livery,
    /// A weapon's elevation in radians.
    pub aim: f32,
    /// From 1, just fired, to 0.
    pub recoil: f32,
    /// From 0 to 1: how far a long barrel is drawn in, behind a shut door.
    pub stowed: f32,
    /// Turns wheels and blades.
    pub seconds: f32,
    /// From 0 to 1: how full a store is, how near a weapon is to loaded, how much wind a turbine has.
    pub level: f32,
    /// From 0 to 1.
    pub health: f32,
}

impl Pose {
    /// Whole, full and still, aiming at `aim` radians.
    pub fn at_rest(livery: Livery, aim: f32) -> Self {
        Self { livery, aim, recoil: 0.0, stowed: 0.0, seconds: 0.0, level: 1.0, health: 1.0 }
    }
}

impl DeviceLook {
    /// The look that rules call `name`. Any other name is drawn as a store.
    pub fn named(name: &str) -> Self {
        name.parse().unwrap_or(Self::Store)
    }

    /// The scale at which the drawing's pivot or middle lies at the centre of a device of this type.
    pub(super) fn size_for(self, kind: &DeviceType) -> f32 {
        let middle = match self {
            Self::Turbine | Self::GreatTurbine => 3.0,
            Self::Reactor => 1.22,
            Self::Mine | Self::DeepMine | Self::Smelter => 0.95,
            Self::Cannon | Self::Laser | Self::Plasma => 0.88,
            Self::MachineGun | Self::Gatling => 0.85,
            Self::Missiles => 0.8,
            Self::ChainShot | Self::Harpoon => 0.75,
            Self::Sniper | Self::Railgun | Self::Flak | Self::Interceptor => 0.7,
            Self::Factory | Self::Arsenal | Self::Laboratory | Self::Institute => 0.7,
            Self::Workshop | Self::Sandbags => 0.68,
            Self::Store | Self::Battery | Self::Dynamo | Self::Pump | Self::Fan | Self::EarthingCoil => 0.58,
            Self::Mortar | Self::Smoke | Self::Incendiary | Self::Cluster => 0.54,
            Self::Howitzer | Self::Bouncer | Self::Shock => 0.54,
        };
        ((kind.height - FLOOR) / middle).max(0.5)
    }

    /// Paints the device standing on the origin and facing right.
    pub fn draw(self, painter: &mut Painter, pose: &Pose) {
        let draw = match self {
            Self::Reactor => devices::reactor,
            Self::Mine => devices::mine,
            Self::Turbine => devices::turbine,
            Self::Store => devices::store,
            Self::Battery => devices::battery,
            Self::Sandbags => devices::sandbags,
            Self::Workshop => devices::workshop,
            Self::Factory => devices::factory,
            Self::MachineGun => weapons::machine_gun,
            Self::Sniper => weapons::sniper,
            Self::Mortar => weapons::mortar,
            Self::Flak => weapons::flak,
            Self::Missiles => weapons::missiles,
            Self::Cannon => weapons::cannon,
            Self::Laser => weapons::laser,
            Self::Laboratory => special_devices::laboratory,
            Self::Pump => special_devices::pump,
            Self::Fan => special_devices::fan,
            Self::EarthingCoil => special_devices::earthing_coil,
            Self::DeepMine => special_devices::deep_mine,
            Self::Smelter => special_devices::smelter,
            Self::GreatTurbine => special_devices::great_turbine,
            Self::Dynamo => special_devices::dynamo,
            Self::Arsenal => special_devices::arsenal,
            Self::Institute => special_devices::institute,
            Self::ChainShot => special_weapons::chain_shot,
            Self::Smoke => special_weapons::smoke,
            Self::Bouncer => special_weapons::bouncer,
            Self::Shock => special_weapons::shock,
            Self::Gatling => special_weapons::gatling,
            Self::Incendiary => special_weapons::incendiary,
            Self::Cluster => special_weapons::cluster,
            Self::Howitzer => special_weapons::howitzer,
            Self::Harpoon => special_weapons::harpoon,
            Self::Railgun => special_weapons::railgun,
            Self::Interceptor => special_weapons::interceptor,
            Self::Plasma => special_weapons::plasma,
        };
        draw(painter, pose);
    }

    /// Paints the device to fill a square of `side` pixels at `corner`.
    pub fn icon(self, painter: &mut Painter, livery: Livery, corner: glam::Vec2, side: f32) {
        let aim_degrees: f32 = match self {
            Self::Mortar | Self::Smoke | Self::Incendiary | Self::Cluster | Self::Howitzer | Self::Shock => 60.0,
            Self::Flak | Self::Missiles => 45.0,
            Self::Sniper | Self::Railgun => 28.0,
            _ => 38.0,
        };
        painter.fitted(corner, side, |painter| self.draw(painter, &Pose::at_rest(livery, aim_degrees.to_radians())));
    }
}
