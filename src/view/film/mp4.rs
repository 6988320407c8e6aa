//! Writes an MP4, with sound, through the user's ffmpeg.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::{Film, Size};
use crate::music::{self, Piece};
use crate::tasks::Finish;
use crate::view::sound::Soundtrack;

const NO_FFMPEG: &str = "an .mp4 needs ffmpeg, which could not be run; install it, or write a .gif";
const MESSAGES: &str = "messages.txt";
/// The H.264 encoders that need no particular hardware, best first, each with its setting for quality.
const ENCODERS: [(&str, &str); 2] = [("libx264", "-crf 20"), ("libopenh264", "-b:v 8M")];
/// Players take an untagged film for BT.709, which is not what ffmpeg converts to unless it is told.
const COLOURS: &str = "-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
                       setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv";

pub fn check(Size(width, height): Size) -> Result<()> {
    ensure!(width % 2 == 0 && height % 2 == 0, "an .mp4 needs an even width and height, not {width}x{height}");
    codec().map(drop)
}

/// The arguments that choose an encoder which this ffmpeg has.
fn codec() -> Result<String> {
    let listed = ffmpeg().args(["-hide_banner", "-encoders"]).output().context(NO_FFMPEG)?.stdout;
    let listed = String::from_utf8_lossy(&listed);
    let has = |name| listed.lines().any(|line| line.split_whitespace().nth(1) == Some(name));
    let (name, quality) = ENCODERS.into_iter().find(|&(name, _)| has(name)).context(
        "an .mp4 needs H.264, and this ffmpeg has neither libx264 nor libopenh264; install one that has, or write a .gif",
    )?;
    Ok(format!("-c:v {name} {quality}"))
}

/// ffmpeg at work in a folder of its own, so that it never sees a name that the user chose. Dropping it ends ffmpeg.
pub struct Mp4 {
    ffmpeg: Child,
    folder: tempfile::TempDir,
}

impl Mp4 {
    /// Drop the soundtrack before [`Self::finish`].
    pub fn start(film: &Film) -> Result<(Self, Option<Soundtrack>)> {
        let (Size(width, height), rate) = (film.size, film.frames_a_second);
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let sound = File::create(folder.path().join("sound.raw"))?;
        let soundtrack = match &film.music {
            Some(piece) => write_music(film, piece, sound).map(|()| None)?,
            None => Some(Soundtrack::new(sound)),
        };
        let input = format!("-f rawvideo -pixel_format rgb0 -video_size {width}x{height} -framerate {rate} -i -");
        let ffmpeg = run(folder.path(), &format!("{input} {COLOURS} {} picture.mp4", codec()?))?;
        Ok((Self { ffmpeg, folder }, soundtrack))
    }

    pub fn add(&mut self, pixels: &[u8]) -> Result<()> {
        let sent = self.ffmpeg.stdin.as_mut().context("ffmpeg has no input")?.write_all(pixels);
        // If ffmpeg gave up, its reason says more than the broken pipe does.
        sent.or_else(|error| self.wait().and(Err(error.into())))
    }

    /// Joins the sound to the pictures.
    pub fn finish(mut self, file: &mut File) -> Result<()> {
        self.wait()?;
        let sound = format!("-f f32le -ar {} -ac 2 -i sound.raw", music::SAMPLE_RATE);
        let joining = format!("-i picture.mp4 {sound} -c:v copy -c:a aac -movflags +faststart film.mp4");
        self.ffmpeg = run(self.folder.path(), &joining)?;
        self.wait()?;
        std::io::copy(&mut File::open(self.folder.path().join("film.mp4"))?, file)?;
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        let status = self.ffmpeg.wait()?;
        let messages = String::from_utf8_lossy(&std::fs::read(self.folder.path().join(MESSAGES))?).into_owned();
        let reason = messages.lines().next().unwrap_or("it gave no reason");
        ensure!(status.success(), "ffmpeg failed ({status}): {reason}");
        Ok(())
    }
}

impl Drop for Mp4 {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        let _ = self.ffmpeg.kill();
        let _ = self.ffmpeg.wait();
    }
}

/// The stretch of the piece that the film covers, faded in and out so that a cut makes no click.
fn write_music(film: &Film, piece: &Piece, file: File) -> Result<()> {
    const FADE_SECONDS: f64 = 0.05;
    let from = piece.seconds_at(film.from);
    let to = from + f64::from(film.frame_count()) / f64::from(film.frames_a_second);
    let (mut file, mut count) = (BufWriter::new(file), 0_u32);
    let write = |samples: &[f32]| {
        for sample in samples {
            let now = f64::from(count / 2) / f64::from(music::SAMPLE_RATE);
            let gain = (f64::min(now - from, to - now) / FADE_SECONDS).min(1.0) as f32;
            if gain >= 0.0 {
                file.write_all(&(sample * gain).to_le_bytes())?;
            }
            count += 1;
        }
        Ok(())
    };
    music::master(piece, write).finish()?;
    Ok(file.flush()?)
}

fn run(folder: &Path, arguments: &str) -> Result<Child> {
    let mut command = ffmpeg();
    command.current_dir(folder).args(["-loglevel", "error"]).args(arguments.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(File::create(folder.join(MESSAGES))?);
    command.spawn().context(NO_FFMPEG)
}

fn ffmpeg() -> Command {
    #[cfg_attr(not(windows), expect(unused_mut))]
    let mut command = Command::new("ffmpeg");
    // Or a game that has no console would open one for it.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut command,
        windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
    );
    command
}
