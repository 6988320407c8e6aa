use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::*;
use crate::content::landscape::Draw;
use crate::content::{Inspection, Layout, Mission, Request, Who, shipped, text};
use crate::sim::{Order, Slot, Spot, Team, Vec2, World};

/// As a person might keep one: comments everywhere, dotted keys apart, and every form of table.
const TYPED: &str = r#"# The top.
title = 'Typed'   # its title
options.waves = { default = 3, min = 1 }
regions.sky = { x = [40.0, 50], y = [30, 35] }
edition = 2
options.rain.default = false # apart from the other
# Above the palette.
palette = "Night"
bounds.x = [ -90, 90 ]
bounds.y = [ -30, 60 ]
ore = [
  [-50, 0], # west
  [50, 0],  # east
]

[rules]
weapons.mortar.reload_seconds = 5 # quick
start.metal = 700
weapons.flak = { metal = 100 }

# The land.
[[ground]]
points = [[-100, -40], [-100, 0],
          [100, 0], [100, -40]]

[[slot]]
origin = [-32, 0]
plan = "shed"
names = { core = "reactor" }
[slot.zone]
x = [-57, -14]
y = [-3, 34]

[[slot]]
origin = [32, 0]
plan = "keep"
zone = { x = [14, 57], y = [-3, 34] }
# The end."#;

const SHED: &str = r#"# A shed.
title = "Shed"
steps = [
  { joint = "a", at = [-2, 0] },
  # The floor.
  { strut = "timber", from = "a", to = "b", offset = [2, 0] },
  { strut = "timber", from = "b", to = "c", offset = [2, 0] }, # the porch
  { strut = "timber", from = "a", to = "top", offset = [0, 2] },
  { strut = "timber", from = "top", to = "b" },
  { device = "reactor", from = "b", to = "c" },
  { device = "mine", at = [-17, 0] },
]
"#;

struct Desk {
    _root: TempDir,
    folder: PathBuf,
}

impl Desk {
    fn with(mission: &[u8], plan: &[u8]) -> Self {
        let root = TempDir::new().unwrap();
        let folder = root.path().join("map");
        fs::create_dir_all(folder.join("plans")).unwrap();
        fs::write(folder.join("mission.toml"), mission).unwrap();
        fs::write(folder.join("plans/shed.toml"), plan).unwrap();
        Self { _root: root, folder }
    }

    fn typed() -> Self {
        Self::with(TYPED.as_bytes(), SHED.as_bytes())
    }

    fn open(&self) -> Draft {
        Draft::open(&self.folder).unwrap()
    }

    fn text(&self, path: &str) -> String {
        text::decode(&fs::read(self.folder.join(path)).unwrap())
    }

    fn files(&self) -> crate::content::Files {
        disk::read(&self.folder).unwrap()
    }
}

fn change(draft: &mut Draft, how: impl FnOnce(&mut Layout)) {
    let mut layout = draft.layout().clone();
    how(&mut layout);
    draft.edit(&layout).unwrap();
}

fn yard_of(draft: &Draft) -> (Yard, World) {
    let mut yard = Yard::default();
    yard.follow(draft);
    let world = yard.world(draft.layout()).unwrap();
    (yard, world)
}

fn build(draft: &mut Draft, slot: Slot, order: Order, mirror: bool) {
    yard_of(draft).0.build(draft, slot, &[order], mirror).unwrap();
}

fn timber(from: [f32; 2], to: [f32; 2]) -> Order {
    Order::Build { material: "timber".into(), from: Vec2::from(from).into(), to: Vec2::from(to).into() }
}

/// The forms that people save a file in.
fn saved_as(text: &str, form: usize) -> Vec<u8> {
    let crlf = text.replace('\n', "\r\n");
    match form % 5 {
        0 => text.into(),
        1 => crlf.into(),
        2 => format!("\u{feff}{crlf}").into(),
        3 => format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.replacen('\n', "\r\n", 3).into(),
    }
}

