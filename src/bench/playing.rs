//! Playing a scenario as the game does, with its record being written.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::{Figure, Scenario, timed};
use crate::balance::percentile;
use crate::record::{Live, Playback, Record};
use crate::sim::time::seconds;
use crate::sim::{Solver, TICKS_PER_SECOND, Tick};

pub(super) const RECORD_SIZE: &str = "Record size a minute";

pub struct Recording {
    pub path: PathBuf,
    pub record: Arc<Record>,
    /// Of all its steps.
    pub time: Duration,
    /// Of each step that took a keyframe.
    keyframe_steps: Vec<Duration>,
    /// Of capturing, encoding and hashing alone.
    keyframe_times: Vec<Duration>,
    pub(super) mean_struts: f64,
    peak_bytes: Option<f64>,
}

impl Recording {
    pub(super) fn make(scenario: Scenario, ticks: Tick, path: &Path) -> Result<Self> {
        // On Linux this starts the count of peak memory afresh. Elsewhere there is no figure.
        let counts_memory = std::fs::write("/proc/self/clear_refs", "5").is_ok();
        let mut live = Live::start(scenario.setup()?)?;
        live.record_to(path)?;
        let (mut time, mut keyframe_steps, mut keyframe_times, mut struts) = (Duration::ZERO, vec![], vec![], 0);
        for _ in 0..ticks {
            let (_, step) = timed(|| (live.step(), live.take_report()));
            keyframe_steps.extend(live.battle().keyframe_due().then_some(step));
            // Away from any real keyframe or hash, which would have warmed the caches.
            if live.tick() % (5 * TICKS_PER_SECOND) == 5 * TICKS_PER_SECOND - 1 {
                keyframe_times.push(timed(|| live.battle_mut().hash()).1);
            }
            (time, struts) = (time + step, struts + live.world().size());
        }
        if let Some((name, error)) = live.battle().errors().next() {
            bail!("{name} stopped, so the figures would mean nothing: {}", error.message);
        }
        live.close()?;
        let (mean_struts, peak_bytes) = (struts as f64 / f64::from(ticks), peak_bytes().filter(|_| counts_memory));
        Ok(Self {
            path: path.into(),
            record: Arc::new(Record::open(path)?),
            time,
            keyframe_steps,
            keyframe_times,
            mean_struts,
            peak_bytes,
        })
    }

    pub(super) fn speed(&self) -> Figure {
        Figure::new("Ticks a second, scripts included", f64::from(self.record.end()) / self.time.as_secs_f64(), "")
    }
}

pub fn resident_bytes() -> Option<f64> {
    memory_status("VmRSS:")
}

fn peak_bytes() -> Option<f64> {
    memory_status("VmHWM:")
}

fn memory_status(field: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(field)?.trim().strip_suffix(" kB"))?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0)
}

pub(super) fn figures(scenario: Scenario, recording: &Recording) -> Result<Vec<Figure>> {
    let (ticks, bytes) = (recording.record.end(), recording.path.metadata()?.len() as f64);
    let [scalar, simd] = truss_times(&recording.record)?;
    let mut figures = vec![
        Figure::new("Struts, mean", recording.mean_struts, ""),
        recording.speed().at_least(scenario.pick(20_000.0, 2_500.0)),
        Figure::ratio("Truss step, scalar / SIMD", scalar, simd).at_least(scenario.pick(1.4, 1.5)),
        Figure::millis("Taking a keyframe, p90", percentile(&recording.keyframe_times, 90))
            .at_most(scenario.pick(3.0, 12.0)),
        Figure::millis("The whole step that takes one, p90", percentile(&recording.keyframe_steps, 90)),
        Figure::new(RECORD_SIZE, bytes / 1e3 / f64::from(seconds(ticks) / 60.0), "kB")
            .at_most(scenario.pick(60.0, 800.0)),
    ];
    let memory = |bytes: f64| Figure::new("Peak memory", bytes / 1e6, "MB").at_most(scenario.pick(50.0, 150.0));
    figures.extend(recording.peak_bytes.map(memory));
    Ok(figures)
}

/// Both solvers on the same moments in turn, each at its best of several tries, so that noise falls on both alike.
fn truss_times(record: &Arc<Record>) -> Result<[Duration; 2]> {
    const MOMENTS: Tick = 12;
    let mut totals = [Duration::ZERO; 2];
    for moment in 1..=MOMENTS {
        let mut world = Playback::at(record.clone(), record.end() / MOMENTS * moment)?.world().clone();
        world.solve_trusses(Solver::Simd);
        for (solver, total) in [Solver::Scalar, Solver::Simd].into_iter().zip(&mut totals) {
            let tries = (0..7)
                .map(|_| world.clone())
                .map(|mut world| timed(|| (0..20).for_each(|_| _ = world.solve_trusses(solver))).1);
            *total += tries.min().unwrap_or_default();
        }
    }
    Ok(totals)
}
