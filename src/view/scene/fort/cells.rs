//! Finds the cells that a fort's struts enclose, and decides how each is walled. It is worked out again only when
//! a piece is added, finished or lost.

use std::hash::{Hash, Hasher};

use glam::Vec2;
use rustc_hash::FxHasher;

use super::depth::hanging;
use crate::sim::geometry::least;
use crate::sim::{Device, Fort, Rules, Strut, World};
use crate::view::scene::MaterialLook;
use crate::view::scene::random::scatter;

const MOST_CORNERS: usize = 12;
/// In square metres. Anything larger is a courtyard, not a room.
const LARGEST_CELL: f32 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wall {
    Planks,
    Window,
    /// Planks in the team's colour.
    Painted,
    /// The dark inside, behind a device.
    Room,
}

#[derive(Debug)]
pub struct Cell {
    /// Places in the fort's joints, starting with the two ends of its most level side.
    pub corners: Vec<usize>,
    /// Places in the fort's struts.
    pub sides: Vec<usize>,
    pub wall: Wall,
    /// From 0 to 1, so that neighbours differ a little.
    pub grain: f32,
}

#[derive(Debug, Default)]
pub struct Interior {
    /// A hash of the pieces that the rest was worked out from.
    pieces: u64,
    pub cells: Vec<Cell>,
    /// For each device, whether it has a wall behind it.
    pub indoors: Vec<bool>,
    /// For each strut.
    pub hangs: Vec<bool>,
    /// For each joint, whether two struts of the frame meet there.
    pub framed: Vec<bool>,
}

/// A strut as seen from one of its joints.
#[derive(Clone, Copy)]
struct Link {
    to: usize,
    strut: usize,
}

impl Interior {
    pub fn update(&mut self, world: &World, fort: &Fort, looks: &[MaterialLook]) {
        let (rules, facing) = (fort.rules(), world.site(fort).facing());
        let mut hasher = FxHasher::default();
        for strut in &fort.struts {
            (strut.id, strut.ends, strut.material.0, is_framed(rules, strut)).hash(&mut hasher);
        }
        for device in &fort.devices {
            (device.id, device.is_working()).hash(&mut hasher);
        }
        (fort.joints.len(), facing < 0.0).hash(&mut hasher);
        if std::mem::replace(&mut self.pieces, hasher.finish()) == self.pieces {
            return;
        }
        let look = |strut: &Strut| looks[usize::from(strut.material.0)];
        self.hangs = hanging(fort);
        let links = links(fort, |index, strut| {
            is_framed(rules, strut) && !self.hangs[index] && look(strut) != MaterialLook::Rope
        });
        let eaves = eaves(fort, rules);
        let is_plain = |link: &Link| look(&fort.struts[link.strut]) == MaterialLook::Timber;
        let is_bare = |joint: usize| fort.joints[joint].at.y > eaves && links[joint].iter().all(is_plain);
        // Bare timber above the highest room is a mast, and stays open to the sky. It goes by corners, so that when a
        // brace divides a cell that has a wall, both parts have one.
        let is_walled = |outline: &Vec<Link>| outline.iter().filter(|link| is_bare(link.to)).count() < 3;
        self.cells =
            halls(fort, &links).chain(triangles(&links)).filter(is_walled).map(|outline| cell(fort, outline)).collect();
        self.indoors = fort.devices.iter().map(|device| furnish(&mut self.cells, fort, rules, device)).collect();
        // Where braces cross, a hall is found over cells that have boards, and must not darken them.
        self.cells.sort_by_key(|cell| (cell.corners.len() <= 4, cell.wall == Wall::Room));
        self.framed = links.iter().map(|links| links.len() >= 2).collect();
    }
}

/// The height below which a joint carries a wall. It lies between two whole metres above a floor, where joints
/// seldom are, so that a fort's sway takes none across it.
fn eaves(fort: &Fort, rules: &Rules) -> f32 {
    let housed = fort.devices.iter().map(|device| (device, &rules[device.kind])).filter(|(_, kind)| !kind.wind_driven);
    let above = housed.map(|(device, kind)| device.at.y + (kind.height + kind.radius - 0.5).floor().max(0.0) + 0.5);
    above.fold(f32::MIN, f32::max)
}

/// A strut that is only changing its material keeps its walls, even once a gun has fired through the door that it will be.
fn is_framed(rules: &Rules, strut: &Strut) -> bool {
    strut.condition.is_finished() || strut.was.is_some() || rules[strut.material].is_door()
}

/// The chosen struts at each joint, anticlockwise.
fn links(fort: &Fort, chosen: impl Fn(usize, &Strut) -> bool) -> Vec<Vec<Link>> {
    let mut links = vec![Vec::new(); fort.joints.len()];
    for (index, strut) in fort.struts.iter().enumerate().filter(|&(index, strut)| chosen(index, strut)) {
        let [a, b] = strut.ends.map(|end| end as usize);
        links[a].push(Link { to: b, strut: index });
        links[b].push(Link { to: a, strut: index });
    }
    for (joint, links) in fort.joints.iter().zip(&mut links) {
        links.sort_by_cached_key(|link| ((fort.joints[link.to].at - joint.at).to_angle() * 1e4) as i32);
    }
    links
}

