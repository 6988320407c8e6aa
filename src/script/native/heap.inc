/* Reads and writes the heap for Rust, between rd_inspect and rd_resume. Nothing here runs a script, the collector or a
 * metamethod, and only rd_compile can fail. Uses Lua's private headers. */

/* `Value` in value.rs has the same layout. */
typedef struct rd_Value {
  enum { RD_NIL, RD_FALSE, RD_TRUE, RD_INT, RD_NUM, RD_STR, RD_TABLE, RD_CLOSURE, RD_NATIVE, RD_BUILTIN, RD_CELL, RD_CODE, RD_THREAD } kind;
  union { lua_Integer integer; lua_Number number; uint64_t bits; void *object; lua_CFunction function; };
} rd_Value;

static rd_Value rd_export(const TValue *value) {
  switch (ttypetag(value)) {
    case LUA_VFALSE: return (rd_Value){RD_FALSE};
    case LUA_VTRUE: return (rd_Value){RD_TRUE};
    case LUA_VNUMINT: return (rd_Value){RD_INT, .integer = ivalue(value)};
    case LUA_VNUMFLT:
      if (luai_numisnan(fltvalue(value))) return (rd_Value){RD_NUM, .bits = UINT64_C(0x7ff8) << 48};
      return (rd_Value){RD_NUM, .number = fltvalue(value)};
    case LUA_VSHRSTR: case LUA_VLNGSTR: return (rd_Value){RD_STR, .object = gcvalue(value)};
    case LUA_VTABLE: return (rd_Value){RD_TABLE, .object = gcvalue(value)};
    case LUA_VLCL: return (rd_Value){RD_CLOSURE, .object = gcvalue(value)};
    case LUA_VCCL: return (rd_Value){RD_NATIVE, .object = gcvalue(value)};
    case LUA_VLCF: return (rd_Value){RD_BUILTIN, .function = fvalue(value)};
    case LUA_VTHREAD: return (rd_Value){RD_THREAD, .object = gcvalue(value)};
    default: return (rd_Value){RD_NIL}; /* no script can get hold of a userdata */
  }
}

/* A cell or code is not a value that a script may hold, and becomes nil. */
static TValue rd_import(lua_State *L, rd_Value value) {
  TValue result = {{NULL}, LUA_VNIL};
  switch (value.kind) {
    case RD_FALSE: setbfvalue(&result); break;
    case RD_TRUE: setbtvalue(&result); break;
    case RD_INT: setivalue(&result, value.integer); break;
    case RD_NUM: setfltvalue(&result, value.number); break;
    case RD_BUILTIN: setfvalue(&result, value.function); break;
    case RD_STR: case RD_TABLE: case RD_CLOSURE: case RD_NATIVE: case RD_THREAD:
      setgcovalue(L, &result, (GCObject *)value.object);
      break;
    default: break;
  }
  return result;
}

/* Stops the collector as it stops itself for a finaliser, since lua_gc then refuses to collect or to restart it. */
void rd_inspect(rd_Sandbox *sandbox) {
  global_State *g = G(sandbox->L);
  if (sandbox->inspecting++ > 0) return;
  sandbox->gcstp = g->gcstp;
  sandbox->gcstopem = g->gcstopem;
  g->gcstp |= GCSTPGC;
  g->gcstopem = 1;
}

void rd_resume(rd_Sandbox *sandbox) {
  if (--sandbox->inspecting > 0) return;
  G(sandbox->L)->gcstp = sandbox->gcstp;
  G(sandbox->L)->gcstopem = sandbox->gcstopem;
}

/* Keeps a value, cell or code alive until the sandbox closes. */
void rd_pin(rd_Sandbox *sandbox, rd_Value value) {
  lua_State *L = sandbox->L;
  Table *pins = sandbox->pins;
  if (value.kind < RD_STR || value.kind == RD_BUILTIN) return;
  if (sandbox->pin_count == luaH_realasize(pins)) luaH_resizearray(L, pins, 1024 + 2 * (unsigned)sandbox->pin_count);
  TValue *slot = &pins->array[sandbox->pin_count++];
  setgcovalue(L, slot, (GCObject *)value.object);
  luaC_barrierback(L, obj2gco(pins), slot);
}

