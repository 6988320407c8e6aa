/* The order of keys, which depends on their contents alone. Uses Lua's private headers. */

/* Strings that agree this far are ordered by digest, which bounds the cost of comparing them. */
#define RD_COMPARED_BYTES 256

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
