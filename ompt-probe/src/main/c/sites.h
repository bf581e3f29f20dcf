/* Numbers the parallel constructs of the process. */
#pragma once

#include "table.h"

enum { NO_SITE = MAX_SITES };

/* The site's index, or NO_SITE when the table has no room. `is_new` is set for one caller, who
 * must then call site_describe. */
unsigned site_find(const void *return_address, unsigned level, bool *is_new);

void site_describe(unsigned site, const void *return_address, bool by_program);

void sites_forget(void);
