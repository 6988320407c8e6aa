//! Making, installing and removing packs. One is installed as it is packed: a single file in the data folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::wins::Wins;
use crate::battle;
use crate::content::{Campaign, Catalogue, Content, Folder, Pack, Request, art, own_files, pack, shipped};
use crate::files::{Claim, Held, resolved};

pub struct Installed {
    pub content: Content,
    pub path: PathBuf,
    /// It has taken the place of another of its name.
    pub is_update: bool,
    /// What that means for the player's progress, if anything.
    pub warning: Option<String>,
}

/// The zipped bytes of a folder or a pack, and what it is. Refuses whatever `install` would.
pub fn make(source: &Path) -> Result<(Content, Vec<u8>)> {
    make_with(source, Vec::new())
}

/// The same with some files that are not in the source, or not so.
pub fn make_with(source: &Path, files: Vec<(String, Vec<u8>)>) -> Result<(Content, Vec<u8>)> {
    if let Some(campaign) = Folder::Disk(source.into()).campaign().filter(|_| source.is_dir()) {
        let is_chapter =
            |it: Campaign| it.missions.iter().any(|own| resolved(&own.address()).ok() == resolved(source).ok());
        ensure!(
            !Campaign::read(campaign.clone()).is_ok_and(is_chapter),
            "{} is a chapter, and shares its campaign's files; pack {}",
            source.display(),
            campaign.address().display()
        );
    }
    let mut pack = if source.is_dir() { Pack::of_folder(source)? } else { Pack::open(source)? };
    for (path, bytes) in files {
        pack.put(&path, bytes)?;
    }
    let pack = Arc::new(pack);
    let content = Content::of_folder(Folder::Pack(pack.clone()))?;
    ensure!(
        !shipped::FIRST_MISSIONS.iter().any(|name| name.eq_ignore_ascii_case(&pack.name)),
        "{}: the name {:?} always means the one that comes with the game; give its folder another",
        source.display(),
        pack.name
    );
    let missions = match &content {
        Content::Mission(mission) => std::slice::from_ref(mission),
        Content::Campaign(campaign) => campaign.art_fault().map_or(Ok(&campaign.missions[..]), Err)?,
    };
    if let Some(fault) = art::faults(missions).first() {
        bail!("{fault}");
    }
    // Its scripts must compile, and its plans be there.
    for request in trials(&content, source) {
        battle::prepare(&request)?;
    }
    Ok((content, pack.zipped()?))
}

/// The simplest battles that have all of it.
pub fn trials(content: &Content, source: &Path) -> Vec<Request> {
    // A bare name might be taken for a shipped mission's.
    let source = Path::new(".").join(source);
    match content {
        Content::Mission(mission) if mission.is_mod_for_all() => {
            vec![Request { scripts: vec![source], edition: Some(mission.edition), ..Request::new("duel", 1) }]
        }
        Content::Mission(mission) => vec![Request::of_folder(mission.folder.clone(), 1)],
        Content::Campaign(campaign) => {
            campaign.missions.iter().map(|it| Request::of_folder(it.folder.clone(), 1)).collect()
        }
    }
}

pub fn install(source: &Path) -> Result<Installed> {
    let (content, bytes) = make(source)?;
    let own_name = content.listed().name;
    let folder = Catalogue::own_folder()?;
    let mut path = folder.join(&own_name).with_added_extension(pack::EXTENSION);
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        ensure!(
            name != own_name.to_lowercase(),
            "{} is there already, and is left alone; rename or remove it first",
            entry.path().display()
        );
        if name == format!("{}.{}", own_name, pack::EXTENSION).to_lowercase() {
            path = entry.path();
        }
    }
    let is_update = path.exists();
    Claim::new(&path, pack::FILE_KIND)?.put(&bytes)?;
    let warning = match &content {
        Content::Campaign(campaign) => Wins::read().ok().and_then(|wins| wins.dropped_from(campaign)),
        Content::Mission(_) => None,
    };
    Ok(Installed { content, path, is_update, warning })
}

/// Each installed pack with its name, even one that no longer opens. A folder may be someone's own work, and is not one.
pub fn installed() -> Vec<(PathBuf, String)> {
    own_files("missions", pack::EXTENSION)
}

pub fn remove(installed: &Path) -> Result<()> {
    Held::new(installed)?.remove()
}
