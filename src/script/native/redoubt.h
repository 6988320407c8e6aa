/* Configures Lua so that a script's behaviour depends on the contents of its values alone, and all its work is paid for.
 *
 * lua.h includes this in every one of Lua's source files. Each defines <name>_c first, so a change can be made to one
 * file only. A state that rd_open did not make gets the same language and no limits. */
#if LUA_VERSION_RELEASE_NUM != 50409
#error "check every redirection in redoubt.h against the new Lua"
#endif

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include "sandbox.h"

/* Numbers: one library of maths on every system, one way to write and read them, and one NaN. */

#undef LUA_USE_C89 /* Windows has it, and with it another math.log and other costs */
int rd_format(char *out, size_t room, const char *conversion, ...);
int rd_write_float(char *out, size_t room, const char *conversion, double number);
double rd_read_float(const char *text, char **end);
#undef l_sprintf
#undef lua_str2number
#undef lua_strx2number
#undef lua_number2strx
#define l_sprintf rd_format
#define lua_str2number rd_read_float
#define lua_strx2number rd_read_float
#define lua_number2strx(L, out, room, conversion, n) ((void)L, rd_write_float(out, room, conversion, n))

double rd_pow(double, double);
#define luai_numpow(L, a, b) ((void)L, (b) == 2 ? (a) * (a) : rd_pow(a, b))
#undef lua_number2str
#define lua_number2str(s, size, n) ((n) != (n) ? snprintf(s, size, "nan") : rd_write_float(s, size, "%.14g", n))
#undef lua_pointer2str
#define lua_pointer2str(s, size, p) snprintf(s, size, "0x%llx", (unsigned long long)(uintptr_t)(p))

#if defined(lmathlib_c)
double rd_sin(double), rd_cos(double), rd_tan(double), rd_asin(double), rd_acos(double), rd_atan2(double, double);
double rd_exp(double), rd_log(double), rd_log2(double), rd_log10(double);
double rd_sinh(double), rd_cosh(double), rd_tanh(double);
#define sin rd_sin
#define cos rd_cos
#define tan rd_tan
#define asin rd_asin
#define acos rd_acos
#define atan2 rd_atan2
#define exp rd_exp
#define log rd_log
#define log2 rd_log2
#define log10 rd_log10
#define sinh rd_sinh
#define cosh rd_cosh
#define tanh rd_tanh
#define pow rd_pow
#endif

/* The core. */

/* Runaway recursion must reach this before the memory limit. */
#define RD_MAX_STACK 100000

#if defined(lvm_c) || defined(lapi_c)
#define luaH_getn rd_length                    /* #, rawlen and the table library */
#define luaC_checkfinalizer rd_check_finalizer /* no __gc on tables */
#define luaO_str2num rd_string_to_number
#define luaC_step rd_collect_some
#endif

#if defined(lvm_c)
#define strcoll rd_collate
#define luaS_eqlngstr rd_equal_strings
#define luaS_createlngstrobj rd_new_long_string
int rd_collate(const char *, const char *);
#include "ldebug.h"
int rd_before_instruction(lua_State *L, const Instruction *pc);
/* Counting in line, where Lua would call out for each instruction, takes most of the cost out of the hook. */
#define luaG_traceexec(L, pc)                                         \
  (luai_likely(L->hookcount > 1 && L->hookmask == LUA_MASKCOUNT)      \
       ? (L->hookcount--, ci->u.l.savedpc = (pc) + 1, 1)          \
       : rd_before_instruction(L, pc))
#if defined(__GNUC__)
/* Lua takes a hook to be rare, and moves the test of `trap` out of the way. Here there always is one. */
#undef l_unlikely
#define l_unlikely(x) __builtin_expect((x) != 0, sizeof #x == sizeof "trap")
#endif
#include "ltable.h"
/* Reading a field is the commonest instruction, and Lua's function for it is in another file. */
static inline const TValue *rd_field(Table *table, TString *key) {
  for (const Node *node = gnode(table, lmod(key->hash, sizenode(table)));; node += gnext(node)) {
    if (keyisshrstr(node) && keystrval(node) == key) return gval(node);
    if (!gnext(node)) return luaH_getshortstr(table, key);
  }
}
#define luaH_getshortstr rd_field
#endif

#if defined(ltable_c)
#define luaS_eqlngstr rd_equal_keys
#include "lstate.h"
void rd_index_key(lua_State *L, Table *table, Node *node);
/* Its one use is where a table `t` gains a key, which its sorted index must then gain too. */
#undef setnodekey
#define setnodekey(L, to, key)                                                                          \
  {                                                                                                     \
    (to)->u.key_val = (key)->value_;                                                                    \
    (to)->u.key_tt = (key)->tt_;                                                                        \
    if (G(L)->frealloc == rd_allocate && rd_tag(t->node)->birth == RD_INDEXED) rd_index_key(L, t, to); \
  }
