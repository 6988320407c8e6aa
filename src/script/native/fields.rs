//! Makes a table of named fields in one go, where mlua makes two protected calls for each field.

use std::ffi::c_int;

use mlua::ffi::{lua_checkstack, lua_gettop, lua_settop};
use mlua::{IntoLua, Lua, Table, Value};

use super::ffi;

/// Which of them have values must fit in one integer, beside the number of the class.
const MOST_FIELDS: usize = 48;

/// The names of one class of table.
pub struct FieldNames {
    class: u8,
    names: &'static str,
    count: usize,
}

/// The value of a field. Only one that is made of others goes through mlua.
pub enum Field<'a> {
    Nil,
    Flag(bool),
    Whole(i64),
    Real(f64),
    Text(&'a str),
    Made(Value),
}

#[repr(C, u32)]
#[expect(dead_code, reason = "only C reads it")]
pub(super) enum Plain {
    Absent,
    Flag(bool),
    Whole(i64),
    Real(f64),
    Text(*const u8, usize),
    /// By its index on Lua's stack.
    Stacked(c_int),
}

impl FieldNames {
    /// Each name ends with a zero byte. No other names may have the same `class`.
    pub const fn new(class: u8, names: &'static str) -> Self {
        let (mut count, mut index) = (0, 0);
        while index < names.len() {
            count += (names.as_bytes()[index] == 0) as usize;
            index += 1;
        }
        assert!(count <= MOST_FIELDS);
        Self { class, names, count }
    }

    /// A table with a value for each name.
    pub fn table(&self, lua: &Lua, fields: &[Field]) -> mlua::Result<Table> {
        assert_eq!(fields.len(), self.count, "each field has a name");
        let out_of_memory = || mlua::Error::MemoryError("not enough memory".into());
        // SAFETY: the stack has room for all that is pushed, and is left as it was. C reads one name for each value,
        // while `fields` keeps the texts alive, and catches its own errors.
        lua.exec_raw_lua(|raw| unsafe {
            let (state, top) = (raw.state(), lua_gettop(raw.state()));
            if lua_checkstack(state, self.count as c_int + 3) == 0 {
                return Err(mlua::Error::StackError);
            }
            let _restore = super::Finally(|| lua_settop(state, top));
            let mut values = [const { Plain::Absent }; MOST_FIELDS];
            for (value, field) in values.iter_mut().zip(fields) {
                *value = match field {
                    Field::Nil | Field::Made(Value::Nil) => Plain::Absent,
                    &Field::Flag(flag) => Plain::Flag(flag),
                    &Field::Whole(number) => Plain::Whole(number),
                    &Field::Real(number) => Plain::Real(number),
                    Field::Text(text) => Plain::Text(text.as_ptr(), text.len()),
                    Field::Made(made) => raw.push_value(made).map(|()| Plain::Stacked(lua_gettop(state)))?,
                };
            }
            match ffi::rd_push_fields(state, self.class, self.names.as_ptr(), values.as_ptr(), self.count as u32) {
                0 => Err(out_of_memory()),
                _ => raw.pop(),
            }
        })
    }
}

pub trait IntoField<'a> {
    fn into_field(self, lua: &Lua) -> mlua::Result<Field<'a>>;
}

macro_rules! into_field {
    ($($($type:ty),* => |$value:ident, $lua:pat_param| $field:expr;)*) => {$($(
        impl<'a> IntoField<'a> for $type {
            #[inline]
            fn into_field(self, $lua: &Lua) -> mlua::Result<Field<'a>> {
                let $value = self;
                Ok($field)
            }
        }
    )*)*};
}

into_field! {
    bool => |flag, _| Field::Flag(flag);
    u8, u32 => |number, _| Field::Whole(number.into());
    i64 => |number, _| Field::Whole(number);
    u64 => |number, _| i64::try_from(number).map_or(Field::Real(number as f64), Field::Whole);
    f32 => |number, _| Field::Real(number.into());
    f64 => |number, _| Field::Real(number);
    &'a str => |text, _| Field::Text(text);
    Value, Table, [f32; 2], Vec<u64>, Vec<Table> => |value, lua| Field::Made(value.into_lua(lua)?);
}

impl<'a, T: IntoField<'a>> IntoField<'a> for Option<T> {
    #[inline]
    fn into_field(self, lua: &Lua) -> mlua::Result<Field<'a>> {
        self.map_or(Ok(Field::Nil), |value| value.into_field(lua))
    }
}
