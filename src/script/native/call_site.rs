//! Where a script has called the game from.

use mlua::Lua;

use super::{ffi, text};

pub struct CallSite {
    /// `file:line`; empty if the function was itself a timer or a handler.
    pub position: String,
    /// The call is a statement, so nothing receives what it returns.
    pub drops_results: bool,
}

impl CallSite {
    /// That of the function that is running. Finding it changes nothing, and costs the script nothing.
    pub fn of(lua: &Lua) -> Self {
        let mut position = [0; 128];
        // SAFETY: the state is open, the function only reads its stack, and it writes within the length given.
        let dropped =
            lua.exec_raw_lua(|raw| unsafe { ffi::rd_call_site(raw.state(), position.as_mut_ptr(), position.len()) });
        Self { position: text(&position), drops_results: dropped != 0 }
    }
}
