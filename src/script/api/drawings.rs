//! Drawings: `mission.show` and `fort.show` keep them on view, and `world.shown` reads them.

use mlua::Value;

use super::argument::{Argument, Word};
use super::call::Options;
use super::declared::DRAWING_SPEC;
use super::{Answer, Call, Function, Stop, classes};
use crate::content::art::Sort;
use crate::sim::time::ticks;
use crate::sim::{Drawing, Figure, Glide, Pin, Power, Slot, Style, Vec2};

pub(super) const MISSION: &[Function] = &[Function {
    signature: "show(name: string, spec: DrawingSpec?, slot: integer?): boolean?, string?",
    about: "Keeps a text, a bar, a picture or a shape on view, in place of the one of that name and slot. With no \
            spec, takes it away. `slot` stands for `spec.slot`.",
    run: show,
}];

pub(super) const FORT: &[Function] = &[Function {
    signature: "show(name: string, spec: DrawingSpec?): boolean?, string?",
    about: "The same as `mission.show`, but only the viewer shows it, so an AI can draw what it intends.",
    run: show,
}];

pub(super) const WORLD: &[Function] = &[Function {
    signature: "shown(name: string, slot: integer?): Drawing?",
    about: "The first drawing of this name, from any script; with a `slot`, the first that it sees.",
    run: |call| {
        let (name, slot, world) = (call.next::<String>()?, call.next::<Option<Slot>>()?, call.world());
        call.charge(world.drawings().len() / 4)?;
        // An AI learns nothing from another's sketches, or from what only its enemy is shown.
        let may_see = |drawing: &Drawing| match call.context.slot {
            Some(own) => {
                drawing.tag.is_for(Some(own)) && (!drawing.is_sketch || drawing.tag.script == call.context.name)
            }
            None => true,
        };
        let mut named = world.drawings().iter().filter(|drawing| drawing.tag.name == name && may_see(drawing));
        let found = named.find(|drawing| slot.is_none() || drawing.tag.is_for(slot));
        call.found(found.map(|drawing| classes::drawing(call.lua, &world, drawing)))
    },
}];

fn show(call: &mut Call) -> Answer {
    let name: String = call.next()?;
    call.charge(call.world().drawings().len() / 4)?;
    let (spec, slot) = (call.spec(&DRAWING_SPEC)?, call.next::<Option<Slot>>()?);
    let Some(spec) = spec else { return call.touch(Power::DropDrawings(call.tag(name, slot))) };
    let pin = match (spec.get("on", call)?, spec.get::<Option<Word<_>>>("corner", call)?) {
        (None, None) => Pin::Map,
        (Some(thing), None) => Pin::Thing(thing),
        (None, Some(Word(corner))) => Pin::Corner(corner),
        (Some(_), Some(_)) => return Err(Stop::Mistake("a drawing is `on` a thing or in a `corner`, not both".into())),
    };
    let flag = |key| spec.get::<Option<bool>>(key, call).map(Option::unwrap_or_default);
    let style = Style {
        colour: spec.get::<Option<Colour>>("colour", call)?.map(|colour| colour.0),
        team: spec.get("team", call)?,
        size: spec.get("size", call)?,
        width: spec.get("width", call)?,
        angle: spec.get::<Option<f32>>("angle", call)?.unwrap_or(0.0) % 360.0,
        flip: flag("flip")?,
        behind: flag("behind")?,
    };
    let seconds = spec.get::<Option<f32>>("seconds", call)?;
    let now = call.world().tick();
    let drawing = Drawing {
        tag: call.tag(name, slot.or(spec.get("slot", call)?)),
        figure: figure(call, &spec)?,
        pin,
        at: spec.get::<Option<Vec2>>("at", call)?.unwrap_or_default(),
        glide: spec.get::<Option<Vec2>>("velocity", call)?.map(|velocity| Glide { velocity, since: now }),
        style,
        until: seconds.map(|seconds| now.saturating_add(ticks(seconds))),
        is_sketch: call.context.slot.is_some(),
    };
    call.touch(Power::Show(drawing))
}

fn figure(call: &Call, spec: &Options) -> Result<Figure, Stop> {
    let mut text = spec.get::<Option<String>>("text", call)?;
    let image = spec.get::<Option<String>>("image", call)?.map(|path| call.art(&path, Sort::Picture)).transpose()?;
    let figures = [
        spec.get::<Option<f32>>("bar", call)?.map(|share| Figure::Bar(share.clamp(0.0, 1.0), text.take())),
        text.map(Figure::Text),
        image.map(Figure::Image),
        spec.get::<Option<_>>("line", call)?.map(Figure::Line),
        spec.get::<Option<_>>("polygon", call)?.map(Figure::Polygon),
        spec.get::<Option<_>>("circle", call)?.map(Figure::Circle),
    ];
    let mut given = figures.into_iter().flatten();
    match (given.next(), given.next()) {
        (Some(figure), None) => Ok(figure),
        _ => Err(Stop::Mistake("a drawing has one of `text`, `bar`, `image`, `line`, `polygon` and `circle`".into())),
    }
}

/// `#rrggbb` or `#rrggbbaa`.
struct Colour(u32);

impl Argument for Colour {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop> {
        let text = String::read(value, call)?;
        let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        match digits.map(|digits| (digits.len(), u32::from_str_radix(digits, 16))) {
            Some((6, Ok(rgb))) => Ok(Self(rgb << 8 | 0xff)),
            Some((8, Ok(rgba))) => Ok(Self(rgba)),
            _ => Err(Stop::Mistake("write it as \"#ff8800\", or with its opacity as \"#ff880080\"".into())),
        }
    }
}
