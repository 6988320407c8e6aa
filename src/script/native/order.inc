/* `#` and `next`, as functions of a table's contents alone. Uses Lua's private headers. */

/* `#` steps over up to three nils, so that table.unpack{nil, "why"} works, but only so many times. */
#define RD_LONGEST_HOP 4
#define RD_MAX_HOPS 16
/* A table with no more nodes than this is searched without an index. */
#define RD_FEW_NODES 4
#define RD_SCANS_PER_SORT 8

static inline int rd_has(Table *table, lua_Unsigned base, lua_Unsigned step) {
  if (step > (lua_Unsigned)LUA_MAXINTEGER - base) return 0;
  lua_Unsigned i = base + step;
  return !isempty(i <= table->alimit ? &table->array[i - 1] : luaH_getint(table, (lua_Integer)i));
}

lua_Unsigned rd_length(Table *table) {
  lua_Unsigned border = 0, step;
  for (int hops = 0;; hops++) {
    for (step = 1; rd_has(table, border, step); step *= 2) border += step;
    while ((step /= 2) > 0)
      if (rd_has(table, border, step)) border += step;
    if (hops == RD_MAX_HOPS || (isdummy(table) && border >= luaH_realasize(table))) return border;
    for (step = RD_LONGEST_HOP; step > 1 && !rd_has(table, border, step);) step--;
    if (step == 1) return border;
    border += step;
  }
}

static Node *rd_scan_above(lua_State *L, Table *table, const TValue *key) {
  Node *least = NULL;
  rd_Rank floor, least_rank;
  if (key) floor = rd_rank(L, key);
  for (Node *node = gnode(table, 0); node < gnode(table, sizenode(table)); node++) {
    if (isempty(gval(node))) continue;
    rd_Rank rank = rd_node_rank(L, node);
    if ((key && rd_compare_ranks(&rank, &floor) <= 0) || (least && rd_compare_ranks(&rank, &least_rank) >= 0)) continue;
    least = node;
    least_rank = rank;
  }
  return least;
}

/* The filled node with the least key above `key`, or with the least of all if `key` is NULL. */
static Node *rd_node_above(lua_State *L, Table *table, const TValue *key) {
  if (isdummy(table)) return NULL;
  if (sizenode(table) <= RD_FEW_NODES) return rd_scan_above(L, table, key);

  /* Sorting pays only if the table is searched again and again. A walk suggests that more than a look at the first key. */
  rd_Tag *tag = rd_tag(table->node);
  rd_Index *index = tag->birth == RD_INDEXED ? tag->index : NULL;
  if (!index && (tag->scans += key ? RD_SCANS_PER_SORT / 2 : 1) > RD_SCANS_PER_SORT && (index = rd_build_index(L, table)))
    *tag = (rd_Tag){.birth = RD_INDEXED, .index = index};
  if (!index) {
    rd_toil((size_t)sizenode(table) * 32);
    return rd_scan_above(L, table, key);
  }

  return rd_index_above(L, table, index, key);
}

/* Replaces `key` with the least key above it, and gives its value. Returns 0 if there is none. */
static int rd_next(lua_State *L, Table *table, TValue *key, TValue *value) {
  lua_Integer whole;
  if (ttisfloat(key) && luaV_flttointeger(fltvalue(key), &whole, F2Ieq)) setivalue(key, whole);
  unsigned size = luaH_realasize(table);
  int in_array = ttisnil(key) || (ttisinteger(key) && l_castS2U(ivalue(key)) - 1 < size);
  if (in_array) {
    unsigned from = ttisnil(key) ? 0 : (unsigned)ivalue(key), i = from;
    while (i < size && isempty(&table->array[i])) i++;
    if (i > from) rd_toil(sizeof(TValue) * (i - from));
    if (i < size) {
      setivalue(key, i + 1);
      setobj(L, value, &table->array[i]);
      return 1;
    }
  }
  const Node *node = rd_node_above(L, table, in_array ? NULL : key);
  if (!node) return 0;
  getnodekey(L, key, node);
  setobj(L, value, gval(node));
  return 1;
}

/* lua_next for a stack that holds a table and a key. */
int rd_step(lua_State *L) {
  StkId top = L->top.p;
  if (!rd_next(L, hvalue(s2v(top - 2)), s2v(top - 1), s2v(top))) return 0;
  L->top.p++;
  return 1;
}
