//! Tests of the scene. They paint quads and need no display.

mod barrage;
mod colours;
pub(in crate::view) mod crossfire;
mod mods;
mod walls;

use glam::vec2;
use macroquad::math::Rect;

use super::*;
use crate::battle::Battle;
use crate::bench::frame::Spectator;
use crate::content::{Request, Who, shipped};
use crate::sim::{Event, EventKind, Giver, Ground, Order, Slot, Tick, World, limits};
use crossfire::{crossfire, step, unplayed};

const VIEWPORT: Rect = Rect { x: 0.0, y: 0.0, w: 1280.0, h: 720.0 };
const EVERYTHING: Options =
    Options { palette: None, stress: true, shake: 1.0, audience: Audience { slot: None, sees_sketches: true } };

fn paint(scene: &mut Scene, world: &World, events: &[Event]) -> Painter {
    let mut painter = Painter::default();
    scene.draw(&mut painter, &overview(world, VIEWPORT), &Moment { world, events, fraction: 0.4 }, &EVERYTHING);
    painter
}

/// The world at `tick`, and every event up to it.
fn fought_until(tick: Tick) -> (World, Vec<Event>) {
    let mut world = crossfire();
    let events = (0..tick).flat_map(|_| step(&mut world)).collect();
    (world, events)
}

#[test]
fn a_moment_looks_the_same_however_it_was_reached() {
    let (end, all_events) = fought_until(400);
    let (mut world, mut recent, mut played) = (crossfire(), RecentEvents::default(), Scene::default());
    while world.tick() < 170 {
        let events = step(&mut world);
        recent.add(world.tick(), &events);
        paint(&mut played, &world, recent.events());
    }
    let mut rewound = Scene::default();
    paint(&mut rewound, &end, &all_events);

    let expected = paint(&mut played, &world, recent.events());
    assert!(expected == paint(&mut rewound, &world, &all_events), "after a seek back");
    assert!(expected == paint(&mut played, &world, recent.events()), "in pause");
    assert!(expected != paint(&mut played, &world, &[]), "the events were drawn");
}

#[test]
fn drawing_and_camera_moves_leave_the_hash_alone() {
    let hash_after = |watch: bool| {
        let setup = crate::battle::prepare(&Request {
            slots: Slot::all().take(2).map(|slot| (slot, Who::Idle)).collect(),
            ..Request::new("duel", 1)
        });
        let mut battle = Battle::start(Arc::new(setup.unwrap())).unwrap();
        let start = battle.hash();
        if watch {
            let mut spectator = Spectator::new(battle);
            for _ in 0..100 {
                spectator.watch(3);
            }
            assert!(spectator.most_quads > 1000);
            battle = spectator.battle;
        }
        while battle.tick() < 400 {
            battle.step();
        }
        assert_ne!(battle.hash(), start);
        battle.hash()
    };
    assert_eq!(hash_after(true), hash_after(false));

    let mut watched = crossfire();
    let (mut scene, mut events) = (Scene::default(), Vec::new());
    while watched.tick() < 200 {
        events.extend(step(&mut watched));
        paint(&mut scene, &watched, &events);
    }
    assert_eq!(rmp_serde::to_vec(&watched).unwrap(), rmp_serde::to_vec(&fought_until(200).0).unwrap());
}

#[test]
fn each_kind_of_event_that_is_drawn_is_kept() {
    let (mut world, mut scene, mut drawn) = (crossfire(), Scene::default(), Vec::new());
    let mut tried = Vec::new();
    while world.tick() < 300 {
        for event in step(&mut world) {
            if !tried.contains(&event.kind) {
                tried.push(event.kind);
                let shows = paint(&mut scene, &world, std::slice::from_ref(&event)) != paint(&mut scene, &world, &[]);
                assert_eq!(shows, RecentEvents::shows(&event), "{:?}", event.kind);
                drawn.extend(shows.then_some(event.kind));
            }
        }
    }
    for kind in [EventKind::Fired, EventKind::Hit, EventKind::Blast, EventKind::Beam, EventKind::StrutDestroyed] {
        assert!(drawn.contains(&kind), "{kind:?} never came up");
    }
}

