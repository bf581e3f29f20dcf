// Programs that work and wait in known ways: waits MODE. Each runs until it is killed.
// Build with -fopenmp for the mode "team", and with mpicc -DWITH_MPI for the mode "ranks".
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif
#ifdef _OPENMP
#include <omp.h>
#endif

static char from[1 << 20], to[1 << 20];

static void name(const char *thread) { prctl(PR_SET_NAME, thread); }

static void compute(long rounds) {
  for (volatile long i = 0; i != rounds; i++) {
  }
}

static void *yield(void *unused) {
  for (name("yields");;) sched_yield();
  return unused;
}

static void *copy(void *unused) {
  void *(*volatile call)(void *, const void *, size_t) = memcpy;
  for (name("copies");;) call(to, from, sizeof to);
  return unused;
}

static void *read_zeros(void *unused) {
  int zero = open("/dev/zero", O_RDONLY);
  for (name("reads"); read(zero, to, sizeof to) > 0;) {
  }
  return unused;
}

static void *brief(void *unused) {
  name("brief");
  struct timespec used = {0};
  while (used.tv_nsec < 100000000) {
    compute(100000);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  }
  return unused;
}

static pthread_mutex_t held = PTHREAD_MUTEX_INITIALIZER;

// Works a little, and then sleeps for good in the way that its name says.
static void *work_then_sleep(void *how) {
  brief(NULL);
  name(how);
  int ends[2];
  if (strcmp(how, "lock") == 0) pthread_mutex_lock(&held);
  if (strcmp(how, "timer") == 0) sleep(1000);
  if (strcmp(how, "pipe") == 0 && pipe(ends) == 0) (void)!read(ends[0], to, 1);
  if (strcmp(how, "network") == 0) {
    struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {0}};
    socklen_t size = sizeof address;
    int server = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(server, (void *)&address, size) || listen(server, 1) ||
        getsockname(server, (void *)&address, &size) || connect(client, (void *)&address, size))
      perror("socket");
    recv(client, to, 1, 0);
  }
  pause();
  return NULL;
}

static void start(void *(*body)(void *), void *argument) {
  pthread_t thread;
  pthread_create(&thread, NULL, body, argument);
  pthread_detach(thread);
}

int main(int argc, char **argv) {
  const char *mode = argc > 1 ? argv[1] : "";
  if (strcmp(mode, "yield") == 0) yield(NULL);
  if (strcmp(mode, "copy") == 0) copy(NULL);
  if (strcmp(mode, "read") == 0) read_zeros(NULL);
  if (strcmp(mode, "brief") == 0)
    for (;;) {
      if (fork() == 0) return brief(NULL) != NULL;
      wait(NULL);
    }
  if (strcmp(mode, "sleep") == 0) {
    pthread_mutex_lock(&held);
    char *ways[] = {"lock", "timer", "pipe", "network", "other"};
    for (int i = 0; i < 5; i++) start(work_then_sleep, ways[i]);
    pause();
  }
  if (strcmp(mode, "load") == 0) {
    // waits load LIBRARY MODE: works a little, loads itself as a library, and runs that in a child.
    brief(NULL);
    int (*library_main)(int, char **) = dlsym(dlopen(argv[2], RTLD_NOW), "main");
    if (fork() == 0) return library_main(argc - 2, argv + 2);
    wait(NULL);
  }
#ifdef _OPENMP
  if (strcmp(mode, "team") == 0) {
#pragma omp parallel num_threads(2)
    for (name(omp_get_thread_num() == 0 ? "works" : "waits");;) {
      if (omp_get_thread_num() == 0) compute(5000000);
#pragma omp barrier
    }
  }
#endif
#ifdef WITH_MPI
  if (strcmp(mode, "ranks") == 0) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    name(rank == 0 ? "works" : "waits");
    if (rank == 0) compute(-1);
    MPI_Barrier(MPI_COMM_WORLD);
  }
#endif
  return 2;
}
