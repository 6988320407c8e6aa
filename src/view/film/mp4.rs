//! Writes an MP4, with sound, through the user's ffmpeg.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::{Film, Size};
use crate::view::sound::Soundtrack;

const NO_FFMPEG: &str = "an .mp4 needs ffmpeg, which could not be run; install it, or write a .gif";
const MESSAGES: &str = "messages.txt";

pub fn check(Size(width, height): Size) -> Result<()> {
    ensure!(width % 2 == 0 && height % 2 == 0, "an .mp4 needs an even width and height, not {width}x{height}");
    Command::new("ffmpeg").arg("-version").output().context(NO_FFMPEG)?;
    Ok(())
}

/// ffmpeg at work in a folder of its own, so that it never sees a name that the user chose. Dropping it ends ffmpeg.
pub struct Mp4 {
    ffmpeg: Child,
    folder: tempfile::TempDir,
}

impl Mp4 {
    /// Drop the soundtrack before [`Self::finish`].
    pub fn start(film: &Film) -> Result<(Self, Soundtrack)> {
        let (Size(width, height), rate) = (film.size, film.frames_a_second);
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let soundtrack = Soundtrack::new(File::create(folder.path().join("sound.raw"))?);
        let input = format!("-f rawvideo -pixel_format rgb0 -video_size {width}x{height} -framerate {rate} -i -");
        let ffmpeg = run(folder.path(), &format!("{input} -pix_fmt yuv420p -crf 20 picture.mp4"))?;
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
        let sound = format!("-f f32le -ar {} -ac 2 -i sound.raw", Soundtrack::SAMPLE_RATE);
        let joining = format!("-i picture.mp4 {sound} -c:v copy -movflags +faststart film.mp4");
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

fn run(folder: &Path, arguments: &str) -> Result<Child> {
    let mut command = Command::new("ffmpeg");
    command.current_dir(folder).args(["-loglevel", "error"]).args(arguments.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(File::create(folder.join(MESSAGES))?);
    command.spawn().context(NO_FFMPEG)
}
