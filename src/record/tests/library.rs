//! Names, lists and the size budget.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::*;
use crate::record::{Library, Mark, Status};
use crate::sim::Outcome;
use crate::tasks::Finish;

fn empty() -> (TempDir, Library) {
    let home = tempfile::tempdir().unwrap();
    let library = Library::at(home.path());
    fs::create_dir_all(library.folder().join("automatic")).unwrap();
    (home, library)
}

/// Adds an automatic record, newer as `age` is smaller.
fn add(library: &Library, name: &str, age: i64, change: impl FnOnce(&mut Record)) -> PathBuf {
    static CLIP: LazyLock<Record> = LazyLock::new(|| PLAYED.record.clip(590, 610).unwrap());
    let mut record = Record { date_ms: 1_000_000 - age, ..CLIP.clone() };
    record.header.id = Some(age as u32);
    change(&mut record);
    let path = library.folder().join(format!("automatic/{name}.replay"));
    fs::write(&path, record.to_bytes()).unwrap();
    path
}

fn finished(record: &mut Record) {
    record.outcome = Some(Outcome { winner: None, reason: String::new() });
}

fn names(library: &Library) -> Vec<String> {
    library.list().into_iter().map(|listing| listing.name).collect()
}

fn used_bytes(library: &Library) -> u64 {
    library.budget(&library.list()).unwrap().used_bytes
}

#[test]
fn any_name_is_a_name_and_never_a_path() {
    let (_home, library) = empty();
    let mut path = add(&library, "battle", 0, |_| ());
    for name in
        ["../../up", "a/b\\c", "12:30 *why?* 100%41", ".hidden", "NUL", "com1.txt", "Крепость", "end.", "x.replay"]
    {
        path = library.rename(&path, name).unwrap();
        assert_eq!((path.parent().unwrap(), names(&library)), (library.folder(), vec![name.to_owned()]));
        assert_eq!(library.find(Path::new(&name.to_uppercase())).unwrap(), path);
        let file_name = path.file_name().unwrap().to_str().unwrap();
        assert!(!file_name.contains(['\\', ':', '*', '?']) && !file_name.starts_with(['.', 'N', 'c']), "{file_name}");
    }
    for (name, cause) in [(" ", "empty"), ("a\x1b[2J", "plain text"), ("Latest", "newest")] {
        assert_refused(library.rename(&path, name), cause);
    }
    let other = add(&library, "other", 1, |_| ());
    assert_refused(library.rename(&other, "X.Replay"), "already a record");
    assert_eq!(library.named_path("X.REPLAY").unwrap(), path);
}

#[test]
fn the_list_is_newest_first_and_can_be_searched() {
    let (_home, library) = empty();
    assert_refused(library.find(Path::new("latest")), "play a battle first");
    add(&library, "old", 9, |_| ());
    let new = add(&library, "new", 1, finished);
    fs::write(library.folder().join("junk.replay"), "junk").unwrap();
    assert_eq!(names(&library), ["new", "old", "junk"]);
    assert_eq!(library.find(Path::new("latest")).unwrap(), new);
    let found = |query| library.list().into_iter().filter(|listing| listing.matches(query)).count();
    assert_eq!(["", "DUEL human", "duel draw", "siege"].map(found), [3, 2, 1, 0]);
    assert_eq!(library.saves().len(), 1);
}

#[test]
fn a_list_reads_only_the_end_of_each_of_a_thousand_records() {
    let (_home, library) = empty();
    // Opening one of these would fail, as its Setup is spoilt.
    let mut file = PLAYED.bytes.clone();
    file[200..300].fill(0);
    assert!(Record::from_bytes(file.clone().into()).is_err());
    (0..1000).for_each(|number| fs::write(library.folder().join(format!("{number}.replay")), &file).unwrap());
    let listings = library.list();
    assert_eq!(
        listings.iter().filter(|listing| listing.summary.as_ref().is_some_and(|it| it.end == 1270)).count(),
        1000
    );
}

#[test]
fn over_budget_the_oldest_are_compacted_first_and_only_then_removed() {
    let (_home, library) = empty();
    for (name, age) in [("newest", 1), ("middle", 2), ("oldest", 3)] {
        add(&library, name, age, finished);
    }
    let tidy =
        |limit_bytes| library.tidy_within(limit_bytes).finish().map(|done| (done.compacted, done.removed)).unwrap();
    let just = |name: &str| vec![name.to_owned()];
    assert_eq!(tidy(used_bytes(&library)), (vec![], vec![]));
    assert_eq!(tidy(used_bytes(&library) - 1), (just("oldest"), vec![]));
    assert_eq!(tidy(used_bytes(&library) - 1), (just("middle"), vec![]));
    assert_eq!(tidy(used_bytes(&library) - 1), (vec![], just("oldest")));
    assert_eq!(names(&library), ["newest", "middle"]);
    assert_eq!(hash_at(&open(&library.find(Path::new("middle")).unwrap()), 610), PLAYED.hashes[610]);
}

