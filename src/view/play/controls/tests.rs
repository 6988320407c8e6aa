//! Gestures, as far as the orders that they give. Slot 1's keep has joints every 2 m from (-36, 0) to (-28, 4).

use std::path::Path;

use glam::{Vec2, vec2};

use super::Controls;
use super::aiming::{FULL_PULL, handle};
use super::guns::Guns;
use super::pointer::{Own, Pointer, Proposal};
use super::stamp::Section;
use super::undo::{Change, History};
use crate::battle;
use crate::content::{Request, Who};
use crate::record::Record;
use crate::sim::{Aim, Giver, Id, Made, Order, Rect, Refusal, Slot, Work, World};
use crate::view::keys::Action;
use crate::view::tools::{self, Shelf};

const POINT: f32 = 0.05;

struct Bench(World);

fn pointer(at: Vec2) -> Pointer {
    Pointer { at, point: POINT, snaps: true }
}

impl Bench {
    fn new(sandbox: bool) -> Self {
        let slots = Slot::all().take(2).map(|slot| (slot, Who::Idle)).collect();
        Self(battle::prepare(&Request { slots, sandbox, ..Request::new("duel", 1) }).unwrap().world().unwrap())
    }

    fn own(&self) -> Own<'_> {
        Own { world: &self.0, fort: &self.0.forts()[0] }
    }

    fn drag(&self, material: &str, from: Vec2, to: Pointer) -> Proposal {
        let material = self.0.rules().material_named(material).unwrap();
        let grip = self.own().grip(pointer(from)).unwrap();
        self.own().drag(material, grip, to).unwrap()
    }

    fn give(&mut self, orders: &[Order]) -> Made {
        orders.iter().map(|order| self.0.order(Giver::Player(Slot::FIRST), Slot::FIRST, order).unwrap()).last().unwrap()
    }

    fn place(&mut self, kind: &str, at: Vec2) -> Id {
        let proposal = self.own().place(self.0.rules().device_named(kind).unwrap(), pointer(at));
        let device = self.give(&proposal.orders).device.unwrap();
        self.0.step();
        device
    }
}

#[test]
fn a_strut_snaps_to_the_grid_unless_told_not_to_and_stops_at_its_longest() {
    let bench = Bench::new(false);
    let end = |to: Pointer| bench.drag("timber", vec2(-28.1, 4.1), to).sketch[0].to;
    assert_eq!(end(pointer(vec2(-27.6, 6.4))), vec2(-28.0, 6.0));
    assert_eq!(end(Pointer { snaps: false, ..pointer(vec2(-27.6, 6.4)) }), vec2(-27.6, 6.4));
    assert_eq!(end(pointer(vec2(-28.0, 15.0))), vec2(-28.0, 7.0));
}

#[test]
fn a_drag_into_the_ground_ends_in_a_footing() {
    let proposal = Bench::new(false).drag("timber", vec2(-28.0, 2.0), pointer(vec2(-26.2, -0.9)));
    assert!(matches!(&proposal.works[..], [Work::Build(draft)] if draft.ends[1].footing), "{proposal:?}");
}

#[test]
fn a_strut_is_pulled_into_a_box_or_swept_into_another_material() {
    let bench = Bench::new(false);
    let pulled = bench.drag("armour", vec2(-28.0, 3.0), pointer(vec2(-26.2, 3.3)));
    let expected = |order: &Order| matches!(order, Order::Box { offset, brace: Some(brace), .. } if offset.0 == 200 && offset.1 == 0 && brace == "timber");
    assert!(expected(&pulled.orders[0]), "{pulled:?}");
    assert_eq!(bench.drag("armour", vec2(-28.0, 0.7), pointer(vec2(-28.2, 3.5))).orders.len(), 2);
    assert_eq!(bench.drag("timber", vec2(-28.0, 0.7), pointer(vec2(-28.2, 3.5))).refusal, Some(Refusal::SameMaterial));
}

