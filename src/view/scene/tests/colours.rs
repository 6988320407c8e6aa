//! Team and stress colours stay apart for players who lack any one kind of cone.

use glam::{Mat3, Vec3};

use crate::view::paint::Colour;
use crate::view::scene::{Livery, stress_colour};

/// Full colour vision, then protanopia, deuteranopia and tritanopia after Machado, Oliveira and Fernandes (2009).
const EYES: [[f32; 9]; 4] = [
    [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
    [0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052],
    [0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969],
    [1.256, -0.077, -0.179, -0.078, 0.931, 0.148, 0.005, 0.691, 0.304],
];
const TO_CONES: [f32; 9] = [0.4122, 0.5363, 0.0514, 0.2119, 0.6807, 0.1074, 0.0883, 0.2817, 0.63];
const TO_OKLAB: [f32; 9] = [0.2105, 0.7936, -0.0041, 1.978, -2.4286, 0.4506, 0.0259, 0.7828, -0.8087];

/// The least distance in Oklab, where about 0.02 can just be noticed, that any of those eyes sees.
fn difference(a: Colour, b: Colour) -> f32 {
    let rows = |matrix: &[f32; 9]| Mat3::from_cols_array(matrix).transpose();
    let seen = |colour: Colour, eye: &[f32; 9]| {
        let linear = (Vec3::from_slice(&colour.bytes().map(f32::from)) / 255.0).powf(2.2);
        rows(&TO_OKLAB) * (rows(&TO_CONES) * (rows(eye) * linear).clamp(Vec3::ZERO, Vec3::ONE)).powf(1.0 / 3.0)
    };
    EYES.iter().map(|eye| seen(a, eye).distance(seen(b, eye))).fold(f32::MAX, f32::min)
}

#[test]
fn any_two_teams_can_be_told_apart() {
    for (index, a) in Livery::ALL.iter().enumerate() {
        for b in &Livery::ALL[index + 1..] {
            assert!(difference(a.colour, b.colour) > 0.12, "{} and {}", a.name, b.name);
        }
    }
    assert!(difference(Colour::hex(0xc04020), Colour::hex(0x508020)) < 0.06, "the check notices a red beside a green");
}

#[test]
fn tension_compression_and_rest_can_be_told_apart() {
    for (a, b) in [(-0.3, 0.3), (-1.0, 1.0), (0.0, 0.3), (0.0, -0.3), (0.3, 1.0), (-0.3, -1.0)] {
        assert!(difference(stress_colour(a), stress_colour(b)) > 0.09, "{a} and {b}");
    }
}
