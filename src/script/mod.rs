//! Lua: the sandbox, the game API, and the capture and restore of state.
