//! All that a key or a button can ask of the viewer, and which key asks what.

use egui::{Context, Event, Key};

use super::battlefield::CameraMode;
use crate::sim::{Id, Slot, TICKS_PER_SECOND, Tick};
use crate::view::keys::{Action, Keys};

const SECOND: i32 = TICKS_PER_SECOND as i32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Seek(Tick),
    /// To an event, or a little before it while playing.
    Visit(Tick),
    /// To this many tenths of the way through.
    Tenth(u8),
    Skip(i32),
    /// Pauses, and goes this many ticks.
    Step(i32),
    PreviousEvent,
    NextEvent,
    PlayOrPause,
    Pause,
    /// Plays forwards, or faster if it already does.
    Play,
    /// The same, backwards.
    Reverse,
    Speed(f32),
    ShiftSpeed(isize),
    CameraMode(CameraMode),
    NextCameraMode,
    Look(Slot),
    NextFort,
    Overview,
    Stress,
    Inspector,
    Analysis,
    Music,
    /// Asks about the last shot of this weapon, or of any.
    Judge(Option<Id>),
    Mark,
    EditMark(Tick),
    Clip,
    /// Copies a link to this moment, or the share code.
    Share,
    TakeOver,
    Help,
    Back,
}

/// Keys that the battle has too, and that the player may have changed.
const SHARED: [(Action, Command); 7] = [
    (Action::Pause, Command::PlayOrPause),
    (Action::Slower, Command::ShiftSpeed(-1)),
    (Action::Faster, Command::ShiftSpeed(1)),
    (Action::NextFort, Command::NextFort),
    (Action::Stress, Command::Stress),
    (Action::Mark, Command::Mark),
    (Action::Help, Command::Help),
];

const STEERING: [Action; 6] =
    [Action::PanUp, Action::PanLeft, Action::PanDown, Action::PanRight, Action::ZoomIn, Action::ZoomOut];

/// What this frame's keys ask for. A key that the player has given to a shared action does only that.
pub fn from_keys(ctx: &Context, keys: &Keys) -> Vec<Command> {
    if ctx.wants_keyboard_input() {
        return Vec::new();
    }
    let is_taken = |key| SHARED.iter().map(|shared| shared.0).chain(STEERING).any(|action| keys.key(action) == key);
    let own = |event: &Event| match *event {
        Event::Key { key, pressed: true, repeat, modifiers, .. } if !modifiers.command && !is_taken(key) => {
            repeating(key, modifiers.shift).or(single(key).filter(|_| !repeat))
        }
        Event::Copy => Some(Command::Share),
        _ => None,
    };
    let mut commands: Vec<Command> = ctx.input(|input| input.events.iter().filter_map(own).collect());
    commands.extend(SHARED.iter().filter(|(action, _)| keys.pressed(ctx, *action)).map(|(_, command)| command));
    commands
}

fn repeating(key: Key, has_shift: bool) -> Option<Command> {
    let skip = if has_shift { SECOND } else { 5 * SECOND };
    Some(match key {
        Key::ArrowLeft => Command::Skip(-skip),
        Key::ArrowRight => Command::Skip(skip),
        Key::Comma => Command::Step(-1),
        Key::Period => Command::Step(1),
        Key::ArrowUp | Key::PageUp => Command::PreviousEvent,
        Key::ArrowDown | Key::PageDown => Command::NextEvent,
        _ => return None,
    })
}

fn single(key: Key) -> Option<Command> {
    Some(match key {
        Key::J => Command::Reverse,
        Key::K => Command::Pause,
        Key::L => Command::Play,
        Key::Home => Command::Seek(0),
        Key::End => Command::Seek(Tick::MAX),
        Key::C => Command::NextCameraMode,
        Key::O => Command::Overview,
        Key::I => Command::Inspector,
        Key::G => Command::Analysis,
        Key::M => Command::Music,
        Key::X => Command::Clip,
        Key::Enter => Command::TakeOver,
        _ => Command::Tenth(key.name().parse().ok()?),
    })
}

/// For the help sheet: each thing that keys do, with its keys.
pub fn described(keys: &Keys) -> Vec<(&'static str, Vec<String>)> {
    let named = |actions: &[Action]| actions.iter().map(|&action| keys.name(action)).collect();
    let placed = |places: &[Key]| places.iter().map(|&place| keys.label(place)).collect();
    let fixed = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    vec![
        ("Play or pause", named(&[Action::Pause])),
        ("Reverse, pause, play", placed(&[Key::J, Key::K, Key::L])),
        ("Slower, faster", named(&[Action::Slower, Action::Faster])),
        ("5 seconds; 1 with Shift", fixed(&["←", "→"])),
        ("One tick", placed(&[Key::Comma, Key::Period])),
        ("Previous, next event", fixed(&["↑", "↓"])),
        ("Start, end", fixed(&["Home", "End"])),
        ("Tenths of the way", fixed(&["0 to 9"])),
        ("Mark, or change a mark", named(&[Action::Mark])),
        ("Save clip", placed(&[Key::X])),
        ("Copy a link or a code", vec![keys.shortcut(Key::C)]),
        ("Move the camera", named(&STEERING[..4])),
        ("Zoom", named(&STEERING[4..])),
        ("Next fort", named(&[Action::NextFort])),
        ("Every fort", placed(&[Key::O])),
        ("Next camera", placed(&[Key::C])),
        ("Stress", named(&[Action::Stress])),
        ("Inspector", placed(&[Key::I])),
        ("Analysis", placed(&[Key::G])),
        ("Music", placed(&[Key::M])),
        ("Play from here", fixed(&["Enter"])),
        ("Back", fixed(&["Esc"])),
    ]
}
