//! Links: a share code behind the address of a site that has the game, as in `https://…/#CODE&t=1:30`.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use percent_encoding::percent_decode_str;
use serde::Deserialize;

use crate::content::{self, Document, text};
use crate::record::{Record, Time};
use crate::sim::time::clock;
use crate::sim::{TICKS_PER_SECOND, Tick};

/// Firefox opens none longer.
const LINK_CHARS: usize = 1 << 20;
const MOMENT: &str = "&t=";

/// The address of the game's page.
#[derive(Debug)]
pub struct Site(String);

impl Site {
    /// `site` in settings.toml, or else `REDOUBT_SITE`, which in a browser is the page itself.
    pub fn chosen() -> Result<Option<Self>> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Settings {
            site: String,
        }
        let settings: Settings = match content::home().map(|home| home.join("settings.toml")) {
            Ok(path) if path.exists() => Document::new(path.display().to_string(), &text::read(&path)?).parse()?,
            _ => Settings::default(),
        };
        let named = [settings.site, std::env::var("REDOUBT_SITE").unwrap_or_default()];
        named.iter().find(|site| !site.trim().is_empty()).map(|site| site.parse()).transpose()
    }

    /// It opens paused at `moment`, if there is one.
    pub fn link(&self, code: &str, moment: Option<Tick>) -> Result<String> {
        let moment = match moment {
            Some(tick) if tick.is_multiple_of(TICKS_PER_SECOND) => format!("{MOMENT}{}", clock(tick)),
            Some(tick) => format!("{MOMENT}t{tick}"),
            None => String::new(),
        };
        let link = format!("{}#{code}{moment}", self.0);
        ensure!(link.len() <= LINK_CHARS, "the battle is too long for a link");
        Ok(link)
    }
}

/// Any link to the site will do.
impl FromStr for Site {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let address = text.split('#').next().unwrap_or_default().trim();
        let is_address = address
            .split_once("://")
            .is_some_and(|(scheme, rest)| ["http", "https"].contains(&&*scheme.to_lowercase()) && !rest.is_empty());
        ensure!(is_address, "the site for links must be a whole address that begins with https://");
        ensure!(!address.contains(char::is_whitespace), "the site for links has a space in it; write that as %20");
        Ok(Self(address.to_owned()))
    }
}

/// A link if a site is chosen, and otherwise `code` itself. If there should be a link and cannot be, the reason too.
pub fn link_or_code(code: &str, moment: Option<Tick>) -> (String, Option<anyhow::Error>) {
    let link = Site::chosen().and_then(|site| site.map(|site| site.link(code, moment)).transpose());
    match link.context("this is a share code, and no link") {
        Ok(link) => (link.unwrap_or_else(|| code.to_owned()), None),
        Err(why) => (code.to_owned(), Some(why)),
    }
}

/// The tick of `record` that a link to it names.
pub fn moment_in(link: &str, record: &Record) -> Result<Option<Tick>> {
    let link = percent_decode_str(link).decode_utf8_lossy();
    let Some((_, rest)) = link.rsplit_once(MOMENT) else { return Ok(None) };
    // A link in a sentence may have been taken with the sign after it.
    let time = rest.split('&').next().unwrap_or_default().trim_end_matches(|sign: char| !sign.is_alphanumeric());
    time.parse::<Time>().and_then(|time| time.within(record)).map(Some).context("The link's moment")
}