fn beginning(choice: usize) -> String {
    let shipped = |name: &str| text::decode(&shipped::file(&format!("missions/{name}/mission.toml")).unwrap());
    match choice % 7 {
        0 | 1 => TYPED.into(),
        2 => shipped("twins"),
        3 => include_str!("../starter/mission/mission.toml").into(),
        4 => "title = \"First release\"\n".into(),
        5 => "edition = 2\nmap = 'random'\nslot = [{ team = 3 }]\nregions = { a = { x = [0, 1], y = [0, 1] } }".into(),
        _ => Draw { seed: choice as u64, forts: 3, landscape: None }.file("'Drawn'"),
    }
}

#[derive(Clone, Debug)]
struct Gesture {
    sort: u8,
    pick: usize,
    at: Vec2,
    mirror: bool,
}

fn gesture() -> impl Strategy<Value = Gesture> {
    (0..20u8, 0..1000usize, -800..800i16, -200..400i16, any::<bool>()).prop_map(|(sort, pick, x, y, mirror)| Gesture {
        sort,
        pick,
        at: Vec2::new(x.into(), y.into()) / 10.0,
        mirror,
    })
}

/// None if the editor would refuse it, and say why.
fn made(mut layout: Layout, Gesture { sort, pick, at, mirror }: Gesture) -> Option<Layout> {
    let things = layout.things();
    let thing = things[pick % things.len()].clone();
    let corners = layout.corners(&thing).len();
    let handle = Handle { thing, corner: (corners > 0 && pick % 3 > 0).then(|| pick / 7 % corners) };
    let (slot, ground) = (pick % layout.slots.len(), pick % layout.grounds.len());
    match sort {
        0..=2 => layout.shift(&handle, at / 20.0, mirror),
        3 | 4 => layout.remove(&handle, mirror).ok()?,
        5 => {
            let corner = pick / 7 % layout.grounds[ground].points.len();
            let middle = layout.grounds[ground].edges().nth(corner)?.at(0.4);
            layout.add_corner(ground, corner, middle + at / 200.0, mirror);
        }
        6 => drop(layout.add_ground(&[at, at + Vec2::X * 5.0, at + Vec2::ONE * 3.0], mirror)),
        7 => drop(layout.add_ore(at, mirror)),
        8 => drop(layout.add_slot(at.with_y(0.0), mirror).ok()?),
        9 => drop(layout.add_region(at, at * 0.5, mirror)),
        10 => layout.title = ["", "A \"quoted\" # title", "Two\nlines", "Éclair '\\"][pick % 4].into(),
        11 => {
            let (_, spec) = &mut layout.slots[slot];
            spec.team = Team::all().nth(pick % 8)?;
            spec.player = [Who::Idle, Who::Human, Who::Ai("hard".into())][pick % 3].clone();
            spec.name = mirror.then(|| "Keep".into());
        }
        12 => layout.grounds[ground].buildable = mirror,
        13 => match mirror {
            true => layout.rules.extend(toml::toml! { start.metal = 900.5 devices.mine.metal = 10 }),
            false => layout.rules.retain(|key, _| key.len() % 2 == pick % 2),
        },
        14 => match mirror {
            true => layout.options.extend(toml::toml! { "two words" = { default = 2.0 } waves = { default = "x" } }),
            false => layout.options.clear(),
        },
        15 => layout.level(slot, mirror).ok()?,
        _ => layout.palette = ["dusk", "morning", "night"][pick % 3].into(),
    }
    Some(layout)
}

/// One that the game's own controls could give.
fn order_of(world: &World, slot: Slot, Gesture { sort, pick, at, .. }: &Gesture) -> Option<Order> {
    let fort = world.fort(slot)?;
    let strut = fort.struts.get(pick % fort.struts.len().max(1))?;
    let order = match (sort, pick % 3) {
        (17, 0) => Order::Convert { material: "armour".into(), strut: Spot::Id(strut.id) },
        (17, _) => Order::Place { device: "store".into(), at: fort.line(strut).at(0.5).into(), on: Some(strut.id) },
        (18, 0) => Order::Sell { target: Spot::Id(fort.devices.first()?.id) },
        (18, _) => Order::Sell { target: Spot::Id(strut.id) },
        _ => timber(fort.line(strut).to.into(), (fort.line(strut).to + at.normalize_or_zero() * 2.0).into()),
    };
    world.check(slot, &order).is_ok().then_some(order)
}

