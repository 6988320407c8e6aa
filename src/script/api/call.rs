//! One call from Lua: taking its arguments, and giving its answer.

use std::cell::{Ref, RefCell};

use mlua::{IntoLua, IntoLuaMulti, Lua, MultiValue, Table, Value};

use super::argument::Argument;
use super::{Class, Context};
use crate::content::art::Sort;
use crate::content::text;
use crate::script::charge;
use crate::script::native::is_evaluating;
use crate::sim::{Made, PlanFault, Power, Refusal, Slot, Tag, World};

/// What every call costs, in Lua instructions.
const CALL_COST: u64 = 40;

pub struct Function {
    /// As LuaLS writes it: `device(id: integer|string): Device?`.
    pub signature: &'static str,
    pub about: &'static str,
    pub(super) run: fn(&mut Call) -> Answer,
}

impl Function {
    pub fn name(&self) -> &'static str {
        &self.signature[..self.signature.bytes().position(|byte| byte == b'(').unwrap_or(self.signature.len())]
    }
}

/// Why a call has no answer.
pub(super) enum Stop {
    /// The script gets `nil, reason`.
    Refused(Refusal),
    /// The same for a plan's step, whose number the script gets too.
    RefusedStep(PlanFault),
    /// A mistake in the script, which raises an error that names the function.
    Mistake(String),
    Lua(mlua::Error),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Stop::Refused(refusal)
    }
}

impl From<mlua::Error> for Stop {
    fn from(error: mlua::Error) -> Self {
        Stop::Lua(error)
    }
}

pub(super) type Answer = Result<Value, Stop>;

pub(super) struct Call<'a> {
    pub lua: &'a Lua,
    pub context: &'a Context,
    pub world: &'a RefCell<World>,
    pub space: &'a str,
    pub name: &'a str,
    pub arguments: MultiValue,
    taken: usize,
    /// The slot that it gives an order for, if it does.
    pub ordered: Option<Slot>,
}

impl<'a> Call<'a> {
    pub fn run(
        lua: &Lua,
        context: &Context,
        space: &str,
        function: &Function,
        arguments: MultiValue,
    ) -> mlua::Result<MultiValue> {
        Self::run_with(lua, context, (space, function.name()), arguments, function.run)
    }

    /// The name, with its namespace, is for error messages.
    pub fn run_with(
        lua: &Lua,
        context: &Context,
        (space, name): (&str, &str),
        arguments: MultiValue,
        work: impl FnOnce(&mut Call) -> Answer,
    ) -> mlua::Result<MultiValue> {
        let mistake = |what: &str| mlua::Error::runtime(format!("{space}.{name}: {what}"));
        let Some(world) = context.world.as_deref().filter(|_| context.awake.get()) else {
            return Err(mistake(
                "the top level runs again at every restore, so it cannot use the world; do this in on_start",
            ));
        };
        charge(CALL_COST)?;
        let mut call = Call { lua, context, world, space, name, arguments, taken: 0, ordered: None };
        match work(&mut call) {
            Ok(value) => value.into_lua_multi(lua),
            Err(Stop::Refused(refusal)) => {
                context.refusals.note(&call, refusal, None);
                (Value::Nil, refusal.name()).into_lua_multi(lua)
            }
            Err(Stop::RefusedStep(PlanFault { step, refusal })) => {
                context.refusals.note(&call, refusal, Some(step + 1));
                if context.api == 1 {
                    (Value::Nil, refusal.name()).into_lua_multi(lua)
                } else {
                    (Value::Nil, refusal.name(), step + 1).into_lua_multi(lua)
                }
            }
            Err(Stop::Mistake(what)) => Err(mistake(&what)),
            Err(Stop::Lua(error)) => Err(error),
        }
    }

