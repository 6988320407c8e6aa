//! `pack`, `install`, `uninstall` and `catalogue`, with packs as friends and strangers make them.

use std::io::{Cursor, Write};

use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::sandbox::Sandbox;

const PICTURE: &[u8] = include_bytes!("../../missions/tank/art/tank.png");
const SOUND: &[u8] = include_bytes!("../../missions/tank/art/gun.ogg");
const MANIFEST: (&str, &[u8]) = ("mission.toml", b"title = 'Gift'\nedition = 2\naddable = true\nversion = '1'");
const FILES: [(&str, &[u8]); 4] = [
    MANIFEST,
    ("mission.lua", b"function on_start() log('given') end"),
    ("art/café.png", PICTURE),
    ("art/gun.ogg", SOUND),
];

fn zip_with<'a>(files: impl IntoIterator<Item = (String, &'a [u8])>, more: impl FnOnce(&mut Zip)) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    more(&mut zip);
    zip.finish().unwrap().into_inner()
}

type Zip = ZipWriter<Cursor<Vec<u8>>>;

/// A manifest, and these.
fn gift(files: &[(&str, &[u8])]) -> Vec<u8> {
    zip_with([MANIFEST].iter().chain(files).map(|&(name, bytes)| (name.into(), bytes)), |_| ())
}

fn with_folder() -> Sandbox {
    let sandbox = Sandbox::new();
    FILES.iter().for_each(|(name, bytes)| sandbox.write(&format!("gift/{name}"), bytes));
    sandbox
}

fn own_entries(sandbox: &Sandbox) -> Vec<serde_json::Value> {
    sandbox.ok("catalogue --json").lines().into_iter().filter(|entry| entry["shipped"] == false).collect()
}

#[test]
fn a_pack_is_installed_played_updated_and_removed_and_its_record_still_plays() {
    let (author, player) = (with_folder(), Sandbox::new());
    author.ok("pack gift --out first.redoubt");
    author.write("gift/mission.toml", String::from_utf8_lossy(MANIFEST.1).replace("'1'", "'2'\nauthor = 'Someone'"));
    author.ok("pack gift --out second.redoubt");
    for (file, replaced) in [("first.redoubt", false), ("second.redoubt", true)] {
        player.write(file, author.read(file));
        assert_eq!(player.json(&format!("install {file}"))["replaced"], replaced);
    }
    let listed =
        json!({"kind": "mod", "name": "gift", "title": "Gift", "author": "Someone", "version": "2", "shipped": false});
    assert_eq!(own_entries(&player), [listed]);
    let by_name = player.json("run duel --mod GIFT --until 2 --out a.replay");
    assert_eq!(player.json("run duel --mod second.redoubt --until 2"), by_name);
    assert_eq!(author.json("run duel --mod gift --until 2"), by_name);

    player.refused("uninstall gif", r#"did you mean "gift"?"#);
    player.ok("uninstall gift");
    assert_eq!(own_entries(&player), [(); 0].map(|()| json!(null)));
    player.ok("verify a.replay");
    assert!(player.ok("log a.replay").out.contains("given"));
    assert_eq!(player.json("info a.replay")["mods"][0]["version"], "2");
}

#[test]
fn the_catalogue_has_every_kind_that_is_shipped() {
    let lines = Sandbox::new().ok("catalogue --json").lines();
    for (kind, name) in [("map", "duel"), ("mission", "ridge"), ("mod", "tank"), ("ai", "hard"), ("plan", "bunker")] {
        assert!(
            lines.iter().any(|line| line["kind"] == kind && line["name"] == name && line["title"].is_string()),
            "{name}"
        );
    }
}

#[test]
fn a_folder_zipped_by_windows_or_macos_installs_as_a_clean_one_does() {
    let sandbox = with_folder();
    sandbox.ok("pack gift --out clean.redoubt");
    let under =
        |prefix: &str, slash: &str| FILES.map(|(name, bytes)| (format!("{prefix}{name}").replace('/', slash), bytes));
    let litter = |names: &[&str]| Vec::from_iter(names.iter().map(|&name| (name.to_owned(), &b"\0\x05\x16\x07"[..])));
    let folders = |zip: &mut Zip| {
        ["gift", "gift/art"].into_iter().try_for_each(|it| zip.add_directory(it, SimpleFileOptions::default())).unwrap()
    };
    let of_macos = litter(&["__MACOSX/gift/._mission.toml", "__MACOSX/gift/art/._gun.ogg", "gift/.DS_Store"]);
    let of_windows = litter(&["gift\\art\\Thumbs.db", "gift\\desktop.ini"]);
    for (file, bytes) in [
        ("Archive.zip", zip_with(under("gift/", "/").into_iter().chain(of_macos), folders)),
        ("gift(1).ZIP", zip_with(under("gift/", "\\").into_iter().chain(of_windows), |_| ())),
        ("gift.zip", zip_with(under("", "/"), |_| ())),
        ("download", zip_with(under("./mods/gift/", "/").into_iter().chain(litter(&["README"])), |_| ())),
    ] {
        sandbox.write(file, bytes);
        sandbox.ok(&format!("install {file}"));
        assert!(sandbox.read("home/missions/gift.redoubt") == sandbox.read("clean.redoubt"), "{file}");
        sandbox.ok("uninstall gift");
    }
}

/// Zeros that say that they are a few bytes long.
fn lying_bomb() -> Vec<u8> {
    const SIZE: u32 = 200 << 20;
    let mut bytes = gift(&[("notes.txt", &vec![0; SIZE as usize])]);
    while let Some(place) = bytes.windows(4).position(|window| window == SIZE.to_le_bytes()) {
        bytes[place..place + 4].copy_from_slice(&9_u32.to_le_bytes());
    }
    bytes
}

/// A PNG's first bytes, with a true checksum.
fn png_head(side: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, side, side).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, b"x").unwrap();
    drop(writer);
    bytes
}

