//! `redoubt shot` and `redoubt video`: pictures of a record.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::Verdict;
use super::arguments::{FileArg, Opened, SpanArgs};
use super::{music, output};
use crate::content::music_style::MusicStyle;
use crate::record::Time;
use crate::sim::Tick;
use crate::sim::time::{clock, ticks};
use crate::view::display;
use crate::view::film::{Angle, Film, Format, Size};
use crate::view::scene::{Options, Palette};

const GIF_SECONDS: f32 = 10.0;

/// What the two commands share.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct Look {
    /// all, follow, recorded, a slot's number, or X,Y,WIDTH in metres
    #[arg(long, value_name = "VIEW", default_value = "all", allow_hyphen_values = true)]
    camera: Angle,
    /// Leave out the clock and the teams' reactors
    #[arg(long)]
    no_hud: bool,
    /// Colour each strut by its load
    #[arg(long)]
    stress: bool,
    /// In place of the map's own
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = palette_parser())]
    palette: Option<&'static Palette>,
    #[command(flatten)]
    format: output::Format,
}

fn palette_parser() -> impl TypedValueParser<Value = &'static Palette> {
    PossibleValuesParser::new(Palette::ALL.map(|palette| palette.name)).map(|name| Palette::named(&name.to_lowercase()))
}

/// Draw one moment of a record as a PNG. It needs a display; Xvfb will do
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt shot latest --at 4:30 --out battle.png
  xvfb-run -a redoubt shot a.replay --at m1 --camera 2 --size 1920x1080 --no-hud --out fort.png")]
pub struct Shot {
    #[command(flatten)]
    file: FileArg,
    /// 90 (seconds), 1:30, t5400 (a tick), m1 or m1-5 (a mark, less seconds), or end
    #[arg(long, value_name = "TIME", default_value = "end")]
    at: Time,
    /// The .png file to write
    #[arg(long, value_name = "PNG")]
    out: PathBuf,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1600x900")]
    size: Size,
    #[command(flatten)]
    look: Look,
}

impl Shot {
    pub fn run(self) -> Result<Verdict> {
        ensure!(Format::of(&self.out) == Some(Format::Png), "{}: --out must end in .png", self.out.display());
        let opened = self.file.open()?;
        let tick = opened.about(self.at.within(&opened.record))?;
        let film = self.look.film(&opened, Format::Png, (tick, tick), self.size);
        self.look.make(&opened, film, self.out)
    }
}

/// Film a record as a GIF, or as an MP4 with sound through ffmpeg. It needs a display; Xvfb will do
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt video latest --out ending.gif
  xvfb-run -a redoubt video a.replay --from m1-5 --to m1 --speed 0.5 --camera follow --out hit.mp4")]
pub struct Video {
    #[command(flatten)]
    file: FileArg,
    /// The .gif or .mp4 file to write
    #[arg(long, value_name = "GIF|MP4")]
    out: PathBuf,
    /// 90 (seconds), 1:30, t5400 (a tick), m1 or m1-5 (a mark, less seconds) [default: the start; for a GIF, 10 s before --to]
    #[arg(long, value_name = "TIME")]
    from: Option<Time>,
    /// [default: the end; for a GIF, 10 s after --from]
    #[arg(long, value_name = "TIME")]
    to: Option<Time>,
    /// In pixels [default: 800x450 for a GIF, 1280x720 for an MP4]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Frames a second [default: 25 for a GIF, 30 for an MP4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=120))]
    fps: Option<u16>,
    /// From 0.05, slow motion, to 100
    #[arg(long, value_name = "X", default_value = "1", value_parser = parse_speed)]
    speed: f32,
    /// For an MP4: the battle's music as its sound, at the speed that keeps time with it [default: chiptune]
    #[arg(long, value_name = "STYLE", num_args = 0..=1, default_missing_value = MusicStyle::USUAL, conflicts_with = "speed")]
    music: Option<String>,
    #[command(flatten)]
    look: Look,
}

fn parse_speed(text: &str) -> Result<f32> {
    text.trim()
        .parse()
        .ok()
        .filter(|speed| (0.05..=100.0).contains(speed))
        .context("a speed is a number from 0.05 to 100")
}

impl Video {
    pub fn run(self) -> Result<Verdict> {
        let format = Format::of(&self.out).filter(|&format| format != Format::Png);
        let format = format.with_context(|| format!("{}: --out must end in .gif or .mp4", self.out.display()))?;
        ensure!(self.music.is_none() || format == Format::Mp4, "a GIF has no sound; for --music, write an .mp4");
        let style = self.music.as_deref().map(MusicStyle::open).transpose()?;
        let opened = self.file.open()?;
        let (from, to) = opened.about(SpanArgs { from: self.from, to: self.to }.within(&opened.record))?;
        let usual = if format == Format::Gif { ticks(GIF_SECONDS * self.speed) } else { Tick::MAX };
        let span = match (self.from, self.to) {
            (None, _) => (from.max(to.saturating_sub(usual)), to),
            (Some(_), None) => (from, to.min(from.saturating_add(usual))),
            (Some(_), Some(_)) => (from, to),
        };
        let (size, fps) = if format == Format::Gif { (Size(800, 450), 25) } else { (Size(1280, 720), 30) };
        let film = self.look.film(&opened, format, span, self.size.unwrap_or(size));
        let mut film = Film { frames_a_second: self.fps.unwrap_or(fps), speed: self.speed, ..film };
        if let Some(style) = style {
            film = film.set_to(music::compose(&opened, style)?);
        }
        self.look.make(&opened, film, self.out)
    }
}

impl Look {
    fn film(&self, opened: &Opened, format: Format, (from, to): (Tick, Tick), size: Size) -> Film {
        // Shake moves every pixel, and a GIF is small only while most stay as they are.
        let options = Options {
            palette: self.palette,
            stress: self.stress,
            shake: f32::from(format == Format::Mp4),
            ..Options::default()
        };
        let (record, angle, hud) = (opened.record.clone(), self.camera, !self.no_hud);
        Film { record, format, from, to, size, frames_a_second: 1, speed: 1.0, angle, hud, options, music: None }
    }

    fn make(&self, opened: &Opened, film: Film, out: PathBuf) -> Result<Verdict> {
        film.check()?;
        let claim = opened.claim(&out, film.format.kind())?;
        let (Size(width, height), frames, from, to) = (film.size, film.frame_count(), film.from, film.to);
        let window = macroquad::window::Conf {
            window_title: "Redoubt".into(),
            window_width: 64,
            window_height: 64,
            ..Default::default()
        };
        let warnings = display::run(window, "on a server, put `xvfb-run -a` before the command", async move {
            let bar = output::progress("filming", frames);
            film.write(claim, &mut || bar.inc(1))
        })?;
        opened.warn(warnings.context("the window was closed before anything was drawn")??);
        let bytes = std::fs::metadata(&out)?.len();
        let span = if frames == 1 {
            format!("at {}", clock(from))
        } else {
            format!("{} to {} in {frames} frames", clock(from), clock(to))
        };
        let path = out.display().to_string();
        let facts = json!({"path": path, "width": width, "height": height, "from": from, "to": to, "frames": frames, "bytes": bytes});
        self.format.print(&facts, format_args!("wrote {path}: {width}x{height}, {span}, {}", output::size(bytes)))?;
        Ok(Verdict::Passed)
    }
}
