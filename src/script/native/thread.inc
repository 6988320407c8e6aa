/* Reads and writes the stack of a coroutine at rest, as heap.inc does the rest of the heap. It checks nothing:
 * rebuild.rs does. Places are counted from the bottom of the stack. Uses Lua's private headers. */

/* `Call` in ffi.rs has the same layout. */
typedef struct rd_Call {
  uint32_t function; /* its place; of a function with varargs, that of the copy above them */
  uint32_t pc, varargs, returning, entered;
  int32_t kind, wanted, recovering;
  uint8_t is_fresh, is_tail, is_negated;
} rd_Call;

/* `ThreadImage` in ffi.rs has the same layout. */
typedef struct rd_ThreadImage {
  rd_Value *slots; /* a variable that closures share is its cell */
  rd_Call *calls;
  uint32_t *closing; /* the places of the variables that are yet to be closed, lowest first */
  size_t slot_count, call_count, closing_count;
  int status, has_overflowed;
} rd_ThreadImage;

lua_State *rd_new_thread(rd_Sandbox *sandbox) {
  lua_State *L = sandbox->L, *thread;
  L->ci->top.p++; /* for a moment, and a stack always has some slots to spare */
  thread = lua_newthread(L);
  L->top.p--;
  L->ci->top.p--;
  return thread;
}

CClosure *rd_new_wrapper(rd_Sandbox *sandbox, lua_State *thread) {
  CClosure *wrapper = luaF_newCclosure(sandbox->L, 1);
  wrapper->f = sandbox->wrapper;
  setthvalue(sandbox->L, &wrapper->upvalue[0], thread);
  return wrapper;
}

lua_State *rd_wrapped(rd_Sandbox *sandbox, const CClosure *closure) {
  return closure->f == sandbox->wrapper ? thvalue(&closure->upvalue[0]) : NULL;
}

/* False for the main thread, and for one that runs or has resumed another. */
int rd_is_at_rest(lua_State *L) { return L != G(L)->mainthread && (L->status != LUA_OK || L->ci == &L->base_ci); }

int rd_call_kind(rd_Sandbox *sandbox, rd_Value function) {
  for (int kind = RD_YIELD; kind < RD_KINDS_OF_CALL; kind++)
    if (function.kind == RD_BUILTIN && function.function == sandbox->waits[kind]) return kind;
  return function.kind == RD_CLOSURE ? RD_LUA : -1;
}

/* Lua allows some more for handling an overflow. */
size_t rd_most_slots(int has_overflowed) { return RD_MAX_STACK + (has_overflowed ? 200 : 0); }

int rd_is_open(const UpVal *cell) { return upisopen(cell); }

/* Fills in all but the lists. */
void rd_measure_thread(const lua_State *L, rd_ThreadImage *image) {
  *image = (rd_ThreadImage){.slot_count = L->top.p - L->stack.p, .closing_count = rd_count_to_close(L)};
  for (const CallInfo *call = L->ci; call != &L->base_ci; call = call->previous) image->call_count++;
  image->status = L->status;
  image->has_overflowed = rd_has_overflowed(L);
}

void rd_read_thread(rd_Sandbox *sandbox, const lua_State *L, rd_ThreadImage *image) {
  for (size_t i = 0; i < image->slot_count; i++) image->slots[i] = rd_export(s2v(L->stack.p + i));
  for (UpVal *cell = L->openupval; cell; cell = cell->u.open.next)
    image->slots[uplevel(cell) - L->stack.p] = (rd_Value){RD_CELL, .object = cell};
  size_t left = image->closing_count;
  for (StkId slot = L->tbclist.p; left > 0; slot = rd_next_to_close(L, slot)) image->closing[--left] = (uint32_t)(slot - L->stack.p);

  const CallInfo *call = &L->base_ci;
  for (rd_Call *out = image->calls; call != L->ci; out++) {
    call = call->next;
    *out = (rd_Call){.function = (uint32_t)(call->func.p - L->stack.p), .recovering = getcistrecst(call)};
    out->kind = rd_call_kind(sandbox, rd_export(s2v(call->func.p)));
    if (!isLua(call)) continue;
    const Proto *code = ci_func(call)->p;
    out->pc = (uint32_t)(call->u.l.savedpc - code->code - 1);
    out->varargs = code->is_vararg ? call->u.l.nextraargs : 0;
    out->returning = GET_OPCODE(code->code[out->pc]) == OP_RETURN ? call->u2.nres : 0;
    out->entered = (uint32_t)rd_tag(call)->label;
    out->is_tail = (call->callstatus & CIST_TAIL) != 0;
    out->is_negated = (call->callstatus & CIST_LEQ) != 0;
  }
}

/* Leaves it dead, without closing a variable. Its cells keep their values. */
void rd_clear_thread(lua_State *L) {
  luaF_closeupval(L, L->stack.p);
  L->ci = &L->base_ci;
  L->tbclist.p = L->stack.p;
  L->top.p = L->stack.p + 1;
  L->ci->top.p = L->top.p + 1;
  L->status = LUA_OK;
  L->errfunc = 0;
  setnilvalue(rd_note(L));
}

