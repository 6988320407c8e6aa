//! A player's orders, as functions of `fort`. `mission.order` and `mission.spawn` take the same arguments.

use mlua::Value;

use super::aiming::laid;
use super::{Answer, Call, Function, Stop, classes, versions};
use crate::sim::{Made, Order, Press, Slot, Spot, Vec2};

type Reader = fn(&mut Call) -> Result<Order, Stop>;

macro_rules! orders {
    ($($signature:literal, $about:literal, |$call:ident| $order:expr;)*) => {
        const READERS: &[Reader] = &[$(|$call| Ok($order),)*];

        pub(super) const FUNCTIONS: &[Function] = &[$(Function {
            signature: $signature,
            about: $about,
            run: |$call| {
                let slot = own_slot($call);
                $call.ordered = Some(slot);
                let order = $order;
                $call.check_may_change()?;
                $call.context.meter.borrow_mut().count_order($call.context.setup.contest, $call.world().tick())?;
                give($call, slot, &order)
            },
        },)*];
    };
}

orders! {
    "build(material: string, from: integer|Point, to: integer|Point): Made?, string?",
    "Builds a strut. An end is a joint, or a point, which makes a joint if there is none there, and a footing on the ground.",
    |call| Order::Build { material: call.next()?, from: call.next()?, to: call.next()? };

    "box(material: string, strut: integer|Point, offset: Point, brace: string?): Made?, string?",
    "Pulls a braced box out of a strut. The diagonal is of `brace`, or else of the same material.",
    |call| Order::Box { material: call.next()?, strut: call.next()?, offset: call.next::<Vec2>()?.into(), brace: call.next()? };

    "convert(material: string, strut: integer|Point): Made?, string?",
    "Changes a strut's material. The old one serves until the new one is finished.",
    |call| Order::Convert { material: call.next()?, strut: call.next()? };

    "place(device: string, at: Point, on: integer?): integer?, string?",
    "Places a device on the strut `on`, or else on the nearest floor or ore, and returns its id.",
    |call| Order::Place { device: call.next()?, at: call.next::<Vec2>()?.into(), on: call.next()? };

    "fire(weapon: integer|string, angle: number, power: number?): boolean?, string?",
    "Fires a volley, once its doors have opened. The angle is in degrees anticlockwise from the right; the power is 0 to 1.",
    |call| {
        let (weapon, aim) = (call.next::<Spot>()?, laid(call)?);
        Order::Fire { weapon, angle: aim.angle, power: aim.power }
    };

    "aim(weapon: integer|string, angle: number, power: number?, keep_firing: boolean?): boolean?, string?",
    "Lays a weapon without firing it, and says whether it is to fire whenever it can.",
    |call| {
        let (weapon, aim, keep_firing) = (call.next::<Spot>()?, laid(call)?, call.next::<Option<bool>>()?);
        Order::Aim { weapon, angle: aim.angle, power: aim.power, keep_firing: keep_firing.unwrap_or(false) }
    };

    "group(weapon: integer|string, group: integer): boolean?, string?",
    "Puts a weapon in a group from 1 to 9, or in none for 0.",
    |call| Order::Group { weapon: call.next()?, group: call.next()? };

    "repair(target: integer|string|Point): boolean?, string?",
    "Repairs a strut or a device, or everything around a point, and puts out its fires.",
    |call| Order::Repair { target: call.next()? };

    "sell(target: integer|string|Point): boolean?, string?",
    "Sells a strut or a device, or takes back an unfinished one, a conversion or an upgrade. Damage comes off the refund.",
    |call| Order::Sell { target: call.next()? };

    "answer(question: string, choice: integer): boolean?, string?",
    "Answers the mission's question.",
    |call| Order::Answer { question: call.next()?, choice: call.next()? };

    "surrender(): boolean?, string?",
    "Takes the fort out of the battle.",
    |_call| Order::Surrender;

    "press(button: string, target: (integer|Point)?, script: string?): boolean?, string?",
    "Presses a button, at a thing or a point if it needs one. Name its `script` if two have that name.",
    |call| Order::Press(press(call)?);

    "release(button: string, target: (integer|Point)?, script: string?): boolean?, string?",
    "Lets go of a button that is held.",
    |call| Order::Release(press(call)?);

    "skip(): boolean?, string?",
    "Ends a cutscene.",
    |_call| Order::Skip;

    "upgrade(device: integer|string|Point, to: string): integer?, string?",
    "Makes a device into a kind that is an `upgrade_of` its own, and returns its id, which stays the same. It does no work \
     until that is finished.",
    |call| Order::Upgrade { device: call.next()?, to: call.next()? };

    "move(device: integer|string|Point, at: Point, on: integer?): boolean?, string?",
    "Takes a device to where `place` would put it, for a fee. It is then out of action for a while.",
    |call| Order::Move { device: call.next()?, at: call.next::<Vec2>()?.into(), on: call.next()? };

    "queue(order: 'build'|'box'|'convert'|'place'|'upgrade', ...: any): integer?, string?",
    "Queues an order, to be carried out in its turn once the fort can pay. Returns a number for `unqueue`, which is also \
     the id that a placed device will have. One that can no longer be carried out is dropped, with a `refused` event.",
    |call| Order::Queue { order: Box::new(queued(call)?) };

    "unqueue(id: integer?): boolean?, string?",
    "Takes an order out of the queue, or with no number, all of them.",
    |call| Order::Unqueue { id: call.next()? };
}

fn queued(call: &mut Call) -> Result<Order, Stop> {
    let name: String = call.next()?;
    if !Order::QUEUED.contains(&name.as_str()) {
        return Err(Stop::Mistake(call.unknown("order that can be queued", &name, Order::QUEUED)));
    }
    read(&name, call)
}

fn press(call: &mut Call) -> Result<Press, Stop> {
    let button = call.next()?;
    let (at, id) = match call.next()? {
        Some(Spot::At(point)) => (Some(point), None),
        Some(Spot::Id(id)) => (None, Some(id)),
        None => (None, None),
    };
    Ok(Press { button, script: call.next()?, at, id })
}

/// The rest of the arguments as an order's name, followed by what `fort` takes for it.
pub(super) fn named(call: &mut Call) -> Result<Order, Stop> {
    let name: String = call.next()?;
    read(&name, call)
}

/// The rest of the arguments as what `fort` takes for an order.
pub(super) fn read(name: &str, call: &mut Call) -> Result<Order, Stop> {
    let api = call.context.api;
    let is_known = |name: &&str| versions::is_in(api, "fort", name);
    let names = || FUNCTIONS.iter().map(Function::name);
    let index = names().position(|known| known == name && is_known(&known));
    READERS[index.ok_or_else(|| Stop::Mistake(call.unknown("order", name, names().filter(is_known))))?](call)
}

pub(super) fn own_slot(call: &Call) -> Slot {
    call.context.slot.expect("only an AI has `fort`")
}

/// What checking an order costs, in instructions.
pub(super) fn charge(call: &Call, slot: Slot) -> Result<(), Stop> {
    call.charge(300 + call.world().forts()[slot.index()].struts.len())
}

pub(super) fn give(call: &Call, slot: Slot, order: &Order) -> Answer {
    call.check_may_change()?;
    charge(call, slot)?;
    let made = call.world.borrow_mut().order_by_script(call.context.giver, slot, order)?;
    report(call, &made)
}

pub(super) fn report(call: &Call, made: &Made) -> Answer {
    match made.device.or(made.queued) {
        Some(device) => call.answer(device.0),
        None if made.struts.is_empty() => Ok(Value::Boolean(true)),
        None => call.answer(classes::made(call.lua, made)?),
    }
}
