//! A record in memory, whether read from a file or still growing. A clone shares its keyframes, so it is cheap.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::encoder::{Encoder, Style};
use super::entry::{CameraSample, Entry};
use super::limits::Limits;
use super::{
    Camera, Chat, FILE_KIND, Flaw, Highlight, Input, Mark, StampedOrder, Standpoint, StoredKeyframe, WorldHash, moment,
};
use crate::content::Setup;
use crate::files::{self, Claim};
use crate::sim::{Outcome, Tick};

#[derive(Clone, Default)]
pub struct Record {
    pub(super) header: Header,
    /// The first is an anchor. Never empty, once built.
    pub(super) keyframes: Vec<StoredKeyframe>,
    pub(super) inputs: Vec<Input>,
    pub(super) hashes: Vec<WorldHash>,
    pub(super) marks: Vec<Mark>,
    pub(super) chat: Vec<Chat>,
    pub(super) camera: Vec<CameraSample>,
    pub(super) highlights: Vec<Highlight>,
    pub(super) end: Tick,
    pub(super) outcome: Option<Outcome>,
    /// The full hash after the last input.
    pub(super) final_hash: Option<u64>,
    /// When it was last played, in milliseconds since 1970.
    pub(super) date_ms: i64,
    pub(super) picture: Bytes,
    pub(super) standpoint: Option<Standpoint>,
    pub(super) is_compact: bool,
    pub(super) file_flaws: Vec<Flaw>,
    pub(super) bytes_by_kind: Vec<(&'static str, u64)>,
    pub(super) limits: Limits,
    pub(super) on_seek: Option<OnSeek>,
}

/// Told how many ticks of a seek have been played, and of how many.
pub(super) type OnSeek = Arc<dyn Fn(Tick, Tick) + Send + Sync>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Header {
    pub build: String,
    /// When the recording began, in milliseconds since 1970.
    pub date_ms: i64,
    /// Tells apart recordings that began at once. A continued battle keeps this and the date.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<u32>,
    /// It went on from a record in which the mission had been won already.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub after_win: bool,
}

/// This game's release, and its commit where that is known.
pub fn build() -> String {
    let commit = option_env!("REDOUBT_COMMIT").map(|commit| format!("+{commit}"));
    format!("{}{}", env!("CARGO_PKG_VERSION"), commit.unwrap_or_default())
}

pub(super) fn now_ms() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

impl Record {
    pub(super) fn new(anchor: StoredKeyframe, limits: Limits) -> Self {
        let id = Some(RandomState::new().hash_one(()) as u32);
        let header = Header { build: build(), date_ms: now_ms(), id, after_win: false };
        let mut record = Self { date_ms: header.date_ms, header, limits, ..Self::default() };
        record.push(Entry::Keyframe(anchor));
        record
    }

    /// Whether a file is meant for one, by its name or its first bytes.
    pub fn is_at(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("replay")) || FILE_KIND.is_at(path)
    }

    /// Has every long seek in this record report its progress, whatever the seek is for.
    pub fn watch_seeks(self, on_seek: impl Fn(Tick, Tick) + Send + Sync + 'static) -> Self {
        Self { on_seek: Some(Arc::new(on_seek)), ..self }
    }

    /// Tick 0, but for a clip or a late join.
    pub fn start(&self) -> Tick {
        self.keyframes[0].tick
    }

    pub fn end(&self) -> Tick {
        self.end
    }

    /// `None` makes this a save.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// The Setup at the start. Players and scripts may change later, at an anchor.
    pub fn setup(&self) -> &Arc<Setup> {
        self.keyframes[0].setup()
    }

    /// The release that began the recording.
    pub fn build(&self) -> &str {
        &self.header.build
    }

    /// Whether the mission's team has won, here or in a record that this one went on from.
    pub(super) fn holds_a_win(&self) -> bool {
        self.header.after_win || self.outcome.as_ref().is_some_and(|it| it.winner == Some(self.setup().mission.team))
    }

    /// Whether it went on from a record in which the mission had been won already.
    pub fn is_after_a_win(&self) -> bool {
        self.header.after_win
    }

    /// The battle on arriving at certain ticks, in order.
    pub fn keyframes(&self) -> &[StoredKeyframe] {
        &self.keyframes
    }

    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    pub fn orders(&self) -> impl Iterator<Item = &StampedOrder> {
        self.inputs.iter().filter_map(|input| if let Input::Order(order) = input { Some(order) } else { None })
    }

    /// Every anchor in order, whether it stands for a step or comes among a tick's orders.
    pub fn anchors(&self) -> Vec<&StoredKeyframe> {
        let between =
            self.inputs.iter().filter_map(|input| if let Input::Anchor(at) = input { Some(at) } else { None });
        let mut anchors: Vec<_> = self.keyframes.iter().filter(|at| at.anchor.is_some()).chain(between).collect();
        anchors.sort_by_key(|anchor| anchor.tick);
        anchors
    }

    pub fn hashes(&self) -> &[WorldHash] {
        &self.hashes
    }

    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    #[cfg(test)]
    pub fn chat(&self) -> &[Chat] {
        &self.chat
    }

    pub fn highlights(&self) -> &[Highlight] {
        &self.highlights
    }

