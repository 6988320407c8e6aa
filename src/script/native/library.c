/* Opens a sandbox, and holds the C functions that the prelude and the standard library are built on. A keyframe from a
 * stranger can hand any of them to a script, so each is safe with any arguments. */
#include <stdarg.h>
#include <string.h>

#include "lauxlib.h"
#include "lua.h"
#include "lualib.h"
#include "sandbox.h"

#define API_CALL_STEPS (10 * RD_STEPS_PER_INSTRUCTION)
/* More than mlua needs, so that whether a call overflows the stack does not depend on what mlua has cached. */
#define API_CALL_SLOTS 100

/* Stand-ins that redoubt.h gives to the standard library. */

/* snprintf for one conversion, and then no more text. Whole numbers and strings are written alike everywhere. */
int rd_format(char *out, size_t room, const char *conversion, ...) {
  char letter = conversion[strlen(conversion) - 1];
  int length;
  va_list value;
  va_start(value, conversion);
  if (strchr("aAeEfgG", letter)) {
    length = rd_write_float(out, room, conversion, va_arg(value, double));
  } else if (letter == 'p') {
    char address[24];
    lua_pointer2str(address, sizeof address, va_arg(value, const void *));
    int width = atoi(conversion + strspn(conversion, "%-"));
    length = snprintf(out, room, "%*s", conversion[1] == '-' ? -width : width, address);
  } else {
    length = vsnprintf(out, room, conversion, value);
  }
  va_end(value);
  return length;
}

const char *rd_push_string(lua_State *L, const char *text, size_t length) {
  rd_spend(length / RD_BYTES_PER_STEP);
  return lua_pushlstring(L, text, length);
}

const char *rd_to_string(lua_State *L, int index, size_t *length) {
  const char *text = lua_tolstring(L, index, length);
  if (text) rd_toil(lua_rawlen(L, index));
  return text;
}

const char *rd_check_string(lua_State *L, int index, size_t *length) {
  const char *text = luaL_checklstring(L, index, length);
  rd_toil(lua_rawlen(L, index));
  return text;
}

/* The sign of a NaN differs between processors. */
lua_Number rd_check_number(lua_State *L, int index) {
  const uint64_t the_nan = UINT64_C(0x7ff8) << 48;
  lua_Number number = luaL_checknumber(L, index);
  if (number != number) memcpy(&number, &the_nan, sizeof number);
  return number;
}

void *rd_find_byte(const void *bytes, int byte, size_t length) {
  char *found = memchr(bytes, byte, length);
  rd_pay((found ? (size_t)(found - (const char *)bytes) : length) / RD_BYTES_PER_STEP);
  return found;
}

int rd_get_item(lua_State *L, int table, lua_Integer i) {
  rd_pay(RD_STEPS_PER_INSTRUCTION / 2);
  return lua_geti(L, table, i);
}

/* Functions for scripts. */

static int sorted_next(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 2);
  if (!lua_rawequal(L, 2, 2)) return luaL_error(L, "invalid key to 'next'");
  if (rd_step(L)) return 2;
  lua_pushnil(L);
  return 1;
}

int rd_finish_pairs(lua_State *L, int status, lua_KContext context) {
  (void)L, (void)status, (void)context;
  return 3;
}

static int sorted_pairs(lua_State *L) {
  luaL_checkany(L, 1);
  if (luaL_getmetafield(L, 1, "__pairs") == LUA_TNIL) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_pushcfunction(L, sorted_next);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
  } else {
    lua_pushvalue(L, 1);
    lua_callk(L, 1, 3, 0, rd_finish_pairs);
  }
  return 3;
}

/* Takes an optional first argument. The thread stays alive in the last slot, above the two that may follow it. */
static lua_State *optional_thread(lua_State *L) {
  if (!lua_isthread(L, 1)) return L;
  lua_settop(L, 3);
  lua_rotate(L, 1, -1);
  return lua_tothread(L, 3);
}

/* debug.traceback([thread,] [message [, level]]) */
static int traceback(lua_State *L) {
  rd_Meter trace;
  lua_State *thread = optional_thread(L);
  if (!lua_isnoneornil(L, 1) && !lua_isstring(L, 1)) {
    lua_settop(L, 1);
    return 1;
  }
  lua_Integer level = luaL_optinteger(L, 2, thread == L);
  rd_trace(thread, level < 0 || level > LUAI_MAXSTACK ? LUAI_MAXSTACK : (int)level, &trace);
  rd_pay(100 * RD_STEPS_PER_INSTRUCTION);
  lua_settop(L, 1);
  int has_message = !lua_isnil(L, 1);
  lua_pushfstring(L, has_message ? "\n%s" : "%s", trace.traceback);
  lua_concat(L, 1 + has_message);
  return 1;
}

