//! One battle stays one entry in the library, however often it is left and taken up again.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use bytes::Bytes;

use super::{Library, Listing, Status};
use crate::files;
use crate::record::block::{self, Kind, PREAMBLE_BYTES, Stretch};
use crate::record::contents::Header;
use crate::record::{Live, Record, limits, packing};

/// Far more than a preamble and a header take.
const HEAD_ROOM_BYTES: u64 = 1024;

/// What all the records of one battle share, and no others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Origin(i64, Option<u32>);

impl Origin {
    pub fn of(path: &Path) -> Option<Self> {
        let mut start = Vec::new();
        File::open(path).ok()?.take(HEAD_ROOM_BYTES).read_to_end(&mut start).ok()?;
        let start = Bytes::from(start);
        let header: Header = match block::scan(&start, PREAMBLE_BYTES).next()? {
            (_, Stretch::Block(block)) if block.kind == Kind::Header => {
                packing::decode(&packing::unpack(&block.payload, limits::BLOCK_BYTES).ok()?).ok()?
            }
            _ => return None,
        };
        Some(Self(header.date_ms, header.id))
    }
}

impl Library {
    /// Has `live`, which was resumed from the record `from` at `path`, go on in that same file, if that is an
    /// automatic record and `live` holds all of it. Otherwise it is left to get a file of its own.
    pub fn go_on_in(&self, path: &Path, from: &Record, live: &mut Live) {
        // Tidying may be rewriting any that is cut short or not protected.
        let is_at_rest = |listing: &Listing| listing.is_protected && listing.status == Status::Closed;
        let is_it = |listing: &Listing| listing.is_automatic && files::is_same(path, &listing.path);
        let holds_all = live.tick() == from.end() && from.outcome().is_none() && from.flaws().is_empty();
        if holds_all && self.list().iter().any(|listing| is_at_rest(listing) && is_it(listing)) {
            // It is refused if another game has just taken the battle up.
            let _ = live.record_to(path);
        }
    }
}
