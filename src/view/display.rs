//! Opens the window, or says in one line why it cannot.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use anyhow::{Result, bail};
use macroquad::window::Conf;

thread_local! {
    /// macroquad has no way to report a missing display but to panic, and that panic is not to be printed.
    static IS_OPENING: Cell<bool> = const { Cell::new(false) };
}

/// Runs `program` in a window, and returns its result, or nothing if the window was closed first.
/// `remedy` ends the error for a missing display.
pub fn run<T: 'static>(conf: Conf, remedy: &str, program: impl Future<Output = T> + 'static) -> Result<Option<T>> {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_OPENING.get() {
            print(panic);
        }
    }));
    let result = Rc::new(Cell::new(None));
    let slot = result.clone();
    IS_OPENING.set(true);
    let ended = panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, async move {
            IS_OPENING.set(false);
            slot.set(Some(program.await));
        });
    }));
    if IS_OPENING.replace(false) {
        bail!("cannot open a window: there is no display with OpenGL; {remedy}");
    }
    ended.unwrap_or_else(|panic| panic::resume_unwind(panic));
    Ok(result.take())
}
