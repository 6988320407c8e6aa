//! Ratings on Elo's scale, fitted to all the results at once, so that their order makes no difference.

/// That of an entrant who is level with the field.
const PAR: f64 = 1_500.0;
const ROUNDS: usize = 2_000;

/// The Bradley–Terry model, by Zermelo's iteration. `scores[a][b]` is what `a` took from `b`: 1 for a win, and a half
/// for a draw. Each is also given one draw against par, which keeps an unbeaten entrant's rating finite.
pub(super) fn fit(scores: &[Vec<f64>]) -> Vec<f64> {
    let mut strengths = vec![1.0; scores.len()];
    for _ in 0..ROUNDS {
        let next = |(a, &own): (usize, &f64)| {
            let against = |(b, other): (usize, &f64)| (scores[a][b] + scores[b][a]) / (own + other);
            let expected = strengths.iter().enumerate().map(against).sum::<f64>() + 1.0 / (own + 1.0);
            (scores[a].iter().sum::<f64>() + 0.5) / expected
        };
        strengths = strengths.iter().enumerate().map(next).collect();
    }
    let points: Vec<f64> = strengths.iter().map(|&strength| 400.0 * libm::log10(strength)).collect();
    let mean = points.iter().sum::<f64>() / points.len().max(1) as f64;
    points.iter().map(|points| (PAR + points - mean).round()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_wins_in_four_are_worth_191_points_and_no_record_is_worth_infinity() {
        let ratings = fit(&[vec![0.0, 750.0], vec![250.0, 0.0]]);
        assert_eq!(ratings, [1_595.0, 1_405.0]);
        let ratings = fit(&[vec![0.0, 10.0, 10.0], vec![0.0, 0.0, 10.0], vec![0.0; 3]]);
        assert!(ratings[0] < 2_500.0 && ratings[0] > ratings[1] && ratings[1] == PAR, "{ratings:?}");
    }
}
