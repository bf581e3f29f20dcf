/* Threads that say where they ran.
 *
 *   witness FIRST_PU SECOND_PU
 *
 * One thread spends a quarter of its time on the first PU and the rest on the second. Meanwhile,
 * forty others live for 15 ms each. Every thread prints: tid, CPU seconds, seconds on the first
 * PU, migrations. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int pus[2];

static double cpu_seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static double work_on(int pu, double seconds) {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  CPU_SET(pu, &mask);
  sched_setaffinity(0, sizeof mask, &mask);
  double from = cpu_seconds();
  while (cpu_seconds() < from + seconds) continue;
  return cpu_seconds() - from;
}

static void *testify(double on_first) {
  char text[4096] = "";
  FILE *sched = fopen("/proc/thread-self/sched", "r");
  if (!sched || !fread(text, 1, sizeof text - 1, sched)) exit(1);
  fclose(sched);
  long migrations = atol(strchr(strstr(text, "se.nr_migrations"), ':') + 1);
  printf("witness %d %f %f %ld\n", gettid(), cpu_seconds(), on_first, migrations);
  return NULL;
}

static void *commute(void *unused) {
  (void)unused;
  double on_first = 0;
  for (int trip = 0; trip < 30; trip++) {
    on_first += work_on(pus[0], 0.01);
    work_on(pus[1], 0.03);
  }
  return testify(on_first);
}

static void *visit(void *unused) {
  (void)unused;
  return testify(work_on(pus[0], 0.015));
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  pus[0] = atoi(argv[1]);
  pus[1] = atoi(argv[2]);
  work_on(pus[0], 0);
  pthread_t commuter, visitor;
  pthread_create(&commuter, NULL, commute, NULL);
  for (int i = 0; i < 40; i++) {
    pthread_create(&visitor, NULL, visit, NULL);
    pthread_join(visitor, NULL);
  }
  pthread_join(commuter, NULL);
}