fn pieces(world: &World, slot: Slot) -> Vec<String> {
    let fort = world.fort(slot).unwrap();
    let near = |at: Vec2| (at * 4.0 + 0.137).round();
    let struts = fort.struts.iter().map(|strut| format!("{:?} {}", strut.material, near(fort.line(strut).at(0.5))));
    let mut pieces =
        Vec::from_iter(struts.chain(fort.devices.iter().map(|it| format!("{:?} {}", it.kind, near(it.at)))));
    pieces.sort();
    pieces
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 80, rng_seed: RngSeed::Fixed(21), failure_persistence: None, max_shrink_iters: 200, ..Default::default() })]

    #[test]
    fn any_run_of_edits_saves_the_same_map_and_undoes_to_the_first_bytes(
        choice in 0..70usize,
        gestures in prop::collection::vec(gesture(), 1..14),
    ) {
        let desk = Desk::with(&saved_as(&beginning(choice), choice / 7), &saved_as(SHED, choice / 7));
        let (first, mut draft) = (desk.files(), desk.open());
        let mut meant = draft.layout().clone();
        for gesture in gestures {
            if gesture.sort < 17 {
                let Some(layout) = made(meant.clone(), gesture) else { continue };
                draft.edit(&layout).unwrap();
                meant = layout;
                continue;
            }
            let (yard, mut world) = yard_of(&draft);
            let slot = Slot::all().nth(gesture.pick % meant.slots.len()).unwrap();
            let Some(order) = order_of(&world, slot, &gesture) else { continue };
            // It is refused while the map has a mistake, or the fort does not fit.
            if yard.build(&mut draft, slot, std::slice::from_ref(&order), gesture.mirror).is_ok() {
                world.order(crate::sim::Giver::Player(slot), slot, &order).unwrap();
                let (built, wanted) = (pieces(&yard_of(&draft).1, slot), pieces(&world, slot));
                // A sale also loses whatever it cuts off from the ground.
                let is_sale = matches!(order, Order::Sell { .. });
                prop_assert!(built == wanted || is_sale && built.iter().all(|it| wanted.contains(it)), "{order:?}");
                meant.slots = draft.layout().slots.clone();
            }
        }
        draft.save().unwrap();
        prop_assert_eq!(desk.open().layout().clone(), meant.clone());
        match Mission::open(&desk.folder) {
            Ok(mission) => {
                let saved = |map| serde_json::to_value(map).unwrap();
                prop_assert_eq!(saved(&mission.map), saved(&meant.map()));
                prop_assert!(mission.slots.iter().eq(meant.slots.iter().map(|(_, slot)| slot)));
            }
            Err(error) => prop_assert!(meant.map().check().is_err(), "{error:#}"),
        }
        let (last, text) = (desk.files(), desk.text("mission.toml"));
        if matches!(choice / 7 % 5, 1..=3) && text.contains('\n') && beginning(choice).matches('\n').count() > 1 {
            prop_assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
        }

        while draft.can_undo() {
            draft.undo().unwrap();
        }
        draft.save().unwrap();
        prop_assert_eq!(desk.files(), first);
        while draft.can_redo() {
            draft.redo().unwrap();
        }
        draft.save().unwrap();
        prop_assert_eq!(desk.files(), last);
    }
}

#[test]
fn an_edit_changes_only_its_own_line_in_every_form_of_file() {
    for form in 0..5 {
        let desk = Desk::with(&saved_as(TYPED, form), SHED.as_bytes());
        let mut draft = desk.open();
        change(&mut draft, |layout| {
            layout.title = "Retyped".into();
            layout.ore[0].x = -48.5;
            layout.slots[0].0.zone.max.y = 40.0;
            layout.rules["weapons"]["flak"]["metal"] = 120.into();
            layout.options["rain"]["default"] = true.into();
        });
        draft.save().unwrap();
        let swaps = [
            ("'Typed'", "\"Retyped\""),
            ("[-50, 0]", "[-48.5, 0]"),
            ("\ny = [-3, 34]", "\ny = [-3, 40]"),
            ("metal = 100", "metal = 120"),
            ("default = false", "default = true"),
        ];
        let wanted = swaps.into_iter().fold(TYPED.to_owned(), |text, (old, new)| text.replace(old, new));
        assert_eq!(desk.text("mission.toml"), text::decode(&saved_as(&wanted, form)));
        assert_eq!(*desk.files()["mission.toml"], saved_as(&wanted, form));
    }
}

