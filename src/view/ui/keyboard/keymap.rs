//! What the player's keyboard types at each place. A place is named by the key that a US keyboard has there.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use egui::Key;

/// Each row of the keys that type: the scan code of its first, and what a US keyboard has along it.
const ROWS: [(u8, &str); 4] = [(2, "1234567890-="), (16, "qwertyuiop[]"), (30, "asdfghjkl;'`"), (43, "\\zxcvbnm,./")];

static PLACES: LazyLock<BTreeMap<u8, Key>> = LazyLock::new(|| {
    let keys = ROWS.iter().flat_map(|&(first, row)| (first..).zip(row.chars()));
    keys.filter_map(|(scan_code, letter)| Some((scan_code, key_for(letter)?))).collect()
});

/// `None` for a key that is the same in every layout, such as Enter.
pub fn place(scan_code: u8) -> Option<Key> {
    PLACES.get(&scan_code).copied()
}

pub fn types(place: Key) -> bool {
    PLACES.values().any(|&other| other == place)
}

fn key_for(letter: char) -> Option<Key> {
    Key::from_name(letter.encode_utf8(&mut [0; 4]))
}

/// A place that it knows nothing of is taken to be as on a US keyboard.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keymap(BTreeMap<Key, char>);

impl Keymap {
    /// `typed` says what the key with a scan code types when it is pressed alone.
    pub fn read(typed: impl Fn(u8) -> Option<char>) -> Self {
        let mut keymap = Self::default();
        for (&scan_code, &place) in PLACES.iter() {
            if let Some(letter) = typed(scan_code) {
                keymap.learn(place, letter);
            }
        }
        keymap
    }

    pub fn learn(&mut self, place: Key, letter: char) {
        if types(place) && !letter.is_control() && !letter.is_whitespace() {
            self.0.insert(place, letter.to_ascii_lowercase());
        }
    }

    /// What is printed on the key. The digits are printed on theirs even where they need Shift.
    pub fn label(&self, place: Key) -> String {
        let letter = self.0.get(&place).filter(|_| !(Key::Num0..=Key::Num9).contains(&place));
        match letter.map_or(Ok(place), |&letter| key_for(letter).ok_or(letter)) {
            // Too small to see as signs.
            Ok(key @ (Key::Period | Key::Comma | Key::Backtick | Key::Quote)) => key.name().into(),
            Ok(key) => key.symbol_or_name().into(),
            Err(letter) if letter.to_uppercase().len() == 1 => letter.to_uppercase().collect(),
            Err(letter) => letter.into(),
        }
    }

    /// Where a Latin layout types this letter or sign.
    pub fn place_of(&self, key: Key) -> Option<Key> {
        let found = self.0.iter().find(|&(_, &letter)| key_for(letter) == Some(key));
        found.filter(|_| self.is_latin()).map(|(&place, _)| place)
    }

    /// What a place means with Ctrl. Ctrl+Z goes by its letter, in any layout that has Latin letters to go by.
    pub fn shortcut(&self, place: Key) -> Option<Key> {
        match self.0.get(&place) {
            Some(&letter) if letter.is_ascii_alphabetic() => key_for(letter),
            Some(_) if (Key::A..=Key::Z).contains(&place) && self.is_latin() => None,
            _ => Some(place),
        }
    }

    /// Whether some key types it when pressed alone.
    pub fn has(&self, letter: char) -> bool {
        self.0.values().any(|&other| other == letter)
    }

    fn is_latin(&self) -> bool {
        self.0.values().any(char::is_ascii_alphabetic)
    }
}
