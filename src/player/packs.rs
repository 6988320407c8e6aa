//! Making, installing and removing packs. One is installed as it is packed: a single file in the data folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use crate::battle;
use crate::content::{Catalogue, Mission, Pack, Request, art, own_files, pack, shipped};
use crate::files::{Claim, Held};

pub struct Installed {
    pub mission: Mission,
    pub path: PathBuf,
    /// It has taken the place of another of its name.
    pub is_update: bool,
}

/// The zipped bytes of a folder or a pack, and what it is. Refuses whatever `install` would.
pub fn make(source: &Path) -> Result<(Mission, Vec<u8>)> {
    let pack = Arc::new(if source.is_dir() { Pack::of_folder(source)? } else { Pack::open(source)? });
    let mission = Mission::of_pack(pack.clone())?;
    ensure!(
        !shipped::FIRST_MISSIONS.iter().any(|name| name.eq_ignore_ascii_case(&pack.name)),
        "{}: the name {:?} always means the one that comes with the game; give its folder another",
        source.display(),
        pack.name
    );
    if let Some(fault) = art::faults(&mission).first() {
        bail!("{fault}");
    }
    // Its scripts must compile, and its plans be there.
    battle::prepare(&trial(&mission, source))?;
    Ok((mission, pack.zipped()?))
}

/// The simplest battle that has it.
pub fn trial(mission: &Mission, source: &Path) -> Request {
    // A bare name might be taken for a shipped mission's.
    let source = Path::new(".").join(source);
    match mission.is_mod_for_all() {
        true => Request { scripts: vec![source], edition: Some(mission.edition), ..Request::new("duel", 1) },
        false => Request::new(source, 1),
    }
}

pub fn install(source: &Path) -> Result<Installed> {
    let (mission, bytes) = make(source)?;
    let folder = Catalogue::own_folder()?;
    let mut path = folder.join(&mission.name).with_added_extension(pack::EXTENSION);
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        ensure!(
            name != mission.name.to_lowercase(),
            "{} is there already, and is left alone; rename or remove it first",
            entry.path().display()
        );
        if name == format!("{}.{}", mission.name, pack::EXTENSION).to_lowercase() {
            path = entry.path();
        }
    }
    let is_update = path.exists();
    Claim::new(&path, pack::FILE_KIND)?.put(&bytes)?;
    Ok(Installed { mission, path, is_update })
}

/// Each installed pack with its name, even one that no longer opens. A folder may be someone's own work, and is not one.
pub fn installed() -> Vec<(PathBuf, String)> {
    own_files("missions", pack::EXTENSION)
}

pub fn remove(installed: &Path) -> Result<()> {
    Held::new(installed)?.remove()
}