/* These two carry values to and from mlua, which has made room on the stack. */
void rd_push(lua_State *L, rd_Value value) {
  TValue imported = rd_import(L, value);
  setobj2s(L, L->top.p++, &imported);
}

rd_Value rd_pop(lua_State *L) { return rd_export(s2v(--L->top.p)); }

rd_Tag *rd_value_tag(rd_Sandbox *sandbox, rd_Value value) {
  TValue imported = rd_import(sandbox->L, value);
  return rd_tag_of(sandbox, &imported);
}

int rd_compare(rd_Sandbox *sandbox, rd_Value a, rd_Value b) {
  TValue left = rd_import(sandbox->L, a), right = rd_import(sandbox->L, b);
  rd_Rank left_rank = rd_rank(sandbox->L, &left), right_rank = rd_rank(sandbox->L, &right);
  return rd_compare_ranks(&left_rank, &right_rank);
}

/* Strings. */

TString *rd_new_string(rd_Sandbox *sandbox, const char *bytes, size_t length) { return luaS_newlstr(sandbox->L, bytes, length); }

const char *rd_bytes(const TString *string, size_t *length) {
  *length = tsslen(string);
  return getstr(string);
}

/* Tables. */

Table *rd_new_table(rd_Sandbox *sandbox, unsigned items, unsigned fields) {
  Table *table = luaH_new(sandbox->L);
  if (items || fields) luaH_resize(sandbox->L, table, items, fields);
  return table;
}

size_t rd_capacity(const Table *table) { return (size_t)luaH_realasize(table) + allocsizenode(table); }

static rd_Value *rd_export_node(lua_State *L, const Node *node, rd_Value *out) {
  TValue key;
  getnodekey(L, &key, node);
  *out++ = rd_export(&key);
  *out++ = rd_export(gval(node));
  return out;
}

/* Writes keys and values by turns to room for twice the capacity, in order if asked. Returns how many it wrote. */
size_t rd_entries(rd_Sandbox *sandbox, Table *table, int in_order, rd_Value *start) {
  lua_State *L = sandbox->L;
  rd_Value *out = start;
  for (unsigned i = 0, size = luaH_realasize(table); i < size; i++) {
    if (isempty(&table->array[i])) continue;
    *out++ = (rd_Value){RD_INT, .integer = i + 1};
    *out++ = rd_export(&table->array[i]);
  }
  if (in_order && sizenode(table) > RD_FEW_NODES) {
    TValue key;
    for (const Node *node = rd_node_above(L, table, NULL); node && out < start + 2 * rd_capacity(table); node = rd_node_above(L, table, &key)) {
      getnodekey(L, &key, node);
      out = rd_export_node(L, node, out);
    }
    return out - start;
  }

  rd_Rank ranks[RD_FEW_NODES];
  int count = 0;
  for (int i = 0; i < allocsizenode(table); i++) {
    if (isempty(gval(gnode(table, i)))) continue;
    if (!in_order) {
      out = rd_export_node(L, gnode(table, i), out);
      continue;
    }
    rd_Rank rank = rd_node_rank(L, gnode(table, i));
    int place = count++;
    for (rank.node = i; place > 0 && rd_compare_ranks(&rank, &ranks[place - 1]) < 0; place--) ranks[place] = ranks[place - 1];
    ranks[place] = rank;
  }
  for (int i = 0; i < count; i++) out = rd_export_node(L, gnode(table, ranks[i].node), out);
  return out - start;
}