/* Makes a closed cell the variable at a place above all those that are open. */
static void rd_open_cell(lua_State *L, UpVal *cell, StkId slot) {
  setobj2s(L, slot, cell->v.p);
  cell->v.p = s2v(slot);
  cell->u.open.next = L->openupval;
  cell->u.open.previous = &L->openupval;
  if (L->openupval) L->openupval->u.open.previous = &cell->u.open.next;
  L->openupval = cell;
  resetbit(cell->marked, BLACKBIT); /* the collector keeps an open one grey, as its value changes with no barrier */
  if (isintwups(L)) return;
  L->twups = G(L)->twups;
  G(L)->twups = L;
}

/* Lua frees the newest objects first, and so never closes a cell that is garbage, whose value may have been freed. One
 * that rd_open_cell has opened can be older than its thread. */
void rd_free_thread(lua_State *L, lua_State *thread) {
  for (UpVal *cell = thread->openupval; cell; cell = cell->u.open.next)
    if (isdead(G(L), cell) || G(L)->gcstp & GCSTPCLS) setnilvalue(cell->v.p);
  rd_forget_thread(rd_sandbox(L), thread);
  luaE_freethread(L, thread);
}

static void rd_write_call(rd_Sandbox *sandbox, lua_State *L, const rd_Call *from) {
  CallInfo *call = L->ci = L->ci->next ? L->ci->next : luaE_extendCI(L, 1);
  call->func.p = L->stack.p + from->function;
  call->nresults = (short)from->wanted;
  if (from->kind == RD_LUA) {
    const LClosure *closure = clLvalue(s2v(call->func.p));
    call->top.p = call->func.p + 1 + closure->p->maxstacksize;
    call->callstatus = RD_CIST_DATED | (from->is_fresh ? CIST_FRESH : 0) | (from->is_tail ? CIST_TAIL : 0) | (from->is_negated ? CIST_LEQ : 0);
    call->u.l.savedpc = closure->p->code + from->pc + 1;
    call->u.l.trap = 1;
    call->u.l.nextraargs = (int)from->varargs;
    call->u2.nres = (int)from->returning;
    *rd_tag(call) = (rd_Tag){.birth = rd_tag(closure)->birth, .label = from->entered};
    return;
  }
  setfvalue(s2v(call->func.p), sandbox->waits[from->kind]);
  call->top.p = call->func.p + 1 + LUA_MINSTACK;
  call->callstatus = CIST_C;
  call->u.c.k = from->kind == RD_PAIRS ? rd_finish_pairs : NULL;
  call->u.c.ctx = 0;
  if (from->kind != RD_PCALL && from->kind != RD_XPCALL) return;

  /* `pcall` has `true` below what it calls, and `xpcall` has its two arguments below that. */
  call->u.c.k = sandbox->finish_pcall;
  call->u.c.ctx = from->kind == RD_XPCALL ? 2 : 0;
  call->u2.funcidx = (int)savestack(L, call->func.p + 2 + call->u.c.ctx);
  call->u.c.old_errfunc = L->errfunc;
  L->errfunc = from->kind == RD_XPCALL ? savestack(L, call->func.p + 2) : 0;
  call->callstatus |= CIST_YPCALL | CIST_OAH;
  setcistrecst(call, from->recovering);
}

/* Fills a thread that has been cleared. Its calls need so much `room`. */
void rd_write_thread(rd_Sandbox *sandbox, lua_State *L, const rd_ThreadImage *image, size_t room) {
  if (image->has_overflowed) room = rd_most_slots(1);
  if ((size_t)stacksize(L) < room || rd_has_overflowed(L)) luaD_reallocstack(L, room < LUA_MINSTACK ? LUA_MINSTACK : (int)room, 1);
  for (size_t i = 0; i < image->slot_count; i++) {
    TValue value = rd_import(L, image->slots[i]);
    if (image->slots[i].kind == RD_CELL) rd_open_cell(L, image->slots[i].object, L->stack.p + i);
    else setobj2s(L, L->stack.p + i, &value);
  }
  L->top.p = L->stack.p + image->slot_count;
  if (image->call_count == 0) L->ci->top.p = L->top.p + 1; /* for a refusal to resume it */
  for (size_t i = 0; i < image->closing_count; i++) {
    StkId slot = L->stack.p + image->closing[i];
    while (slot - L->tbclist.p > USHRT_MAX) (L->tbclist.p += USHRT_MAX)->tbclist.delta = 0;
    slot->tbclist.delta = (unsigned short)(slot - L->tbclist.p);
    L->tbclist.p = slot;
  }
  for (size_t i = 0; i < image->call_count; i++) rd_write_call(sandbox, L, &image->calls[i]);
  L->status = (lu_byte)image->status;
}

/* What bytecode.rs and site.rs read of code. */

const Instruction *rd_instructions(const Proto *code, size_t *count) {
  *count = code->sizecode;
  return code->code;
}

/* `Local` in value.rs has the same layout. */
const LocVar *rd_locals(const Proto *code, size_t *count) {
  *count = code->sizelocvars;
  return code->locvars;
}

int rd_line_at(const Proto *code, int pc) { return luaG_getfuncline(code, pc); }
