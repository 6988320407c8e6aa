/* Makes the API's tables of named fields. All with the same fields have the same layout, so the first is kept as a
 * template in the registry, and the rest are copied from it without hashing a name. Uses Lua's private headers. */

void(lua_pushinteger)(lua_State *L, lua_Integer n);
void(lua_setfield)(lua_State *L, int table, const char *name);
void(lua_rawseti)(lua_State *L, int table, lua_Integer i);

/* `Plain` in fields.rs has the same layout. */
typedef struct rd_Field {
  enum { RD_ABSENT, RD_FLAG, RD_WHOLE, RD_REAL, RD_TEXT, RD_STACKED } kind;
  union { _Bool flag; lua_Integer integer; lua_Number number; struct { const char *bytes; size_t length; } text; int index; };
} rd_Field;

typedef struct rd_Fields {
  const char *names; /* end to end, each with a zero after it */
  const rd_Field *values;
  unsigned count;
  uint8_t class;
} rd_Fields;

static Table *rd_push_table(lua_State *L, unsigned fields) {
  Table *table = luaH_new(L);
  sethvalue2s(L, L->top.p, table);
  L->top.p++;
  if (fields) luaH_resize(L, table, 0, fields);
  return table;
}

/* Under each name that has a value, it holds that value's place. */
static Table *rd_template(lua_State *L, const rd_Fields *fields) {
  lua_Integer present = 0;
  unsigned size = 0;
  for (unsigned i = 0; i < fields->count; i++) {
    present = present << 1 | (fields->values[i].kind != RD_ABSENT);
    size += present & 1;
  }
  lua_Integer key = -1 - (present << 8 | fields->class);
  const TValue *known = luaH_getint(hvalue(&G(L)->l_registry), key);
  if (ttistable(known)) return hvalue(known);

  Table *template = rd_push_table(L, size);
  const char *name = fields->names;
  for (unsigned i = 0; i < fields->count; i++, name += strlen(name) + 1) {
    if (fields->values[i].kind == RD_ABSENT) continue;
    lua_pushinteger(L, i);
    lua_setfield(L, -2, name);
  }
  lua_rawseti(L, LUA_REGISTRYINDEX, key);
  return template;
}

static void rd_set_field(lua_State *L, Table *table, TValue *slot, const rd_Field *field) {
  switch (field->kind) {
    case RD_ABSENT: setempty(slot); break;
    case RD_FLAG: settt_(slot, field->flag ? LUA_VTRUE : LUA_VFALSE); break;
    case RD_WHOLE: setivalue(slot, field->integer); break;
    case RD_REAL: setfltvalue(slot, field->number); break;
    case RD_TEXT: setsvalue(L, slot, luaS_newlstr(L, field->text.bytes, field->text.length)); break;
    case RD_STACKED: setobj(L, slot, s2v(L->ci->func.p + field->index)); break;
  }
  luaC_barrierback(L, obj2gco(table), slot);
}

static void rd_make_fields(lua_State *L, void *data) {
  const rd_Fields *fields = data;
  const Table *template = rd_template(L, fields);
  unsigned size = allocsizenode(template);
  Table *table = rd_push_table(L, size);
  if (size) {
    memcpy(table->node, template->node, size * sizeof(Node));
    table->lastfree = table->node + (template->lastfree - template->node);
  }
  for (unsigned i = 0; i < size; i++) {
    TValue *slot = gval(gnode(table, i));
    if (ttisinteger(slot) && l_castS2U(ivalue(slot)) < fields->count) rd_set_field(L, table, slot, &fields->values[ivalue(slot)]);
  }
  if (G(L)->GCdebt > 0) rd_collect_some(L);
}

/* Pushes the table, and needs room for three values. Returns 0, with the stack to be put right, if memory ran out. */
int rd_push_fields(lua_State *L, uint8_t class, const char *names, const rd_Field *values, unsigned count) {
  rd_Fields fields = {names, values, count, class};
  return luaD_rawrunprotected(L, rd_make_fields, &fields) == LUA_OK;
}