/* Whether a table holds the very same keys and values as these, which go by turns, and no others. */
int rd_holds_only(rd_Sandbox *sandbox, Table *table, const rd_Value *entries, size_t count) {
  size_t filled = 0;
  for (unsigned i = 0, size = luaH_realasize(table); i < size; i++) filled += !isempty(&table->array[i]);
  for (int i = 0; i < allocsizenode(table); i++) filled += !isempty(gval(gnode(table, i)));
  if (filled != count) return 0;
  for (; count > 0; count--, entries += 2) {
    TValue key = rd_import(sandbox->L, entries[0]);
    if (ttislngstring(&key)) return 0; /* finding one may take long */
    rd_Value value = rd_export(luaH_get(table, &key));
    if (value.kind != entries[1].kind) return 0;
    if (value.kind >= RD_STR ? value.object != entries[1].object : value.kind >= RD_INT && value.bits != entries[1].bits) return 0;
  }
  return 1;
}

int rd_is_empty(rd_Sandbox *sandbox, Table *table) {
  TValue key = {{NULL}, LUA_VNIL}, value;
  return !rd_next(sandbox->L, table, &key, &value);
}

/* Replaces the key in `entry` with the next, and puts its value after it. Returns 0 if there is none. */
int rd_entry_after(rd_Sandbox *sandbox, Table *table, rd_Value *entry) {
  TValue key = rd_import(sandbox->L, entry[0]), value;
  if (!rd_next(sandbox->L, table, &key, &value)) return 0;
  entry[0] = rd_export(&key);
  entry[1] = rd_export(&value);
  return 1;
}

rd_Value rd_get(rd_Sandbox *sandbox, Table *table, rd_Value key) {
  TValue imported = rd_import(sandbox->L, key);
  return rd_export(luaH_get(table, &imported));
}

/* Does nothing for a key that is nil or NaN. */
void rd_set(rd_Sandbox *sandbox, Table *table, rd_Value key, rd_Value value) {
  lua_State *L = sandbox->L;
  TValue imported_key = rd_import(L, key), imported = rd_import(L, value);
  if (ttisnil(&imported_key) || (ttisfloat(&imported_key) && luai_numisnan(fltvalue(&imported_key)))) return;
  luaH_set(L, table, &imported_key, &imported);
  invalidateTMcache(table);
  luaC_barrierback(L, obj2gco(table), &imported);
}

Table *rd_metatable(const Table *table) { return table->metatable; }

void rd_set_metatable(rd_Sandbox *sandbox, Table *table, Table *metatable) {
  table->metatable = metatable;
  if (metatable) luaC_objbarrier(sandbox->L, table, metatable);
}

/* Closures and the cells that hold their upvalues. */

UpVal *rd_new_cell(rd_Sandbox *sandbox) {
  GCObject *object = luaC_newobj(sandbox->L, LUA_VUPVAL, sizeof(UpVal));
  UpVal *cell = gco2upv(object); /* with assertions on, it evaluates its argument twice */
  cell->v.p = &cell->u.value;
  setnilvalue(cell->v.p);
  return cell;
}

rd_Value rd_cell_value(const UpVal *cell) { return rd_export(cell->v.p); }

void rd_set_cell(rd_Sandbox *sandbox, UpVal *cell, rd_Value value) {
  TValue imported = rd_import(sandbox->L, value);
  setobj(sandbox->L, cell->v.p, &imported);
  luaC_barrier(sandbox->L, cell, &imported);
}

/* `cells` has one for each upvalue of the code. */
LClosure *rd_new_closure(rd_Sandbox *sandbox, Proto *code, UpVal *const *cells) {
  LClosure *closure = luaF_newLclosure(sandbox->L, code->sizeupvalues);
  closure->p = code;
  for (int i = 0; i < code->sizeupvalues; i++) closure->upvals[i] = cells[i];
  return closure;
}

Proto *rd_code(const LClosure *closure) { return closure->p; }

UpVal *const *rd_cells(const LClosure *closure, size_t *count) {
  *count = closure->nupvalues;
  return closure->upvals;
}

/* Code. */

typedef struct rd_Text { const char *bytes; size_t length; } rd_Text;

