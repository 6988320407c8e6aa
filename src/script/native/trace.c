/* Where a script is, without the frames of the prelude or a library. Allocates nothing, so it also works when memory has run out. */
#include <stdio.h>
#include <string.h>

#include "lua.h"
#include "sandbox.h"

#define MAX_FRAMES 12
/* Finding a level takes as many steps as its number, so a search for a line to blame gives up after so many. */
#define MAX_SKIPPED 1000

/* lua_getstack, moved outwards past the frames that are blameless. */
int rd_author_frame(lua_State *L, int level, lua_Debug *frame) {
  for (int skipped = 0; skipped < MAX_SKIPPED && lua_getstack(L, level + skipped, frame); skipped++) {
    if (!rd_sandbox(L) || !rd_is_blameless(frame->i_ci)) return 1;
    rd_toil(64 * (size_t)(level + skipped));
  }
  return 0;
}

/* Writes the `file:line` that called the running C function, if a script did. Says whether its results are dropped. */
int rd_call_site(lua_State *L, char *position, size_t room) {
  lua_Debug frame;
  int level = 0, wanted = LUA_MULTRET;
  while (level < MAX_SKIPPED && lua_getstack(L, level, &frame) && lua_getinfo(L, "S", &frame) && *frame.what == 'C') {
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

static void add_frames(lua_State *L, int level, rd_Meter *into) {
  const size_t room = sizeof into->traceback, longest_line = 3 * LUA_IDSIZE + 80;
  size_t length = strlen(into->traceback);
  lua_Debug frame, caller;
  for (int shown = 0, last = level + MAX_SKIPPED; level < last && lua_getstack(L, level, &frame); level++) {
    rd_toil(64 * (size_t)level);
    if (rd_is_blameless(frame.i_ci)) continue;
    lua_getinfo(L, "Sln", &frame);
    if (frame.currentline > 0 && !into->position[0])
      snprintf(into->position, sizeof into->position, "%s:%d", frame.short_src, frame.currentline);
    if (shown++ >= MAX_FRAMES || length + longest_line > room) {
      if (!into->position[0]) continue;
      snprintf(into->traceback + length, room - length, "\n\t...");
      break;
    }
    /* A name is the caller's word for the function, and the prelude's words mean nothing to an author. */
    int named = frame.name && lua_getstack(L, level + 1, &caller) && !rd_is_blameless(caller.i_ci);
    length += describe(into->traceback + length, room - length, &frame, named);
  }
  if (!rd_origin(L)) return;
  length = strlen(into->traceback);
  snprintf(into->traceback + length, room - length, "\n\tin a coroutine started at %s", rd_origin(L));
  if (!into->position[0]) snprintf(into->position, sizeof into->position, "%s", rd_origin(L));
}

void rd_trace(lua_State *L, int level, rd_Meter *into) {
  into->position[0] = '\0';
  snprintf(into->traceback, sizeof into->traceback, "%s", rd_last_words(L) ? rd_last_words(L) : "stack traceback:");
  add_frames(L, level, into);
}

/* For the error on top of the stack. If a coroutine raised it first, its frames come before these. */
void rd_trace_error(lua_State *L, int level, rd_Meter *into) {
  const rd_Meter *failure = &rd_sandbox(L)->failure;
  if (!rd_is_passed_on(L)) {
    rd_trace(L, level, into);
    return;
  }
  memcpy(into->position, failure->position, sizeof into->position);
  memcpy(into->traceback, failure->traceback, sizeof into->traceback);
  add_frames(L, level, into);
}
