//! From key presses to what they mean, in any layout.
//!
//! A key reaches egui under the name of its place, so that W A S D and the rows of tools lie alike on every keyboard.
//! With Ctrl it goes by its letter instead.

mod keymap;
#[cfg_attr(target_os = "linux", path = "x11.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(target_os = "linux", windows)), path = "elsewhere.rs")]
mod system;
#[cfg(test)]
pub(in crate::view) mod tests;

use std::collections::{BTreeMap, HashSet};

use egui::{Event, Key, Modifiers};
use macroquad::miniquad::KeyCode;

pub use keymap::Keymap;
pub use system::System;

/// A key going down or up.
#[derive(Clone, Copy)]
pub struct Stroke {
    /// miniquad's name for it. That is its place on Windows and macOS, but on X11 it is what the key types in the
    /// first layout, or `Unknown` if that is not on a US keyboard.
    pub code: KeyCode,
    /// Given where `code` is not the place.
    pub scan_code: Option<u8>,
    pub pressed: bool,
    /// Whether the system says that Ctrl is down.
    pub has_ctrl: bool,
}

impl Stroke {
    pub fn place(self) -> Option<Key> {
        let named = key(self.code);
        // A key that the player has made into Escape, say, is that wherever it lies.
        let may_type =
            self.code == KeyCode::Unknown || self.code == KeyCode::World1 || named.is_some_and(keymap::types);
        self.scan_code.filter(|_| may_type).and_then(keymap::place).or(named)
    }
}

#[derive(Default)]
pub struct Keyboard {
    pub keymap: Keymap,
    /// Kept here because X11 reports the modifiers as they were before each event, which leaves Ctrl stuck.
    modifiers: HashSet<KeyCode>,
    /// Each place that is down, and the key that egui was told of.
    held: BTreeMap<Key, Key>,
}

impl Keyboard {
    /// `clipboard` is asked only for a paste.
    pub fn stroke(&mut self, stroke: Stroke, clipboard: impl FnOnce() -> Option<String>) -> Option<Event> {
        use KeyCode::*;
        if let LeftControl | RightControl | LeftAlt | RightAlt | LeftShift | RightShift | LeftSuper | RightSuper =
            stroke.code
        {
            if stroke.pressed {
                self.modifiers.insert(stroke.code);
            } else {
                self.modifiers.remove(&stroke.code);
            }
            return None;
        }
        if !stroke.has_ctrl {
            // Its release can be lost, as miniquad drops the events that come while it waits for the clipboard.
            self.modifiers.retain(|code| !matches!(code, LeftControl | RightControl));
        }
        let place = stroke.place()?;
        if !stroke.pressed {
            return self.held.remove(&place).map(|key| self.event(key, false));
        }
        if self.is_alt_gr() && keymap::types(place) {
            return None;
        }
        let is_command = self.modifiers().command;
        match if is_command { self.keymap.shortcut(place)? } else { place } {
            Key::X if is_command => Some(Event::Cut),
            Key::C if is_command => Some(Event::Copy),
            Key::V if is_command => Some(Event::Paste(clipboard().unwrap_or_default())),
            key => (*self.held.entry(place).or_insert(key) == key).then(|| self.event(key, true)),
        }
    }

    pub fn letter(&self, letter: char) -> Option<Event> {
        let modifiers = self.modifiers();
        // X11 gives Ctrl+Alt no signs of its own, and reports the plain letter.
        let is_plain = letter.is_ascii_alphanumeric() || (letter.is_alphabetic() && self.keymap.has(letter));
        let is_shortcut = modifiers.ctrl || modifiers.mac_cmd || (self.is_alt_gr() && is_plain);
        (is_text(letter) && !is_shortcut).then(|| Event::Text(letter.into()))
    }

    pub fn release_all(&mut self) -> Vec<Event> {
        self.modifiers.clear();
        std::mem::take(&mut self.held).into_values().map(|key| self.event(key, false)).collect()
    }

    pub fn modifiers(&self) -> Modifiers {
        let ctrl = self.either(KeyCode::LeftControl, KeyCode::RightControl) && !self.is_alt_gr();
        let mac_cmd = cfg!(target_os = "macos") && self.either(KeyCode::LeftSuper, KeyCode::RightSuper);
        Modifiers {
            alt: self.either(KeyCode::LeftAlt, KeyCode::RightAlt),
            ctrl,
            shift: self.either(KeyCode::LeftShift, KeyCode::RightShift),
            mac_cmd,
            command: if cfg!(target_os = "macos") { mac_cmd } else { ctrl },
        }
    }

    /// Windows reports AltGr as Ctrl+Alt, and lets any Ctrl+Alt type what AltGr does.
    fn is_alt_gr(&self) -> bool {
        self.either(KeyCode::LeftControl, KeyCode::RightControl) && self.either(KeyCode::LeftAlt, KeyCode::RightAlt)
    }

    fn either(&self, left: KeyCode, right: KeyCode) -> bool {
        self.modifiers.contains(&left) || self.modifiers.contains(&right)
    }

    /// egui works out for itself which presses are repeats.
    fn event(&self, key: Key, pressed: bool) -> Event {
        Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: self.modifiers() }
    }
}

/// Keys such as Backspace and the arrows come as letters too: control characters, or on macOS those of private use.
fn is_text(letter: char) -> bool {
    !letter.is_control() && !('\u{e000}'..='\u{f8ff}').contains(&letter)
}

/// Most keys have the same name in miniquad as in egui.
fn key(code: KeyCode) -> Option<Key> {
    match code {
        KeyCode::Apostrophe => Some(Key::Quote),
        KeyCode::GraveAccent => Some(Key::Backtick),
        KeyCode::LeftBracket => Some(Key::OpenBracket),
        KeyCode::RightBracket => Some(Key::CloseBracket),
        KeyCode::KpEnter => Some(Key::Enter),
        KeyCode::KpSubtract => Some(Key::Minus),
        KeyCode::KpDivide => Some(Key::Slash),
        KeyCode::KpAdd => Some(Key::Plus),
        _ => Key::from_name(format!("{code:?}").trim_start_matches("Key")),
    }
}
