/* OpenMP workloads whose regions are known: workloads NAME [NUMBER]. Work is a sleep, which lasts
 * as long on a busy machine as on an idle one. */
#define _GNU_SOURCE
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORKLOAD __attribute__((noinline)) static void

static void work(int millis) { usleep(millis * 1000); }

/* Tells the test that it is here, and waits for its go-ahead. */
static void meet_test(void) {
  puts("here");
  fflush(stdout);
  if (getchar() == EOF) exit(1);
}

WORKLOAD lopsided(int rounds) {
  for (int round = 0; round < rounds; round++) {
#pragma omp parallel num_threads(2)
    work(omp_get_thread_num() == 0 ? 100 : 20);
  }
}

WORKLOAD level(int rounds) {
  for (int round = 0; round < rounds; round++) {
#pragma omp parallel num_threads(2)
    work(50);
  }
}

static void mixed(int rounds) {
  lopsided(rounds);
  level(rounds);
  work(rounds * 50);
}

/* Both threads work as long in all, but never at the same time. */
WORKLOAD turns(int rounds) {
#pragma omp parallel num_threads(2)
  for (int round = 0; round < rounds; round++) {
    if (round % 2 == omp_get_thread_num()) work(50);
#pragma omp barrier
  }
}

WORKLOAD tasks(int count) {
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskgroup
  for (int task = 0; task < count; task++) {
#pragma omp task
    work(10);
  }
}

WORKLOAD nested(int rounds) {
  omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
  lopsided(rounds);
}

WORKLOAD deep(int levels) {
#pragma omp parallel num_threads(2)
  if (levels > 1) deep(levels - 1);
}

WORKLOAD empty(int rounds) {
  for (int round = 0; round < rounds; round++) {
#pragma omp parallel num_threads(2)
    __asm__ volatile("");
  }
}

static void *lead_team(void *unused) {
  empty(1);
  return NULL;
}

static void churn(int threads) {
  for (int i = 0; i < threads; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, lead_team, NULL);
    pthread_join(thread, NULL);
  }
}

#ifdef __clang__ /* GCC takes seconds over it */
#define FOUR(code) code code code code
WORKLOAD many(int unused) {
  FOUR(FOUR(FOUR(FOUR(FOUR(_Pragma("omp parallel num_threads(2)") __asm__ volatile("");)))))
  empty(1);
}
#endif

static void forks(int rounds) {
  empty(rounds);
  if (fork() == 0) {
    level(1);
    empty(2);
    exit(0);
  }
  wait(NULL);
  empty(rounds);
}

WORKLOAD killed(int millis) {
  empty(3);
#pragma omp parallel num_threads(2)
  {
    work(millis);
#pragma omp barrier
    raise(SIGKILL);
  }
}

WORKLOAD stays(int millis) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    work(millis);
    meet_test();
  }
}

static void outlasts(int rounds) {
  empty(rounds);
  meet_test();
  empty(rounds);
}

WORKLOAD masks(int threads) {
#pragma omp parallel for ordered schedule(static, 1) num_threads(threads)
  for (int thread = 0; thread < threads; thread++) {
#pragma omp ordered
    {
      cpu_set_t mask;
      sched_getaffinity(0, sizeof mask, &mask);
      for (int pu = 0; pu < CPU_SETSIZE; pu++) {
        if (CPU_ISSET(pu, &mask)) printf("%d ", pu);
      }
      puts("");
    }
  }
}

int main(int argc, char **argv) {
  int number = argc > 2 ? atoi(argv[2]) : 0;
#define OFFER(name) \
  if (argc > 1 && strcmp(argv[1], #name) == 0) return name(number), 0;
  OFFER(mixed) OFFER(lopsided) OFFER(turns) OFFER(tasks) OFFER(nested) OFFER(deep) OFFER(empty)
  OFFER(churn) OFFER(forks) OFFER(killed) OFFER(stays) OFFER(outlasts) OFFER(masks)
#ifdef __clang__
  OFFER(many)
#endif
  return 2;
}
