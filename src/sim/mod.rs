//! The world: orders in, events out. No Lua, files, clock, threads or graphics.
