use std::sync::Arc;

use super::*;
use crate::battle::tests::folder;
use crate::battle::{Battle, prepare};
use crate::content::tests::spoil::{fuzz, quoting_refusal, spoil_data};
use crate::content::{Folder, Request, Who};
use crate::record::Record;
use crate::sim::{Giver, Objective, Order, Power};

fn enemy() -> Slot {
    Slot::new(2).unwrap()
}

fn won_after(ticks: Tick, bonus: Progress) -> World {
    let battle = Battle::start(Arc::new(prepare(&Request::new("needle", 1)).unwrap())).unwrap();
    let mut world = battle.world().clone();
    (0..ticks).for_each(|_| world.step());
    let objective = Objective { name: "perfect".into(), text: String::new(), optional: true, progress: bonus };
    world.wield(Giver::Mission(0), Power::Objective(objective)).unwrap();
    world
}

fn needle_on(difficulty: &str) -> Setup {
    prepare(&Request { options: vec![(DIFFICULTY.into(), difficulty.into())], ..Request::new("needle", 1) }).unwrap()
}

#[test]
fn the_best_time_and_every_bonus_are_kept_across_wins() {
    let (mission, setup, mut wins) = (Mission::open("needle").unwrap(), needle_on("normal"), Wins::default());
    let played = [(20, Progress::Failed), (30, Progress::Done), (10, Progress::Failed)];
    assert_eq!(
        played.map(|(ticks, bonus)| wins.add(&mission, &setup, &won_after(ticks, bonus), None).is_best()),
        [true, false, true]
    );
    let read: Wins = toml::from_str(&toml::to_string(&wins).unwrap()).unwrap();
    let (best, perfect) = (read.best(&mission).unwrap(), BTreeSet::from(["perfect".to_owned()]));
    assert_eq!((best.ticks, best.wins, &best.bonuses, &best.offered), (10, 3, &perfect, &perfect));
}

#[test]
fn a_first_release_time_stays_the_best_on_normal_when_easy_is_won_sooner() {
    let mission = Mission::open("needle").unwrap();
    let mut wins: Wins = toml::from_str("[shipped.needle]\nticks = 500\nwins = 1").unwrap();
    assert_eq!(wins.add(&mission, &needle_on("easy"), &won_after(10, Progress::Done), None).previous_best, None);
    let times = wins.best(&mission).unwrap().by_difficulty(&mission);
    assert_eq!(times, BTreeMap::from([("easy".into(), 10), ("normal".into(), 500)]));
}

#[test]
fn first_release_wins_stay_won_and_open_the_chapters_after_them() {
    let wins: Wins =
        toml::from_str("shipped.ridge.wins = 1\nshipped.crossing.wins = 1\nshipped.needle.wins = 1").unwrap();
    let journey = Journey::new(Campaign::shipped().next().unwrap().unwrap(), &wins);
    let with = |standing| {
        let legs = journey.campaign.missions.iter().zip(&journey.legs).filter(|(_, leg)| leg.standing == standing);
        Vec::from_iter(legs.map(|(mission, _)| mission.name.as_str()))
    };
    assert_eq!(with(Standing::Won), ["ridge", "crossing", "needle"]);
    assert_eq!(with(Standing::Open), ["homestead", "hindsight"]);
    assert!(journey.notes.is_empty());
}

#[test]
fn what_is_carried_passes_through_chapters_that_were_won_before_it() {
    let text = "shipped.raiders.wins = 1\nshipped.needle.wins = 1\nshipped.homestead = { turn = 1, carried = 'a1' }";
    let journey = Journey::new(Campaign::shipped().next().unwrap().unwrap(), &toml::from_str(text).unwrap());
    let place = journey.campaign.missions.iter().position(|mission| mission.name == "hindsight").unwrap();
    assert_eq!(journey.legs[place].carried.as_deref(), Some("a1"));
}

#[test]
fn only_a_mission_played_as_written_counts() {
    let (mission, plain) = (Mission::open("needle").unwrap(), Request::new("needle", 1));
    let requests = [
        Request { options: vec![("shells".into(), "20".into())], ..plain.clone() },
        Request { scripts: vec!["countdown".into()], ..plain.clone() },
        Request { stand_in: Some(Who::Idle), ..plain.clone() },
        Request { sandbox: true, ..plain.clone() },
        Request { slots: vec![(enemy(), Who::Ai("easy".into()))], ..plain.clone() },
        plain,
    ];
    assert_eq!(
        requests.map(|request| is_as_written(&prepare(&request).unwrap(), &mission)),
        [false, false, false, false, false, true]
    );
}