#[test]
fn zooming_about_for_longer_takes_no_more_memory() {
    let ((world, events), mut scene, mut painter) = (fought_until(80), Scene::default(), Painter::default());
    let mut sweep = |frames: usize| {
        let mut camera = Camera { scale: Camera::MIN_SCALE, ..overview(&world, VIEWPORT) };
        for _ in 0..frames {
            camera.zoom_at(vec2(300.0, 500.0), 60.0_f32.powf(1.0 / frames as f32));
            painter.clear();
            scene.draw(&mut painter, &camera, &Moment::new(&world, &events), &EVERYTHING);
        }
        painter.bytes_held()
    };
    let held = sweep(20);
    assert!(sweep(200) <= 2 * held && held <= 8 << 20, "{held}");
}

#[test]
fn every_shipped_map_names_a_palette_and_all_three_are_used() {
    let palette = |mission: String| {
        let world = unplayed(&mission);
        assert!(paint(&mut Scene::default(), &world, &[]).quad_count() > 1000, "{mission}");
        world.map().palette.clone()
    };
    let used: std::collections::BTreeSet<String> = shipped::missions().into_iter().map(palette).collect();
    assert_eq!(Vec::from_iter(used), Palette::ALL.map(|palette| palette.name));
}

#[test]
fn the_most_intricate_ground_allowed_is_drawn_in_few_quads() {
    let world = unplayed("duel");
    let teeth = (0..limits::TERRAIN_POINTS - 2)
        .map(|point| vec2(if point % 2 == 0 { -200.0 } else { 200.0 } + 0.01 * point as f32, -0.1 * point as f32));
    let points = teeth.chain([vec2(-240.0, -220.0), vec2(-240.0, 0.0)]).collect();
    let mut map = Map::default();
    (map.bounds, map.sites, map.grounds) =
        (world.map().bounds, world.map().sites.clone(), vec![Ground { points, buildable: true }]);
    map.check().unwrap();
    let world = World::new(crate::sim::Simulation::NEWEST, world.rules().clone(), Arc::new(map), &[], 1);
    assert!(paint(&mut Scene::default(), &world, &[]).quad_count() < 20_000);
}

#[test]
fn every_shipped_material_and_device_has_a_drawing_of_its_own() {
    let rules = crossfire().rules().clone();
    for material in &rules.materials {
        assert!(material.look.parse::<MaterialLook>().is_ok(), "{}", material.look);
    }
    for device in &rules.devices {
        assert!(device.look.parse::<DeviceLook>().is_ok(), "{}", device.look);
    }
}

#[test]
fn the_whole_view_shows_every_fort_and_mine_on_every_map() {
    for mission in shipped::missions() {
        let world = unplayed(&mission);
        let camera = whole_view(&world, VIEWPORT);
        for fort in world.forts().iter().filter(|fort| has_taken_part(fort)) {
            let zone = world.site(fort).zone;
            let ore = world.map().ore.iter().copied().filter(|&ore| zone.contains(ore));
            for at in fort.joints.iter().map(|joint| joint.at).chain(ore) {
                assert!(camera.sees(at, -1.5), "{at} in {mission}");
            }
        }
    }
}

#[test]
fn a_device_that_is_moved_raises_dust() {
    let (mut world, slot) = (crossfire(), Slot::all().next().unwrap());
    let site = world.map().sites[0].clone();
    let (device, at) = ((site.origin + vec2(5.0, 0.3)).into(), (site.origin + vec2(-1.0, 6.0)).into());
    world.order(Giver::Player(slot), slot, &Order::Move { device, at, on: None }).unwrap();
    let (events, mut recent) = (step(&mut world), RecentEvents::default());
    recent.add(world.tick(), &Vec::from_iter(events.into_iter().filter(|event| event.kind == EventKind::Moved)));
    assert!(paint(&mut Scene::default(), &world, recent.events()) != paint(&mut Scene::default(), &world, &[]));
}
