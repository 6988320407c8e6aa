//! Tests of captured sound.

use std::time::Duration;

use glam::vec2;
use macroquad::math::Rect;
use strum::IntoEnumIterator;

use super::mixer::CEILING;
use super::synth::SAMPLE_RATE;
use super::track::Capture;
use super::*;
use crate::music::Accompanist;
use crate::view::scene::tests::crossfire::{crossfire, step};

const FRAMES_A_TICK: usize = SAMPLE_RATE as usize / 60;

fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}

fn level<'a>(samples: impl ExactSizeIterator<Item = &'a f32>) -> f32 {
    let count = samples.len() as f32;
    (samples.map(|sample| sample * sample).sum::<f32>() / count).sqrt()
}

#[test]
fn every_cue_is_audible_within_range_and_ends_without_a_click() {
    for cue in Cue::iter() {
        let samples = cue.samples();
        assert!(level(samples.iter()) > 0.008 && peak(&samples) <= 1.001, "{cue:?}");
        assert!(samples[0].abs() < 0.01 && peak(&samples[samples.len() - 20..]) < 0.01, "{cue:?}");
    }
}

#[test]
fn a_salvo_does_not_clip() {
    let Ok(mut mixer) = Mixer::<Capture>::open(());
    assert_eq!(peak(&mixer.capture(FRAMES_A_TICK)), 0.0);
    for _ in 0..40 {
        mixer.play(Voice { clip: None, cue: Some(Cue::Cannon), gain: 1.0, pan: -0.8, rate: 1.0 });
    }
    let loudest = peak(&mixer.capture(30 * FRAMES_A_TICK));
    assert!((0.8..=CEILING + 1e-4).contains(&loudest), "{loudest}");
}

#[test]
fn a_battle_is_heard_from_the_side_that_it_is_on() {
    let Ok(mut mixer) = Mixer::<Capture>::open(());
    let (mut world, mut listener, mut samples, mut heard) = (crossfire(), Listener::default(), Vec::new(), Vec::new());
    let camera = Camera::fit(vec2(20.0, 0.0), vec2(80.0, 30.0), Rect::new(0.0, 0.0, 1280.0, 720.0));
    for tick in 0..240 {
        let events = step(&mut world);
        for voice in listener.hear(&world, &events, &camera, Duration::from_secs(tick) / 60) {
            heard.push(voice.cue);
            mixer.play(voice);
        }
        samples.extend(mixer.capture(FRAMES_A_TICK));
    }
    let (left, right) = (level(samples.iter().step_by(2)), level(samples[1..].iter().step_by(2)));
    assert!(left > 0.03 && left > 1.3 * right && peak(&samples) <= CEILING + 1e-4, "{left} {right}");
    for cue in [
        Cue::MachineGun,
        Cue::Sniper,
        Cue::Mortar,
        Cue::Flak,
        Cue::Missile,
        Cue::Cannon,
        Cue::Laser,
        Cue::Blast,
        Cue::WoodBreaks,
    ] {
        assert!(heard.contains(&Some(cue)), "{cue:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_device_is_an_error_not_a_panic() {
    let error = Mixer::<Device>::open(Some(c"no_such_device")).err().unwrap().to_string();
    assert!(error.contains("no sound device") || error.contains("not installed"), "{error}");
}

#[test]
fn every_sound_that_a_script_may_name_is_a_cue() {
    for name in crate::script::api::SOUNDS {
        assert!(name.parse::<Cue>().is_ok(), "{name}");
    }
}

#[test]
fn a_mods_sound_takes_the_place_of_a_cue_unless_it_is_broken_and_its_music_goes_round() {
    use crate::sim::{Giver, Power};
    let request = crate::content::Request { scripts: vec!["tank".into()], ..crate::content::Request::new("duel", 1) };
    let mut setup = crate::battle::prepare(&request).unwrap();
    let noise = crate::content::art::file(std::sync::Arc::new(*b"OggS"));
    std::sync::Arc::make_mut(&mut setup.art).insert("tank/broken.ogg".into(), noise);
    let mut world = setup.world().unwrap();
    let open = |world: &World| {
        let Ok(mut mixer) = Mixer::<Capture>::open(());
        mixer.clips.follow(world.art(), true);
        mixer
    };
    let heard = |name: &str| {
        let (mut mixer, clip) = (open(&world), world.art().get(name).map(|file| file.hash));
        mixer.play(Voice { clip, cue: Some(Cue::Cannon), gain: 0.5, pan: 0.0, rate: 1.0 });
        mixer.capture(20 * FRAMES_A_TICK)
    };
    let [own, broken, cue] = ["tank/gun.ogg", "tank/broken.ogg", ""].map(heard);
    assert!(peak(&own) > 0.05 && own != cue && broken == cue);

    let mut mixer = open(&world);
    let mut level_after = |music: Option<&str>, seconds: usize| {
        world.wield(Giver::Mission(0), Power::Music(music.map(String::from))).unwrap();
        mixer.follow_music(&world, 1.0);
        mixer.capture(seconds * 60 * FRAMES_A_TICK);
        peak(&mixer.capture(120 * FRAMES_A_TICK))
    };
    assert!(level_after(Some("tank/gun.ogg"), 10) > 0.05);
    assert_eq!(level_after(None, 1), 0.0);
}

#[test]
fn a_performance_sounds_and_goes_on_only_while_it_is_kept_up() {
    let Ok(mut mixer) = Mixer::<Capture>::open(());
    let style = Arc::new(MusicStyle::open("chiptune").unwrap());
    let performance = mixer.band.start(style.clone(), 0.0);
    performance.add(&Accompanist::new(1, style).unwrap().hear(&crossfire(), &[], 0.0));
    let mut play = |is_kept_up| {
        if is_kept_up {
            performance.keep_up(1.0);
        }
        mixer.band.end_frame();
        let samples = mixer.capture(SAMPLE_RATE as usize / 2);
        (peak(&samples[samples.len() - 2000..]), performance.seconds())
    };
    assert_eq!(play(false), (0.0, 0.0));
    let (loudest, seconds) = play(true);
    assert!(loudest > 0.02 && (seconds - 0.5).abs() < 0.01, "{loudest} {seconds}");
    let faded = play(false);
    assert!(faded.0 == 0.0 && faded.1 < 0.8 && play(false) == faded, "{faded:?}");
}
