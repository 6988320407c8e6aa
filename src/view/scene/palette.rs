//! The colours of the land and sky at three times of day.

use crate::view::paint::Colour;

const fn hex(rgb: u32) -> Colour {
    Colour::hex(rgb)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weather {
    Clear,
    Snow,
    /// A moon, an aurora and fireflies.
    Moonlit,
}

#[derive(Debug, PartialEq)]
pub struct Palette {
    pub name: &'static str,
    pub weather: Weather,
    /// From overhead down to the horizon.
    pub sky: [Colour; 5],
    pub sun: Colour,
    pub halo: Colour,
    pub cloud: Colour,
    pub far_ridge: Colour,
    pub near_ridge: Colour,
    pub fog: Colour,
    /// Edges that catch the sun.
    pub rim: Colour,
    pub turf: Colour,
    pub rock: Colour,
    pub depths: Colour,
    pub tree: Colour,
    pub smoke: Colour,
    /// The smoke behind a shell.
    pub trail: Colour,
    /// How strongly lights show against the sky.
    pub glow: f32,
}

impl Palette {
    pub const ALL: [&'static Self; 3] = [&Self::DUSK, &Self::MORNING, &Self::NIGHT];

    pub const DUSK: Self = Self {
        name: "dusk",
        weather: Weather::Clear,
        sky: [hex(0x17173d), hex(0x43306b), hex(0xa34d78), hex(0xee7f66), hex(0xffcf8f)],
        sun: hex(0xfff1c9),
        halo: hex(0xff9a55),
        cloud: hex(0xff9f86),
        far_ridge: hex(0xc9687c),
        near_ridge: hex(0x3d2856),
        fog: hex(0xf59a7e),
        rim: hex(0xffb27a),
        turf: hex(0x6b4a58),
        rock: hex(0x3a2542),
        depths: hex(0x130e21),
        tree: hex(0x1c142f),
        smoke: hex(0x33233f),
        trail: hex(0xffe3d2),
        glow: 1.0,
    };

    pub const MORNING: Self = Self {
        name: "morning",
        weather: Weather::Snow,
        sky: [hex(0x35669c), hex(0x6a9fc8), hex(0xa9cbdf), hex(0xdfe9e8), hex(0xfff1d8)],
        sun: hex(0xffffff),
        halo: hex(0xffe9c0),
        cloud: hex(0xffffff),
        far_ridge: hex(0x86a7cb),
        near_ridge: hex(0x2f5075),
        fog: hex(0xe2eef3),
        rim: hex(0xfff4dc),
        turf: hex(0xeef6fc),
        rock: hex(0x3b4c68),
        depths: hex(0x141c2e),
        tree: hex(0x1b3149),
        smoke: hex(0x3c465c),
        trail: hex(0xffffff),
        glow: 0.55,
    };

    pub const NIGHT: Self = Self {
        name: "night",
        weather: Weather::Moonlit,
        sky: [hex(0x060a1c), hex(0x0d1c3a), hex(0x17405a), hex(0x2c6e78), hex(0x7fb8a4)],
        sun: hex(0xeafbf0),
        halo: hex(0x5fb5b0),
        cloud: hex(0x5c9cae),
        far_ridge: hex(0x2f6474),
        near_ridge: hex(0x0f2438),
        fog: hex(0x5c9c9a),
        rim: hex(0xc8f0e0),
        turf: hex(0x38705e),
        rock: hex(0x283a50),
        depths: hex(0x080d18),
        tree: hex(0x08141f),
        smoke: hex(0x2c3848),
        trail: hex(0xc4e2e6),
        glow: 1.15,
    };

    /// How much of the sun's light falls on the land: less from the moon.
    pub fn sun_strength(&self) -> f32 {
        if self.weather == Weather::Moonlit { 0.5 } else { 1.0 }
    }

    /// The palette of that name, or dusk.
    pub fn named(name: &str) -> &'static Self {
        Self::ALL.into_iter().find(|palette| palette.name == name).unwrap_or(&Self::DUSK)
    }
}

/// Outlines, then steel from shadow to highlight.
pub const INK: Colour = hex(0x171a29);
pub const DARK_STEEL: Colour = hex(0x343c55);
pub const STEEL: Colour = hex(0x616d8e);
pub const PALE_STEEL: Colour = hex(0xa7b3d0);
pub const BRIGHT_STEEL: Colour = hex(0xe9eefb);
pub const WHITE: Colour = Colour::WHITE;
pub const ENERGY: Colour = hex(0xb6f07a);
pub const ORE: Colour = hex(0x8ff0d4);
pub const LASER: Colour = hex(0xff4f8b);
pub const SPARK_BLUE: Colour = hex(0x9fe4ff);
pub const PLASMA: Colour = hex(0xb77cff);
pub const BRASS: Colour = hex(0xd9a441);
pub const COPPER: Colour = hex(0xd0703c);
pub const FUEL_RED: Colour = hex(0xd8392b);
pub const LAMPLIGHT: Colour = hex(0xffd98a);
pub const CHAR: Colour = hex(0x2a1716);
pub const SCAFFOLD: Colour = hex(0xffd470);
