/* Looks into a script wherever it has got to, and runs expressions there, whose writes are then undone. Uses Lua's
 * private headers. */

#define RD_MOST_UNDONE 100000

/* What an expression has written in things that are older than it. */
struct rd_Journal {
  uint64_t births;
  size_t count, room;
  rd_Write *entries;
};

int(lua_pcallk)(lua_State *L, int arguments, int results, int handler, lua_KContext context, lua_KFunction then);

/* The heap's functions use the top of a stack, which in mid-instruction may be a register, so they are given another
 * thread. Returns what to end the look with. */
lua_State *rd_begin_look(rd_Sandbox *sandbox) {
  lua_State *scratch = rd_watch_of(sandbox)->scratch, *usual = sandbox->L;
  sandbox->L = scratch;
  return usual;
}

void rd_end_look(rd_Sandbox *sandbox, lua_State *usual) { sandbox->L = usual; }

lua_State *rd_main_thread(rd_Sandbox *sandbox) { return G(sandbox->L)->mainthread; }
lua_State *rd_running_thread(rd_Sandbox *sandbox) { return sandbox->thread; }
rd_Value rd_globals(rd_Sandbox *sandbox) { return rd_export(luaH_getint(hvalue(&G(sandbox->L)->l_registry), LUA_RIDX_GLOBALS)); }

/* The coroutine that a thread has resumed or is closing, if it has one. */
lua_State *rd_resumed(rd_Sandbox *sandbox, lua_State *L) {
  if (L == sandbox->thread || L->status != LUA_OK || L->ci == &L->base_ci || isLua(L->ci)) return NULL;
  const TValue *function = s2v(L->ci->func.p), *argument = s2v(L->ci->func.p + 1);
  if (ttisCclosure(function)) return rd_wrapped(sandbox, clCvalue(function));
  return L->ci->func.p + 1 < L->top.p && ttisthread(argument) ? thvalue(argument) : NULL;
}

/* The innermost call of a Lua function that lies outside `inner`, or of all if that is NULL. */
const CallInfo *rd_outer_call(const lua_State *L, const CallInfo *inner) {
  const CallInfo *call = inner ? inner->previous : L->ci;
  while (call && !isLua(call)) call = call->previous;
  return call;
}

LClosure *rd_call_function(const CallInfo *call, size_t *pc, size_t *varargs) {
  const Proto *code = ci_func(call)->p;
  *pc = call->u.l.savedpc > code->code ? (size_t)(call->u.l.savedpc - code->code) - 1 : 0;
  *varargs = code->is_vararg && *pc > 0 ? (size_t)call->u.l.nextraargs : 0;
  return ci_func(call);
}

/* Registers count up from 1, and varargs down from -1, the last first. */
rd_Value rd_call_slot(const CallInfo *call, ptrdiff_t slot) { return rd_export(s2v(call->func.p + slot)); }

/* Expressions. */

int rd_is_evaluating(void) { return rd_running && rd_running->journal; }

static void rd_remember(rd_Sandbox *sandbox, const rd_Write *write) {
  rd_Journal *journal = sandbox->journal;
  if (!journal || !write->target || rd_tag(write->target)->birth > journal->births) return;
  if (journal->count == journal->room) {
    size_t room = 64 + 2 * journal->room;
    rd_Write *entries = journal->count < RD_MOST_UNDONE ? realloc(journal->entries, room * sizeof *entries) : NULL;
    if (!entries) {
      rd_halt(sandbox, RD_MEMORY);
      rd_unwind(sandbox->thread);
    }
    journal->entries = entries;
    journal->room = room;
  }
  journal->entries[journal->count++] = *write;
}

/* A coroutine that has gone on cannot be put back. */
void rd_spare_coroutine(rd_Sandbox *sandbox, lua_State *thread) {
  if (!sandbox || !sandbox->journal || thread == sandbox->thread) return;
  if (rd_tag((char *)thread - LUA_EXTRASPACE)->birth > sandbox->journal->births) return;
  luaG_runerror(sandbox->thread, "an expression cannot resume or close one of the script's coroutines");
}

static void rd_undo(rd_Sandbox *sandbox, const rd_Journal *journal) {
  lua_State *L = sandbox->L;
  for (size_t left = journal->count; left > 0; left--) {
    rd_Write *write = &journal->entries[left - 1];
    if (write->target->tt == LUA_VUPVAL) {
      setobj(L, gco2upv(write->target)->v.p, &write->old);
      luaC_barrier(L, gco2upv(write->target), &write->old);
    } else if (write->upvalue == RD_METATABLE) {
      rd_set_metatable(sandbox, gco2t(write->target), ttistable(&write->old) ? hvalue(&write->old) : NULL);
    } else {
      rd_set(sandbox, gco2t(write->target), rd_export(&write->key), rd_export(&write->old));
    }
  }
  free(journal->entries);
}

/* Calls `values[0]` with the others, during a look and with the collector stopped, under limits of its own. It leaves in
 * `values` at most `room` results, or the error. Returns how many, or -1 for an error, or -1 less the reason for a stop. */
int rd_evaluate(rd_Sandbox *sandbox, rd_Value *values, int count, int room, int64_t fuel, double seconds, size_t memory) {
  lua_State *L = sandbox->L;
  global_State *g = G(L);
  rd_Sandbox before = *sandbox;
  rd_Journal journal = {sandbox->births};
  l_mem debt = g->GCdebt;
  TValue note = *rd_note(L);
  uint64_t random[4];
  memcpy(random, sandbox->random, sizeof random);
  if (!lua_checkstack(L, count)) return -1 - RD_MEMORY;
  for (int i = 0; i < count; i++) rd_push(L, values[i]);

  setnilvalue(rd_note(L));
  sandbox->thread = L;
  sandbox->journal = &journal;
  sandbox->mask = RD_MASKWATCH;
  sandbox->inspecting = 0;
  rd_begin(sandbox, fuel, seconds, sandbox->used + memory);
  sandbox->ceiling = sandbox->meter.memory;
  int status = lua_pcallk(L, count - 1, LUA_MULTRET, 0, 0, NULL);
  rd_end(sandbox);
  int stop = sandbox->meter.stop;
  for (count = 0; count < room && L->ci->func.p + 1 + count < L->top.p; count++) values[count] = rd_export(s2v(L->ci->func.p + 1 + count));
  L->top.p = L->ci->func.p + 1;

  sandbox->inspecting = before.inspecting;
  rd_undo(sandbox, &journal);
  setobj(L, rd_note(L), &note);
  memcpy(sandbox->random, random, sizeof random);
  /* A stopped collector forgets what it is owed. */
  luaE_setdebt(g, debt + (l_mem)(sandbox->used - before.used));
  before.used = sandbox->used;
  before.spares = sandbox->spares;
  before.births = sandbox->births;
  before.pin_count = sandbox->pin_count;
  before.wall_mark = before.cpu_mark = -1; /* the script's clock did not run meanwhile */
  *sandbox = before;
  return stop ? -1 - stop : status == LUA_OK ? count : -1;
}
