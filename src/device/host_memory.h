// Large stretches of the host's memory.
#pragma once

#include <stddef.h>

enum { HUGE_PAGE = 2 << 20 };

// What is free now on this machine, or in this container.
size_t host_memory_available(void);

// As realloc, but the new bytes are zero.
void *host_memory_grow(void *old, size_t old_size, size_t size);
void host_memory_release(void *memory, size_t size);
// Threads share the cost of fresh pages.
void host_memory_copy(void *to, const void *from, size_t size, int threads);
