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
