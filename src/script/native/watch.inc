/* Tells a debugger or a profiler what a script does. It uses none of Lua's hooks but the one that counts, and nothing on
 * the script's stack, so a watched run is the same run. Uses Lua's private headers.
 *
 * A run's moments are numbered: two for each instruction, and one for each error and each write by a C function. The
 * numbers do not depend on which events are wanted, so playing the run again finds the same moment. */

/* A spare bit of a call's status, which Lua clears in each new call but a tail call. */
#define RD_CIST_MARKED (1 << 14)

/* The bits of `wanted` are 1 << kind. The order is that of `Sort` in watch.rs. */
enum { RD_ALARM, RD_LINE, RD_SWITCH, RD_WRITE, RD_LOCAL, RD_ERROR };

/* `Event` in watch.rs has the same layout. */
typedef struct rd_Event {
  int kind;
  int number; /* a line; or the upvalue that was written */
  int flag;   /* a line ends the step; a switch is a new call; an error has been thrown before */
  uint64_t moment;
  int64_t fuel;
  const Proto *code; /* NULL in a C function */
  rd_Value target, key, old, new;
} rd_Event;

#define RD_METATABLE (-1)

typedef struct rd_Write {
  GCObject *target; /* a table or a cell */
  TValue key, old, new;
  int upvalue; /* which of the function's the cell is, or RD_METATABLE, and then the key is nil */
} rd_Write;

/* What is kept from one instruction to the next. */
struct rd_Watch {
  unsigned wanted;
  uint64_t moment, alarm;
  void (*tell)(void *observer, const rd_Event *event);
  void *observer;
  const CallInfo *call; /* that of the last instruction */
  rd_Write write;       /* by the last instruction, if it has a target */
  /* A step ends at a line of a marked call other than `skipped`, or anywhere once no call is marked. */
  lua_State *marked;
  const CallInfo *skipped;
  lua_State *scratch; /* for looking from. Its note holds what the last instruction's register had in it. */
};

#define rd_wants(watch, kind) ((watch)->wanted >> (kind) & 1)

static void rd_remember(rd_Sandbox *sandbox, const rd_Write *write);

/* Only between runs, or for a sandbox that has been watched before. */
static rd_Watch *rd_watch_of(rd_Sandbox *sandbox) {
  if (sandbox->watch) return sandbox->watch;
  if (!(sandbox->watch = calloc(1, sizeof(rd_Watch)))) abort();
  rd_inspect(sandbox);
  sandbox->watch->scratch = rd_new_thread(sandbox);
  rd_pin(sandbox, (rd_Value){RD_THREAD, .object = sandbox->watch->scratch});
  rd_resume(sandbox);
  return sandbox->watch;
}

/* Watches the next run, or with no `tell`, ends that. */
void rd_watch(rd_Sandbox *sandbox, unsigned wanted, uint64_t alarm, void (*tell)(void *, const rd_Event *), void *observer) {
  rd_Watch *watch = rd_watch_of(sandbox);
  *watch = (rd_Watch){wanted, 0, alarm, tell, observer, .marked = watch->marked, .skipped = watch->skipped, .scratch = watch->scratch};
  sandbox->mask = tell ? RD_MASKWATCH : 0;
}

uint64_t rd_moment(const rd_Sandbox *sandbox) { return sandbox->mask ? sandbox->watch->moment : 0; }

static void rd_tell(rd_Sandbox *sandbox, lua_State *L, rd_Event event) {
  rd_Sandbox *running = rd_running;
  event.moment = sandbox->watch->moment;
  event.fuel = sandbox->meter.fuel - (int64_t)rd_since_hook(L) * RD_STEPS_PER_INSTRUCTION;
  event.code = isLua(L->ci) ? ci_func(L->ci)->p : NULL;
  rd_running = NULL;
  sandbox->watch->tell(sandbox->watch->observer, &event);
  rd_running = running;
}

static inline void rd_pass_moment(rd_Sandbox *sandbox, lua_State *L) {
  if (++sandbox->watch->moment == sandbox->watch->alarm) rd_tell(sandbox, L, (rd_Event){RD_ALARM});
}

