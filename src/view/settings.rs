//! The player's settings, kept in settings.toml in the data folder.

#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use serde::{Deserialize, Serialize};

use super::keys::Keys;
use super::sound::Volumes;
use crate::content::music_style::MusicStyle;
use crate::content::{self, Document, text};
use crate::files::{Claim, Held};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Each in percent.
    pub volume: u8,
    pub battle_volume: u8,
    pub interface_volume: u8,
    pub music_volume: u8,
    pub live_music_volume: u8,
    pub music_style: String,
    pub full_screen: bool,
    /// The size at which the window opens.
    pub window: [u16; 2],
    pub interface_scale: f32,
    pub frame_limit: u32,
    pub smooth_edges: bool,
    /// In percent of the usual amount.
    pub shake: u8,
    pub shot_inset: bool,
    /// Two fingers on a trackpad move the view, and zoom only with Ctrl.
    pub scroll_pans: bool,
    pub tutorial_offered: bool,
    /// As typed on the Online screen: what others call the player, where to listen, and the address for invites.
    pub name: String,
    pub listen: String,
    pub address: String,
    /// The address of the game's page, as typed. `player::links` reads it from the file.
    pub site: String,
    pub keys: Keys,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            volume: 80,
            battle_volume: 100,
            interface_volume: 100,
            music_volume: 70,
            live_music_volume: 0,
            music_style: MusicStyle::USUAL.into(),
            full_screen: false,
            window: [1280, 720],
            interface_scale: 1.0,
            frame_limit: 240,
            smooth_edges: true,
            shake: 100,
            shot_inset: true,
            scroll_pans: false,
            tutorial_offered: false,
            name: String::new(),
            listen: String::new(),
            address: String::new(),
            site: String::new(),
            keys: Keys::default(),
        }
    }
}

impl Settings {
    pub const PERCENT: RangeInclusive<u8> = 0..=100;
    pub const SCALES: RangeInclusive<f32> = 0.75..=3.0;
    pub const FRAME_LIMITS: RangeInclusive<u32> = 5..=360;
    const SIDES: RangeInclusive<u16> = 320..=8192;

    /// A file with a mistake gives the defaults, and what is wrong with it.
    pub fn load() -> (Self, Option<Error>) {
        match Self::path().and_then(|path| Self::read(&path)) {
            Ok(settings) => (settings, None),
            Err(error) => (Self::default(), Some(error.context("Using the usual settings"))),
        }
    }

    pub fn save(&self) -> Result<()> {
        self.write(&Self::path()?)
    }

    pub fn volumes(&self) -> Volumes {
        let [master, effects, interface, music, live_music] =
            [self.volume, self.battle_volume, self.interface_volume, self.music_volume, self.live_music_volume]
                .map(share);
        Volumes { master, effects, interface, music, live_music }
    }

    /// For `scene::Options`.
    pub fn shake_share(&self) -> f32 {
        share(self.shake)
    }

    fn path() -> Result<PathBuf> {
        Ok(content::home()?.join("settings.toml"))
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let document = Document::new(path.display().to_string(), &text::read(path)?);
        let settings: Self = document.parse()?;
        document.within("volume", settings.volume, Self::PERCENT)?;
        document.within("battle_volume", settings.battle_volume, Self::PERCENT)?;
        document.within("interface_volume", settings.interface_volume, Self::PERCENT)?;
        document.within("music_volume", settings.music_volume, Self::PERCENT)?;
        document.within("live_music_volume", settings.live_music_volume, Self::PERCENT)?;
        document.within("shake", settings.shake, Self::PERCENT)?;
        document.within("interface_scale", settings.interface_scale, Self::SCALES)?;
        document.within("frame_limit", settings.frame_limit, Self::FRAME_LIMITS)?;
        settings.window.iter().try_for_each(|&side| document.within("window", side, Self::SIDES))?;
        Ok(settings)
    }

    /// A file with a mistake is set aside, since the rest of it may be worth having.
    pub(super) fn write(&self, path: &Path) -> Result<()> {
        if Self::read(path).is_err() {
            let aside = Claim::numbered(&path.with_extension("toml.bad"))?.path().to_owned();
            Held::new(path)?.rename(&aside)?;
        }
        content::put_toml(Claim::to_change(path, text::SETTINGS_KIND)?, &toml::to_string(self)?)
    }
}

fn share(percent: u8) -> f32 {
    f32::from(percent) / 100.0
}
