//! Names and numbers as a player reads them.

use crate::content::text::capitalised;
use crate::content::{Control, Setup};
use crate::sim::{Fort, Rules, Slot, Team, What};
use crate::view::scene::Livery;

const TITLE_LETTERS: usize = 40;

/// `machine_gun` as `Machine gun`.
pub fn title(name: &str) -> String {
    capitalised(&name.replace('_', " "))
}

/// That of a material or a device.
pub fn kind_title(rules: &Rules, what: What) -> String {
    what.title(rules).map_or_else(|| title(what.name(rules)), |given| one_line(given, TITLE_LETTERS))
}

pub fn team_name(team: Team) -> &'static str {
    Livery::of(team).name
}

/// A whole number with commas: `3,180`.
pub fn grouped(number: f32) -> String {
    let digits = (number.abs() as u64).to_string();
    let mut text = String::from(if number <= -1.0 { "−" } else { "" });
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// The same for a price, which keeps its tenths if it is small.
pub fn priced(amount: f32) -> String {
    let tenths = (amount * 10.0).round();
    if tenths < 100.0 && tenths % 10.0 != 0.0 { format!("{amount:.1}") } else { grouped(amount.round()) }
}

/// `You`, the name that the slot was given, or who plays it.
pub fn player_name(setup: &Setup, slot: Slot, you: Option<Slot>) -> String {
    match setup.player(slot) {
        _ if you == Some(slot) => "You".into(),
        Some(player) if player.name.is_some() => player.label().into(),
        Some(player) if player.control == Control::Human => format!("Player {slot}"),
        Some(player) if player.control.ai().is_some() => format!("{} AI", title(player.label())),
        _ => "Nobody".into(),
    }
}

/// The same in a battle, where a script may have named it.
pub fn fort_name(setup: &Setup, fort: &Fort, you: Option<Slot>) -> String {
    match &fort.name {
        Some(name) if you == Some(fort.slot) => format!("{} (you)", one_line(name, TITLE_LETTERS)),
        Some(name) => one_line(name, TITLE_LETTERS),
        None => player_name(setup, fort.slot, you),
    }
}

/// A message or an event's words, which are written to follow a colon, as a line of their own.
pub fn short_sentence(text: &str) -> String {
    one_line(&capitalised(text), 300)
}

/// The start of someone else's text, on one line, short enough to lay out each frame.
pub fn one_line(text: &str, most: usize) -> String {
    text.chars().take(most).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}
