//! A fort that nobody harms loses no wall as it grows.

use super::*;
use crate::sim::{Fort, Giver, Id, Order};

/// The corners of each wall.
fn walls(interior: &mut Interior, world: &World, fort: &Fort) -> Vec<Vec<Id>> {
    let looks: Vec<_> = world.rules().materials.iter().map(|material| MaterialLook::named(&material.look)).collect();
    interior.update(world, fort, &looks);
    interior.cells.iter().map(|cell| cell.corners.iter().map(|&corner| fort.joints[corner].id).collect()).collect()
}

/// A place in a wall of `before` that none of `now` covers.
fn gap(fort: &Fort, before: &[Vec<Id>], now: &[Vec<Id>]) -> Option<Vec2> {
    let outline = |wall: &Vec<Id>| -> Vec<Vec2> { wall.iter().map(|&id| fort.joint(id).unwrap().at).collect() };
    let sides = |corners: Vec<Vec2>| (0..corners.len()).map(move |at| (corners[at], corners[(at + 1) % corners.len()]));
    let covers = |wall: &Vec<Id>, at: Vec2| {
        let is_crossed =
            |(a, b): &(Vec2, Vec2)| (a.y < at.y) != (b.y < at.y) && (*b - *a).perp_dot(at - *a) * (b.y - a.y) > 0.0;
        sides(outline(wall)).filter(is_crossed).count() % 2 == 1
    };
    let inside = |wall| {
        let corners = outline(wall);
        let middle = corners.iter().sum::<Vec2>() / corners.len() as f32;
        sides(corners).map(move |(a, b)| middle.lerp(a.lerp(b, 0.45), 0.7))
    };
    let mut places = before.iter().filter(|wall| !now.contains(wall)).flat_map(inside);
    places.find(|&at| !now.iter().any(|wall| covers(wall, at)))
}

#[test]
fn no_wall_vanishes_while_the_ai_builds_in_peace() {
    let hard = |slot: Slot| (slot, if slot.index() < 4 { Who::Ai("hard".into()) } else { Who::Idle });
    let setup = crate::battle::prepare(&Request { slots: Slot::all().map(hard).collect(), ..Request::new("siege", 1) });
    let mut battle = Battle::start(Arc::new(setup.unwrap())).unwrap();
    let mut seen: [(Interior, Vec<Vec<Id>>); 4] = Default::default();
    while battle.tick() < 13_200 {
        for _ in 0..30 {
            battle.step();
        }
        let world = battle.world();
        for (fort, (interior, before)) in world.forts().iter().zip(&mut seen) {
            let now = walls(interior, &world, fort);
            assert_eq!(gap(fort, before, &now), None, "at tick {}", world.tick());
            *before = now;
        }
    }
    assert!(seen.iter().all(|(_, walls)| walls.len() > 24), "the forts have grown");
}

fn sandbox() -> World {
    crate::battle::prepare(&Request { sandbox: true, ..Request::new("duel", 1) }).unwrap().world().unwrap()
}

/// Slot 1's walls, back to front, once it has these struts too.
fn walls_with(world: &mut World, struts: &[[(f32, f32); 2]]) -> Vec<Vec<Id>> {
    for &[from, to] in struts {
        let [from, to] = [from, to].map(|at| Vec2::from(at).into());
        world
            .order(Giver::Player(Slot::FIRST), Slot::FIRST, &Order::Build { material: "timber".into(), from, to })
            .unwrap();
    }
    while world.forts()[0].struts.iter().any(|strut| !strut.condition.is_finished()) {
        world.step();
    }
    walls(&mut Interior::default(), world, &world.forts()[0])
}

/// An unbraced room in front of the keep.
const ROOM: [[(f32, f32); 2]; 3] =
    [[(-28.0, 2.0), (-26.0, 2.0)], [(-26.0, 2.0), (-26.0, 0.0)], [(-26.0, 0.0), (-28.0, 0.0)]];

#[test]
fn a_room_keeps_its_wall_while_a_strut_hangs_in_it() {
    let mut world = sandbox();
    let before = walls_with(&mut world, &ROOM);
    assert!(before.iter().any(|wall| wall.len() == 4));
    let after = walls_with(&mut world, &[[(-28.0, 2.0), (-27.0, 1.0)]]);
    assert_eq!(gap(&world.forts()[0], &before, &after), None);
}

#[test]
fn braces_that_cross_draw_no_dark_hall_over_the_boards() {
    let mut world = sandbox();
    walls_with(&mut world, &ROOM);
    let walls = walls_with(&mut world, &[[(-26.0, 2.0), (-28.0, 0.0)], [(-28.0, 2.0), (-26.0, 0.0)]]);
    assert!(walls[0].len() > 4 && walls.is_sorted_by_key(|wall| wall.len() <= 4), "{walls:?}");
}
