/* Code cannot be decoded backwards, so these match byte patterns. Callers check what they find
 * against the symbol table. */
#include "x86.h"

#include <stdbool.h>
#include <string.h>

#ifdef __x86_64__
static const bool IS_X86 = true;
#else
static const bool IS_X86 = false;
#endif

enum { RDI = 7, CALL = 0xE8, JUMP = 0xE9, LEA = 0x8D, MOVE = 0x89, MOVE_CONSTANT = 0xB8 };

static bool holds(struct code code, uintptr_t address) {
  return address >= code.start && address < code.end;
}

static intptr_t operand(const unsigned char *bytes) {
  int32_t value;
  memcpy(&value, bytes, sizeof value);
  return value;
}

uintptr_t x86_callee(struct code segment, uintptr_t return_address) {
  const unsigned char *call = (const unsigned char *)return_address - 5;
  bool is_direct = IS_X86 && holds(segment, (uintptr_t)call) && call[0] == CALL;
  return is_direct ? return_address + operand(call + 1) : 0;
}

uintptr_t x86_first_argument(struct code segment, struct code function, uintptr_t at) {
  unsigned wanted = RDI;
  for (uintptr_t from = at - 3; IS_X86 && holds(function, from); from--) {
    const unsigned char *op = (const unsigned char *)from;
    bool is_wide = (op[0] & 0xFB) == 0x48;
    unsigned named = (op[0] & 4) << 1 | (op[2] >> 3 & 7);
    uintptr_t loaded = 0;
    if (is_wide && op[1] == LEA && (op[2] & 0xC7) == 5 && named == wanted && from + 7 <= at) {
      loaded = from + 7 + operand(op + 3);
    } else if (wanted == RDI && op[0] == MOVE_CONSTANT + RDI && from + 5 <= at) {
      loaded = operand(op + 1);
    } else if (wanted == RDI && is_wide && op[1] == MOVE && (op[2] & 0xC7) == 0xC0 + RDI) {
      wanted = named; /* as when the address was loaded before a loop */
    }
    if (holds(segment, loaded)) return loaded;
  }
  return 0;
}

uintptr_t x86_next_tail_call(struct code function, uintptr_t from) {
  for (; IS_X86 && from + 5 <= function.end; from++) {
    const unsigned char *op = (const unsigned char *)from;
    bool through_table = op[0] == 0xFF && op[1] == 0x25;
    if (through_table || (op[0] == JUMP && !holds(function, from + 5 + operand(op + 1)))) return from;
  }
  return 0;
}
