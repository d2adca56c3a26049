#include "device/host_memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The number after `label` at the start of a line, or `otherwise`.
static size_t read_limit(const char *path, const char *label, size_t unit, size_t otherwise) {
    FILE *file = fopen(path, "r");
    if (!file) return otherwise;
    char line[256];
    size_t limit = 0;
    while (!limit && fgets(line, sizeof line, file))
        if (strncmp(line, label, strlen(label)) == 0) limit = strtoull(line + strlen(label), NULL, 10) * unit;
    fclose(file);
    return limit && limit < otherwise ? limit : otherwise;
}

size_t host_memory_available(void) {
    size_t installed = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    size_t available = read_limit("/proc/meminfo", "MemAvailable:", 1024, installed);
    return read_limit("/sys/fs/cgroup/memory.max", "", 1, available); // a container's share
}

// Mapped pages are zero, placed by the thread that first uses them, and move without a copy. The heap is
// quicker for small buffers that come and go, and the sanitizer knows the bounds of its memory only.
#ifdef MOTE_SANITIZE
static const size_t least_mapped = SIZE_MAX;
#else
static const size_t least_mapped = HUGE_PAGE;
#endif

void host_memory_release(void *memory, size_t size) {
    if (size >= least_mapped)
        munmap(memory, size);
    else
        free(memory);
}

static void *map_pages(void *old, size_t old_size, size_t size) {
    void *memory = old ? mremap(old, old_size, size, MREMAP_MAYMOVE)
                       : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return NULL;
    madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

void *host_memory_grow(void *old, size_t old_size, size_t size) {
    if (old_size >= least_mapped) return map_pages(old, old_size, size);
    void *memory = NULL;
    if (size >= least_mapped)
        memory = map_pages(NULL, 0, size);
    else if (posix_memalign(&memory, 64, size) == 0)
        memset((char *)memory + old_size, 0, size - old_size);
    if (!memory) return NULL;
    if (old) memcpy(memory, old, old_size);
    free(old);
    return memory;
}

void host_memory_copy(void *to, const void *from, size_t size, int threads) {
#pragma omp parallel for num_threads(threads > 1 ? threads : 1) if (size > HUGE_PAGE)
    for (size_t at = 0; at < size; at += HUGE_PAGE)
        memcpy((char *)to + at, (const char *)from + at, size - at < HUGE_PAGE ? size - at : HUGE_PAGE);
}