/// A WAV file of silence, a byte a sample.
fn wav(rate: u32, samples: u32) -> Vec<u8> {
    let [whole, rate, length] = [samples + 36, rate, samples].map(u32::to_le_bytes);
    let silence = vec![128; samples as usize];
    [&b"RIFF"[..], &whole, b"WAVEfmt \x10\0\0\0\x01\0\x01\0", &rate, &rate, b"\x01\0\x08\0data", &length, &silence]
        .concat()
}

#[test]
fn a_strangers_pack_is_refused_with_the_cause_and_installs_nothing() {
    let sandbox = Sandbox::new();
    let many = |count: usize, end: &str, bytes: &[u8]| {
        let files = (0..count).map(|number| (format!("art/{number}.{end}"), bytes));
        zip_with(files.chain([(MANIFEST.0.into(), MANIFEST.1)]), |_| ())
    };
    let link = |zip: &mut Zip| zip.add_symlink("art/a.png", "../../secret", SimpleFileOptions::default()).unwrap();
    let whole = gift(&FILES[1..]);
    let cases = [
        (gift(&[("../escape.lua", b"")]), "leads out of its folder"),
        (gift(&[("art\\..\\..\\escape.lua", b"")]), "leads out of its folder"),
        (gift(&[("/escape.lua", b"")]), "leads out of its folder"),
        (gift(&[("C:escape.lua", b"")]), "leads out of its folder"),
        (gift(&[("a\u{1b}[2J.lua", b"")]), "control character"),
        (gift(&[(&"a".repeat(300), b"")]), "limit of 240 bytes"),
        (zip_with([(MANIFEST.0.into(), MANIFEST.1)], link), "is a link"),
        (gift(&[("a.lua", b""), ("A.lua", b"")]), "but for letter case"),
        (gift(&[("notes.txt", &vec![0; 9 << 20])]), "limit of 8 MB a file"),
        (lying_bomb(), "\"notes.txt\" is"),
        (many(5, "txt", &vec![0; 7 << 20]), "unzipped, it is past the limit of 32 MB"),
        (many(2_000, "txt", b""), "limit of 2000 files"),
        (many(513, "png", PICTURE), "limit of 512 files"),
        (many(9, "png", &png_head(2_048)), "limit of 32 million pixels"),
        (many(4, "wav", &wav(8_000, 6_100_000)), "limit of 16 MB in all"),
        (gift(&[("art/a.png", &png_head(60_000))]), "60000 by 60000 pixels"),
        (gift(&[("art/a.png", &PICTURE[..PICTURE.len() / 2])]), "not a whole PNG"),
        (gift(&[("art/a.png", SOUND)]), "not a whole PNG"),
        (gift(&[("art/a.ogg", &SOUND[..200])]), "not a whole Ogg"),
        (gift(&[("art/a.wav", &wav(1, 100))]), "samples a second"),
        (gift(&[("mission.lua", b"if")]), "mission.lua:1:"),
        (zip_with([("mission.toml".into(), &b"requires = '99'\nlater = true"[..])], |_| ()), "needs Redoubt 99"),
        (zip_with([("duel/mission.toml".into(), MANIFEST.1)], |_| ()), "comes with the game"),
        (zip_with(["a", "b"].map(|it| (format!("{it}/mission.toml"), MANIFEST.1)), |_| ()), "pack each by itself"),
        (zip_with([("a.lua".into(), &b""[..])], |_| ()), "has no mission.toml"),
        (whole[..whole.len() - 30].to_vec(), "not a whole zip"),
        (vec![0; 33 << 20], "32 MB"),
    ];
    for (bytes, cause) in cases {
        sandbox.write("in/gift.redoubt", bytes);
        let ran = sandbox.run_capped(400, "install in/gift.redoubt").expect(2);
        assert!(ran.err.contains(cause) && !ran.err.contains('\u{1b}'), "{cause}: {}", ran.err);
        assert_eq!(sandbox.path("").read_dir().unwrap().count(), 1, "{cause}");
    }
}

