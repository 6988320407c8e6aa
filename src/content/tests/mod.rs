//! Tests of reading content: rules, missions, plans, options and modules.

mod art;
mod documents;
mod editions;
mod landscapes;
mod sources;
pub mod spoil;

use super::*;
use crate::battle::prepare;
use crate::battle::tests::folder;
use crate::sim::tests::{Range, at};
use crate::sim::{EventKind, Rules, Slot};

fn open(mission: &str) -> Result<Setup> {
    open_with(&[("mission.toml", mission)], |_| ())
}

fn open_with(files: &[(&str, &str)], change: impl FnOnce(&mut Request)) -> Result<Setup> {
    let folder = folder(files);
    let mut request = Request::new(folder.path().to_str().unwrap(), 1);
    change(&mut request);
    prepare(&request)
}

#[track_caller]
fn assert_refused(result: Result<Setup>, words: &str) {
    let message = format!("{:#}", result.expect_err(words));
    assert!(message.contains(words) && !message.contains('\n'), "{message}");
}

#[test]
fn every_shipped_mission_opens_and_its_forts_stand() {
    for name in shipped::missions() {
        let mut range = Range { world: prepare(&Request::new(&name, 1)).unwrap().world().unwrap(), events: Vec::new() };
        range.run(10.0);
        assert_eq!(range.seen(EventKind::StrutDestroyed).first(), None, "{name}");
    }
}

#[test]
fn a_mission_overrides_numbers_and_adds_a_material_and_a_weapon() {
    let setup = open(
        r#"[rules]
        start.metal = 77
        materials.timber.takes.fire = 0.5
        materials.stone = { like = "armour", health = 900, metal = 3 }
        weapons.howitzer = { like = "mortar", needs = "", blast.radius = 6 }"#,
    );
    let rules = Rules::clone(&setup.unwrap().rules);
    let standard = Range::new();
    let mut range = Range::with(|standard| *standard = rules);
    assert_eq!((range.world.rules().start.metal, range.material("timber").takes.fire), (77.0, 0.5));
    assert_eq!(range.material("timber").takes.bullet, standard.material("timber").takes.bullet);
    let stone = range.material("stone");
    assert_eq!((stone.health, stone.look.as_str(), stone.mass), (900.0, "armour", standard.material("armour").mass));

    let (wall, howitzer) = (range.wall("stone", 20.0), range.device("howitzer", -30.0, 0.0));
    range.shoot(howitzer, at(16.0, 0.0));
    assert!(range.seen(EventKind::Blast)[0].amount == 6.0 && range.harm(wall) > 0.0);
}

