use super::*;

fn duel() -> (Range, [Id; 2]) {
    let mut range = Range::new();
    let reactors = [-30.0, 30.0].map(|x| range.device("reactor", x, 0.0));
    (range, reactors)
}

fn winner(range: &Range) -> Option<Option<u8>> {
    range.world.outcome().map(|outcome| outcome.winner.map(Team::number))
}

#[test]
fn a_team_loses_with_its_last_reactor() {
    let (mut range, [west, _]) = duel();
    let spare = range.device("reactor", -60.0, 0.0);
    range.wield(Power::Destroy(west));
    range.run(10.0);
    assert_eq!(winner(&range), None);
    range.wield(Power::Destroy(spare));
    range.run(range.world.rules.battle.last_word_seconds);
    assert_eq!(winner(&range), Some(Some(2)));
    assert_eq!(range.order(east(), &Order::Surrender), Err(Refusal::BattleOver));
}

#[test]
fn losing_together_is_a_draw() {
    let (mut range, reactors) = duel();
    for reactor in reactors {
        range.wield(Power::Destroy(reactor));
        range.run(1.0);
    }
    range.run(5.0);
    assert_eq!(winner(&range), Some(None));
}

#[test]
fn a_player_can_surrender() {
    let (mut range, _) = duel();
    range.order(east(), &Order::Surrender).unwrap();
    range.run(5.0);
    assert_eq!(winner(&range), Some(Some(1)));
}

#[test]
fn three_teams_fight_on_until_one_is_left_and_an_ally_keeps_a_team_in() {
    let mut request = crate::content::Request::new("siege", 1);
    request.teams = Slot::all().zip([1, 1, 2, 2, 3, 3, 3, 3].map(|team| Team::new(team).unwrap())).collect();
    let mut range = Range { world: crate::battle::prepare(&request).unwrap().world().unwrap(), events: Vec::new() };
    for slot in Slot::all().filter(|slot| slot.number() != 4) {
        assert_eq!(winner(&range), None, "before slot {slot} gave up");
        range.order(slot, &Order::Surrender).unwrap();
        range.run(4.0);
    }
    assert_eq!(winner(&range), Some(Some(2)));
}

#[test]
fn damage_rises_late_in_a_battle() {
    let (mut range, reactors) = duel();
    for reactor in reactors {
        range.wield(Power::Damage { piece: reactor, amount: 10.0 });
        range.world.tick = ticks(range.world.rules.battle.rise_from_seconds + 300.0);
    }
    range.run(0.0);
    assert!(range.harm(reactors[0]) == 10.0 && range.harm(reactors[1]) > 15.0);
}

#[test]
fn until_damage_rises_no_volley_takes_half_of_a_bare_reactor_and_no_salvo_does_either() {
    let rules = crate::content::rules::standard().unwrap();
    for (kind, guns) in
        rules.devices.iter().filter(|kind| kind.weapon.is_some()).flat_map(|kind| [(kind, 1), (kind, 4)])
    {
        let mut range = Range::new();
        range.strut("timber", at(13.5, 0.0), at(16.5, 0.0));
        let (reactor, sniper) = (range.device("reactor", 15.0, 0.0), range.device("sniper", -3.0, 0.0));
        range.shoot(sniper, range.centre(reactor));
        for place in 0..guns {
            let gun = range.device(&kind.name, -8.0 - 5.0 * place as f32, 0.0);
            range.try_fire(gun, range.centre(reactor)).ok();
        }
        range.run(40.0);
        assert!(range.harm(reactor) < 0.5 * range.kind("reactor").health, "{guns} of {}", kind.name);
        assert!(kind.name != "cannon" || range.harm(reactor) > 0.25 * range.kind("reactor").health);
    }
}

#[test]
fn a_reactor_under_any_fire_lasts_long_enough_to_answer_until_damage_rises() {
    let lasts = |rise_from_seconds: f32| {
        let mut range = Range::with(|rules| rules.battle.rise_from_seconds = rise_from_seconds);
        range.run(180.0);
        let reactor = range.device("reactor", 15.0, 0.0);
        (1..100).find(|_| {
            range.world.damage(reactor, 1e5, Blame::new(Cause::Impact, Some(WEST)));
            range.world = restored(&range.world);
            range.run(1.0);
            !range.has(reactor)
        })
    };
    assert!((20..40).contains(&lasts(900.0).unwrap()));
    assert_eq!(lasts(0.0), Some(1));
}

#[test]
fn defenders_win_by_holding_out_unless_they_have_fallen() {
    for (gives_up, winner) in [(false, 2), (true, 1)] {
        let mut range = Range::with(|rules| (rules.battle.hold_seconds, rules.battle.hold_slot) = (10.0, 2));
        assert_eq!(range.world.story().countdown.as_ref().unwrap().ends, 600);
        range.run(9.0);
        if gives_up {
            range.order(east(), &Order::Surrender).unwrap();
        }
        assert!(range.world.outcome().is_none());
        range.run(4.0);
        assert_eq!(range.world.outcome().unwrap().winner.map(Team::number), Some(winner));
    }
}
