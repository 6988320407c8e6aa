/* What the parts of the sandbox share. Whatever can raise a Lua error is in C, so that none jumps over a Rust frame. */
#ifndef redoubt_sandbox_h
#define redoubt_sandbox_h

#include <stdint.h>
#include <stdlib.h>

#if defined(_MSC_VER)
#define RD_THREAD_LOCAL __declspec(thread)
#else
#define RD_THREAD_LOCAL _Thread_local
#endif

/* Work is paid for in steps, by amounts that depend on contents alone. Toil is work whose amount depends on how memory
 * happens to be laid out, roughly in bytes touched: it is not paid for, and only prompts a look at the clock. */
#define RD_STEPS_PER_INSTRUCTION 16
#define RD_BYTES_PER_STEP 8
#define RD_REVIEW_TOIL (1 << 20)

/* Why a script was stopped. The order is that of `Stop` in ffi.rs. */
enum { RD_RUNNING, RD_INSTRUCTIONS, RD_MEMORY, RD_CLOCK, RD_PANIC };

/* Where a function's code came from. The order is that of `Source` in ffi.rs. */
enum { RD_UNKNOWN, RD_PRELUDE, RD_FILE, RD_LOADED, RD_LIBRARY };

/* The functions that a coroutine can wait in. The order is that of `Kind` in ffi.rs. */
enum { RD_LUA, RD_YIELD, RD_PCALL, RD_XPCALL, RD_PAIRS, RD_KINDS_OF_CALL };

/* Precedes every block that Lua allocates. */
typedef struct rd_Tag {
  uint64_t birth; /* the order of allocation, or RD_INDEXED; of code, its number */
  union {
    uint64_t label;         /* of an object, what tostring shows; of a string, a digest; of code, its source */
    uint64_t scans;         /* of a table's nodes, how much they have been searched */
    struct rd_Index *index; /* or their sorted order */
    struct rd_Tag *next_spare;
  };
} rd_Tag;

#define RD_INDEXED UINT64_MAX /* marks a table's nodes whose tag owns an index */
#define rd_tag(block) ((rd_Tag *)(block) - 1)

/* The limits of one run, and how it went. `Meter` in ffi.rs has the same layout. */
typedef struct rd_Meter {
  int64_t fuel;       /* steps left */
  double seconds;     /* of processor time left */
  size_t memory;      /* bytes allowed */
  int stop;
  char position[128]; /* "file:line" of the stop or error, if a script was running */
  char traceback[2048];
} rd_Meter;

#define RD_MAX_SPENDERS 32

typedef struct rd_Spender {
  rd_Tag code;
  uint64_t amount;
} rd_Spender;

/* What functions have used, going by samples. `Tally` in ffi.rs has the same layout. */
typedef struct rd_Tally {
  size_t count;
  rd_Spender spenders[RD_MAX_SPENDERS];
} rd_Tally;

#define RD_MAX_BUILTINS 256

#define RD_GRADES 64

/* Freed blocks that are kept for use again: a list for each size. */
typedef struct rd_Spares {
  rd_Tag *first[RD_GRADES];
  size_t bytes;
} rd_Spares;

/* A spare bit of a thread's mask of hooks: each of its instructions is watched. */
#define RD_MASKWATCH (1 << 4)

typedef struct rd_Watch rd_Watch;
typedef struct rd_Journal rd_Journal;

/* rd_evaluate puts all of this back after an expression, but for the fields that it names. */
typedef struct rd_Sandbox {
  lua_State *L;
  lua_State *thread; /* the one that is running: L, or a coroutine */
  rd_Meter meter;
  rd_Meter failure; /* the place of the last coroutine to fail in this run, if its traceback is not empty */
  uint32_t tick;
  lua_CFunction waits[RD_KINDS_OF_CALL], wrapper;
  lua_KFunction finish_pcall;
  struct rd_Sandbox *outer; /* what rd_running was before this run */
  int64_t next_review;      /* the fuel at which to look at the limits again */
  size_t toil;
  double wall_mark, cpu_mark; /* the last readings of each clock in this run; negative before the first */
  size_t used, ceiling, refused;
  rd_Spares spares;
  int inspecting; /* while Rust holds pointers into the heap, nothing is collected, refused or paid for */
  unsigned char gcstp, gcstopem; /* how the collector stood before that */
  rd_Tally spent, allocated; /* steps in this tick; bytes ever */
  int64_t sampled_fuel;      /* what the fuel would be if nothing but instructions had been paid for since the last sample */
  uint64_t unsampled_bytes;
  rd_Watch *watch;     /* once it has been watched or looked into */
  int mask;            /* RD_MASKWATCH during a watched run */
  rd_Journal *journal; /* while an expression runs */
  uint64_t births, labels;
  uint64_t *random;
  void *pins;
  size_t pin_count;
  /* A C function without upvalues is not allocated, so its tag is here. */
  struct { lua_CFunction function; rd_Tag tag; } builtins[RD_MAX_BUILTINS];
  int builtin_count;
} rd_Sandbox;

