//! A system that is not asked for its layout, which is learnt instead from what the keys type.

use super::Keymap;

pub enum System {}

impl System {
    pub fn open() -> Option<Self> {
        None
    }

    pub fn take_scan_codes(&self) -> Vec<u8> {
        match *self {}
    }

    pub fn keymap(&self) -> Keymap {
        match *self {}
    }
}
