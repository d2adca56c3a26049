// The pair loop on the CPU: a thread takes a tile, and an atom's neighbours a vector at a time. Each atom
// sums over its whole list, so no thread writes to another's atoms.
#include "md/neighbor/tile_simd.h"
#include "md/pair/atom_sums.h"

INLINE void sum_atom(const PairArgs *args, PairVariant variant, const real *sites, const uint8_t *types,
                     int32_t slot, int64_t row, ExactSum parts[PAIR_SUMS]) {
    const Center center = center_at(args, variant, &sites[4 * (int64_t)slot], row);
    const uint16_t *entry = args->lists.entries + row * args->lists.row_stride;
    NarrowSums narrow = {0};
    for (const uint16_t *end = entry + args->lists.lengths[row]; entry < end; entry += LANE_COUNT) {
        const Record other = gather_listed(sites, entry);
        lanes_fixed other_type = bits_of(other.at[3]);
        if (variant_stages_types(variant)) {
            UNROLL
            for (int lane = 0; lane < LANE_COUNT; lane++) other_type[lane] = types[entry[lane]];
        }
        narrow_sums_add(&narrow, &args->potential, variant, &center, other, other_type);
    }
    double tallies[PAIR_SUMS] = {0};
    narrow_sums_store(&narrow, args, variant, row, tallies);
    for (int i = 0; variant.tallies && i < PAIR_SUMS; i++) exact_sum_add(&parts[i], tallies[i]);
}

INLINE void sum_tile(const PairArgs *args, PairVariant variant, Cell index, ExactSum parts[PAIR_SUMS]) {
    const ListView *view = &args->lists;
    const Tile tile = tile_at(view, index);
    TileLine lines[MOST_TILE_LINES + 1];
    if (find_lines(view, &tile, lines) == 0) return;
    real *sites = thread_staging(view);
    uint8_t *types = variant_stages_types(variant) ? (uint8_t *)&sites[4 * (int64_t)view->slot_count] : NULL;
    stage_lines(view, &tile, lines, variant_staging(variant), args->embedding, sites, 4, 1, types);
    for (int number = 0; number < tile.line_count; number++) {
        const TileLine *line = &lines[number];
        for (int32_t row = line->own_row; row < line->own_row + line[1].first_own - line->first_own; row++)
            sum_atom(args, variant, sites, types, line_slot(line, row), row, parts);
    }
}

typedef void TileLoop(const PairArgs *args, Cell index, ExactSum parts[PAIR_SUMS]);

#define DEFINE_LOOP(form, is_uniform, tallies)                                                        \
    static void loop_##form##is_uniform##tallies(const PairArgs *args, Cell index, ExactSum *parts) { \
        const PairArgs own = *args; /* stores cannot alias a private copy */                          \
        sum_tile(&own, (PairVariant){form, is_uniform, tallies}, index, parts);                       \
    }
EACH_PAIR_VARIANT(DEFINE_LOOP)

Status KERNEL_VARIANT(pair_loop)(Queue *queue, Box region, const PairArgs *args) {
    const PairVariant variant = variant_of(args);
    const Box tiles = block_tiles(&args->lists.block, region);
    TileLoop *loop = NULL;
#define PICK_LOOP(form, is_uniform, tallies) \
    if (variant_is(variant, form, is_uniform, tallies)) loop = loop_##form##is_uniform##tallies;
    EACH_PAIR_VARIANT(PICK_LOOP)
#pragma omp parallel num_threads(queue->device->threads)
    {
        ExactSum parts[PAIR_SUMS] = {0};
#pragma omp for schedule(dynamic) nowait
        for (int64_t tile = 0; tile < box_volume(tiles); tile++) loop(args, box_cell(tiles, tile), parts);
        for (int i = 0; variant.tallies && i < PAIR_SUMS; i++)
            exact_sum_merge_atomic(&args->sums[i], &parts[i]);
    }
    return MOTE_OK;
}
