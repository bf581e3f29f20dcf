#include "libgomp.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static int is_stand_in(struct dl_phdr_info *module, size_t size, void *unused) {
  return strstr(module->dlpi_name, "/llvm-as-libgomp/") != NULL;
}

static void imitate_binding(void) {
  const char *binding = getenv("OMP_PROC_BIND");
  if (binding && strcasecmp(binding, "false") == 0) {
    unsetenv("OMP_PLACES"); /* LLVM would bind to them all the same */
    unsetenv("GOMP_CPU_AFFINITY");
  } else if (getenv("GOMP_CPU_AFFINITY") && !getenv("OMP_PLACES")) {
    unsetenv("OMP_PROC_BIND"); /* LLVM would ignore it, and print a warning */
  } else if (binding || getenv("OMP_PLACES")) {
    unsetenv("GOMP_CPU_AFFINITY");      /* LLVM would let it win over OMP_PLACES */
    setenv("OMP_PLACES", "threads", 0); /* LLVM would take cores */
    if (!binding || strcasecmp(binding, "true") == 0) {
      setenv("OMP_PROC_BIND", "close", 1); /* LLVM would spread */
    }
  }
}

bool libgomp_imitate(void) {
  if (!dl_iterate_phdr(is_stand_in, NULL)) return false;
  /* GCC's runtime ignores these. */
  unsetenv("KMP_AFFINITY");
  unsetenv("KMP_HW_SUBSET");
  imitate_binding();
  /* An idle thread spins for about 3 ms under GCC, and for 200 ms under LLVM. */
  if (!getenv("OMP_WAIT_POLICY")) setenv("KMP_BLOCKTIME", "3", 0);
  return true;
}