#[test]
fn clearing_a_weapons_way_lets_it_fire() {
    let mut bench = Bench::new(true);
    let gun = bench.place("sniper", vec2(-29.0, 2.9));
    let refusal = |bench: &Bench| bench.0.check(Slot::FIRST, &Order::fire(gun, Aim::new(5.0, 1.0))).err();
    assert_eq!(refusal(&bench), Some(Refusal::Blocked));
    let own = bench.own();
    let way = own.clear_way(&own.blockers_of(own.fort.device(gun).unwrap(), None), true).unwrap();
    bench.give(&way.orders);
    assert_eq!(refusal(&bench), None);
}

#[test]
fn the_pull_sets_the_power_and_the_handle_repeats_the_last_aim() {
    let mut bench = Bench::new(true);
    let mortar = bench.place("mortar", vec2(-29.0, 4.7));
    let last = Aim::new(61.37, 0.7123);
    bench.give(&[Order::fire(mortar, last)]);
    let (own, device) = (bench.own(), bench.own().fort.device(mortar).unwrap());
    let aim = |pull: Vec2| own.aims(&[mortar], pointer(own.muzzle(device) + pull * POINT)).first().map(|&(_, aim)| aim);
    assert_eq!(aim(Vec2::splat(FULL_PULL)), Some(Aim::new(45.0, 1.0)));
    assert_eq!(aim(handle(own.rules().weapon(device.kind), last) + 2.0), Some(last));
    assert_eq!(aim(Vec2::splat(5.0)), None);
}

#[test]
fn a_shot_asked_for_while_reloading_is_fired_once_when_it_can_be() {
    let (mut bench, mut guns, aim) = (Bench::new(true), Guns::default(), Aim::new(10.0, 1.0));
    let sniper = bench.place("sniper", vec2(-29.0, 4.7));
    bench.give(&[Order::fire(sniper, Aim::new(20.0, 1.0))]);
    let (orders, trouble) = guns.fire(bench.own(), &[(bench.own().fort.device(sniper).unwrap(), aim)], false);
    assert_eq!(trouble, None);
    bench.give(&orders);
    let mut shots = Vec::new();
    for _ in 0..1800 {
        bench.0.step();
        shots.extend(guns.refresh(bench.own()));
    }
    assert_eq!(shots, [Order::fire(sniper, aim)]);
}

#[test]
fn a_gun_keeps_its_digit_until_a_group_takes_it() {
    let (mut bench, mut guns) = (Bench::new(true), Guns::default());
    let [first, second, third] = [-29.0, -31.0, -33.0].map(|x| bench.place("sniper", vec2(x, 4.7)));
    let mut digits = |bench: &Bench| {
        guns.refresh(bench.own());
        guns.batteries(bench.own()).iter().map(|it| (it.digit.unwrap(), it.ids())).collect::<Vec<_>>()
    };
    digits(&bench);
    bench.give(&[Order::Sell { target: first.into() }]);
    assert_eq!(digits(&bench), [(2, vec![second]), (3, vec![third])]);
    bench.give(&[Order::Group { weapon: third.into(), group: 2 }]);
    assert_eq!(digits(&bench), [(1, vec![second]), (2, vec![third])]);
}

#[test]
fn only_unfinished_work_is_taken_back() {
    let (mut bench, mut history) = (Bench::new(false), History::default());
    for (x, ticks) in [(-35.0, 600), (-29.0, 1)] {
        let made = bench.give(&bench.drag("timber", vec2(x, 4.0), pointer(vec2(x, 6.0))).orders);
        history.add(made.struts.into_iter().map(Change::Made).collect());
        for _ in 0..ticks {
            bench.0.step();
        }
    }
    assert_eq!(history.take_back(bench.own()).len(), 4);
    assert_eq!(history.take_back(bench.own()), []);
}

