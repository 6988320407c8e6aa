//! The tree of variables that a debugger shows. A place in it is a list of choices, so any playback can follow it.

use super::preview::type_name;
use super::{Address, FrameId, Look, Trouble};
use crate::script::native::{Call, Closure, Code, Table, Value};
use crate::script::state::is_identifier;

/// A table is shown in pages once it has more items than this.
const FEW_ITEMS: usize = 100;
const MOST_VARIABLES: usize = 2_000;
/// A key may hold dots, so following a path costs the cube of its steps.
const MOST_PATH_BYTES: usize = 500;
/// The globals that a script is given, other than functions and `data`.
#[rustfmt::skip]
const LIBRARIES: [&str; 16] = [
    "_G", "_VERSION", "coroutine", "debug", "events", "fort", "io", "math", "mission", "os", "package", "string", "table",
    "timer", "utf8", "world",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Locals,
    /// Where there is no call, the locals of the main file.
    Upvalues,
    /// Without those that every script has.
    Globals,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Scope(Scope),
    Expression(String),
}

/// Something that holds variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    frame: FrameId,
    origin: Origin,
    /// At each level, a place among all that is there.
    steps: Vec<usize>,
    /// Lua that gives it, which is empty for a scope.
    expression: Option<String>,
}

#[derive(Clone, Copy, Default)]
pub struct Page {
    /// Only the items of a long list, or only the rest.
    pub items: Option<bool>,
    pub start: usize,
    pub count: Option<usize>,
}

#[derive(Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    pub value: String,
    pub type_name: &'static str,
    pub expression: Option<String>,
    /// If it holds others.
    pub spot: Option<Spot>,
    /// How many it has as a list, if they are too many to show at once.
    pub items: Option<usize>,
}

