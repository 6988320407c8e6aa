//! The window's events, put right and passed to egui, which is where every screen reads them.

use std::collections::{HashSet, VecDeque};

use egui::Key;
use egui_miniquad::EguiMq;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};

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

    /// Passes on one frame's events, and returns those for keys that the bridge does not know.
    ///
    /// A click or a key press has a frame to itself, so that on a slow machine a quick drag still starts where it
    /// was pressed, and keys and clicks act in the order that they came.
    pub fn feed(&mut self, egui: &mut EguiMq) -> Vec<egui::Event> {
        let subscriber = self.subscriber;
        repeat_all_miniquad_input(self, subscriber);
        let is_typing = egui.egui_ctx().wants_keyboard_input();
        let (mut unknown, mut has_moved) = (Vec::new(), false);
        while let Some(&event) = self.queue.front() {
            let is_edit = matches!(event, Event::Key(KeyCode::Enter | KeyCode::Tab | KeyCode::Escape, _));
            let is_alone =
                matches!(event, Event::Button(..)) || (matches!(event, Event::Key(_, true)) && (is_edit || !is_typing));
            if is_alone && has_moved {
                break;
            }
            has_moved |= matches!(event, Event::Move(..));
            self.queue.pop_front();
            self.pass(event, egui, &mut unknown);
            if is_alone {
                break;
            }
        }
        unknown
    }

    fn pass(&mut self, event: Event, egui: &mut EguiMq, unknown: &mut Vec<egui::Event>) {
        match event {
            Event::Move(x, y) => egui.mouse_motion_event(x, y),
            Event::Wheel(x, y) => egui.mouse_wheel_event(x / NOTCH, y / NOTCH),
            Event::Button(button, true, x, y) => egui.mouse_button_down_event(button, x, y),
            Event::Button(button, false, x, y) => egui.mouse_button_up_event(button, x, y),
            Event::Letter(letter) => egui.char_event(letter),
            Event::Key(code, pressed) => self.pass_key(code, pressed, egui, unknown),
            Event::LostFocus => {
                self.down.clone().into_iter().for_each(|code| self.pass_key(code, false, egui, unknown));
            }
        }
    }

    fn pass_key(&mut self, code: KeyCode, pressed: bool, egui: &mut EguiMq, unknown: &mut Vec<egui::Event>) {
        let repeat = if pressed { !self.down.insert(code) } else { !self.down.remove(&code) };
        let either = |left, right| self.down.contains(&left) || self.down.contains(&right);
        let modifiers = KeyMods {
            shift: either(KeyCode::LeftShift, KeyCode::RightShift),
            // Windows reports AltGr, which types letters, as Ctrl and the right Alt.
            ctrl: either(KeyCode::LeftControl, KeyCode::RightControl) && !self.down.contains(&KeyCode::RightAlt),
            alt: either(KeyCode::LeftAlt, KeyCode::RightAlt),
            logo: either(KeyCode::LeftSuper, KeyCode::RightSuper),
        };
        let code = if code == KeyCode::KpEnter { KeyCode::Enter } else { code };
        if pressed {
            egui.key_down_event(code, modifiers)
        } else {
            egui.key_up_event(code, modifiers)
        }
        let modifiers = egui::Modifiers::NONE;
        let event = |key| egui::Event::Key { key, physical_key: None, pressed, repeat: repeat && pressed, modifiers };
        unknown.extend(unknown_key(code).map(event));
    }
}

/// Adds the events of keys that the bridge dropped to a frame that has begun.
pub fn add_keys(ctx: &egui::Context, events: &mut Vec<egui::Event>) {
    ctx.input_mut(|input| {
        for mut event in events.drain(..) {
            if let egui::Event::Key { key, pressed, modifiers, .. } = &mut event {
                *modifiers = input.modifiers;
                if *pressed {
                    input.keys_down.insert(*key)
                } else {
                    input.keys_down.remove(key)
                };
            }
            input.events.push(event);
        }
    });
}

/// The bridge knows letters, digits, most punctuation and the keys that edit text.
fn unknown_key(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::Apostrophe => Key::Quote,
        KeyCode::KpSubtract => Key::Minus,
        KeyCode::Slash | KeyCode::KpDivide => Key::Slash,
        KeyCode::KpAdd => Key::Plus,
        _ => return Key::from_name(&format!("{code:?}")).filter(|key| (Key::F1..=Key::F35).contains(key)),
    })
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
