//! Leaves a report when the game crashes, and finds it at the next start.
//!
//! A fault in a driver runs none of our code. So a window keeps a locked note for as long as it is open, and a note that
//! nobody holds is of a game that crashed. A panic makes its report at once, and adds to the note where that is.

use std::backtrace::Backtrace;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use anyhow::Result;

use crate::content::{self, text};
use crate::files::{self, Claim, Held};
use crate::record::{self, Library};

const NOTES: &str = "running";
const BATTLE: &str = "last battle: ";
const REPORT: &str = "report: ";
const NO_PANIC: &str =
    "It ended without a panic: by a fault in a driver or in C code, by being killed, or with the power.";

static NOTE: Mutex<Option<Note>> = Mutex::new(None);

struct Note {
    home: PathBuf,
    path: PathBuf,
    file: File,
    text: String,
}

/// Dropping it says that the game has closed as it should.
pub struct Running {
    /// Of the crashes since the last start.
    pub reports: Vec<PathBuf>,
}

impl Running {
    /// Where the data folder cannot be written, there are no reports, and the game goes on.
    pub fn begin() -> Self {
        let Ok(home) = content::home() else { return Self { reports: Vec::new() } };
        let notes = fs::read_dir(home.join(NOTES)).into_iter().flatten().flatten().map(|entry| entry.path());
        let left = notes.filter(|path| path.extension().is_some_and(|it| it == "txt") && !files::is_busy(path));
        let reports = left.filter_map(|path| settle(&home, &path).ok()).collect();
        *note() = Note::new(home).ok();
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let print = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                if let Ok(Some(note)) = NOTE.try_lock().as_deref_mut().map(Option::as_mut)
                    && !content::are_panics_hushed()
                {
                    note.report(&format!("It {panic}\n\n{}", Backtrace::force_capture()));
                }
                print(panic);
            }));
        });
        Self { reports }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(Note { path, file, .. }) = note().take().filter(|note| last(&note.text, REPORT).is_none()) {
            drop(file);
            // One that stays is taken for a crash, which harms nothing.
            let _ = Held::new(&path).and_then(Held::remove);
        }
    }
}

/// The file that a report would go beside.
pub fn note_battle(record: &Path) {
    if let Some(note) = note().as_mut()
        && let record = record.to_string_lossy()
        && last(&note.text, BATTLE) != Some(&record)
    {
        note.add(&format!("{BATTLE}{record}"));
    }
}

fn note() -> MutexGuard<'static, Option<Note>> {
    NOTE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Note {
    fn new(home: PathBuf) -> Result<Self> {
        let mut claim = Claim::numbered(&home.join(NOTES).join("game.txt"))?;
        let mut note = Self { home, path: claim.path().into(), file: claim.publish()?, text: String::new() };
        note.add(&format!("Redoubt {} on {} {}", record::build(), std::env::consts::OS, std::env::consts::ARCH));
        note.add(&format!("started: {:.0}", jiff::Timestamp::now()));
        Ok(note)
    }

    fn add(&mut self, line: &str) {
        self.text += &format!("{line}\n");
        // With a full disk, the report only says less.
        let _ = writeln!(self.file, "{line}");
    }

    /// Of the first panic, since any others follow from that.
    fn report(&mut self, ending: &str) {
        if last(&self.text, REPORT).is_none()
            && let Ok(path) = write_report(&self.home, &self.text, ending)
        {
            self.add(&format!("{REPORT}{}", path.display()));
        }
    }
}

fn last<'a>(note: &'a str, label: &str) -> Option<&'a str> {
    note.lines().rev().find_map(|line| line.strip_prefix(label))
}

/// Removes the note of a game that crashed, and returns its report.
fn settle(home: &Path, path: &Path) -> Result<PathBuf> {
    let (held, note) = (Held::new(path)?, text::decode(&text::read(path)?));
    let report = last(&note, REPORT).map_or_else(|| write_report(home, &note, NO_PANIC), |report| Ok(report.into()))?;
    held.remove().map(|()| report)
}

fn write_report(home: &Path, note: &str, ending: &str) -> Result<PathBuf> {
    let battle = last(note, BATTLE).map(Path::new).filter(|record| record.is_file());
    let beside = battle.map(|record| record.with_extension("crash.txt"));
    let claim = Claim::numbered(&beside.unwrap_or_else(|| Library::at(home).folder().join("crash.txt")))?;
    let (path, advice) = (claim.path().to_owned(), "To report this, send this file and the record of the last battle.");
    claim.put(format!("{note}\n{ending}\n\n{advice}\n").as_bytes()).map(|()| path)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The hook and the data folder are the whole process's, so this runs again in one of its own.
    #[test]
    fn a_panic_leaves_a_report_beside_the_battle_and_the_next_start_finds_it_once() {
        let Some(home) = std::env::var_os("REDOUBT_CRASH_TEST").map(PathBuf::from) else {
            let (home, name) = (tempfile::tempdir().unwrap(), std::thread::current().name().unwrap().to_owned());
            let mut again = std::process::Command::new(std::env::current_exe().unwrap());
            again.args(["--exact", &name]).envs(["REDOUBT_CRASH_TEST", "REDOUBT_HOME"].map(|key| (key, home.path())));
            let output = again.output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
            return assert!(home.path().join("a.crash.txt").is_file());
        };
        let play = |panic: Option<&'static str>| {
            let running = Running::begin();
            note_battle(&home.join("a.replay"));
            let _ = std::panic::catch_unwind(|| {
                content::hush_panics(panic == Some("expected"));
                assert!(panic.is_none(), "{panic:?}");
            });
            content::hush_panics(false);
            running.reports.clone()
        };
        Claim::vacant(&home.join("a.replay")).and_then(|claim| claim.put(b"")).unwrap();
        let starts = [None, Some("expected"), Some("the wheels came off"), None, None].map(play);
        assert_eq!(starts, [vec![], vec![], vec![], vec![home.join("a.crash.txt")], vec![]]);
        let report = fs::read_to_string(home.join("a.crash.txt")).unwrap();
        assert!(
            ["Redoubt 0.", "a.replay", "the wheels came off", "crash.rs"].iter().all(|it| report.contains(it)),
            "{report}"
        );
    }
}
