/* Times OpenMP parallel regions through OMPT.
 *
 * The runtime tells a worker that the closing barrier has ended only when the next region wakes
 * it. So threads count the time that they work, the primary thread counts the region's wall time,
 * and the reader takes the rest as synchronisation. No thread writes to another's cache line. */
#include <errno.h>
#include <omp-tools.h>
#include <pthread.h>
#include <time.h>

#include "libgomp.h"
#include "sites.h"
#include "threads.h"

/* What the primary thread tells its team, in the word that the runtime keeps for each region. */
union instance {
  uint64_t word;
  struct {
    uint64_t started : 48; /* the clock's low bits */
    uint64_t level : 4;
    uint64_t site : 11;
    uint64_t counted : 1;
  };
};

static const uint64_t STARTED_BITS = (1ull << 48) - 1;

/* A task's word. */
enum { WORKING, WAITING };

static int64_t clock_nanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static bool is_running(stopwatch *watch) { return LOAD(*watch) & 1; }

static void start(stopwatch *watch, int64_t now) {
  if (!is_running(watch)) STORE(*watch, LOAD(*watch) - 2 * now + 1);
}

static void stop(stopwatch *watch, int64_t now) {
  if (is_running(watch)) STORE(*watch, LOAD(*watch) + 2 * now - 1);
}

static struct visit *innermost(void) {
  struct thread *thread = self;
  return thread && thread->depth - 1 < MAX_DEPTH ? &thread->visits[thread->depth - 1] : NULL;
}

static void set_working(bool working) {
  struct visit *visit = innermost();
  struct cell *cell = visit ? visit->cell : NULL;
  if (!cell || is_running(&cell->work) == working) return;
  int64_t now = clock_nanos();
  (working ? start : stop)(&cell->work, now);
  STORE(cell->last_event, now);
}

static unsigned next_level(void) {
  struct visit *outer = innermost();
  if (outer) return outer->level < MAX_DEPTH ? outer->level + 1 : MAX_DEPTH;
  return self && self->depth ? MAX_DEPTH : 0;
}

static void on_parallel_begin(ompt_data_t *task, const ompt_frame_t *frame, ompt_data_t *parallel,
                              unsigned requested, int flags, const void *return_address) {
  union instance instance = {.level = next_level()};
  parallel->value = instance.word;
  if (instance.level == MAX_DEPTH || flags & ompt_parallel_league) return;
  int64_t now = clock_nanos();
  if (instance.level == 0 && table_follow_reader(now)) now = clock_nanos();
  bool is_new;
  unsigned site = site_find(return_address, instance.level, &is_new);
  if (site == NO_SITE) return;
  if (is_new) {
    site_describe(site, return_address, flags & ompt_parallel_invoker_program);
    now = clock_nanos();
  }
  if (LOAD(table->requested[site]) < requested) STORE(table->requested[site], requested);
  instance.started = now & STARTED_BITS;
  instance.site = site;
  instance.counted = true;
  parallel->value = instance.word;
}

static struct cell *push_visit(union instance instance, unsigned team, unsigned number) {
  if (!self) thread_join();
  struct thread *thread = self;
  if (!thread) return NULL;
  if (number != 0) thread->depth = 0; /* a worker comes from the pool, and is in nothing else */
  if (thread->depth++ >= MAX_DEPTH) return NULL;
  if (instance.level == 0) thread_set_number(number);
  struct cell *cell = instance.counted ? thread_cell(instance.site, instance.level, team) : NULL;
  thread->visits[thread->depth - 1] = (struct visit){cell, instance.level};
  return cell;
}

static void enter(union instance instance, unsigned team, unsigned number) {
  struct cell *cell = push_visit(instance, team, number);
  if (!cell) {
    if (instance.counted) STORE(table->incomplete[instance.site], 1);
    return;
  }
  int64_t now = clock_nanos();
  int64_t delay = (now - instance.started) & STARTED_BITS;
  if (number == 0) {
    start(&cell->wall, now - delay);
    STORE(cell->instances, LOAD(cell->instances) + 1);
  }
  STORE(cell->delay, LOAD(cell->delay) + delay);
  start(&cell->work, now);
  STORE(cell->last_event, now);
}

static void leave(void) {
  struct visit *visit = innermost();
  struct cell *cell = visit ? visit->cell : NULL;
  if (cell && (is_running(&cell->wall) || is_running(&cell->work))) {
    int64_t now = clock_nanos();
    stop(&cell->work, now);
    stop(&cell->wall, now);
    STORE(cell->last_event, now);
  }
  if (self && self->depth) self->depth--;
}

static void on_implicit_task(ompt_scope_endpoint_t endpoint, ompt_data_t *parallel,
                             ompt_data_t *task, unsigned team, unsigned number, int flags) {
  if (flags & ompt_task_initial) return;
  if (endpoint == ompt_scope_end) {
    leave();
    return;
  }
  task->value = WORKING;
  enter((union instance){.word = parallel->value}, team, number);
}

static void on_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *parallel,
                    ompt_data_t *task, const void *return_address) {
  bool waiting = endpoint == ompt_scope_begin;
  /* The end of the closing barrier comes without a region, whatever a runtime calls its kind. */
  if (!waiting && !parallel) return;
  if (task) task->value = waiting ? WAITING : WORKING;
  set_working(!waiting);
}

/* A thread that runs tasks at a barrier is working. */
static void on_task_schedule(ompt_data_t *prior, ompt_task_status_t status, ompt_data_t *next) {
  if (next) set_working(next->value != WAITING);
}

static void on_thread_end(ompt_data_t *thread) { thread_leave(); }

static void on_fork_in_child(void) {
  table_leave_parent();
  sites_forget();
  threads_forget();
}

static int initialize(ompt_function_lookup_t lookup, int device, ompt_data_t *tool) {
  ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
  if (!set) return 0;
  set(ompt_callback_thread_end, (ompt_callback_t)on_thread_end);
  /* With any of these missing the times would be wrong, so it is all or none. */
  return set(ompt_callback_parallel_begin, (ompt_callback_t)on_parallel_begin) == ompt_set_always &&
         set(ompt_callback_implicit_task, (ompt_callback_t)on_implicit_task) == ompt_set_always &&
         set(ompt_callback_sync_region_wait, (ompt_callback_t)on_wait) == ompt_set_always &&
         set(ompt_callback_task_schedule, (ompt_callback_t)on_task_schedule) == ompt_set_always &&
         pthread_atfork(NULL, NULL, on_fork_in_child) == 0;
}

static void finalize(ompt_data_t *tool) {}

/* Not in finalize: a program may shut the runtime down, and go on. */
__attribute__((destructor)) static void on_exit_of_process(void) {
  if (table) STORE(table->header.ended_at, clock_nanos());
}

__attribute__((visibility("default"))) ompt_start_tool_result_t *ompt_start_tool(
    unsigned version, const char *runtime) {
  static ompt_start_tool_result_t tool = {.initialize = initialize, .finalize = finalize};
  int programs_errno = errno;
  bool is_read = table_open(libgomp_imitate());
  errno = programs_errno;
  return is_read ? &tool : NULL;
}
