//! How much faster a duel's music is made than it plays.

use std::sync::Arc;

use anyhow::Result;

use super::{Bench, Figure, Scenario, timed};
use crate::content::music_style::MusicStyle;
use crate::files::Claim;
use crate::music::{Chronicle, Format, Piece};
use crate::tasks::Finish;

/// From the record to the WAV file, with the playing of the battle.
pub(super) fn measure(bench: &Bench) -> Result<Vec<Figure>> {
    let record = &bench.recording(Scenario::Duel)?.record;
    let figure = |name: &str| {
        let (seconds, time) = timed(|| -> Result<f64> {
            let piece = Piece::new(&Chronicle::of(record, &|_| Ok(())).finish()?, Arc::new(MusicStyle::open(name)?));
            Format::Wav
                .write(&piece, Claim::new(&bench.folder.path().join("duel.wav"), Format::Wav.kind())?)
                .finish()?;
            Ok(piece.seconds())
        });
        Ok(Figure::new(&format!("Playing / making, {name}"), seconds? / time.as_secs_f64(), "x").at_least(20.0))
    };
    ["chiptune", "techno", "ambient"].into_iter().map(figure).collect()
}