#[test]
fn a_new_kind_has_the_key_shelf_and_look_that_the_rules_give_it() {
    let rules = r#"[rules]
        weapons.howitzer = { like = "mortar" }
        weapons.ram = { like = "cannon", key = "h", shelf = "Siege", look = "howitzer" }
        devices.crane = { like = "store", key = "", shelf = "siege" }"#;
    let folder = battle::tests::folder(&[("mission.toml", rules)]);
    let setup = battle::prepare(&Request::new(folder.path().to_str().unwrap(), 1)).unwrap();
    let bench = Bench(setup.world().unwrap());
    let rules = bench.0.rules();
    let shelves = tools::shelves(rules, bench.own().fort);
    let last_tools = shelves.iter().map(|shelf| (shelf.title, shelf.tools.last().unwrap().name(rules)));
    assert!(last_tools.eq([
        ("Materials", "shield"),
        ("Devices", "factory"),
        ("siege", "ram"),
        ("Weapons", "howitzer")
    ]));
    assert_eq!(rules[rules.device_named("ram").unwrap()].look, "mortar");
    assert_eq!(Action::for_tool(rules, rules.named("crane").unwrap()), None);

    let h = Action::for_tool(rules, rules.named("mortar").unwrap()).unwrap();
    let mut controls = Controls::default();
    for expected in ["mortar", "howitzer", "ram", "mortar"] {
        let what = controls.next_tool(bench.own(), |action| action == h).unwrap();
        assert_eq!(what.name(rules), expected);
        controls.pick(what);
    }
}

#[test]
fn the_tools_of_a_first_release_record_have_their_keys_and_shelves() {
    let record = Record::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("replays/duel.replay")).unwrap();
    let layout = |world: &World| -> Vec<_> {
        let rules = world.rules();
        let keys = |shelf: &Shelf| {
            Vec::from_iter(shelf.tools.iter().map(|&what| tools::usual_key(rules, what).unwrap().name()))
        };
        tools::shelves(rules, &world.forts()[0])
            .iter()
            .map(|shelf| format!("{} {}", shelf.title, keys(shelf).concat()))
            .collect()
    };
    assert_eq!(
        layout(&record.setup().world().unwrap()),
        ["Materials ZXCVBN", "Devices QETYIO", "Wards U", "Weapons FGHJKLM"]
    );
}

#[test]
fn digits_outlast_a_save_and_a_visit_to_another_fort() {
    let (mut bench, mut guns) = (Bench::new(true), Guns::default());
    let [first, second, third] = [-29.0, -31.0, -33.0].map(|x| bench.place("sniper", vec2(x, 4.7)));
    guns.refresh(bench.own());
    bench.give(&[Order::Sell { target: first.into() }]);
    let mut loaded = Guns::numbered(&guns.digits());
    loaded.refresh(Own { world: &bench.0, fort: &bench.0.forts()[1] });
    loaded.refresh(bench.own());
    assert_eq!(loaded.digits(), [(second, 2), (third, 3)]);

    let mut spoilt = Guns::numbered(&[(second, 200), (third, 0), (Id(7), 1)]);
    spoilt.refresh(bench.own());
    assert_eq!(spoilt.digits(), [(second, 1), (third, 2)]);
}

#[test]
fn only_a_weapon_with_no_free_arc_is_offered_a_way() {
    let mut bench = Bench::new(true);
    for y in [4.0, 6.0, 8.0] {
        bench.give(&bench.drag("timber", vec2(-29.0, y), pointer(vec2(-29.0, y + 2.0))).orders);
    }
    for (kind, at, is_offered) in [
        ("machine_gun", vec2(-33.0, 4.7), false),
        ("sniper", vec2(-31.0, 4.7), true),
        ("machine_gun", vec2(-29.0, 2.9), true),
    ] {
        let gun = bench.place(kind, at);
        let own = bench.own();
        assert!(!own.blockers_of(own.fort.device(gun).unwrap(), None).is_empty(), "each has a wall ahead");
        let mut controls = Controls::default();
        controls.placed(own, gun);
        assert_eq!(controls.popup.is_some(), is_offered, "{kind} at {at}");
        let is_blocked = own.refusal_as_laid(own.fort.device(gun).unwrap()) == Some(Refusal::Blocked);
        assert_eq!(is_blocked, is_offered, "the ring of {kind} at {at}");
    }
}

