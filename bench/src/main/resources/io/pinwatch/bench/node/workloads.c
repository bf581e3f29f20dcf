/* The programs that the benchmarks watch. Each lives until its standard input ends.
 *
 *   pool      One thread computes. Each line of input is a number of threads to grow to; those
 *             wake ten times a second, so that none can be skipped for never having run.
 *   churn     Each line of input is a number of threads to start every second, each for 50 ms.
 *   compute   A thread on each PU computes. Each line of input is a number of seconds, after which
 *             it prints the steps and the CPU time that they had for a second.
 *   switch    The same, but on each PU two threads pass a byte to and fro through pipes.
 */
#define _GNU_SOURCE
#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct lane {
  _Alignas(128) atomic_long steps;
  int there[2], back[2];
};

static struct lane lanes[CPU_SETSIZE];
static atomic_int starts_per_second;

static double seconds_on(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static double now(void) { return seconds_on(CLOCK_MONOTONIC); }

/* The process's clock lags by up to a tick for each running thread, and a thread's own does not. */
static double cpu_seconds(const pthread_t *threads, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) {
    clockid_t clock;
    pthread_getcpuclockid(threads[i], &clock);
    sum += seconds_on(clock);
  }
  return sum;
}

/* A PU of -1 leaves the thread free to move. */
static pthread_t start(void *(*work)(void *), void *argument, int pu) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, 256 << 10);
  if (pu >= 0) {
    cpu_set_t mask;
    CPU_ZERO(&mask);
    CPU_SET(pu, &mask);
    pthread_attr_setaffinity_np(&attributes, sizeof mask, &mask);
  }
  pthread_t thread;
  if (pthread_create(&thread, &attributes, work, argument)) errx(1, "cannot start a thread");
  pthread_attr_destroy(&attributes);
  return thread;
}

static void *compute(void *argument) {
  struct lane *lane = argument;
  for (unsigned long value = 3;; lane->steps++)
    for (int i = 0; i < 10000; i++) {
      value *= value;
      __asm__ volatile("" : "+r"(value));
    }
  return NULL;
}

static void *serve(void *argument) {
  struct lane *lane = argument;
  char byte = 0;
  while (write(lane->there[1], &byte, 1) == 1 && read(lane->back[0], &byte, 1) == 1) lane->steps++;
  return NULL;
}

static void *answer(void *argument) {
  struct lane *lane = argument;
  char byte;
  while (read(lane->there[0], &byte, 1) == 1 && write(lane->back[1], &byte, 1) == 1) continue;
  return NULL;
}

static void *poll_for_work(void *unused) {
  for (;;) usleep(100000);
  return unused;
}

static void *live_briefly(void *unused) {
  usleep(50000);
  return unused;
}

static void *keep_starting(void *unused) {
  for (double due = now();; usleep(1000))
    for (; due < now(); due += 1.0 / starts_per_second) start(live_briefly, NULL, -1);
  return unused;
}

static void pool(void) {
  start(compute, lanes, -1);
  for (int wanted, threads = 2; scanf("%d", &wanted) == 1;)
    for (; threads < wanted; threads++) start(poll_for_work, NULL, -1);
}

static void churn(void) {
  for (int rate; scanf("%d", &rate) == 1;)
    if (atomic_exchange(&starts_per_second, rate) == 0) start(keep_starting, NULL, -1);
}

static long steps(void) {
  long sum = 0;
  for (int pu = 0; pu < CPU_SETSIZE; pu++) sum += lanes[pu].steps;
  return sum;
}

static void race(int switching) {
  pthread_t threads[2 * CPU_SETSIZE];
  int count = 0;
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  for (int pu = 0; pu < CPU_SETSIZE; pu++) {
    if (!CPU_ISSET(pu, &allowed)) continue;
    if (switching) {
      if (pipe(lanes[pu].there) || pipe(lanes[pu].back)) err(1, "pipe");
      threads[count++] = start(answer, &lanes[pu], pu);
    }
    threads[count++] = start(switching ? serve : compute, &lanes[pu], pu);
  }
  for (int seconds; scanf("%d", &seconds) == 1; fflush(stdout)) {
    long before = steps();
    double used = cpu_seconds(threads, count), began = now();
    sleep(seconds);
    used = cpu_seconds(threads, count) - used;
    double wall = now() - began;
    printf("pace %.1f %.6f\n", (steps() - before) / wall, used / wall);
  }
}

int main(int count, char **words) {
  const char *name = count == 2 ? words[1] : "";
  if (!strcmp(name, "pool")) pool();
  else if (!strcmp(name, "churn")) churn();
  else if (!strcmp(name, "compute")) race(0);
  else if (!strcmp(name, "switch")) race(1);
  else errx(2, "usage: workloads pool|churn|compute|switch");
}
