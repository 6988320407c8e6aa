/* What clang calls for setjmp and longjmp, which it makes of WebAssembly's exceptions. Rust's libc leaves them out. */
#include <setjmp.h>
#include <stdint.h>
#include <time.h>

typedef struct {
  void *frame;
  uint32_t label;
  struct { void *jump; int value; } thrown;
} Jump;
_Static_assert(sizeof(Jump) <= sizeof(jmp_buf), "a jmp_buf holds a Jump");

double rd_jumping_seconds;
static double jumped_at;

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

void __wasm_setjmp(Jump *jump, uint32_t label, void *frame) {
  jump->frame = frame;
  jump->label = label;
}

uint32_t __wasm_setjmp_test(Jump *jump, void *frame) {
  if (jump->frame != frame) return 0;
  rd_jumping_seconds += seconds() - jumped_at;
  return jump->label;
}

void __wasm_longjmp(Jump *jump, int value) {
  jumped_at = seconds();
  jump->thrown.jump = jump;
  jump->thrown.value = value ? value : 1;
  __builtin_wasm_throw(1, &jump->thrown);
}

/* The exception's tag, which clang 22 leaves to be defined. */
__asm__(".globl __c_longjmp\n.tagtype __c_longjmp i32\n__c_longjmp:\n");