#[test]
fn a_strut_that_hangs_over_a_door_is_the_one_that_is_picked() {
    let mut bench = Bench::new(true);
    bench.give(&bench.drag("door", vec2(-28.0, 2.5), pointer(vec2(-28.0, 3.6))).orders);
    let door = bench.own().piece_at(pointer(vec2(-28.0, 3.0))).unwrap();
    let freely = Pointer { snaps: false, ..pointer(vec2(-27.45, 2.5)) };
    let hanging = bench.give(&bench.drag("timber", vec2(-28.0, 4.0), freely).orders).struts[0];
    // Near its top it covers the middle of the door.
    let own = bench.own();
    assert!(
        own.line_of(hanging).unwrap().distance(vec2(-28.0, 3.5))
            > own.line_of(door).unwrap().distance(vec2(-28.0, 3.5))
    );
    assert_eq!(own.piece_at(pointer(vec2(-28.0, 3.5))), Some(hanging));
    assert_eq!(own.piece_at(pointer(vec2(-28.0, 2.6))), Some(door));
}

#[test]
fn what_cannot_be_paid_for_is_queued_and_can_be_taken_back() {
    let mut bench = Bench::new(false);
    bench.place("workshop", vec2(-35.0, 4.6));
    bench.place("mine", vec2(-50.0, 0.0));
    bench.place("mine", vec2(-54.0, 0.0));
    let proposal = bench.own().place(bench.0.rules().device_named("store").unwrap(), pointer(vec2(-29.0, 4.6)));
    assert!(proposal.waits && proposal.refusal.is_none());
    let queued = bench.give(&proposal.orders).queued.unwrap();
    assert_eq!([4.5, 7.0].map(|y| bench.own().queued_at(vec2(-29.0, y))), [Some(queued), None]);
    let mut history = History::default();
    history.add(Change::of_queued(queued));
    assert_eq!(history.take_back(bench.own()), [Order::Unqueue { id: Some(queued) }]);
}

#[test]
fn a_box_of_pieces_is_upgraded_at_once_and_stamped_elsewhere() {
    let mut bench = Bench::new(true);
    let guns = [vec2(-35.0, 4.6), vec2(-29.0, 4.6)].map(|at| bench.place("mortar", at));
    let all = bench.own().pieces_in(bench.own().fort.bounds().grown(0.1));
    let howitzer = bench.0.rules().device_named("howitzer").unwrap();
    let upgrade = bench.own().upgrade(&all, howitzer);
    assert_eq!(upgrade.title, "↑ Howitzer ×2");
    bench.give(&upgrade.orders);
    assert!(guns.iter().all(|&gun| bench.0.device(gun).unwrap().1.kind == howitzer));

    let tower = bench.own().pieces_in(Rect::between(vec2(-36.2, -0.2), vec2(-33.8, 6.0)));
    let section = Section::copy(bench.own(), &tower).unwrap();
    let stamp = |bench: &Bench, x, y| section.stamp(bench.own(), pointer(vec2(x, y)));
    let refusals = [(-44.0, 9.0), (-44.0, -2.5), (-10.0, 0.0), (-36.0, 0.0)].map(|(x, y)| stamp(&bench, x, y).refusal);
    use Refusal::*;
    assert_eq!(refusals, [Unsupported, InGround, OutsideZone, Unsupported].map(Some));
    // On the ground, and then on the keep's roof.
    for (x, y, shared) in [(-43.8, 0.3, 0), (-32.2, 4.2, 1)] {
        let before = bench.own().fort.struts.len();
        bench.give(&stamp(&bench, x, y).orders);
        for _ in 0..600 {
            bench.0.step();
        }
        assert_eq!(bench.own().fort.struts.len() - before, tower.len() - 1 - shared);
    }
    assert_eq!(bench.own().guns().filter(|gun| gun.kind == howitzer).count(), 4);
}
