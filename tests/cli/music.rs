//! `redoubt music`, with its files read by other programs.

use crate::sandbox::Sandbox;

const CHIPTUNE: &str = include_str!("../../scripts/music/chiptune.toml");

fn with_golden(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.replay", std::fs::read(format!("{}/replays/{name}.replay", env!("CARGO_MANIFEST_DIR"))).unwrap());
    sandbox
}

fn music(sandbox: &Sandbox, arguments: &str, out: &str) -> Vec<u8> {
    sandbox.ok(&format!("music {arguments} --out {out}"));
    sandbox.read(out)
}

#[test]
fn a_record_always_gives_one_piece_as_does_its_share_code_and_another_record_another() {
    let sandbox = Sandbox::new();
    sandbox.ok("run duel --seed 1 --until 7 --out a.replay");
    sandbox.ok("run duel --seed 1 --slot 2=idle --until 7 --out other.replay");
    sandbox.write("code.txt", sandbox.ok("share a.replay").out);
    sandbox.ok("import code.txt --out shared.replay");
    let wav = music(&sandbox, "a.replay", "a.wav");
    assert!(wav == music(&sandbox, "shared.replay", "a.wav"));
    let midi = music(&sandbox, "a.replay", "a.mid");
    assert!(midi == music(&sandbox, "a.replay --style CHIPTUNE", "b.MIDI"));
    assert!(
        midi != music(&sandbox, "other.replay", "b.mid") && midi != music(&sandbox, "a.replay --style techno", "b.mid")
    );
    let facts = sandbox.json("music a.replay --out a.mid");
    assert!((wav.len() as f64 / 4.0 / 44_100.0 - facts["seconds"].as_f64().unwrap()).abs() < 0.01, "{facts}");
}

#[test]
#[ignore = "plays three hours twice"]
fn music_of_three_hours_takes_four_minutes_and_little_memory() {
    let sandbox = Sandbox::new();
    sandbox.ok("run duel --slot 1=idle --slot 2=idle --until 10800 --out a.replay");
    let facts = &sandbox.run_capped(200, "music a.replay --out a.wav --json").expect(0).lines()[0];
    assert!((200.0..=240.0).contains(&facts["seconds"].as_f64().unwrap()), "{facts}");
}

#[test]
fn a_mod_adds_a_style_and_a_mistake_in_it_is_named_by_each_command() {
    let sandbox = Sandbox::new();
    sandbox.ok("run duel --until 1 --out a.replay");
    sandbox.ok("new mod mine");
    let slow = CHIPTUNE.replace("tempo = 132", "tempo = 90");
    sandbox.write("mine/music/Dirge.toml", format!("\u{feff}{}", slow.replace('\n', "\r\n")));
    sandbox.refused("music a.replay --style dirge --out a.mid", "chiptune");
    sandbox.ok("install mine");
    assert_eq!(sandbox.json("music a.replay --style dirge --out a.mid")["tempo"], 90);

    let mistakes = [
        ("tempo = 132", "tempo = 0", "Dirge.toml:3: tempo: must be from 60 to 180"),
        ("room = 0.3", "room = nan", "room: must be from 0 to 1"),
        ("octave = 5, decay", "octav = 5, decay", "octav"),
        ("wave = \"square\"", "wave = \"kazoo\"", "kazoo"),
        ("\"1358535813585853\"", "\"1358\"", "groove[2].bars[5]: write 16"),
        ("hertz = 90, ", "", "heavy_gun: is a drum"),
        ("attack = 0.02", "attack = 0", "chords.attack"),
    ];
    for (right, wrong, cause) in mistakes {
        sandbox.write("mine/music/Dirge.toml", CHIPTUNE.replacen(right, wrong, 1));
        sandbox.refused("music a.replay --style mine/music/Dirge.toml --out b.mid", cause);
    }
    sandbox.refused("pack mine --out mine.redoubt", "chords.attack");
    assert!(!sandbox.path("b.mid").exists());
}

#[test]
fn an_output_of_another_sort_is_refused_and_left_alone() {
    let sandbox = with_golden("v1-draw");
    sandbox.refused("music a.replay --out a.mp3", "must end in .wav or .mid");
    sandbox.write("notes.wav", "my notes, misnamed");
    sandbox.refused("music a.replay --out notes.wav", "is not a WAV file");
    assert_eq!(sandbox.read("notes.wav"), b"my notes, misnamed");
}

#[test]
#[ignore = "needs ffmpeg and midicsv"]
fn music_is_loud_enough_for_ffmpeg_and_on_the_grid_for_midicsv() {
    let sandbox = with_golden("duel");
    sandbox.ok("run duel --slot 1=idle --slot 2=idle --until 0 --out empty.replay");
    let read = |program: &str, arguments: &str| {
        let output = sandbox.program(program).args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    for style in ["chiptune", "techno", "ambient"] {
        for record in ["a.replay", "empty.replay"] {
            sandbox.ok(&format!("music {record} --style {style} --out a.wav"));
            let report = read("ffmpeg", "-nostats -i a.wav -af ebur128=peak=true -f null -");
            let figure =
                |name| report.rsplit(name).next().unwrap().split_whitespace().next().unwrap().parse::<f32>().unwrap();
            let (loudness, peak) = (figure(" I:"), figure("Peak:"));
            assert!(
                report.contains("pcm_s16le") && (-18.0..=-14.0).contains(&loudness) && peak < -1.0,
                "{loudness} {peak}"
            );

            let facts = sandbox.json(&format!("music {record} --style {style} --out a.mid"));
            let table = read("midicsv", "a.mid");
            let times = |sort| {
                Vec::from_iter(table.lines().filter(|line| line.contains(sort)).map(|line| line.split(", ").nth(1)))
            };
            let (starts, ends) = (times("Note_on_c"), times("Note_off_c"));
            assert!(
                table.lines().next().unwrap().ends_with(", 480")
                    && facts["notes"] == starts.len()
                    && ends.len() == starts.len()
            );
            assert!(starts.iter().chain(&ends).all(|time| time.unwrap().parse::<u32>().unwrap() % 120 == 0));
        }
    }
}