/// Every three struts that close. Unlike a walk round faces, this is not misled by braces that cross.
fn triangles(links: &[Vec<Link>]) -> impl Iterator<Item = Vec<Link>> {
    let onward = move |from: usize| links[from].iter().copied().filter(move |link| link.to > from);
    (0..links.len()).flat_map(move |first| {
        let closing = move |last: Link| links[last.to].iter().copied().find(|link| link.to == first);
        onward(first).flat_map(move |a| onward(a.to).filter_map(move |b| Some(vec![a, b, closing(b)?])))
    })
}

/// Cells of four sides or more, found by always taking the sharpest left turn.
fn halls<'a>(fort: &'a Fort, links: &'a [Vec<Link>]) -> impl Iterator<Item = Vec<Link>> {
    let walk = move |start: usize, first: Link| {
        let mut outline = [first; MOST_CORNERS];
        for count in 1..MOST_CORNERS {
            let (last, around) = (outline[count - 1], &links[outline[count - 1].to]);
            let back = around.iter().position(|link| link.strut == last.strut)?;
            let next = around[(back + around.len() - 1) % around.len()];
            // Each cell is walked once, from its first joint.
            if next.to < start || next.strut == last.strut {
                return None;
            }
            outline[count] = next;
            if next.to == start {
                return (count >= 3).then(|| outline[..=count].to_vec());
            }
        }
        None
    };
    let walks = (0..links.len()).flat_map(move |start| {
        links[start].iter().filter(move |link| link.to > start).filter_map(move |&link| walk(start, link))
    });
    walks.filter(move |outline| (0.0..LARGEST_CELL).contains(&area(fort, outline)))
}

fn middle(fort: &Fort, outline: &[Link]) -> Vec2 {
    outline.iter().map(|link| fort.joints[link.to].at).sum::<Vec2>() / outline.len() as f32
}

/// Positive for an anticlockwise outline.
fn area(fort: &Fort, outline: &[Link]) -> f32 {
    let corner = |index: usize| fort.joints[outline[index % outline.len()].to].at - fort.joints[outline[0].to].at;
    (0..outline.len()).map(|index| corner(index).perp_dot(corner(index + 1))).sum::<f32>() / 2.0
}

fn cell(fort: &Fort, mut outline: Vec<Link>) -> Cell {
    let strut = |link: &Link| &fort.struts[link.strut];
    let slopes = outline.iter().enumerate().map(|(index, link)| (fort.line(strut(link)).direction().y.abs(), index));
    let floor = least(slopes).map_or(0, |(_, index)| index);
    // A link leads to a corner, so the link before the floor leads to the floor's start.
    outline.rotate_left(floor);
    outline.rotate_right(1);
    // Both halves of a braced box share their longest side, and so their paint.
    let longest = least(outline.iter().map(|link| (-strut(link).rest, strut(link))))
        .map_or(strut(&outline[0]), |(_, strut)| strut);
    let grain = scatter(1, outline.iter().map(|link| strut(link).id.0 as i64).fold(0, i64::wrapping_add));
    let wall = match scatter(2, longest.id.0 as i64) {
        _ if outline.len() > 4 => Wall::Room,
        luck if luck < 0.21 => Wall::Painted,
        _ if grain < 0.45
            && middle(fort, &outline).y < fort.line(longest).at(0.5).y
            && area(fort, &outline).abs() > 1.5 =>
        {
            Wall::Window
        }
        _ => Wall::Planks,
    };
    Cell {
        corners: outline.iter().map(|link| link.to).collect(),
        sides: outline.iter().map(|link| link.strut).collect(),
        wall,
        grain,
    }
}

/// Turns the cells behind a device into a room. Returns whether one of them has a place for its lamp.
fn furnish(cells: &mut [Cell], fort: &Fort, rules: &Rules, device: &Device) -> bool {
    let kind = &rules[device.kind];
    let (centre, reach) = (device.centre(kind), (1.7 * kind.radius).max(1.15));
    let (lamp, mut indoors) = (device.at + device.up * 1.4, false);
    for cell in cells.iter_mut().filter(|cell| fort.joints[cell.corners[0]].at.distance_squared(centre) < 64.0) {
        let middle =
            cell.corners.iter().map(|&corner| fort.joints[corner].at).sum::<Vec2>() / cell.corners.len() as f32;
        if middle.distance(centre) < reach && (middle - device.at).dot(device.up) > 0.0 {
            cell.wall = Wall::Room;
            let corner = |index: usize| fort.joints[cell.corners[index % cell.corners.len()]].at - lamp;
            let turns =
                (0..cell.corners.len()).filter(|&index| corner(index).perp_dot(corner(index + 1)) > 0.0).count();
            indoors |= turns % cell.corners.len() == 0;
        }
    }
    indoors
}
