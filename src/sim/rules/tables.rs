//! The tables of rules.toml, each number with the range that the engine can work with.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Tunable;
use super::table::{Versioned, table};
use crate::sim::{Cause, limits};

const SHARE: RangeInclusive<f32> = 0.0..=1.0;
const FACTOR: RangeInclusive<f32> = 0.0..=100.0;
const AMOUNT: RangeInclusive<f32> = 0.0..=1_000_000.0;
const HEALTH: RangeInclusive<f32> = 1.0..=1_000_000.0;
const SECONDS: RangeInclusive<f32> = 0.0..=86_400.0;
const METRES: RangeInclusive<f32> = 0.0..=50.0;
const ELEVATION: RangeInclusive<f32> = -90.0..=90.0;

table!(Rules {
    battle: BattleRules,
    start: Start,
    physics: Physics,
    building: Building,
    fire: Fire,
    wind: Wind,
    #[serde(deserialize_with = "limits::at_most::<{ limits::KINDS }, _, _>")]
    materials: Vec<Material>,
    /// Plain devices, then weapons.
    #[serde(deserialize_with = "limits::at_most::<{ limits::KINDS }, _, _>")]
    devices: Vec<DeviceType>,
});

table!(BattleRules {
    reactors_decide: bool,
    free_building: bool,
    last_word_seconds: f32 = SECONDS,
    rise_from_seconds: f32 = SECONDS,
    rise_per_minute: f32 = FACTOR,
    mark_seconds: f32 = SECONDS,
    power_cut_seconds: f32 = SECONDS,
    muzzle_clearance: f32 = METRES,
} since 2 {
    hold_seconds: f32 = SECONDS => 0.0,
    hold_slot: u32 = 1..=8 => 1,
});

table!(Start { metal: f32 = AMOUNT, metal_cap: f32 = AMOUNT, energy: f32 = AMOUNT, energy_cap: f32 = AMOUNT });

table!(Physics {
    gravity: f32 = 0.1..=50.0,
    substeps: u32 = 1..=32,
    drag: f32 = 0.0..=20.0,
    loose_drag: f32 = 0.0..=20.0,
    propped_drag: f32 = 0.0..=20.0,
    friction: f32 = 0.0..=2.0,
    sleep_speed: f32 = SHARE,
    debris_seconds: f32 = SECONDS,
    safe_speed: f32 = FACTOR,
    crush_damage: f32 = FACTOR,
    fall_damage: f32 = FACTOR,
});

table!(Building {
    min_length: f32 = 0.2..=10.0,
    snap: f32 = 0.01..=1.0,
    box_snap: f32 = 0.01..=1.0,
    joint_gap: f32 = 0.0..=5.0,
    device_snap: f32 = METRES,
    max_tilt: f32 = 0.0..=60.0,
    prop_seconds: f32 = SECONDS,
    unfinished_damage: f32 = FACTOR,
    unfinished_strength: f32 = 0.01..=1.0,
    sell_share: f32 = SHARE,
    repair_radius: f32 = METRES,
    repair_seconds: f32 = 0.1..=86_400.0,
    repair_share: f32 = FACTOR,
    repair_pause_seconds: f32 = SECONDS,
} since 2 {
    unfinished_stops: bool => true,
    can_move: bool => false,
    move_share: f32 = FACTOR => 0.0,
    move_seconds: f32 = SECONDS => 0.0,
});

table!(Fire { damage_per_second: f32 = AMOUNT, spread_per_second: f32 = 0.0..=2.0, burn_seconds: f32 = SECONDS });

table!(Wind {
    strength: f32 = FACTOR,
    full_height: f32 = 0.1..=250.0,
    ground_share: f32 = SHARE,
    reach: f32 = METRES,
} since 2 {
    on_shots: f32 = -50.0..=50.0 => 0.0,
});

table!(Takes {
    bullet: f32 = FACTOR,
    impact: f32 = FACTOR,
    blast: f32 = FACTOR,
    beam: f32 = FACTOR,
    fire: f32 = FACTOR,
    crush: f32 = FACTOR,
});

impl Takes {
    /// The share of damage from this cause that is felt.
    pub fn of(&self, cause: Cause) -> f32 {
        match cause {
            Cause::Bullet => self.bullet,
            Cause::Impact => self.impact,
            Cause::Blast => self.blast,
            Cause::Beam => self.beam,
            Cause::Fire => self.fire,
            Cause::Crush => self.crush,
            Cause::Strain | Cause::Fall | Cause::Sold | Cause::Script => 1.0,
        }
    }
}

table!(Burst {
    radius: f32 = METRES,
    damage: f32 = AMOUNT,
    push: f32 = AMOUNT,
    fire_radius: f32 = METRES,
} since 2 {
    disable_seconds: f32 = SECONDS => 0.0,
    smoke_seconds: f32 = SECONDS => 0.0,
});

