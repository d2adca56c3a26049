// The pair loop on the CPU: a thread takes a tile, and an atom's neighbours a vector at a time. Each atom
// sums over its whole list, so no thread writes to another's atoms.
#include "device/lanes_pack.h"
#include "md/neighbor/tile_simd.h"
#include "md/pair/atom_sums.h"

// A list is taken in batches, and each batch in three short loops: in one long loop, a core would wait for
// each result instead of overlapping the vectors.
enum { BATCH = 256, BATCH_ROOM = BATCH + 2 * LANE_COUNT };

// The neighbours that are within the cutoff, and then a vector of far ones.
typedef struct {
    real difference[3][BATCH_ROOM], other[BATCH_ROOM], type_bits[BATCH_ROOM];
    Approach approaches[BATCH_ROOM / LANE_COUNT];
} Batch;

INLINE bool variant_reads_other(PairVariant variant) {
    return variant_staging(variant) != STAGE_PLAIN;
}

INLINE int pick_near(Batch *batch, const PairArgs *args, PairVariant variant, const Center *center,
                     const real *sites, const uint8_t *types, const uint16_t *entry, const uint16_t *end) {
    const lanes cutoff_squared = splat((real)(args->potential.cutoff * args->potential.cutoff));
    int64_t count = 0;
    for (; entry < end; entry += LANE_COUNT) {
        const Record other = gather_listed(sites, entry);
        lanes difference[3];
        const lanes quanta_squared = site_separation(center->site.at, other.at, difference);
        if (variant.form == FORM_LJ) { // its terms cost less than leaving them out
            UNROLL
            for (int axis = 0; axis < 3; axis++)
                lanes_store(&batch->difference[axis][count], difference[axis]);
            if (variant_reads_other(variant)) lanes_store(&batch->other[count], other.at[3]);
            approach_set(&batch->approaches[(uint64_t)count / LANE_COUNT], &args->potential, FORM_LJ,
                         quanta_squared);
            count += LANE_COUNT;
            continue;
        }
        const Packing near = packing_of(quanta_squared < cutoff_squared);
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            lanes_store(&batch->difference[axis][count], lanes_pack(near, difference[axis]));
        if (variant_reads_other(variant)) lanes_store(&batch->other[count], lanes_pack(near, other.at[3]));
        if (variant_stages_types(variant)) {
            lanes_fixed type = {0};
            UNROLL
            for (int lane = 0; lane < LANE_COUNT; lane++) type[lane] = types[entry[lane]];
            lanes_store(&batch->type_bits[count], lanes_pack(near, from_bits(type)));
        }
        count += near.count;
    }
    for (int axis = 0; axis < 3; axis++)
        lanes_store(&batch->difference[axis][count], splat(2 * (real)QUANTA_PER_SPAN));
    if (variant_reads_other(variant)) lanes_store(&batch->other[count], splat(0));
    if (variant_stages_types(variant)) lanes_store(&batch->type_bits[count], splat(0));
    return (int)count;
}

INLINE void load_difference(const Batch *batch, int64_t vector, lanes difference[3]) {
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        difference[axis] = lanes_load(&batch->difference[axis][vector * LANE_COUNT]);
}

INLINE void sum_batch(NarrowSums *narrow, Batch *batch, const Potential *potential, PairVariant variant,
                      const Center *center, int count) {
    const int64_t vectors = (unsigned)(count + LANE_COUNT - 1) / LANE_COUNT;
    lanes difference[3];
    for (int64_t vector = 0; vector < vectors && variant.form != FORM_LJ; vector++) {
        load_difference(batch, vector, difference);
        approach_set(&batch->approaches[vector], potential, variant.form, squared_length(difference));
    }
    for (int64_t vector = 0; vector < vectors; vector++) {
        const lanes other =
            variant_reads_other(variant) ? lanes_load(&batch->other[vector * LANE_COUNT]) : splat(0);
        const lanes type =
            variant_stages_types(variant) ? lanes_load(&batch->type_bits[vector * LANE_COUNT]) : other;
        const PairTerm term =
            pair_term(potential, variant, center, &batch->approaches[vector], other, bits_of(type));
        load_difference(batch, vector, difference);
        narrow_sums_add(narrow, variant, term, difference);
    }
}

INLINE void sum_atom(const PairArgs *args, PairVariant variant, const real *sites, const uint8_t *types,
                     int32_t slot, int64_t row, ExactSum parts[PAIR_SUMS]) {
    const Center center = center_at(args, variant, &sites[4 * (int64_t)slot], row);
    const uint16_t *entries = args->lists.entries + row * args->lists.row_stride;
    NarrowSums narrow = {0};
    Batch batch;
    for (int first = 0, length = args->lists.lengths[row]; first < length; first += BATCH) {
        const int count = pick_near(&batch, args, variant, &center, sites, types, entries + first,
                                    entries + min_int(first + BATCH, length));
        sum_batch(&narrow, &batch, &args->potential, variant, &center, count);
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
