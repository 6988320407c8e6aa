//! `mission`: sounds, effects, music and cutscenes, and what a campaign carries on.

use mlua::Table;

use super::argument::Word;
use super::{Function, Stop, carried};
use crate::content::art::Sort;
use crate::sim::limits::CARRY_BYTES;
use crate::sim::{Power, Rect};

/// The game's own sounds that a script may play.
pub const SOUNDS: [&str; 20] = [
    "machine_gun",
    "sniper",
    "mortar",
    "flak",
    "missile",
    "cannon",
    "laser",
    "hit_wood",
    "hit_metal",
    "hit_earth",
    "hit_shield",
    "burst",
    "blast",
    "meltdown",
    "creak",
    "fire",
    "hammer",
    "built",
    "notice",
    "alarm",
];

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        signature: "sound(name: string, options: { at: Place?, volume: number? }?): boolean?, string?",
        about: "Plays a file of the `art` folder once, `at` a place or else everywhere, at a volume from 0 to 1. The \
                game's own are machine_gun, sniper, mortar, flak, missile, cannon, laser, hit_wood, hit_metal, \
                hit_earth, hit_shield, burst, blast, meltdown, creak, fire, hammer, built, notice and alarm.",
        run: |call| {
            let (name, options) = (call.next::<String>()?, call.options(&["at", "volume"])?);
            let unknown =
                |_| Stop::Mistake(format!("{} (or name a .ogg or .wav file)", call.unknown("sound", &name, SOUNDS)));
            let name =
                if SOUNDS.contains(&&*name) { name.clone() } else { call.art(&name, Sort::Sound).map_err(unknown)? };
            let volume = options.get::<Option<f32>>("volume", call)?.unwrap_or(1.0).clamp(0.0, 1.0);
            call.touch(Power::Sound { name, at: options.get::<Option<Rect>>("at", call)?.map(Rect::centre), volume })
        },
    },
    Function {
        signature: "effect(effect: 'flash'|'smoke'|'sparks'|'ripple'|'fireball'|'lightning', at: Place, options: { size: number?, to: Place? }?): boolean?, string?",
        about: "Shows something for a moment, `size` metres across from 0.1 to 20. It harms nothing. Lightning reaches `to` a place.",
        run: |call| {
            let (Word(effect), at, options) = (call.next()?, call.next::<Rect>()?, call.options(&["size", "to"])?);
            let size = options.get::<Option<f32>>("size", call)?.unwrap_or(2.0).clamp(0.1, 20.0);
            let to = options.get::<Option<Rect>>("to", call)?.map(Rect::centre);
            call.touch(Power::Effect { effect, at: at.centre(), to, size })
        },
    },
    Function {
        signature: "music(file: string?): boolean?, string?",
        about: "Plays a file of the `art` folder round and round, in place of any other. With none, stops it.",
        run: |call| {
            let music = call.next::<Option<String>>()?.map(|path| call.art(&path, Sort::Sound)).transpose()?;
            call.done(Power::Music(music))
        },
    },
    Function {
        signature: "cutscene(is_on: boolean): boolean?, string?",
        about: "Hides the panels and refuses people's orders, while the battle and the AIs go on. Anyone may skip it, \
                which ends it with a `skipped` event.",
        run: |call| {
            let is_on = call.next()?;
            call.done(Power::Cutscene(is_on))
        },
    },
    Function {
        signature: "rename(slot: integer, name: string?): boolean?, string?",
        about: "Changes what the screen calls a slot. With no name, it has its own again.",
        run: |call| {
            let power = Power::Rename { slot: call.next()?, name: call.next()? };
            call.done(power)
        },
    },
    Function {
        signature: "carry(data: table?): boolean?, string?",
        about: "Keeps a copy of plain data, in place of the last, for the next mission to read as `mission.carried`. \
                Each table in it is a list, or has only strings as keys.",
        run: |call| {
            let data = call.next::<Option<Table>>()?;
            let json = data.as_ref().map(carried).transpose();
            call.charge(10 * json.as_ref().map_or(CARRY_BYTES, |json| json.as_ref().map_or(0, String::len)))?;
            call.done(Power::Carry(json.map_err(|error| Stop::Mistake(error.to_string()))?))
        },
    },
];
