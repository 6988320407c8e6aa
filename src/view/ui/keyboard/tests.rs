use KeyCode::{LeftAlt, LeftControl, RightAlt, Unknown};

use super::*;

pub const FRENCH: &str = "&é\"'(-è_çà)= azertyuiop^$ qsdfghjklmù² *wxcvbn,;:!";
pub const GERMAN: &str = "1234567890ß´ qwertzuiopü+ asdfghjklöä^ #yxcvbnm,.-";
pub const RUSSIAN: &str = "1234567890-= йцукенгшщзхъ фывапролджэё \\ячсмитьбю.";
const DVORAK: &str = "1234567890[] ',.pyfgcrl/= aoeuidhtns-` \\;qjkxbmwvz";

/// Ctrl, or Cmd on a Mac.
const COMMAND: KeyCode = if cfg!(target_os = "macos") { KeyCode::LeftSuper } else { LeftControl };

/// From the four rows of a keyboard.
pub fn keymap(rows: &str) -> Keymap {
    let keys = [2, 16, 30, 43].into_iter().zip(rows.split(' ')).flat_map(|(first, row)| (first..).zip(row.chars()));
    let keys: BTreeMap<u8, char> = keys.collect();
    Keymap::read(|scan_code| keys.get(&scan_code).copied())
}

fn down(code: KeyCode) -> Stroke {
    Stroke { code, scan_code: None, pressed: true, has_ctrl: true }
}

fn holding(rows: &str, modifiers: &[KeyCode]) -> Keyboard {
    let mut keyboard = Keyboard { keymap: keymap(rows), ..Keyboard::default() };
    for &code in modifiers {
        assert_eq!(keyboard.stroke(down(code), || None), None);
    }
    keyboard
}

/// The key that egui is told of, and whether it comes as a command.
fn told(keyboard: &mut Keyboard, stroke: Stroke) -> Option<(Key, bool)> {
    match keyboard.stroke(stroke, || None)? {
        Event::Key { key, modifiers, .. } => Some((key, modifiers.command)),
        other => panic!("{other:?}"),
    }
}

#[test]
fn keys_that_go_by_name_are_the_right_ones() {
    use KeyCode::*;
    let codes = [
        A, K, Key0, Key9, F1, F12, Up, Down, Left, Right, Escape, Tab, Backspace, Enter, Space, Insert, Delete, Home,
        End, PageUp, PageDown, Comma, Period, Slash, Backslash, Semicolon, Minus, Equal, LeftShift,
    ];
    let names = codes.map(|code| key(code).map_or("none", Key::name)).join(" ");
    let expected = "A K 0 9 F1 F12 Up Down Left Right Escape Tab Backspace Enter Space Insert Delete Home End PageUp \
                    PageDown Comma Period Slash Backslash Semicolon Minus Equals none";
    assert_eq!(names, expected);
    assert_eq!((0..=u8::MAX).filter_map(keymap::place).count(), 47);
}

#[test]
fn a_key_goes_by_its_place_whatever_x11_calls_it() {
    let place = |code, scan_code| Stroke { scan_code: Some(scan_code), ..down(code) }.place();
    assert_eq!(place(Unknown, 2), Some(Key::Num1));
    assert_eq!(place(KeyCode::Z, 17), Some(Key::W));
    assert_eq!(place(KeyCode::Minus, 7), Some(Key::Num6));
    assert_eq!(place(KeyCode::Escape, 41), Some(Key::Escape));
    assert_eq!(place(KeyCode::KpSubtract, 74), Some(Key::Minus));
}

#[test]
fn labels_are_what_is_printed_on_the_keys() {
    let places = [Key::W, Key::Z, Key::Num2, Key::OpenBracket, Key::Minus, Key::Slash, Key::F5];
    let labels = |keymap: Keymap| places.map(|place| keymap.label(place)).join(" ");
    assert_eq!(labels(Keymap::default()), "W Z 2 [ − / F5");
    assert_eq!(labels(keymap(FRENCH)), "Z W 2 ^ ) ! F5");
    assert_eq!(labels(keymap(GERMAN)), "W Y 2 Ü ß − F5");
    assert_eq!(labels(keymap(RUSSIAN)), "Ц Я 2 Х − Period F5");
}

#[test]
fn ctrl_goes_by_the_letter_or_where_there_is_no_latin_one_by_the_place() {
    let with_ctrl = |rows, code| told(&mut holding(rows, &[COMMAND]), down(code)).map(|(key, _)| key);
    assert_eq!(with_ctrl(FRENCH, KeyCode::Q), Some(Key::A));
    assert_eq!(with_ctrl(FRENCH, KeyCode::A), Some(Key::Q));
    assert_eq!(with_ctrl(FRENCH, KeyCode::Key1), Some(Key::Num1));
    assert_eq!(with_ctrl(GERMAN, KeyCode::Y), Some(Key::Z));
    assert_eq!(with_ctrl(RUSSIAN, KeyCode::Z), Some(Key::Z));
    assert_eq!(with_ctrl(DVORAK, KeyCode::Q), None);
    let pasted = holding(DVORAK, &[COMMAND]).stroke(down(KeyCode::Period), || Some("words".into()));
    assert_eq!(pasted, Some(Event::Paste("words".into())));
}

#[test]
fn alt_gr_types_and_gives_no_command() {
    for alt in [LeftAlt, RightAlt] {
        let mut keyboard = holding(GERMAN, &[LeftControl, alt]);
        assert_eq!(keyboard.stroke(down(KeyCode::Q), || None), None);
        assert_eq!(keyboard.letter('@'), Some(Event::Text("@".into())));
        assert_eq!(keyboard.letter('q'), None);
    }
    assert_eq!(told(&mut holding(GERMAN, &[LeftAlt]), down(KeyCode::X)), Some((Key::X, false)));
}

#[test]
fn a_key_that_is_held_keeps_its_meaning_until_it_is_let_go() {
    let mut keyboard = holding(FRENCH, &[]);
    assert_eq!(told(&mut keyboard, down(KeyCode::A)), Some((Key::A, false)));
    keyboard.stroke(down(COMMAND), || None);
    assert_eq!(told(&mut keyboard, down(KeyCode::A)), None, "its repeats are not Ctrl+Q");
    assert_eq!(told(&mut keyboard, Stroke { pressed: false, ..down(KeyCode::A) }), Some((Key::A, true)));
}

#[test]
fn a_ctrl_whose_release_was_lost_does_not_stick() {
    let mut keyboard = holding(GERMAN, &[LeftControl]);
    assert_eq!(told(&mut keyboard, Stroke { has_ctrl: false, ..down(KeyCode::Q) }), Some((Key::Q, false)));
}
