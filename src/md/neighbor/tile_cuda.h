// Copies a tile's sites into a GPU block's shared memory.
#pragma once

#include "device/sums.h"
#include "md/neighbor/tile.h"

enum { TILE_THREADS = 512 };

typedef struct __align__(16) {
    real at[4];
}
Site;

extern __shared__ Site tile_sites[];

KERNEL_INLINE int warp_sum_before(int value, int *carry) {
    int sum = value;
    UNROLL
    for (int step = 1; step < WARP_LANES; step *= 2) {
        int lower = __shfl_up_sync(WHOLE_WARP, sum, step);
        if (threadIdx.x >= step) sum += lower;
    }
    sum += *carry;
    *carry = __shfl_sync(WHOLE_WARP, sum, WARP_LANES - 1);
    return sum - value;
}

// `lines` gets one more entry, with the totals. Returns the number of the tile's own atoms.
KERNEL_INLINE int find_lines(const ListView *view, const Tile *tile, TileLine *lines) {
    if (threadIdx.x < WARP_LANES) {
        int slots = 1, own = 0;
        for (int first = 0; first <= tile->line_count; first += WARP_LANES) {
            const int number = first + threadIdx.x;
            TileLine line = {};
            if (number < tile->line_count) line = tile_line(&view->cells, tile, number);
            line.first_slot = warp_sum_before(line.first_slot, &slots);
            line.first_own = warp_sum_before(line.first_own, &own);
            if (number <= tile->line_count) lines[number] = line;
        }
    }
    __syncthreads();
    return lines[tile->line_count].first_own;
}

enum { STAGED_TOGETHER = 2 }; // slots of one thread; more would spill registers

// All loads come before any use, so that they are under way together.
KERNEL_INLINE void load_sites(const ListView *view, Staging staging, const real *values,
                              const RowRun runs[STAGED_TOGETHER], Site sites[STAGED_TOGETHER]) {
    double positions[STAGED_TOGETHER][3] = {};
    int32_t places[STAGED_TOGETHER];
    UNROLL
    for (int i = 0; i < STAGED_TOGETHER; i++) {
        const int32_t row = runs[i].row;
        const bool was_sent = staging != STAGE_LISTED && site_was_sent(view, row);
        places[i] = was_sent ? view->ghost_places[row - view->atoms.count] : -1;
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            if (staging == STAGE_LISTED) sites[i].at[axis] = view->listed_site[axis][row];
            if (staging != STAGE_LISTED && !was_sent) positions[i][axis] = view->atoms.position[axis][row];
        }
        sites[i].at[3] = staged_value(view, staging, values, row);
    }
    if (staging == STAGE_LISTED) return;
    UNROLL
    for (int i = 0; i < STAGED_TOGETHER; i++)
        if (places[i] < 0) site_of_position(view, view->frame.is_tilted, positions[i], sites[i].at);
    UNROLL
    for (int i = 0; i < STAGED_TOGETHER; i++) {
        const real *sent = site_in_messages(&view->ghost_sites, places[i]);
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            if (places[i] >= 0) sites[i].at[axis] = sent[axis];
    }
}

// A warp takes a line at a time. `types` may be NULL.
KERNEL_INLINE void stage_lines(const ListView *view, const Tile *tile, const TileLine *lines, Staging staging,
                               const real *values, uint8_t *types) {
    if (threadIdx.x == 0) {
        tile_sites[0] = {{tile_far_coordinate(view, tile), 0, 0, 0}};
        if (types) types[0] = 0;
    }
    for (int number = threadIdx.x / WARP_LANES; number < tile->line_count;
         number += blockDim.x / WARP_LANES) {
        const TileLine line = lines[number];
        const int end = lines[number + 1].first_slot;
        for (int first = line.first_slot + threadIdx.x % WARP_LANES; first < end;
             first += STAGED_TOGETHER * WARP_LANES) {
            RowRun runs[STAGED_TOGETHER];
            Site sites[STAGED_TOGETHER];
            UNROLL
            for (int i = 0; i < STAGED_TOGETHER; i++)
                runs[i] = line_run(&view->cells, &line, min(first + i * WARP_LANES, end - 1));
            load_sites(view, staging, values, runs, sites);
            UNROLL
            for (int i = 0; i < STAGED_TOGETHER; i++) {
                const int slot = first + i * WARP_LANES;
                if (slot >= end) break;
                shift_site(view, staging, &line, runs[i].image, sites[i].at);
                tile_sites[slot] = sites[i];
                if (types) types[slot] = (uint8_t)view->atoms.type[runs[i].row];
            }
        }
    }
    __syncthreads();
}

// The number of the line that has one of the tile's own atoms.
KERNEL_INLINE int line_of_own(const Tile *tile, const TileLine *lines, int own) {
    int lo = 0, hi = tile->line_count;
    while (hi - lo > 1) {
        int middle = (lo + hi) / 2;
        if (lines[middle].first_own <= own)
            lo = middle;
        else
            hi = middle;
    }
    return lo;
}

// One block for each tile of the region. A kernel with several threads for an atom gets several blocks, along
// y, if the tiles are too few to fill the GPU.
template <typename Args>
static Status launch_on_tiles(void (*kernel)(Box, Args), Queue *queue, Box region, const Args *args,
                              const char *name, int threads_per_atom) {
    const ListView *view = &args->lists;
    const Box tiles = block_tiles(&view->block, region);
    const int size = (view->slot_count + SLOT_SLACK) * (sizeof(Site) + 1);
    // Of the halo's slots, about the tile's share are its own atoms.
    const Tile first = tile_at(view, Cell{{0, 0, 0}});
    const int64_t own = view->slot_count * box_volume(first.cells) / box_volume(first.halo);
    const int64_t items = (own + 1) * threads_per_atom,
                  rounds = threads_per_atom > 1 ? divide_up(items, TILE_THREADS) : 1;
    const int threads = (int)min_int(divide_up(items, rounds * WARP_LANES) * WARP_LANES, TILE_THREADS);
    const dim3 blocks((unsigned)box_volume(tiles),
                      box_volume(tiles) < queue->device->multiprocessors ? (unsigned)rounds : 1);
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, size);
    kernel<<<blocks, threads, size, queue_stream(queue)>>>(tiles, *args);
    return cuda_check_launch(name);
}
