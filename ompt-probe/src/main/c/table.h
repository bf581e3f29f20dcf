/* The table that a process shares with Pinwatch. TableLayout.java mirrors this file. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TABLE_VERSION = 1, MAX_THREADS = 2048, MAX_SITES = 1024, MAX_CELLS = 65536 };

/* Nanoseconds of CLOCK_MONOTONIC in one word, so that a reader never sees half an update.
 * Stopped, it holds total * 2. Running, it holds (total - start) * 2 + 1. */
typedef _Atomic int64_t stopwatch;

struct header {
  uint32_t version;
  int32_t pid; /* in the process's own namespace, like the threads' ids */
  _Atomic uint32_t threads_used;
  _Atomic uint32_t cells_used;
  _Atomic int64_t ended_at;
  _Atomic uint32_t overflowed; /* some region found no free site */
  uint32_t replaces_libgomp;
  char reserved[32];
};

struct member {
  _Atomic int32_t tid;
  _Atomic int32_t number; /* in its outermost team; -1 if it was only ever in nested ones */
};

/* A parallel construct at one nesting level. */
struct site {
  _Atomic uint32_t described; /* set once the other fields are written */
  uint32_t invoked_by_program;
  uint64_t offset; /* of the return address, as the module's file numbers it */
  uint64_t code;   /* the offset to look up in the debug information */
  char symbol[488];
  char module[512];
};

/* What one thread did at one site in teams of one size. Only that thread writes it. */
struct cell {
  _Alignas(64) _Atomic uint32_t team; /* 0 until the cell is ready */
  uint16_t site;
  uint16_t thread;
  stopwatch work;        /* in the region, and not waiting */
  _Atomic int64_t delay; /* from the region's start to this thread's */
  _Atomic int64_t last_event;
  stopwatch wall; /* this and the next are kept by the team's primary thread alone */
  _Atomic int64_t instances;
  uint32_t level;
};

struct table {
  struct header header;
  _Atomic uint32_t requested[MAX_SITES]; /* the most threads that the site asked for */
  _Atomic uint8_t incomplete[MAX_SITES]; /* some thread of the site found no free cell */
  struct member members[MAX_THREADS];
  struct site sites[MAX_SITES];
  struct cell cells[MAX_CELLS];
};

_Static_assert(offsetof(struct table, members) == 5184, "TableLayout.MEMBERS");
_Static_assert(offsetof(struct table, sites) == 21568, "TableLayout.SITES");
_Static_assert(offsetof(struct table, cells) == 1070144, "TableLayout.CELLS");
_Static_assert(sizeof(struct table) == 5264448, "TableLayout.SIZE");

/* Its address never changes, so pointers into it outlive a fork and a change of reader. */
extern struct table *table;

/* Gets a table from the reader that listens beside this library. False if nobody does. */
bool table_open(bool replaces_libgomp);

/* Hands the counts to a new reader, if there is one. True when it took the time to look, which
 * it does once in a few seconds. */
bool table_follow_reader(int64_t now);

/* Gives the child of a fork an empty table of its own. */
void table_leave_parent(void);

#define LOAD(place) atomic_load_explicit(&(place), memory_order_relaxed)
#define STORE(place, value) atomic_store_explicit(&(place), value, memory_order_relaxed)
