//! Where a battle is fought: ground, ore, each slot's site, and named regions.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::geometry::{Rect, Segment, Vec2};
use super::{Ground, RuleFault, Terrain, limits};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Map {
    /// The sky and ground colours. It has no effect on the battle.
    pub palette: String,
    /// What the camera may show. Whatever leaves it downwards or far to the side is lost.
    pub bounds: Rect,
    pub grounds: Vec<Ground>,
    pub ore: Vec<Vec2>,
    pub sites: Vec<Site>,
    pub regions: BTreeMap<String, Rect>,
    #[serde(skip)]
    terrain: OnceLock<Terrain>,
}

/// Where one slot builds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Site {
    /// The point that plans are measured from.
    pub origin: Vec2,
    /// Plans are drawn facing right, and mirrored where this is set.
    pub faces_left: bool,
    pub zone: Rect,
}

impl Site {
    /// 1 when it faces right, -1 when it faces left.
    pub fn facing(&self) -> f32 {
        if self.faces_left { -1.0 } else { 1.0 }
    }

    /// Turns an offset in a plan into one in the world, and back.
    pub fn mirror(&self, offset: Vec2) -> Vec2 {
        Vec2::new(offset.x * self.facing(), offset.y)
    }
}

impl Map {
    pub fn terrain(&self) -> &Terrain {
        self.terrain.get_or_init(|| Terrain::new(&self.grounds))
    }

    pub(super) fn with_grounds(&self, grounds: Vec<Ground>) -> Self {
        Self {
            palette: self.palette.clone(),
            bounds: self.bounds,
            grounds,
            ore: self.ore.clone(),
            sites: self.sites.clone(),
            regions: self.regions.clone(),
            terrain: OnceLock::new(),
        }
    }

    /// Whether a thing at `point` has left the battle for good. The sky is open, since shells come back.
    pub(super) fn is_lost(&self, point: Vec2) -> bool {
        let play = self.bounds.grown(30.0);
        !(point.x >= play.min.x && point.x <= play.max.x && point.y >= play.min.y && point.y <= FAR)
    }

    /// Only its limits, which is quick.
    pub fn check_counts(&self) -> Result<(), RuleFault> {
        let points: usize = self.grounds.iter().map(|ground| ground.points.len()).sum();
        require(points <= limits::TERRAIN_POINTS, "ground", || {
            format!("the ground has {points} points; the limit is {}", limits::TERRAIN_POINTS)
        })?;
        require((1..=limits::SLOTS).contains(&self.sites.len()), "slot", || {
            format!("a map has 1 to {} slots, not {}", limits::SLOTS, self.sites.len())
        })?;
        for (key, count) in [("ore", self.ore.len()), ("regions", self.regions.len())] {
            require(count <= limits::LIST_ITEMS, key, || {
                format!("{count} is past the limit of {}", limits::LIST_ITEMS)
            })?;
        }
        Ok(())
    }

    pub fn check(&self) -> Result<(), RuleFault> {
        self.check_counts()?;
        check_rect(self.bounds, "bounds")?;
        check_points(&self.ore, "ore")?;
        for (index, ground) in self.grounds.iter().enumerate() {
            check_ground(ground, &format!("ground.{index}.points"))?;
        }
        for (index, site) in self.sites.iter().enumerate() {
            check_points(&[site.origin], &format!("slot.{index}.origin"))?;
            check_rect(site.zone, &format!("slot.{index}.zone"))?;
        }
        self.regions.iter().try_for_each(|(name, &region)| check_rect(region, &format!("regions.{name}")))
    }
}

/// No position in a world is farther than this from the origin.
pub(super) const FAR: f32 = 100_000.0;

const SHORTEST_EDGE: f32 = 0.01;

fn require(holds: bool, key: &str, message: impl FnOnce() -> String) -> Result<(), RuleFault> {
    if holds { Ok(()) } else { Err(RuleFault::new(key, message())) }
}

fn check_points(points: &[Vec2], key: &str) -> Result<(), RuleFault> {
    let map = Rect::around(Vec2::ZERO, limits::MAP_REACH);
    match points.iter().find(|&&point| !map.contains(point)) {
        Some(point) => Err(RuleFault::new(key, format!("{point} is not within {} m of the origin", limits::MAP_REACH))),
        None => Ok(()),
    }
}

fn check_rect(rect: Rect, key: &str) -> Result<(), RuleFault> {
    check_points(&[rect.min, rect.max], key)?;
    require(rect.min.cmplt(rect.max).all(), key, || "x and y must each go from a lower number to a higher".into())
}

impl Ground {
    pub fn is_sound(&self) -> bool {
        check_ground(self, "").is_ok()
    }

    /// The first point that is there twice in a row, or where the polygon crosses itself.
    pub fn kink(&self) -> Option<Vec2> {
        let edges: Vec<Segment> = self.edges().collect();
        edges.iter().enumerate().find_map(|(index, edge)| {
            let mut others = edges.iter().take(edges.len() - usize::from(index == 0)).skip(index + 2);
            let crossing = || Some(edge.at(others.find_map(|&other| edge.crossing(other))?));
            (edge.length() <= SHORTEST_EDGE).then_some(edge.from).or_else(crossing)
        })
    }
}

fn check_ground(ground: &Ground, key: &str) -> Result<(), RuleFault> {
    check_points(&ground.points, key)?;
    require(ground.points.len() >= 3, key, || "a polygon needs at least 3 points".into())?;
    if let Some(at) = ground.kink() {
        let message = match ground.edges().any(|edge| edge.from == at && edge.length() <= SHORTEST_EDGE) {
            true => format!("the point {at} is there twice in a row"),
            false => format!("the polygon crosses itself at {at}"),
        };
        return Err(RuleFault::new(key, message));
    }
    require(ground.area().abs() > 0.1, key, || "the polygon has no area".into())
}
