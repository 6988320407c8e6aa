use std::fs;
use std::time::{Duration, Instant};

use super::*;
use crate::content::Request;
use crate::record::verify;

const SCRIPT: &str = "local step = require 'parts.step'
timer.after(0.5, function() data.first = step.first() end)
timer.after(0.5, function() data.second = true end)";

/// Saves a module, and polls until the watch has swapped it in or found something new wrong with it.
fn save(folder: &std::path::Path, body: &str, watch: &mut HotReload, live: &mut Live) -> Option<Swap> {
    let (before, started) = (watch.problem(live), Instant::now());
    fs::write(folder.join("parts/step.lua"), format!("return {{ first = function()\n{body}\nend }}")).unwrap();
    while started.elapsed() < Duration::from_secs(60) {
        match watch.poll(live) {
            Some(swap) if !swap.edited.is_empty() => return Some(swap),
            _ if watch.problem(live) != before => return None,
            _ => std::thread::sleep(Duration::from_millis(20)),
        }
    }
    panic!("the edit was never noticed");
}

#[test]
fn a_fix_runs_the_tick_that_failed_again_and_the_record_plays() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    fs::create_dir(folder.join("parts")).unwrap();
    for (name, text) in
        [("mission.toml", "slot = [{}, { player = 'idle' }]"), ("mission.lua", SCRIPT), ("parts/step.lua", "")]
    {
        fs::write(folder.join(name), text).unwrap();
    }
    let request = Request::new(folder.to_str().unwrap(), 1);
    let mut live = Live::start(Arc::new(battle::prepare(&request).unwrap())).unwrap();
    let mut watch = HotReload::new(&request, live.setup()).unwrap().unwrap();
    (0..10).for_each(|_| live.step());

    assert!(save(folder, "if", &mut watch, &mut live).is_none());
    assert!(watch.problem(&live).unwrap().contains("parts/step.lua:3:"));
    assert!(!save(folder, "error('no')", &mut watch, &mut live).unwrap().is_restart);
    (0..25).for_each(|_| live.step());
    assert!(watch.problem(&live).unwrap().starts_with("parts/step.lua:2: no"));

    assert!(save(folder, "return 1", &mut watch, &mut live).unwrap().is_restart);
    assert_eq!((live.tick(), watch.problem(&live)), (29, None));
    live.step();
    assert_eq!(live.battle_mut().variables()["mission"]["data"], serde_json::json!({"first": 1, "second": true}));
    assert_eq!(verify(&Arc::new(live.close().unwrap()), &|_| ()), [""; 0]);
}

#[test]
fn a_shipped_battle_is_not_watched() {
    let request = Request::new("tutorial", 1);
    assert!(HotReload::new(&request, &battle::prepare(&request).unwrap()).unwrap().is_none());
}
