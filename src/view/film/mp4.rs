//! Writes an MP4, with sound, through the user's ffmpeg.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::Size;
use super::reel::Reel;
use crate::view::sound::Soundtrack;

const NO_FFMPEG: &str = "an .mp4 needs ffmpeg, which could not be run; install it, or write a .gif";
const MESSAGES: &str = "messages.txt";

pub fn check(Size(width, height): Size) -> Result<()> {
    ensure!(width % 2 == 0 && height % 2 == 0, "an .mp4 needs an even width and height, not {width}x{height}");
    Command::new("ffmpeg").arg("-version").output().context(NO_FFMPEG)?;
    Ok(())
}

/// ffmpeg works in a folder of its own, so it never sees a name that the user chose.
pub fn write(reel: &mut Reel, file: &mut impl Write, progress: &mut dyn FnMut()) -> Result<()> {
    let (Size(width, height), rate) = (reel.film.size, reel.film.frames_a_second);
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let folder = folder.path();
    let mut soundtrack = Soundtrack::new(File::create(folder.join("sound.raw"))?);

    let input = format!("-f rawvideo -pixel_format rgb0 -video_size {width}x{height} -framerate {rate} -i -");
    let mut encoder = start(folder, &format!("{input} -pix_fmt yuv420p -crf 20 picture.mp4"))?;
    let mut frames = encoder.stdin.take().context("ffmpeg has no input")?;
    let rolled = reel.roll(Some(&mut soundtrack), move |pixels| {
        progress();
        Ok(frames.write_all(pixels)?)
    });
    // If ffmpeg gave up, its reason says more than the broken pipe does.
    finish(folder, encoder).and(rolled)?;

    let sound = format!("-f f32le -ar {} -ac 2 -i sound.raw", Soundtrack::SAMPLE_RATE);
    finish(folder, start(folder, &format!("-i picture.mp4 {sound} -c:v copy -movflags +faststart film.mp4"))?)?;
    io::copy(&mut File::open(folder.join("film.mp4"))?, file)?;
    Ok(())
}

fn start(folder: &Path, arguments: &str) -> Result<Child> {
    let mut command = Command::new("ffmpeg");
    command.current_dir(folder).args(["-loglevel", "error"]).args(arguments.split(' '));
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(File::create(folder.join(MESSAGES))?)
        .spawn()
        .context(NO_FFMPEG)
}

fn finish(folder: &Path, mut ffmpeg: Child) -> Result<()> {
    let status = ffmpeg.wait()?;
    let messages = String::from_utf8_lossy(&std::fs::read(folder.join(MESSAGES))?).into_owned();
    ensure!(status.success(), "ffmpeg failed ({status}): {}", messages.lines().next().unwrap_or("it gave no reason"));
    Ok(())
}
