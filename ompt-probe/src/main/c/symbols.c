#include "symbols.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* There whenever the program is C++. */
extern char *__cxa_demangle(const char *, char *, size_t *, int *)
    __attribute__((weak, visibility("default")));

struct search {
  uintptr_t address;
  uintptr_t bias;
  uintptr_t callee; /* 0 if unknown */
  const char *path;
};

struct image {
  const char *bytes;
  size_t size;
};

/* Where the call before a return address goes, if it is a direct one. */
static uintptr_t callee_of(uintptr_t return_address, size_t readable_before) {
#ifdef __x86_64__
  const unsigned char *call = (const unsigned char *)return_address - 5;
  int32_t distance;
  if (readable_before >= 5 && call[0] == 0xE8) {
    memcpy(&distance, call + 1, sizeof distance);
    return return_address + distance;
  }
#endif
  return 0;
}

/* Not dladdr: it waits for a lock that the loader holds while a library's constructor runs. */
static int match_module(struct dl_phdr_info *module, size_t size, void *data) {
  struct search *search = data;
  for (int i = 0; i < module->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
    size_t within = search->address - module->dlpi_addr - segment->p_vaddr;
    if (segment->p_type == PT_LOAD && within < segment->p_memsz) {
      search->callee = callee_of(search->address, segment->p_flags & PF_R ? within : 0);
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

static const char *function_in(struct image image, const ElfW(Shdr) *list,
                               const ElfW(Shdr) *strings, uint64_t offset, bool at_start) {
  const ElfW(Sym) *symbols = part(image, list->sh_offset, list->sh_size);
  const char *names = part(image, strings->sh_offset, strings->sh_size);
  if (!symbols || !names || !strings->sh_size || names[strings->sh_size - 1]) return NULL;
  for (size_t i = 0; i < list->sh_size / sizeof *symbols; i++) {
    if (ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC && symbols[i].st_name < strings->sh_size &&
        offset - symbols[i].st_value < symbols[i].st_size &&
        (!at_start || offset == symbols[i].st_value)) {
      return names + symbols[i].st_name;
    }
  }
  return NULL;
}

static const char *function_at(struct image image, uint64_t offset, bool at_start) {
  const ElfW(Ehdr) *elf = part(image, 0, sizeof *elf);
  if (!elf || memcmp(elf->e_ident, ELFMAG, SELFMAG) != 0) return NULL;
  const ElfW(Shdr) *sections = part(image, elf->e_shoff, elf->e_shnum * sizeof *sections);
  const char *name = NULL;
  for (int i = 0; sections && !name && i < elf->e_shnum; i++) {
    bool lists_symbols = sections[i].sh_type == SHT_SYMTAB || sections[i].sh_type == SHT_DYNSYM;
    if (lists_symbols && sections[i].sh_link < elf->e_shnum) {
      name = function_in(image, &sections[i], &sections[sections[i].sh_link], offset, at_start);
    }
  }
  return name;
}

static void copy_symbol(struct site *site, const char *name) {
  bool mangled = __cxa_demangle && strncmp(name, "_Z", 2) == 0;
  char *readable = mangled ? __cxa_demangle(name, NULL, NULL, NULL) : NULL;
  snprintf(site->symbol, sizeof site->symbol, "%s", readable ? readable : name);
  free(readable);
}

/* A function that ends with a region jumps to the runtime, which then sees its caller's return
 * address. The call there goes to that function, and not to the runtime. */
static const char *find_function(struct site *site, struct image image, uint64_t callee) {
  const char *name = function_at(image, callee, true);
  if (name && strncmp(name, "GOMP_", 5) != 0 && strncmp(name, "__kmp", 5) != 0) {
    site->code = callee;
    return name;
  }
  return function_at(image, site->code, false);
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
  const char *name = find_function(site, image, found->callee - found->bias);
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