static const char *rd_read_once(lua_State *L, void *source, size_t *length) {
  rd_Text *text = source;
  (void)L;
  *length = text->length;
  text->length = 0;
  return text->bytes;
}

/* Returns code, or the message of an error. `mode` is "t" for text, and "b" for what luaU_dump wrote in this process. */
rd_Value rd_compile(rd_Sandbox *sandbox, const char *bytes, size_t length, const char *name, const char *mode) {
  lua_State *L = sandbox->L;
  rd_Text text = {bytes, length};
  ptrdiff_t handler = L->errfunc;
  l_uint32 depth = L->nCcalls;
  ZIO stream;
  luaZ_init(L, &stream, rd_read_once, &text);
  L->errfunc = 0;
  L->nCcalls -= getCcalls(L); /* whether code compiles must not depend on who asks */
  int status = luaD_protectedparser(L, &stream, name, mode);
  L->errfunc = handler;
  L->nCcalls = depth;
  const TValue *result = s2v(--L->top.p);
  return status == LUA_OK ? (rd_Value){RD_CODE, .object = clLvalue(result)->p} : rd_export(result);
}

void rd_dump(rd_Sandbox *sandbox, const Proto *code, lua_Writer writer, void *out) { luaU_dump(sandbox->L, code, writer, out, 0); }

/* `CodeInfo` in ffi.rs has the same layout. */
typedef struct rd_CodeInfo {
  Proto **children;
  size_t child_count, upvalue_count, constant_count;
  TString *chunk_name, *text;
  uint64_t number;
  int source, line;
  uint8_t parameters, has_varargs, registers;
} rd_CodeInfo;

rd_CodeInfo rd_code_info(const Proto *code) {
  const rd_Tag *tag = rd_tag(code);
  TString *text = tag->label == RD_LOADED ? tsvalue(&code->k[code->sizek - 1]) : NULL;
  return (rd_CodeInfo){code->p, code->sizep, code->sizeupvalues, code->sizek, code->source, text, tag->birth, (int)tag->label,
                       code->linedefined, code->numparams, code->is_vararg, code->maxstacksize};
}

/* Notes where code came from. The text given to `load` becomes a last, unused constant, and so lives just as long. */
void rd_stamp(rd_Sandbox *sandbox, Proto *code, int source, uint64_t number, TString *text) {
  lua_State *L = sandbox->L;
  *rd_tag(code) = (rd_Tag){.birth = number, .label = source};
  if (source != RD_LOADED) return;
  code->k = luaM_saferealloc_(L, code->k, code->sizek * sizeof(TValue), (code->sizek + 1) * sizeof(TValue));
  setsvalue(L, &code->k[code->sizek++], text);
  luaC_objbarrier(L, code, text);
}

/* Also gives what it is in the enclosing function: the number of a register, or of an upvalue. */
TString *rd_upvalue(const Proto *code, size_t i, int *is_register, size_t *number) {
  *is_register = code->upvalues[i].instack;
  *number = code->upvalues[i].idx;
  return code->upvalues[i].name;
}

rd_Value rd_constant(const Proto *code, size_t i) { return rd_export(&code->k[i]); }

static uint64_t rd_mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ hash >> 32;
}

/* Covers instructions, constants and the names of upvalues, but neither lines nor inner functions. */
uint32_t rd_code_hash(const Proto *code) {
  uint64_t hash = code->numparams;
  for (int i = 0; i < code->sizecode; i++) hash = rd_mix(hash, rd_as_lua_chose(code->code[i]));
  for (int i = 0; i < code->sizek; i++) {
    rd_Value constant = rd_export(&code->k[i]);
    hash = rd_mix(hash, constant.kind == RD_STR ? rd_digest(constant.object) : constant.kind < RD_INT ? constant.kind : constant.bits);
  }
  for (int i = 0; i < code->sizeupvalues; i++)
    if (code->upvalues[i].name) hash = rd_mix(hash, rd_digest(code->upvalues[i].name));
  return (uint32_t)hash;
}