#[test]
fn what_install_would_refuse_is_not_packed_and_no_folder_of_the_players_is_replaced() {
    let sandbox = with_folder();
    sandbox.write("home/missions/Gift/mission.toml", "");
    sandbox.refused("install gift", "is there already, and is left alone");
    sandbox.write("gift/art/gun.ogg", "noise");
    sandbox.refused("pack gift --out a.redoubt", "gun.ogg: it is not a whole Ogg");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(sandbox.path("home/missions/Gift/mission.toml"), sandbox.path("gift/a.toml"))
            .unwrap();
        sandbox.refused("pack gift --out a.redoubt", "is a link");
    }
    assert!(!sandbox.path("a.redoubt").exists());
}

#[test]
fn packing_warns_of_what_check_would_and_starters_do_not_clash() {
    let sandbox = Sandbox::new();
    for name in ["one", "2nd-Möd"] {
        sandbox.ok(&format!("new mod {name}"));
        assert_eq!(sandbox.ok(&format!("pack {name}")).err, "");
    }
    sandbox.write("blank/mission.toml", "addable = true\nauthor = ' '\nversion = ''");
    assert!(sandbox.ok("pack blank").out.starts_with("packed the mod blank into"));
    assert_eq!(sandbox.json("test 2nd-Möd.redoubt")["passed"], 1);
    let checked = sandbox.json("check --mod one.redoubt --mod 2nd-Möd --until 1");
    assert_eq!((&checked["warnings"], &checked["unpressed"]), (&json!([]), &json!(["one", "2nd-Möd"])));

    std::fs::remove_file(sandbox.path("one/art/beacon.png")).unwrap();
    sandbox.write("one/mission.lua", "function on_start() mission.strech(1, 2) end");
    let warnings = sandbox.ok("pack one").err;
    assert!(
        warnings.contains("has no art/beacon.png") && warnings.contains(r#""stretch"? (in the mod one)"#),
        "{warnings}"
    );
}