/// What a variable is to the thing that holds it.
#[derive(Clone)]
enum Role<'h> {
    Field(Table<'h>, Value<'h>),
    Local(Code<'h>, String),
    Upvalue(Closure<'h>, usize, String),
    OfFile(String),
    /// It has no name in Lua.
    Other(String),
}

type Children<'h> = Vec<(Role<'h>, Value<'h>)>;

impl Spot {
    pub fn new(frame: FrameId, origin: Origin) -> Self {
        let expression = match &origin {
            Origin::Scope(_) => String::new(),
            Origin::Expression(text) => format!("({text})"),
        };
        Self { frame, origin, steps: Vec::new(), expression: Some(expression) }
    }
}

impl<'h> Look<'_, 'h> {
    /// Several results are shown together, and the first can be opened. Statements have none.
    pub fn result(self, frame: &FrameId, expression: &str) -> Result<Option<Variable>, Trouble> {
        let results = self.evaluate_in(frame, expression)?;
        let value = results.iter().map(|&result| self.preview(result)).collect::<Vec<_>>().join(", ");
        let spot = Spot::new(frame.clone(), Origin::Expression(expression.into()));
        Ok(results.first().map(|&first| Variable { value, ..self.variable_at(spot, expression.into(), first) }))
    }

    pub fn variables(self, spot: &Spot, page: Page) -> Result<Vec<Variable>, Trouble> {
        let children = self.children_at(spot)?;
        let items = match children.first() {
            Some((Role::Field(table, _), _)) => self.items(Value::Table(*table)).unwrap_or(0) as i64,
            _ => 0,
        };
        let is_item = |role: &Role| matches!(role, Role::Field(_, Value::Int(index)) if (1..=items).contains(index));
        let chosen =
            children.iter().enumerate().filter(|(_, (role, _))| page.items.is_none_or(|it| it == is_item(role)));
        let mut chosen = chosen.skip(page.start).take(page.count.unwrap_or(usize::MAX));
        let show = |(place, (role, value)): (usize, &(Role<'h>, Value<'h>))| {
            let name = self.name(role);
            let is_named = !matches!(role, Role::Other(_)) && !matches!(role, Role::Field(_, key) if key.is_object());
            let expression = spot.expression.as_deref().and_then(|outer| match (outer, role) {
                _ if !is_named => None,
                ("", _) if name.starts_with('[') => Some(format!("_G{name}")),
                ("", _) => Some(name.clone()),
                (_, Role::Field(..)) => Some(format!("{outer}{}{name}", if name.starts_with('[') { "" } else { "." })),
                _ => None,
            });
            let steps = [&spot.steps[..], &[place]].concat();
            self.variable_at(Spot { steps, expression, ..spot.clone() }, name, *value)
        };
        let mut shown: Vec<Variable> = chosen.by_ref().take(MOST_VARIABLES).map(show).collect();
        if let left @ 1.. = chosen.count() {
            let value = format!("{left} more, which an expression can name");
            shown
                .push(Variable { name: "…".into(), value, type_name: "", expression: None, spot: None, items: None });
        }
        Ok(shown)
    }

    /// Of the variable that `variables` gives that name, unless nothing that lasts leads to it.
    pub fn address_in(self, spot: &Spot, name: &str) -> Option<Address> {
        match self.children_at(spot).ok()?.into_iter().find(|(role, _)| self.name(role) == name)?.0 {
            Role::Field(table, key) => self.address_of_field(table, key),
            Role::Local(code, name) => self.address_of_local(code, name.as_bytes()),
            Role::Upvalue(closure, index, name) => {
                self.address_of_local(self.owner(closure.code(), index)?, name.as_bytes())
            }
            Role::OfFile(name) => Some(Address::of_file(&self.subject.shared.main, &name)),
            Role::Other(_) => None,
        }
    }

    /// Of a local or an upvalue of a frame, or else of a path as `redoubt state` has it.
    pub fn address_named(self, frame: &FrameId, name: &str) -> Option<Address> {
        let in_scope = |scope| self.address_in(&Spot::new(frame.clone(), Origin::Scope(scope)), name);
        if let Some(address) = in_scope(Scope::Locals).or_else(|| in_scope(Scope::Upvalues)) {
            return Some(address);
        }
        // The table may be a local's.
        let of_field = name.rsplit_once('.').and_then(|(holder, key)| {
            let table = self.evaluate_in(frame, holder).ok()?.first()?.table()?;
            let key = Some(key.as_bytes()).filter(|key| is_identifier(key))?;
            Some(self.address_of_field(table, Value::Str(self.inside.new_string(key))))
        });
        let is_path = name.len() <= MOST_PATH_BYTES
            && name.chars().all(|letter| letter.is_alphanumeric() || "_.[]/:$-".contains(letter));
        of_field.unwrap_or_else(|| if is_path { self.address(name) } else { None })
    }

    fn variable_at(self, spot: Spot, name: String, value: Value<'h>) -> Variable {
        let holds_others = match value {
            Value::Table(table) => !self.inside.is_empty(table) || table.metatable() != Value::Nil,
            _ => !self.children(value).is_empty(),
        };
        let (expression, items) = (spot.expression.clone(), self.items(value));
        let spot = holds_others.then_some(spot);
        Variable { name, value: self.preview(value), type_name: type_name(value), expression, spot, items }
    }

    fn items(self, value: Value<'h>) -> Option<usize> {
        value.table().map(|table| self.inside.length(table)).filter(|&items| items > FEW_ITEMS)
    }

    fn name(self, role: &Role<'h>) -> String {
        match role {
            Role::Field(_, key) => self.key(*key),
            Role::Local(_, name) | Role::Upvalue(_, _, name) | Role::OfFile(name) | Role::Other(name) => name.clone(),
        }
    }

    fn children_at(self, spot: &Spot) -> Result<Children<'h>, Trouble> {
        let mut children = match (&spot.origin, self.call(&spot.frame)) {
            (Origin::Expression(text), _) => {
                self.children(self.evaluate_in(&spot.frame, text)?.first().copied().unwrap_or(Value::Nil))
            }
            (Origin::Scope(Scope::Locals), call) => call.map(|call| self.locals(call)).unwrap_or_default(),
            (Origin::Scope(Scope::Upvalues), Some(call)) => self.children(Value::Closure(call.closure)),
            (Origin::Scope(Scope::Upvalues), None) => self.locals_of_main_file(),
            (Origin::Scope(Scope::Globals), _) => self.own_globals(),
        };
        for &step in &spot.steps {
            children = self.children(children.get(step).ok_or("that variable has gone")?.1);
        }
        Ok(children)
    }

    fn children(self, value: Value<'h>) -> Children<'h> {
        match value {
            Value::Table(table) => {
                let mut entries = Vec::new();
                self.inside.entries(table, &mut entries);
                let fields = entries.as_chunks().0.iter().map(|&[key, value]| (Role::Field(table, key), value));
                let metatable = Some(table.metatable()).filter(|&metatable| metatable != Value::Nil);
                fields.chain(metatable.map(|metatable| (Role::Other(self.key(Value::Nil)), metatable))).collect()
            }
            Value::Closure(closure) if !self.is_built_in(value) => {
                let upvalues = closure.code().upvalues().zip(closure.cells()).enumerate();
                let own = upvalues.filter(|(_, (_, cell))| cell.value() != self.inside.globals());
                let role = |index, name| Role::Upvalue(closure, index, self.plain(Value::Str(name)));
                own.map(|(index, (upvalue, cell))| (role(index, upvalue.name), cell.value())).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Without the compiler's own, and those that a later one hides.
    fn locals(self, Call { closure, locals, varargs, .. }: Call<'h>) -> Children<'h> {
        let mut shown = Children::new();
        for (name, value) in locals.into_iter().filter(|(name, _)| !name.bytes().starts_with(b"(")) {
            let name = self.plain(Value::Str(name));
            shown.retain(|(earlier, _)| self.name(earlier) != name);
            shown.push((Role::Local(closure.code(), name), value));
        }
        shown.extend((1..).zip(varargs).map(|(place, value)| (Role::Other(format!("...[{place}]")), value)));
        shown
    }

    fn locals_of_main_file(self) -> Children<'h> {
        let main = &self.subject.shared.main;
        let prefix = format!("{main}:");
        let names =
            self.baseline().roots(&prefix).map(|(root, _)| &root[prefix.len()..]).filter(|&name| name != "_ENV");
        names.filter_map(|name| Some((Role::OfFile(name.into()), self.file_local(main, name)?))).collect()
    }

    fn own_globals(self) -> Children<'h> {
        let mut globals = self.children(self.inside.globals());
        globals.retain(|&(ref role, value)| match value {
            Value::Table(_) | Value::Str(_) => !LIBRARIES.contains(&self.name(role).as_str()),
            _ => !self.is_built_in(value),
        });
        globals
    }
}