#[test]
fn comments_outlast_what_is_added_and_removed_round_them() {
    let desk = Desk::typed();
    let mut draft = desk.open();
    change(&mut draft, |layout| drop(layout.add_ore(Vec2::new(45.0, 0.0), true)));
    change(&mut draft, |layout| layout.remove(&Handle::whole(Thing::Ore(1)), false).unwrap());
    change(&mut draft, |layout| drop(layout.add_slot(Vec2::new(-80.0, 0.0), true).unwrap()));
    change(&mut draft, |layout| drop(layout.add_region(Vec2::ZERO, Vec2::ONE, false)));
    change(&mut draft, |layout| layout.title.clear());
    draft.save().unwrap();
    let comments =
        |text: &str| Vec::from_iter(text.lines().filter_map(|line| Some(line.split_once('#')?.1.to_owned())));
    let mut kept = comments(TYPED);
    kept.retain(|comment| comment != " its title");
    assert_eq!(comments(&desk.text("mission.toml")), kept);
}

#[test]
fn a_save_with_no_edit_writes_nothing_for_any_shipped_mission() {
    for name in shipped::missions() {
        let bytes = shipped::file(&format!("missions/{name}/mission.toml")).unwrap();
        let desk = Desk::with(&saved_as(&text::decode(&bytes), 2), b"not even TOML");
        let (before, mut draft) = (desk.files(), desk.open());
        let written = fs::metadata(desk.folder.join("mission.toml")).unwrap().modified().unwrap();
        change(&mut draft, |_| ());
        draft.save().unwrap();
        assert_eq!(desk.files(), before, "{name}");
        assert_eq!(fs::metadata(desk.folder.join("mission.toml")).unwrap().modified().unwrap(), written);
        change(&mut draft, |layout| layout.title = "Another".into());
        let rest = |bytes: &[u8]| text::decode(bytes).split_once('\n').unwrap().1.to_owned();
        assert_eq!(rest(&draft.files["mission.toml"]), rest(&before["mission.toml"]));
    }
}

#[test]
fn a_mission_keeps_its_map_until_it_changes_what_came_from_there() {
    let desk = Desk::with(beginning(3).as_bytes(), SHED.as_bytes());
    let mut draft = desk.open();
    change(&mut draft, |layout| layout.shift(&Handle::whole(Thing::Slot(1)), Vec2::X, false));
    draft.save().unwrap();
    assert!(desk.text("mission.toml").contains("map = \"duel\""));
    change(&mut draft, |layout| layout.grounds[0].points[0].y -= 1.0);
    draft.save().unwrap();
    assert!(!desk.text("mission.toml").contains("map ="));
    assert_eq!(Mission::open(&desk.folder).unwrap().map.grounds.len(), 2);
}

#[test]
fn building_adds_and_removes_steps_and_leaves_the_rest_of_a_plan() {
    let desk = Desk::typed();
    let mut draft = desk.open();
    build(&mut draft, Slot::FIRST, timber([-34.0, 2.0], [-32.0, 2.0]), false);
    let brace = yard_of(&draft).1.forts()[0].struts[3].id;
    build(&mut draft, Slot::FIRST, Order::Sell { target: Spot::Id(brace) }, false);
    let (yard, world) = yard_of(&draft);
    yard.name(&mut draft, Slot::FIRST, world.forts()[0].devices[1].id, "pit").unwrap();
    draft.save().unwrap();
    let wanted = SHED.replace("  { strut = \"timber\", from = \"top\", to = \"b\" },\n", "").replace(
        "[-17, 0] },\n",
        "[-17, 0], name = \"pit\" },\n  { strut = \"timber\", from = \"top\", to = \"j5\", offset = [2, 0] },\n",
    );
    assert_eq!(desk.text("plans/shed.toml"), wanted);
    assert_eq!(desk.text("mission.toml"), TYPED);
    let world = crate::battle::prepare(&Request::new(&desk.folder, 1)).unwrap().world().unwrap();
    assert!(world.device_named("pit").is_some() && world.device_named("core").is_some());
}

