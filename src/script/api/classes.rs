//! The plain tables that the API returns, each field declared once with its manual entry.

use mlua::{Lua, Table, Value};

use super::{plain, versions};
use crate::content::{Edition, Player};
use crate::script::native::{FieldNames, IntoField};
use crate::sim::time::seconds;
use crate::sim::{
    Aim, Button, Contact, Device, Drawing, Event, Figure, Fort, Hit, Id, Joint, Made, Outcome, Part, Pin, Projectile,
    Rect, Resources, Slot, Story, Strut, Team, Vec2, World,
};

pub struct Class {
    pub name: &'static str,
    pub about: &'static str,
    /// As (name, type, description).
    pub fields: &'static [(&'static str, &'static str, &'static str)],
}

macro_rules! classes {
    ($(
        #[doc = $about:literal]
        $class:ident = fn $make:ident($lua:ident $(, $argument:ident: $type:ty)*) $(with { $($setup:stmt;)* })? {
            $($(#[doc = $field_about:literal])? $field:ident: $lua_type:literal = $value:expr,)*
        }
    )*) => {
        pub const CLASSES: &[Class] = &[$(Class {
            name: stringify!($class),
            about: $about,
            fields: &[$((stringify!($field), $lua_type, concat!($($field_about)?)),)*],
        },)*];

        enum Number {
            $($class,)*
        }

        $(pub fn $make($lua: &Lua $(, $argument: $type)*) -> mlua::Result<Table> {
            $($($setup)*)?
            const NAMES: FieldNames = FieldNames::new(Number::$class as u8, concat!($(stringify!($field), "\0"),*));
            let mut fields = [$($value.into_field($lua)?),*];
            let since = const { [$(versions::since(stringify!($class), stringify!($field))),*] };
            versions::blank_newer($lua, &mut fields, &since);
            NAMES.table($lua, &fields)
        })*
    };
}

classes! {
    /// A position or an offset. Any table with `x` and `y` will do as an argument, and so will `{ x, y }`.
    Point = fn point(lua, at: Vec2) {
        x: "number" = at.x,
        y: "number" = at.y,
    }

    /// A box, as the least and the greatest of each coordinate.
    Region = fn region(lua, area: Rect) {
        x: "number[]" = [area.min.x, area.max.x],
        y: "number[]" = [area.min.y, area.max.y],
    }

    /// One fort's place in the battle.
    Slot = fn slot(lua, world: &World, fort: &Fort, player: &Player) with { let site = world.site(fort); } {
        slot: "integer" = fort.slot.number(),
        team: "integer" = fort.team.number(),
        /// `human`, `idle`, `empty` or the name of an AI.
        player: "string" = player.control.label(),
        /// It has lost its last reactor, surrendered, or was never there.
        out: "boolean" = fort.out,
        /// Its reactors' share of full health.
        health: "number" = fort.reactor_health(),
        /// The point that its plans are measured from.
        origin: "Point" = point(lua, site.origin)?,
        /// 1 if it faces right and -1 if left: what a plan's x is multiplied by.
        facing: "integer" = site.facing() as i64,
        /// Where it may build.
        zone: "Region" = region(lua, site.zone)?,
        /// The box round all that it has, if it has anything.
        bounds: "Region?" = fort.bounds().min.is_finite().then(|| region(lua, fort.bounds())).transpose()?,
        /// Where its missiles would fly.
        mark: "Point?" = maybe_point(lua, world.mark_for(fort))?,
        /// What a script, the mission or its person calls it.
        name: "string?" = fort.name.as_deref().or(player.name.as_deref()),
    }

    /// A fort's stock, caps and income a second.
    Resources = fn resources(lua, fort: &Fort) with { let economy = fort.economy(); } {
        metal: "number" = fort.stock.metal,
        energy: "number" = fort.stock.energy,
        metal_cap: "number" = economy.cap.metal,
        energy_cap: "number" = economy.cap.energy,
        metal_rate: "number" = economy.income.metal,
        /// Less what its shields draw.
        energy_rate: "number" = economy.income.energy - economy.upkeep,
    }

    /// What an order costs. A refund is negative.
    Cost = fn cost(lua, cost: Resources) {
        metal: "number" = cost.metal,
        energy: "number" = cost.energy,
    }

    /// Where struts meet.
    Joint = fn joint(lua, fort: &Fort, joint: &Joint) {
        id: "integer" = joint.id.0,
        slot: "integer" = fort.slot.number(),
        x: "number" = joint.at.x,
        y: "number" = joint.at.y,
        /// It is fixed in the ground.
        footing: "boolean" = joint.footing,
        /// It is cut off from every footing.
        loose: "boolean" = joint.loose_ticks > 0,
        vx: "number" = joint.velocity.x,
        vy: "number" = joint.velocity.y,
    }

    /// A length of one material between two joints. `x` and `y` are its middle.
    Strut = fn strut(lua, fort: &Fort, strut: &Strut) with {
        let (rules, middle) = (fort.rules(), fort.line(strut).at(0.5));
    } {
        id: "integer" = strut.id.0,
        slot: "integer" = fort.slot.number(),
        material: "string" = rules[strut.material].name.as_str(),
        from: "integer" = strut.joints[0].0,
        to: "integer" = strut.joints[1].0,
        x: "number" = middle.x,
        y: "number" = middle.y,
        length: "number" = strut.rest,
        /// Its share of full health.
        health: "number" = 1.0 - strut.condition.damage / rules[strut.material].health,
        /// Its load as a share of what breaks it: positive in tension, negative in compression.
        stress: "number" = fort.stress(strut),
        finished: "boolean" = strut.condition.is_finished(),
        repairing: "boolean" = strut.condition.repairing,
        burning: "boolean" = strut.is_burning(),
        /// It stops shots just now: false for backing, an open door, a shield that is down, or one that is too new.
        blocks: "boolean" = fort.blocks(strut),
        /// A device can stand on it.
        floor: "boolean" = fort.is_floor(strut),
        loose: "boolean" = fort.is_loose(strut),
    }

    /// A device or a weapon. `x` and `y` are its centre, which is where a weapon's shots start.
    Device = fn device(lua, fort: &Fort, device: &Device) with {
        let (kind, gun) = (&fort.rules()[device.kind], device.gun.as_ref());
    } {
        id: "integer" = device.id.0,
        slot: "integer" = fort.slot.number(),
        /// Such as `reactor` or `mortar`.
        kind: "string" = kind.name.as_str(),
        /// Given by the mission.
        name: "string?" = device.name.as_deref(),
        x: "number" = device.centre(kind).x,
        y: "number" = device.centre(kind).y,
        /// The strut that it stands on.
        strut: "integer?" = device.strut().map(|id| id.0),
        /// Its share of full health.
        health: "number" = 1.0 - device.condition.damage / kind.health,
        finished: "boolean" = device.condition.is_finished(),
        repairing: "boolean" = device.condition.repairing,
        falling: "boolean" = device.is_falling(),
        /// The seconds until it works again, while it is disabled.
        disabled: "number?" = (device.disabled_ticks > 0).then(|| seconds(device.disabled_ticks)),
        /// A turbine's share of its full rate.
        wind: "number?" = kind.wind_driven.then_some(device.wind),
        /// Whether a weapon can fire now. This and the rest are nil for other devices.
        ready: "boolean?" = gun.map(|gun| gun.is_ready() && device.is_working()),
        /// Seconds until it has reloaded.
        reload: "number?" = gun.map(|gun| seconds(gun.reload_ticks)),
        angle: "number?" = gun.map(|gun| gun.aim.degrees()),
        power: "number?" = gun.map(|gun| gun.aim.share()),
        keep_firing: "boolean?" = gun.map(|gun| gun.keep_firing),
        group: "integer?" = gun.map(|gun| gun.group),
    }

    /// A shot in flight.
    Projectile = fn projectile(lua, world: &World, shot: &Projectile) {
        id: "integer" = shot.id.0,
        /// Who fired it; nil for a mission's own.
        slot: "integer?" = shot.blame.by.map(Slot::number),
        weapon: "string" = world.rules()[shot.kind].name.as_str(),
        /// The id of that weapon.
        source: "integer?" = shot.blame.source.map(|id| id.0),
        x: "number" = shot.at.x,
        y: "number" = shot.at.y,
        vx: "number" = shot.velocity.x,
        vy: "number" = shot.velocity.y,
        /// Seconds in flight.
        age: "number" = seconds(shot.age_ticks),
        /// Its share of full health, if it can be shot down.
        health: "number?" = (shot.health > 0.0).then(|| shot.health / world.weapon_of(shot).shot_health.max(shot.health)),
    }

    /// All that is joined together by struts. `x` and `y` are its centre of mass.
    Part = fn part(lua, fort: &Fort, part: &Part) {
        slot: "integer" = fort.slot.number(),
        joints: "integer[]" = ids(&part.joints),
        struts: "integer[]" = ids(&part.struts),
        devices: "integer[]" = ids(&part.devices),
        /// In kilograms, with its devices.
        mass: "number" = part.mass,
        x: "number" = part.centre.x,
        y: "number" = part.centre.y,
        vx: "number" = part.velocity.x,
        vy: "number" = part.velocity.y,
        /// Round its joints.
        bounds: "Region" = region(lua, part.bounds)?,
        /// About its centre of mass, in kilogram square metres.
        inertia: "number" = part.inertia,
        /// Degrees a second, anticlockwise.
        spin: "number" = part.spin.to_degrees(),
        /// One of its joints is fixed in the ground.
        footing: "boolean" = part.has_footing,
    }

    /// One of a slot's buttons. See ButtonSpec.
    Button = fn button(lua, world: &World, button: &Button) {
        name: "string" = button.tag.name.as_str(),
        /// Whose it is.
        script: "string" = button.tag.script.as_str(),
        label: "string" = button.label.as_str(),
        cost: "Cost" = cost(lua, button.cost)?,
        /// From 0 to 1. It is 1 for a button with no charge.
        filled: "number" = button.filled(world.tick()),
        /// It is enabled, full and not held. It may still cost too much.
        ready: "boolean" = button.enabled && !button.held && button.filled(world.tick()) >= 1.0,
        target: "('point'|'thing')?" = plain(lua, &button.target)?,
        hold: "boolean" = button.hold,
        held: "boolean" = button.held,
        enabled: "boolean" = button.enabled,
        chosen: "boolean" = button.chosen,
        advice: "('attack'|'defend'|'always')?" = plain(lua, &button.advice)?,
    }

    /// Something that is on view. See DrawingSpec.
    Drawing = fn drawing(lua, world: &World, drawing: &Drawing) with { let figure = &drawing.figure; } {
        /// Whose it is.
        script: "string" = drawing.tag.script.as_str(),
        slot: "integer?" = drawing.tag.slot.map(Slot::number),
        text: "string?" = match figure {
            Figure::Text(text) | Figure::Bar(_, Some(text)) => Some(text.as_str()),
            _ => None,
        },
        bar: "number?" = if let Figure::Bar(share, _) = figure { Some(*share) } else { None },
        image: "string?" = if let Figure::Image(name) = figure { name.split_once('/').map(|it| it.1) } else { None },
        line: "Point[]?" = if let Figure::Line(line) = figure { Some(points(lua, line)?) } else { None },
        polygon: "Point[]?" = if let Figure::Polygon(outline) = figure { Some(points(lua, outline)?) } else { None },
        circle: "number?" = if let Figure::Circle(radius) = figure { Some(*radius) } else { None },
        at: "Point" = point(lua, drawing.place(world.tick(), 0.0))?,
        on: "integer?" = if let Pin::Thing(id) = drawing.pin { Some(id.0) } else { None },
        corner: "string?" = if let Pin::Corner(corner) = drawing.pin { plain(lua, &corner)? } else { Value::Nil },
    }

    /// What a ray or a shot meets first, and where.
    Hit = fn hit(lua, world: &World, hit: Hit) {
        kind: "'ground'|'strut'|'device'" = match hit.contact {
            Contact::Ground => "ground",
            Contact::Strut(..) => "strut",
            Contact::Device(..) => "device",
        },
        id: "integer?" = hit.contact.id().map(|id| id.0),
        slot: "integer?" = hit.contact.slot().map(Slot::number),
        /// Its material, or its type of device.
        what: "string?" = hit.contact.id().and_then(|id| world.what(id)).map(|what| what.name(world.rules())),
        x: "number" = hit.at.x,
        y: "number" = hit.at.y,
    }

    /// How to lay a weapon.
    Aim = fn aim(lua, aim: Aim) {
        /// Degrees anticlockwise from the right.
        angle: "number" = f64::from(aim.angle) / 100.0,
        /// From 0 to 1.
        power: "number" = f64::from(aim.power) / f64::from(Aim::FULL_POWER),
    }

    /// What a building order made.
    Made = fn made(lua, made: &Made) {
        /// The new struts.
        struts: "integer[]" = ids(&made.struts),
        /// A strut's two ends in the order given; or a box's two old corners, then the two that they were pulled to.
        joints: "integer[]" = ids(&made.joints),
    }

    /// Something that happened. Each kind of event says which of these it has.
    Event = fn event(lua, world: &World, event: &Event) with { let (rules, blame) = (world.rules(), event.blame); } {
        kind: "string" = event.kind.name(),
        tick: "integer" = event.tick,
        /// Whose thing it happened to.
        slot: "integer?" = event.slot.map(Slot::number),
        team: "integer?" = event.slot.and_then(|slot| world.fort(slot)).map(|fort| fort.team.number()),
        id: "integer?" = event.id.map(|id| id.0),
        /// The thing's material, or its type of device.
        what: "string?" = event.what.map(|what| what.name(rules)),
        /// The name that the mission gave a device, unless the kind says otherwise.
        name: "string?" = event.name.as_deref(),
        x: "number" = event.at.x,
        y: "number" = event.at.y,
        to: "Point?" = maybe_point(lua, event.to)?,
        amount: "number" = number(f64::from(event.amount)),
        /// One of bullet, impact, blast, beam, fire, crush, strain, fall, sold and script.
        cause: "string?" = blame.map(|blame| <&str>::from(blame.cause)),
        /// The slot behind it.
        by: "integer?" = blame.and_then(|blame| blame.by).map(Slot::number),
        /// The type of the weapon behind it, or of the device that exploded.
        weapon: "string?" = blame.and_then(|blame| blame.weapon).map(|kind| rules[kind].name.as_str()),
        /// The id of that weapon or device.
        source: "integer?" = blame.and_then(|blame| blame.source).map(|id| id.0),
        /// The shot that was fired, struck, burst, was turned back or was shot down. A beam has none.
        shot: "integer?" = event.shot.map(|id| id.0),
    }

    /// What a mission shows its players.
    Story = fn story(lua, story: &Story, reader: Option<Slot>, edition: Edition) {
        objectives: "{ name: string, text: string, optional: boolean, progress: 'open'|'done'|'failed' }[]" =
            plain(lua, &story.objectives)?,
        message: "{ text: string, speaker: string?, portrait: string? }?" = plain(lua, &story.message)?,
        /// `target` has one of the keys `tool`, `thing`, `point` and `drag`.
        hint: "{ target: table, text: string? }?" = plain(lua, &story.hint)?,
        /// For an AI, the one that it is to answer first; otherwise the newest.
        question: "{ name: string, text: string, choices: string[], slot: integer? }?" =
            plain(lua, &story.question_shown(reader))?,
        /// All that are open, oldest first. It is nil in edition 1, which has one at a time.
        questions: "{ name: string, text: string, choices: string[], slot: integer? }[]?" =
            plain(lua, &(edition != Edition::FIRST).then(|| Vec::from_iter(story.questions())))?,
        cutscene: "true?" = story.cutscene.then_some(true),
        /// Its file, after the name of its mission or mod.
        music: "string?" = story.music.as_deref(),
    }

    /// How the battle ended.
    Result = fn outcome(lua, outcome: &Outcome) {
        outcome: "'win'|'draw'" = if outcome.winner.is_some() { "win" } else { "draw" },
        /// A team.
        winner: "integer?" = outcome.winner.map(Team::number),
        reason: "string" = outcome.reason.as_str(),
    }
}

fn maybe_point(lua: &Lua, at: Option<Vec2>) -> mlua::Result<Option<Table>> {
    at.map(|at| point(lua, at)).transpose()
}

fn points(lua: &Lua, points: &[Vec2]) -> mlua::Result<Vec<Table>> {
    points.iter().map(|&at| point(lua, at)).collect()
}

pub fn ids(ids: &[Id]) -> Vec<u64> {
    ids.iter().map(|id| id.0).collect()
}

/// A whole number is an integer, so that it prints without a point and can index a list.
fn number(number: f64) -> Value {
    if number == (number as i64) as f64 { Value::Integer(number as i64) } else { Value::Number(number) }
}