    /// What the player saw at `tick`, which may fall between two. `None` for a battle played headless.
    pub fn camera_at(&self, tick: f32) -> Option<Camera> {
        let index = self.camera.partition_point(|sample| sample.tick as f32 <= tick);
        let before = self.camera.get(index.saturating_sub(1))?;
        Some(before.towards(self.camera.get(index).unwrap_or(before), tick))
    }

    /// How the file's bytes were spent; empty for a record that was not read from one.
    pub fn bytes_by_kind(&self) -> &[(&'static str, u64)] {
        &self.bytes_by_kind
    }

    /// All that keeps this record from being whole, to be shown as warnings.
    pub fn flaws(&self) -> Vec<Flaw> {
        let lost = self.keyframes.iter().filter_map(|at| Some(Flaw::Lost { from: at.lost_from()?, to: Some(at.tick) }));
        self.file_flaws.iter().cloned().chain(lost).collect()
    }

    /// Refuses a tick that cannot be shown.
    pub fn check_covers(&self, tick: Tick) -> Result<()> {
        ensure!(
            (self.start()..=self.end).contains(&tick),
            "{} is outside the record, which runs from {} to {}",
            moment(tick),
            moment(self.start()),
            moment(self.end)
        );
        match self.gap_at(tick) {
            Some(next) => bail!("{} is lost from the record, which picks up at {}", moment(tick), moment(next.tick)),
            None => Ok(()),
        }
    }

    /// The anchor that ends the lost stretch which `tick` falls in.
    pub(super) fn gap_at(&self, tick: Tick) -> Option<&StoredKeyframe> {
        self.keyframe_after(tick).filter(|next| next.lost_from().is_some_and(|from| from < tick))
    }

    pub(super) fn keyframe_after(&self, tick: Tick) -> Option<&StoredKeyframe> {
        self.keyframes.get(self.keyframes.partition_point(|keyframe| keyframe.tick <= tick))
    }

    /// Adds a mark, in place of any on the same tick.
    pub fn add_mark(&mut self, mark: Mark) {
        match self.marks.binary_search_by_key(&mark.tick, |other| other.tick) {
            Ok(index) => self.marks[index] = mark,
            Err(index) => self.marks.insert(index, mark),
        }
    }

    pub fn release_mark(&mut self, tick: Tick) {
        self.marks.retain(|mark| mark.tick != tick);
    }

    pub(super) fn push(&mut self, entry: Entry) {
        if matches!(entry, Entry::Keyframe(_) | Entry::Hash(_) | Entry::Input(_)) {
            self.end = self.end.max(entry.tick());
        }
        match entry {
            Entry::Keyframe(stored) => self.keyframes.push(stored),
            Entry::Hash(world_hash) => self.hashes.push(world_hash),
            Entry::Input(input) => self.inputs.push(input),
            Entry::Mark(mark) => self.add_mark(mark),
            Entry::Chat(chat) => self.chat.push(chat),
            Entry::Camera(sample) => self.camera.push(sample),
            Entry::Highlight(highlight) => self.highlights.push(highlight),
        }
    }

    /// Everything, in the order in which a file holds it.
    pub(super) fn entries(&self) -> impl Iterator<Item = Entry> {
        let lists: [Box<dyn Iterator<Item = Entry>>; _] = [
            Box::new(self.keyframes.iter().cloned().map(Entry::Keyframe)),
            Box::new(self.hashes.iter().copied().map(Entry::Hash)),
            Box::new(self.inputs.iter().cloned().map(Entry::Input)),
            Box::new(self.marks.iter().cloned().map(Entry::Mark)),
            Box::new(self.chat.iter().cloned().map(Entry::Chat)),
            Box::new(self.camera.iter().copied().map(Entry::Camera)),
            Box::new(self.highlights.iter().cloned().map(Entry::Highlight)),
        ];
        let mut lists = lists.map(Iterator::peekable);
        // Of equal ticks the first is taken, so the order above holds within a tick.
        std::iter::from_fn(move || {
            let heads = lists.iter_mut().filter_map(|list| Some((list.peek()?.tick(), list)));
            heads.min_by_key(|(tick, _)| *tick)?.1.next()
        })
    }

    /// A new record, dated now, of the entries that `keep` accepts. The caller sees that it begins with an anchor.
    pub(super) fn filtered(&self, keep: impl FnMut(&Entry) -> bool) -> Self {
        let mut record =
            Self { header: self.header.clone(), date_ms: now_ms(), limits: self.limits, ..Self::default() };
        for entry in self.entries().filter(keep) {
            record.push(entry);
        }
        record
    }

    /// The whole file, whether or not it is within the limits.
    #[cfg(test)]
    pub fn to_bytes(&self) -> Vec<u8> {
        Encoder::whole(self, Style::File).take_bytes()
    }

    /// Writes the file whole, or leaves what was at `path`. It replaces only a record that no game is writing.
    pub fn write(&self, path: &Path) -> Result<()> {
        self.write_to(Claim::new(path, FILE_KIND)?)
    }

    /// Refuses a record that would not open.
    pub fn write_to(&self, mut claim: Claim) -> Result<()> {
        let mut hand_on = |encoder: &mut Encoder| {
            encoder.check().with_context(|| files::cannot_write(claim.path()))?;
            claim.append(&encoder.take_bytes())
        };
        let mut encoder = Encoder::new(self, Style::File);
        encoder.push_all(self, &mut hand_on)?;
        encoder.close(self);
        hand_on(&mut encoder)?;
        claim.publish().map(drop)
    }
}
