use super::*;

#[test]
fn a_strut_is_paid_for_at_once_and_finished_later() {
    let mut range = Range::with(|_| ());
    let (before, timber) = (range.fort(WEST).stock, range.material("timber").clone());
    let made = range.order(WEST, &build("timber", at(-30.0, 0.1), at(-30.0, 2.0))).unwrap();
    assert_eq!(range.fort(WEST).stock, before + timber.cost(2.0) * -1.0);
    assert!(
        range.world.joint(made.joints[0]).unwrap().1.footing && !range.world.joint(made.joints[1]).unwrap().1.footing
    );

    range.run(timber.build_seconds);
    let kinds: Vec<_> = range.events.iter().map(|event| (event.kind, event.tick, event.id)).collect();
    let strut = Some(made.struts[0]);
    assert_eq!(kinds, [(EventKind::Started, 0, strut), (EventKind::Built, ticks(timber.build_seconds), strut)]);
    assert_eq!(range.world.describe(&range.events[1]), "slot 1's timber strut built at -30.0, 1.0");
}

#[test]
fn each_bad_order_is_refused_by_name_and_costs_nothing() {
    let mut range = Range::new();
    let (floors, theirs) = (range.tower(-30.0, 1), range.tower(30.0, 1));
    let (reactor, store) = (range.device("reactor", -40.0, 0.0), range.device("store", -29.0, 2.0));
    range.wield(Power::Lock { slot: WEST, tool: "shield".into(), locked: true });
    let cases = [
        (build("timber", at(-30.0, 2.0), at(-30.0, 2.6)), Refusal::TooShort),
        (build("timber", at(-30.0, 2.0), at(-30.0, 5.2)), Refusal::TooLong),
        (build("timber", at(-20.0, 2.0), at(-20.0, 4.0)), Refusal::Unsupported),
        (build("timber", at(-30.0, 0.0), at(-31.0, -0.9)), Refusal::InGround),
        (build("timber", at(-1.0, 0.0), at(1.0, 0.0)), Refusal::OutsideZone),
        (build("timber", at(-30.0, 0.0), at(-28.0, 0.0)), Refusal::Overlaps),
        (build("timber", at(-29.0, 0.0), at(-27.0, 0.0)), Refusal::Overlaps),
        (build("timber", at(-28.0, 0.0), at(-27.6, 2.2)), Refusal::Crowded),
        (build("timbre", at(-30.0, 2.0), at(-30.0, 4.0)), Refusal::UnknownMaterial),
        (build("shield", at(-30.0, 2.0), at(-30.0, 4.0)), Refusal::Locked),
        (build("timber", Id(5), at(-30.0, 4.0)), Refusal::NotFound),
        (pull("timber", theirs[1], at(0.0, 2.0)), Refusal::NotYours),
        (pull("timber", floors[0], at(0.0, 2.0)), Refusal::Overlaps),
        (convert("timber", floors[0]), Refusal::SameMaterial),
        (convert("backing", floors[1]), Refusal::InUse),
        (place("store", at(-20.0, 5.0)), Refusal::NoFloor),
        (place("store", at(-29.2, 2.0)), Refusal::NoRoom),
        (place("mine", at(-29.0, 0.0)), Refusal::NoOre),
        (place("mine", at(50.0, 0.0)), Refusal::OutsideZone),
        (place("reactor", at(-29.0, 0.0)), Refusal::Vital),
        (Order::Sell { target: reactor.into() }, Refusal::Vital),
        (Order::Repair { target: store.into() }, Refusal::Undamaged),
        (Order::fire(store, Aim::default()), Refusal::NotAWeapon),
        (Order::Answer { question: "why".into(), choice: 1 }, Refusal::NoQuestion),
    ];
    for (order, refusal) in cases {
        let before = rmp_serde::to_vec(&range.world.forts).unwrap();
        assert_eq!(range.world.check(WEST, &order), Err(refusal), "{order:?}");
        assert_eq!(range.order(WEST, &order), Err(refusal));
        assert_eq!(range.world.events.last().unwrap().name.as_deref(), Some(refusal.name()));
        assert_eq!(rmp_serde::to_vec(&range.world.forts).unwrap(), before);
    }
}

