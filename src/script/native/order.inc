/* `#` and `next`, as functions of a table's contents alone. Uses Lua's private headers. */

/* `#` steps over up to three nils, so that table.unpack{nil, "why"} works, but only so many times. */
#define RD_LONGEST_HOP 4
#define RD_MAX_HOPS 16
/* Strings that agree this far are ordered by digest, which bounds the cost of comparing them. */
#define RD_COMPARED_BYTES 256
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

/* A key's place: 1, 2, 3..., other integers, floats, strings, false, true, then objects by birth. */
typedef struct rd_Rank {
  enum { RD_POSITIVE, RD_INTEGER, RD_FLOAT, RD_STRING, RD_BOOLEAN, RD_OBJECT } kind;
  unsigned node;
  uint64_t number;
  const TString *string;
} rd_Rank;

static rd_Rank rd_rank(lua_State *L, const TValue *key) {
  const uint64_t sign = UINT64_C(1) << 63;
  rd_Rank rank = {RD_OBJECT, 0, 0, NULL};
  if (ttisstring(key)) {
    rank.kind = RD_STRING;
    rank.string = tsvalue(key);
    size_t length = tsslen(rank.string);
    for (size_t i = 0; i < 8 && i < length; i++) rank.number |= (uint64_t)(unsigned char)getstr(rank.string)[i] << (56 - 8 * i);
  } else if (ttisinteger(key)) {
    rank.kind = ivalue(key) > 0 ? RD_POSITIVE : RD_INTEGER;
    rank.number = (uint64_t)ivalue(key) ^ sign;
  } else if (ttisfloat(key)) {
    rank.kind = RD_FLOAT;
    memcpy(&rank.number, &val_(key).n, sizeof rank.number);
    rank.number = rank.number & sign ? ~rank.number : rank.number | sign;
  } else if (ttisboolean(key)) {
    rank.kind = RD_BOOLEAN;
    rank.number = ttistrue(key);
  } else {
    const rd_Tag *tag = rd_tag_of(rd_sandbox(L), key);
    rank.number = tag ? tag->birth : 0;
  }
  return rank;
}

static rd_Rank rd_node_rank(lua_State *L, const Node *node) {
  TValue key;
  getnodekey(L, &key, node);
  return rd_rank(L, &key);
}

static int rd_compare_strings(const TString *a, const TString *b) {
  size_t a_length = tsslen(a), b_length = tsslen(b), common = a_length < b_length ? a_length : b_length;
  int order = memcmp(getstr(a), getstr(b), common < RD_COMPARED_BYTES ? common : RD_COMPARED_BYTES);
  if (order) return order;
  if (common > RD_COMPARED_BYTES) {
    if (rd_digest(a) != rd_digest(b)) return rd_digest(a) < rd_digest(b) ? -1 : 1;
    rd_toil(common);
    if ((order = memcmp(getstr(a), getstr(b), common))) return order;
  }
  return (a_length > b_length) - (a_length < b_length);
}

static int rd_compare_ranks(const void *left, const void *right) {
  const rd_Rank *a = left, *b = right;
  if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
  if (a->number != b->number) return a->number < b->number ? -1 : 1;
  return a->string == b->string ? 0 : rd_compare_strings(a->string, b->string);
}

/* A table's nodes in the order of their keys. It is only a cache, dropped when the table gains a key. An emptied node
 * that the index leaves out or skips has its key killed, as the collector would, so that it cannot be refilled unseen. */
typedef struct rd_Index {
  unsigned count;
  unsigned first;  /* every node before this one is dead */
  unsigned cursor; /* the last one returned */
  unsigned nodes[];
} rd_Index;

static rd_Index *rd_build_index(lua_State *L, Table *table) {
  unsigned size = sizenode(table), count = 0;
  rd_Rank *ranks = malloc(size * sizeof *ranks);
  if (!ranks) return NULL;
  for (unsigned i = 0; i < size; i++) {
    Node *node = gnode(table, i);
    if (!isempty(gval(node))) {
      ranks[count] = rd_node_rank(L, node);
      ranks[count++].node = i;
    } else if (!keyisnil(node)) {
      setdeadkey(node);
    }
  }
  qsort(ranks, count, sizeof *ranks, rd_compare_ranks);
  rd_toil((size_t)size * 256);

  rd_Index *index = malloc(sizeof *index + count * sizeof index->nodes[0]);
  if (index) {
    index->count = count;
    index->first = index->cursor = 0;
    for (unsigned i = 0; i < count; i++) index->nodes[i] = ranks[i].node;
  }
  free(ranks);
  return index;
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

/* The place in the index from which all keys are above `key`. */
static unsigned rd_place_above(lua_State *L, Table *table, const rd_Index *index, const TValue *key) {
  rd_Rank floor = rd_rank(L, key);
  unsigned low = index->first, high = index->count;
  while (low < high) {
    unsigned middle = low + (high - low) / 2, live = middle;
    while (live < high && keyisdead(gnode(table, index->nodes[live]))) live++;
    rd_toil(16 * (size_t)(live - middle));
    rd_Rank rank;
    if (live < high && (rank = rd_node_rank(L, gnode(table, index->nodes[live])), rd_compare_ranks(&rank, &floor) <= 0))
      low = live + 1;
    else
      high = middle;
  }
  return low;
}

static int rd_is_at_cursor(Table *table, const rd_Index *index, const TValue *key) {
  if (index->cursor >= index->count) return 0;
  const Node *node = gnode(table, index->nodes[index->cursor]);
  if (keytt(node) != rawtt(key)) return 0;
  return iscollectable(key) ? gckey(node) == gcvalue(key) : ttisinteger(key) && keyival(node) == ivalue(key);
}

/* The filled node with the least key above `key`, or with the least of all if `key` is NULL. */
static Node *rd_node_above(lua_State *L, Table *table, const TValue *key) {
  if (isdummy(table)) return NULL;
  if (sizenode(table) <= RD_FEW_NODES) return rd_scan_above(L, table, key);

  /* Sorting pays only if the keys stay the same for a while. A walk suggests that more than a look at the first key. */
  rd_Tag *tag = rd_tag(table->node);
  rd_Index *index = tag->birth == RD_INDEXED ? tag->index : NULL;
  if (!index && (tag->scans += key ? RD_SCANS_PER_SORT / 2 : 1) > RD_SCANS_PER_SORT && (index = rd_build_index(L, table)))
    *tag = (rd_Tag){.birth = RD_INDEXED, .index = index};
  if (!index) {
    rd_toil((size_t)sizenode(table) * 32);
    return rd_scan_above(L, table, key);
  }

  unsigned from = !key ? index->first : rd_is_at_cursor(table, index, key) ? index->cursor + 1 : rd_place_above(L, table, index, key);
  unsigned place = from;
  for (; place < index->count && isempty(gval(gnode(table, index->nodes[place]))); place++)
    if (!key) setdeadkey(gnode(table, index->nodes[place]));
  if (place > from) rd_toil(16 * (size_t)(place - from));
  if (!key) index->first = place;
  index->cursor = place;
  return place < index->count ? gnode(table, index->nodes[place]) : NULL;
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
