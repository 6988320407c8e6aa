//! How long the library takes to list its records.

use std::fs;

use anyhow::{Result, ensure};

use super::{Bench, Figure, Scenario, timed};
use crate::record::{Library, Live};
use crate::tasks::Finish;

const RECORDS: usize = 1_000;
/// About what the window saves. A list reads only a record's closing block, which is mostly this.
const PICTURE_BYTES: u32 = 60_000;

pub(super) fn measure(bench: &Bench) -> Result<Vec<Figure>> {
    let library = Library::at(bench.folder.path());
    let mut live = Live::start(Scenario::Duel.setup()?)?;
    live.set_picture((0..PICTURE_BYTES).map(|index| crate::battle::hash(&index.to_le_bytes()) as u8).collect());
    let first = live.save_as(&library.named_path("0")?).done().finish()?;
    for number in 1..RECORDS {
        fs::copy(&first, first.with_file_name(format!("{number}.replay")))?;
    }
    let (listings, time) = timed(|| library.list());
    ensure!(listings.iter().filter(|listing| listing.summary.is_some()).count() == RECORDS, "some were not listed");
    Ok(vec![Figure::millis("Listing 1,000 records", time).at_most(1_000.0)])
}
