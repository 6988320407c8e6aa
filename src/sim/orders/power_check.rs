//! Keeps out of the world whatever a keyframe's check would refuse: wild numbers and endless text.
//!
//! Every power and each of its fields is named here, so a new one does not compile until it has been thought about.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use crate::sim::geometry::{Rect, Vec2};
use crate::sim::map::FAR;
use crate::sim::{
    Countdown, Hint, HintTarget, Message, Objective, Outcome, Power, Question, Refusal, Resources, limits,
};

impl Power {
    pub(super) fn check(&self) -> Result<(), Refusal> {
        match self {
            Power::Decide(Outcome { winner: _, reason }) => short([reason]),
            Power::Objective(Objective { name, text, optional: _, progress: _ }) => short([name, text]),
            Power::Message(Some(Message { speaker, text, until: _ })) => short(speaker.iter().chain([text])),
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
            // It passes the check of any order.
            Power::Spawn { slot: _, order: _ } => Ok(()),
            // The name is one of the Setup's.
            Power::SetAi { slot: _, ai: _ } => Ok(()),
            // These store nothing that they are given.
            Power::Message(None) | Power::Countdown(None) | Power::Question(None) | Power::Hint(None) => Ok(()),
            Power::DropQuestions { name: _, slot: _ } => Ok(()),
            Power::DropObjective(_) | Power::Ignite(_) | Power::Destroy(_) => Ok(()),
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

fn near(points: impl IntoIterator<Item = Vec2>) -> Result<(), Refusal> {
    let reach = Rect::around(Vec2::ZERO, 4.0 * limits::MAP_REACH);
    Refusal::BadNumber.unless(points.into_iter().all(|point| reach.contains(point)))
}

fn short<'a>(texts: impl IntoIterator<Item = &'a String>) -> Result<(), Refusal> {
    Refusal::Full.unless(texts.into_iter().all(|text| text.len() <= limits::TEXT_BYTES))
}
