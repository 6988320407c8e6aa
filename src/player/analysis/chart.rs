//! The chart: a rough one at once, then sharper ones, then its turning points and losses.

use std::sync::Arc;

use anyhow::Result;

use super::losses::losses;
use super::playout::{Method, Position};
use super::{Analysis, Monitor, turning};
use crate::record::Record;
use crate::sim::{TICKS_PER_SECOND, Tick};
use crate::tasks;

const MOMENTS: u64 = 24;

/// The result depends on the record alone, and not on the number of threads.
pub async fn analyse(record: &Arc<Record>, monitor: &Monitor) -> Result<Analysis> {
    let method = Method::of(record.setup())?;
    let mut moments = tasks::each(&spread(record), async |&tick| Position::at(record, tick, &method).await).await?;
    moments.dedup_by_key(|moment| moment.tick());
    monitor.expect_playouts((moments.len() + turning::EXTRA_MOMENTS) * method.playouts());
    let chart = |moments: &[Position]| {
        let chances = moments.iter().map(|moment| moment.chance(&method)).collect();
        Analysis { chances, turning_points: Vec::new(), losses: Vec::new(), method: method.describe(), finished: false }
    };
    for count in [1, 4, 8, 16, 24].into_iter().filter(|&count| count <= method.playouts()) {
        method.sample(&mut moments, count, monitor).await?;
        monitor.show(chart(&moments));
    }
    let (turning_points, losses) = tasks::both(
        async || turning::find(record, &method, &mut moments, monitor).await,
        async || losses(record, monitor).await,
    )
    .await;
    Ok(Analysis { turning_points: turning_points?, losses: losses?, finished: true, ..chart(&moments) })
}

/// Evenly from the first tick to the last, and at least two seconds apart.
fn spread(record: &Record) -> Vec<Tick> {
    let length = u64::from(record.end() - record.start());
    let gaps = (length / u64::from(2 * TICKS_PER_SECOND)).clamp(1, MOMENTS - 1);
    (0..=gaps).map(|gap| record.start() + (length * gap / gaps) as Tick).collect()
}
