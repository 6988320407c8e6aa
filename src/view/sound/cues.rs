//! Every sound in the game, and the recipe for each.

use super::synth::Source::{Buzz, Crackle, Creak, Hiss, Rumble, Sine};
use super::synth::{Layer, layer, render};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumIter, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Cue {
    MachineGun,
    Sniper,
    Mortar,
    Flak,
    Missile,
    Cannon,
    Laser,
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
    /// Smoke pours out.
    Billow,
    /// A shock goes off.
    Discharge,
    HitWood,
    HitMetal,
    HitEarth,
    HitShield,
    Burst,
    Blast,
    Meltdown,
    WoodBreaks,
    MetalBreaks,
    RopeSnaps,
    Creak,
    Fire,
    Hammer,
    Built,
    Sold,
    /// A button was pressed.
    Click,
    /// A tool or a weapon was picked.
    Select,
    /// An order was refused.
    Refused,
    /// A message or an objective came up, or the game was saved.
    Notice,
    /// The player's reactor was hit, or the fort is on fire.
    Alarm,
    Victory,
    Defeat,
}

/// A struck bell's note.
fn chime(pitch: f32, start: f32, length: f32) -> [Layer; 2] {
    [layer(Sine, [pitch; 2], length, 0.4).after(start), layer(Sine, [pitch * 2.0; 2], length * 0.5, 0.12).after(start)]
}

/// Notes one after another, the last of them held.
fn fanfare(pitches: &[f32], beat: f32) -> Vec<Layer> {
    let note = |(index, &pitch): (usize, &f32)| {
        let (start, length) = (index as f32 * beat, if index + 1 == pitches.len() { 1.8 } else { 0.8 });
        let [bell, overtone] = chime(pitch, start, length);
        [layer(Buzz, [pitch / 2.0; 2], length, 0.3).swelling(0.03).after(start), bell, overtone]
    };
    pitches.iter().enumerate().flat_map(note).collect()
}

/// Metal rings at pitches that are not multiples of one another.
fn clang(pitch: f32, length: f32) -> Vec<Layer> {
    let partials =
        [1.0, 1.59, 2.31, 3.43].map(|ratio: f32| layer(Sine, [pitch * ratio; 2], length / ratio.sqrt(), 0.35 / ratio));
    [&partials[..], &[layer(Hiss, [4200.0, 2400.0], 0.05, 0.8)]].concat()
}

/// A crack, a thump that falls from `pitch`, and a rumble that rolls on for `length` seconds.
fn bang(pitch: f32, length: f32, crack: f32) -> Vec<Layer> {
    vec![
        layer(Hiss, [3600.0, 900.0], 0.09, crack),
        layer(Sine, [pitch, pitch * 0.25], length * 0.4, 1.1),
        layer(Rumble, [pitch * 12.0, pitch * 0.7], length, 1.3),
    ]
}

fn knock(pitch: f32, start: f32) -> Vec<Layer> {
    vec![
        layer(Sine, [pitch, pitch * 0.6], 0.1, 0.8).after(start),
        layer(Hiss, [pitch * 5.0, pitch * 3.0], 0.06, 0.8).after(start),
    ]
}

fn and(mut layers: Vec<Layer>, more: &[Layer]) -> Vec<Layer> {
    layers.extend(more);
    layers
}

impl Cue {
    pub(super) fn samples(self) -> Vec<f32> {
        let (peak, layers) = self.recipe();
        render(&layers, peak)
    }

