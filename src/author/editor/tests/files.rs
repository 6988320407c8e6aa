//! What an edit does to the text of a file, and what the disk does to a draft.

use super::*;

#[test]
fn an_edit_changes_only_its_own_line_in_every_form_of_file() {
    for form in 0..5 {
        let desk = Desk::with(&saved_as(TYPED, form), SHED.as_bytes());
        let mut draft = desk.open();
        change(&mut draft, |layout| {
            layout.title = "Retyped".into();
            layout.ore[0].x = -48.5;
            layout.slots[0].0.zone.max.y = 40.0;
            layout.rules["weapons"]["flak"]["metal"] = 120.into();
            layout.options["rain"]["default"] = true.into();
        });
        draft.save().unwrap();
        let swaps = [
            ("'Typed'", "\"Retyped\""),
            ("[-50, 0]", "[-48.5, 0]"),
            ("\ny = [-3, 34]", "\ny = [-3, 40]"),
            ("metal = 100", "metal = 120"),
            ("default = false", "default = true"),
        ];
        let wanted = swaps.into_iter().fold(TYPED.to_owned(), |text, (old, new)| text.replace(old, new));
        assert_eq!(desk.text("mission.toml"), text::decode(&saved_as(&wanted, form)));
        assert_eq!(*desk.files()["mission.toml"], saved_as(&wanted, form));
    }
}

#[test]
fn comments_outlast_what_is_added_and_removed_round_them() {
    let desk = Desk::typed();
    let mut draft = desk.open();
    change(&mut draft, |layout| drop(layout.add_ore(Vec2::new(45.0, 0.0), true)));
    change(&mut draft, |layout| layout.remove(&Handle::whole(Thing::Ore(1)), false).unwrap());
    change(&mut draft, |layout| drop(layout.add_slot(Vec2::new(-80.0, 0.0), true).unwrap()));
    change(&mut draft, |layout| drop(layout.add_region(Vec2::ZERO, Vec2::ONE, false)));
    change(&mut draft, |layout| layout.title.clear());
    draft.save().unwrap();
    let comments =
        |text: &str| Vec::from_iter(text.lines().filter_map(|line| Some(line.split_once('#')?.1.to_owned())));
    let mut kept = comments(TYPED);
    kept.retain(|comment| comment != " its title");
    assert_eq!(comments(&desk.text("mission.toml")), kept);
}

#[test]
fn a_save_with_no_edit_writes_nothing_for_any_shipped_mission() {
    for name in shipped::missions() {
        let bytes = shipped::file(&format!("missions/{name}/mission.toml")).unwrap();
        let desk = Desk::with(&saved_as(&text::decode(&bytes), 2), b"not even TOML");
        let (before, mut draft) = (desk.files(), desk.open());
        let written = fs::metadata(desk.folder.join("mission.toml")).unwrap().modified().unwrap();
        change(&mut draft, |_| ());
        draft.save().unwrap();
        assert_eq!(desk.files(), before, "{name}");
        assert_eq!(fs::metadata(desk.folder.join("mission.toml")).unwrap().modified().unwrap(), written);
        change(&mut draft, |layout| layout.title = "Another".into());
        let rest = |bytes: &[u8]| text::decode(bytes).split_once('\n').unwrap().1.to_owned();
        assert_eq!(rest(&draft.files["mission.toml"]), rest(&before["mission.toml"]));
    }
}

#[test]
fn a_mission_keeps_its_map_until_it_changes_what_came_from_there() {
    let desk = Desk::with(beginning(3).as_bytes(), SHED.as_bytes());
    let mut draft = desk.open();
    change(&mut draft, |layout| layout.shift(&Handle::whole(Thing::Slot(1)), Vec2::X, false));
    draft.save().unwrap();
    assert!(desk.text("mission.toml").contains("map = \"duel\""));
    change(&mut draft, |layout| layout.grounds[0].points[0].y -= 1.0);
    draft.save().unwrap();
    assert!(!desk.text("mission.toml").contains("map ="));
    assert_eq!(Mission::open(&desk.folder).unwrap().map.grounds.len(), 2);
}

#[test]
fn a_renamed_region_and_the_forts_that_remain_keep_their_own_comments() {
    let typed = TYPED.replace("35] }", "35] } # up there").replace("origin = [32, 0]", "origin = [32, 0] # east bank");
    let desk = Desk::with(typed.replace("[-32, 0]", "[-32, 0] # west bank").as_bytes(), SHED.as_bytes());
    let mut draft = desk.open();
    change(&mut draft, |layout| layout.regions = [("air".into(), layout.regions["sky"])].into());
    change(&mut draft, |layout| layout.remove(&Handle::whole(Thing::Slot(0)), false).unwrap());
    draft.save().unwrap();
    let text = desk.text("mission.toml");
    assert!(text.contains("regions.air = { x = [40.0, 50], y = [30, 35] } # up there\nedition"), "{text}");
    assert!(text.contains("[32, 0] # east bank") && !text.contains("west bank"), "{text}");
}

#[test]
fn a_change_on_disk_is_taken_unless_it_would_lose_work() {
    let desk = Desk::typed();
    let mut draft = desk.open();
    let retitle = |title: &str| fs::write(desk.folder.join("mission.toml"), TYPED.replace("Typed", title)).unwrap();
    retitle("Theirs");
    assert_eq!(draft.follow_disk().unwrap(), Ok(true));
    assert!(draft.layout().title == "Theirs" && draft.is_saved());

    change(&mut draft, |layout| layout.title = "Mine".into());
    fs::write(desk.folder.join("plans/shed.toml"), SHED.replace("Shed", "Hut")).unwrap();
    assert_eq!(draft.follow_disk().unwrap(), Ok(true));
    retitle("Theirs again");
    assert_eq!(draft.follow_disk().unwrap(), Err(vec!["mission.toml".into()]));
    assert!(draft.save().unwrap_err().to_string().contains("changed on disk"));
    draft.settle(true).unwrap();
    assert_eq!(draft.layout().title, "Theirs again");
    draft.undo().unwrap();
    draft.save().unwrap();
    assert!(desk.text("mission.toml").contains("Mine") && desk.text("plans/shed.toml").contains("Hut"));

    fs::write(desk.folder.join("mission.toml"), "title = ").unwrap();
    assert!(format!("{:#}", draft.follow_disk().unwrap_err()).contains("mission.toml:1"));
    assert_eq!(draft.layout().title, "Mine");
}

#[test]
fn what_could_not_be_read_back_is_refused_and_changes_nothing() {
    let desk = Desk::typed();
    let mut draft = desk.open();
    let refusal = |draft: &mut Draft, how: fn(&mut Layout)| {
        let mut layout = draft.layout().clone();
        how(&mut layout);
        format!("{:#}", draft.edit(&layout).unwrap_err())
    };
    assert!(refusal(&mut draft, |layout| layout.about = "x".repeat(3000)).contains("limit"));
    assert!(refusal(&mut draft, |layout| layout.ore = vec![Vec2::ZERO; 300]).contains("limit"));
    assert!(refusal(&mut draft, |layout| layout.grounds.clear()).contains("needs some ground"));
    assert!(draft.is_saved() && !draft.can_undo());
    assert!(Layout::read("m", b"ore = [[nan, 0]]").unwrap_err().to_string().contains("nan"));
}
