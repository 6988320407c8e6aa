//! A kira backend that loads ALSA when the game starts, so that building needs no headers and playing needs no device.

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use kira::backend::{Backend, Renderer};
use libloading::Library;

use super::synth::SAMPLE_RATE;

const PLAYBACK: c_int = 0;
const FORMAT_S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const INTERLEAVED: c_int = 3;
const LATENCY_MICROSECONDS: c_uint = 50_000;
const FRAMES_A_WRITE: usize = 512;

type Handle = *mut c_void;

/// An open stereo device.
struct Device {
    handle: Handle,
    write: unsafe extern "C" fn(Handle, *const i16, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Handle, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Handle) -> c_int,
    /// Keeps the functions above loaded.
    _library: Library,
}

// SAFETY: an ALSA handle may be used from any thread, one at a time, and this is its only owner.
unsafe impl Send for Device {}

/// ALSA prints a page of its own about each failure unless it is given somewhere else to report.
extern "C" fn ignore_report(
    _file: *const c_char,
    _line: c_int,
    _function: *const c_char,
    _error: c_int,
    _format: *const c_char,
) {
}

impl Device {
    fn open(name: &CStr) -> Result<Self> {
        type Report = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char);
        type Open = unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int;
        type SetParams = unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
        // SAFETY: the signatures are those of alsa/pcm.h and alsa/error.h, and the handle is used only once it is open.
        unsafe {
            let library = Library::new("libasound.so.2").context("libasound.so.2 is not installed")?;
            library.get::<unsafe extern "C" fn(Report) -> c_int>("snd_lib_error_set_handler")?(ignore_report);
            let open = *library.get::<Open>("snd_pcm_open")?;
            let set_params = *library.get::<SetParams>("snd_pcm_set_params")?;
            let (write, recover) = (*library.get("snd_pcm_writei")?, *library.get("snd_pcm_recover")?);
            let (close, mut handle) = (*library.get("snd_pcm_close")?, std::ptr::null_mut());
            ensure!(open(&raw mut handle, name.as_ptr(), PLAYBACK, 0) >= 0, "no sound device was found");
            let device = Self { handle, write, recover, close, _library: library };
            let status = set_params(handle, FORMAT_S16, INTERLEAVED, 2, SAMPLE_RATE, 1, LATENCY_MICROSECONDS);
            ensure!(status >= 0, "the sound device does not play 16-bit stereo");
            Ok(device)
        }
    }

    /// Waits until the device has taken the samples. False if it has gone for good.
    fn play(&mut self, mut samples: &[i16]) -> bool {
        while !samples.is_empty() {
            // SAFETY: the handle is open, and the slice holds that many stereo frames.
            let written = unsafe { (self.write)(self.handle, samples.as_ptr(), (samples.len() / 2) as c_ulong) };
            match usize::try_from(written) {
                Ok(frames) => samples = &samples[2 * frames..],
                // SAFETY: the handle is open.
                Err(_) => return unsafe { (self.recover)(self.handle, written as c_int, 1) } >= 0,
            }
        }
        true
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.close)(self.handle) };
    }
}

pub struct Alsa {
    device: Option<Device>,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Backend for Alsa {
    /// The device's name, or none for the user's default.
    type Settings = Option<&'static CStr>;
    type Error = anyhow::Error;

    fn setup(name: Self::Settings, _: usize) -> Result<(Self, u32)> {
        let device = Some(Device::open(name.unwrap_or(c"default"))?);
        Ok((Self { device, stop: Arc::default(), thread: None }, SAMPLE_RATE))
    }

    fn start(&mut self, mut renderer: Renderer) -> Result<()> {
        let (mut device, stop) = (self.device.take().context("sound was started twice")?, self.stop.clone());
        self.thread = Some(std::thread::Builder::new().name("sound".into()).spawn(move || {
            let mut mixed = [0.0; 2 * FRAMES_A_WRITE];
            while !stop.load(Ordering::Relaxed)
                && device.play(&mixed.map(|sample| (sample * f32::from(i16::MAX)) as i16))
            {
                renderer.on_start_processing();
                renderer.process(&mut mixed, 2);
                // A device that writes to a file or to nothing never waits, and would take a whole core.
                std::thread::sleep(Duration::from_millis(3));
            }
        })?);
        Ok(())
    }
}

impl Drop for Alsa {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        if let Some(thread) = self.thread.take() {
            // A panic on that thread has been printed already.
            let _ = thread.join();
        }
    }
}