/* Writes. */

/* Follows __newindex as Lua will. A function there does its own writing, so then there is no target. */
static rd_Write rd_write_to(lua_State *L, const TValue *object, const TValue *key, const TValue *value, int is_raw) {
  for (int links = 0; ttistable(object) && links < 2000; links++) {
    const TValue *slot = luaH_get(hvalue(object), key);
    const TValue *next = isempty(slot) && !is_raw ? fasttm(L, hvalue(object)->metatable, TM_NEWINDEX) : NULL;
    if (!next) {
      rd_Write write = {gcvalue(object), *key, isempty(slot) ? G(L)->nilvalue : *slot, *value};
      lua_Integer whole;
      if (ttisfloat(key) && luaV_flttointeger(fltvalue(key), &whole, F2Ieq)) setivalue(&write.key, whole);
      return write;
    }
    object = next;
  }
  return (rd_Write){NULL};
}

static inline int rd_is_store(Instruction i) {
  return GET_OPCODE(i) == OP_SETUPVAL || (GET_OPCODE(i) >= OP_SETTABUP && GET_OPCODE(i) <= OP_SETFIELD);
}

/* What a store is about to do. */
static rd_Write rd_write_by(lua_State *L, Instruction i) {
  const LClosure *closure = ci_func(L->ci);
  const TValue *constants = closure->p->k;
  StkId base = L->ci->func.p + 1;
  TValue key;
  if (GET_OPCODE(i) == OP_SETUPVAL) {
    UpVal *cell = closure->upvals[GETARG_B(i)];
    setsvalue(L, &key, closure->p->upvalues[GETARG_B(i)].name);
    return (rd_Write){obj2gco(cell), key, *cell->v.p, *s2v(base + GETARG_A(i)), GETARG_B(i)};
  }
  const TValue *object = GET_OPCODE(i) == OP_SETTABUP ? closure->upvals[GETARG_A(i)]->v.p : s2v(base + GETARG_A(i));
  if (GET_OPCODE(i) == OP_SETI) setivalue(&key, GETARG_B(i))
  else key = GET_OPCODE(i) == OP_SETTABLE ? *s2v(base + GETARG_B(i)) : constants[GETARG_B(i)];
  return rd_write_to(L, object, &key, TESTARG_k(i) ? &constants[GETARG_C(i)] : s2v(base + GETARG_C(i)), 0);
}

static void rd_tell_write(rd_Sandbox *sandbox, lua_State *L, const rd_Write *write) {
  rd_Value target = {write->target->tt == LUA_VTABLE ? RD_TABLE : RD_CELL, .object = write->target};
  rd_tell(sandbox, L, (rd_Event){RD_WRITE, write->upvalue, .target = target, rd_export(&write->key), rd_export(&write->old), rd_export(&write->new)});
}

static void rd_after_write(rd_Sandbox *sandbox, lua_State *L, const rd_Write *write) {
  if (sandbox->journal || sandbox->meter.stop || !write->target) return;
  rd_pass_moment(sandbox, L);
  if (rd_wants(sandbox->watch, RD_WRITE)) rd_tell_write(sandbox, L, write);
}

/* These stand in for the library's ways of writing to a table. `table` counts from the bottom of the stack. */

void(lua_seti)(lua_State *L, int table, lua_Integer i);
void(lua_rawset)(lua_State *L, int table);
int(lua_setmetatable)(lua_State *L, int table);

void rd_set_item(lua_State *L, int table, lua_Integer i) {
  if (luai_likely(!(L->hookmask & RD_MASKWATCH))) {
    lua_seti(L, table, i);
    return;
  }
  TValue key;
  setivalue(&key, i);
  rd_Write write = rd_write_to(L, s2v(L->ci->func.p + table), &key, s2v(L->top.p - 1), 0);
  rd_remember(rd_sandbox(L), &write);
  lua_seti(L, table, i);
  rd_after_write(rd_sandbox(L), L, &write);
}

