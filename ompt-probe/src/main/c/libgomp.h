/* GCC's runtime sends no events, so LLVM's is loaded under its name. The two read the same
 * variables differently. */
#pragma once

#include <stdbool.h>

/* If LLVM's runtime stands in for GCC's, has it place and rest threads as GCC's would, and returns
 * true. It must be called before the runtime reads its variables. */
bool libgomp_imitate(void);
