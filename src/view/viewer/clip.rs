//! "Save clip": a stretch of the record as a record of its own, a GIF or an MP4.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use egui::{Context, Ui, vec2};

use super::widgets::{Segment, segments};
use crate::content;
use crate::record::{Library, Record, Time};
use crate::sim::time::clock;
use crate::sim::{TICKS_PER_SECOND, Tick};
use crate::view::film::{Angle, Film, Format, Size};
use crate::view::scene::Options;
use crate::view::ui::question::{self, Reply};
use crate::view::ui::{self, quiet};

const BEFORE_TICKS: Tick = 10 * TICKS_PER_SECOND;
const AFTER_TICKS: Tick = 3 * TICKS_PER_SECOND;
const KINDS: [(&str, Option<Format>, &str); 3] = [
    ("Replay", None, "A record of its own, in Replays. It can be inspected and played on from."),
    ("GIF", Some(Format::Gif), "640 × 360, silent, through the camera that you have now."),
    ("MP4", Some(Format::Mp4), MP4),
];
const MP4: &str = if cfg!(web) {
    "Only the desktop game makes these. Save a replay here, download it, and open it there."
} else {
    "1280 × 720, with sound, through the camera that you have now. It needs ffmpeg."
};

pub struct ClipDialog {
    name: String,
    times: [String; 2],
    kind: usize,
    objection: Option<String>,
}

/// What to write, checked, and where.
pub enum Clip {
    Record { path: PathBuf, from: Tick, to: Tick },
    Film { path: PathBuf, film: Film },
}

impl ClipDialog {
    /// It offers the seconds round `tick`.
    pub fn new(record: &Record, tick: Tick) -> Self {
        let ends = [tick.saturating_sub(BEFORE_TICKS), tick + AFTER_TICKS].map(|end| match end {
            end if end >= record.end() => "end".to_owned(),
            end if end - end % TICKS_PER_SECOND < record.start() => format!("t{}", record.start()),
            end => clock(end),
        });
        let name = format!("{} at {}", ui::one_line(&record.setup().mission.name, 30), clock(tick).replace(':', "."));
        Self { name, times: ends, kind: 0, objection: None }
    }

    pub fn show(&mut self, ctx: &Context, record: &Arc<Record>, angle: Angle) -> Reply<Clip> {
        let reply = question::ask(ctx, "Save a clip", 420.0, |ui| {
            let is_entered = question::line(ui, &mut self.name, "Name") | ui.horizontal(|ui| self.times(ui)).inner;
            let kinds: Vec<_> =
                KINDS.iter().zip(0..).map(|(kind, place)| Segment::new(kind.0, place == self.kind)).collect();
            self.kind = segments(ui, vec2(416.0 / 3.0, 26.0), &kinds).unwrap_or(self.kind);
            ui.label(quiet(KINDS[self.kind].2));
            question::objection(ui, self.objection.as_deref());
            question::buttons(ui, "Save", is_entered, |_| ())
        });
        match reply.map(|()| self.check(record, angle)) {
            Reply::Given(Ok(clip)) => Reply::Given(clip),
            Reply::Given(Err(error)) => {
                self.objection = Some(format!("{error:#}"));
                Reply::Waiting
            }
            Reply::Waiting => Reply::Waiting,
            Reply::Cancelled => Reply::Cancelled,
        }
    }

    fn times(&mut self, ui: &mut Ui) -> bool {
        ui.set_height(30.0);
        let fields = [("From", "Start"), ("to", "End")].into_iter().zip(&mut self.times);
        let entered = fields.filter_map(|((label, hint), time)| {
            ui.label(label);
            ui::entered(&ui::field(ui, time, hint, 80.0)).then_some(())
        });
        let is_entered = entered.count() > 0;
        ui.label(quiet("such as 1:30, m1-5 or end").small());
        is_entered
    }

    fn check(&self, record: &Arc<Record>, angle: Angle) -> Result<Clip> {
        let tick = |time: &String| time.parse::<Time>().with_context(|| format!("{time:?}"))?.within(record);
        let (from, to) = (tick(&self.times[0])?, tick(&self.times[1])?);
        ensure!(from < to, "a clip must end after it begins");
        let (label, format, _) = KINDS[self.kind];
        ensure!(!cfg!(web) || format != Some(Format::Mp4), "a browser cannot make an MP4");
        let mut path = Library::open()?.named_path(&self.name)?;
        if format.is_some() {
            let file = path.with_extension(label.to_lowercase());
            path = content::home()?.join("videos").join(file.file_name().unwrap_or_default());
        }
        ensure!(!path.exists(), "there is already something called {:?}; choose another name", self.name.trim());
        let Some(format) = format else { return Ok(Clip::Record { path, from, to }) };
        let (size, frames_a_second) = if format == Format::Gif { (Size(640, 360), 25) } else { (Size(1280, 720), 30) };
        let options = Options { shake: 1.0, ..Options::default() };
        let film = Film {
            record: record.clone(),
            format,
            from,
            to,
            size,
            frames_a_second,
            speed: 1.0,
            angle,
            hud: true,
            options,
            music: None,
        };
        film.check()?;
        Ok(Clip::Film { path, film })
    }
}