#[test]
fn each_mistake_in_the_rules_is_refused_with_its_line_and_the_nearest_name() {
    let cases = [
        (
            "[rules.materials.timber]\nhelth = 1",
            r#"mission.toml:4: rules.materials.timber.helth: there is no key "helth"; did you mean "health"?"#,
        ),
        (
            "[rules.materials.timbr]\nhealth = 1",
            r#"mission.toml:3: rules.materials.timbr: there is no material "timbr"; did you mean "timber"?"#,
        ),
        (
            "[rules.phisics]\ndrag = 1",
            r#"mission.toml:3: rules.phisics: there is no key "phisics"; did you mean "physics"?"#,
        ),
        (
            "[rules.materials.timber]\nhealth = 'lots'",
            "mission.toml:4: rules.materials.timber.health: must be a number",
        ),
        ("[rules.materials.timber]\nhealth = -5", "mission.toml:4: rules.materials.timber.health: must be from 1 to"),
        ("[rules.physics]\ngravity = nan", "mission.toml:4: rules.physics.gravity: must be from"),
        (
            "[rules.weapons.mortar]\nrounds = 1.5",
            "mission.toml:4: rules.weapons.mortar.rounds: must be a small whole number",
        ),
        ("[rules.materials.timber]\nstiffness = 9e6", "mission.toml:3: rules.materials.timber: unstable"),
        ("[rules.physics]\nsubsteps = 7", "mission.toml:3: rules.materials.timber: unstable"),
        (
            "[rules.weapons.big]\nlike = 'canon'",
            r#"mission.toml:4: rules.weapons.big.like: there is no earlier weapon "canon"; did you mean "cannon"?"#,
        ),
        (
            "[rules.weapons.mortar]\nbehaviour = 'shel'",
            r#"mission.toml:4: rules.weapons.mortar.behaviour: there is no choice "shel"; did you mean "shell"?"#,
        ),
        (
            "[rules.weapons.mortar]\nneeds = 'workshp'",
            r#"mission.toml:4: rules.weapons.mortar.needs: there is no device "workshp"; did you mean "workshop"?"#,
        ),
        ("[rules.devices.timber]\nlike = 'store'", "has this name already"),
        ("[rules.weapons.mortar]\nkey = 'W'", r#"mission.toml:4: rules.weapons.mortar.key: "W" does not pick tools"#),
        (
            "[rules.devices.store]\nlook = 'mien'",
            r#"mission.toml:4: rules.devices.store.look: there is no earlier device"#,
        ),
    ];
    for (rules, words) in cases {
        assert_refused(open(&format!("title = 'Test'\n\n{rules}")), words);
    }
}

#[test]
fn ground_that_is_no_simple_polygon_is_refused() {
    let ground = |points: &str| open(&format!("map = 'duel'\n[[ground]]\npoints = [{points}]"));
    assert!(ground("[0, 0], [4, 0], [4, 4]").is_ok());
    assert_refused(
        ground("[0, 0], [4, 4], [4, 0], [0, 4]"),
        "mission.toml:3: ground[1].points: the polygon crosses itself at [2, 2]",
    );
    assert_refused(ground("[0, 0], [4, 0]"), "at least 3 points");
}

#[test]
fn a_plans_unknown_material_or_device_is_given_its_line_and_the_nearest_name() {
    let plan = |step: &str| {
        let plan = format!("steps = [\n{{ joint = 'a', at = [0, 0] }},\n{step},\n]");
        open_with(&[("mission.toml", "plans = ['p']"), ("plans/p.toml", &plan)], |_| ())
    };
    assert_refused(
        plan("{ strut = 'timbr', from = 'a', to = 'b', offset = [0, 2] }"),
        r#"p.toml:3: steps[2]: there is no material "timbr"; did you mean "timber"?"#,
    );
    assert_refused(plan("{ device = 'mien', at = [0, 0] }"), r#"did you mean "mine"?"#);
    assert_refused(plan("{ strut = 'timber', from = 'a', to = 'c' }"), r#"no earlier step makes the joint "c""#);
}

#[test]
fn a_request_is_checked_against_its_mission() {
    let mission = [(
        "mission.toml",
        "options.shells = { default = 3, min = 1, max = 9 }\noptions.mood = { default = 'calm', choices = ['calm', 'wild'] }",
    )];
    let with = |key: &str, value: &str| open_with(&mission, |request| request.options.push((key.into(), value.into())));
    assert_eq!(with("Shells", " 9").unwrap().options["shells"], OptionValue::Whole(9));
    assert_eq!(with("mood", "WILD").unwrap().options["mood"], OptionValue::Text("wild".into()));
    assert_refused(with("shells", "10"), "the option shells must be at most 9");
    assert_refused(with("shells", "2.5"), "must be a whole number");
    assert_refused(with("shels", "2"), r#"did you mean "shells"?"#);
    let seat = |slot, who: &str| {
        open_with(&mission, |request| request.slots.push((Slot::new(slot).unwrap(), who.parse().unwrap())))
    };
    assert_eq!(seat(1, "HARD").unwrap().players[0].control, Control::Ai("hard".into()));
    assert_refused(seat(3, "hard"), "there is no slot 3");
    assert_refused(seat(1, "hrad"), r#"there is no player "hrad"; did you mean "hard"?"#);
    assert_refused(prepare(&Request::new("dule", 1)), r#"there is no mission "dule"; did you mean "duel"?"#);
}

#[test]
fn a_key_that_is_the_largest_number_is_refused_as_any_other() {
    assert_refused(open(&format!("options.{} = {{ default = 0, min = 1 }}", usize::MAX)), "must be at least 1");
}
