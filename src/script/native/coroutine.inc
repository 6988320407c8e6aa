/* Stand-ins that redoubt.h gives to Lua's coroutine library, so that the limits follow each switch, and a coroutine at
 * rest has nothing that a keyframe does not hold. Uses Lua's private headers.
 *
 * Lua leaves the lowest slot of a stack unused. It holds a thread's note: where a coroutine was started or, once it
 * has failed, its traceback; and for the main thread, the error of the last coroutine to fail. */

#define RD_CREATE_STEPS (20 * RD_STEPS_PER_INSTRUCTION)
#define RD_SWITCH_STEPS (5 * RD_STEPS_PER_INSTRUCTION)
#define RD_FAILURE_STEPS (100 * RD_STEPS_PER_INSTRUCTION)

/* A spare bit of a call's status, which Lua clears in each new call. The tag of a call that has it holds the birth of
 * its closure, since a tail call keeps the status, and the tick at which it was entered. */
#define RD_CIST_DATED (1 << 15)

#define rd_note(L) s2v((L)->stack.p)
#define rd_has_failed(L) ((L)->status > LUA_YIELD)
#define rd_has_overflowed(L) (stacksize(L) > RD_MAX_STACK)

/* This is compiled before the rest of lua.h. */
lua_State *(lua_newthread)(lua_State *L);
int(lua_checkstack)(lua_State *L, int slots);
int(lua_resume)(lua_State *L, lua_State *from, int arguments, int *results);
int(lua_closethread)(lua_State *L, lua_State *from);

const char *rd_origin(lua_State *L) {
  return L != G(L)->mainthread && !rd_has_failed(L) && ttisstring(rd_note(L)) ? getstr(tsvalue(rd_note(L))) : NULL;
}

const char *rd_last_words(lua_State *L) { return rd_has_failed(L) && ttisstring(rd_note(L)) ? getstr(tsvalue(rd_note(L))) : NULL; }

/* Whether the error on top of the stack is that of the last coroutine to fail in this run, as it was or as `wrap`
 * passes it on, after a position. */
int rd_is_passed_on(lua_State *L) {
  const TValue *error = s2v(L->top.p - 1), *last = rd_note(G(L)->mainthread);
  if (!rd_sandbox(L)->failure.traceback[0]) return 0;
  if (!ttisstring(error) || !ttisstring(last)) return luaV_rawequalobj(error, last);
  size_t length = tsslen(tsvalue(error)), ending = tsslen(tsvalue(last));
  rd_toil(ending);
  return length >= ending && memcmp(getstr(tsvalue(error)) + length - ending, getstr(tsvalue(last)), ending) == 0;
}

void rd_forget_failure(rd_Sandbox *sandbox) {
  sandbox->failure.traceback[0] = '\0';
  setnilvalue(rd_note(sandbox->L));
}

lua_State *rd_create_coroutine(lua_State *L) {
  char position[sizeof rd_sandbox(L)->meter.position] = "";
  lua_State *thread = lua_newthread(L);
  if (!rd_sandbox(L)) return thread;
  rd_call_site(L, position, sizeof position);
  if (position[0]) {
    TString *origin = luaS_new(L, position);
    setsvalue(L, rd_note(thread), origin);
  }
  rd_pay(RD_CREATE_STEPS);
  return thread;
}

/* A stack that cannot grow so far is left with the room for handling an error, though here none may follow. */
int rd_make_room(lua_State *L, int slots) {
  rd_spare_coroutine(rd_sandbox(L), L); /* this is the first that `resume` does */
  int had_overflowed = rd_has_overflowed(L), has_room = lua_checkstack(L, slots);
  if (!has_room && !had_overflowed) luaD_shrinkstack(L);
  rd_spend(has_room ? slots : RD_MAX_STACK);
  return has_room;
}

/* One count of instructions runs on through all threads. Lua looks at the mask whenever it enters or resumes a call. */
static void rd_switch(rd_Sandbox *sandbox, const lua_State *from, lua_State *to) {
  to->hook = from->hook;
  to->hookmask = from->hookmask;
  to->basehookcount = from->basehookcount;
  to->hookcount = from->hookcount;
  sandbox->thread = to;
}

/* Those below a dated call have been dated too. */
static void rd_date_calls(lua_State *L, uint32_t tick) {
  for (CallInfo *call = L->ci; call != &L->base_ci; call = call->previous) {
    rd_toil(sizeof *call);
    if (!isLua(call)) continue;
    uint64_t closure = rd_tag(ci_func(call))->birth;
    if (call->callstatus & RD_CIST_DATED && rd_tag(call)->birth == closure) return;
    call->callstatus |= RD_CIST_DATED;
    *rd_tag(call) = (rd_Tag){.birth = closure, .label = tick};
  }
}

