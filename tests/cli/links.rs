//! Share codes as links.

use crate::sandbox::Sandbox;

fn with_record(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("run duel --seed 1 --until 3 --out a.replay");
    sandbox.write("home/settings.toml", settings);
    sandbox
}

#[test]
fn a_link_is_given_once_a_setting_names_the_site_and_is_taken_as_a_code_is() {
    let sandbox = with_record("volume = 5");
    let plain = sandbox.json("share a.replay");
    let code = plain["code"].as_str().unwrap();
    assert!(plain["link"].is_null() && sandbox.ok("share a.replay").out.trim() == code);
    sandbox.refused("share a.replay --at 1", "only a link can name a moment");

    sandbox.write("home/settings.toml", "\u{feff}\r\nsite = ' https://example.org/redoubt2/#old '\r\n");
    let link = format!("https://example.org/redoubt2/#{code}");
    assert_eq!(sandbox.ok("share a.replay").out.trim(), link);
    assert_eq!(sandbox.json("share a.replay --at 2")["link"], format!("{link}&t=0:02"));
    assert_eq!(sandbox.json("share a.replay --at t61")["link"], format!("{link}&t=t61"));
    sandbox.refused("share a.replay --at 9", "0:03");

    let hash = |file| sandbox.json(&format!("state {file} --at end"))["hash"].clone();
    let escaped = link.replace(':', "%3A").replace('+', "%2b").replace('/', "%2F");
    for text in [format!("Look: <{link}&t=0:02>."), escaped] {
        sandbox.write("link.txt", text);
        sandbox.ok("import link.txt --out b.replay");
        assert_eq!(hash("b.replay"), hash("a.replay"));
    }
}

#[test]
fn a_site_that_makes_no_link_is_warned_of_and_the_code_still_comes() {
    let faults = [
        ("site = 'example.org'", "begins with https://"),
        ("site = 'javascript://x'", "begins with https://"),
        ("site = 'https://example.org/my game'", "has a space"),
        ("volume = ", "settings.toml"),
    ];
    for (settings, cause) in faults {
        let ran = with_record(settings).run("share a.replay").expect(0);
        assert!(ran.out.starts_with("redoubt2:") && ran.err.contains(cause), "{}", ran.err);
    }
}