    /// How loud it is, from 0 to 1, and what it is made of.
    fn recipe(self) -> (f32, Vec<Layer>) {
        match self {
            Self::MachineGun => (0.26, bang(260.0, 0.16, 1.4)),
            Self::Sniper => (0.5, and(bang(320.0, 0.3, 2.5), &[layer(Hiss, [1500.0, 500.0], 0.9, 0.3).after(0.08)])),
            Self::Mortar => (0.55, and(bang(120.0, 0.5, 0.3), &[layer(Sine, [170.0, 330.0], 0.16, 0.9)])),
            Self::Flak => (0.42, and(bang(190.0, 0.3, 1.2), &[layer(Rumble, [2000.0, 200.0], 0.25, 1.0).after(0.09)])),
            Self::Missile => {
                (0.36, and(bang(150.0, 0.2, 0.4), &[layer(Hiss, [500.0, 2800.0], 1.2, 1.0).swelling(0.12)]))
            }
            Self::Cannon => {
                (0.85, and(bang(110.0, 1.5, 2.0), &[layer(Rumble, [300.0, 60.0], 1.4, 0.5).swelling(0.1).after(0.3)]))
            }
            Self::Laser => (
                0.36,
                vec![
                    layer(Sine, [2400.0, 220.0], 0.3, 0.6),
                    layer(Buzz, [118.0, 104.0], 2.2, 0.6).swelling(0.1),
                    layer(Buzz, [243.0, 209.0], 2.2, 0.4).swelling(0.1),
                    layer(Hiss, [4800.0, 3000.0], 2.0, 0.2).swelling(0.2),
                ],
            ),
            Self::ChainShot => {
                (0.55, and(bang(140.0, 0.6, 1.2), &[layer(Creak(22.0), [2600.0, 1500.0], 1.0, 0.8).after(0.08)]))
            }
            Self::Smoke => (0.36, and(knock(130.0, 0.0), &[layer(Hiss, [900.0, 400.0], 0.5, 0.7)])),
            Self::Bouncer => {
                let twang = [0.0, 0.07, 0.15].map(|at| layer(Sine, [140.0, 520.0], 0.3, 0.8 - 3.0 * at).after(at));
                (0.42, and(knock(180.0, 0.0), &twang))
            }
            Self::Shock => (
                0.4,
                and(
                    knock(160.0, 0.0),
                    &[layer(Buzz, [200.0, 1300.0], 0.45, 0.7), layer(Crackle(140.0), [4200.0, 5200.0], 0.4, 0.6)],
                ),
            ),
            Self::Gatling => (0.24, and(bang(380.0, 0.09, 1.0), &[layer(Buzz, [95.0; 2], 0.09, 0.7)])),
            Self::Incendiary => {
                (0.52, and(bang(105.0, 0.35, 0.2), &[layer(Rumble, [250.0, 1400.0], 1.0, 1.3).swelling(0.2)]))
            }
            Self::Cluster => {
                (0.55, [bang(135.0, 0.45, 0.5), knock(420.0, 0.06), knock(500.0, 0.12), knock(600.0, 0.18)].concat())
            }
            Self::Howitzer => {
                (0.9, and(bang(62.0, 2.2, 1.2), &[layer(Sine, [900.0, 1500.0], 1.6, 0.1).swelling(0.4).after(0.3)]))
            }
            Self::Harpoon => (0.5, and(clang(190.0, 0.6), &[layer(Creak(70.0), [1800.0, 700.0], 1.3, 0.6).after(0.1)])),
            Self::Railgun => (
                0.6,
                vec![
                    layer(Hiss, [6000.0, 2000.0], 0.06, 2.0),
                    layer(Sine, [3800.0, 90.0], 0.35, 1.0),
                    layer(Buzz, [70.0, 50.0], 0.6, 0.5),
                ],
            ),
            Self::Interceptor => (
                0.26,
                vec![layer(Sine, [1400.0, 3400.0], 0.08, 0.8), layer(Hiss, [5200.0, 3600.0], 0.1, 0.5).after(0.04)],
            ),
            Self::Plasma => (
                0.6,
                vec![
                    layer(Sine, [60.0, 240.0], 1.2, 1.0).swelling(0.08),
                    layer(Buzz, [330.0, 80.0], 1.6, 0.5),
                    layer(Buzz, [339.0, 84.0], 1.6, 0.5),
                ],
            ),
            Self::Billow => (0.3, vec![layer(Hiss, [2200.0, 600.0], 1.8, 1.0).swelling(0.1)]),
            Self::Discharge => {
                (0.55, vec![layer(Crackle(320.0), [5000.0, 1800.0], 0.9, 1.2), layer(Buzz, [900.0, 50.0], 0.8, 0.6)])
            }
            Self::HitWood => (0.25, knock(230.0, 0.0)),
            Self::HitMetal => (0.22, clang(780.0, 0.35)),
            Self::HitEarth => (0.2, vec![layer(Rumble, [700.0, 120.0], 0.22, 1.0)]),
            Self::HitShield => {
                (0.2, vec![layer(Sine, [700.0, 1900.0], 0.25, 0.6), layer(Buzz, [180.0, 240.0], 0.2, 0.3)])
            }
            Self::Burst => (0.4, and(bang(210.0, 0.55, 1.0), &[layer(Crackle(90.0), [3000.0, 1800.0], 0.5, 0.5)])),
            Self::Blast => {
                (0.8, and(bang(90.0, 1.7, 1.0), &[layer(Crackle(60.0), [1600.0, 700.0], 1.3, 0.5).after(0.12)]))
            }
            Self::Meltdown => (
                1.0,
                and(
                    bang(70.0, 3.6, 2.0),
                    &[
                        layer(Buzz, [520.0, 36.0], 2.4, 0.5),
                        layer(Rumble, [1200.0, 70.0], 1.6, 1.2).after(0.35),
                        layer(Rumble, [900.0, 50.0], 2.4, 1.2).after(0.75),
                        layer(Crackle(50.0), [1500.0, 500.0], 3.0, 0.6).after(0.4),
                    ],
                ),
            ),
            Self::WoodBreaks => (0.4, and(knock(150.0, 0.0), &[layer(Crackle(260.0), [2100.0, 600.0], 0.45, 1.2)])),
            Self::MetalBreaks => (0.4, and(clang(240.0, 0.9), &[layer(Creak(140.0), [1300.0, 800.0], 0.5, 0.4)])),
            Self::RopeSnaps => {
                (0.28, vec![layer(Hiss, [3500.0, 1500.0], 0.04, 1.0), layer(Buzz, [300.0, 90.0], 0.3, 0.6)])
            }
            Self::Creak => (
                0.24,
                vec![
                    layer(Creak(42.0), [380.0, 560.0], 1.1, 0.7).swelling(0.3),
                    layer(Creak(42.0), [930.0, 1250.0], 1.0, 0.3).swelling(0.35),
                ],
            ),
            Self::Fire => (
                0.2,
                vec![
                    layer(Rumble, [380.0, 300.0], 1.4, 0.3).swelling(0.4),
                    layer(Crackle(34.0), [2600.0, 2000.0], 1.4, 1.0).swelling(0.3),
                ],
            ),
            Self::Hammer => (0.22, [knock(340.0, 0.0), knock(390.0, 0.13)].concat()),
            Self::Built => (0.16, and(knock(300.0, 0.0), &chime(880.0, 0.03, 0.3))),
            Self::Sold => (0.2, [chime(1318.5, 0.0, 0.15), chime(987.8, 0.07, 0.3)].concat()),
            Self::Click => (0.2, vec![layer(Sine, [1100.0, 700.0], 0.045, 0.7), layer(Hiss, [3800.0; 2], 0.015, 0.4)]),
            Self::Select => (0.2, vec![layer(Sine, [560.0, 940.0], 0.09, 0.7)]),
            Self::Refused => {
                (0.24, vec![layer(Buzz, [165.0; 2], 0.13, 0.7), layer(Buzz, [131.0; 2], 0.22, 0.7).after(0.1)])
            }
            Self::Notice => (0.26, [chime(659.3, 0.0, 0.4), chime(987.8, 0.11, 0.7)].concat()),
            Self::Alarm => (
                0.34,
                [0.0, 0.32, 0.64].map(|at| layer(Buzz, [520.0, 800.0], 0.42, 0.8).swelling(0.14).after(at)).into(),
            ),
            Self::Victory => (0.45, fanfare(&[392.0, 523.3, 659.3, 784.0, 1046.5], 0.15)),
            Self::Defeat => (0.4, fanfare(&[392.0, 349.2, 311.1, 261.6], 0.32)),
        }
    }
}
