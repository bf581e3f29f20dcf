/* Reads the calls that GCC and clang emit on x86-64. Elsewhere each function finds nothing. */
#pragma once

#include <stdint.h>

/* Readable machine code, from start up to end. */
struct code {
  uintptr_t start, end;
};

/* Where the call before a return address goes, if it is a direct one; else 0. */
uintptr_t x86_callee(struct code segment, uintptr_t return_address);

/* The address in the segment that a function passes first to its call or jump at `at`; else 0. */
uintptr_t x86_first_argument(struct code segment, struct code function, uintptr_t at);

/* The next jump out of a function, at `from` or later; else 0. */
uintptr_t x86_next_tail_call(struct code function, uintptr_t from);
