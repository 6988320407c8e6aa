//! Forts, what they stand on, and what is wrong with them.

use super::*;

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