#[test]
fn a_quote_ignores_the_purse_and_an_order_does_not() {
    let mut range = Range::with(|rules| rules.start.metal = 1.0);
    let order = build("armour", at(-30.0, 0.0), at(-28.0, 0.0));
    assert_eq!(range.world.quote(WEST, &order).unwrap().cost, range.material("armour").cost(2.0));
    assert_eq!(range.order(WEST, &order), Err(Refusal::NoMetal));
}

#[test]
fn a_longer_strut_may_join_two_joints_that_are_there() {
    let mut range = Range::new();
    [-30.0, -24.0, -17.0].into_iter().for_each(|x| _ = range.tower(x, 1));
    assert!(range.order(WEST, &build("timber", at(-28.0, 2.0), at(-24.0, 2.0))).is_ok());
    assert_eq!(range.order(WEST, &build("timber", at(-22.0, 2.0), at(-17.0, 2.0))), Err(Refusal::TooLong));
}

#[test]
fn a_box_shares_the_struts_that_are_there() {
    let mut range = Range::new();
    range.tower(-30.0, 1);
    let floor = range.strut("timber", at(-28.0, 0.0), at(-26.0, 0.0));
    let made = range.order(WEST, &pull("timber", floor, at(0.1, 2.1))).unwrap();
    assert_eq!((made.struts.len(), range.fort(WEST).joints.len()), (3, 6));
}

#[test]
fn a_new_joint_is_propped_up_for_a_while() {
    let mut range = Range::new();
    range.tower(-30.0, 2);
    let tip = range.order(WEST, &build("timber", at(-28.0, 4.0), at(-26.0, 4.0))).unwrap().joints[1];
    range.run(range.world.rules.building.prop_seconds - 0.1);
    assert!(range.world.joint(tip).unwrap().1.at.y > 3.9);
    range.run(1.0);
    assert!(range.world.joint(tip).unwrap().1.at.y < 3.0);
}

#[test]
fn an_unfinished_piece_is_weak() {
    let mut range = Range::new();
    let finished = range.strut("timber", at(-20.0, 0.0), at(-18.0, 0.0));
    let unfinished = range.order(WEST, &build("timber", at(-30.0, 0.0), at(-28.0, 0.0))).unwrap().struts[0];
    [finished, unfinished].into_iter().for_each(|piece| _ = range.wield(Power::Damage { piece, amount: 10.0 }));
    range.run(0.0);
    let factor = range.world.rules.building.unfinished_damage;
    assert!(factor > 1.0 && range.harm(unfinished) == factor * range.harm(finished));
}

#[test]
fn selling_returns_part_of_the_metal_or_everything_while_unfinished() {
    let mut range = Range::new();
    let (floor, start) = (range.tower(-30.0, 0)[0], range.fort(WEST).stock);
    let unfinished = range.order(WEST, &place("store", at(-29.0, 0.0))).unwrap().device.unwrap();
    range.order(WEST, &Order::Sell { target: unfinished.into() }).unwrap();
    range.order(WEST, &Order::Convert { material: "armour".into(), strut: floor.into() }).unwrap();
    range.order(WEST, &Order::Sell { target: floor.into() }).unwrap();
    assert_eq!(range.fort(WEST).stock, start);
    assert_eq!(range.world.what(floor).unwrap().name(&range.world.rules), "timber");

    let battery = range.device("battery", -29.0, 0.0);
    range.order(WEST, &Order::Sell { target: at(-29.0, 0.6).into() }).unwrap();
    let refund = (range.kind("battery").metal * range.world.rules.building.sell_share).floor();
    assert_eq!(range.fort(WEST).stock.metal, start.metal + refund);
    range.run(0.1);
    assert_eq!(range.fate(battery), Some(Blame::new(Cause::Sold, Some(WEST))));
    assert!(range.seen(EventKind::Blast).is_empty());
}

