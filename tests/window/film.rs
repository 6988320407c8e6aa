//! `shot` and `video`, on a real display.

use std::fs::File;
use std::process::Command;

use crate::harness::Game;

const SHELLING: &str = r#"
function on_start()
  mission.volley { weapon = "mortar", from = { x = { 20, 21 }, y = { 9, 10 } }, at = { x = { 30, 31 }, y = { 3, 4 } } }
end"#;

fn recorded() -> Game {
    let game = Game::new();
    std::fs::write(game.home().join("shelling.lua"), SHELLING).unwrap();
    run(&game, "run duel --slot 1=idle --slot 2=idle --script shelling.lua --until 6 --out a.replay");
    game
}

fn run(game: &Game, arguments: &str) -> serde_json::Value {
    let output = game.output(&arguments.split(' ').chain(["--json"]).collect::<Vec<_>>());
    serde_json::from_str(output.lines().last().unwrap()).unwrap()
}

/// The RGB bytes of a 320x180 shot.
fn shot(game: &Game, arguments: &str) -> Vec<u8> {
    run(game, &format!("shot a.replay --size 320x180 --out a.png {arguments}"));
    let mut reader = png::Decoder::new(File::open(game.home().join("a.png")).unwrap()).read_info().unwrap();
    let mut pixels = vec![0; 320 * 180 * 3];
    assert_eq!(reader.next_frame(&mut pixels).unwrap().buffer_size(), pixels.len());
    pixels
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_shot_is_upright_repeats_exactly_and_has_its_hud_only_at_the_top() {
    let game = recorded();
    let (bare, with_hud) = (shot(&game, "--at 1 --no-hud"), shot(&game, "--at 1"));
    let [sky, sun] = [2, 92].map(|row| &bare[(row * 320 + 162) * 3..][..3]);
    assert!(sky[0] < 80 && sky[2] > sky[0] && sun[0] > 230, "{sky:?} {sun:?}");
    assert!(bare == shot(&game, "--at 1 --no-hud"));
    let half = bare.len() / 2;
    assert!(bare[..half] != with_hud[..half] && bare[half..] == with_hud[half..]);
    assert!(bare != shot(&game, "--at 1 --no-hud --camera 2"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_gif_lasts_as_long_as_its_stretch_of_battle_and_moves() {
    let game = recorded();
    let made = run(&game, "video a.replay --from 1 --to 3 --fps 6 --size 160x90 --camera follow --out a.gif");
    let frames = gif::Decoder::new(File::open(game.home().join("a.gif")).unwrap()).unwrap();
    let frames: Vec<_> = frames.into_iter().map(Result::unwrap).collect();
    assert_eq!((frames.len(), made["frames"].as_u64()), (13, Some(13)));
    assert_eq!(frames[..12].iter().map(|frame| frame.delay).sum::<u16>(), 200);
    assert!(frames.iter().all(|frame| frame.buffer.iter().any(|&index| Some(index) != frame.transparent)));
}

#[test]
#[ignore = "needs Xvfb and ffmpeg"]
fn an_mp4_is_h264_in_the_colours_that_it_is_tagged_with() {
    let game = recorded();
    run(&game, "video a.replay --from 1 --to 1.1 --size 320x180 --no-hud --palette dusk --out a.mp4");
    let tool = |line: &str| {
        let mut words = line.split(' ');
        let output = Command::new(words.next().unwrap()).args(words).current_dir(game.home()).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    let tags = "stream=codec_name,color_range,color_space,color_transfer,color_primaries";
    let tags = tool(&format!("ffprobe -v error -select_streams v -show_entries {tags} -of csv=p=0 a.mp4"));
    assert_eq!(String::from_utf8(tags).unwrap().trim(), "h264,tv,bt709,bt709,bt709");

    let drawn = shot(&game, "--at 1 --no-hud --palette dusk");
    let [right, wrong] = ["bt709", "bt601"].map(|matrix| {
        let filter = format!("scale=in_color_matrix={matrix}:flags=accurate_rnd+full_chroma_int,format=rgb24");
        let seen = tool(&format!("ffmpeg -v error -i a.mp4 -frames:v 1 -vf {filter} -f rawvideo -"));
        assert_eq!(seen.len(), drawn.len());
        seen.iter().zip(&drawn).map(|(seen, drawn)| u64::from(seen.abs_diff(*drawn))).sum::<u64>()
    });
    assert!(right < wrong, "read as BT.709 it is {right} from the picture, and as BT.601 only {wrong}");
}
