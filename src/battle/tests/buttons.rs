//! What a person does to a mod: buttons, and skipping a cutscene.

use super::*;
use crate::sim::{Figure, Point, Press};

const ONE: Slot = Slot::FIRST;

/// A person in slot 1, under two scripts of the same source.
fn battle(start: &str) -> Battle {
    let script = format!(
        "function on_start() {start} end
        for _, kind in ipairs {{ 'pressed', 'released', 'skipped' }} do
          events.on(kind, function(event) log(kind, event.name, event.slot, event.what or event.x) end)
        end"
    );
    let folder = folder(&[("a.lua", &script), ("b.lua", &script)]);
    let scripts = ["a.lua", "b.lua"].map(|name| folder.path().join(name)).into();
    let slots = vec![(Slot::new(2).unwrap(), Who::Idle)];
    Battle::start(Arc::new(prepare(&Request { scripts, slots, ..Request::new("duel", 1) }).unwrap())).unwrap()
}

fn of_a(button: &str) -> Press {
    Press { button: button.into(), script: Some("a".into()), ..Press::default() }
}

fn press(battle: &mut Battle, press: Press) -> Option<Refusal> {
    battle.order(ONE, &Order::Press(press)).err()
}

/// What the scripts hear on the next tick.
fn heard(battle: &mut Battle) -> Vec<String> {
    let lines = play(battle, 1).into_iter().filter(|line| !line.contains("refused"));
    lines.map(|line| line.split_once(' ').unwrap().1.into()).collect()
}

#[test]
fn a_press_is_paid_for_needs_a_charge_and_is_heard_by_its_own_script_alone() {
    let mut battle = battle("mission.button('go', { charge = 0.5, cost = { metal = 100 } }, 1)");
    assert_eq!(press(&mut battle, of_a("go")), Some(Refusal::Charging));
    play(&mut battle, 30);
    assert_eq!(press(&mut battle, Press { script: None, ..of_a("go") }), Some(Refusal::TwoButtons));
    assert_eq!(press(&mut battle, of_a("stop")), Some(Refusal::NoButton));
    assert_eq!(battle.order(Slot::new(2).unwrap(), &Order::Press(of_a("go"))).err(), Some(Refusal::NoButton));
    let metal = |battle: &Battle| battle.world().fort(ONE).unwrap().stock.metal;
    let before = metal(&battle);
    assert_eq!([(); 2].map(|()| press(&mut battle, of_a("go"))), [None, Some(Refusal::Charging)]);
    assert_eq!(before - metal(&battle), 100.0);
    assert_eq!(heard(&mut battle), ["a pressed go 1 -32.0"]);
}

#[test]
fn a_press_that_is_declined_costs_nothing_and_says_why() {
    let mut battle = battle(
        "mission.button('go', { charge = 60, filled = 1, cost = { metal = 100 } })
        events.on('pressed', function(press) mission.decline(press, 'Not there') end)",
    );
    let mut unpressed = restored(&mut battle);
    assert_eq!(press(&mut battle, of_a("go")), None);
    heard(&mut battle);
    unpressed.step();
    let [stock, untouched] = [&battle, &unpressed].map(|battle| battle.world().fort(ONE).unwrap().stock.metal);
    assert!((stock - untouched).abs() < 0.01, "{stock}, {untouched}");
    assert_eq!(battle.world().drawings()[0].figure, Figure::Text("Not there".into()));
    assert_eq!(press(&mut battle, of_a("go")), None);
}

#[test]
fn a_button_may_need_a_point_or_a_thing_and_may_be_out_of_use() {
    let mut battle = battle(
        "mission.button('point', { target = 'point' }) mission.button('thing', { target = 'thing' })
        mission.button('off', { enabled = false }) mission.button('dear', { cost = { energy = 1e6 } })",
    );
    let at = |button, x, y| Press { at: Some(Point(x, y)), ..of_a(button) };
    let presses = [of_a("point"), at("thing", 0, 3000), at("point", i32::MAX, 0), of_a("off"), of_a("dear")];
    use Refusal::*;
    assert_eq!(presses.map(|it| press(&mut battle, it)), [NoTarget, NoTarget, BadNumber, Disabled, NoEnergy].map(Some));
    assert_eq!([at("point", 500, 100), at("thing", 3300, 400)].map(|it| press(&mut battle, it)), [None, None]);
    assert_eq!(heard(&mut battle), ["a pressed point 1 5.0", "a pressed thing 1 timber"]);
}

#[test]
fn a_held_button_comes_up_when_it_is_let_go_or_taken_away_or_an_ai_takes_the_slot() {
    let mut battle = battle(
        "for _, name in ipairs { 'left', 'brief' } do mission.button(name, { hold = true }) end
        timer.after(0.1, mission.button, 'brief')",
    );
    assert_eq!(battle.order(ONE, &Order::Release(of_a("left"))).err(), Some(Refusal::NotHeld));
    assert_eq!(["left", "left", "brief"].map(|it| press(&mut battle, of_a(it))), [None, Some(Refusal::Held), None]);
    heard(&mut battle);
    assert_eq!(play(&mut battle, 9), ["7 a released brief 1 -32.0"]);
    battle.order(ONE, &Order::Release(of_a("left"))).unwrap();
    assert_eq!(heard(&mut battle), ["a released left 1 -32.0"]);

    press(&mut battle, of_a("left"));
    heard(&mut battle);
    battle.adopt(Arc::new(recast(battle.setup(), &[(ONE, Who::Idle)]).unwrap())).unwrap();
    assert_eq!(heard(&mut battle), ["a released left 1 -32.0"]);
}

#[test]
fn a_cutscene_holds_a_persons_orders_until_it_is_skipped() {
    let mut battle = battle("mission.button('go', {}) mission.cutscene(true)");
    assert_eq!(press(&mut battle, of_a("go")), Some(Refusal::Cutscene));
    battle.order(ONE, &Order::Skip).unwrap();
    assert_eq!(heard(&mut battle), ["a skipped nil 1 -32.0", "b skipped nil 1 -32.0"]);
    assert_eq!(press(&mut battle, of_a("go")), None);
    assert!(battle.order(ONE, &Order::Skip).is_err());
}

#[test]
fn the_ai_presses_a_button_as_it_is_advised() {
    let script = "function on_start()
          mission.button('attack', { advice = 'attack', target = 'thing', charge = 600, filled = 1 }, 2)
          mission.button('defend', { advice = 'defend' }, 2)
          mission.button('unadvised', {}, 2)
        end
        events.on('pressed', function(event) log(event.name, event.x < 0) end)";
    let folder = folder(&[("a.lua", script)]);
    let request = Request { scripts: vec![folder.path().join("a.lua")], ..Request::new("duel", 1) };
    let mut battle = Battle::start(Arc::new(prepare(&request).unwrap())).unwrap();
    (0..ticks(20.0)).for_each(|_| battle.step());
    let lines = battle.take_report().lines.into_iter().filter(|line| line.source == "a");
    assert_eq!(Vec::from_iter(lines.map(|line| line.text)), ["attack true"]);
}
