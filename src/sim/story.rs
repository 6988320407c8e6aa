//! What a mission shows its players. It is battle state, so it is right after any seek.

use serde::{Deserialize, Serialize};

use super::{Id, Slot, Tick, Vec2, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Story {
    #[serde(skip_serializing_if = "is_default")]
    pub objectives: Vec<Objective>,
    #[serde(skip_serializing_if = "is_default")]
    pub message: Option<Message>,
    #[serde(skip_serializing_if = "is_default")]
    pub countdown: Option<Countdown>,
    #[serde(skip_serializing_if = "is_default")]
    pub hint: Option<Hint>,
    #[serde(skip_serializing_if = "is_default")]
    pub camera: Option<CameraMove>,
    /// The newest that is open.
    #[serde(skip_serializing_if = "is_default")]
    pub question: Option<Question>,
    /// The others that are open, oldest first. No two of them all are put to the same slot, or both to anyone.
    #[serde(skip_serializing_if = "is_default")]
    pub earlier_questions: Vec<Question>,
    /// The AI that the mission has put in a slot in place of the Setup's, or None to leave the slot idle.
    #[serde(skip_serializing_if = "is_default")]
    pub ais: Vec<(Slot, Option<String>)>,
    /// A sound of the battle's art, played round and round.
    #[serde(skip_serializing_if = "is_default")]
    pub music: Option<String>,
    /// People can only watch, answer or skip.
    #[serde(skip_serializing_if = "is_default")]
    pub cutscene: bool,
    /// What the next mission of a campaign is to get, as JSON.
    #[serde(skip_serializing_if = "is_default")]
    pub carry: Option<String>,
}

impl Story {
    /// Oldest first.
    pub fn questions(&self) -> impl Iterator<Item = &Question> {
        self.earlier_questions.iter().chain(&self.question)
    }

    /// Those that a slot may answer: its own, then the one that is put to anyone.
    pub fn questions_for(&self, slot: Slot) -> impl Iterator<Item = &Question> {
        [Some(slot), None].into_iter().filter_map(|asked| self.questions().find(|question| question.slot == asked))
    }

    /// The one that a slot's player sees: the first that it may answer, or else the newest.
    pub fn question_shown(&self, slot: Option<Slot>) -> Option<&Question> {
        slot.and_then(|slot| self.questions_for(slot).next()).or(self.question.as_ref())
    }

    pub(super) fn ask(&mut self, question: Question) {
        self.withdraw(|open| open.slot == question.slot);
        self.earlier_questions.extend(self.question.replace(question));
    }

    /// Closes the questions that are `chosen`, and returns them.
    pub(super) fn withdraw(&mut self, chosen: impl Fn(&Question) -> bool) -> Vec<Question> {
        self.earlier_questions.extend(self.question.take());
        let closed = self.earlier_questions.extract_if(.., |question| chosen(question)).collect();
        self.question = self.earlier_questions.pop();
        closed
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Objective {
    pub name: String,
    pub text: String,
    pub optional: bool,
    pub progress: Progress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    Open,
    Done,
    Failed,
}

/// A line of dialogue.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub speaker: Option<String>,
    /// A picture of the battle's art.
    #[serde(default, skip_serializing_if = "is_default")]
    pub portrait: Option<String>,
    pub text: String,
    /// Without an end, it stays until it is replaced.
    pub until: Option<Tick>,
}

/// A clock on the screen. The script decides what happens at zero.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Countdown {
    pub label: String,
    pub ends: Tick,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hint {
    pub target: HintTarget,
    pub text: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HintTarget {
    /// A material, device or order, by name, in the toolbar.
    Tool(String),
    Point(Vec2),
    /// A drag from one point to another.
    Drag(Vec2, Vec2),
    Thing(Id),
}

/// Asks the players' cameras to go somewhere, once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CameraMove {
    pub at: Vec2,
    /// Metres to fit across the screen.
    pub width: f32,
    pub tick: Tick,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub name: String,
    /// Who may answer; anyone, without one.
    pub slot: Option<Slot>,
    pub text: String,
    pub choices: Vec<String>,
}

/// Something that a script shows for a moment.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString, strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Effect {
    Flash,
    Smoke,
    Sparks,
    Ripple,
    Fireball,
    Lightning,
}
