//! Upgrades, the branches of tech, and moving a device.

use super::*;

pub fn upgrade(device: Id, to: &str) -> Order {
    Order::Upgrade { device: device.into(), to: to.into() }
}

fn kind_of(range: &Range, device: Id) -> &str {
    range.world.what(device).unwrap().name(range.world.rules())
}

fn metal(range: &Range) -> f32 {
    range.fort(WEST).stock.metal
}

#[test]
fn an_upgrade_needs_its_base_and_its_tech_and_stops_the_device_until_it_is_finished() {
    let mut range = Range::new();
    assert_eq!(range.order(WEST, &place("deep_mine", at(-50.0, 0.0))), Err(Refusal::UpgradeOnly));
    let mine = range.device("mine", -50.0, 0.0);
    assert_eq!(range.order(WEST, &upgrade(mine, "deep_mine")), Err(Refusal::NoTech));
    range.device("workshop", -40.0, 0.0);
    range.device("factory", -36.0, 0.0);
    assert_eq!(range.order(WEST, &upgrade(mine, "smelter")), Err(Refusal::NoUpgrade));
    assert_eq!(range.order(east(), &upgrade(mine, "deep_mine")), Err(Refusal::NotYours));

    let before = metal(&range);
    assert_eq!(range.order(WEST, &upgrade(mine, "deep_mine")).unwrap().device, Some(mine));
    assert_eq!((before - metal(&range), range.fort(WEST).economy().income.metal), (range.kind("deep_mine").metal, 0.0));
    assert_eq!(range.order(WEST, &upgrade(mine, "smelter")), Err(Refusal::Unfinished));
    range.world = restored(&range.world);
    range.run(range.kind("deep_mine").build_seconds);
    assert_eq!(range.fort(WEST).economy().income.metal, range.kind("deep_mine").metal_rate);

    let worth = range.kind("mine").metal + range.kind("deep_mine").metal;
    assert_eq!(range.world.quote(WEST, &sell(mine)).unwrap().cost.metal, -(worth / 2.0).floor());
}

#[test]
fn an_upgrade_that_is_taken_back_has_neither_healed_nor_shielded_nor_reloaded() {
    let mut range = Range::new();
    let (mortar, plain) = (range.device("mortar", -30.0, 0.0), range.device("mortar", -34.0, 0.0));
    range.device("arsenal", -40.0, 0.0);
    range.try_fire(mortar, at(20.0, 0.0)).unwrap();
    range.run(0.5);
    let before = metal(&range);
    range.order(WEST, &upgrade(mortar, "howitzer")).unwrap();
    for device in [mortar, plain] {
        range.world.damage(device, 30.0, Blame::new(Cause::Impact, None));
    }
    range.order(WEST, &sell(mortar)).unwrap();
    let [(_, was_upgraded), (_, plain)] = [mortar, plain].map(|id| range.world.device(id).unwrap());
    assert!((was_upgraded.condition.damage - plain.condition.damage).abs() < 0.01 && was_upgraded.is_working());
    assert!(kind_of(&range, mortar) == "mortar" && !was_upgraded.gun.as_ref().unwrap().is_ready());
    assert!((1.0..0.25 * range.kind("howitzer").metal).contains(&(before - metal(&range))));
}

#[test]
fn each_branch_unlocks_its_own_and_goes_on_doing_so_through_its_upgrade() {
    let mut range = Range::new();
    range.strut("timber", at(-30.0, 0.0), at(-28.0, 0.0));
    let can_place = |range: &Range, name: &str| range.world.check(WEST, &place(name, at(-29.0, 0.0))).is_ok();
    let factory = range.device("factory", -40.0, 0.0);
    range.order(WEST, &upgrade(factory, "arsenal")).unwrap();
    for seconds in [0.0, range.kind("arsenal").build_seconds] {
        range.run(seconds);
        assert_eq!([can_place(&range, "cannon"), can_place(&range, "laser")], [true, false]);
        assert_eq!(range.fort(WEST).has_tech_for(range.kind("howitzer")), seconds > 0.0);
    }
}

#[test]
fn a_lock_on_placing_or_on_the_kind_holds_for_upgrading_and_moving() {
    for (tool, can_move) in [("place", false), ("great_turbine", true), ("upgrade", true)] {
        let mut range = Range::new();
        range.strut("timber", at(-30.0, 0.0), at(-28.0, 0.0));
        let turbine = range.device("turbine", -20.0, 0.0);
        range.device("workshop", -40.0, 0.0);
        range.wield(Power::Lock { slot: WEST, tool: tool.into(), locked: true });
        assert_eq!(range.order(WEST, &upgrade(turbine, "great_turbine")), Err(Refusal::Locked));
        let order = Order::Move { device: turbine.into(), at: at(-29.0, 0.0).into(), on: None };
        assert_eq!(range.order(WEST, &order).is_ok(), can_move);
    }
}

#[test]
fn a_device_is_moved_for_a_fee_and_is_then_out_of_action_but_a_reactor_stays() {
    let mut range = Range::new();
    let floors = range.tower(-30.0, 1);
    let (sniper, reactor) = (range.device("sniper", -29.0, 0.0), range.device("reactor", -40.0, 0.0));
    let upstairs = |device: Id| Order::Move { device: device.into(), at: at(-29.0, 2.0).into(), on: None };
    assert_eq!(range.order(WEST, &upstairs(reactor)), Err(Refusal::Fixed));
    let (before, building) = (metal(&range), range.world.rules().building.clone());
    range.order(WEST, &upstairs(sniper)).unwrap();
    assert_eq!(before - metal(&range), (range.kind("sniper").metal * building.move_share).ceil());
    assert_eq!(range.world.device(sniper).unwrap().1.strut(), Some(floors[1]));
    assert_eq!(range.try_fire(sniper, at(20.0, 3.0)), Err(Refusal::Disabled));
    range.run(building.move_seconds);
    assert!(range.try_fire(sniper, at(20.0, 3.0)).is_ok() && range.seen(EventKind::Moved).len() == 1);
}

#[test]
fn a_plan_upgrades_the_device_that_is_there_or_places_the_upgrade() {
    let mut range = Range::new();
    let step = |device: &str, x| Step { device: Some(device.into()), at: Some(at(x, 0.0)), ..Step::default() };
    let steps = vec![
        step("mine", -20.0),
        step("mortar", 0.0),
        step("howitzer", 0.0),
        step("smelter", -9.0),
        step("railgun", 4.0),
    ];
    let plan = Plan { steps, ..Plan::default() };
    range.world.prebuild(Giver::Start(WEST), WEST, &plan, None).unwrap();
    let kinds: Vec<_> = range.fort(WEST).devices.iter().map(|device| kind_of(&range, device.id)).collect();
    assert_eq!(kinds, ["smelter", "howitzer", "railgun"]);
}

#[test]
fn upgrades_that_could_not_work_are_refused() {
    let fault = |kind: &str, base: &str| {
        let mut rules = crate::content::rules::standard().unwrap();
        let kind = rules.device_named(kind).unwrap();
        rules.devices[usize::from(kind.0)].upgrade_of = base.into();
        rules.check().unwrap_err().to_string()
    };
    assert!(fault("mine", "smelter").contains("mine.upgrade_of: these upgrades go round in a circle"));
    assert!(fault("cannon", "store").contains("cannon.upgrade_of: an upgrade and its base must both be weapons"));
}
