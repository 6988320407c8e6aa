//! Files that are dropped on the window.

#[cfg(target_os = "linux")]
mod x11;

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};

pub struct Drops(Receiver<PathBuf>);

impl Drops {
    /// Call it on the thread that draws, once the window is open.
    pub fn open() -> Self {
        let (_sender, receiver) = channel();
        #[cfg(target_os = "linux")]
        x11::listen(_sender);
        #[cfg(windows)]
        super::win32::listen_for_drops(_sender);
        Self(receiver)
    }

    /// Those since the last frame.
    pub fn take(&self) -> Vec<PathBuf> {
        let by_macroquad = macroquad::input::get_dropped_files().into_iter().filter_map(|file| file.path);
        by_macroquad.chain(self.0.try_iter()).collect()
    }
}
