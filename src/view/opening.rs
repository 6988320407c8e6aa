//! Opens files that are dropped on the window, or given to the game by a file manager.

use std::path::{Path, PathBuf};

use super::screens::Mods;
use super::viewer::Viewer;
use super::{App, Go, Screen};
use crate::content::Pack;
use crate::record::{Library, Record};

/// Installs the packs among them, or else watches the last record. `top` is the screen that they fell on.
pub fn open(app: &mut App, top: Option<&dyn Screen>, mut paths: Vec<PathBuf>) -> Option<Go> {
    let record = paths.extract_if(.., |path| Record::is_at(path)).last();
    // That screen says at length why something is no pack.
    let is_on_mods = top.is_some_and(|screen| screen.name() == "mods");
    for stray in paths.extract_if(.., |path| !(is_on_mods || is_content(path))) {
        app.warn(format!(
            "{} is neither a record nor a pack",
            if cfg!(web) { stray.file_name().unwrap_or_default() } else { stray.as_os_str() }.display()
        ));
    }
    if !paths.is_empty() {
        let mods = Mods::installing(app, &paths);
        return Some(if is_on_mods { Go::replace(mods) } else { Go::push(mods) });
    }
    let viewer = app.attempt(Viewer::open(&record?))?;
    Some(if top.is_some_and(|screen| screen.name() == viewer.name()) { Go::replace(viewer) } else { Go::push(viewer) })
}

/// In a browser a file comes as a copy that would not last, so the records among them move into the library.
pub fn keep_records(app: &mut App, paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let keep = |path: PathBuf| match Record::is_at(&path) {
        true => app.attempt(Library::open().and_then(|library| library.take_in(&path))),
        false => Some(path),
    };
    paths.into_iter().filter_map(keep).collect()
}

fn is_content(path: &Path) -> bool {
    path.is_dir() || Pack::is_at(path)
}