/* debug.getmetatable(value) */
static int raw_metatable(lua_State *L) {
  luaL_checkany(L, 1);
  if (!lua_getmetatable(L, 1)) lua_pushnil(L);
  return 1;
}

static void set_text(lua_State *L, const char *key, const char *text) {
  lua_pushstring(L, text);
  lua_setfield(L, -2, key);
}

static void set_integer(lua_State *L, const char *key, int number) {
  lua_pushinteger(L, number);
  lua_setfield(L, -2, key);
}

/* debug.getinfo([thread,] function or level), without `func`: the functions on the stack are not all for a script to hold. */
static int describe_function(lua_State *L) {
  lua_Debug frame;
  lua_State *thread = optional_thread(L);
  rd_pay(50 * RD_STEPS_PER_INSTRUCTION);
  if (lua_isfunction(L, 1)) {
    lua_settop(L, 1);
    lua_getinfo(L, ">Slnu", &frame);
  } else {
    lua_Integer level = luaL_checkinteger(L, 1);
    if (level < 0 || level > LUAI_MAXSTACK || !rd_author_frame(thread, (int)level, &frame)) {
      lua_pushnil(L);
      return 1;
    }
    lua_getinfo(thread, "Slnu", &frame);
  }
  rd_toil(frame.srclen);
  lua_createtable(L, 0, 10);
  set_text(L, "source", frame.source);
  set_text(L, "short_src", frame.short_src);
  set_text(L, "what", frame.what);
  set_text(L, "name", frame.name);
  set_text(L, "namewhat", frame.namewhat);
  set_integer(L, "currentline", frame.currentline);
  set_integer(L, "linedefined", frame.linedefined);
  set_integer(L, "lastlinedefined", frame.lastlinedefined);
  set_integer(L, "nparams", frame.nparams);
  lua_pushboolean(L, frame.isvararg);
  lua_setfield(L, -2, "isvararg");
  return 1;
}

/* Calls a function written with mlua, whose errors are userdata that no keyframe could hold, and raises them as
 * strings. Upvalues: the function, its name, and a function that words the error. */
static int guarded(lua_State *L) {
  rd_pay(API_CALL_STEPS);
  rd_toil(1 << 16);
  luaL_checkstack(L, API_CALL_SLOTS, NULL);
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  if (lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0) == LUA_OK) return lua_gettop(L);

  rd_pay(100 * RD_STEPS_PER_INSTRUCTION);
  if (lua_type(L, 1) != LUA_TUSERDATA) return lua_error(L);
  luaL_where(L, 1);
  lua_pushvalue(L, lua_upvalueindex(3));
  lua_pushvalue(L, 1);
  lua_pushvalue(L, lua_upvalueindex(2));
  if (lua_pcall(L, 2, 1, 0) != LUA_OK) {
    if (lua_type(L, -1) != LUA_TUSERDATA) return lua_error(L);
    rd_halt(rd_sandbox(L), RD_PANIC);
    rd_unwind(L);
  }
  lua_concat(L, 2);
  return lua_error(L);
}

/* guard(function, name, word_error) */
static int guard(lua_State *L) {
  lua_settop(L, 3);
  lua_pushcclosure(L, guarded, 3);
  return 1;
}

static int note_place(lua_State *L) {
  rd_Meter *meter = &rd_sandbox(L)->meter;
  if (!meter->stop) rd_trace_error(L, 1, meter);
  return 1;
}

static int word_error(lua_State *L) {
  if (lua_isstring(L, 1) || luaL_getmetafield(L, 1, "__tostring") != LUA_TNIL)
    luaL_tolstring(L, 1, NULL);
  else if (!lua_istable(L, 1) || lua_getfield(L, 1, "message") != LUA_TSTRING)
    lua_pushfstring(L, "error raised with a %s value", luaL_typename(L, 1));
  return 1;
}

/* attempt(function, ...) returns nothing, or the text of the function's error. */
static int attempt(lua_State *L) {
  lua_pushcfunction(L, note_place);
  lua_insert(L, 1);
  if (lua_pcall(L, lua_gettop(L) - 2, 0, 1) == LUA_OK) return 0;
  lua_pushcfunction(L, word_error);
  lua_insert(L, -2);
  if (lua_pcall(L, 1, 1, 0) != LUA_OK) lua_pushliteral(L, "error raised with a value whose __tostring fails");
  return 1;
}