void rd_set_raw(lua_State *L, int table) {
  if (luai_likely(!(L->hookmask & RD_MASKWATCH))) {
    lua_rawset(L, table);
    return;
  }
  rd_Write write = rd_write_to(L, s2v(L->ci->func.p + table), s2v(L->top.p - 2), s2v(L->top.p - 1), 1);
  rd_remember(rd_sandbox(L), &write);
  lua_rawset(L, table);
  rd_after_write(rd_sandbox(L), L, &write);
}

int rd_give_metatable(lua_State *L, int table) {
  if (luai_likely(!(L->hookmask & RD_MASKWATCH))) return lua_setmetatable(L, table);
  Table *target = hvalue(s2v(L->ci->func.p + table));
  rd_Write write = {obj2gco(target), G(L)->nilvalue, G(L)->nilvalue, *s2v(L->top.p - 1), RD_METATABLE};
  if (target->metatable) sethvalue(L, &write.old, target->metatable);
  rd_remember(rd_sandbox(L), &write);
  lua_setmetatable(L, table);
  rd_after_write(rd_sandbox(L), L, &write);
  return 1;
}

#define rd_is_metamethod_call(i) (GET_OPCODE(i) >= OP_MMBIN && GET_OPCODE(i) <= OP_MMBINK)

/* The register that an instruction gives a value to, or -1. Arithmetic may leave that to the instruction after it. */
static int rd_register_written(const Instruction *i) {
  if (rd_is_metamethod_call(*i)) i--;
  return testAMode(GET_OPCODE(*i)) ? GETARG_A(*i) : -1;
}

/* Tells of each local that has come into scope since the instruction `before`, or that it assigned to. */
static void rd_tell_locals(rd_Sandbox *sandbox, lua_State *L, int before, int now, int is_entry) {
  const Proto *code = ci_func(L->ci)->p;
  rd_Value held = rd_export(rd_note(sandbox->watch->scratch)), nil = {RD_NIL};
  int assigned = is_entry || rd_is_metamethod_call(code->code[now]) ? -1 : rd_register_written(&code->code[before]);
  int place = 0;
  for (const LocVar *local = code->locvars; local < code->locvars + code->sizelocvars && local->startpc <= now; local++) {
    if (now >= local->endpc) continue;
    int is_new = is_entry || before < local->startpc || before >= local->endpc;
    if (is_new || place == assigned) {
      rd_Value name = {RD_STR, .object = local->varname}, old = is_new || sandbox->watch->call != L->ci ? nil : held;
      rd_tell(sandbox, L, (rd_Event){RD_LOCAL, .key = name, old, rd_export(s2v(L->ci->func.p + 1 + place))});
    }
    place++;
  }
}

/* Only a local's register is sure to hold a value. */
static void rd_hold_register(rd_Watch *watch, lua_State *L, int now) {
  const Proto *code = ci_func(L->ci)->p;
  int place = rd_register_written(&code->code[now]);
  int is_local = place >= 0 && luaF_getlocalname(code, place + 1, now);
  setobj(L, rd_note(watch->scratch), is_local ? s2v(L->ci->func.p + 1 + place) : &G(L)->nilvalue);
}

/* Lines. */

static inline int rd_is_new_line(const Proto *code, int before, int now) {
  if (now <= before) return 1;
  if (now == before + 1 && code->lineinfo[now] != ABSLINEINFO) return code->lineinfo[now] != 0;
  return luaG_getfuncline(code, before) != luaG_getfuncline(code, now);
}

static int rd_ends_step(rd_Watch *watch, const CallInfo *call) {
  if (!watch->marked) return 1;
  if (call->callstatus & RD_CIST_MARKED) return call != watch->skipped;
  for (const CallInfo *outer = &watch->marked->base_ci; outer != watch->marked->ci;)
    if ((outer = outer->next)->callstatus & RD_CIST_MARKED) return 0;
  watch->marked = NULL;
  return 1;
}

