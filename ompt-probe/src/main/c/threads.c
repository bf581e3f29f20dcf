#include "threads.h"

#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

_Thread_local struct thread *self;

static struct thread threads[MAX_THREADS];
static _Atomic uint32_t threads_used;
/* Chains a thread's cells of one site. It is not in the table, which another process can write. */
static uint32_t next_cell[MAX_CELLS];
static _Atomic uint32_t cells_used;

static void raise_to(_Atomic uint32_t *count, uint32_t least) {
  uint32_t seen = LOAD(*count);
  while (seen < least && !atomic_compare_exchange_weak(count, &seen, least)) continue;
}

void thread_join(void) {
  for (unsigned i = 0; i < MAX_THREADS; i++) {
    if (LOAD(threads[i].taken) || atomic_exchange(&threads[i].taken, true)) continue;
    self = &threads[i];
    self->depth = 0;
    STORE(table->members[i].number, -1);
    STORE(table->members[i].tid, syscall(SYS_gettid));
    raise_to(&threads_used, i + 1);
    raise_to(&table->header.threads_used, i + 1);
    return;
  }
}

void thread_leave(void) {
  if (self) atomic_store(&self->taken, false);
  self = NULL;
}

void thread_set_number(unsigned number) {
  struct member *member = &table->members[self - threads];
  if (LOAD(member->number) != (int32_t)number) STORE(member->number, number);
}

static struct cell *add_cell(unsigned site, unsigned level, unsigned team) {
  if (LOAD(cells_used) >= MAX_CELLS) return NULL;
  uint32_t index = atomic_fetch_add(&cells_used, 1);
  if (index >= MAX_CELLS) return NULL;
  struct cell *cell = &table->cells[index];
  cell->site = site;
  cell->level = level;
  cell->thread = self - threads;
  atomic_store(&cell->team, team);
  raise_to(&table->header.cells_used, index + 1);
  next_cell[index] = self->first_cell[site];
  self->first_cell[site] = index + 1;
  return cell;
}

struct cell *thread_cell(unsigned site, unsigned level, unsigned team) {
  for (uint32_t link = self->first_cell[site]; link; link = next_cell[link - 1]) {
    if (LOAD(table->cells[link - 1].team) == team) return &table->cells[link - 1];
  }
  return add_cell(site, level, team);
}

void threads_forget(void) {
  memset(threads, 0, LOAD(threads_used) * sizeof *threads);
  STORE(threads_used, 0);
  STORE(cells_used, 0);
  self = NULL;
}
