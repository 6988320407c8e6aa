/* The limits on instructions, memory and time. A stop is sticky: once made, every instruction raises it again, so
 * neither pcall, a coroutine nor a __close method can outlast it. */
#if defined(_WIN32)
#include <windows.h>
#endif
#include <math.h>
#include <string.h>
#include <time.h>

#include "lua.h"
#include "sandbox.h"
#include "spares.inc"

#define HOOK_INSTRUCTIONS 1000
#define REVIEW_STEPS (HOOK_INSTRUCTIONS * RD_STEPS_PER_INSTRUCTION)
/* Reading the processor clock is a system call, so it is read only after this much wall time. */
#define CPU_READING_SECONDS 0.005

RD_THREAD_LOCAL rd_Sandbox *rd_running;
RD_THREAD_LOCAL lua_State *rd_catching;

#if defined(_WIN32)
static double wall_seconds(void) { return GetTickCount64() / 1e3; }

static double cpu_seconds(void) {
  FILETIME created, ended, kernel, user;
  GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user);
  double high = (double)kernel.dwHighDateTime + user.dwHighDateTime;
  return (high * 4294967296.0 + kernel.dwLowDateTime + user.dwLowDateTime) / 1e7;
}
#else
static double seconds_on(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

static double wall_seconds(void) { return seconds_on(CLOCK_MONOTONIC); }

#if defined(__wasi__)
/* A browser has no processor clock. A running script reads this one every few milliseconds, so a longer gap is time
 * in which it was held up, and counts for little. The rest counts at half, as the code is slower there. An error
 * is far slower, and is paid for in instructions, so its time is forgiven. */
static double cpu_seconds(void) {
  static const double LONGEST_GAP = 4 * CPU_READING_SECONDS;
  static double last, counted;
  double now = wall_seconds();
  counted += fmin(now - last - rd_jumping_seconds, LONGEST_GAP) / 2;
  last = now;
  rd_jumping_seconds = 0;
  return counted;
}
#else
static double cpu_seconds(void) { return seconds_on(CLOCK_THREAD_CPUTIME_ID); }
#endif
#endif

/* Only this thread's processor time counts, so a loaded or suspended machine stops nobody. */
void rd_look_at_clock(rd_Sandbox *sandbox) {
  double wall = wall_seconds();
  sandbox->toil = 0;
  if (sandbox->wall_mark < 0) sandbox->wall_mark = wall;
  if (wall - sandbox->wall_mark < CPU_READING_SECONDS) return;

  double cpu = cpu_seconds();
  if (sandbox->cpu_mark >= 0) sandbox->meter.seconds -= cpu - sandbox->cpu_mark;
  sandbox->wall_mark = wall;
  sandbox->cpu_mark = cpu;
  if (sandbox->meter.seconds < 0) rd_halt(sandbox, RD_CLOCK);
}

/* Forgives the running script the time since the clock was last read. */
void rd_restart_clock(void) {
  if (rd_running) rd_running->wall_mark = rd_running->cpu_mark = -1;
}

/* Garbage does not count against the limit. */
static int is_over_memory(rd_Sandbox *sandbox) {
  if (sandbox->used > sandbox->meter.memory && !sandbox->inspecting) lua_gc(sandbox->thread, LUA_GCCOLLECT);
  return sandbox->used > sandbox->meter.memory;
}

static void hook(lua_State *L, lua_Debug *frame) {
  rd_Sandbox *sandbox = rd_sandbox(L);
  (void)frame;
  if (!sandbox->meter.stop) {
    if (sandbox->refused || is_over_memory(sandbox)) rd_halt(sandbox, RD_MEMORY);
    sandbox->meter.fuel -= REVIEW_STEPS;
    sandbox->sampled_fuel -= REVIEW_STEPS;
    rd_sample(&sandbox->spent, L, REVIEW_STEPS);
    rd_review(sandbox);
  }
  if (sandbox->meter.stop) rd_unwind(L);
}

/* For a script that passed the memory limit in callbacks too short to meet a hook: waits for a line to blame. */
static void stop_in_script(lua_State *L, lua_Debug *frame) {
  rd_toil_or_stop(RD_REVIEW_TOIL / HOOK_INSTRUCTIONS);
  if (rd_is_blameless(frame->i_ci)) return;
  rd_halt(rd_sandbox(L), RD_MEMORY);
  rd_unwind(L);
}

/* Stops the script at its next instruction or payment. Safe anywhere, also inside the allocator. */
void rd_halt(rd_Sandbox *sandbox, int reason) {
  if (sandbox->meter.stop) return;
  sandbox->meter.stop = reason;
  sandbox->meter.traceback[0] = '\0';
  sandbox->next_review = INT64_MAX;
  lua_sethook(sandbox->thread, hook, LUA_MASKCOUNT | sandbox->mask, 1);
}

/* Puts an amount down to the function that is running. In a full tally, that takes the place of the least. */
void rd_sample(rd_Tally *tally, const lua_State *L, uint64_t amount) {
  const rd_Tag *code = rd_blamed_code(L);
  if (!code) return;
  rd_Spender *spender = tally->spenders, *end = spender + tally->count, *least = spender;
  for (; spender < end && memcmp(&spender->code, code, sizeof *code) != 0; spender++)
    if (spender->amount < least->amount) least = spender;
  if (spender == end) {
    if (tally->count == RD_MAX_SPENDERS) spender = least;
    else tally->count++;
    *spender = (rd_Spender){*code};
  }
  spender->amount += amount;
}

rd_Tally *rd_tally(rd_Sandbox *sandbox, int of_memory) { return of_memory ? &sandbox->allocated : &sandbox->spent; }

/* The hook samples instructions, and this what is paid besides, so that neither is taken for the other. */
void rd_review(rd_Sandbox *sandbox) {
  int64_t fuel = sandbox->meter.fuel;
  if (!sandbox->meter.stop && sandbox->sampled_fuel - fuel > REVIEW_STEPS) {
    rd_sample(&sandbox->spent, sandbox->thread, (uint64_t)(sandbox->sampled_fuel - fuel));
    sandbox->sampled_fuel = fuel;
  }
  if (fuel < 0) rd_halt(sandbox, RD_INSTRUCTIONS);
  if (sandbox->meter.stop) return;
  sandbox->next_review = sandbox->sampled_fuel > REVIEW_STEPS ? sandbox->sampled_fuel - REVIEW_STEPS : 0;
  rd_look_at_clock(sandbox);
}

/* Pays without raising an error, and says whether the script may go on. */
int rd_spend(int64_t steps) {
  rd_Sandbox *sandbox = rd_running;
  if (!sandbox) return 1;
  if (sandbox->meter.stop) return 0;
  if (!sandbox->inspecting && (sandbox->meter.fuel -= steps) < sandbox->next_review) rd_review(sandbox);
  return !sandbox->meter.stop;
}

void rd_toil_or_stop(size_t amount) {
  rd_toil(amount);
  if (rd_running) rd_unwind_if_stopped(rd_running);
}

/* Runs before every error unwinds the stack: the last moment at which a stop's place is known. */
void rd_before_throw(lua_State *L, int status) {
  rd_Sandbox *sandbox = rd_sandbox(L);
  if (!sandbox || sandbox != rd_running) return;
  if (sandbox->refused) rd_halt(sandbox, RD_MEMORY);
  if (sandbox->mask) rd_watch_throw(sandbox, L, status);
  if (!sandbox->meter.stop || sandbox->meter.traceback[0]) return;
  if (sandbox->refused) rd_sample(&sandbox->allocated, L, sandbox->refused);
  rd_trace(L, 0, &sandbox->meter);
}

void *rd_allocate(void *owner, void *block, size_t old_size, size_t size) {
  rd_Sandbox *sandbox = owner;
  rd_Tag *tag = block ? rd_tag(block) : NULL;
  if (!block) old_size = 0; /* Lua passes the kind of object here */
  if (size == 0) {
    if (!tag) return NULL;
    if (tag->birth == RD_INDEXED) free(tag->index);
    give_block(&sandbox->spares, tag, old_size);
    sandbox->used -= old_size;
    return NULL;
  }

  size_t others = sandbox->used - old_size;
  int too_much = size > old_size && !sandbox->inspecting && (others > sandbox->ceiling || size > sandbox->ceiling - others);
  tag = too_much ? NULL : resize_block(&sandbox->spares, tag, old_size, size);
  rd_toil(tag ? size : RD_REVIEW_TOIL);
  if (!tag) {
    sandbox->refused = size;
    return NULL;
  }
  if (sandbox->refused == size) sandbox->refused = 0; /* Lua collected, and asked again */
  sandbox->used = others + size;
  if (size > old_size && !sandbox->inspecting) sandbox->unsampled_bytes += size - old_size;
  if (!block) *tag = (rd_Tag){.birth = ++sandbox->births};
  return tag + 1;
}

/* Starts a run under limits, and returns the meter that the run will fill in. */
const rd_Meter *rd_begin(rd_Sandbox *sandbox, int64_t fuel, double seconds, size_t memory) {
  rd_Meter *meter = &sandbox->meter;
  meter->fuel = fuel;
  meter->seconds = seconds;
  meter->memory = memory;
  meter->stop = RD_RUNNING;
  meter->position[0] = meter->traceback[0] = '\0';
  sandbox->next_review = fuel > REVIEW_STEPS ? fuel - REVIEW_STEPS : 0;
  sandbox->wall_mark = sandbox->cpu_mark = -1;
  sandbox->toil = sandbox->refused = 0;
  sandbox->ceiling = 2 * memory; /* leaves room for garbage between hooks */
  int has_crept_over = is_over_memory(sandbox);
  sandbox->sampled_fuel = fuel;
  sandbox->outer = rd_running;
  rd_running = sandbox;
  lua_sethook(sandbox->L, has_crept_over ? stop_in_script : hook, LUA_MASKCOUNT | sandbox->mask, has_crept_over ? 1 : HOOK_INSTRUCTIONS);
  return meter;
}

void rd_end(rd_Sandbox *sandbox) {
  if (sandbox->refused || lua_gethook(sandbox->L) == stop_in_script) rd_halt(sandbox, RD_MEMORY);
  sandbox->meter.fuel -= (int64_t)rd_since_hook(sandbox->L) * RD_STEPS_PER_INSTRUCTION;
  lua_sethook(sandbox->L, NULL, 0, 0);
  rd_forget_failure(sandbox);
  sandbox->ceiling = SIZE_MAX / 2;
  rd_running = sandbox->outer;
}

/* For long work by Rust inside a run: the reason to give it up, if there is one. */
int rd_poll(rd_Sandbox *sandbox, size_t toil) {
  if (sandbox != rd_running) return RD_RUNNING;
  rd_toil(toil);
  if (sandbox->used > sandbox->ceiling) rd_halt(sandbox, RD_MEMORY);
  return sandbox->meter.stop;
}
