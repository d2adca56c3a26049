// The kernels of tiled_particles.c. All but add_free_pages run over tiles.
#pragma once

#include "device/kernel.h"
#include "domain/tiled_view.h"

typedef struct {
    TiledView view;
    int32_t *next_directory;
    int32_t *free_pages; // a stack
    int64_t free_page_count;
    int64_t page_count; // of the pool
} PagingArgs;

KERNEL_DECLARE(plan_tiles, int64_t, PagingArgs);
// Pushes the last pages of the pool on the stack.
KERNEL_DECLARE(add_free_pages, int64_t, PagingArgs);
KERNEL_DECLARE(free_spare_pages, int64_t, PagingArgs);
KERNEL_DECLARE(take_needed_pages, int64_t, PagingArgs);
KERNEL_DECLARE(settle_arrivals, int64_t, TiledView);
