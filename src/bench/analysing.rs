//! How long a player waits for the analysis of a 10-minute duel. This section uses every core.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::{Bench, Figure, Scenario, scenarios};
use crate::player::analysis::{Cache, Job};
use crate::record::Live;

/// The first duel that lasts for 10 minutes. `Scenario::Duel` will not do, since nobody can win it.
fn long_duel() -> Result<Live> {
    for seed in 1..=50 {
        let mut live = Live::start(Arc::new(scenarios::prepare(scenarios::duel(seed))?))?;
        (0..Scenario::TICKS).for_each(|_| _ = (live.step(), live.take_report()));
        if live.tick() == Scenario::TICKS {
            return Ok(live);
        }
    }
    bail!("every duel ended early")
}

pub(super) fn measure(_: &Bench) -> Result<Vec<Figure>> {
    let live = long_duel()?;
    let (start, job) = (Instant::now(), Job::chart(Arc::new(live.record().clone()), Cache { folder: None }));
    let seconds_until = |is_done: &dyn Fn() -> bool| {
        while !is_done() && job.result().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
        start.elapsed().as_secs_f64()
    };
    let (first, finished) = (seconds_until(&|| job.monitor().chart().is_some()), seconds_until(&|| false));
    if let Some(Err(error)) = job.result() {
        bail!("{error}");
    }
    Ok(vec![
        Figure::new("A first chart of a 10-minute duel", first, "s").at_most(2.0),
        Figure::new("The finished chart", finished, "s").at_most(30.0),
    ])
}
