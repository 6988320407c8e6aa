use std::path::PathBuf;

use tempfile::TempDir;

use super::*;

const NOTE: Kind = Kind { name: "a note", begins: |start| start.starts_with(b"note") };

fn place() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.txt");
    (folder, path)
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn count(folder: &TempDir) -> usize {
    folder.path().read_dir().unwrap().count()
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, cause: &str) {
    let error = format!("{:#}", result.err().expect("a refusal"));
    assert!(error.contains(cause), "{error}");
}

#[test]
fn only_a_file_of_the_same_kind_or_an_empty_one_is_replaced_or_removed() {
    let (folder, path) = place();
    for before in ["", "note 1"] {
        fs::write(&path, before).unwrap();
        write(&path, NOTE, b"note 2").unwrap();
        assert_eq!(text(&path), "note 2");
    }
    fs::write(&path, "a poem").unwrap();
    assert_refused(write(&path, NOTE, b"note 3"), "is not a note");
    assert_refused(Held::new(&path).unwrap().of_kind(NOTE), "is not a note");
    assert_eq!((text(&path), count(&folder)), ("a poem".into(), 1));
}

#[test]
fn a_file_that_another_program_puts_there_meanwhile_is_left_alone() {
    let (_folder, path) = place();
    let claim = Claim::new(&path, NOTE).unwrap();
    fs::write(&path, "a poem").unwrap();
    assert_refused(claim.put(b"note"), "is not a note");
    assert_eq!(text(&path), "a poem");
}

#[test]
fn a_path_has_one_writer_before_its_file_exists_and_while_that_is_open() {
    let (_folder, path) = place();
    let mut first = Claim::new(&path, NOTE).unwrap();
    assert_refused(Claim::new(&path, NOTE), "another game is writing it");
    first.append(b"note 1").unwrap();
    let open = first.publish().unwrap();
    assert_refused(Claim::new(&path, NOTE), "another game is writing it");
    drop(open);
    Claim::to_change(&path, NOTE).unwrap().put(b"note 2").unwrap();
    assert_eq!(text(&path), "note 2");
}

#[test]
fn writers_that_race_each_get_a_file_and_changes_that_race_all_count() {
    let (folder, path) = place();
    let tally = folder.path().join("tally");
    fs::write(&tally, "note").unwrap();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                Claim::numbered(&path).unwrap().put(b"note").unwrap();
                let claim = Claim::to_change(&tally, NOTE).unwrap();
                claim.put(format!("{}+", text(&tally)).as_bytes()).unwrap();
            });
        }
    });
    assert_eq!((count(&folder), text(&tally)), (9, "note++++++++".into()));
    assert!(path.exists() && folder.path().join("a-2.txt").exists());
}

#[test]
fn a_claim_that_comes_to_nothing_leaves_nothing() {
    let (folder, _) = place();
    Claim::new(&folder.path().join("new/inner/a.txt"), NOTE).unwrap().append(b"half").unwrap();
    for no_file in ["new/", "new/.", "new/..", ""] {
        assert_refused(Claim::new(&folder.path().join(no_file), NOTE), "not a plain file");
    }
    assert_eq!(count(&folder), 0);
}

#[test]
fn the_draft_of_a_killed_game_is_cleared_and_a_living_one_is_not() {
    let (folder, path) = place();
    for name in [".draft-a.txt.part", ".draft-b.txt.part"] {
        fs::write(folder.path().join(name), "half").unwrap();
    }
    let claim = Claim::new(&path, NOTE).unwrap();
    remove_abandoned_drafts(folder.path());
    claim.put(b"note").unwrap();
    assert_eq!((text(&path), count(&folder)), ("note".into(), 1));
}

#[test]
fn a_rename_replaces_nothing() {
    let (folder, path) = place();
    let other = folder.path().join("b.txt");
    fs::write(&path, "note 1").unwrap();
    let claim = Claim::new(&other, NOTE).unwrap();
    assert_refused(Held::new(&path).unwrap().rename(&other), "another game is writing it");
    claim.put(b"note 2").unwrap();
    assert_refused(Held::new(&path).unwrap().rename(&other), "is there already");
    assert_eq!([text(&path), text(&other)], ["note 1", "note 2"]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn the_mode_is_kept_and_a_read_only_file_is_refused() {
        let (_folder, path) = place();
        fs::write(&path, "note 1").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        write(&path, NOTE, b"note 2").unwrap();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
        assert_refused(write(&path, NOTE, b"note 3"), "read-only");
        assert_eq!(text(&path), "note 2");
    }

    #[test]
    fn a_link_is_written_through_even_to_a_new_file_and_still_leads_there_when_moved() {
        let (folder, path) = place();
        let link = folder.path().join("link");
        symlink("a.txt", &link).unwrap();
        for note in ["note 1", "note 2"] {
            write(&link, NOTE, note.as_bytes()).unwrap();
            assert!(link.is_symlink() && text(&path) == note);
        }
        let moved = folder.path().join("inner/link");
        Held::new(&link).unwrap().rename(&moved).unwrap();
        assert!(!link.is_symlink() && moved.is_symlink() && text(&moved) == "note 2");

        symlink("link", &link).unwrap();
        assert_refused(write(&link, NOTE, b"note"), "circle");
    }
}

#[test]
fn names_that_windows_forbids_are_known_on_every_system() {
    for name in ["con", "a/NUL.replay", "Com1 .x.y", "lpt²", "a:b", "what?", "dot.", "space /a", "tab\t"] {
        assert_refused(windows::check_names(Path::new(name)), "Windows");
    }
    for name in ["console", "a.con", "com10", "../a b/./é.replay", ".stubs"] {
        windows::check_names(Path::new(name)).unwrap();
    }
}
