/* Debian's wasi-libc has no such header. clang turns these two into calls of jump.c. */
#pragma once

typedef void *jmp_buf[4];
int setjmp(jmp_buf) __attribute__((returns_twice));
_Noreturn void longjmp(jmp_buf, int);
extern double rd_jumping_seconds; /* spent between a longjmp and its setjmp */
#define _setjmp setjmp
#define _longjmp longjmp
