//! Chooses the sounds of a battle: which cue for which event, how loud, and from which side.

use std::collections::HashMap;
use std::time::Duration;

use glam::Vec2;

use super::Cue;
use super::mixer::Voice;
use crate::sim::{Cause, DeviceType, Event, EventKind, Rules, What, World};
use crate::view::camera::Camera;
use crate::view::scene::{ArtRandom, BlastLook, DeviceLook, MaterialLook, blast_look};

/// A strut creaks from this share of its breaking load.
const CREAK_STRESS: f32 = 0.6;

#[derive(Default)]
pub struct Listener {
    /// For each clip and cue, when it may next play, and how loud a voice must be to cut in before then.
    rests: HashMap<(Option<u64>, Option<Cue>), (Duration, f32)>,
}

impl Listener {
    /// The voices to start at `now`, on any steady clock.
    pub fn hear(&mut self, world: &World, events: &[Event], camera: &Camera, now: Duration) -> Vec<Voice> {
        let placed = |clip: Option<u64>, cue: Option<Cue>, at: Vec2, strength: f32| {
            let (gain, pan) = placement(camera, at);
            let variation = ArtRandom::new(now.as_micros() as u64 + cue.map_or(0, |cue| cue as u64)).spread(0.07);
            Voice { clip, cue, gain: gain * strength, pan, rate: 1.0 + variation }
        };
        let of_event = |event: &Event| {
            let clip = clip_for(world.rules(), event).and_then(|name| world.art().get(name)).map(|file| file.hash);
            let cue = cue_for(world.rules(), event);
            (clip.is_some() || cue.is_some()).then(|| match (event.kind, event.to) {
                (EventKind::Sound, None) => Voice { clip, cue, gain: event.amount.min(1.0), pan: 0.0, rate: 1.0 },
                (EventKind::Sound, Some(at)) => Voice { rate: 1.0, ..placed(clip, cue, at, event.amount.min(1.0)) },
                _ => placed(clip, cue, event.at, 1.0),
            })
        };
        let lasting = self.lasting(world, now).map(|(cue, at, strength)| placed(None, Some(cue), at, strength));
        let mut voices: Vec<Voice> = events.iter().filter_map(of_event).chain(lasting).collect();
        voices.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        voices.retain(|voice| self.admits(voice, now));
        voices
    }

    /// Copies of one sound close together only blur, so each rests after it plays, unless for a much louder one.
    fn admits(&mut self, voice: &Voice, now: Duration) -> bool {
        let (until, louder) = self.rests.entry((voice.clip, voice.cue)).or_default();
        let admitted = now >= *until || voice.gain > *louder;
        if admitted {
            let rest_milliseconds = match voice.cue {
                Some(Cue::Creak) => 900,
                Some(Cue::Fire) => 500,
                Some(Cue::Hammer | Cue::Built | Cue::HitShield) => 160,
                _ => 55,
            };
            (*until, *louder) = (now + Duration::from_millis(rest_milliseconds), voice.gain * 2.0);
        }
        admitted
    }

    /// Fire and strain, which go on without events. They are looked for only when one of them could play.
    fn lasting<'a>(&self, world: &'a World, now: Duration) -> impl Iterator<Item = (Cue, Vec2, f32)> + use<'a> {
        let due = [Cue::Fire, Cue::Creak]
            .map(|cue| self.rests.get(&(None, Some(cue))).is_none_or(|&(until, _)| now >= until));
        world.forts().iter().flat_map(move |fort| {
            fort.struts.iter().filter_map(move |strut| {
                // A structure that has come to rest is quiet, however loaded.
                let moving = fort.joints[strut.ends[0] as usize].velocity.length_squared() > 1e-4;
                let stress = if due[1] && moving { fort.stress(strut).abs() } else { 0.0 };
                match (due[0] && strut.is_burning(), stress > CREAK_STRESS) {
                    (true, _) => Some((Cue::Fire, fort.line(strut).from, 1.0)),
                    (_, true) => Some((Cue::Creak, fort.line(strut).from, stress.min(1.0))),
                    _ => None,
                }
            })
        })
    }
}

/// The gain and pan of a sound at `point`. It fades beyond the edge of the view, and as the view draws back.
fn placement(camera: &Camera, point: Vec2) -> (f32, f32) {
    let half = camera.viewport.size() / (2.0 * camera.scale);
    let offset = point - camera.centre;
    let outside = (offset.abs() - half).max(Vec2::ZERO).length();
    let closeness = (45.0 / half.x).sqrt().clamp(0.45, 1.0);
    (closeness / (1.0 + outside / 25.0), (0.6 * offset.x / half.x).clamp(-0.85, 0.85))
}

