//! Plays a record from its start, and again from every keyframe, against all that it stores.

use std::sync::Arc;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::{Playback, Progress, Record, StoredKeyframe, moment};
use crate::sim::{TICKS_PER_SECOND, Tick};
use crate::tasks::Finish;

/// Everything wrong with `record`, in words; nothing if it is whole and plays exactly.
/// `progress` is told of twice the record's ticks.
pub fn verify(record: &Arc<Record>, progress: Progress) -> Vec<String> {
    let (straight, stretches) =
        rayon::join(|| describe(play_straight(record, progress)), || verify_restores(record, progress));
    let mut faults: Vec<String> = record.flaws().iter().map(ToString::to_string).collect();
    // Where straight play parts, the stretch that holds that place does too, and would only say it again.
    let is_new = |fault: &String| !straight.iter().any(|known| fault.ends_with(known));
    let stretches: Vec<String> = stretches.into_iter().filter(is_new).collect();
    faults.extend(straight.into_iter().chain(stretches));
    faults
}

/// The half of [`verify`] that restores each keyframe and plays on to the next.
pub fn verify_restores(record: &Arc<Record>, progress: Progress) -> Vec<String> {
    // Each stretch that is under way holds several copies of a keyframe, so large ones take turns.
    const KEYFRAME_BYTES_AT_ONCE: usize = 100_000_000;
    let last = record.keyframes.last().and_then(|last| last.state.as_ref()?.raw().ok());
    let at_once = KEYFRAME_BYTES_AT_ONCE / last.map_or(1, |raw| raw.len().max(1));
    let keyframes = record.keyframes.par_iter().with_min_len(record.keyframes.len() / at_once.max(1));
    keyframes.flat_map(|from| describe(play_stretch(record, from, progress))).collect()
}

fn describe(faults: Result<Vec<String>>) -> Vec<String> {
    faults.unwrap_or_else(|error| vec![format!("{error:#}")])
}

fn play_straight(record: &Arc<Record>, progress: Progress) -> Result<Vec<String>> {
    let mut playback = Playback::new(record.clone())?;
    play(&mut playback, record.end, progress).finish()?;
    playback.play_out()?;
    let mut faults: Vec<String> = playback.desyncs().iter().map(ToString::to_string).collect();
    if record.final_hash.is_some() && playback.world().outcome() != record.outcome() {
        faults.push("the battle does not end with the recorded result".to_owned());
    }
    Ok(faults)
}

fn play_stretch(record: &Arc<Record>, from: &StoredKeyframe, progress: Progress) -> Result<Vec<String>> {
    let mut playback = Playback::from_keyframe(record.clone(), from)?;
    let place = moment(from.tick);
    ensure!(playback.hash() == from.hash, "the keyframe at {place} changes when it is restored");
    match record.keyframe_after(from.tick) {
        Some(next) => play(&mut playback, next.tick, progress).finish()?,
        None => play(&mut playback, record.end, progress).finish().and_then(|()| playback.play_out())?,
    }
    Ok(playback.desyncs().iter().map(|desync| format!("from the keyframe at {place}, {desync}")).collect())
}

/// Steps to `end`, telling `progress` each second.
pub(super) async fn play(playback: &mut Playback, end: Tick, progress: Progress<'_>) -> Result<()> {
    while playback.tick() < end {
        let before = playback.tick();
        playback.play_to(end.min(before + TICKS_PER_SECOND)).await?;
        progress(playback.tick() - before);
    }
    Ok(())
}
