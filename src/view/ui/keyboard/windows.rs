//! Asks Windows what the layout types at each place.

use super::Keymap;

const SCAN_CODE_TO_VIRTUAL_KEY: u32 = 1;
/// Or asking would use up a dead key that the player has pressed.
const KEEP_STATE: u32 = 4;

#[link(name = "user32")]
unsafe extern "system" {
    safe fn MapVirtualKeyW(code: u32, kind: u32) -> u32;
    fn ToUnicode(key: u32, scan_code: u32, state: *const [u8; 256], text: *mut u16, room: i32, flags: u32) -> i32;
}

pub struct System;

impl System {
    pub fn open() -> Option<Self> {
        Some(Self)
    }

    /// None is needed, as miniquad names keys by their places here.
    pub fn take_scan_codes(&self) -> Vec<u8> {
        Vec::new()
    }

    pub fn keymap(&self) -> Keymap {
        Keymap::read(|scan_code| {
            let key = MapVirtualKeyW(scan_code.into(), SCAN_CODE_TO_VIRTUAL_KEY);
            let mut text = [0; 4];
            // SAFETY: the state has a byte for every key, and `text` has the room that is stated.
            let count = unsafe { ToUnicode(key, scan_code.into(), &[0; 256], text.as_mut_ptr(), 4, KEEP_STATE) };
            // A dead key counts as -1 and gives its accent. After one, a key gives the accent and then its letter.
            let last = (count.unsigned_abs() as usize).checked_sub(1)?;
            char::from_u32((*text.get(last)?).into())
        })
    }
}
