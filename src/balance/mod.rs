//! Tools for tuning the game: AI tournaments, and fitting the analysis to their results.

pub mod arena;
pub mod calibration;
pub mod fitting;
#[cfg(test)]
mod tests;

/// By nearest rank.
pub fn percentile<T: Copy + Default + Ord>(values: &[T], percent: usize) -> T {
    let mut values = values.to_vec();
    values.sort_unstable();
    values.get((values.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or_default()
}
