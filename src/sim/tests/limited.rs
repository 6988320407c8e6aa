//! Each limit on a world, just past it: for a mission's powers, for weapons, and in a keyframe.

use super::*;

const MISSION: Giver = Giver::Mission(0);

fn objective(name: usize) -> Objective {
    Objective { name: name.to_string(), text: String::new(), optional: false, progress: Progress::Open }
}

/// Gives `most` powers, and returns why one more is refused.
fn one_too_many(most: usize, power: impl Fn(usize) -> Power) -> Option<Refusal> {
    let mut range = Range::new();
    (0..most).for_each(|number| _ = range.wield(power(number)));
    range.world.wield(MISSION, power(most)).err()
}

#[test]
fn a_mission_is_refused_one_order_objective_lock_byte_or_choice_too_many() {
    assert_eq!(one_too_many(6_000, |_| Power::Hint(None)), Some(Refusal::TooManyOrders));
    assert_eq!(one_too_many(256, |name| Power::Objective(objective(name))), Some(Refusal::Full));
    let lock = |tool: usize| Power::Lock { slot: WEST, tool: tool.to_string(), locked: true };
    assert_eq!(one_too_many(256, lock), Some(Refusal::Full));
    let say = |more| {
        Power::Message(Some(Message { portrait: None, speaker: None, text: "x".repeat(2_000 + more), until: None }))
    };
    assert_eq!(one_too_many(1, say), Some(Refusal::Full));
    let question = |choices| Question { name: "q".into(), text: "?".into(), choices, slot: None };
    let ask = |more| Power::Question(Some(question(vec!["Yes".into(); 9 + more])));
    assert_eq!(one_too_many(1, ask), Some(Refusal::BadNumber));
}

#[test]
fn a_fort_is_refused_one_joint_too_many() {
    let mut range = Range::new();
    range.tower(-30.0, 1);
    let joint = range.fort(WEST).joints[0].clone();
    let order = build("timber", at(-60.0, 0.0), at(-58.0, 0.0));
    for (joints, refusal) in [(7_998, None), (7_999, Some(Refusal::Full))] {
        range.world.forts[0].joints.resize(joints, joint.clone());
        assert_eq!(range.world.check(WEST, &order).err(), refusal);
    }
}

#[test]
fn a_weapons_rounds_are_lost_while_the_air_is_full() {
    let mut range = Range::new();
    let mortar = range.device("mortar", -30.0, 0.0);
    (0..20).for_each(|_| range.volley("mortar", at(0.0, 70.0), at(50.0, 70.0), 200));
    range.try_fire(mortar, at(16.0, 0.0)).unwrap();
    range.run(0.1);
    assert_eq!((range.seen(EventKind::Fired).len(), range.world.projectiles.len()), (1, 4_000));
}

#[test]
fn a_keyframe_with_one_thing_too_many_is_refused_by_name() {
    fn grow<T: Clone>(list: &mut Vec<T>, length: usize) {
        list.resize(length, list[0].clone());
    }
    let mut range = Range::new();
    range.tower(-30.0, 1);
    range.device("store", -40.0, 0.0);
    range.volley("mortar", at(0.0, 70.0), at(50.0, 0.0), 1);
    range.wield(Power::Objective(objective(0)));
    for slot in [None, Some(WEST)] {
        range.wield(Power::AddQuestion(Question {
            name: "q".into(),
            text: "?".into(),
            choices: vec!["Yes".into()],
            slot,
        }));
    }
    let refusal = |change: fn(&mut World)| {
        let mut world = range.world.clone();
        change(&mut world);
        revive_like(world, &range.world).err().unwrap_or_default()
    };
    assert_eq!(refusal(|_| ()), "");
    for (refusal, words) in [
        (refusal(|world| grow(&mut world.forts[0].joints, 8_001)), "more joints in a fort than the limit"),
        (refusal(|world| grow(&mut world.forts[0].struts, 8_001)), "more struts in a fort than the limit"),
        (refusal(|world| grow(&mut world.forts[0].devices, 1_001)), "more devices in a fort than the limit"),
        (refusal(|world| grow(&mut world.projectiles, 4_001)), "more projectiles than the limit"),
        (refusal(|world| grow(&mut world.story.objectives, 257)), "more objectives than the limit"),
        (refusal(|world| grow(&mut world.story.earlier_questions, 9)), "more questions than the limit"),
    ] {
        assert!(refusal.contains(words), "{refusal}");
    }
}
