#include "symbols.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "x86.h"

/* There whenever the program is C++. */
extern char *__cxa_demangle(const char *, char *, size_t *, int *)
    __attribute__((weak, visibility("default")));

struct search {
  uintptr_t address;
  uintptr_t bias;
  struct code segment; /* empty if it cannot be read */
  const char *path;
};

struct image {
  const char *bytes;
  size_t size;
};

/* A function in the module's file. Its name is NULL if there is none. */
struct function {
  const char *name;
  uint64_t offset, size;
};

/* Not dladdr: it waits for a lock that the loader holds while a library's constructor runs. */
static int match_module(struct dl_phdr_info *module, size_t size, void *data) {
  struct search *search = data;
  for (int i = 0; i < module->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
    size_t within = search->address - module->dlpi_addr - segment->p_vaddr;
    if (segment->p_type == PT_LOAD && within < segment->p_memsz) {
      uintptr_t start = search->address - within;
      if (segment->p_flags & PF_R) search->segment = (struct code){start, start + segment->p_memsz};
      search->bias = module->dlpi_addr;
      search->path = *module->dlpi_name ? module->dlpi_name : "/proc/self/exe";
      return 1;
    }
  }
  return 0;
}

static const void *part(struct image image, size_t offset, size_t size) {
  return offset <= image.size && size <= image.size - offset ? image.bytes + offset : NULL;
}

static struct function function_in(struct image image, const ElfW(Shdr) *list,
                                   const ElfW(Shdr) *strings, uint64_t offset) {
  const ElfW(Sym) *symbols = part(image, list->sh_offset, list->sh_size);
  const char *names = part(image, strings->sh_offset, strings->sh_size);
  bool is_whole = symbols && names && strings->sh_size && !names[strings->sh_size - 1];
  for (size_t i = 0; is_whole && i < list->sh_size / sizeof *symbols; i++) {
    if (ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC && symbols[i].st_name < strings->sh_size &&
        offset - symbols[i].st_value < symbols[i].st_size) {
      return (struct function){names + symbols[i].st_name, symbols[i].st_value, symbols[i].st_size};
    }
  }
  return (struct function){0};
}

static struct function function_at(struct image image, uint64_t offset) {
  struct function found = {0};
  const ElfW(Ehdr) *elf = part(image, 0, sizeof *elf);
  if (!elf || memcmp(elf->e_ident, ELFMAG, SELFMAG) != 0) return found;
  const ElfW(Shdr) *sections = part(image, elf->e_shoff, elf->e_shnum * sizeof *sections);
  for (int i = 0; sections && !found.name && i < elf->e_shnum; i++) {
    bool lists_symbols = sections[i].sh_type == SHT_SYMTAB || sections[i].sh_type == SHT_DYNSYM;
    if (lists_symbols && sections[i].sh_link < elf->e_shnum) {
      found = function_in(image, &sections[i], &sections[sections[i].sh_link], offset);
    }
  }
  return found;
}

static struct function function_starting_at(struct image image, const struct search *module,
                                            uintptr_t address) {
  struct function found = address ? function_at(image, address - module->bias) : (struct function){0};
  return found.offset == address - module->bias ? found : (struct function){0};
}

static void copy_symbol(struct site *site, const char *name) {
  bool mangled = __cxa_demangle && strncmp(name, "_Z", 2) == 0;
  char *readable = mangled ? __cxa_demangle(name, NULL, NULL, NULL) : NULL;
  snprintf(site->symbol, sizeof site->symbol, "%s", readable ? readable : name);
  free(readable);
}

/* Empty unless all of it can be read. */
static struct code code_of(struct function function, const struct search *module) {
  struct code code = {module->bias + function.offset, module->bias + function.offset + function.size};
  bool is_readable = code.start >= module->segment.start && code.start <= code.end &&
                     code.end <= module->segment.end;
  return is_readable ? code : (struct code){0};
}

/* GCC gives the call to the runtime no line of its own. It moves the region's body to a function
 * NAME._omp_fn.N, which has the right line and is the call's first argument. */
static struct function body_passed_at(struct image image, const struct search *module,
                                      struct code caller, uintptr_t at) {
  struct function body =
      function_starting_at(image, module, x86_first_argument(module->segment, caller, at));
  return body.name && strstr(body.name, "._omp_fn.") ? body : (struct function){0};
}

/* None if the function can end with either of two regions. */
static struct function last_body_of(struct image image, const struct search *module,
                                    struct code function) {
  struct function last = {0};
  for (uintptr_t at = function.start; (at = x86_next_tail_call(function, at + 1));) {
    struct function body = body_passed_at(image, module, function, at);
    if (body.name && last.name && body.offset != last.offset) return (struct function){0};
    if (body.name) last = body;
  }
  return last;
}

/* A function that ends with a region jumps to the runtime, which then sees its caller's return
 * address. The call there goes to that function, and not to the runtime. */
static const char *find_function(struct site *site, struct image image, const struct search *module) {
  struct function function =
      function_starting_at(image, module, x86_callee(module->segment, module->address));
  struct function body;
  if (function.name && strncmp(function.name, "GOMP_", 5) && strncmp(function.name, "__kmp", 5)) {
    site->code = function.offset;
    body = last_body_of(image, module, code_of(function, module));
  } else {
    function = function_at(image, site->code);
    body = body_passed_at(image, module, code_of(function, module), module->address - 5);
  }
  if (!body.name) return function.name;
  site->code = body.offset;
  return body.name;
}

static void read_symbol(struct site *site, const struct search *found) {
  int file = open(found->path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  struct stat status;
  void *bytes = fstat(file, &status) == 0
                    ? mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                    : MAP_FAILED;
  close(file);
  if (bytes == MAP_FAILED) return;
  struct image image = {bytes, status.st_size};
  const char *name = find_function(site, image, found);
  if (name) copy_symbol(site, name);
  munmap(bytes, status.st_size);
}

void symbols_name(struct site *site, uintptr_t return_address) {
  struct search search = {.address = return_address};
  dl_iterate_phdr(match_module, &search);
  site->offset = return_address - search.bias;
  site->code = site->offset - 1; /* in the call, which may be the last of its function */
  if (!search.path) return;
  char *resolved = realpath(search.path, NULL);
  const char *path = resolved ? resolved : search.path;
  size_t length = strlen(path);
  /* Of a path that is too long, the end names the module. */
  strcpy(site->module, length < sizeof site->module ? path : path + length - sizeof site->module + 1);
  free(resolved);
  read_symbol(site, &search);
}