/// The name of the file that a script or the rules give an event.
fn clip_for<'a>(rules: &'a Rules, event: &'a Event) -> Option<&'a str> {
    let of_shot = || Some(&rules[event.blame?.weapon?].weapon.as_ref()?.shot_sound).filter(|name| !name.is_empty());
    let name = match (event.kind, event.what) {
        (EventKind::Sound, _) => event.name.as_ref()?,
        (EventKind::Fired, Some(What::Device(kind))) => &rules[kind].sound,
        (EventKind::Built, Some(What::Device(kind))) if rules[kind].weapon.is_none() => &rules[kind].sound,
        (EventKind::Hit, Some(What::Material(material))) => of_shot().unwrap_or(&rules[material].sound),
        (EventKind::Hit, _) => of_shot()?,
        _ => return None,
    };
    Some(name)
}

fn cue_for(rules: &Rules, event: &Event) -> Option<Cue> {
    let cause = event.blame.map(|blame| blame.cause);
    let (material, device) = match event.what {
        Some(What::Material(material)) => (Some(MaterialLook::named(&rules[material].look)), None),
        Some(What::Device(kind)) => (None, Some(&rules[kind])),
        None => (None, None),
    };
    let soft = |kind: &DeviceType| DeviceLook::named(&kind.look) == DeviceLook::Sandbags;
    let wooden = material.is_some_and(|look| !look.is_metal());
    Some(match event.kind {
        EventKind::Started | EventKind::Moved => Cue::Hammer,
        EventKind::Built => Cue::Built,
        EventKind::Sound => event.name.as_ref()?.parse().ok()?,
        // A script's shot left no gun.
        EventKind::Fired if event.id.is_none() => return None,
        EventKind::Fired => report(device?, event.amount)?,
        EventKind::Hit | EventKind::Reflected if cause == Some(Cause::Beam) => return None,
        EventKind::Hit if wooden => Cue::HitWood,
        EventKind::Hit if material.is_none() && device.is_none_or(soft) => Cue::HitEarth,
        EventKind::Hit => Cue::HitMetal,
        EventKind::Reflected | EventKind::ShieldDropped => Cue::HitShield,
        EventKind::Blast if device.is_some_and(|kind| kind.vital) => Cue::Meltdown,
        EventKind::Blast => match blast_look(rules, event)? {
            BlastLook::Fireball => Cue::Blast,
            BlastLook::Airburst => Cue::Burst,
            BlastLook::Smoke => Cue::Billow,
            BlastLook::Shock => Cue::Discharge,
        },
        EventKind::Intercepted => Cue::Burst,
        EventKind::StrutDestroyed | EventKind::DeviceDestroyed => match material {
            _ if cause == Some(Cause::Sold) => Cue::Sold,
            Some(MaterialLook::Rope) => Cue::RopeSnaps,
            _ if wooden => Cue::WoodBreaks,
            _ => Cue::MetalBreaks,
        },
        EventKind::Collapsed => Cue::Creak,
        EventKind::Ignited => Cue::Fire,
        _ => return None,
    })
}

/// The sound of a weapon's `round`th round.
fn report(weapon: &DeviceType, round: f32) -> Option<Cue> {
    Some(match DeviceLook::named(&weapon.look) {
        DeviceLook::Laser => return (round <= 1.0).then_some(Cue::Laser),
        DeviceLook::Sniper => Cue::Sniper,
        DeviceLook::Mortar => Cue::Mortar,
        DeviceLook::Flak => Cue::Flak,
        DeviceLook::Missiles => Cue::Missile,
        DeviceLook::Cannon => Cue::Cannon,
        DeviceLook::ChainShot => Cue::ChainShot,
        DeviceLook::Smoke => Cue::Smoke,
        DeviceLook::Bouncer => Cue::Bouncer,
        DeviceLook::Shock => Cue::Shock,
        DeviceLook::Gatling => Cue::Gatling,
        DeviceLook::Incendiary => Cue::Incendiary,
        DeviceLook::Cluster => Cue::Cluster,
        DeviceLook::Howitzer => Cue::Howitzer,
        DeviceLook::Harpoon => Cue::Harpoon,
        DeviceLook::Railgun => Cue::Railgun,
        DeviceLook::Interceptor => Cue::Interceptor,
        DeviceLook::Plasma => Cue::Plasma,
        _ => Cue::MachineGun,
    })
}
