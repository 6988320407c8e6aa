//! Makes a table of named fields in one protected call, where mlua makes two for each field.

use mlua::{LightUserData, Lua, Table, Value, Variadic};

use super::ffi;

/// Names that each end with a zero byte.
pub struct FieldNames {
    names: &'static str,
    count: usize,
}

impl FieldNames {
    pub const fn new(names: &'static str) -> Self {
        let (mut count, mut index) = (0, 0);
        while index < names.len() {
            count += (names.as_bytes()[index] == 0) as usize;
            index += 1;
        }
        Self { names, count }
    }

    /// A table with a value for each name.
    pub fn table<const N: usize>(&self, lua: &Lua, values: [Value; N]) -> mlua::Result<Table> {
        assert_eq!(N, self.count, "each field has a name");
        // SAFETY: it reads one name for each value, and no script ever holds it.
        let make = unsafe { lua.create_c_function(ffi::rd_table_of_fields)? };
        make.call((LightUserData(self.names.as_ptr().cast_mut().cast()), Variadic::from_iter(values)))
    }
}
