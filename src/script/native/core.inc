/* Stand-ins that redoubt.h gives to Lua's core, and the tags of values. Uses Lua's private headers. */

/* Labels look like addresses, and have the same width for a long time. */
#define RD_FIRST_LABEL 0x10000000u

rd_Sandbox *rd_sandbox(lua_State *L) { return G(L)->frealloc == rd_allocate ? G(L)->ud : NULL; }

/* Raised as a memory error, which needs no room on the stack and runs no message handler. */
void rd_unwind(lua_State *L) { luaD_throw(L, LUA_ERRMEM); }

int rd_since_hook(lua_State *L) { return L->basehookcount - L->hookcount; }

/* The prelude and libraries are left out of tracebacks, and their errors name the line that called them. */
int rd_is_blameless(const void *call_info) {
  const CallInfo *call = call_info;
  uint64_t source = isLua(call) ? rd_tag(ci_func(call)->p)->label : RD_UNKNOWN;
  return source == RD_PRELUDE || source == RD_LIBRARY;
}

/* The code of the innermost call that is not blameless, if there is one close by. */
const rd_Tag *rd_blamed_code(const lua_State *L) {
  const CallInfo *call = L->ci;
  for (int skipped = 0; call && skipped < 16; skipped++, call = call->previous)
    if (isLua(call) && !rd_is_blameless(call)) return rd_tag(ci_func(call)->p);
  return NULL;
}

int rd_wanted_results(const void *call_info) { return ((const CallInfo *)call_info)->nresults; }

/* At a label that ends a block, Lua's compiler closes only what lies above the block's own locals. A goto from an inner
 * block that skips one of those thus leaves a variable open, or waiting to be closed, in a register that is used again,
 * and a script could forge a pointer. This closes from the block's first register. A function's hash is in keyframes, so
 * the instruction keeps the level that Lua chose, in arguments that are otherwise unused. */
int rd_emit(FuncState *function, OpCode op, int a, int b, int c, int k) {
  const Dyndata *scope = function->ls->dyd;
  const Labeldesc *label = scope->label.n > function->firstlabel ? &scope->label.arr[scope->label.n - 1] : NULL;
  if (op == OP_CLOSE && label && label->pc == function->pc) {
    for (int i = label->nactvar; i < function->nactvar; i++) {
      const Vardesc *local = &scope->actvar.arr[function->firstlocal + i];
      if (local->vd.kind != RDKCTC && local->vd.ridx < a) return luaK_codeABCk(function, op, local->vd.ridx, a, 0, 1);
    }
  }
  return luaK_codeABCk(function, op, a, b, c, k);
}

static Instruction rd_as_lua_chose(Instruction i) {
  return GET_OPCODE(i) == OP_CLOSE && TESTARG_k(i) ? CREATE_ABCk(OP_CLOSE, GETARG_B(i), 0, 0, 0) : i;
}

/* A variable may have lost its __close since it was declared. Lua would then push the marker of an absent key, which its
 * own assertions forbid. */
const TValue *rd_metamethod(lua_State *L, const TValue *value, TMS event) {
  const TValue *method = luaT_gettmbyobj(L, value, event);
  return ttisnil(method) ? &G(L)->nilvalue : method;
}

void rd_check_finalizer(lua_State *L, GCObject *object, Table *metatable) {
  if (object->tt != LUA_VTABLE) luaC_checkfinalizer(L, object, metatable);
}

/* Allocating is what prompts a step of the collector, which makes that a fair and safe place to sample who allocates. */
void rd_collect_some(lua_State *L) {
  rd_Sandbox *sandbox = rd_running;
  if (sandbox && sandbox->thread == L && gcrunning(G(L))) {
    rd_sample(&sandbox->allocated, L, sandbox->unsampled_bytes);
    sandbox->unsampled_bytes = 0;
  }
  luaC_step(L);
}

