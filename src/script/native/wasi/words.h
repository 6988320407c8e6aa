/* WebAssembly's sizes and addresses have 32 bits. This keeps a script from telling. redoubt.h includes it last. */

#undef LUAL_BUFFERSIZE
#define LUAL_BUFFERSIZE 1024

/* A label does not fit in an address, so rd_label gives the address of one. */
extern uint64_t rd_wide_label;
#undef lua_pointer2str
#define lua_pointer2str(s, size, p) ((void)(p), snprintf(s, size, "0x%llx", (unsigned long long)rd_wide_label))

#if defined(lstrlib_c)
/* No string is this long, so a position or a length beyond it can be brought in to here. */
static inline int64_t rd_near(int64_t far) { return far > INT32_MAX ? INT32_MAX : far; }

/* Lua's headers put each name in brackets, so these take only its calls. The lines are those of lstrlib.c. */
enum { RD_SUB_START = 103, RD_PACK_T = 1501, RD_PACK_S = 1507, RD_UNPACK_LENGTH = 1802 };
#define luaL_optinteger(L, index, otherwise) rd_near((luaL_optinteger)(L, index, otherwise))
#define luaL_checkinteger(L, index) \
  (__LINE__ == RD_SUB_START ? rd_near((luaL_checkinteger)(L, index)) : (luaL_checkinteger)(L, index))
#define sizeof(type) (__LINE__ == RD_PACK_T || __LINE__ == RD_PACK_S ? 8 : sizeof(type))

/* The definition of unpackint, whose first argument begins `lua_State`, is left as it is, in brackets. */
static inline int64_t rd_unpacked(int is_length, int64_t n) { return is_length && n >> 31 ? INT32_MAX : n; }
#define unpackint(first, ...) RD_UNPACK_##first, __VA_ARGS__))
#define RD_UNPACK_lua_State (rd_unpack(lua_State
#define RD_UNPACK_L rd_unpacked(__LINE__ == RD_UNPACK_LENGTH, rd_unpack(L
#endif
