use std::sync::Arc;

use super::*;
use crate::battle::{Battle, prepare};
use crate::content::Request;
use crate::sim::{Giver, Objective, Power};

fn won_after(ticks: Tick, bonus: Progress) -> World {
    let battle = Battle::start(Arc::new(prepare(&Request::new("needle", 1)).unwrap())).unwrap();
    let mut world = battle.world().clone();
    (0..ticks).for_each(|_| world.step());
    let objective = Objective { name: "perfect".into(), text: String::new(), optional: true, progress: bonus };
    world.wield(Giver::Mission(0), Power::Objective(objective)).unwrap();
    world
}

#[test]
fn the_best_time_and_every_bonus_are_kept_across_wins() {
    let (mission, mut campaign) = (Mission::open("needle").unwrap(), Campaign::default());
    let wins = [(20, Progress::Failed), (30, Progress::Done), (10, Progress::Failed)];
    assert_eq!(
        wins.map(|(ticks, bonus)| campaign.add(&mission, &won_after(ticks, bonus)).is_best()),
        [true, false, true]
    );
    let read: Campaign = toml::from_str(&toml::to_string(&campaign).unwrap()).unwrap();
    let perfect = BTreeSet::from(["perfect".to_owned()]);
    assert_eq!(read.best(&mission), Some(&Best { ticks: 10, wins: 3, bonuses: perfect.clone(), offered: perfect }));
}

#[test]
fn only_a_mission_played_as_written_counts() {
    let (mission, plain) = (Mission::open("needle").unwrap(), Request::new("needle", 1));
    let requests = [
        Request { options: vec![("shells".into(), "20".into())], ..plain.clone() },
        Request { scripts: vec!["countdown".into()], ..plain.clone() },
        Request { stand_in: Some(Who::Idle), ..plain.clone() },
        Request { sandbox: true, ..plain.clone() },
        plain,
    ];
    assert_eq!(
        requests.map(|request| is_as_written(&prepare(&request).unwrap(), &mission)),
        [false, false, false, false, true]
    );
}

#[test]
fn the_campaign_begins_with_the_tutorial_and_goes_on_by_chapter() {
    let catalogue = Catalogue::read();
    assert!(catalogue.campaign().map(|mission| mission.chapter.unwrap()).eq(0..=6));
    let about = prepare(&Request::new("tutorial", 1)).unwrap().mission;
    assert_eq!(catalogue.next_after(&about).unwrap().name, "ridge");
}

#[test]
fn the_first_releases_progress_opens_whole() {
    let text = include_str!("../../../tests/fixtures/release-1/home/progress.toml");
    let campaign: Campaign = toml::from_str(text).unwrap();
    assert_eq!(campaign.best(&Mission::open("countdown").unwrap()).map(|best| best.ticks), Some(18_000));
    let names = |names: &[&str]| names.iter().copied().map(String::from).collect();
    let outpost = Best { ticks: 273, wins: 1, bonuses: names(&["bell"]), offered: names(&["bell", "thrift"]) };
    assert_eq!(campaign.own["outpost"], outpost);
}
