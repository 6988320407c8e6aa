//! Opens the window, or says in one line why it cannot.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use anyhow::{Result, bail};
use macroquad::window::Conf;

use crate::content::hush_panics;

/// Runs `program` in a window, and returns its result, or nothing if the window was closed first.
/// `remedy` ends the error for a missing display.
pub fn run<T: 'static>(conf: Conf, remedy: &str, program: impl Future<Output = T> + 'static) -> Result<Option<T>> {
    let result = Rc::new(Cell::new(None));
    let slot = result.clone();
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
