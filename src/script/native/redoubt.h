/* Configures Lua: lua.h includes this in every one of its source files. */
