//! Asks X11 where each pressed key lies, and what the layout types there.
//!
//! miniquad keeps an event's key code to itself, so a hook on its connection notes the codes as Xlib reads them.

use std::ffi::{c_int, c_uint, c_ulong, c_void};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use libloading::Library;

use super::Keymap;

const KEY_PRESS: c_int = 2;
const KEY_RELEASE: c_int = 3;
const CORE_KEYBOARD: c_uint = 0x100;
/// An X key code is the scan code plus this.
const FIRST_KEY_CODE: u8 = 8;
/// The keysym of the first dead key, and the accent that each from there on adds.
const DEAD_KEYS: (u32, &str) = (0xfe50, "`´^~¯˘˙¨˚˝ˇ¸˛");

type Display = *mut c_void;
/// Turns an event's 32 bytes on the wire into an `XEvent`.
type Convert = unsafe extern "C" fn(Display, *mut c_void, *const [u8; 32]) -> c_int;
/// An `XEvent` begins with its type.
type Predicate = unsafe extern "C" fn(Display, *const c_int, *mut usize) -> c_int;

/// The key code of each press and release that Xlib has read, oldest first.
static KEY_CODES: Mutex<Vec<u8>> = Mutex::new(Vec::new());
/// Xlib's own, which is the same for presses and releases.
static CONVERT: OnceLock<Convert> = OnceLock::new();

pub struct System {
    current_display: unsafe extern "C" fn() -> Display,
    check_if_event: unsafe extern "C" fn(Display, *mut c_void, Predicate, *mut usize) -> c_int,
    get_state: unsafe extern "C" fn(Display, c_uint, *mut XkbState) -> c_int,
    keysym: unsafe extern "C" fn(Display, c_uint, c_int, c_int) -> c_ulong,
    to_utf32: unsafe extern "C" fn(u32) -> u32,
    /// Keeps the functions above loaded.
    _libraries: [Library; 3],
}

#[derive(Default)]
#[repr(C, align(2))]
struct XkbState {
    /// Which of the player's layouts is in use.
    group: u8,
    rest: [u8; 17],
}

impl System {
    /// `None` unless this thread is drawing in a window through GLX.
    pub fn open() -> Option<Self> {
        type SetConvert = unsafe extern "C" fn(Display, c_int, Convert) -> Convert;
        // SAFETY: the signatures are those of GL/glx.h, X11/Xlib.h, X11/Xlibint.h, X11/XKBlib.h and xkbcommon.h.
        // No event is read between setting the hook and noting the function that it calls.
        unsafe {
            let gl = Library::new("libGL.so.1").ok()?;
            let x11 = Library::new("libX11.so.6").ok()?;
            let xkb = Library::new("libxkbcommon.so.0").ok()?;
            let set_convert = *x11.get::<SetConvert>("XESetWireToEvent").ok()?;
            let system = Self {
                current_display: *gl.get("glXGetCurrentDisplay").ok()?,
                check_if_event: *x11.get("XCheckIfEvent").ok()?,
                get_state: *x11.get("XkbGetState").ok()?,
                keysym: *x11.get("XkbKeycodeToKeysym").ok()?,
                to_utf32: *xkb.get("xkb_keysym_to_utf32").ok()?,
                _libraries: [gl, x11, xkb],
            };
            let display = system.display()?;
            for kind in [KEY_PRESS, KEY_RELEASE] {
                let usual = set_convert(display, kind, note_key_code);
                CONVERT.get_or_init(|| usual);
            }
            Some(system)
        }
    }

    /// One that is being drawn on is open.
    fn display(&self) -> Option<Display> {
        // SAFETY: it may be called at any time.
        Some(unsafe { (self.current_display)() }).filter(|display| !display.is_null())
    }

    /// The scan codes of the presses and releases that miniquad has taken since the last call. It may have dropped
    /// the first of them, and the hook may have missed some at the start, so count from the end.
    pub fn take_scan_codes(&self) -> Vec<u8> {
        let Some(display) = self.display() else { return Vec::new() };
        let mut waiting = 0;
        let mut event = [0 as c_ulong; 24];
        // SAFETY: the display is open, `event` has the size of an `XEvent`, and the predicate takes no event.
        unsafe { (self.check_if_event)(display, event.as_mut_ptr().cast(), count_key_event, &raw mut waiting) };
        let mut codes = key_codes();
        let passed = codes.len().saturating_sub(waiting);
        codes.drain(..passed).map(|code| code.saturating_sub(FIRST_KEY_CODE)).collect()
    }

    pub fn keymap(&self) -> Keymap {
        let Some(display) = self.display() else { return Keymap::default() };
        let mut state = XkbState::default();
        // SAFETY: the display is open, and `state` is an `XkbStateRec`. If the call fails, the first layout is used.
        unsafe { (self.get_state)(display, CORE_KEYBOARD, &raw mut state) };
        // A key that all the layouts share is listed only in the first.
        Keymap::read(|scan_code| self.typed(scan_code, state.group).or_else(|| self.typed(scan_code, 0)))
    }

    fn typed(&self, scan_code: u8, group: u8) -> Option<char> {
        let display = self.display()?;
        let key_code = c_uint::from(scan_code) + c_uint::from(FIRST_KEY_CODE);
        // SAFETY: the display is open, and both functions answer 0 for a number that is out of range.
        let (keysym, letter) = unsafe {
            let keysym = (self.keysym)(display, key_code, group.into(), 0) as u32;
            (keysym, (self.to_utf32)(keysym))
        };
        match letter {
            0 => DEAD_KEYS.1.chars().nth(keysym.checked_sub(DEAD_KEYS.0)? as usize),
            letter => char::from_u32(letter),
        }
    }
}

fn key_codes() -> MutexGuard<'static, Vec<u8>> {
    KEY_CODES.lock().unwrap_or_else(PoisonError::into_inner)
}

unsafe extern "C" fn note_key_code(display: Display, event: *mut c_void, wire: *const [u8; 32]) -> c_int {
    // SAFETY: Xlib passes a whole event, whose second byte is its key code, and the arguments go on as they came.
    unsafe {
        key_codes().push((*wire)[1]);
        CONVERT.get().map_or(0, |convert| convert(display, event, wire))
    }
}

unsafe extern "C" fn count_key_event(_: Display, kind: *const c_int, count: *mut usize) -> c_int {
    // SAFETY: Xlib passes a queued event, and the pointer that `take_scan_codes` gave it.
    unsafe { *count += usize::from(matches!(*kind, KEY_PRESS | KEY_RELEASE)) };
    0
}
