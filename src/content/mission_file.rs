//! mission.toml as it is written, and how it is laid over a shipped map. docs/missions.md describes each key.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use super::document::Document;
use super::landscape::{self, Draw};
use super::{Edition, MissionSlot, OptionSpec, STYLES, Who, shipped, text};
use crate::sim::{Ground, Map, Rect, Site, Slot, Team, Vec2, limits};

pub const PALETTES: [&str; 3] = ["dusk", "morning", "night"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct MissionFile {
    pub edition: Edition,
    pub title: Option<String>,
    pub about: String,
    map: Option<String>,
    pub author: Option<String>,
    pub version: Option<String>,
    /// It is read first, by [`check_requirement`].
    #[serde(rename = "requires")]
    _requires: Option<String>,
    pub picture: Option<String>,
    pub addable: bool,
    pub commander: bool,
    pub chapter: Option<u32>,
    /// It is read apart, as [`Sharing`].
    pub uses: Option<String>,
    pub rewind: bool,
    pub mods: Vec<String>,
    palette: Option<String>,
    bounds: Option<Area>,
    ore: Vec<Vec2>,
    ground: Vec<GroundFile>,
    pub regions: BTreeMap<String, Area>,
    slot: Vec<SlotFile>,
    pub options: BTreeMap<String, OptionSpec>,
    pub plans: Vec<String>,
    pub ais: Vec<String>,
    pub rules: toml::Table,
}

/// Nothing in it has been checked.
#[derive(Default)]
pub(super) struct Laid {
    pub map: Map,
    pub slots: Vec<MissionSlot>,
    /// The `rules` of its map's file, if it has one, and then of its own.
    pub overrides: Vec<(Document, toml::Table)>,
}

/// The one key that finding a mission's files depends on.
#[derive(Deserialize)]
pub(super) struct Sharing {
    pub uses: Option<String>,
}

/// `requires` is the one key that must be understood even in a file that has keys from a later game.
pub(super) fn check_requirement(document: &Document) -> Result<()> {
    const GAME: &str = env!("CARGO_PKG_VERSION");
    #[derive(Deserialize)]
    struct Requirement {
        requires: Option<String>,
    }
    let Requirement { requires } = document.parse()?;
    let Some(wanted) = requires.as_deref().map(str::trim) else { return Ok(()) };
    let numbers = |version: &str| {
        let mut numbers = version.split('.').map(str::parse).collect::<Result<Vec<u64>, _>>().ok()?;
        numbers.resize(numbers.len().max(3), 0);
        <[u64; 3]>::try_from(numbers).ok()
    };
    let refusal = match numbers(wanted) {
        None => format!("write a version of the game, such as {GAME:?}"),
        least if least > numbers(GAME) => format!("it needs Redoubt {wanted}, and this is {GAME}; update the game"),
        Some(_) => return Ok(()),
    };
    Err(document.error("requires", refusal))
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Area {
    x: [f32; 2],
    y: [f32; 2],
}

impl From<Area> for Rect {
    fn from(Area { x, y }: Area) -> Self {
        Rect { min: Vec2::new(x[0], y[0]), max: Vec2::new(x[1], y[1]) }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GroundFile {
    points: Vec<Vec2>,
    buildable: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SlotFile {
    team: Option<Team>,
    player: Option<String>,
    name: Option<String>,
    commander: Option<String>,
    plan: Option<String>,
    names: BTreeMap<String, String>,
    strategies: Option<Vec<String>>,
    styles: Option<Vec<String>>,
    origin: Option<Vec2>,
    faces: Option<String>,
    zone: Option<Area>,
}

impl MissionFile {
    pub fn read(document: &Document) -> Result<Self> {
        check_requirement(document)?;
        let file: Self = document.parse()?;
        file.check_lists(document)?;
        Ok(file)
    }

    /// Before anything that they name is read or run.
    fn check_lists(&self, document: &Document) -> Result<()> {
        let lists = [("plans", self.plans.len()), ("ais", self.ais.len()), ("options", self.options.len())];
        let strategies =
            self.slot.iter().enumerate().map(|(index, slot)| {
                (format!("slot.{index}.strategies"), slot.strategies.as_ref().map_or(0, Vec::len))
            });
        for (key, count) in lists.map(|(key, count)| (key.to_owned(), count)).into_iter().chain(strategies) {
            if count > limits::LIST_ITEMS {
                return Err(document.error(&key, format!("{count} is past the limit of {}", limits::LIST_ITEMS)));
            }
        }
        Ok(())
    }

    /// What its map is drawn from, if that is random: `draw`, with a fort for each slot that the file describes.
    pub fn draw(&self, draw: Draw) -> Option<Draw> {
        let is_random = self.map.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(landscape::NAME));
        is_random.then(|| Draw { forts: draw.forts.max(self.slot.len()).min(limits::SLOTS), ..draw })
    }

    /// The shipped map that it builds on, as `edition` has it. With no ground of its own and no `map`, that is `duel`.
    fn base(&self, document: &Document, edition: Edition, draw: Option<Draw>) -> Result<Option<(Document, Self)>> {
        if let Some(draw) = draw {
            let document = Document::new("the random map".into(), draw.file("''").as_bytes());
            return document.parse().map(|file| Some((document, file)));
        }
        let Some(name) = self.map.as_deref().or(self.ground.is_empty().then_some("duel")) else { return Ok(None) };
        let open = |name: &str| -> Result<Option<(Document, Self)>> {
            let document = edition.document("missions", &format!("{name}/mission.toml"))?;
            let base = document.map(|document| document.parse().map(|file: Self| (document, file))).transpose()?;
            Ok(base.filter(|(_, file)| file.map.is_none() && !file.ground.is_empty()))
        };
        if let Some(base) = open(&name.to_lowercase())? {
            return Ok(Some(base));
        }
        let maps: Vec<String> =
            shipped::missions().into_iter().filter(|name| matches!(open(name), Ok(Some(_)))).collect();
        Err(document.error("map", text::unknown("map", name, maps.iter().map(String::as_str).chain([landscape::NAME]))))
    }

    /// It, laid over the map that it builds on.
    pub fn laid(&self, document: &Document, edition: Edition, draw: Option<Draw>) -> Result<Laid> {
        let (base, mut laid) = (self.base(document, edition, draw)?, Laid::default());
        for (document, file) in base.iter().map(|(document, file)| (document, file)).chain([(document, self)]) {
            file.lay_map(document, &mut laid.map)?;
            file.lay_slots(document, &mut laid.map, &mut laid.slots)?;
            laid.overrides.push((document.clone(), file.rules.clone()));
        }
        Ok(laid)
    }

    fn lay_map(&self, document: &Document, map: &mut Map) -> Result<()> {
        if let Some(palette) = self.palette.as_deref().or(map.palette.is_empty().then_some(PALETTES[0])) {
            map.palette = choose(document, "palette", palette, &PALETTES)?.into();
        }
        let own = self
            .ground
            .iter()
            .map(|ground| Ground { points: ground.points.clone(), buildable: ground.buildable.unwrap_or(true) });
        map.grounds.splice(..0, own);
        map.ore.extend(&self.ore);
        map.regions.extend(self.regions.iter().map(|(name, &area)| (name.clone(), area.into())));
        match self.bounds {
            Some(bounds) => map.bounds = bounds.into(),
            None if map.bounds == Rect::default() => {
                return Err(document.error("bounds", "a map with its own ground needs `bounds`"));
            }
            None => {}
        }
        Ok(())
    }

    /// Each `[[slot]]` changes the map's slot of the same number, or adds one.
    fn lay_slots(&self, document: &Document, map: &mut Map, slots: &mut Vec<MissionSlot>) -> Result<()> {
        if self.slot.len() > limits::SLOTS {
            return Err(
                document.error(&format!("slot.{}", limits::SLOTS), format!("the limit is {} slots", limits::SLOTS))
            );
        }
        for ((number, team), file) in Slot::all().zip(Team::all()).zip(&self.slot) {
            let key = format!("slot.{}", number.index());
            if number.index() == slots.len() {
                let needs = || document.error(&key, "a slot that the map lacks needs `origin` and `zone`");
                let (origin, zone) = file.origin.zip(file.zone).ok_or_else(needs)?;
                map.sites.push(Site { origin, faces_left: origin.x > 0.0, zone: zone.into() });
                let player = if number == Slot::FIRST { Who::Human } else { Who::Ai("normal".into()) };
                slots.push(MissionSlot::new(team, player));
            }
            let site = &mut map.sites[number.index()];
            if let Some(faces) = &file.faces {
                site.faces_left = choose(document, &format!("{key}.faces"), faces, &["left", "right"])? == "left";
            }
            (site.origin, site.zone) = (file.origin.unwrap_or(site.origin), file.zone.map_or(site.zone, Rect::from));
            file.apply(&mut slots[number.index()]);
            if let Some(styles) = &file.styles {
                let known = STYLES.map(|(name, _)| name);
                let style = |(index, typed): (usize, &String)| {
                    choose(document, &format!("{key}.styles.{index}"), typed, &known).map(String::from)
                };
                slots[number.index()].styles = styles.iter().enumerate().map(style).collect::<Result<_>>()?;
            }
        }
        Ok(())
    }
}

impl SlotFile {
    fn apply(&self, slot: &mut MissionSlot) {
        slot.team = self.team.unwrap_or(slot.team);
        if let Some(Ok(player)) = self.player.as_deref().map(str::parse) {
            slot.player = player;
        }
        slot.name = self.name.clone().or(slot.name.take());
        slot.commander = self.commander.clone().or(slot.commander.take()).filter(|name| !name.is_empty());
        slot.plan = self.plan.clone().or(slot.plan.take()).filter(|plan| !plan.is_empty());
        slot.names.extend(self.names.clone());
        // The map's strategies were drawn round its own starting fort, on its own site.
        if self.strategies.is_some() || self.plan.is_some() || self.origin.is_some() || self.zone.is_some() {
            slot.strategies = self.strategies.clone().unwrap_or_default();
            slot.styles.clear();
        }
    }
}

fn choose<'a>(document: &Document, key: &str, typed: &str, choices: &[&'a str]) -> Result<&'a str> {
    let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(typed.trim()));
    choice.copied().ok_or_else(|| document.error(key, text::unknown("choice", typed, choices.iter().copied())))
}
