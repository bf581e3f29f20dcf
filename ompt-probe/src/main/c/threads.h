/* What each thread keeps to itself: the regions that it is in, and where its cells are. */
#pragma once

#include "table.h"

enum { MAX_DEPTH = 15 };

struct visit {
  struct cell *cell; /* NULL when the region is not counted */
  unsigned level;
};

struct thread {
  _Alignas(64) atomic_bool taken;
  unsigned depth; /* may exceed MAX_DEPTH; the deeper visits are not kept */
  struct visit visits[MAX_DEPTH];
  uint32_t first_cell[MAX_SITES]; /* index + 1 */
};

/* The calling thread's record, or NULL before thread_join. */
extern _Thread_local struct thread *self;

/* Sets `self`, unless every record is taken. */
void thread_join(void);

/* Frees the record for a later thread, which carries on in its cells. */
void thread_leave(void);

void thread_set_number(unsigned number);

/* The calling thread's cell, or NULL when the table has no room. */
struct cell *thread_cell(unsigned site, unsigned level, unsigned team);

void threads_forget(void);