/* The variable that is closed after this one, or the bottom of the stack. */
static StkId rd_next_to_close(const lua_State *L, StkId slot) {
  slot -= slot->tbclist.delta;
  while (slot > L->stack.p && slot->tbclist.delta == 0) slot -= USHRT_MAX;
  return slot;
}

static size_t rd_count_to_close(const lua_State *L) {
  size_t count = 0;
  for (StkId slot = L->tbclist.p; slot > L->stack.p; slot = rd_next_to_close(L, slot)) count++;
  return count;
}

/* The calls of a coroutine that has failed may have stopped at any instruction, and never go on. This leaves just the
 * variables that are yet to be closed and then its error, twice, as Lua does. */
static void rd_drop_calls(lua_State *L) {
  TValue error = *s2v(L->top.p - 1);
  StkId to = L->stack.p + 1, first = NULL;
  luaF_closeupval(L, to);
  /* Each is given the distance to the one above it, so that they can be moved down from the lowest. */
  for (StkId slot = L->tbclist.p, below; slot > L->stack.p; first = slot, slot = below) {
    below = slot - (slot->tbclist.delta ? slot->tbclist.delta : USHRT_MAX);
    int is_stepping_stone = slot->tbclist.delta == 0;
    slot->tbclist.delta = first ? (unsigned short)(first - slot) : 0;
    if (is_stepping_stone) setnilvalue(s2v(slot));
  }
  for (StkId slot = first, above; slot; slot = above) {
    above = slot->tbclist.delta ? slot + slot->tbclist.delta : NULL;
    if (ttisnil(s2v(slot))) continue;
    setobjs2s(L, to, slot);
    to++->tbclist.delta = 1;
  }
  L->tbclist.p = to - 1;
  for (L->top.p = to; L->top.p < to + 2; L->top.p++) setobj2s(L, L->top.p, &error);
  L->ci = &L->base_ci;
  L->ci->top.p = L->top.p;
  L->errfunc = 0;
  L->allowhook = 1; /* a stop is raised from inside the hook, and `close` must still be watched */
  luaD_shrinkstack(L);
}

static void rd_note_failure(rd_Sandbox *sandbox, lua_State *L, int status) {
  rd_Meter trace;
  L->status = LUA_OK; /* so that its note is read as where it was started */
  rd_trace_error(L, 0, &trace);
  L->status = (lu_byte)status;
  rd_drop_calls(L);
  sandbox->failure = trace;
  setobj(L, rd_note(sandbox->L), s2v(L->top.p - 1));
  rd_spend(RD_FAILURE_STEPS);
}

int rd_resume_coroutine(lua_State *L, lua_State *from, int arguments, int *results) {
  rd_Sandbox *sandbox = rd_sandbox(L);
  int is_at_rest = L->status == LUA_YIELD || (L->status == LUA_OK && L->ci == &L->base_ci);
  if (!sandbox || !is_at_rest) return lua_resume(L, from, arguments, results);

  rd_spend(RD_SWITCH_STEPS);
  rd_switch(sandbox, from, L);
  int status = lua_resume(L, from, arguments, results);
  rd_switch(sandbox, L, from);
  if (status == LUA_YIELD) rd_date_calls(L, sandbox->tick);
  if (status == LUA_OK) setnilvalue(rd_note(L));
  if (rd_has_failed(L)) rd_note_failure(sandbox, L, status);
  /* Nothing may be raised between the results being left here and their being taken. */
  int left = status > LUA_YIELD ? 1 : *results;
  L->top.p -= left;
  if (rd_has_failed(L)) {
    TString *traceback = luaS_new(from, sandbox->failure.traceback);
    setsvalue(from, rd_note(L), traceback);
  }
  rd_unwind_if_stopped(sandbox);
  if (rd_has_failed(L)) setobjs2s(L, L->top.p, L->top.p - 1); /* the collector may have cleared it */
  L->top.p += left;
  return status;
}

int rd_close_coroutine(lua_State *L, lua_State *from) {
  rd_Sandbox *sandbox = rd_sandbox(L);
  if (!sandbox) return lua_closethread(L, from);
  rd_spare_coroutine(sandbox, L);
  rd_spend(RD_SWITCH_STEPS);
  rd_switch(sandbox, from, L);
  int status = lua_closethread(L, from);
  rd_switch(sandbox, L, from);
  if (sandbox->meter.stop) {
    L->top.p = L->stack.p + 1;
    rd_unwind(from);
  }
  return status;
}

/* How the first call of a suspended coroutine goes on, which must be one of a C function. */
lua_KFunction rd_continuation(lua_State *L) { return L->base_ci.next->u.c.k; }
