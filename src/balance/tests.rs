use super::arena::{Arena, Bout, Share, Standings};
use super::calibration::{Bin, Calibration, Forecast};
use super::fitting;
use crate::content::Request;
use crate::content::tests::spoil::{fuzz, spoil_data};
use crate::sim::Random;

#[test]
fn a_share_has_wilsons_interval() {
    let share = Share::of((0..100).map(|battle| battle < 75));
    assert_eq!(share.interval.map(|end| (end * 1e3).round()), [657.0, 825.0]);
}

#[test]
fn the_arena_swaps_sides_and_credits_the_right_entrant() {
    let folder = crate::battle::tests::folder(&[("quitter.lua", "function on_start() fort.surrender() end")]);
    let entrants =
        ["idle", folder.path().join("quitter.lua").to_str().unwrap()].map(|entrant| entrant.parse().unwrap()).into();
    let (arena, mut bouts) = (
        Arena { ground: Request::new("duel", 1), entrants, gauntlet: false, seeds: 4..=5, until: 600, keep: None },
        Vec::new(),
    );
    arena
        .play(&arena.fixtures(), |bout| {
            bouts.push(bout);
            Ok(())
        })
        .unwrap();
    let results: Vec<_> = bouts.iter().map(|bout| (bout.seed.as_str(), bout.winning_side)).collect();
    assert_eq!(results, [("4", Some(1)), ("4", Some(2)), ("5", Some(1)), ("5", Some(2))]);
    assert_eq!(Standings::of(&bouts).pairings[0].wins.map(|share| share.wins), [4, 0]);
}

#[test]
fn regression_recovers_known_weights() {
    let mut random = Random::new(1, "rows");
    let row = |_| {
        let features = [random.between(-2.0, 2.0), random.between(-2.0, 2.0)].map(f64::from);
        (features, f64::from(f64::from(random.unit()) < fitting::logistic(1.5 * features[0] - 0.5 * features[1])))
    };
    let [first, second] = fitting::regress(&(0..3_000).map(row).collect::<Vec<_>>());
    assert!((first - 1.5).abs() < 0.15 && (second + 0.5).abs() < 0.15, "{first}, {second}");
}

#[test]
fn a_calibration_adds_up() {
    let forecasts = [(0.5, 1.0), (0.5, 0.0), (1.0, 1.0), (0.25, 1.0), (0.0, 0.0)].map(|(chance, won)| Forecast {
        chance,
        from_health: 0.5,
        won,
    });
    let calibration = Calibration::of(&forecasts);
    assert_eq!((calibration.brier, calibration.brier_from_health), ((0.25 + 0.25 + 0.5625) / 5.0, 0.25));
    assert_eq!(calibration.tenths[5], Bin { forecasts: 2, predicted: 0.5, real: 0.5 });
    assert_eq!((calibration.tenths[9].forecasts, calibration.overall.real), (1, 0.6));
}

const BOUT: &str = r#"{
  "mission": "duel", "seed": "4", "sides": ["easy", "hard"], "plans": ["rush", "tower"],
  "outcome": "win", "winning_side": 2, "tick": 9000,
  "damage": { "mortar": 1200.0 }, "built": { "mortar": [2, 600], "timber": [40, 30] },
  "stall_seconds": [3, 70], "self_ruined": [0, 5], "errors": []
}"#;

/// `arena --join` reads the battles of earlier runs.
#[test]
fn a_spoilt_bout_is_refused_or_else_counted() {
    let sound: Bout = serde_json::from_str(BOUT).unwrap();
    fuzz(["refused", "counted"], |random| {
        let Ok(bout) = serde_json::from_slice::<Bout>(&spoil_data(BOUT, random)) else { return "refused" };
        let standings = Standings::of(&[sound.clone(), bout.clone(), bout]);
        assert!(standings.standings.iter().all(|row| row.rating.is_finite()));
        "counted"
    });
}
