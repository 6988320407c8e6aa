//! Keeps out of the world whatever a keyframe's check would refuse: wild numbers and endless text.
//!
//! Every power and each of its fields is named here, so a new one does not compile until it has been thought about.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::ops::RangeInclusive;

use crate::sim::geometry::{Rect, Vec2};
use crate::sim::map::FAR;
use crate::sim::{
    Countdown, Hint, HintTarget, Launch, Message, Objective, Outcome, Power, Question, Refusal, Resources, limits,
};

const SECONDS: RangeInclusive<f32> = 0.0..=86_400.0;

impl Power {
    pub(super) fn check(&self) -> Result<(), Refusal> {
        match self {
            Power::Decide(Outcome { winner: _, reason }) => short([reason]),
            Power::Objective(Objective { name, text, optional: _, progress: _ }) => short([name, text]),
            Power::Message(Some(Message { speaker, portrait, text, until: _ })) => {
                short(speaker.iter().chain(portrait).chain([text]))
            }
            Power::Countdown(Some(Countdown { label, ends: _ })) => short([label]),
            Power::Question(Some(question)) | Power::AddQuestion(question) => {
                let Question { name, slot: _, text, choices } = question;
                Refusal::BadNumber.unless((1..=9).contains(&choices.len()))?;
                short(choices.iter().chain([name, text]))
            }
            Power::Hint(Some(Hint { target, text })) => check_target(target).and(short(text)),
            &Power::Camera { at, width } => near([at, Vec2::new(width, 1.0 / width)]),
            Power::Lock { slot: _, tool, locked: _ } => short([tool]),
            Power::Name { device: _, name } => short([name]),
            &Power::Give { slot: _, resources: Resources { metal, energy } } => near([Vec2::new(metal, energy) / FAR]),
            &Power::Move { device: _, to } => near([to]),
            &Power::Prebuild { slot: _, plan: _, origin } => near(origin),
            Power::Volley { weapon: _, from, at, count: _, by: _ } => near([from.min, from.max, at.min, at.max]),
            &Power::Damage { piece: _, amount } => near([Vec2::splat(amount / FAR)]),
            &Power::Heal { piece: _, amount } | &Power::DamageShot { shot: _, amount } => within(amount, 0.0..=1e9),
            &Power::Disable { device: _, seconds } => within(seconds, SECONDS),
            &Power::Launch(Launch { weapon: _, from, velocity, by: _, source: _, target }) => {
                near([from, velocity].into_iter().chain(target))
            }
            &Power::Steer { shot: _, velocity } => near([velocity]),
            Power::Explode { at, burst, by: _, source: _ } => {
                Refusal::BadNumber.unless(burst.is_in_range() && burst.radius > 0.0).and(near([*at]))
            }
            Power::Push(pushes) => near(pushes.iter().map(|&(_, impulse)| impulse / FAR)),
            &Power::Thrust { device: _, force } => near([force / FAR]),
            &Power::Stretch { strut: _, length, seconds } => within(length, 0.2..=50.0).and(within(seconds, SECONDS)),
            Power::Modify(modifier) => modifier.check(),
            Power::Button(button) => button.check(),
            Power::Show(drawing) => drawing.check(),
            Power::Sound { name, at, volume } => short([name]).and(near(*at)).and(within(*volume, 0.0..=1.0)),
            &Power::Effect { effect: _, at, to, size } => {
                near(to.into_iter().chain([at])).and(within(size, 0.1..=20.0))
            }
            Power::Music(music) => short(music),
            Power::Rename { slot: _, name } => {
                Refusal::Full.unless(name.as_ref().is_none_or(|name| name.len() <= limits::NAME_BYTES))
            }
            Power::Carry(json) => Refusal::Full.unless(json.as_ref().is_none_or(|it| it.len() <= limits::CARRY_BYTES)),
            // It is checked with the rest of the map.
            Power::Ground(_) => Ok(()),
            // It passes the check of any order.
            Power::Spawn { slot: _, order: _ } => Ok(()),
            // The name is one of the Setup's.
            Power::SetAi { slot: _, ai: _ } => Ok(()),
            // These store nothing that they are given.
            Power::Message(None) | Power::Countdown(None) | Power::Question(None) | Power::Hint(None) => Ok(()),
            Power::DropQuestions { name: _, slot: _ } => Ok(()),
            Power::DropObjective(_) | Power::Ignite(_) | Power::Destroy(_) => Ok(()),
            Power::DropShot(_) | Power::Uproot(_) | Power::Cutscene(_) => Ok(()),
            Power::DropModifiers(_) | Power::DropButtons(_) | Power::DropDrawings(_) => Ok(()),
        }
    }
}

fn check_target(target: &HintTarget) -> Result<(), Refusal> {
    match target {
        HintTarget::Tool(tool) => short([tool]),
        &HintTarget::Point(point) => near([point]),
        &HintTarget::Drag(from, to) => near([from, to]),
        HintTarget::Thing(_) => Ok(()),
    }
}

fn within(number: f32, range: RangeInclusive<f32>) -> Result<(), Refusal> {
    Refusal::BadNumber.unless(range.contains(&number))
}

pub(in crate::sim) fn near(points: impl IntoIterator<Item = Vec2>) -> Result<(), Refusal> {
    let reach = Rect::around(Vec2::ZERO, 4.0 * limits::MAP_REACH);
    Refusal::BadNumber.unless(points.into_iter().all(|point| reach.contains(point)))
}

pub(in crate::sim) fn short<'a>(texts: impl IntoIterator<Item = &'a String>) -> Result<(), Refusal> {
    Refusal::Full.unless(texts.into_iter().all(|text| text.len() <= limits::TEXT_BYTES))
}
