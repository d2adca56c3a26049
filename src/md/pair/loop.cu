// The pair loop on the GPU: a block takes a tile, and a thread an atom. Each atom sums over its whole list,
// so forces need no atomics.
#include "md/neighbor/tile_cuda.h"
#include "md/pair/atom_sums.h"

// Charges have long lists, and so few atoms in a tile: several threads then share an atom's list.
INLINE int threads_per_atom(PairForm form) {
    return form == FORM_CHARGED ? 4 : 1;
}

// Gives each of the threads that share an atom the sums of all. They are integers, so no bit changes.
KERNEL_INLINE void merge_shares(NarrowSums *narrow, PairVariant variant) {
    const int sharers = threads_per_atom(variant.form);
    const unsigned peers = ((1u << sharers) - 1) << (threadIdx.x % WARP_LANES / sharers * sharers);
    UNROLL
    for (int step = 1; step < sharers; step *= 2) {
        UNROLL
        for (int sum = 0; sum < ATOM_SUMS; sum++)
            if (variant_has_sum(variant, sum))
                narrow->sums[sum] += __shfl_xor_sync(peers, narrow->sums[sum], step);
        narrow->force_bound += __shfl_xor_sync(peers, narrow->force_bound, step);
        narrow->tally_bound += __shfl_xor_sync(peers, narrow->tally_bound, step);
    }
}

KERNEL_INLINE void sum_atom(const PairArgs *args, PairVariant variant, const uint8_t *types, int own_slot,
                            int row, double tallies[PART_SUMS]) {
    const ListView *view = &args->lists;
    const int sharers = threads_per_atom(variant.form), share = threadIdx.x % sharers,
              stride = sharers * LIST_GROUP;
    const Site site = tile_sites[own_slot];
    const Center center = center_at(args, variant, site.at, row);
    const uint16_t *entries = view->entries + (int64_t)row * LIST_GROUP + share * view->group_stride;
    NarrowSums narrow = {};
    int left = view->lengths[row] - share * LIST_GROUP;
    uint4 next = share == 0 || left > 0 ? __ldcs((const uint4 *)entries) : uint4{};
    for (; left > 0; left -= stride) {
        const unsigned words[LIST_GROUP / 2] = {next.x, next.y, next.z, next.w};
        entries += sharers * view->group_stride;
        if (left > stride) next = __ldcs((const uint4 *)entries);
        if (left > 2 * stride) prefetch_to_cache(entries + sharers * view->group_stride);
        UNROLL
        for (int i = 0; i < LIST_GROUP; i++) {
            const unsigned slot = __byte_perm(words[i / 2], 0, i % 2 ? 0x4432 : 0x4410);
            const Site other = tile_sites[slot];
            const fixed other_type = variant_stages_types(variant) ? types[slot] : bits_of(other.at[3]);
            real difference[3];
            Approach approach;
            approach_set(&approach, &args->potential, variant.form,
                         site_separation(site.at, other.at, difference));
            narrow_sums_add(&narrow, variant,
                            pair_term(&args->potential, variant, &center, &approach, other.at[3], other_type),
                            difference);
        }
    }
    merge_shares(&narrow, variant);
    if (share == 0) narrow_sums_store(&narrow, args, variant, row, tallies);
}

// Each atom would otherwise begin by waiting for memory twice. A warp takes a line at a time.
KERNEL_INLINE void prefetch_list_heads(const ListView *view, const Tile *tile, const TileLine *lines) {
    for (int number = threadIdx.x / WARP_LANES; number < tile->line_count;
         number += blockDim.x / WARP_LANES) {
        const int count = lines[number + 1].first_own - lines[number].first_own;
        for (int i = threadIdx.x % WARP_LANES; i < count; i += WARP_LANES) {
            const int64_t row = lines[number].own_row + i;
            prefetch_to_cache(&view->lengths[row]);
            prefetch_to_cache(view->entries + row * LIST_GROUP);
            if (view->capacity > LIST_GROUP)
                prefetch_to_cache(view->entries + row * LIST_GROUP + view->group_stride);
        }
    }
}

template <PairForm form, bool is_uniform, bool tallies>
static __global__ __launch_bounds__(TILE_THREADS,
                                    tallies ? 1 : 2) void pair_kernel(Box tiles,
                                                                      const __grid_constant__ PairArgs args) {
    const PairVariant variant = {form, is_uniform, tallies};
    __shared__ TileLine lines[MOST_TILE_LINES + 1];
    const Tile tile = tile_at(&args.lists, box_cell_of_thread(tiles, blockIdx.x));
    if (box_contains(args.done, box_cell_of_thread(tile.cells, 0))) return;
    const int own_count = find_lines(&args.lists, &tile, lines);
    if (own_count == 0) return;
    uint8_t *types = variant_stages_types(variant) ? (uint8_t *)&tile_sites[args.lists.slot_count] : NULL;
    prefetch_list_heads(&args.lists, &tile, lines);
    stage_lines(&args.lists, &tile, lines, variant_staging(variant), args.embedding, types);
    int64_t places[PART_SUMS] = {};
    const int sharers = threads_per_atom(form), first = sharers > 1 ? blockIdx.y * blockDim.x : 0,
              stride = sharers > 1 ? gridDim.y * blockDim.x : blockDim.x;
    for (int item = first + threadIdx.x; item - (int)threadIdx.x % WARP_LANES < own_count * sharers;
         item += stride) {
        const int own = item / sharers;
        double terms[PART_SUMS] = {};
        if (own < own_count) {
            const TileLine *line = &lines[line_of_own(&tile, lines, own)];
            const int row = line->own_row + own - line->first_own;
            sum_atom(&args, variant, types, line_slot_of_row(line, row), row, terms);
        }
        UNROLL
        for (int i = 0; i < variant_tally_count(variant); i++) places[i] += warp_sum_digit(terms[i]);
    }
    UNROLL
    for (int i = 0; i < variant_tally_count(variant); i++) block_sum_merge(&args.sums[i], places[i]);
}

Status KERNEL_VARIANT(pair_loop)(Queue *queue, Box region, const PairArgs *args) {
    const PairVariant variant = variant_of(args);
    void (*kernel)(Box, PairArgs) = NULL;
#define PICK_KERNEL(form, is_uniform, tallies) \
    if (variant_is(variant, form, is_uniform, tallies)) kernel = pair_kernel<form, is_uniform, tallies>;
    EACH_PAIR_VARIANT(PICK_KERNEL)
    return launch_on_tiles(kernel, queue, region, args, "pair_loop", threads_per_atom(variant.form));
}