#endif

#if defined(ldo_c)
#undef LUAI_MAXSTACK
#define LUAI_MAXSTACK RD_MAX_STACK /* only here: the registry's index is derived from it */
#if defined(LUA_USE_POSIX)
#define LUAI_THROW(L, c) (rd_before_throw(L, (c)->status), _longjmp((c)->b, 1))
#define RD_SETJMP _setjmp
#else
#define LUAI_THROW(L, c) (rd_before_throw(L, (c)->status), longjmp((c)->b, 1))
#define RD_SETJMP setjmp
#endif
#define LUAI_TRY(L, c, a)                    \
  {                                          \
    lua_State *volatile outer = rd_catching; \
    rd_catching = L;                         \
    if (RD_SETJMP((c)->b) == 0) { a }        \
    rd_catching = outer;                     \
  }
#define luai_jmpbuf jmp_buf
#include "lstate.h"
/* Its one use is for __call, where each link of a chain moves every argument above `func`. */
#define luaT_gettmbyobj(L, o, event) (rd_pay(L->top.p - func), (luaT_gettmbyobj)(L, o, event))
#endif

#if defined(lfunc_c)
#define luaT_gettmbyobj rd_metamethod /* its uses are for __close */
#endif

#if defined(lgc_c)
#define luaE_freethread rd_free_thread
#undef strchr
#define strchr(s, c) ((const char *)0) /* its one use is to read __mode */
#include "ldo.h"
/* If the collector resized a stack that is near its limit, it would change how that stack overflows. */
#define luaD_shrinkstack(L) luaE_shrinkCI(L)
#define luaD_checkminstack(L) (L->top.p - L->stack.p < RD_MAX_STACK - 1000 && (luaD_checkminstack)(L))
#endif

#if defined(lcode_c) || defined(lparser_c)
/* Long lists of jumps or labels take quadratic time. Compiled code is cached, so only the clock may stop that. */
#define while(condition) while (rd_toil_or_stop(256), (condition))
#endif

#if defined(lparser_c)
#define luaK_codeABCk rd_emit /* a goto closes what it leaves */
#endif

/* The libraries. */

#if defined(lcorolib_c)
#define lua_newthread rd_create_coroutine
#define lua_resume rd_resume_coroutine
#define lua_closethread rd_close_coroutine
#define lua_checkstack rd_make_room
#endif

#if defined(lauxlib_c)
#define lua_getstack rd_author_frame /* errors blame the script, not the prelude */
#endif

#if defined(lauxlib_c) || defined(lstrlib_c)
#define lua_topointer rd_label /* tostring and %p */
#define lua_pushlstring rd_push_string
#endif

#if defined(lbaselib_c)
#define lua_tolstring rd_to_string
#define lua_rawset rd_set_raw /* a debugger sees each write */
#define lua_setmetatable rd_give_metatable
#endif

#if defined(lstrlib_c)
#undef LUAI_UACINT
#define LUAI_UACINT lua_Integer
#define long int64_t /* for string.pack, since Windows has half as much */
#define luaL_checknumber rd_check_number
#define luaL_checklstring rd_check_string
#undef memchr
#undef memcmp
#define memchr rd_find_byte
#define memcmp(a, b, size) (rd_pay((size) / RD_BYTES_PER_STEP), (memcmp)(a, b, size))
void *rd_find_byte(const void *, int, size_t);
#endif

#if defined(lstrlib_c) || defined(lutf8lib_c)
/* Every loop of the pattern matcher, of rep, format, pack and utf8 passes through one of these two. */
#define while(condition) while (rd_pay(1), (condition))
#define switch(value) switch (rd_pay(1), (value))
#endif

#if defined(ltablib_c)
#define lua_geti rd_get_item            /* move, insert, concat and sort pay for each item */
#define lua_seti rd_set_item           /* and a debugger sees each write */
#define l_randomizePivot() 0x9e3779b9u /* not from the clock */
#endif

#if defined(__wasi__)
#include "words.h"
#endif

/* `lua-src` does not publish Lua's private headers, so our code that needs them is compiled inside one of its files. */
#if defined(ldump_c)
#include "lcode.h"
#include "ldebug.h"
#include "ldo.h"
#include "lfunc.h"
#include "lgc.h"
#include "lstate.h"
#include "lstring.h"
#include "ltable.h"
#include "lundump.h"
#include "lvm.h"

#include "core.inc"
#include "rank.inc"
#include "index.inc"
#include "order.inc"
#include "heap.inc"
#include "fields.inc"
#include "coroutine.inc"
#include "thread.inc"
#include "watch.inc"
#include "look.inc"
#endif