#[test]
fn no_edit_of_a_shipped_fort_touches_another_piece_or_a_label() {
    let root = TempDir::new().unwrap();
    for name in ["needle", "tutorial", "citadel", "bastion", "eyrie", "hindsight", "mirrors"] {
        let original = Mission::open(shipped::address(name)).unwrap();
        let mut draft = create(Origin::Copy(&original), &root.path().join(name), "Copy").unwrap();
        let (yard, world) = yard_of(&draft);
        for fort in world.forts().iter().filter(|fort| !fort.devices.is_empty()) {
            let (slot, before) = (fort.slot, yard.forts[fort.slot.index()].clone().unwrap());
            yard.name(&mut draft, slot, fort.devices[0].id, "named").unwrap();
            let (after, rebuilt) = yard_of(&draft);
            assert_eq!(pieces(&rebuilt, slot), pieces(&world, slot), "{name} {slot}");
            let steps = &after.forts[slot.index()].as_ref().unwrap().steps;
            assert!(steps.iter().filter(|step| !before.steps.contains(step)).count() <= 1, "{name} {slot}");
            draft.undo().unwrap();
            for strut in fort.struts.iter().step_by(5).take(4) {
                yard.build(&mut draft, slot, &[Order::Sell { target: Spot::Id(strut.id) }], false).unwrap();
                let steps = yard_of(&draft).0.forts[slot.index()].clone().unwrap().steps;
                let is_old = |label: &String| before.place_of(label).is_some();
                assert!(steps.iter().filter_map(|step| step.to.as_ref()).all(is_old), "{name} {slot}");
                draft.undo().unwrap();
            }
        }
    }
}

#[test]
fn a_renamed_region_and_the_forts_that_remain_keep_their_own_comments() {
    let typed = TYPED.replace("35] }", "35] } # up there").replace("origin = [32, 0]", "origin = [32, 0] # east bank");
    let desk = Desk::with(typed.replace("[-32, 0]", "[-32, 0] # west bank").as_bytes(), SHED.as_bytes());
    let mut draft = desk.open();
    change(&mut draft, |layout| layout.regions = [("air".into(), layout.regions["sky"])].into());
    change(&mut draft, |layout| layout.remove(&Handle::whole(Thing::Slot(0)), false).unwrap());
    draft.save().unwrap();
    let text = desk.text("mission.toml");
    assert!(text.contains("regions.air = { x = [40.0, 50], y = [30, 35] } # up there\nedition"), "{text}");
    assert!(text.contains("[32, 0] # east bank") && !text.contains("west bank"), "{text}");
}

#[test]
fn a_shipped_plan_is_copied_before_it_is_changed_and_twins_share_the_copy() {
    for (mirror, plans) in [(false, ["fort1", "keep"]), (true, ["fort1", "fort1"])] {
        let root = TempDir::new().unwrap();
        let mut draft = create(Origin::Nothing, &root.path().join("map"), "Mine").unwrap();
        let before = yard_of(&draft).1.forts()[1].struts.len();
        build(&mut draft, Slot::FIRST, timber([-20.0, 0.0], [-18.0, 0.0]), mirror);
        assert!(draft.layout().slots.iter().map(|(_, slot)| slot.plan.as_deref().unwrap()).eq(plans));
        let counts = yard_of(&draft).1.forts().iter().map(|fort| fort.struts.len()).collect::<Vec<_>>();
        assert_eq!(counts, [before + 1, before + usize::from(mirror)]);
    }
}