    pub fn world(&self) -> Ref<'a, World> {
        self.world.borrow()
    }

    /// Comes before any change to the battle, which nothing could undo after a debugger's expression.
    pub fn check_may_change(&self) -> Result<(), Stop> {
        if is_evaluating() { Err(Stop::Mistake("an expression cannot change the battle".into())) } else { Ok(()) }
    }

    /// The message for a name that is not among `names`, in the words that this script's version has.
    pub fn unknown<'n>(&self, sort: &str, wrong: &str, names: impl IntoIterator<Item = &'n str>) -> String {
        text::unknown_as_of(self.context.api, sort, wrong, names)
    }

    /// The next argument.
    pub fn next<T: Argument>(&mut self) -> Result<T, Stop> {
        self.taken += 1;
        let value = self.arguments.get(self.taken - 1).unwrap_or(&Value::Nil);
        T::read(value, self).map_err(|stop| stop.within(|| format!("bad argument #{}", self.taken)))
    }

    /// The next argument as a table of named values, which may be left out. A key that is not listed is a mistake.
    pub fn options(&mut self, keys: &[&'static str]) -> Result<Options, Stop> {
        let table = self.next()?;
        Options::of(self, table, keys)
    }

    /// The same for a table of a declared class, if one is given.
    pub fn spec(&mut self, class: &Class) -> Result<Option<Options>, Stop> {
        let table: Option<Table> = self.next()?;
        let keys: Vec<&str> = class.fields.iter().map(|field| field.0).collect();
        table.map(|table| Options::of(self, Some(table), &keys)).transpose()
    }

    /// A name of this script's own.
    pub fn tag(&self, name: String, slot: Option<Slot>) -> Tag {
        Tag { script: self.context.name.clone(), name, slot }
    }

    /// What the battle calls a file of this script's art. Whether it is there must make no difference to a script.
    pub fn art(&self, path: &str, sort: Sort) -> Result<String, Stop> {
        if Sort::of(path) == Some(sort) {
            return Ok(self.context.setup.art_name(&self.context.name, path));
        }
        let wanted = if sort == Sort::Picture { ".png" } else { ".ogg or .wav" };
        Err(Stop::Mistake(format!("name a {wanted} file of the `art` folder")))
    }

    pub fn charge(&self, instructions: usize) -> Result<(), Stop> {
        Ok(charge(instructions as u64)?)
    }

    pub fn answer(&self, value: impl IntoLua) -> Answer {
        Ok(value.into_lua(self.lua)?)
    }

    /// Answers with a table, or with nil if there is none.
    pub fn found(&self, table: Option<mlua::Result<Table>>) -> Answer {
        self.answer(table.transpose()?)
    }

    pub fn list(&self, tables: impl Iterator<Item = mlua::Result<Table>>) -> Answer {
        let list = self.lua.create_table()?;
        for table in tables {
            self.charge(2 * CALL_COST as usize)?;
            list.raw_push(table?)?;
        }
        self.answer(list)
    }

    pub fn wield(&self, power: Power) -> Result<Made, Stop> {
        self.check_may_change()?;
        self.charge(200 + self.world().size() / 4)?;
        Ok(self.world.borrow_mut().wield(self.context.giver, power)?)
    }

    /// Wields a power that makes nothing, and answers true.
    pub fn done(&self, power: Power) -> Answer {
        self.wield(power).map(|_| Value::Boolean(true))
    }

    /// The same for one that does not count as an order, and whose work does not grow with the forts.
    pub fn touch(&self, power: Power) -> Answer {
        self.check_may_change()?;
        self.charge(CALL_COST as usize)?;
        self.world.borrow_mut().wield(self.context.giver, power)?;
        Ok(Value::Boolean(true))
    }
}

impl Stop {
    pub fn within(self, place: impl FnOnce() -> String) -> Self {
        match self {
            Stop::Mistake(what) => Stop::Mistake(format!("{} ({what})", place())),
            other => other,
        }
    }
}

pub(super) struct Options(Vec<(&'static str, Value)>);

impl Options {
    pub fn of(call: &Call, table: Option<Table>, keys: &[&'static str]) -> Result<Self, Stop> {
        let (mut given, mut strays) = (Vec::new(), Vec::new());
        if let Some(table) = &table {
            table.for_each(|key: Value, value: Value| {
                let text = key.as_string().map(|name| name.as_bytes());
                let name = text.as_deref().unwrap_or(key.type_name().as_bytes());
                match keys.iter().find(|known| known.as_bytes() == name) {
                    Some(&known) => given.push((known, value)),
                    None => strays.push(String::from_utf8_lossy(name).into_owned()),
                }
                Ok(())
            })?;
        }
        // The least of them, because the table's own order is not the same in every process.
        match strays.iter().min() {
            Some(stray) => Err(Stop::Mistake(call.unknown("key", stray, keys.iter().copied()))),
            None => Ok(Options(given)),
        }
    }

    pub fn get<T: Argument>(&self, key: &str, call: &Call) -> Result<T, Stop> {
        let value = self.0.iter().find(|(name, _)| *name == key).map_or(&Value::Nil, |(_, value)| value);
        T::read(value, call).map_err(|stop| stop.within(|| format!("bad `{key}`")))
    }
}
