//! The window's events, put right and passed to egui, which is where every screen reads them.

use std::collections::VecDeque;

use egui::{Context, MouseWheelUnit, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, window};

use super::keyboard::{Keyboard, Keymap, Stroke, System};
use super::wheel::Wheel;

#[derive(Clone, Copy)]
enum Event {
    Move(f32, f32),
    Wheel(f32, f32),
    Button(MouseButton, bool, f32, f32),
    Key(Stroke),
    Letter(char),
    LostFocus,
}

pub struct Input {
    subscriber: usize,
    queue: VecDeque<Event>,
    keyboard: Keyboard,
    system: Option<System>,
    wheel: Wheel,
}

impl Input {
    pub fn new() -> Self {
        let subscriber = register_input_subscriber();
        Self {
            subscriber,
            queue: VecDeque::new(),
            keyboard: Keyboard::default(),
            system: System::open(),
            wheel: Wheel::default(),
        }
    }

    pub fn is_waiting(&self) -> bool {
        !self.queue.is_empty()
    }

    pub fn keymap(&self) -> &Keymap {
        &self.keyboard.keymap
    }

    /// One frame's input, at `density` of the window's pixels to a point.
    ///
    /// A click or a key press has a frame to itself, so that on a slow machine a quick drag still starts where it
    /// was pressed, and keys and clicks act in the order that they came. Typing shares a frame, but not with what
    /// may end it, or its keys would be read as commands.
    pub fn take(&mut self, ctx: &Context, density: f32) -> RawInput {
        self.receive();
        let is_typing = ctx.wants_keyboard_input();
        let mut events = Vec::new();
        let mut is_shared = false;
        while let Some(&event) = self.queue.front() {
            let is_alone = match event {
                Event::Button(..) => true,
                Event::Key(Stroke { code, pressed: true, .. }) => {
                    !is_typing || matches!(code, KeyCode::Enter | KeyCode::KpEnter | KeyCode::Tab | KeyCode::Escape)
                }
                _ => false,
            };
            if is_alone && is_shared {
                break;
            }
            is_shared |= matches!(event, Event::Move(..) | Event::Key(Stroke { pressed: true, .. }));
            self.queue.pop_front();
            self.pass(event, density, &mut events);
            if is_alone {
                break;
            }
        }
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, super::size() * window::dpi_scale() / density)),
            time: Some(macroquad::time::get_time()),
            modifiers: self.keyboard.modifiers(),
            events,
            ..RawInput::default()
        };
        // Not as egui's zoom, which takes hold a frame late and lays that frame out in a size that the window never had.
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(density);
        input
    }

    /// Queues what has come since the last frame.
    fn receive(&mut self) {
        let mut arrivals = Arrivals::default();
        repeat_all_miniquad_input(&mut arrivals, self.subscriber);
        if let Some(system) = &self.system {
            self.keyboard.keymap = system.keymap();
            let strokes = arrivals.events.iter_mut().filter_map(|(event, _)| match event {
                Event::Key(stroke) => Some(stroke),
                _ => None,
            });
            for (stroke, scan_code) in strokes.rev().zip(system.take_scan_codes().into_iter().rev()) {
                stroke.scan_code = Some(scan_code);
            }
        } else if !cfg!(target_os = "linux") {
            for (place, letter) in arrivals.typed {
                self.keyboard.keymap.learn(place, letter);
            }
        }
        for (event, is_repeat) in arrivals.events {
            // A held key must not fill the queue faster than slow frames empty it.
            if !is_repeat || self.queue.len() < 4 {
                self.queue.push_back(event);
            }
        }
    }

    fn pass(&mut self, event: Event, density: f32, events: &mut Vec<egui::Event>) {
        let modifiers = self.keyboard.modifiers();
        match event {
            Event::Move(x, y) => events.push(egui::Event::PointerMoved(pos2(x, y) / density)),
            Event::Wheel(x, y) => {
                events.push(egui::Event::MouseWheel {
                    unit: MouseWheelUnit::Line,
                    delta: self.wheel.notches(vec2(x, y), macroquad::time::get_time()),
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
            Event::Letter(letter) => events.extend(self.keyboard.letter(letter)),
            Event::Key(stroke) => events.extend(self.keyboard.stroke(stroke, window::clipboard_get)),
            Event::LostFocus => events.extend(self.keyboard.release_all()),
        }
    }
}

/// One frame's events as miniquad gives them.
#[derive(Default)]
struct Arrivals {
    /// Each with whether it is the repeat of a held key.
    events: Vec<(Event, bool)>,
    /// Each plain letter with the place of the key just before it, which on macOS and in a browser is the key that typed it.
    typed: Vec<(egui::Key, char)>,
    /// Those of the last key to go down. In a browser, a letter comes without its own.
    mods: KeyMods,
}

impl Arrivals {
    fn add(&mut self, event: Event) {
        self.events.push((event, false));
    }
}

impl EventHandler for Arrivals {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.add(Event::Move(x, y));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.add(Event::Wheel(x, y));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.add(Event::Button(button, true, x, y));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        // macroquad reports the pointer's coming into the window as the release of an unknown button.
        self.add(if button == MouseButton::Unknown { Event::Move(x, y) } else { Event::Button(button, false, x, y) });
    }

    fn char_event(&mut self, letter: char, mods: KeyMods, _: bool) {
        // There, Ctrl does not change a letter.
        let mods = if cfg!(web) { KeyMods { ctrl: false, ..self.mods } } else { mods };
        if let Some((Event::Key(stroke @ Stroke { pressed: true, .. }), _)) = self.events.last()
            && !(mods.shift || mods.alt || mods.ctrl)
        {
            self.typed.extend(stroke.place().map(|place| (place, letter)));
        }
        self.add(Event::Letter(letter));
    }

    fn key_down_event(&mut self, code: KeyCode, mods: KeyMods, repeat: bool) {
        self.mods = mods;
        self.events.push((Event::Key(Stroke { code, scan_code: None, pressed: true, has_ctrl: mods.ctrl }), repeat));
    }

    fn key_up_event(&mut self, code: KeyCode, mods: KeyMods) {
        self.add(Event::Key(Stroke { code, scan_code: None, pressed: false, has_ctrl: mods.ctrl }));
    }

    fn window_minimized_event(&mut self) {
        self.add(Event::LostFocus);
    }
}