/* Begins a step over the next line of a thread, or out of its innermost function. */
void rd_mark(rd_Sandbox *sandbox, lua_State *L, int is_leaving) {
  rd_Watch *watch = rd_watch_of(sandbox);
  if (watch->marked)
    for (CallInfo *call = watch->marked->ci; call; call = call->previous) call->callstatus &= ~RD_CIST_MARKED;
  watch->marked = L;
  watch->skipped = NULL;
  for (CallInfo *call = L->ci; call; call = call->previous) {
    if (!isLua(call) || rd_is_blameless(call)) continue;
    call->callstatus |= RD_CIST_MARKED;
    if (is_leaving && !watch->skipped) watch->skipped = call;
  }
}

void rd_forget_thread(rd_Sandbox *sandbox, const lua_State *thread) {
  if (sandbox && sandbox->watch && sandbox->watch->marked == thread) sandbox->watch->marked = NULL;
}

/* Runs before each instruction that Lua's own quick count does not deal with. */
int rd_before_instruction(lua_State *L, const Instruction *pc) {
  if (!(L->hookmask & RD_MASKWATCH)) return luaG_traceexec(L, pc);
  rd_Sandbox *sandbox = rd_sandbox(L);
  if (sandbox->journal) {
    luaG_traceexec(L, pc);
    rd_Write write = rd_is_store(*pc) ? rd_write_by(L, *pc) : (rd_Write){NULL};
    rd_remember(sandbox, &write);
    return 1;
  }
  rd_Watch *watch = sandbox->watch;
  CallInfo *call = L->ci;
  const Proto *code = ci_func(call)->p;
  /* The instruction that lays out varargs is never seen here. */
  int now = (int)(pc - code->code), before = (int)(call->u.l.savedpc - code->code) - 1, is_entry = before < code->is_vararg;

  /* The call is still at the last instruction, so a write shows with its own line and its new value. */
  rd_pass_moment(sandbox, L);
  if (watch->write.target) rd_tell_write(sandbox, L, &watch->write);
  watch->write.target = NULL;
  if (rd_wants(watch, RD_LOCAL)) rd_tell_locals(sandbox, L, before, now, is_entry);
  if (rd_wants(watch, RD_SWITCH) && (is_entry || call != watch->call)) rd_tell(sandbox, L, (rd_Event){RD_SWITCH, .flag = is_entry});
  if (is_entry && call->callstatus & RD_CIST_MARKED) watch->skipped = call;
  watch->call = call;

  luaG_traceexec(L, pc);
  rd_pass_moment(sandbox, L);
  if (rd_wants(watch, RD_LINE) && !rd_is_blameless(call) && (is_entry || rd_is_new_line(code, before, now)))
    rd_tell(sandbox, L, (rd_Event){RD_LINE, luaG_getfuncline(code, now), rd_ends_step(watch, call)});
  if (rd_wants(watch, RD_WRITE) && rd_is_store(*pc)) watch->write = rd_write_by(L, *pc);
  if (rd_wants(watch, RD_LOCAL)) rd_hold_register(watch, L, now);
  return 1;
}

/* Only the script's own errors, and the stop for instructions, come at the same moment in every run. After any other
 * the heap may be half made. */
void rd_watch_throw(rd_Sandbox *sandbox, lua_State *L, int status) {
  if (sandbox->journal) return;
  sandbox->watch->write.target = NULL;
  int stop = sandbox->meter.stop, is_own = !stop && status == LUA_ERRRUN && !ttisfulluserdata(s2v(L->top.p - 1));
  if (sandbox->inspecting || !(is_own || stop == RD_INSTRUCTIONS)) return;
  int is_again = is_own ? rd_is_passed_on(L) : sandbox->meter.traceback[0] != '\0';
  rd_pass_moment(sandbox, L);
  if (!rd_wants(sandbox->watch, RD_ERROR)) return;
  rd_tell(sandbox, L, (rd_Event){RD_ERROR, .flag = is_again, .new = is_own ? rd_export(s2v(L->top.p - 1)) : (rd_Value){RD_NIL}});
}
