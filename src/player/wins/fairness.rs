//! Whether a battle was played as its mission is written, so that its win counts.

use std::collections::BTreeSet;

use crate::content::campaign::DIFFICULTY;
use crate::content::{Control, Edition, LEVELS, Mission, Setup, Who};
use crate::record::Record;
use crate::sim::Slot;

/// Whether a person on the mission's side had `slot` all along, against the same opponents. A record keeps its
/// history when it is saved and continued, so that does not hide a change. In a battle that is made to be rewound,
/// the fort may also have been left to whoever had it first.
pub fn is_played_through(record: &Record, slot: Slot) -> bool {
    let first = record.setup();
    let is_rewound = first.mission.rewind && slot == Slot::FIRST;
    let is_alike = |setup: &Setup| {
        let is_kept = setup.slots().zip(&first.players).all(|((other, now), then)| match other == slot {
            true => now.control == Control::Human || is_rewound && now.control == then.control,
            false => now.control == then.control || then.control == Control::Human,
        });
        is_kept && setup.player(slot).is_some_and(|player| player.team == first.mission.team)
    };
    record.start() == 0 && !record.is_after_a_win() && record.anchors().iter().all(|anchor| is_alike(anchor.setup()))
}

/// With its own script and mods alone, its usual options, and the players that it names. A chapter may have any
/// difficulty.
pub fn is_as_written(setup: &Setup, mission: &Mission) -> bool {
    let is_meant = |control: &Control, who: &Who| match who.script() {
        Some(_) => control.ai().is_some_and(|name| !LEVELS.contains(&name.as_str())),
        None => control.label() == who.to_string(),
    };
    let is_cast = setup.slots().zip(&mission.slots).all(|((slot, player), spec)| {
        is_meant(&player.control, &spec.player)
            || mission.rewind && slot == Slot::FIRST && player.control == Control::Human
    });
    let is_free = |key: &str| key == DIFFICULTY && mission.campaign.is_some();
    let commanders =
        Slot::all().zip(&mission.slots).filter_map(|(slot, it)| Some((it.commander.as_ref()?, Some(slot))));
    let written = mission.mods.iter().map(|name| (name, None)).chain(commanders);
    let played = setup.mods.iter().map(|added| (&added.name, added.commands));
    let plain = |(name, slot): (&String, Option<Slot>)| (name.trim().to_lowercase(), slot);
    // A save of the first release is of the mission as it was before it had mods.
    let has_its_mods = BTreeSet::from_iter(written.map(plain)) == BTreeSet::from_iter(played.map(plain))
        || setup.edition == Edition::FIRST && setup.mods.is_empty();
    (mission.has_script || mission.campaign.is_some())
        && setup.scripts.iter().filter(|script| setup.mod_of(&script.name).is_none()).count()
            == usize::from(mission.has_script)
        && has_its_mods
        && mission.options.iter().all(|(key, spec)| is_free(key) || setup.options.get(key) == Some(&spec.default))
        && setup.rules.battle.free_building == mission.rules.battle.free_building
        && setup.players.len() == mission.slots.len()
        && is_cast
}