#[test]
fn the_budget_spares_what_the_player_cares_for_until_a_mark_is_released() {
    let (_home, library) = empty();
    for age in 1..=6 {
        add(&library, &format!("unfinished{age}"), age, |_| ());
    }
    let marked = add(&library, "marked", 7, |record| record.add_mark(Mark { tick: 600, text: String::new() }));
    library.rename(&add(&library, "plain", 8, finished), "renamed").unwrap();
    PLAYED.record.clip(0, 5).unwrap().write(&library.named_path("clip").unwrap()).unwrap();
    fs::write(library.folder().join("automatic/unknown.replay"), "from a later release").unwrap();
    library.set_budget(0).unwrap();
    assert_eq!(library.tidy().finish().unwrap().removed, ["unfinished6"]);
    let release = |record: &mut Record| {
        record.release_mark(600);
        Ok(())
    };
    Record::edit(&marked, release).unwrap();
    assert_eq!(library.tidy().finish().unwrap().removed, ["marked"]);
    assert_eq!(library.list().len(), 8);
}

#[test]
fn a_crashed_record_is_offered_to_continue_and_closed_by_tidying() {
    let (_home, library) = empty();
    let path = library.folder().join("automatic/crashed.replay");
    fs::write(&path, &PLAYED.bytes[..PLAYED.bytes.len() - 40]).unwrap();
    assert_eq!(library.saves()[0].status, Status::Cut);
    assert_eq!(library.tidy().finish().unwrap().closed, ["crashed"]);
    assert_eq!((&library.saves()[0].status, open(&path).end()), (&Status::Closed, 1260));
    assert_whole(&open(&path));
}

#[test]
fn the_budget_is_read_as_an_editor_saves_it() {
    let (_home, library) = empty();
    let limit = || library.budget(&[]).map(|budget| budget.limit_bytes);
    assert_eq!(limit().unwrap(), 300_000_000);
    fs::write(library.folder().join("library.toml"), "\u{feff}\r\nbudget_mb = 5\r\n").unwrap();
    assert_eq!(limit().unwrap(), 5_000_000);
    fs::write(library.folder().join("library.toml"), "budget_mb = lots").unwrap();
    assert_refused(library.tidy().finish(), "library.toml");
}

#[test]
fn a_record_that_cannot_be_compacted_is_not_removed_and_no_other_is_in_its_place() {
    let (_home, library) = empty();
    for (name, age) in [("newest", 1), ("middle", 2), ("oldest", 3)] {
        add(&library, name, age, finished);
    }
    // Nothing can be written for a file whose draft's name is taken by a folder.
    fs::create_dir(library.folder().join("automatic/.draft-oldest.replay.part")).unwrap();
    let tidied = library.tidy_within(used_bytes(&library) * 3 / 4).finish().unwrap();
    assert_eq!((tidied.warnings.len(), names(&library).len()), (1, 3));
    assert_eq!(library.tidy_within(0).finish().unwrap().removed, ["middle"]);
}

#[test]
fn a_record_that_is_marked_while_tidying_is_under_way_is_not_touched() {
    let (_home, library) = empty();
    add(&library, "newest", 1, finished);
    let (middle, oldest) = (add(&library, "middle", 2, finished), add(&library, "oldest", 3, finished));
    let mark = |record: &mut Record| {
        record.add_mark(Mark { tick: 600, text: String::new() });
        Ok(())
    };
    let mut tidying = None;
    Record::edit(&oldest, |record| {
        // It lists all three as unmarked, and then has to wait for this one.
        let library = library.clone();
        tidying = Some(std::thread::spawn(move || library.tidy_within(0).finish().unwrap()));
        std::thread::sleep(std::time::Duration::from_millis(300));
        Record::edit(&middle, mark).and_then(|()| mark(record))
    })
    .unwrap();
    let tidied = tidying.unwrap().join().unwrap();
    assert_eq!((tidied.compacted.len(), tidied.removed.len()), (0, 0));
    assert!([middle, oldest].iter().all(|path| !open(path).summary().compact && open(path).marks().len() == 1));
}
