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

/// What `work` gives, or `None` if it panics.
pub fn unless_it_panics<T>(work: impl FnOnce() -> T) -> Option<T> {
    let (mut work, mut result) = (Some(work), None);
    hush_panics(true);
    catch(&mut || result = work.take().map(|work| work()));
    hush_panics(false);
    result
}

#[cfg(not(web))]
fn catch(work: &mut dyn FnMut()) {
    drop(panic::catch_unwind(panic::AssertUnwindSafe(work)));
}

/// In WebAssembly a panic is a trap, which only the page can catch. What the work held is never freed.
#[cfg(web)]
fn catch(mut work: &mut dyn FnMut()) {
    extern "C" fn call(work: &mut &mut dyn FnMut()) {
        work();
    }
    #[link(wasm_import_module = "page")]
    #[expect(improper_ctypes, reason = "the page only hands the address back")]
    unsafe extern "C" {
        safe fn catching(call: extern "C" fn(&mut &mut dyn FnMut()), work: &mut &mut dyn FnMut());
    }
    catching(call, &mut work);
}

pub fn are_panics_hushed() -> bool {
    IS_HUSHED.get()
}
