//! Which folder a name means: a shipped one, one on disk or in the data folder, a pack, or a chapter of a campaign.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use super::folder::in_any_case;
use super::{Campaign, Catalogue, Folder, Mission, Pack, campaign, file_in, pack, shipped, text};

impl Mission {
    /// The folder of the mission that a name means, without reading it. None if the name is free for a new one.
    #[cfg(feature = "view")]
    pub fn folder_of(name: &Path) -> Result<Option<Folder>> {
        let own = find_own(name);
        anyhow::ensure!(
            own.is_some() || !name.is_file(),
            "{} is neither a mission's folder nor a pack",
            name.display()
        );
        let is_pack = own.as_deref().is_some_and(Path::is_file);
        match locate(name, own, shipped::FIRST_MISSIONS) {
            Ok(folder) if folder.is_campaign() => Err(not_a_mission(name, folder)),
            Ok(folder) => Ok(folder.read("mission.toml")?.map(|_| folder)),
            Err(error) if is_pack => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// A warning, if `name` is both a shipped mission's and that of one of the player's, of which it means.
    pub fn passed_over(name: impl AsRef<Path>) -> Option<String> {
        let name = name.as_ref();
        let shipped = shipped::mission_named(&name.to_string_lossy())?;
        let own = find_own(name).filter(|own| is_content(own))?;
        let path = Path::new(".").join(&own);
        Some(match locate(name, Some(own), shipped::FIRST_MISSIONS).ok()? {
            Folder::Shipped(_) => {
                format!("{shipped} means the shipped mission; for your own, write {}", path.display())
            }
            _ => format!(
                "{shipped} means your {}; for the shipped one, write {}{shipped}",
                path.display(),
                shipped::PREFIX
            ),
        })
    }
}

/// The folder or the pack on disk that a name may mean.
pub(super) fn find_own(path: &Path) -> Option<PathBuf> {
    if path.is_dir() || Pack::is_at(path) {
        Some(path.to_owned())
    } else if path.is_file() && path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("mission.toml")) {
        Some(path.with_file_name("."))
    } else {
        let own = |path: &Path| in_any_case(&Catalogue::own_folder().ok()?, path).ok()?;
        own(path).filter(|folder| folder.is_dir()).or_else(|| own(&path.with_added_extension(pack::EXTENSION)))
    }
}

/// Whether it is a mission, a mod or a campaign.
pub(super) fn is_content(folder: &Path) -> bool {
    Pack::is_at(folder) || ["mission.toml", campaign::MANIFEST].iter().any(|name| file_in(folder, name).is_some())
}

/// A mission's or a campaign's folder. The player's `own` wins over a shipped mission that is not among the `first`,
/// because the name may have meant theirs before that was shipped.
pub(super) fn locate(name: &Path, own: Option<PathBuf>, first: &[&str]) -> Result<Folder> {
    let (is_mission, name) = (own.as_deref().is_some_and(is_content), name.to_string_lossy());
    match (shipped::mission_named(&name), own) {
        (Some(name), _) if !is_mission || first.contains(&name.as_str()) => {
            Ok(Folder::Shipped(format!("missions/{name}")))
        }
        (_, Some(file)) if file.is_file() => Ok(Folder::Pack(Arc::new(Pack::open(&file)?))),
        (_, Some(folder)) => Ok(Folder::Disk(folder)),
        (_, None) => {
            let given = Path::new(&*name);
            if let Some(folder) = Campaign::locate(given)?.map_or_else(|| find_chapter(given), |it| Ok(Some(it)))? {
                return Ok(folder);
            }
            let known = shipped::missions();
            bail!("{} (or give a mission's folder)", text::unknown("mission", &name, known.iter().map(String::as_str)))
        }
    }
}

/// A chapter by its campaign's name or pack and its own, as in `saga.redoubt/landing`; or by its own alone, among the
/// player's campaigns.
fn find_chapter(name: &Path) -> Result<Option<Folder>> {
    let chapter = name.file_name().unwrap_or_default().to_string_lossy();
    let named_campaign = name.parent().filter(|parent| *parent != Path::new(""));
    let places = named_campaign.map_or_else(Catalogue::own_paths, |campaign| vec![campaign.into()]);
    let campaigns = places.iter().filter_map(|place| Campaign::locate(place).ok()?);
    let mut found = Vec::new();
    for campaign in campaigns {
        let folder = campaign.inner(&chapter)?.or_else(|| shipped::folder(&chapter));
        if folder.is_none() && named_campaign.is_some() {
            let campaign = Campaign::read(campaign)?;
            let names = campaign.missions.iter().map(|mission| mission.name.as_str());
            bail!("in {}, {}", campaign.name, text::unknown("chapter", &chapter, names));
        }
        found.extend(folder.map(|folder| (campaign, folder)));
    }
    if let [(one, _), (other, _), ..] = &found[..] {
        bail!("two campaigns have such a chapter; write {}/{chapter} or {}/{chapter}", one.name()?, other.name()?);
    }
    Ok(found.pop().map(|(_, folder)| folder))
}

/// Why a campaign will not do where one mission is wanted.
pub(super) fn not_a_mission(name: &Path, folder: Folder) -> anyhow::Error {
    let campaign = match Campaign::read(folder) {
        Ok(campaign) => campaign,
        Err(error) => return error,
    };
    let first = name.join(&campaign.missions[0].name);
    let names = Vec::from_iter(campaign.missions.iter().map(|mission| mission.name.as_str())).join(", ");
    anyhow!("{} is a campaign; name a chapter, as in {}. It has {names}", name.display(), first.display())
}