#[test]
fn every_chapter_as_the_menu_starts_it_is_as_written() {
    let catalogue = Catalogue::read();
    let journey = Journey::new(Campaign::shipped().next().unwrap().unwrap(), &Wins::default());
    assert!(journey.legs.len() >= 12);
    for (place, mission) in journey.campaign.missions.iter().enumerate() {
        let setup = prepare(&journey.request(place, Some(&"hard".into()), 1).unwrap()).unwrap();
        assert_eq!(setup.options[DIFFICULTY].to_string(), "hard");
        assert!(is_as_written(&setup, catalogue.find(&setup.mission).unwrap()), "{}", mission.name);
    }
}

#[test]
fn a_first_release_save_of_a_chapter_still_counts() {
    let catalogue = Catalogue::read();
    for name in ["ridge", "crossing", "raiders", "needle", "alliance", "citadel"] {
        let path = format!("{}/replays/mission-{name}.replay", env!("CARGO_MANIFEST_DIR"));
        let mut setup = Setup::clone(Record::open(path.as_ref()).unwrap().setup());
        setup.players[0].control = crate::content::Control::Human;
        assert!(is_as_written(&setup, catalogue.find(&setup.mission).unwrap()), "{name}");
    }
}

#[test]
fn a_rewound_chapter_counts_unless_an_ai_was_given_a_turn() {
    let lost = saved(Live::start(Arc::new(prepare(&Request::new("shipped:hindsight", 7)).unwrap())).unwrap());
    assert_eq!(lost.setup().seed, 1);
    let taken = continued(&lost, &[(Slot::FIRST, Who::Human)]);
    assert!(is_played_through(&taken, Slot::FIRST));
    let lent = continued(&taken, &[(Slot::FIRST, Who::Ai("hard".into()))]);
    assert!(!is_played_through(&continued(&lent, &[(Slot::FIRST, Who::Human)]), Slot::FIRST));
}

/// The first half second of a duel, saved.
fn begun_by(who: Who) -> Record {
    let request =
        Request { slots: vec![(Slot::FIRST, who), (enemy(), Who::Ai("easy".into()))], ..Request::new("duel", 1) };
    saved(Live::start(Arc::new(prepare(&request).unwrap())).unwrap())
}

/// Half a second later, as it is read from its file.
fn saved(mut live: Live) -> Record {
    for _ in 0..30 {
        live.step();
    }
    Record::from_bytes(live.close().unwrap().to_bytes().into()).unwrap()
}

fn continued(record: &Record, players: &[(Slot, Who)]) -> Record {
    let mut live = Live::resume(record, record.end()).unwrap();
    live.recast(players).unwrap();
    saved(live)
}

#[test]
fn a_battle_counts_only_if_the_player_had_the_fort_all_along() {
    let counts = |record: &Record| is_played_through(&continued(record, &[]), Slot::FIRST);
    let easy = Who::Ai("easy".into());
    let own = begun_by(Who::Human);
    assert!(counts(&own) && !is_played_through(&own, enemy()));

    let taken_over = continued(&begun_by(easy.clone()), &[(Slot::FIRST, Who::Human)]);
    assert!(!counts(&taken_over));
    assert!(!counts(&taken_over.clip(40, 60).unwrap()), "a clip has lost the part that the AI played");
    let lent = continued(&own, &[(Slot::FIRST, easy)]);
    assert!(!counts(&continued(&lent, &[(Slot::FIRST, Who::Human)])));
    let rested = continued(&own, &[(enemy(), Who::Idle)]);
    assert!(!counts(&continued(&rested, &[(enemy(), Who::Ai("easy".into()))])));
}

#[test]
fn a_replay_of_a_win_is_not_won_again_but_a_defeat_can_be_put_right() {
    for (loser, counts) in [(enemy(), false), (Slot::FIRST, true)] {
        let slots = vec![(Slot::FIRST, Who::Human), (enemy(), Who::Human)];
        let mut live = Live::start(Arc::new(prepare(&Request { slots, ..Request::new("duel", 1) }).unwrap())).unwrap();
        live.step();
        live.step();
        live.order(loser, &Order::Surrender).unwrap();
        while live.record().outcome().is_none() {
            live.step();
        }
        let finished = saved(live);
        for from in [finished.clone(), finished.clip(0, 1).unwrap()] {
            let again = continued(&saved(Live::resume(&from, 1).unwrap()), &[]);
            assert_eq!(is_played_through(&again, Slot::FIRST), counts);
        }
    }
}