/* Pushes Lua's coroutine library, and notes the functions that a saved stack may name. Lua keeps two of them to itself:
 * what `wrap` makes, and how `pcall` goes on after a yield. `wrap(pcall)(yield)` shows both. */
static void open_coroutines(lua_State *L) {
  rd_Sandbox *sandbox = rd_sandbox(L);
  luaopen_coroutine(L);
  int library = lua_gettop(L);
  lua_getfield(L, library, "wrap");
  lua_getglobal(L, "pcall");
  sandbox->waits[RD_PCALL] = lua_tocfunction(L, -1);
  lua_call(L, 1, 1);
  sandbox->wrapper = lua_tocfunction(L, -1);
  lua_getupvalue(L, -1, 1);
  lua_insert(L, -2);
  lua_getfield(L, library, "yield");
  sandbox->waits[RD_YIELD] = lua_tocfunction(L, -1);
  lua_call(L, 1, 0);
  sandbox->finish_pcall = rd_continuation(lua_tothread(L, -1));
  lua_getglobal(L, "xpcall");
  sandbox->waits[RD_XPCALL] = lua_tocfunction(L, -1);
  sandbox->waits[RD_PAIRS] = sorted_pairs;

  /* Lua makes these where it could not raise an error if memory ran out, so they are kept at hand. */
  static const char *const refusals[] = {"cannot resume non-suspended coroutine", "cannot resume dead coroutine", "C stack overflow", NULL};
  for (const char *const *text = refusals; *text; text++) {
    lua_pushboolean(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, *text);
  }
  lua_settop(L, library);
}

static void open_libraries(lua_State *L) {
  static const luaL_Reg libraries[] = {
      {LUA_GNAME, luaopen_base}, {"string", luaopen_string}, {"table", luaopen_table},
      {"math", luaopen_math},    {"utf8", luaopen_utf8},     {NULL, NULL},
  };
  static const luaL_Reg natives[] = {
      {"next", sorted_next},          {"pairs", sorted_pairs}, {"traceback", traceback}, {"getmetatable", raw_metatable},
      {"getinfo", describe_function}, {"guard", guard},        {"attempt", attempt},     {"enrol", rd_enrol},
      {NULL, NULL},
  };
  for (const luaL_Reg *library = libraries; library->name; library++) luaL_requiref(L, library->name, library->func, 1);
  /* These reach files, bytecode or the collector. They go before any Lua runs, so that nothing can keep hold of one. */
  static const char *const removed[] = {"collectgarbage", "dofile", "load", "loadfile", "print", "warn", NULL};
  for (const char *const *name = removed; *name; name++) {
    lua_pushnil(L);
    lua_setglobal(L, *name);
  }
  lua_getglobal(L, "string");
  lua_pushnil(L);
  lua_setfield(L, -2, "dump");

  lua_newtable(L);
  luaL_setfuncs(L, natives, 0);
  open_coroutines(L);
  lua_setfield(L, -2, "coroutine");
  /* Error messages search this table, in hash order, for a function's name. The prelude gives each one name there. */
  lua_newtable(L);
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  lua_setfield(L, -2, "names");
  lua_setfield(L, LUA_REGISTRYINDEX, "redoubt.native");
}

/* Returns NULL if the system has no memory. */
rd_Sandbox *rd_open(void) {
  rd_Sandbox *sandbox = calloc(1, sizeof *sandbox);
  if (!sandbox) return NULL;
  sandbox->ceiling = SIZE_MAX / 2;
  lua_State *L = sandbox->L = sandbox->thread = lua_newstate(rd_allocate, sandbox);
  if (!L) {
    rd_free_spares(&sandbox->spares);
    free(sandbox);
    return NULL;
  }
  open_libraries(L);

  lua_getglobal(L, "math");
  lua_getfield(L, -1, "random");
  lua_getupvalue(L, -1, 1);
  sandbox->random = lua_touserdata(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, "redoubt.random");
  lua_newtable(L);
  sandbox->pins = (void *)lua_topointer(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, "redoubt.pins");
  lua_settop(L, 0);
  return sandbox;
}

void rd_close(rd_Sandbox *sandbox) {
  lua_close(sandbox->L);
  rd_free_spares(&sandbox->spares);
  free(sandbox->watch);
  free(sandbox);
}

lua_State *rd_state(rd_Sandbox *sandbox) { return sandbox->L; }
uint64_t *rd_random(rd_Sandbox *sandbox) { return sandbox->random; }
uint32_t *rd_tick(rd_Sandbox *sandbox) { return &sandbox->tick; }
uint64_t *rd_labels(rd_Sandbox *sandbox) { return &sandbox->labels; }
