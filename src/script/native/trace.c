/* Where a script is, without the prelude's frames. Allocates nothing, so it also works when memory has run out. */
#include <stdio.h>
#include <string.h>

#include "lua.h"
#include "sandbox.h"

#define MAX_FRAMES 12

/* lua_getstack, moved outwards past the prelude. */
int rd_author_frame(lua_State *L, int level, lua_Debug *frame) {
  int found = lua_getstack(L, level, frame);
  while (found && rd_sandbox(L) && rd_is_prelude(frame->i_ci)) found = lua_getstack(L, ++level, frame);
  return found;
}

/* Writes the `file:line` that called the running C function, if a script did. Says whether its results are dropped. */
int rd_call_site(lua_State *L, char *position, size_t room) {
  lua_Debug frame;
  int level = 0, wanted = LUA_MULTRET;
  while (lua_getstack(L, level, &frame) && lua_getinfo(L, "S", &frame) && *frame.what == 'C') {
    wanted = rd_wanted_results(frame.i_ci);
    level++;
  }
  if (rd_author_frame(L, level, &frame) && lua_getinfo(L, "Sl", &frame) && frame.currentline > 0)
    snprintf(position, room, "%s:%d", frame.short_src, frame.currentline);
  return wanted == 0;
}

static int describe(char *text, size_t room, const lua_Debug *frame, int named) {
  const char *file = frame->short_src;
  int line = frame->currentline;
  if (*frame->what == 'C') return named ? snprintf(text, room, "\n\t[C]: in function '%.60s'", frame->name) : 0;
  if (*frame->what == 'm') return snprintf(text, room, "\n\t%s:%d: in main chunk", file, line);
  if (named) return snprintf(text, room, "\n\t%s:%d: in function '%.60s'", file, line, frame->name);
  return snprintf(text, room, "\n\t%s:%d: in function <%s:%d>", file, line, file, frame->linedefined);
}

void rd_trace(lua_State *L, int level, rd_Meter *into) {
  const size_t room = sizeof into->traceback, longest_line = 3 * LUA_IDSIZE + 80;
  size_t length = snprintf(into->traceback, room, "stack traceback:");
  lua_Debug frame, caller;
  into->position[0] = '\0';
  for (int shown = 0; lua_getstack(L, level, &frame); level++) {
    if (rd_is_prelude(frame.i_ci)) continue;
    lua_getinfo(L, "Sln", &frame);
    if (frame.currentline > 0 && !into->position[0])
      snprintf(into->position, sizeof into->position, "%s:%d", frame.short_src, frame.currentline);
    if (shown++ >= MAX_FRAMES || length + longest_line > room) {
      if (!into->position[0]) continue;
      snprintf(into->traceback + length, room - length, "\n\t...");
      return;
    }
    /* A name is the caller's word for the function, and the prelude's words mean nothing to an author. */
    int named = frame.name && lua_getstack(L, level + 1, &caller) && !rd_is_prelude(caller.i_ci);
    length += describe(into->traceback + length, room - length, &frame, named);
  }
}