#[test]
fn the_first_releases_progress_opens_whole() {
    let text = include_str!("../../../tests/fixtures/release-1/home/progress.toml");
    let campaign: Wins = toml::from_str(text).unwrap();
    assert_eq!(campaign.best(&Mission::open("countdown").unwrap()).map(|best| best.ticks), Some(18_000));
    let names = |names: &[&str]| names.iter().copied().map(String::from).collect();
    let outpost =
        Best { ticks: 273, wins: 1, bonuses: names(&["bell"]), offered: names(&["bell", "thrift"]), ..Best::default() };
    assert_eq!(campaign.own["outpost"], outpost);
}

const MANIFEST: &str = r#"title = "Saga"
version = "1.0"
requires = "0.1"
difficulties = ["easy", "normal"]
cast.captain = { name = "The Captain", portrait = "captain.png" }
[[chapter]]
mission = "one"
briefing = [{ who = "captain", say = "Hold for 2 days." }]
[[chapter]]
mission = "two"
after = ["one"]
when = { gold = 3, share = 0.5, way = "coast" }
[[chapter]]
mission = "three"
after_any = ["one", "two"]
debriefing = [{ say = "All 3 are won." }]
"#;

const PROGRESS: &str = r#"[shipped.needle]
ticks = 500
wins = 1
[own."saga/one"]
ticks = 273
wins = 2
turn = 3
difficulty = "easy"
times = { easy = 273, normal = 900 }
bonuses = ["bell"]
offered = ["bell", "thrift"]
[own."saga/gone"]
wins = 1
carried = "a1"
"#;

/// A folder with the campaign `saga` in it.
fn saga() -> tempfile::TempDir {
    let chapter = "options.difficulty = { default = 'normal', choices = ['easy', 'normal'] }";
    folder(&[
        ("saga/campaign.toml", MANIFEST),
        ("saga/one/mission.toml", chapter),
        ("saga/two/mission.toml", ""),
        ("saga/three/mission.toml", ""),
    ])
}

/// Asks all that a campaign's page does.
fn assert_is_shown(campaign: Campaign, wins: &Wins) {
    let journey = Journey::new(campaign, wins);
    let (won, on_the_way) = journey.tally();
    assert!(won <= on_the_way && journey.legs.len() == journey.campaign.missions.len());
    if let Some(place) = journey.next(0) {
        // What it was carried may be missing.
        let _ = journey.request(place, journey.difficulty(), 1);
    }
}

#[test]
fn a_spoilt_campaign_toml_is_refused_at_a_line_or_else_shown() {
    let root = saga();
    let folder = root.path().join("saga");
    let wins = Wins::parse(PROGRESS.as_bytes()).unwrap();
    Campaign::read(Folder::Disk(folder.clone())).unwrap();
    fuzz(["refused", "shown"], |random| {
        std::fs::write(folder.join("campaign.toml"), spoil_data(MANIFEST, random)).unwrap();
        let campaign = match Campaign::read(Folder::Disk(folder.clone())) {
            Ok(campaign) => campaign,
            Err(error) => return quoting_refusal(&error, "campaign.toml:"),
        };
        if let Some(fault) = campaign.art_fault() {
            quoting_refusal(&fault, "campaign.toml:");
        }
        assert!(campaign.unlisted().len() <= 3);
        assert_is_shown(campaign, &wins);
        "shown"
    });
}

#[test]
fn spoilt_progress_is_refused_or_else_shown_added_to_and_written() {
    let root = saga();
    let campaign = Campaign::read(Folder::Disk(root.path().join("saga"))).unwrap();
    let setup = needle_on("easy");
    let world = won_after(10, Progress::Done);
    fuzz(["refused", "written"], |random| {
        let Some(mut wins) = Wins::parse(&spoil_data(PROGRESS, random)) else { return "refused" };
        assert_is_shown(campaign.clone(), &wins);
        wins.add(&campaign.missions[0], &setup, &world, None);
        assert_eq!(Wins::parse(toml::to_string(&wins).unwrap().as_bytes()), Some(wins));
        "written"
    });
}