#[test]
fn ore_and_forts_go_along_with_the_ground_and_a_fort_gets_a_level_place() {
    let desk = Desk::typed();
    let mut draft = desk.open();
    change(&mut draft, |layout| {
        let peak = layout.add_corner(0, 1, Vec2::new(-40.0, 0.0), true);
        layout.shift(&peak, Vec2::Y * 12.0, true);
    });
    assert_eq!(draft.layout().ore, [Vec2::new(-50.0, 10.0), Vec2::new(50.0, 10.0)]);
    assert_eq!(draft.layout().slots[1].0.origin, Vec2::new(32.0, 12.0));
    change(&mut draft, |layout| drop(layout.add_slot(Vec2::new(-80.0, 4.0), true).unwrap()));
    assert!(Inspection::of(&draft.request(1)).unwrap().faults.is_empty());
}

#[test]
fn problems_say_where_they_are() {
    let desk = Desk::typed();
    let mut draft = desk.open();
    let found = |draft: &Draft, words: &str| {
        let all = problems(&draft.request(1), draft.layout());
        all.iter().find(|problem| problem.text.contains(words)).unwrap_or_else(|| panic!("{all:?}")).at.unwrap()
    };
    change(&mut draft, |layout| layout.slots[1].0.origin.y = -5.0);
    assert!(found(&draft, "slot 2 of map cannot build this").distance(Vec2::new(32.0, -5.0)) < 6.0);
    change(&mut draft, |layout| layout.ore[0].y = 9.0);
    assert_eq!(found(&draft, "not on the ground"), Vec2::new(-50.0, 9.0));
    change(&mut draft, |layout| layout.grounds[0].points.swap(2, 3));
    assert_eq!(found(&draft, "crosses itself"), Vec2::new(0.0, -20.0));
}

#[test]
fn a_change_on_disk_is_taken_unless_it_would_lose_work() {
    let desk = Desk::typed();
    let mut draft = desk.open();
    let retitle = |title: &str| fs::write(desk.folder.join("mission.toml"), TYPED.replace("Typed", title)).unwrap();
    retitle("Theirs");
    assert_eq!(draft.follow_disk().unwrap(), Ok(true));
    assert!(draft.layout().title == "Theirs" && draft.is_saved());

    change(&mut draft, |layout| layout.title = "Mine".into());
    fs::write(desk.folder.join("plans/shed.toml"), SHED.replace("Shed", "Hut")).unwrap();
    assert_eq!(draft.follow_disk().unwrap(), Ok(true));
    retitle("Theirs again");
    assert_eq!(draft.follow_disk().unwrap(), Err(vec!["mission.toml".into()]));
    assert!(draft.save().unwrap_err().to_string().contains("changed on disk"));
    draft.settle(true).unwrap();
    assert_eq!(draft.layout().title, "Theirs again");
    draft.undo().unwrap();
    draft.save().unwrap();
    assert!(desk.text("mission.toml").contains("Mine") && desk.text("plans/shed.toml").contains("Hut"));

    fs::write(desk.folder.join("mission.toml"), "title = ").unwrap();
    assert!(format!("{:#}", draft.follow_disk().unwrap_err()).contains("mission.toml:1"));
    assert_eq!(draft.layout().title, "Mine");
}

#[test]
fn what_could_not_be_read_back_is_refused_and_changes_nothing() {
    let desk = Desk::typed();
    let mut draft = desk.open();
    let refusal = |draft: &mut Draft, how: fn(&mut Layout)| {
        let mut layout = draft.layout().clone();
        how(&mut layout);
        format!("{:#}", draft.edit(&layout).unwrap_err())
    };
    assert!(refusal(&mut draft, |layout| layout.about = "x".repeat(3000)).contains("limit"));
    assert!(refusal(&mut draft, |layout| layout.ore = vec![Vec2::ZERO; 300]).contains("limit"));
    assert!(refusal(&mut draft, |layout| layout.grounds.clear()).contains("needs some ground"));
    assert!(draft.is_saved() && !draft.can_undo());
    assert!(Layout::read("m", b"ore = [[nan, 0]]").unwrap_err().to_string().contains("nan"));
}