size_t rd_string_to_number(const char *text, TValue *number) {
  rd_spend(strlen(text));
  return luaO_str2num(text, number);
}

/* By bytes, whatever the locale. */
int rd_collate(const char *a, const char *b) {
  size_t same = 0;
  while (a[same] && a[same] == b[same]) same++;
  rd_spend(8 + same / 2);
  return (unsigned char)a[same] - (unsigned char)b[same];
}

/* Paid for even when both are one object, which a restore may change. */
int rd_equal_strings(TString *a, TString *b) {
  if (a->u.lnglen == b->u.lnglen) rd_spend(a->u.lnglen / RD_BYTES_PER_STEP);
  return luaS_eqlngstr(a, b);
}

int rd_equal_keys(TString *a, TString *b) {
  rd_toil(a->u.lnglen);
  return luaS_eqlngstr(a, b);
}

TString *rd_new_long_string(lua_State *L, size_t length) {
  TString *string = luaS_createlngstrobj(L, length);
  rd_spend(length / RD_BYTES_PER_STEP);
  return string;
}

/* FNV-1a, kept in the string's tag. */
static uint64_t rd_digest(const TString *string) {
  rd_Tag *tag = rd_tag(string);
  if (!tag->label) {
    uint64_t digest = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < tsslen(string); i++) digest = (digest ^ (unsigned char)getstr(string)[i]) * UINT64_C(0x100000001b3);
    rd_toil(tsslen(string));
    tag->label = digest | 1;
  }
  return tag->label;
}

/* The tag of a table, function or thread, or NULL. */
static rd_Tag *rd_tag_of(rd_Sandbox *sandbox, const TValue *value) {
  if (ttistable(value) || ttisclosure(value)) return rd_tag(gcvalue(value));
  if (ttisthread(value)) return rd_tag((char *)thvalue(value) - LUA_EXTRASPACE);
  if (!ttislcf(value)) return NULL;
  for (int i = 0; i < sandbox->builtin_count; i++)
    if (sandbox->builtins[i].function == fvalue(value)) return &sandbox->builtins[i].tag;
  return NULL;
}

/* enrol(function) gives a built-in function its place in the order of births. Returns whether it had none. */
int rd_enrol(lua_State *L) {
  rd_Sandbox *sandbox = rd_sandbox(L);
  const TValue *function = s2v(L->ci->func.p + 1);
  if (L->top.p == L->ci->func.p + 1 || !ttislcf(function) || rd_tag_of(sandbox, function)) return 0;
  if (sandbox->builtin_count == RD_MAX_BUILTINS) return 0;
  sandbox->builtins[sandbox->builtin_count].function = fvalue(function);
  sandbox->builtins[sandbox->builtin_count++].tag.birth = ++sandbox->births;
  setbtvalue(s2v(L->top.p++));
  return 1;
}

const void *(lua_topointer)(lua_State *L, int index);

#if defined(__wasi__)
uint64_t rd_wide_label;
#define as_address(label) (rd_wide_label = (label), &rd_wide_label)
#else
#define as_address(label) ((const void *)(uintptr_t)(label))
#endif

/* What tostring and %p show in place of an address. `index` counts from the bottom of the stack. */
const void *rd_label(lua_State *L, int index) {
  rd_Sandbox *sandbox = rd_sandbox(L);
  if (!sandbox) return lua_topointer(L, index);
  const TValue *value = s2v(L->ci->func.p + index);
  if (L->ci->func.p + index >= L->top.p) return NULL;
  if (ttisstring(value)) return as_address(rd_digest(tsvalue(value)));
  rd_Tag *tag = rd_tag_of(sandbox, value);
  if (!tag) return NULL;
  /* An expression in the debugger must not use a label up. */
  if (!tag->label && sandbox->journal) return as_address(2 * RD_FIRST_LABEL + tag->birth);
  if (!tag->label) tag->label = ++sandbox->labels;
  return as_address(RD_FIRST_LABEL + tag->label);
}
