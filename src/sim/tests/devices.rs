//! A test for each device's role.

use super::*;

fn earned_in_a_second(range: &mut Range) -> Resources {
    range.run(1.0);
    range.world.forts[0].stock = Resources::default();
    range.run(1.0);
    range.fort(WEST).stock
}

fn assert_near(value: f32, expected: f32) {
    assert!((value - expected).abs() < 0.01 && expected > 0.0, "{value}, not {expected}");
}

#[test]
fn a_reactor_earns_and_its_loss_puts_the_fort_out_with_a_blast() {
    let mut range = Range::new();
    let (reactor, wall) = (range.device("reactor", -30.0, 0.0), range.wall("timber", -27.0));
    let earned = earned_in_a_second(&mut range);
    assert_near(earned.metal, range.kind("reactor").metal_rate);
    assert_near(earned.energy, range.kind("reactor").energy_rate);
    range.wield(Power::Destroy(reactor));
    range.run(0.1);
    assert_eq!(range.fate(wall).unwrap().source, Some(reactor));
    assert_eq!(range.order(WEST, &place("mine", at(-50.0, 0.0))), Err(Refusal::SlotOut));
}

#[test]
fn a_mine_snaps_to_ore_and_digs_once_it_is_finished() {
    let mut range = Range::new();
    let mine = range.order(WEST, &place("mine", at(-49.0, 1.0))).unwrap().device.unwrap();
    assert_eq!(range.world.device(mine).unwrap().1.at, at(-50.0, 0.0));
    assert_eq!(range.order(WEST, &place("mine", at(-50.0, 0.0))), Err(Refusal::NoRoom));
    assert_eq!(earned_in_a_second(&mut range).metal, 0.0);
    range.run(range.kind("mine").build_seconds);
    assert_near(earned_in_a_second(&mut range).metal, range.kind("mine").metal_rate);
}

#[test]
fn a_turbine_gives_more_for_height_and_open_air() {
    let energy = |storeys: usize, neighbour: usize| {
        let mut range = Range::new();
        range.tower(-30.0, storeys);
        range.tower(-24.0, neighbour);
        range.device("turbine", -29.0, 2.0 * storeys as f32);
        earned_in_a_second(&mut range).energy
    };
    let (low, high, sheltered) = (energy(1, 0), energy(10, 0), energy(1, 6));
    assert!(0.0 < sheltered && sheltered < low && low < high, "{sheltered}, {low}, {high}");
    assert_near(high, Range::new().kind("turbine").energy_rate);
}

#[test]
fn a_store_and_a_battery_raise_the_caps() {
    let mut range = Range::with(|_| ());
    let fill = |range: &mut Range| {
        range.wield(Power::Give { slot: WEST, resources: Resources { metal: 1e6, energy: 1e6 } });
        range.run(1.0);
        range.fort(WEST).stock
    };
    let before = fill(&mut range);
    let devices = [range.device("store", -30.0, 0.0), range.device("battery", -20.0, 0.0)];
    let raised = Resources { metal: range.kind("store").metal_cap, energy: range.kind("battery").energy_cap };
    assert!(raised.metal > 0.0 && raised.energy > 0.0);
    assert_eq!(fill(&mut range), before + raised);
    devices.into_iter().for_each(|device| _ = range.wield(Power::Destroy(device)));
    range.run(0.1);
    assert_eq!(range.fort(WEST).stock, before);
}

#[test]
fn a_battery_explodes_and_the_blame_goes_to_whoever_hit_it() {
    let mut range = Range::new();
    let (battery, store) = (range.device("battery", 20.0, 0.0), range.device("store", 22.0, 0.0));
    range.volley("sniper", at(10.0, 0.8), range.centre(battery), 1);
    range.wield(Power::Damage { piece: battery, amount: range.kind("battery").health - 1.0 });
    range.run(0.3);
    let hurt = range.seen(EventKind::Damaged).into_iter().find(|event| event.id == Some(store)).unwrap();
    assert_eq!(
        hurt.blame,
        Some(Blame {
            cause: Cause::Blast,
            by: Some(WEST),
            weapon: range.world.rules.device_named("battery"),
            source: Some(battery),
            owner: Some(east()),
        })
    );
}

#[test]
fn sandbags_soak_up_shots() {
    let mut range = Range::new();
    let (sniper, bags, store) =
        (range.device("sniper", -10.0, 0.0), range.device("sandbags", 10.0, 0.0), range.device("store", 13.0, 0.0));
    (0..5).for_each(|_| range.shoot(sniper, range.centre(store)));
    assert!(range.has(bags) && range.harm(bags) > 0.0 && range.harm(store) == 0.0);
}

#[test]
fn a_workshop_unlocks_the_middle_weapons_and_each_branch_its_heavy_ones() {
    let mut range = Range::new();
    range.tower(-30.0, 0);
    let unlocked = |range: &Range| -> Vec<String> {
        let weapons = range.world.rules.devices.iter().filter(|kind| kind.weapon.is_some());
        weapons
            .map(|kind| kind.name.clone())
            .filter(|name| range.world.check(WEST, &place(name, at(-29.0, 0.0))).is_ok())
            .collect()
    };
    assert_eq!(unlocked(&range), ["machine_gun", "sniper"]);
    assert_eq!(range.order(WEST, &place("mortar", at(-29.0, 0.0))), Err(Refusal::NoTech));
    range.device("workshop", -40.0, 0.0);
    assert_eq!(unlocked(&range), ["machine_gun", "sniper", "mortar", "flak", "chain_shot", "smoke"]);
    let factory = range.device("factory", -45.0, 0.0);
    assert_eq!(unlocked(&range)[4..], ["missiles", "cannon", "chain_shot", "smoke", "bouncer"]);
    range.wield(Power::Destroy(factory));
    range.device("laboratory", -45.0, 0.0);
    assert_eq!(unlocked(&range)[4..], ["laser", "chain_shot", "smoke", "shock"]);
}
