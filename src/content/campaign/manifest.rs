//! campaign.toml as it is written, and whether its chapters can all be reached. docs/campaigns.md describes each key.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use crate::content::document::Document;
use crate::content::{OptionValue, text};
use crate::sim::limits::LIST_ITEMS;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    pub title: Option<String>,
    pub about: String,
    pub author: Option<String>,
    pub version: Option<String>,
    /// It is read first, as a mission's is.
    #[serde(rename = "requires")]
    _requires: Option<String>,
    pub picture: Option<String>,
    pub difficulties: Vec<String>,
    pub cast: BTreeMap<String, Character>,
    #[serde(rename = "chapter")]
    pub chapters: Vec<Chapter>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Character {
    pub name: String,
    pub portrait: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chapter {
    pub mission: String,
    /// All of these must be won. Without this or `after_any`, it is the chapter above.
    after: Option<Vec<String>>,
    /// One of these must be won.
    #[serde(default)]
    pub after_any: Vec<String>,
    /// What must have been carried to it.
    #[serde(default)]
    pub when: BTreeMap<String, OptionValue>,
    pub picture: Option<String>,
    #[serde(default)]
    pub briefing: Vec<Speech>,
    #[serde(default)]
    pub debriefing: Vec<Speech>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Speech {
    /// One of the cast.
    pub who: Option<String>,
    pub say: String,
}

impl Chapter {
    pub fn after(&self) -> &[String] {
        self.after.as_deref().unwrap_or_default()
    }

    pub fn leading_to_it(&self) -> impl Iterator<Item = &String> {
        self.after().iter().chain(&self.after_any)
    }

    /// Whether the chapters that lead to it are won, whatever they carried.
    pub fn is_reached(&self, is_won: impl Fn(&String) -> bool) -> bool {
        self.after().iter().all(&is_won) && (self.after_any.is_empty() || self.after_any.iter().any(&is_won))
    }
}

impl Manifest {
    /// Afterwards every name in it is spelt as where it is declared, and every chapter says what it comes after.
    pub fn read(document: &Document) -> Result<Self> {
        let mut manifest: Self = document.parse()?;
        manifest.check_counts(document)?;
        let names: Vec<String> = manifest.chapters.iter().map(|chapter| chapter.mission.trim().into()).collect();
        let cast: Vec<String> = manifest.cast.keys().cloned().collect();
        for (index, chapter) in manifest.chapters.iter_mut().enumerate() {
            let key = |key: &str| format!("chapter.{index}.{key}");
            chapter.mission = names[index].clone();
            if spelt(&names[..index], &chapter.mission).is_some() {
                return Err(document.error(&key("mission"), format!("{:?} is a chapter already", chapter.mission)));
            }
            let respell = |sort: &str, known: &[String], place: &str, name: &mut String| {
                let unknown = || text::unknown(sort, name, known.iter().map(String::as_str));
                *name = spelt(known, name).ok_or_else(|| document.error(&key(place), unknown()))?;
                anyhow::Ok(())
            };
            for name in chapter.after.iter_mut().flatten() {
                respell("chapter", &names, "after", name)?;
            }
            for name in &mut chapter.after_any {
                respell("chapter", &names, "after_any", name)?;
            }
            for (place, speeches) in [("briefing", &mut chapter.briefing), ("debriefing", &mut chapter.debriefing)] {
                for (line, speech) in speeches.iter_mut().enumerate() {
                    if let Some(who) = &mut speech.who {
                        respell("member of the cast", &cast, &format!("{place}.{line}"), who)?;
                    }
                }
            }
            if chapter.after.is_none() && chapter.after_any.is_empty() {
                chapter.after = Some(names[..index].last().into_iter().cloned().collect());
            }
        }
        manifest.check_cycles(document).map(|()| manifest)
    }

    fn check_counts(&self, document: &Document) -> Result<()> {
        if self.chapters.is_empty() {
            return Err(document.error("chapter", "a campaign needs a [[chapter]], with `mission = \"its folder\"`"));
        }
        let mut counts = vec![
            ("chapter".to_owned(), self.chapters.len()),
            ("cast".into(), self.cast.len()),
            ("difficulties".into(), self.difficulties.len()),
        ];
        for (index, chapter) in self.chapters.iter().enumerate() {
            let lists = [chapter.leading_to_it().count(), chapter.briefing.len(), chapter.debriefing.len()];
            counts.extend(lists.map(|count| (format!("chapter.{index}"), count)));
        }
        match counts.into_iter().find(|&(_, count)| count > LIST_ITEMS) {
            Some((key, count)) => {
                Err(document.error(&key, format!("a list of {count} is past the limit of {LIST_ITEMS}")))
            }
            None => Ok(()),
        }
    }

    /// Wins all that opens, until nothing does. Whatever is left waits for itself.
    fn check_cycles(&self, document: &Document) -> Result<()> {
        let mut shut: BTreeMap<&String, (usize, &Chapter)> =
            self.chapters.iter().enumerate().map(|entry| (&entry.1.mission, entry)).collect();
        while let Some(open) = shut.values().find(|(_, it)| it.is_reached(|name| !shut.contains_key(name))) {
            shut.remove(&open.1.mission);
        }
        let mut trail: Vec<&String> = Vec::new();
        let mut next = shut.values().min_by_key(|(index, _)| index);
        while let Some((index, chapter)) = next {
            if let Some(start) = trail.iter().position(|&name| *name == chapter.mission) {
                let round = trail[start..].iter().skip(1).copied().chain([&chapter.mission]);
                let round = round.map(String::as_str).collect::<Vec<_>>().join(", which comes after ");
                let message = format!("the unlocks form a cycle, so none opens: {} comes after {round}", trail[start]);
                return Err(document.error(&format!("chapter.{index}.after"), message));
            }
            trail.push(&chapter.mission);
            next = chapter.leading_to_it().find_map(|name| shut.get(name));
        }
        Ok(())
    }
}

/// The one of `known` that `typed` means.
fn spelt(known: &[String], typed: &str) -> Option<String> {
    let typed = typed.trim().to_lowercase();
    known.iter().find(|name| name.to_lowercase() == typed).cloned()
}