#[test]
fn repair_waits_after_a_hit_then_costs_resources_and_puts_fire_out() {
    let mut range = Range::new();
    let (wall, rules) = (range.wall("timber", -30.0), range.world.rules.clone());
    range.wield(Power::Damage { piece: wall, amount: 60.0 });
    range.wield(Power::Ignite(wall));
    range.order(WEST, &Order::Repair { target: at(-31.0, 1.0).into() }).unwrap();
    let (stock, spent) = (range.fort(WEST).stock, range.fort(WEST).tally.metal_spent);
    range.run(rules.building.repair_pause_seconds - 0.1);
    assert!(range.world.strut(wall).unwrap().1.is_burning() && range.fort(WEST).stock == stock);
    range.run(rules.building.repair_seconds);
    let strut = range.world.strut(wall).unwrap().1;
    assert!(!strut.is_burning() && strut.condition == Condition::default());
    assert!(range.fort(WEST).tally.metal_spent > spent);
    assert_eq!(range.seen(EventKind::Repaired)[0].id, Some(wall));
}

#[test]
fn free_building_costs_nothing_needs_no_tech_and_takes_no_time() {
    let mut range = Range::with(|rules| (rules.battle.free_building, rules.start.metal) = (true, 0.0));
    range.order(WEST, &build("armour", at(-30.0, 0.0), at(-28.0, 0.0))).unwrap();
    range.order(WEST, &place("cannon", at(-29.0, 0.0))).unwrap();
    range.run(time::TICK_SECONDS);
    assert_eq!(range.seen(EventKind::Built).len(), 2);
}

#[test]
fn one_givers_orders_do_not_shift_anothers_ids() {
    let ids = [0, 3].map(|spawns| {
        let mut range = Range::new();
        range.tower(-50.0, spawns);
        let promised = range.world.next_id(Giver::Player(WEST));
        let made = range.order(WEST, &build("timber", at(-30.0, 0.0), at(-28.0, 0.0))).unwrap();
        assert_eq!(made.joints[0], promised);
        made
    });
    assert_eq!(ids[0], ids[1]);
}

#[test]
fn limits_on_orders_struts_devices_and_shots_are_kept() {
    let mut range = Range::new();
    let refusals: Vec<_> =
        (0..=limits::ORDERS_PER_SECOND).map(|_| range.order(WEST, &place("mine", Vec2::ZERO))).collect();
    assert_eq!(refusals[refusals.len() - 2..], [Err(Refusal::NoOre), Err(Refusal::TooManyOrders)]);
    range.run(1.0);

    range.tower(-30.0, 4);
    let spoke = |turn: usize| {
        build(
            "rope",
            at(-30.0, 8.0),
            at(-30.0, 8.0) + geometry::heading(25.0 + 11.0 * turn as f32) * 5.0 * (1.0 + (turn % 2) as f32 * 0.1),
        )
    };
    let spokes: Vec<_> = (0..limits::STRUTS_PER_JOINT).map(|turn| range.order(WEST, &spoke(turn)).err()).collect();
    assert_eq!((spokes[0], spokes[limits::STRUTS_PER_JOINT - 1]), (None, Some(Refusal::Full)));

    let (fort, sky) = (&mut range.world.forts[0], Rect::around(at(0.0, 70.0), 0.0));
    let strut = fort.struts[0].clone();
    fort.struts.resize(limits::STRUTS_PER_FORT, strut);
    assert_eq!(range.order(WEST, &build("timber", at(-60.0, 0.0), at(-58.0, 0.0))), Err(Refusal::Full));
    range.device("store", 20.0, 0.0);
    let device = range.world.forts[1].devices[0].clone();
    range.world.forts[1].devices.resize(limits::DEVICES_PER_FORT, device);
    assert_eq!(range.order(east(), &place("mine", at(50.0, 0.0))), Err(Refusal::Full));

    let volley = |count| Power::Volley { weapon: "mortar".into(), from: sky, at: sky, count, by: None };
    (0..limits::PROJECTILES / 200).for_each(|_| _ = range.wield(volley(200)));
    assert_eq!(range.world.wield(Giver::Mission(0), volley(1)), Err(Refusal::Full));
}
