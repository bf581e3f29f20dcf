/* Names code from inside the process, because the collector may not open a job's files. */
#pragma once

#include "table.h"

/* Fills in the site's module, offset and symbol, as far as they can be found. */
void symbols_name(struct site *site, uintptr_t return_address);
