//! Buttons: `mission.button` gives them, and `world.buttons` reads them.

use mlua::{Table, Value};

use super::argument::{Argument, Word};
use super::declared::BUTTON_SPEC;
use super::{Answer, Call, Function, Stop, classes};
use crate::content::art::Sort;
use crate::content::keys;
use crate::sim::{
    Button, Charge, Drawing, Figure, Pin, Power, Refusal, Resources, Slot, Style, TICKS_PER_SECOND, Tag, Vec2,
};

pub(super) const MISSION: &[Function] = &[
    Function {
        signature: "button(name: string, spec: ButtonSpec?, slot: integer?): boolean?, string?",
        about: "Gives a slot a button, or replaces its one of that name, which keeps its charge. This script alone hears \
            its `pressed` and `released` events. With no spec, takes it away. `slot` stands for `spec.slot`.",
        run: button,
    },
    Function {
        signature: "decline(press: Event, reason: string): boolean?, string?",
        about: "Takes back a press that this script cannot act on, such as one at a bad target: its cost is returned, its \
            charge is full again, and its player is shown the reason there, as the drawing `declined`.",
        run: decline,
    },
];

pub(super) const WORLD: &[Function] = &[Function {
    signature: "buttons(slot: integer): Button[]",
    about: "A slot's buttons, from every script, oldest first.",
    run: |call| {
        let (slot, world) = (call.next::<Slot>()?, call.world());
        call.list(world.buttons(slot).map(|button| classes::button(call.lua, &world, button)))
    },
}];

fn button(call: &mut Call) -> Answer {
    let name: String = call.next()?;
    let (spec, slot) = (call.spec(&BUTTON_SPEC)?, call.next::<Option<Slot>>()?);
    let Some(spec) = spec else { return call.touch(Power::DropButtons(call.tag(name, slot))) };
    let flag = |key| spec.get::<Option<bool>>(key, call);
    let key =
        spec.get::<Option<String>>("key", call)?.map(|key| keys::spelt(&key).map_err(Stop::Mistake)).transpose()?;
    let button = Button {
        label: spec.get::<Option<String>>("label", call)?.unwrap_or_else(|| name.clone()),
        about: spec.get("about", call)?,
        icon: spec.get::<Option<String>>("icon", call)?.map(|name| icon(call, name)).transpose()?,
        key,
        cost: spec.get::<Option<Resources>>("cost", call)?.unwrap_or_default(),
        charge: None,
        target: spec.get::<Option<Word<_>>>("target", call)?.map(|word| word.0),
        hold: flag("hold")?.unwrap_or(false),
        enabled: flag("enabled")?.unwrap_or(true),
        chosen: flag("chosen")?.unwrap_or(false),
        advice: spec.get::<Option<Word<_>>>("advice", call)?.map(|word| word.0),
        held: false,
        tag: call.tag(name, None),
    };
    let (seconds, filled) = (spec.get::<Option<f32>>("charge", call)?, spec.get::<Option<f32>>("filled", call)?);
    let slots = match slot.or(spec.get("slot", call)?).or(call.context.commanded()) {
        Some(slot) => vec![slot],
        None => call.world().forts().iter().map(|fort| fort.slot).collect(),
    };
    for slot in slots {
        let tag = Tag { slot: Some(slot), ..button.tag.clone() };
        let charge = charge(call, &tag, seconds, filled);
        call.touch(Power::Button(Button { tag, charge, ..button.clone() }))?;
    }
    call.answer(true)
}

fn decline(call: &mut Call) -> Answer {
    let (press, reason) = (call.next::<Table>()?, call.next()?);
    let (name, slot) = (String::read(&press.raw_get("name")?, call)?, Slot::read(&press.raw_get("slot")?, call)?);
    let (at, tag) = (Vec2::read(&Value::Table(press), call)?, call.tag(name, Some(slot)));
    let pressed = call.world().buttons(slot).find(|button| button.tag == tag).cloned().ok_or(Refusal::NoButton)?;
    let (now, resources) = (call.world().tick(), call.world().price(pressed.cost));
    call.touch(Power::Show(Drawing {
        tag: call.tag("declined".into(), Some(slot)),
        figure: Figure::Text(reason),
        pin: Pin::Map,
        at: at + Vec2::Y * 3.0,
        glide: None,
        style: Style { colour: Some(0xffe0_8aff), ..Style::default() },
        until: Some(now + 3 * TICKS_PER_SECOND),
        is_sketch: false,
    }))?;
    call.wield(Power::Give { slot, resources })?;
    let charge = pressed.charge.map(|charge| Charge { filled: 1.0, since: now, ..charge });
    call.touch(Power::Button(Button { charge, ..pressed }))
}

/// It goes on from how full the old button was, unless the script says how full it is.
fn charge(call: &Call, tag: &Tag, seconds: Option<f32>, filled: Option<f32>) -> Option<Charge> {
    seconds.or(filled)?;
    let world = call.world();
    let old = world.buttons(tag.slot?).find(|button| button.tag == *tag && button.charge.is_some());
    if let Some(same) = old.and_then(|old| old.charge).filter(|old| old.seconds == seconds && filled.is_none()) {
        return Some(same);
    }
    let filled = filled.or(old.map(|old| old.filled(world.tick()))).unwrap_or(0.0);
    Some(Charge { filled: filled.clamp(0.0, 1.0), since: world.tick(), seconds })
}

fn icon(call: &Call, name: String) -> Result<String, Stop> {
    let rules = &call.context.setup.rules;
    if rules.named(&name).is_some() {
        return Ok(name);
    }
    call.art(&name, Sort::Picture).map_err(|_| {
        let unknown = call.unknown("material or device", &name, rules.material_names().chain(rules.device_names()));
        Stop::Mistake(format!("bad `icon` ({unknown}; or name a .png file)"))
    })
}
