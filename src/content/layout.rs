//! A mission.toml as the editor sees it: all that it says, with what it takes from its map filled in. Nothing here is
//! checked, so that a mistake can be shown where it is.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::Serialize;
use toml::{Table, Value};

use super::document::Document;
use super::landscape::Draw;
use super::mission_file::{Laid, MissionFile};
use super::{Edition, MissionSlot, rules, text};
use crate::sim::{Ground, Map, Rect, Site, Vec2};

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub title: String,
    pub about: String,
    pub author: String,
    pub version: String,
    pub picture: String,
    pub edition: Edition,
    pub rewind: bool,
    pub palette: String,
    pub bounds: Rect,
    pub ore: Vec<Vec2>,
    pub grounds: Vec<Ground>,
    pub regions: BTreeMap<String, Rect>,
    pub slots: Vec<(Site, MissionSlot)>,
    pub mods: Vec<String>,
    /// Those that its script builds.
    pub plans: Vec<String>,
    pub options: Table,
    /// What it and its map change.
    pub rules: Table,
}

impl Layout {
    /// `name` is how messages name the file.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self> {
        let document = Document::new(name.into(), bytes);
        let file = MissionFile::read(&document)?;
        let Laid { map, slots, overrides } = file.laid(&document, file.edition, file.draw(Draw::default()))?;
        let mut rules = Table::new();
        for (_, changes) in &overrides {
            rules::merge(&mut rules, changes);
        }
        map.check_counts().map_err(|fault| document.fault(fault))?;
        let options = document.parse::<Table>()?.remove("options");
        let layout = Self {
            title: file.title.unwrap_or_default(),
            about: file.about,
            author: file.author.unwrap_or_default(),
            version: file.version.unwrap_or_default(),
            picture: file.picture.unwrap_or_default(),
            edition: file.edition,
            rewind: file.rewind,
            palette: map.palette,
            bounds: map.bounds,
            ore: map.ore,
            grounds: map.grounds,
            regions: map.regions,
            slots: map.sites.into_iter().zip(slots).collect(),
            mods: file.mods,
            plans: file.plans,
            options: options.and_then(|options| options.try_into().ok()).unwrap_or_default(),
            rules,
        };
        let is_finite = layout == layout.clone() && text::as_written::<Value>(&layout.map()).is_ok();
        ensure!(is_finite, "{name}: it has `nan` or `inf` where a number should be");
        Ok(layout)
    }

    pub fn map(&self) -> Map {
        let mut map = Map::default();
        map.palette = self.palette.clone();
        map.bounds = self.bounds;
        map.grounds = self.grounds.clone();
        map.ore = self.ore.clone();
        map.sites = self.slots.iter().map(|(site, _)| site.clone()).collect();
        map.regions = self.regions.clone();
        map
    }

    /// The keys of a file that builds on no map and says the same. Whatever is empty is left out.
    pub fn keys(&self) -> Table {
        let ground = |ground: &Ground| {
            let unbuildable = (!ground.buildable).then_some(("buildable", false.into()));
            filled([("points", plain(&ground.points))].into_iter().chain(unbuildable)).into()
        };
        let regions = self.regions.iter().map(|(name, &region)| (name.clone(), area(region)));
        filled([
            ("title", plain(&self.title)),
            ("about", plain(&self.about)),
            ("author", plain(&self.author)),
            ("version", plain(&self.version)),
            ("picture", plain(&self.picture)),
            ("palette", plain(&self.palette)),
            ("mods", plain(&self.mods)),
            ("bounds", area(self.bounds)),
            ("ore", plain(&self.ore)),
            ("options", self.options.clone().into()),
            ("regions", Table::from_iter(regions).into()),
            ("ground", Value::Array(self.grounds.iter().map(ground).collect())),
            ("slot", Value::Array(self.slots.iter().map(|(site, slot)| slot_keys(site, slot)).collect())),
            ("rules", self.rules.clone().into()),
        ])
    }
}

fn slot_keys(site: &Site, slot: &MissionSlot) -> Value {
    let text = |text: &Option<String>| text.clone().unwrap_or_default().into();
    let keys = filled([
        ("team", plain(&slot.team)),
        ("player", slot.player.to_string().into()),
        ("name", text(&slot.name)),
        ("commander", text(&slot.commander)),
        ("origin", plain(&site.origin)),
        ("faces", if site.faces_left { "left" } else { "right" }.into()),
        ("zone", area(site.zone)),
        ("plan", text(&slot.plan)),
        ("names", plain(&slot.names)),
        ("strategies", plain(&slot.strategies)),
        ("styles", plain(&slot.styles)),
    ]);
    keys.into()
}

fn area(Rect { min, max }: Rect) -> Value {
    filled([("x", plain(&[min.x, max.x])), ("y", plain(&[min.y, max.y]))]).into()
}

fn filled(entries: impl IntoIterator<Item = (&'static str, Value)>) -> Table {
    let is_empty = |value: &Value| match value {
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Table(table) => table.is_empty(),
        _ => false,
    };
    entries.into_iter().filter(|(_, value)| !is_empty(value)).map(|(key, value)| (key.into(), value)).collect()
}

/// Finite data as a person would type it, with no `.0` after a whole number.
pub fn plain(data: &impl Serialize) -> Value {
    fn tidy(value: &mut Value) {
        match value {
            Value::Float(number) if number.fract() == 0.0 && number.abs() < 1e7 => *value = (*number as i64).into(),
            Value::Array(items) => items.iter_mut().for_each(tidy),
            Value::Table(table) => table.iter_mut().for_each(|(_, value)| tidy(value)),
            _ => {}
        }
    }
    let mut value = text::as_written(data).unwrap_or(Value::Float(f64::NAN));
    tidy(&mut value);
    value
}
