/* The reader makes the table and sends its descriptor, so it never opens anything of the job's,
 * and it keeps the counts of a process that is killed. */
#include "table.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static const int64_t LOOK_EVERY_NANOS = 5000000000;
static const struct timeval PATIENCE = {.tv_sec = 2};

struct table *table;

static struct sockaddr_un address = {.sun_family = AF_UNIX};
static struct header blank;
static struct timespec reader_started;
static _Atomic int64_t next_look;

static bool find_address(void) {
  Dl_info self;
  const char *slash = dladdr(&address, &self) ? strrchr(self.dli_fname, '/') : NULL;
  if (!slash) return false;
  int length = snprintf(address.sun_path, sizeof address.sun_path, "%.*s/probe.sock",
                        (int)(slash - self.dli_fname), self.dli_fname);
  return length < (int)sizeof address.sun_path;
}

static int receive_descriptor(int connection) {
  char byte;
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
  struct iovec data = {&byte, 1};
  struct msghdr message = {
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
  if (TEMP_FAILURE_RETRY(recvmsg(connection, &message, MSG_CMSG_CLOEXEC)) != 1) return -1;
  struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
  int file = -1;
  if (rights && rights->cmsg_type == SCM_RIGHTS) memcpy(&file, CMSG_DATA(rights), sizeof file);
  return file;
}

static int ask_for_file(void) {
  int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connection < 0) return -1;
  /* A reader that has stopped must not stop the job. */
  setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &PATIENCE, sizeof PATIENCE);
  setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &PATIENCE, sizeof PATIENCE);
  bool connected = connect(connection, (struct sockaddr *)&address, sizeof address) == 0;
  int file = connected ? receive_descriptor(connection) : -1;
  close(connection);
  return file;
}

static bool map(int flags, int file) {
  void *mapped = mmap(table, sizeof *table, PROT_READ | PROT_WRITE,
                      flags | (table ? MAP_FIXED : 0), file, 0);
  if (mapped == MAP_FAILED) return false;
  if (!table) table = mapped;
  return true;
}

static bool start_empty(void) {
  if (!map(MAP_PRIVATE | MAP_ANONYMOUS, -1)) return false;
  blank.pid = getpid();
  memcpy(&table->header, &blank, sizeof blank);
  return true;
}

static bool copy_to(int file) {
  struct stat status;
  if (fstat(file, &status) != 0 || status.st_size != sizeof *table) return false;
  /* Through a mapping, because a write would count against the job's limit on file sizes. */
  void *copy = mmap(NULL, sizeof *table, PROT_WRITE, MAP_SHARED, file, 0);
  if (copy == MAP_FAILED) return false;
  size_t cells = LOAD(table->header.cells_used);
  size_t used = offsetof(struct table, cells) + cells * sizeof(struct cell);
  memcpy(copy, table, cells && cells <= MAX_CELLS ? used : sizeof(struct header));
  munmap(copy, sizeof *table);
  return true;
}

/* Each reader is asked once. Its socket's time tells it from the one before. */
static bool share_with_new_reader(void) {
  struct stat status;
  if (stat(address.sun_path, &status) != 0) return false;
  if (memcmp(&status.st_mtim, &reader_started, sizeof reader_started) == 0) return false;
  reader_started = status.st_mtim;
  int file = ask_for_file();
  if (file < 0) return false;
  bool shared = copy_to(file) && map(MAP_SHARED, file);
  close(file);
  return shared;
}

bool table_open(bool replaces_libgomp) {
  blank.version = TABLE_VERSION;
  blank.replaces_libgomp = replaces_libgomp;
  if (!find_address() || !start_empty()) return false;
  if (share_with_new_reader()) return true;
  munmap(table, sizeof *table);
  table = NULL;
  return false;
}

bool table_follow_reader(int64_t now) {
  int64_t due = LOAD(next_look);
  if (now < due || !atomic_compare_exchange_strong(&next_look, &due, now + LOOK_EVERY_NANOS)) {
    return false;
  }
  int programs_errno = errno;
  share_with_new_reader();
  errno = programs_errno;
  return true;
}

void table_leave_parent(void) {
  start_empty();
  reader_started = (struct timespec){0};
  STORE(next_look, 0);
}
