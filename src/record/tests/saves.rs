//! What a player's saves come to in the library: quicksaves, and battles that are taken up again.

use tempfile::TempDir;

use super::*;
use crate::record::{Library, Listing, Standpoint};
use crate::sim::Id;
use crate::tasks::Finish;

fn library() -> (TempDir, Library) {
    let home = tempfile::tempdir().unwrap();
    let library = Library::at(home.path());
    (home, library)
}

fn ends(listings: Vec<Listing>) -> Vec<Tick> {
    let mut ends: Vec<Tick> = listings.into_iter().map(|listing| listing.summary.unwrap().end).collect();
    ends.sort();
    ends
}

/// Plays on to `end` as the window does, and leaves.
fn leave_at(library: &Library, mut live: Live, end: Tick) -> std::path::PathBuf {
    live.record_in(library);
    play(&mut live, end);
    live.close().unwrap();
    live.path().unwrap().to_owned()
}

fn take_up(library: &Library, path: &Path, tick: Tick) -> Live {
    let record = open(path);
    let mut live = Live::resume(&record, tick).unwrap();
    library.go_on_in(path, &record, &mut live);
    live
}

#[test]
fn the_four_quicksaves_before_the_last_are_kept() {
    let (_home, library) = library();
    assert_eq!(library.quicksave(), None);
    let mut live = start();
    for tick in 1..=7 {
        play(&mut live, tick);
        let written = live.save_as(&library.new_quicksave_path().unwrap()).done().finish().unwrap();
        assert_eq!(Some(library.keep_quicksave(&written).unwrap()), library.quicksave());
    }
    let end = |name| open(&library.find(Path::new(name)).unwrap()).end();
    assert_eq!(["quicksave", "quicksave-1-back", "quicksave-4-back"].map(end), [7, 6, 3]);
    assert_eq!(ends(library.list()), [3, 4, 5, 6, 7]);
    Library::remove(&library.quicksave().unwrap()).unwrap();
    assert_eq!(open(&library.quicksave().unwrap()).end(), 6);
}

#[test]
fn a_battle_that_is_left_and_continued_stays_one_file() {
    let (_home, library) = library();
    let path = leave_at(&library, start(), 20);
    assert_eq!(leave_at(&library, take_up(&library, &path, 20), 40), path);
    assert_eq!(ends(library.list()), [40]);
    assert_eq!(hash_at(&open(&path), 40), PLAYED.hashes[40]);
}

#[test]
fn a_named_save_or_an_earlier_moment_goes_on_in_a_new_file_which_alone_is_offered() {
    let (_home, library) = library();
    let left = leave_at(&library, start(), 20);
    leave_at(&library, start(), 5);
    let named = library.named_path("mine").unwrap();
    open(&left).clip(0, 10).unwrap().write(&named).unwrap();
    leave_at(&library, take_up(&library, &left, 15), 30);
    let last = leave_at(&library, take_up(&library, &named, 10), 40);
    // Two that close within a millisecond would be equally new.
    let newest = open(&last);
    Record { date_ms: newest.date_ms + 1000, ..Record::clone(&newest) }.write(&last).unwrap();
    assert_eq!(ends(library.list()), [5, 10, 20, 30, 40]);
    assert_eq!(ends(library.saves()), [5, 10, 40]);
}

#[test]
fn the_standpoint_is_kept_for_the_end_of_a_save_and_is_not_shared() {
    let mut live = start();
    play(&mut live, 20);
    let standpoint = Standpoint { slot: Some(ONE), centre: [3.5, 8.0], height: 40.0, digits: vec![(Id(101), 3)] };
    live.set_standpoint(standpoint.clone());
    let save = reopen(&live.close().unwrap());
    let resumed = |tick| Live::resume(&save, tick).unwrap().record().standpoint().cloned();
    assert_eq!([20, 19].map(resumed), [Some(standpoint), None]);
    assert_eq!(Record::from_share_code(&save.share_code(&|_| ()).finish().unwrap()).unwrap().standpoint(), None);
}
