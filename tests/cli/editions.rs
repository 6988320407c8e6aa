//! Which edition a command or a test plays under.

use crate::sandbox::Sandbox;

#[test]
fn a_battle_is_of_its_missions_edition_or_the_one_asked_for_and_keeps_it() {
    let sandbox = Sandbox::new();
    sandbox.ok("new mission fresh");
    sandbox.write("old/mission.toml", "map = 'duel'");
    for (setup, edition) in [("duel", 2), ("duel --edition 1", 1), ("old", 1), ("old --edition 2", 2), ("fresh", 2)] {
        sandbox.ok(&format!("run {setup} --until t1 --out a.replay"));
        sandbox.ok("run --from a.replay --until t2 --out b.replay");
        let info = sandbox.json("info b.replay");
        assert_eq!((&info["edition"], &info["simulation"]), (&edition.into(), &2.into()), "{setup}");
    }
    for (arguments, cause) in [
        ("run --edition 3", "there is no edition 3"),
        ("check --edition two", "an edition is a number from 1 to 2"),
        ("run --from a.replay --edition 1", "cannot be used with"),
    ] {
        let ran = sandbox.run(arguments).expect(2);
        assert!(ran.err.contains(cause), "{}", ran.err);
    }
}

#[test]
fn a_test_has_its_folders_edition_unless_it_names_one_or_plays_a_shipped_script() {
    let cases = [
        (None, "", 1),
        (None, "mission = 'sandbox'", 1),
        (None, "mission = 'needle'", 2),
        (None, "edition = 2", 2),
        (Some(""), "mission = 'siege'", 1),
        (Some("edition = 2"), "", 2),
        (Some("edition = 2"), "mission = 'duel'", 2),
        (Some("edition = 2"), "mission = 'needle', edition = 1", 1),
    ];
    for (toml, start, edition) in cases {
        let sandbox = Sandbox::new();
        if let Some(toml) = toml {
            sandbox.write("m/mission.toml", toml);
        }
        // A test that fails leaves its record.
        sandbox.write("m/test.lua", format!("test('a', function(t) t.start {{ {start} }} t.ok(false) end)"));
        sandbox.run("test m").expect(1);
        assert_eq!(sandbox.json("info m/failures/1-a.replay")["edition"], edition, "{toml:?}, {start}");
    }
}
