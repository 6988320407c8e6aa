//! The window's events, put right and passed to egui, which is where every screen reads them.

use std::collections::{HashSet, VecDeque};

use egui::{Context, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, window};

/// What each system reports for one notch of a wheel.
const NOTCH: f32 = if cfg!(windows) {
    120.0
} else if cfg!(target_os = "macos") {
    40.0
} else {
    1.0
};

#[derive(Clone, Copy)]
enum Event {
    Move(f32, f32),
    Wheel(f32, f32),
    Button(MouseButton, bool, f32, f32),
    Key(KeyCode, bool),
    Letter(char),
    LostFocus,
}

pub struct Input {
    subscriber: usize,
    queue: VecDeque<Event>,
    /// Kept here because X11 reports the modifiers as they were before each event, which leaves Ctrl stuck.
    down: HashSet<KeyCode>,
}

impl Input {
    pub fn new() -> Self {
        Self { subscriber: register_input_subscriber(), queue: VecDeque::new(), down: HashSet::new() }
    }

    pub fn is_waiting(&self) -> bool {
        !self.queue.is_empty()
    }

    /// One frame's input.
    ///
    /// A click or a key press has a frame to itself, so that on a slow machine a quick drag still starts where it
    /// was pressed, and keys and clicks act in the order that they came.
    pub fn take(&mut self, ctx: &Context) -> RawInput {
        let subscriber = self.subscriber;
        repeat_all_miniquad_input(self, subscriber);
        let is_typing = ctx.wants_keyboard_input();
        let density = ctx.pixels_per_point();
        let mut events = Vec::new();
        let mut has_moved = false;
        while let Some(&event) = self.queue.front() {
            let is_edit = matches!(event, Event::Key(KeyCode::Enter | KeyCode::Tab | KeyCode::Escape, _));
            let is_alone =
                matches!(event, Event::Button(..)) || (matches!(event, Event::Key(_, true)) && (is_edit || !is_typing));
            if is_alone && has_moved {
                break;
            }
            has_moved |= matches!(event, Event::Move(..));
            self.queue.pop_front();
            self.pass(event, density, &mut events);
            if is_alone {
                break;
            }
        }
        RawInput {
            screen_rect: Some(Rect::from_min_max(Pos2::ZERO, Pos2::from(window::screen_size()) / density)),
            time: Some(macroquad::time::get_time()),
            modifiers: self.modifiers(),
            events,
            ..RawInput::default()
        }
    }

    fn pass(&mut self, event: Event, density: f32, events: &mut Vec<egui::Event>) {
        let modifiers = self.modifiers();
        match event {
            Event::Move(x, y) => events.push(egui::Event::PointerMoved(pos2(x, y) / density)),
            Event::Wheel(x, y) => {
                events.push(egui::Event::MouseWheel {
                    unit: MouseWheelUnit::Line,
                    delta: vec2(x, y) / NOTCH,
                    modifiers,
                });
            }
            Event::Button(button, pressed, x, y) => {
                let button = match button {
                    MouseButton::Left | MouseButton::Unknown => PointerButton::Primary,
                    MouseButton::Right => PointerButton::Secondary,
                    MouseButton::Middle => PointerButton::Middle,
                };
                events.push(egui::Event::PointerButton { pos: pos2(x, y) / density, button, pressed, modifiers });
            }
            Event::Letter(letter) => {
                if is_text(letter) && !modifiers.ctrl && !modifiers.mac_cmd {
                    events.push(egui::Event::Text(letter.into()));
                }
            }
            Event::Key(code, pressed) => events.extend(self.pass_key(code, pressed)),
            Event::LostFocus => {
                events.extend(self.down.clone().into_iter().filter_map(|code| self.pass_key(code, false)))
            }
        }
    }

    fn pass_key(&mut self, code: KeyCode, pressed: bool) -> Option<egui::Event> {
        if pressed {
            self.down.insert(code);
        } else {
            self.down.remove(&code);
        }
        let modifiers = self.modifiers();
        match (key(code)?, pressed && modifiers.command) {
            (Key::X, true) => Some(egui::Event::Cut),
            (Key::C, true) => Some(egui::Event::Copy),
            (Key::V, true) => window::clipboard_get().map(egui::Event::Paste),
            // egui works out for itself which presses are repeats.
            (key, _) => Some(egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }),
        }
    }

    fn modifiers(&self) -> Modifiers {
        let either = |left, right| self.down.contains(&left) || self.down.contains(&right);
        // Windows reports AltGr, which types letters, as Ctrl and the right Alt.
        let ctrl = either(KeyCode::LeftControl, KeyCode::RightControl) && !self.down.contains(&KeyCode::RightAlt);
        let mac_cmd = cfg!(target_os = "macos") && either(KeyCode::LeftSuper, KeyCode::RightSuper);
        Modifiers {
            alt: either(KeyCode::LeftAlt, KeyCode::RightAlt),
            ctrl,
            shift: either(KeyCode::LeftShift, KeyCode::RightShift),
            mac_cmd,
            command: if cfg!(target_os = "macos") { mac_cmd } else { ctrl },
        }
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

impl EventHandler for Input {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.queue.push_back(Event::Move(x, y));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.queue.push_back(Event::Wheel(x, y));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.queue.push_back(Event::Button(button, true, x, y));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        // macroquad reports the pointer's coming into the window as the release of an unknown button.
        let event = if button == MouseButton::Unknown { Event::Move(x, y) } else { Event::Button(button, false, x, y) };
        self.queue.push_back(event);
    }

    fn char_event(&mut self, letter: char, _: KeyMods, _: bool) {
        self.queue.push_back(Event::Letter(letter));
    }

    fn key_down_event(&mut self, code: KeyCode, _: KeyMods, repeat: bool) {
        // A held key must not fill the queue faster than slow frames empty it.
        if !repeat || self.queue.len() < 4 {
            self.queue.push_back(Event::Key(code, true));
        }
    }

    fn key_up_event(&mut self, code: KeyCode, _: KeyMods) {
        self.queue.push_back(Event::Key(code, false));
    }

    fn window_minimized_event(&mut self) {
        self.queue.push_back(Event::LostFocus);
    }
}

#[cfg(test)]
mod tests {
    use super::{Key, KeyCode, key};

    #[test]
    fn keys_that_go_by_name_are_the_right_ones() {
        use KeyCode::*;
        let codes = [
            A, K, Key0, Key9, F1, F12, Up, Down, Left, Right, Escape, Tab, Backspace, Enter, Space, Insert, Delete,
            Home, End, PageUp, PageDown, Comma, Period, Slash, Backslash, Semicolon, Minus, Equal, LeftShift,
        ];
        let names = codes.map(|code| key(code).map_or("none", Key::name)).join(" ");
        let expected = "A K 0 9 F1 F12 Up Down Left Right Escape Tab Backspace Enter Space Insert Delete Home End PageUp \
                        PageDown Comma Period Slash Backslash Semicolon Minus Equals none";
        assert_eq!(names, expected);
    }
}
