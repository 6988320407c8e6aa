//! The values that a script can pass to the API.

use std::str::FromStr;
use std::sync::Arc;

use mlua::{Table, Value};
use strum::VariantNames;

use super::call::Options;
use super::{Call, Stop};
use crate::content::text;
use crate::sim::{Id, Plan, Rect, Refusal, Resources, Slot, Spot, Team, Vec2};

/// A type that a script can pass. Unlike Lua's own library, nothing is coerced.
pub(super) trait Argument: Sized {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop>;
}

fn expected<T>(what: &str, value: &Value) -> Result<T, Stop> {
    let got = if value.is_integer() { "number" } else { value.type_name() };
    Err(Stop::Mistake(format!("{what} expected, got {got}")))
}

impl<T: Argument> Argument for Option<T> {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop> {
        if value.is_nil() { Ok(None) } else { T::read(value, call).map(Some) }
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop> {
        let table = Table::read(value, call)?;
        let items = (1..).map_while(|index| table.raw_get(index).ok().filter(|item: &Value| !item.is_nil()));
        items.map(|item| call.charge(10).and_then(|()| T::read(&item, call))).collect()
    }
}

impl Argument for Value {
    fn read(value: &Value, _: &Call) -> Result<Self, Stop> {
        Ok(value.clone())
    }
}

impl Argument for Table {
    fn read(value: &Value, _: &Call) -> Result<Self, Stop> {
        value.as_table().cloned().map_or_else(|| expected("table", value), Ok)
    }
}

impl Argument for bool {
    fn read(value: &Value, _: &Call) -> Result<Self, Stop> {
        value.as_boolean().map_or_else(|| expected("boolean", value), Ok)
    }
}

impl Argument for String {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop> {
        let Some(text) = value.as_string() else { return expected("string", value) };
        call.charge(text.as_bytes().len() / 8).map(|()| text.to_string_lossy())
    }
}

/// NaN and the infinities are refused, not mistakes: they come of a calculation, such as aiming along a zero vector.
impl Argument for f32 {
    fn read(value: &Value, _: &Call) -> Result<Self, Stop> {
        match *value {
            Value::Integer(number) => Ok(number as f32),
            Value::Number(number) => {
                Some(number as f32).filter(|number| number.is_finite()).ok_or(Refusal::BadNumber.into())
            }
            _ => expected("number", value),
        }
    }
}

impl Argument for i64 {
    fn read(value: &Value, _: &Call) -> Result<Self, Stop> {
        match *value {
            Value::Integer(number) => Ok(number),
            Value::Number(number) if number == (number as i64) as f64 => Ok(number as i64),
            _ => expected("integer", value),
        }
    }
}

impl Argument for u8 {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop> {
        i64::read(value, call)?.try_into().map_err(|_| Refusal::BadNumber.into())
    }
}

impl Argument for Slot {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop> {
        let (number, slots) = (i64::read(value, call)?, call.world().forts().len());
        let slot = Slot::all().take(slots).find(|slot| i64::from(slot.number()) == number);
        slot.ok_or_else(|| Stop::Mistake(format!("this battle has slots 1 to {slots}, not {number}")))
    }
}

impl Argument for Team {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop> {
        i64::read(value, call)?.to_string().parse().map_err(Stop::Mistake)
    }
}

impl Argument for Arc<Plan> {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop> {
        let (name, plans) = (String::read(value, call)?, &call.context.setup.plans);
        let unknown = || call.unknown("plan", &name, plans.keys().map(String::as_str));
        plans
            .get(&name)
            .cloned()
            .ok_or_else(|| Stop::Mistake(format!("{}; list it under `plans` in mission.toml", unknown())))
    }
}

/// An id, or the name of a device. A name that no device has gives an id that nothing has.
impl Argument for Id {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop> {
        if value.is_string() {
            let name = String::read(value, call)?;
            return Ok(call.world().device_named(&name).map_or(Id::default(), |(_, device)| device.id));
        }
        Ok(Id(i64::read(value, call).or_else(|_| expected("id", value))? as u64))
    }
}

/// `{ x = 1, y = 2 }` or `{ 1, 2 }`.
impl Argument for Vec2 {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop> {
        let Force(point) = Force::read(value, call)?;
        if point.abs().max_element() <= 10_000.0 { Ok(point) } else { Err(Refusal::BadNumber.into()) }
    }
}

/// It is written as a point is, but may be far larger.
pub(super) struct Force(pub Vec2);

impl Argument for Force {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop> {
        let Some(table) = value.as_table() else { return expected("point", value) };
        let coordinate = |name: &str, index: i64| {
            let value = table
                .raw_get::<Value>(name)
                .and_then(|value| if value.is_nil() { table.raw_get(index) } else { Ok(value) })?;
            f32::read(&value, call).map_err(|stop| stop.within(|| format!("a point needs {name}")))
        };
        Ok(Self(Vec2::new(coordinate("x", 1)?, coordinate("y", 2)?)))
    }
}

/// One of a few words, such as a button's `target`.
pub(super) struct Word<T>(pub T);

impl<T: FromStr + VariantNames> Argument for Word<T> {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop> {
        let word = String::read(value, call)?;
        word.parse().map(Self).map_err(|_| Stop::Mistake(call.unknown("choice", &word, T::VARIANTS.iter().copied())))
    }
}

/// `{ metal = 10, energy = 50 }`, either of which may be left out.
impl Argument for Resources {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop> {
        let options = Options::of(call, Option::read(value, call)?, &["metal", "energy"])?;
        let amount = |key| options.get::<Option<f32>>(key, call).map(Option::unwrap_or_default);
        Ok(Self { metal: amount("metal")?, energy: amount("energy")? })
    }
}

/// A table with an `id`, as `world` gives them, stands for that thing and not for its position.
impl Argument for Spot {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop> {
        match value.as_table().map(|table| table.raw_get::<Value>("id")).transpose()? {
            Some(Value::Nil) => Vec2::read(value, call).map(Spot::from),
            Some(id) => Id::read(&id, call).map(Spot::Id),
            None => Id::read(value, call).map(Spot::Id),
        }
    }
}

/// The name of a region or a device, `{ x = { from, to }, y = { from, to } }`, or a point.
impl Argument for Rect {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop> {
        if value.is_string() {
            return named_place(&String::read(value, call)?, call);
        }
        let Some(table) = value.as_table() else { return expected("region", value) };
        if !table.raw_get::<Value>("x")?.is_table() {
            return Vec2::read(value, call).map(|point| Rect::around(point, 0.0));
        }
        let (x, y) = (Vec2::read(&table.raw_get("x")?, call)?, Vec2::read(&table.raw_get("y")?, call)?);
        Ok(Rect::between(Vec2::new(x[0], y[0]), Vec2::new(x[1], y[1])))
    }
}

/// An unknown name is refused, since its device may have been destroyed, unless it looks like a misspelt region.
fn named_place(name: &str, call: &Call) -> Result<Rect, Stop> {
    let world = call.world();
    let device =
        world.device_named(name).map(|(_, device)| Rect::around(device.centre(&world.rules()[device.kind]), 0.0));
    let regions = || world.map().regions.keys().map(String::as_str);
    world.map().regions.get(name).copied().or(device).ok_or_else(|| match text::nearest(name, regions()) {
        Some((_, true)) => Stop::Mistake(call.unknown("region", name, regions())),
        _ => Refusal::NotFound.into(),
    })
}
