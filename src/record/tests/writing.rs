//! The recorder: open files, pauses, saves, and disks that fail.

use std::fs;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use super::*;
use crate::record::{Camera, Flaw, Library, QUICKSAVE, Status, sink};
use crate::tasks::Finish;

fn wait_for<T>(mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn camera(x: f32) -> Camera {
    Camera { centre: [x, 5.0], height: 40.0, pointer: [x, 0.25] }
}

#[test]
fn a_record_being_written_opens_and_cannot_be_harmed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.replay");
    let mut live = start();
    live.record_to(&path).unwrap();
    play(&mut live, 130);
    let record = wait_for(|| Record::open(&path).ok().filter(|record| record.end() == 120));
    assert_eq!(record.flaws(), [Flaw::BeingWritten { end: 120 }]);
    assert_eq!(Live::resume(&record, 120).unwrap().battle_mut().hash(), PLAYED.hashes[120]);
    assert_refused(start().record_to(&path), "another game is writing it");
    assert_refused(PLAYED.record.write(&path), "another game is writing it");
    assert_refused(Library::remove(&path), "another game is writing it");
    drop(live);
    assert_whole(&open(&path));
    assert_eq!(open(&path).end(), 130);
}

#[test]
fn while_paused_an_order_reaches_the_file_and_nothing_else_does() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.replay");
    let mut live = start();
    live.record_to(&path).unwrap();
    play(&mut live, 30);
    live.order(ONE, &strut(1)).unwrap();
    wait_for(|| Record::open(&path).ok().filter(|record| record.orders().count() == 2));
    let length = fs::metadata(&path).unwrap().len();
    // An hour of frames with a restless mouse.
    (0..216_000).for_each(|frame| live.sample_camera(camera(frame as f32)));
    std::thread::sleep(Duration::from_millis(1200));
    assert_eq!((fs::metadata(&path).unwrap().len(), live.record().camera.len()), (length, 1));
}

#[test]
fn the_camera_is_played_back_smoothly_and_costs_nothing_while_still() {
    let mut live = start();
    for tick in 0..=200 {
        play(&mut live, tick);
        live.sample_camera(camera(tick.clamp(60, 120) as f32));
    }
    let record = reopen(&live.close().unwrap());
    assert_eq!(record.camera.len(), 12);
    assert_eq!([30.0, 100.0, 190.0].map(|tick| record.camera_at(tick)), [60.0, 100.0, 120.0].map(|x| Some(camera(x))));
    assert_eq!(record.clip(150, 200).unwrap().camera_at(160.0), Some(camera(120.0)));
    assert_eq!(PLAYED.record.camera_at(5.0), None);
}

#[test]
fn saves_are_whole_and_in_order_while_the_battle_goes_on() {
    let home = tempfile::tempdir().unwrap();
    let library = Library::at(home.path());
    let path = library.named_path(QUICKSAVE).unwrap();
    let mut live = start();
    live.set_picture(b"a picture".to_vec());
    play(&mut live, 50);
    let first = live.save_as(&path);
    play(&mut live, 70);
    let second = live.save_as(&path);
    play(&mut live, 90);
    assert_eq!((first.done().finish().unwrap(), second.done().finish().unwrap()), (path.clone(), path.clone()));
    assert_eq!(open(&library.find(Path::new("QuickSave")).unwrap()).end(), 70);
    assert_whole(&open(&path));
    assert_eq!(library.saves()[0].picture().unwrap(), b"a picture");
}

#[test]
fn a_folder_that_cannot_be_written_warns_and_loses_nothing_once_it_can() {
    let home = tempfile::tempdir().unwrap();
    let library = Library::at(home.path());
    // Permissions would not stop root, but a file in the folder's place stops anyone.
    fs::write(library.folder(), "in the way").unwrap();
    let mut live = start();
    live.record_in(&library);
    play(&mut live, 200);
    assert!(wait_for(|| live.take_warnings().pop()).contains("waits in memory"));
    assert_refused(live.save_as(&library.named_path("mine").unwrap()).done().finish(), "cannot write");
    fs::remove_file(library.folder()).unwrap();
    assert!(wait_for(|| live.take_warnings().pop()).contains("nothing was lost"));
    play(&mut live, 250);
    live.close().unwrap();
    let record = open(live.path().unwrap());
    assert_eq!(hash_at(&record, 250), PLAYED.hashes[250]);
    assert_whole(&record);
}

#[test]
fn a_write_that_fails_part_way_is_taken_up_at_the_very_byte() {
    struct Disk(Vec<u8>, usize);
    impl Write for Disk {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            match bytes.len().min(self.1 - self.0.len()) {
                0 => Err(io::ErrorKind::StorageFull.into()),
                room => self.0.write(&bytes[..room]),
            }
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let (mut waiting, mut disk) = (PLAYED.bytes.clone(), Disk(Vec::new(), 777));
    while sink::drain(&mut waiting, &mut disk).is_err() {
        disk.1 += 777;
    }
    assert!(disk.1 > 777 && disk.0 == PLAYED.bytes);
}

#[test]
fn games_that_begin_in_the_same_second_each_get_a_file() {
    let home = tempfile::tempdir().unwrap();
    let library = Library::at(home.path());
    library.set_budget(0).unwrap();
    let mut games: Vec<Live> = (0..8).map(|_| start()).collect();
    games.iter_mut().for_each(|live| live.record_in(&library));
    wait_for(|| games.iter().all(|live| live.path().is_some()).then_some(()));
    assert!(library.tidy().finish().unwrap().removed.is_empty() && library.saves().is_empty());
    assert!(library.list().iter().all(|listing| listing.status == Status::BeingWritten && listing.is_protected));
    for (live, end) in games.iter_mut().zip(1..) {
        play(live, end);
        live.close().unwrap();
        assert_eq!(open(live.path().unwrap()).end(), end);
    }
    assert_eq!(library.saves().len(), 8);
}

#[test]
fn a_second_mark_on_a_tick_keeps_the_text_of_the_first_unless_it_has_its_own() {
    let mut live = start();
    for (text, kept) in [("first", "first"), ("", "first"), ("second", "second")] {
        live.mark(text);
        assert_eq!(reopen(live.record()).marks()[0].text, kept);
    }
}
