//! The things on a map and the points that they are moved by. With `mirror`, whatever is done to one is done to its
//! twin: the thing of its sort that lies where a mirror at x = 0 would show it.

use anyhow::{Result, ensure};

use crate::content::{Layout, MissionSlot, STYLES, Who};
use crate::sim::{Ground, Rect, Site, Team, Vec2, limits};

/// Nearer than this, two places are one.
const SAME_METRES: f32 = 0.05;
const SMALLEST_BOX: f32 = 1.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Thing {
    Ground(usize),
    Ore(usize),
    Slot(usize),
    Region(String),
    Bounds,
}

/// A thing as a whole, or by a corner of its polygon or its box.
#[derive(Clone, Debug, PartialEq)]
pub struct Handle {
    pub thing: Thing,
    pub corner: Option<usize>,
}

impl Handle {
    pub fn whole(thing: Thing) -> Self {
        Self { thing, corner: None }
    }
}

fn flipped(point: Vec2) -> Vec2 {
    Vec2::new(0.0 - point.x, point.y)
}

fn flipped_box(area: Rect) -> Rect {
    Rect::between(flipped(area.min), flipped(area.max))
}

fn corners_of(Rect { min, max }: Rect) -> Vec<Vec2> {
    vec![min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
}

/// To centimetres, so that sums leave no long tails of digits in the file.
pub(super) fn tidy(point: Vec2) -> Vec2 {
    ((point * 100.0).round() / 100.0).clamp(Vec2::splat(-limits::MAP_REACH), Vec2::splat(limits::MAP_REACH)) + 0.0
}

impl Layout {
    pub fn things(&self) -> Vec<Thing> {
        let regions = self.regions.keys().cloned().map(Thing::Region);
        let listed = (0..self.grounds.len()).map(Thing::Ground).chain((0..self.ore.len()).map(Thing::Ore));
        listed.chain((0..self.slots.len()).map(Thing::Slot)).chain(regions).chain([Thing::Bounds]).collect()
    }

    /// Those of its polygon, its zone or its box.
    pub fn corners(&self, thing: &Thing) -> Vec<Vec2> {
        let corners = match thing {
            Thing::Ground(index) => self.grounds.get(*index).map(|ground| ground.points.clone()),
            Thing::Ore(_) => None,
            Thing::Slot(index) => self.slots.get(*index).map(|(site, _)| corners_of(site.zone)),
            Thing::Region(name) => self.regions.get(name).copied().map(corners_of),
            Thing::Bounds => Some(corners_of(self.bounds)),
        };
        corners.unwrap_or_default()
    }

    /// None if the thing is not there.
    pub fn place(&self, handle: &Handle) -> Option<Vec2> {
        match (&handle.thing, handle.corner) {
            (thing, Some(corner)) => self.corners(thing).get(corner).copied(),
            (Thing::Ore(index), None) => self.ore.get(*index).copied(),
            (Thing::Slot(index), None) => self.slots.get(*index).map(|(site, _)| site.origin),
            (thing, None) => {
                let extent = self.corners(thing).into_iter().map(|point| Rect::around(point, 0.0)).reduce(Rect::join);
                extent.map(Rect::centre)
            }
        }
    }

    /// It is the handle itself if that is on the mirror's line.
    pub fn twin(&self, handle: &Handle) -> Option<Handle> {
        let wanted = flipped(self.place(handle)?);
        let is_there = |place: Vec2| place.distance(wanted) < SAME_METRES;
        let of_thing = |thing: Thing| match handle.corner {
            Some(_) => {
                let corner = self.corners(&thing).into_iter().position(is_there)?;
                Some(Handle { thing, corner: Some(corner) })
            }
            None => Some(Handle::whole(thing)).filter(|whole| self.place(whole).is_some_and(is_there)),
        };
        let is_alike = |thing: &Thing| std::mem::discriminant(thing) == std::mem::discriminant(&handle.thing);
        let whole = handle.corner.and_then(|_| self.twin(&Handle::whole(handle.thing.clone()))).map(|twin| twin.thing);
        whole.into_iter().chain(self.things().into_iter().filter(is_alike)).find_map(of_thing)
    }

    pub fn shift(&mut self, handle: &Handle, by: Vec2, mirror: bool) {
        let before = self.grounds.clone();
        match self.twin(handle).filter(|_| mirror) {
            Some(twin) if twin == *handle => self.shift_one(handle, by.with_x(0.0)),
            Some(twin) => {
                self.shift_one(handle, by);
                self.shift_one(&twin, flipped(by));
            }
            None => self.shift_one(handle, by),
        }
        self.carry_along(&before);
    }

    pub(super) fn shift_one(&mut self, handle: &Handle, by: Vec2) {
        let shift_box = |area: &mut Rect| {
            let (min, max) = (tidy(area.min + by), tidy(area.max + by));
            let (least, most) = (area.min + SMALLEST_BOX, area.max - SMALLEST_BOX);
            match handle.corner {
                None => *area = Rect { min, max },
                Some(corner) => {
                    if matches!(corner, 0 | 3) {
                        area.min.x = min.x.min(most.x)
                    } else {
                        area.max.x = max.x.max(least.x)
                    }
                    if corner < 2 { area.min.y = min.y.min(most.y) } else { area.max.y = max.y.max(least.y) }
                }
            }
        };
        match &handle.thing {
            Thing::Ground(index) => {
                let points = self.grounds[*index].points.iter_mut().enumerate();
                for (_, point) in points.filter(|(corner, _)| handle.corner.is_none_or(|held| held == *corner)) {
                    *point = tidy(*point + by);
                }
            }
            Thing::Ore(index) => self.ore[*index] = tidy(self.ore[*index] + by),
            Thing::Slot(index) => {
                let (site, _) = &mut self.slots[*index];
                shift_box(&mut site.zone);
                if handle.corner.is_none() {
                    let faced_inwards = site.faces_left == (site.origin.x > 0.0);
                    site.origin = tidy(site.origin + by);
                    site.faces_left = if faced_inwards { site.origin.x > 0.0 } else { site.faces_left };
                }
            }
            Thing::Region(name) => self.regions.get_mut(name).into_iter().for_each(shift_box),
            Thing::Bounds => shift_box(&mut self.bounds),
        }
    }

    /// A corner of a polygon, or else the whole thing. After an error, throw the layout away.
    pub fn remove(&mut self, handle: &Handle, mirror: bool) -> Result<()> {
        let handle = &if matches!(handle.thing, Thing::Ground(_)) {
            handle.clone()
        } else {
            Handle::whole(handle.thing.clone())
        };
        let mut doomed = Vec::from_iter(self.twin(handle).filter(|twin| mirror && twin != handle));
        doomed.push(handle.clone());
        // The later goes first, so that the other keeps its place.
        let (things, before) = (self.things(), self.grounds.clone());
        doomed.sort_by_key(|handle| (things.iter().position(|thing| *thing == handle.thing), handle.corner));
        for Handle { thing, corner } in doomed.into_iter().rev() {
            match (thing, corner) {
                (Thing::Ground(index), Some(corner)) => {
                    ensure!(self.grounds[index].points.len() > 3, "a polygon needs at least 3 points");
                    self.grounds[index].points.remove(corner);
                }
                (Thing::Ground(index), None) => drop(self.grounds.remove(index)),
                (Thing::Ore(index), _) => drop(self.ore.remove(index)),
                (Thing::Slot(index), _) => drop(self.slots.remove(index)),
                (Thing::Region(name), _) => drop(self.regions.remove(&name)),
                (Thing::Bounds, _) => anyhow::bail!("a map needs its bounds"),
            }
        }
        ensure!(!self.grounds.is_empty() && !self.slots.is_empty(), "a map needs some ground, and at least one fort");
        if handle.corner.is_some() {
            self.carry_along(&before);
        }
        Ok(())
    }

    /// Puts a new corner into the edge that follows `corner`.
    pub fn add_corner(&mut self, ground: usize, corner: usize, at: Vec2, mirror: bool) -> Handle {
        let (at, count) = (tidy(at), self.grounds[ground].points.len());
        let [from, to] = [corner, (corner + 1) % count].map(|corner| flipped(self.grounds[ground].points[corner]));
        self.grounds[ground].points.insert(corner + 1, at);
        let is_twin = |one: Vec2, other: Vec2| one.distance(from) < SAME_METRES && other.distance(to) < SAME_METRES;
        let twin = self.grounds.iter().enumerate().find_map(|(index, ground)| {
            Some((index, ground.edges().position(|edge| is_twin(edge.from, edge.to) || is_twin(edge.to, edge.from))?))
        });
        let is_own_twin = is_twin(flipped(to), flipped(from)) && at.x.abs() > SAME_METRES;
        // An edge that crosses the mirror's line takes the twin too, on the other side of the new corner.
        let across = is_own_twin.then_some((ground, corner + usize::from(at.x * from.x < 0.0)));
        let mut added = corner + 1;
        if let Some((index, edge)) = twin.or(across).filter(|_| mirror) {
            self.grounds[index].points.insert(edge + 1, flipped(at));
            added += usize::from(index == ground && edge < added);
        }
        Handle { thing: Thing::Ground(ground), corner: Some(added) }
    }

    /// One that reaches across the mirror's line gets no twin.
    pub fn add_ground(&mut self, points: &[Vec2], mirror: bool) -> Thing {
        let points: Vec<Vec2> = points.iter().copied().map(tidy).collect();
        let is_aside = points.iter().all(|point| point.x <= 0.0) || points.iter().all(|point| point.x >= 0.0);
        let twin = (mirror && is_aside).then(|| points.iter().rev().copied().map(flipped).collect());
        let thing = Thing::Ground(self.grounds.len());
        self.grounds.extend([points].into_iter().chain(twin).map(|points| Ground { points, buildable: true }));
        thing
    }

    pub fn add_ore(&mut self, at: Vec2, mirror: bool) -> Thing {
        let thing = Thing::Ore(self.ore.len());
        self.ore.extend(with_twin(tidy(at), mirror));
        thing
    }

    /// It starts as a slot of a shipped map does, on the team of its side, and on a level place if there is room for one.
    pub fn add_slot(&mut self, at: Vec2, mirror: bool) -> Result<Thing> {
        let index = self.slots.len();
        for origin in with_twin(tidy(at), mirror) {
            ensure!(self.slots.len() < limits::SLOTS, "a map has at most {} forts", limits::SLOTS);
            let faces_left = origin.x > 0.0;
            let zone = Rect { min: Vec2::new(-20.0, -3.0), max: Vec2::new(16.0, 34.0) };
            let Rect { min, max } = if faces_left { flipped_box(zone) } else { zone };
            let ally = self.slots.iter().find(|(site, _)| (site.origin.x > 0.0) == faces_left).map(|(_, it)| it.team);
            let unused = Team::all().find(|&team| self.slots.iter().all(|(_, slot)| slot.team != team));
            let slot = MissionSlot {
                plan: Some("keep".into()),
                styles: STYLES.map(|(name, _)| name.into()).into(),
                ..MissionSlot::new(ally.or(unused).unwrap_or(Team::FIRST), Who::Ai("normal".into()))
            };
            let zone = Rect { min: tidy(origin + min), max: tidy(origin + max) };
            self.slots.push((Site { origin, faces_left, zone }, slot));
        }
        let mut level = self.clone();
        if level.level(index, mirror).is_ok() {
            *self = level;
        }
        Ok(Thing::Slot(index))
    }

    pub fn add_region(&mut self, from: Vec2, to: Vec2, mirror: bool) -> Thing {
        let area = Rect::between(tidy(from), tidy(to));
        let area = Rect { max: tidy(area.max.max(area.min + SMALLEST_BOX)), ..area };
        let mut add = |area| {
            let name = (1..).map(|number| format!("region{number}")).find(|name| !self.regions.contains_key(name));
            let name = name.unwrap_or_default();
            self.regions.insert(name.clone(), area);
            Thing::Region(name)
        };
        let thing = add(area);
        if mirror && area.centre().x.abs() > SAME_METRES {
            add(flipped_box(area));
        }
        thing
    }
}

fn with_twin(at: Vec2, mirror: bool) -> impl Iterator<Item = Vec2> {
    [at].into_iter().chain((mirror && at.x.abs() > SAME_METRES).then(|| flipped(at)))
}
