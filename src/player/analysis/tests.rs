use std::sync::Arc;

use super::sample::{Estimate, threshold};
use super::*;
use crate::battle;
use crate::content::{Request, Who};
use crate::record::{Live, Record};
use crate::sim::Slot;
use crate::sim::time::ticks;
use crate::tasks::Finish;

/// Two idle forts, and a mission script.
fn record(script: &str, seconds: f32) -> Arc<Record> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plot.lua");
    std::fs::write(&path, script).unwrap();
    let slots = Slot::all().take(2).map(|slot| (slot, Who::Idle)).collect();
    let setup = battle::prepare(&Request { slots, scripts: vec![path], ..Request::new("duel", 3) }).unwrap();
    let mut live = Live::start(Arc::new(setup)).unwrap();
    (0..ticks(seconds)).for_each(|_| live.step());
    assert_eq!(live.battle().errors().next(), None);
    Arc::new(live.close().unwrap())
}

fn on_threads(threads: usize, record: &Arc<Record>) -> Analysis {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| analyse(record, &Monitor::default()).finish()).unwrap()
}

/// At 1:37, the west gets three cannon and the east's reactor all but dies.
const PLANTED: &str = r#"
    timer.after(97, function()
      for x = -24, -18, 3 do mission.spawn(1, "cannon", { x = x, y = 0 }) end
      mission.damage(world.devices { slot = 2, kind = "reactor" }[1].id, world.rules("reactor").health * 0.97)
    end)"#;

#[test]
fn a_planted_turning_point_is_found() {
    let analysis = on_threads(2, &record(PLANTED, 150.0));
    let [point] = &analysis.turning_points[..] else { panic!("{:?}", analysis.turning_points) };
    assert!(point.tick.abs_diff(ticks(97.0)) <= ticks(10.0) && point.team == Team::FIRST, "{point:?}");
    assert!(analysis.chances.is_sorted_by_key(|chance| chance.tick) && analysis.chances.len() > 24);
    assert!(analysis.chances.iter().all(|chance| (chance.teams.values().sum::<f64>() - 1.0).abs() < 1e-9));
}

#[test]
fn a_battle_where_nothing_happens_has_no_turning_point() {
    let analysis = on_threads(2, &record("", 60.0));
    assert_eq!(analysis.turning_points, []);
    assert!(analysis.chances.iter().all(|chance| (chance.teams[&Team::FIRST] - 0.5).abs() < 0.02));
}

#[test]
fn a_mission_with_its_own_rule_is_played_to_the_end_alike_on_any_number_of_threads() {
    let record = record("timer.after(30, function() mission.win(math.random(2)) end)", 8.0);
    let analysis = on_threads(1, &record);
    assert!(analysis.method.contains("to the end"));
    let first = &analysis.chances[0];
    assert!(first.errors[&Team::FIRST] > 0.05 && (first.teams[&Team::FIRST] * first.playouts as f64).fract() == 0.0);
    assert_eq!(on_threads(3, &record), analysis);
}

#[test]
fn a_chart_is_cached_and_a_job_can_be_cancelled() {
    let (record, folder) = (record("", 3.0), tempfile::tempdir().unwrap());
    let (cache, cancelled) = (Cache { folder: Some(folder.path().into()) }, Monitor::default());
    cancelled.cancel();
    assert_eq!(cache.analyse(&record, &cancelled).finish().unwrap_err().to_string(), "the analysis was cancelled");
    let monitor = Monitor::default();
    let chart = cache.analyse(&record, &monitor).finish().unwrap();
    assert!(chart.finished && !monitor.chart().unwrap().finished);
    assert_eq!(cache.analyse(&record, &cancelled).finish().unwrap(), chart);
}

#[test]
fn a_shot_that_cannot_miss_is_all_decision() {
    let script = r#"
        function on_start()
          local reactor = world.devices { slot = 2, kind = "reactor" }[1]
          mission.damage(reactor.id, world.rules("reactor").health - 1)
          local gun = mission.spawn(1, "cannon", { x = 24, y = 0 })
          timer.after(2, function() assert(mission.order(1, "fire", gun, 3)) end)
        end"#;
    let record = record(script, 10.0);
    let value = judge_shot(&record, &find_shot(&record, 0, None).unwrap(), &Monitor::default()).finish().unwrap();
    assert!(value.decision.mean > 0.0 && value.luck.mean.abs() < 0.01, "{value:?}");
    assert_eq!((value.tick, value.weapon.as_str()), (121, "cannon"));
}

#[test]
fn a_split_is_put_in_words_only_when_it_is_large_and_sure() {
    let say = |mean, error| shot::verdict(Estimate { mean: 0.0, error: 0.0 }, Estimate { mean, error });
    assert_eq!(say(-0.05, 0.03), "it fell unluckily (-5 points)");
    assert!(say(0.029, 0.001).starts_with("neither") && say(0.05, 0.034).starts_with("neither"));
}

#[test]
fn the_threshold_allows_for_the_number_of_comparisons() {
    assert!((2.0..2.02).contains(&threshold(1, 10_000)));
    // Student's t with 23 degrees of freedom leaves 0.05 / 23 in its two tails at 3.45.
    assert!((threshold(23, 24) - 3.45).abs() < 0.03, "{}", threshold(23, 24));
}

#[test]
fn a_battle_that_is_lost_to_a_sniper_killing_turbines_is_put_down_to_that() {
    let script = r#"
        function on_start()
          mission.spawn(1, "sniper", { -20, 0 }, "sniper")
          mission.modify("quick", 1, { ["weapons.sniper.reload_seconds"] = 1, ["weapons.sniper.damage"] = 500 })
          mission.modify("windy", 2, { ["wind.ground_share"] = 1, ["devices.turbine.energy_rate"] = 200 })
          for x = 17, 25, 2.5 do mission.spawn(2, "turbine", { x, 0 }) end
        end
        timer.after(60, function()
          mission.spawn(1, "store", { -24, 0 })
          timer.every(1.5, function()
            local target = world.devices { slot = 2, kind = "turbine" }[1]
            if target then mission.order(1, "fire", "sniper", world.aim("sniper", target).angle) end
          end)
        end)"#;
    let analysis = on_threads(2, &record(script, 120.0));
    let [loss] = &analysis.losses[..] else { panic!("{:?}", analysis.losses) };
    assert_eq!(
        (loss.team.number(), &*loss.what, loss.weapon.as_deref(), loss.count),
        (2, "turbine", Some("sniper"), 4)
    );
    assert!(
        loss.text
            .starts_with("4 turbines lost to sniper fire, from 1:01 to 1:06. That cost 200 metal, and energy fell")
    );
    assert!(loss.text.ends_with(" to 120 a second."), "{}", loss.text);
    let told: Vec<_> = analysis.turning_points.iter().map(|point| &point.text).collect();
    assert!(
        !told.is_empty() && told.iter().all(|text| text.contains("turbine") && text.contains("sniper")),
        "{told:?}"
    );
}
