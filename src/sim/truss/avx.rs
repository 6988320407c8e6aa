//! The solver of `simd.rs`, step for step, in the 256-bit vectors that most x86-64 processors have. A build must run
//! on the others too, and `wide` chooses its instructions when it is compiled.

use std::arch::x86_64::{
    __m256, _CMP_GT_OQ, _mm_add_ps, _mm_setzero_ps, _mm256_add_ps as add, _mm256_and_ps as and, _mm256_andnot_ps,
    _mm256_cmp_ps, _mm256_div_ps as div, _mm256_max_ps as max, _mm256_movemask_ps, _mm256_mul_ps as mul,
    _mm256_set1_ps as splat, _mm256_setr_m128, _mm256_shuffle_ps, _mm256_sqrt_ps as sqrt, _mm256_sub_ps as sub,
    _mm256_unpackhi_ps, _mm256_unpacklo_ps, _mm256_xor_ps,
};

use wide::bytemuck::cast;

use super::layout::{LANES, Springs, Structure};
use super::{Forces, Motions, TINY};

/// Proof that this processor has them.
#[derive(Clone, Copy)]
pub(super) struct Avx(());

impl Avx {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx").then_some(Self(()))
    }

    pub fn substep(self, structure: &Structure, motions: &mut Motions, forces: &mut Forces, seconds: f32) {
        // SAFETY: `self` is made only where the feature is there.
        unsafe { substep(structure, motions, forces, seconds) }
    }

    pub fn has_overloaded(self, structure: &Structure, motions: &Motions) -> bool {
        // SAFETY: as above.
        unsafe { has_overloaded(structure, motions) }
    }
}

#[target_feature(enable = "avx")]
fn substep(structure: &Structure, motions: &mut Motions, forces: &mut Forces, seconds: f32) {
    // A group's work is one long chain of steps, so the next group is begun before each is finished.
    let mut groups = structure.springs.iter().zip(forces.as_chunks_mut::<{ 2 * LANES }>().0);
    let Some((mut springs, mut entries)) = groups.next() else { return };
    let mut spans = measure(springs, motions);
    for next in groups {
        let next_spans = measure(next.0, motions);
        *entries = pulls(springs, spans);
        (springs, entries) = next;
        spans = next_spans;
    }
    *entries = pulls(springs, spans);

    for (bodies, four) in structure.bodies.iter().zip(motions.by_fours()) {
        let (mut low, mut high) = (_mm_setzero_ps(), _mm_setzero_ps());
        for row in &structure.rows[bodies.rows.clone()] {
            let entry = |lane: usize| forces[usize::from(row[lane])];
            low = _mm_add_ps(low, cast([entry(0), entry(1)]));
            high = _mm_add_ps(high, cast([entry(2), entry(3)]));
        }
        let [at, velocity] = swap_pairs(cast(*four));
        let gained = add(mul(_mm256_setr_m128(low, high), cast(bodies.gain)), cast(bodies.fall));
        let velocity = mul(add(velocity, gained), cast(bodies.keep));
        *four = cast(swap_pairs([add(at, mul(velocity, splat(seconds))), velocity]));
    }
}

/// How eight struts lie.
struct Spans {
    dx: __m256,
    dy: __m256,
    length: __m256,
    inverse: __m256,
    /// The speed at which the ends part, times the length.
    parting: __m256,
}

#[inline]
#[target_feature(enable = "avx")]
fn measure(springs: &Springs, motions: &Motions) -> Spans {
    let [dx, dy, dvx, dvy] = differences(springs, motions);
    let length = max(sqrt(add(mul(dx, dx), mul(dy, dy))), splat(TINY));
    Spans { dx, dy, length, inverse: div(splat(1.0), length), parting: add(mul(dvx, dx), mul(dvy, dy)) }
}

#[inline]
#[target_feature(enable = "avx")]
fn pulls(springs: &Springs, Spans { dx, dy, length, inverse, parting }: Spans) -> [[f32; 2]; 2 * LANES] {
    let stretch = sub(length, cast(springs.rest));
    let tension = add(mul(cast(springs.stiffness), stretch), mul(cast(springs.damping), mul(parting, inverse)));
    let taut = and(is_above(stretch, cast(springs.floor)), is_above(tension, cast(springs.floor)));
    let pull = and(mul(tension, inverse), taut);
    let (x, y) = (mul(pull, dx), mul(pull, dy));
    let (low, high) = (_mm256_unpacklo_ps(x, y), _mm256_unpackhi_ps(x, y));
    cast([low, high, _mm256_xor_ps(low, splat(-0.0)), _mm256_xor_ps(high, splat(-0.0))])
}

#[target_feature(enable = "avx")]
fn has_overloaded(structure: &Structure, motions: &Motions) -> bool {
    let mut lanes = 0;
    for springs in &structure.springs {
        let [dx, dy, ..] = differences(springs, motions);
        let tension = mul(cast(springs.stiffness), sub(sqrt(add(mul(dx, dx), mul(dy, dy))), cast(springs.rest)));
        let load = _mm256_andnot_ps(splat(-0.0), max(tension, cast(springs.floor)));
        lanes |= _mm256_movemask_ps(is_above(load, cast(springs.strength)));
    }
    lanes != 0
}

#[inline]
#[target_feature(enable = "avx")]
fn differences(springs: &Springs, motions: &Motions) -> [__m256; 4] {
    let two = |joints: &[u16; LANES], lane: usize| {
        _mm256_setr_m128(cast(motions.at(joints[lane])), cast(motions.at(joints[lane + 4])))
    };
    let lanes = |lane: usize| sub(two(&springs.to, lane), two(&springs.from, lane));
    let [a, b, c, d] = [lanes(0), lanes(1), lanes(2), lanes(3)];
    let [dx, dy] = swap_pairs([_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d)]);
    let [dvx, dvy] = swap_pairs([_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d)]);
    [dx, dy, dvx, dvy]
}

/// In each half, the second pair of lanes of `a` changes places with the first of `b`.
#[inline]
#[target_feature(enable = "avx")]
fn swap_pairs([a, b]: [__m256; 2]) -> [__m256; 2] {
    [_mm256_shuffle_ps::<0b01_00_01_00>(a, b), _mm256_shuffle_ps::<0b11_10_11_10>(a, b)]
}

#[inline]
#[target_feature(enable = "avx")]
fn is_above(a: __m256, b: __m256) -> __m256 {
    _mm256_cmp_ps::<_CMP_GT_OQ>(a, b)
}
