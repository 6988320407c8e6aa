//! The keys that a mod may ask for. A name is a place on the keyboard, by what a US keyboard has there.

use super::text;

pub const SHIFT: &str = "Shift+";
/// Those that the game has no use for.
pub const FREE: &str = "0 F2 F3 F4 F6 F10 F12 Comma Semicolon Quote Backslash Insert End PageUp PageDown";
const TAKEN: &str = "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z 1 2 3 4 5 6 7 8 9 Left Right Up Down Space \
                     Enter Tab Period Slash Minus Equals OpenBracket CloseBracket Home Delete";

pub fn names() -> impl Iterator<Item = &'static str> {
    FREE.split(' ').chain(TAKEN.split(' '))
}

/// `shift + t` gives `Shift+T`.
pub fn spelt(typed: &str) -> Result<String, String> {
    let typed = typed.replace(' ', "");
    let (shift, name) = match typed.split_once('+') {
        Some((modifier, name)) if modifier.eq_ignore_ascii_case("shift") => (SHIFT, name),
        _ => ("", typed.as_str()),
    };
    let known = names().find(|known| known.eq_ignore_ascii_case(name));
    known.map(|known| format!("{shift}{known}")).ok_or_else(|| text::unknown("key", name, names()))
}
