/* A table's nodes in the order of their keys. Uses Lua's private headers.
 *
 * It is only a cache, which goes when the table is resized. It is a treap with a branch for each node, so that a key can
 * come or go in logarithmic time. Lua says nothing when it empties a node, and may then free the key. So an empty node
 * is never compared: whoever meets one takes it out and kills its key, as the collector would, so that it cannot be
 * refilled unseen. */

#define RD_NONE UINT_MAX
#define RD_OUTSIDE (UINT_MAX - 1) /* the parent of a node that is not in the tree */
#define RD_TOIL_PER_BRANCH 64

typedef struct rd_Index {
  unsigned root;
  unsigned cursor; /* the last one returned */
  struct { unsigned parent, child[2]; } branches[];
} rd_Index;

static unsigned rd_priority(unsigned node) {
  node = (node ^ node >> 16) * 0x7feb352du;
  node = (node ^ node >> 15) * 0x846ca68bu;
  return node ^ node >> 16;
}

/* Where a node of the tree hangs from. */
static unsigned *rd_hook_of(rd_Index *index, unsigned node) {
  unsigned parent = index->branches[node].parent;
  return parent == RD_NONE ? &index->root : &index->branches[parent].child[index->branches[parent].child[1] == node];
}

/* Rotates a node above its parent. */
static void rd_raise(rd_Index *index, unsigned node) {
  unsigned parent = index->branches[node].parent;
  int side = index->branches[parent].child[1] == node;
  unsigned inner = index->branches[node].child[!side];
  *rd_hook_of(index, parent) = node;
  index->branches[node].parent = index->branches[parent].parent;
  index->branches[node].child[!side] = parent;
  index->branches[parent].parent = node;
  index->branches[parent].child[side] = inner;
  if (inner != RD_NONE) index->branches[inner].parent = parent;
}

/* Adds a node where `parent` has no child. */
static void rd_attach(rd_Index *index, unsigned node, unsigned parent, int side) {
  index->branches[node].parent = parent;
  index->branches[node].child[0] = index->branches[node].child[1] = RD_NONE;
  *(parent == RD_NONE ? &index->root : &index->branches[parent].child[side]) = node;
  while ((parent = index->branches[node].parent) != RD_NONE && rd_priority(node) > rd_priority(parent)) rd_raise(index, node);
}

static void rd_detach(rd_Index *index, unsigned node) {
  unsigned *child = index->branches[node].child;
  while (child[0] != RD_NONE && child[1] != RD_NONE) {
    rd_raise(index, child[rd_priority(child[1]) > rd_priority(child[0])]);
    rd_toil(RD_TOIL_PER_BRANCH);
  }
  unsigned heir = child[child[0] == RD_NONE];
  *rd_hook_of(index, node) = heir;
  if (heir != RD_NONE) index->branches[heir].parent = index->branches[node].parent;
  index->branches[node].parent = RD_OUTSIDE;
  if (index->cursor == node) index->cursor = RD_NONE;
}

/* Takes a node out if it is empty, and says whether it was. */
static int rd_prune(Table *table, rd_Index *index, unsigned node) {
  if (!isempty(gval(gnode(table, node)))) return 0;
  rd_detach(index, node);
  setdeadkey(gnode(table, node));
  return 1;
}

/* The filled node with the least key above `floor`, or the least of all if that is NULL. It also gives the place where
 * a node of that rank would be attached. */
static unsigned rd_descend(lua_State *L, Table *table, rd_Index *index, const rd_Rank *floor, unsigned *parent, int *side) {
  unsigned above = RD_NONE, *hook = &index->root;
  *parent = RD_NONE;
  *side = 0;
  while (*hook != RD_NONE) {
    rd_toil(RD_TOIL_PER_BRANCH);
    if (rd_prune(table, index, *hook)) continue;
    *parent = *hook;
    rd_Rank rank;
    *side = floor && (rank = rd_node_rank(L, gnode(table, *parent)), rd_compare_ranks(&rank, floor) <= 0);
    if (!*side) above = *parent;
    hook = &index->branches[*parent].child[*side];
  }
  return above;
}

static unsigned rd_successor(const rd_Index *index, unsigned node) {
  unsigned next = index->branches[node].child[1];
  if (next == RD_NONE) {
    while ((next = index->branches[node].parent) != RD_NONE && index->branches[next].child[1] == node) node = next;
    return next;
  }
  while (index->branches[next].child[0] != RD_NONE) next = index->branches[next].child[0];
  return next;
}

static rd_Index *rd_build_index(lua_State *L, Table *table) {
  unsigned size = sizenode(table), count = 0;
  rd_Rank *ranks = malloc(size * sizeof *ranks);
  rd_Index *index = ranks ? malloc(sizeof *index + size * sizeof index->branches[0]) : NULL;
  if (index) {
    index->root = index->cursor = RD_NONE;
    for (unsigned i = 0; i < size; i++) {
      Node *node = gnode(table, i);
      index->branches[i].parent = RD_OUTSIDE;
      if (!isempty(gval(node))) {
        ranks[count] = rd_node_rank(L, node);
        ranks[count++].node = i;
      } else if (!keyisnil(node)) {
        setdeadkey(node);
      }
    }
    qsort(ranks, count, sizeof *ranks, rd_compare_ranks);
    for (unsigned i = 0; i < count; i++) rd_attach(index, ranks[i].node, i ? ranks[i - 1].node : RD_NONE, 1);
    rd_toil((size_t)size * 256);
  }
  free(ranks);
  return index;
}

static void rd_insert(lua_State *L, Table *table, rd_Index *index, unsigned node) {
  rd_Rank rank = rd_node_rank(L, gnode(table, node));
  unsigned parent;
  int side;
  rd_descend(L, table, index, &rank, &parent, &side);
  rd_attach(index, node, parent, side);
}

/* Lua has just given `node` a new key, and is about to fill it. What it held may have moved to the last free node. */
void rd_index_key(lua_State *L, Table *table, Node *node) {
  rd_Index *index = rd_tag(table->node)->index;
  unsigned place = (unsigned)(node - table->node), spare = (unsigned)(table->lastfree - table->node);
  if (index->branches[place].parent != RD_OUTSIDE) rd_detach(index, place);
  if (spare < (unsigned)sizenode(table) && index->branches[spare].parent == RD_OUTSIDE && !isempty(gval(table->lastfree)))
    rd_insert(L, table, index, spare);
  rd_insert(L, table, index, place);
}

static int rd_is_at_cursor(Table *table, const rd_Index *index, const TValue *key) {
  if (index->cursor == RD_NONE) return 0;
  const Node *node = gnode(table, index->cursor);
  if (keytt(node) != rawtt(key)) return 0;
  return iscollectable(key) ? gckey(node) == gcvalue(key) : ttisinteger(key) && keyival(node) == ivalue(key);
}

/* The filled node with the least key above `key`, or with the least of all if `key` is NULL. */
static Node *rd_index_above(lua_State *L, Table *table, rd_Index *index, const TValue *key) {
  unsigned above, parent;
  int side;
  if (key && rd_is_at_cursor(table, index, key)) {
    do above = rd_successor(index, index->cursor);
    while (above != RD_NONE && rd_prune(table, index, above));
  } else {
    rd_Rank floor;
    if (key) floor = rd_rank(L, key);
    above = rd_descend(L, table, index, key ? &floor : NULL, &parent, &side);
  }
  index->cursor = above;
  return above == RD_NONE ? NULL : gnode(table, above);
}
