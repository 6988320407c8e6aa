//! The little statistics that the analysis needs.

/// A mean with its standard error.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Estimate {
    pub mean: f64,
    pub error: f64,
}

impl Estimate {
    /// Of numbers that lie within a range of 1.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.into_iter().collect();
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares = values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>();
        // Fewer than four say too little about their own spread, so they are given the widest that there can be.
        let variance = if values.len() < 4 { 0.25 } else { squares / (count - 1.0) };
        Self { mean, error: (variance / count).sqrt() }
    }
}

/// How many standard errors a change must be, so that among this many comparisons of this many pairs each,
/// chance alone gives one that large in one battle of twenty. It is never under 2.
pub fn threshold(comparisons: usize, pairs: usize) -> f64 {
    let tail = |z: f64| libm::erfc(z / std::f64::consts::SQRT_2);
    let steps = (200..).map(|hundredths| f64::from(hundredths) / 100.0);
    let z = steps.take(800).find(|&z| tail(z) * comparisons as f64 <= 0.05).unwrap_or(10.0);
    // The first two terms of Student's correction, for an error that is itself estimated.
    let freedom = pairs.max(2) as f64 - 1.0;
    z + z * (z * z + 1.0) / (4.0 * freedom)
        + z * (5.0 * z * z * z * z + 16.0 * z * z + 3.0) / (96.0 * freedom * freedom)
}
