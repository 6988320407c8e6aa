//! Opens the window, or says in one line why it cannot.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use anyhow::{Result, bail};
use macroquad::miniquad::conf::{Icon, WebGLVersion};
use macroquad::window::Conf;

use super::browser::{self, Request};
use crate::content::hush_panics;

/// The game's own window, at a size in the system's points.
pub fn conf(size: [u16; 2], is_full_screen: bool) -> Conf {
    let mut conf = Conf {
        window_title: "Redoubt".into(),
        window_width: size[0].into(),
        window_height: size[1].into(),
        fullscreen: is_full_screen && !cfg!(windows),
        high_dpi: true,
        icon: icon(),
        ..Conf::default()
    };
    // By this a desktop knows it for the program of its menu entry.
    conf.platform.linux_wm_class = "redoubt";
    conf.platform.webgl_version = WebGLVersion::WebGL2;
    conf
}

/// Finishes the window of `conf`, once it is open.
#[cfg_attr(not(windows), expect(unused_variables))]
pub fn settle(size: [u16; 2], is_full_screen: bool) {
    #[cfg(windows)]
    {
        super::win32::adopt(size.map(|side| (f32::from(side) * macroquad::window::screen_dpi_scale()) as i32));
        set_full_screen(is_full_screen);
    }
}

#[cfg(not(windows))]
pub use macroquad::window::set_fullscreen as set_full_screen;

#[cfg(windows)]
pub use super::win32::set_full_screen;

fn icon() -> Option<Icon> {
    fn pixels<const BYTES: usize>(file: &[u8]) -> Option<[u8; BYTES]> {
        let mut pixels = [0; BYTES];
        png::Decoder::new(file).read_info().ok()?.next_frame(&mut pixels).ok().map(|_| pixels)
    }
    Some(Icon {
        small: pixels(include_bytes!("../../packaging/icon/16.png"))?,
        medium: pixels(include_bytes!("../../packaging/icon/32.png"))?,
        big: pixels(include_bytes!("../../packaging/icon/64.png"))?,
    })
}

/// Runs `program` in a window, and returns its result, or nothing if the window was closed first.
/// `remedy` ends the error for a missing display.
pub fn run<T: 'static>(conf: Conf, remedy: &str, program: impl Future<Output = T> + 'static) -> Result<Option<T>> {
    let result = Rc::new(Cell::new(None));
    let slot = result.clone();
    if cfg!(web) {
        browser::ask(Request::SmoothEdges(conf.sample_count > 1));
        // This returns at once, and the page calls for each frame. miniquad's hook prints a panic without its words.
        macroquad::Window::from_config(conf, async move {
            drop(panic::take_hook());
            program.await;
        });
        return Ok(None);
    }
    // macroquad has no way to report a missing display but to panic.
    hush_panics(true);
    let ended = panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, async move {
            hush_panics(false);
            slot.set(Some(program.await));
        });
    }));
    if hush_panics(false) {
        bail!("cannot open a window: there is no display with OpenGL; {remedy}");
    }
    ended.unwrap_or_else(|panic| panic::resume_unwind(panic));
    Ok(result.take())
}
