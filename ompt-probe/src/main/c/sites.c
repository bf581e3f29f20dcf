#include "sites.h"

#include <errno.h>
#include <string.h>

#include "symbols.h"

enum { MAX_PROBES = 64 };

static _Atomic uint64_t keys[MAX_SITES];

unsigned site_find(const void *return_address, unsigned level, bool *is_new) {
  uint64_t key = (uintptr_t)return_address ^ (uint64_t)(level + 1) << 58;
  unsigned home = key * 0x9E3779B97F4A7C15u >> 32;
  for (unsigned probe = 0; probe < MAX_PROBES; probe++) {
    unsigned site = (home + probe) % MAX_SITES;
    uint64_t found = LOAD(keys[site]);
    *is_new = !found && atomic_compare_exchange_strong(&keys[site], &found, key);
    if (*is_new || found == key) return site;
  }
  if (!LOAD(table->header.overflowed)) STORE(table->header.overflowed, 1);
  return NO_SITE;
}

void site_describe(unsigned index, const void *return_address, bool by_program) {
  int programs_errno = errno;
  struct site *site = &table->sites[index];
  site->invoked_by_program = by_program;
  symbols_name(site, (uintptr_t)return_address);
  atomic_store(&site->described, 1);
  errno = programs_errno;
}

void sites_forget(void) { memset(keys, 0, sizeof keys); }
