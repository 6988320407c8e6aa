//! Some crates report bad input only by a panic. It is caught and worded as an error, and so is not to be printed.

use std::cell::Cell;
use std::panic;
use std::sync::Once;

thread_local!(static IS_HUSHED: Cell<bool> = const { Cell::new(false) });

/// Sets whether this thread's panics go unprinted, and returns whether they did.
pub fn hush_panics(is_on: bool) -> bool {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !are_panics_hushed() {
                print(panic);
            }
        }));
    });
    IS_HUSHED.replace(is_on)
}

pub fn are_panics_hushed() -> bool {
    IS_HUSHED.get()
}