table!(Material {
    name: String,
    look: String,
    about: String,
    health: f32 = HEALTH,
    metal: f32 = AMOUNT,
    energy: f32 = AMOUNT,
    upkeep: f32 = AMOUNT,
    build_seconds: f32 = SECONDS,
    max_length: f32 = 0.2..=50.0,
    max_link: f32 = 0.2..=50.0,
    mass: f32 = 0.1..=10_000.0,
    stiffness: f32 = 1_000.0..=1e9,
    damping: f32 = AMOUNT,
    strength: f32 = 1.0..=1e9,
    solid: bool,
    carries: bool,
    burns: bool,
    slack: bool,
    anchors: bool,
    reflects: bool,
    drop_seconds: f32 = SECONDS,
    door_seconds: f32 = 0.0..=60.0,
    open_seconds: f32 = SECONDS,
    passes_blast: f32 = SHARE,
    takes: Takes,
} since 2 {
    key: Option<String> => None,
    shelf: Option<String> => None,
    title: String => String::new(),
    buildable: bool => true,
    icon: String => String::new(),
    image: String => String::new(),
    sound: String => String::new(),
    smothers: bool => false,
});

table!(DeviceType {
    name: String,
    look: String,
    about: String,
    health: f32 = HEALTH,
    metal: f32 = AMOUNT,
    energy: f32 = AMOUNT,
    build_seconds: f32 = SECONDS,
    needs: String,
    mass: f32 = 0.0..=100_000.0,
    radius: f32 = 0.1..=10.0,
    height: f32 = 0.0..=20.0,
    vital: bool,
    on_ore: bool,
    wind_driven: bool,
    metal_rate: f32 = AMOUNT,
    energy_rate: f32 = AMOUNT,
    metal_cap: f32 = AMOUNT,
    energy_cap: f32 = AMOUNT,
    mends: f32 = SHARE,
    passes_blast: f32 = SHARE,
    explodes: Burst,
    takes: Takes,
    #[serde(skip_serializing_if = "Option::is_none")]
    weapon: Option<Weapon>,
} since 2 {
    key: Option<String> => None,
    shelf: Option<String> => None,
    title: String => String::new(),
    buildable: bool => true,
    icon: String => String::new(),
    image: String => String::new(),
    sound: String => String::new(),
    mobile: bool => false,
    upgrade_of: String => String::new(),
    casing_share: f32 = 0.01..=1.0 => 1.0,
    casing_seconds: f32 = SECONDS => 0.0,
    douses: f32 = METRES => 0.0,
    clears_smoke: f32 = METRES => 0.0,
    earths: f32 = METRES => 0.0,
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Behaviour {
    /// Shields turn it back.
    #[default]
    Bullet,
    Shell,
    /// Steers to the marked point.
    Missile,
    /// Strikes at once along a line; shields turn it back.
    Beam,
}

impl Versioned for Behaviour {}
impl Tunable for Behaviour {}

table!(Weapon {
    behaviour: Behaviour,
    shot_metal: f32 = AMOUNT,
    shot_energy: f32 = AMOUNT,
    reload_seconds: f32 = 0.05..=86_400.0,
    rounds: u32 = 1..=200,
    round_seconds: f32 = 0.01..=60.0,
    min_angle: f32 = ELEVATION,
    max_angle: f32 = ELEVATION,
    speed: f32 = 1.0..=1_000.0,
    min_power: f32 = 0.05..=1.0,
    gravity: f32 = 0.0..=10.0,
    flight_seconds: f32 = 0.05..=60.0,
    scatter_degrees: f32 = 0.0..=90.0,
    scatter_speed: f32 = 0.0..=0.9,
    recoil: f32 = AMOUNT,
    damage: f32 = AMOUNT,
    pierces: u32 = 0..=32,
    ignites: bool,
    marks: bool,
    blast: Burst,
    shot_health: f32 = AMOUNT,
    guards: f32 = 0.0..=250.0,
    fuse: f32 = METRES,
    turn_degrees: f32 = 0.0..=3_600.0,
    boost_seconds: f32 = SECONDS,
} since 2 {
    shot_radius: f32 = 0.0..=10.0 => 0.0,
    passes_own_fort: bool => false,
    barrel_image: String => String::new(),
    shot_image: String => String::new(),
    shot_sound: String => String::new(),
    drills: f32 = AMOUNT => 0.0,
    cuts: bool => false,
    bounces: u32 = 0..=32 => 0,
    shards: u32 = 0..=32 => 0,
    shard_range: f32 = METRES => 0.0,
    shard_degrees: f32 = 0.0..=180.0 => 0.0,
    pull: f32 = AMOUNT => 0.0,
    pull_seconds: f32 = SECONDS => 0.0,
    countered_by: Vec<String> => Vec::new(),
});