/* The sandbox whose script this thread is running, if any. */
extern RD_THREAD_LOCAL rd_Sandbox *rd_running;

/* The state of this thread's innermost protected call. */
extern RD_THREAD_LOCAL lua_State *rd_catching;

/* limits.c */
void *rd_allocate(void *sandbox, void *block, size_t old_size, size_t size);
void rd_free_spares(rd_Spares *spares);
void rd_halt(rd_Sandbox *sandbox, int reason);
void rd_review(rd_Sandbox *sandbox);
void rd_sample(rd_Tally *tally, const lua_State *L, uint64_t amount);
int rd_spend(int64_t steps);
void rd_look_at_clock(rd_Sandbox *sandbox);
void rd_toil_or_stop(size_t amount);
void rd_before_throw(lua_State *L, int status);
const rd_Meter *rd_begin(rd_Sandbox *sandbox, int64_t fuel, double seconds, size_t memory);
void rd_end(rd_Sandbox *sandbox);

/* library.c */
int rd_finish_pairs(lua_State *L, int status, lua_KContext context);

/* trace.c */
void rd_trace(lua_State *L, int level, rd_Meter *into);
void rd_trace_error(lua_State *L, int level, rd_Meter *into);
int rd_call_site(lua_State *L, char *position, size_t room);
int rd_author_frame(lua_State *L, int level, lua_Debug *frame);

/* core.inc */
rd_Sandbox *rd_sandbox(lua_State *L);
void rd_unwind(lua_State *L);
int rd_since_hook(lua_State *L);
int rd_is_blameless(const void *call_info);
const rd_Tag *rd_blamed_code(const lua_State *L);
int rd_wanted_results(const void *call_info);
const void *rd_label(lua_State *L, int index);
int rd_enrol(lua_State *L);

/* order.inc */
int rd_step(lua_State *L);

/* coroutine.inc */
const char *rd_origin(lua_State *L);
const char *rd_last_words(lua_State *L);
int rd_is_passed_on(lua_State *L);
void rd_forget_failure(rd_Sandbox *sandbox);
lua_KFunction rd_continuation(lua_State *L);

/* watch.inc and look.inc */
void rd_watch_throw(rd_Sandbox *sandbox, lua_State *L, int status);
void rd_forget_thread(rd_Sandbox *sandbox, const lua_State *thread);
void rd_spare_coroutine(rd_Sandbox *sandbox, lua_State *thread);

static inline void rd_toil(size_t amount) {
  rd_Sandbox *sandbox = rd_running;
  if (sandbox && (sandbox->toil += amount) >= RD_REVIEW_TOIL) rd_look_at_clock(sandbox);
}

/* Work in another state, which a function in Rust has called into, runs on: a jump from there would cross Rust's frames. */
static inline void rd_unwind_if_stopped(rd_Sandbox *sandbox) {
  if (sandbox->meter.stop && (rd_catching == sandbox->L || rd_catching == sandbox->thread)) rd_unwind(rd_catching);
}

/* Pays, and unwinds the script if it has been stopped. Only for places where Lua may raise an error. */
static inline void rd_pay(int64_t steps) {
  rd_Sandbox *sandbox = rd_running;
  if (sandbox && (sandbox->meter.fuel -= steps) < sandbox->next_review) {
    rd_review(sandbox);
    rd_unwind_if_stopped(sandbox);
  }
}

#endif
