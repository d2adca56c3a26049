// The move and deposit on the CPU: a thread takes one tile or part.
#include "pic/particles/page_deposit_simd.h"

typedef void PageDeposit(TileSums *sums, const PagePaths *paths, const Round *round, DepositMode mode,
                         int count);

#define DEPOSIT_VARIANT(dims, order)                                                                       \
    static void deposit_##dims##d_order##order(TileSums *sums, const PagePaths *paths, const Round *round, \
                                               DepositMode mode, int count) {                              \
        deposit_page(sums, paths, round, mode, count, dims, order);                                        \
    }
#define DEPOSIT_ENTRY(dims, order) deposit_##dims##d_order##order,
FOR_EACH_SHAPE(DEPOSIT_VARIANT)
static PageDeposit *const deposits[] = {FOR_EACH_SHAPE(DEPOSIT_ENTRY)};

// Moves the round's particles, and notes their paths; the others get a path of no weight in the tile's
// corner. Returns the particles that are outside the tile.
static PageSet move_page(PagePaths *paths, const DepositArgs *args, const TileFrame *frame,
                         const Round *round, Page page) {
    const SpeciesView *species = &args->species;
    const int dims = species->grid.dims;
    const Kinematics kinematics = kinematics_of(species);
    PageSet outside = {{0}};
    for (int first = 0; first < page.count; first += LANE_COUNT) {
        const lanes weight = lanes_load(species->weight + page.first_row + first);
        const lanes_mask taken = page_lanes(page, first) & is_in_round(round, weight);
        lanes_fixed position[3];
        load_positions(position, species, page, first, dims);
        const Motion motion = motion_of(position, load_momenta(species, page, first), &kinematics, dims);
        lanes_store(&paths->weight[first], choose(taken, weight * round->weight_scale, splat(0)));
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            lanes_store_fixed(&paths->position[axis][first], position[axis] & taken);
            lanes_store_fixed(&paths->end[axis][first], motion.end[axis] & taken);
            lanes_store(&paths->displacement[axis][first], motion.displacement[axis]);
            position[axis] = choose_fixed(taken, motion.end[axis], position[axis]);
            if (args->mode != DEPOSIT_CHARGE && axis_is_active(dims, axis))
                lanes_store_fixed(species->position[axis] + page.first_row + first, position[axis]);
        }
        page_set_add(&outside, first, direction_of(position, frame->extent, dims) != DIRECTION_STAY);
    }
    return outside;
}

// The IDs are not in the cache yet.
static void prefetch_rows(const Columns *columns, Page page, PageSet particles) {
    for (int particle = 0; page_set_take(&particles, &particle);)
        for (int column = columns->narrow_count; column < columns->count; column++)
            __builtin_prefetch((const WideValue *)columns->data[column] + page.first_row + particle, 1, 2);
}

// Sends a particle to the tile that its position has moved into.
static void send_particle(const SpeciesView *species, const TileFrame *frame, int64_t row) {
    fixed *const *position = species->position;
    int step[3] = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++)
        if (position[axis])
            step[axis] = (position[axis][row] >= frame->extent[axis]) - (position[axis][row] < 0);
    const TileExit way = tile_exit(species, frame, step, species->grid.dims);
    for (int axis = 0; axis < 3; axis++)
        if (position[axis]) position[axis][row] += way.shift[axis];
    tiled_depart(&species->tiled, row, &way.route);
}

// The tile is taken from its end, so the particle that fills a gap has moved already, and stays.
static void send_leavers(const SpeciesView *species, const TileFrame *frame, const int32_t *pages, Page page,
                         PageSet leavers, int *remaining) {
    for (int particle = 0; page_set_take(&leavers, &particle);) {
        send_particle(species, frame, page.first_row + particle);
        tiled_fill_gap(&species->tiled, pages, page.first_slot + particle, --*remaining);
    }
}

static void carry_sums(TileSums *sums, int c, int nodes) {
    fixed any = 0;
    for (int i = 0; i < nodes; i++) any |= carry_of(sums->sums[c][i]);
    if (any == 0) return;
    for (int i = 0; i < nodes; i++) {
        const fixed carry = carry_of(sums->sums[c][i]);
        sums->sums[c][i] = without_carry(sums->sums[c][i], carry);
        sums->carries[c][i] = (sums->carried[c] ? sums->carries[c][i] : 0) + (int32_t)carry;
    }
    sums->carried[c] = true;
}

static void add_to_patch(real *patch, bool filled, const TileSums *sums, int c, real unit, int dims,
                         int order) {
    const TileWindow nodes = patch_layout(dims, order);
    const SumLayout layout = sum_layout(dims, order, c);
    real values[MOST_PATCH_NODES];
    if (sums->carried[c])
        for (int i = 0; i < layout.count; i++)
            values[i] = sum_value(sums->sums[c][i], sums->carries[c][i], unit);
    else
        for (int i = 0; i < layout.count; i++) values[i] = sum_value(sums->sums[c][i], 0, unit);
    for (int z = 0; z < nodes.edge[2]; z++)
        for (int y = 0; y < nodes.edge[1]; y++, patch += nodes.edge[0]) {
            const real *row = values + z * layout.stride[2] + y * layout.stride[1];
            for (int x = 0; x < nodes.edge[0]; x++)
                patch[x] = filled ? patch[x] + row[x * layout.stride[0]] : row[x * layout.stride[0]];
        }
}

static void hand_over_sums(const DepositArgs *args, int64_t part, const TileSums *sums, int c) {
    const TileWindow nodes = patch_layout(args->species.grid.dims, args->species.order);
    const SumLayout layout = sum_layout(args->species.grid.dims, args->species.order, c);
    int64_t to = part_sum_index(args, part, c * nodes.nodes);
    for (int z = 0; z < nodes.edge[2]; z++)
        for (int y = 0; y < nodes.edge[1]; y++)
            for (int x = 0; x < nodes.edge[0]; x++, to++) {
                const int from = x * layout.stride[0] + y * layout.stride[1] + z * layout.stride[2];
                args->shared.sums[to] = sums->sums[c][from];
                args->shared.carries[to] = sums->carried[c] ? sums->carries[c][from] : 0;
            }
}

// The bits of a tile's weights: the largest below a limit, and FIXED_MAX less the smallest above 0.
typedef struct {
    int64_t heaviest, lightest_inverted;
} WeightRange;

static WeightRange weigh_tile(const DepositArgs *args, const TileShare *share, fixed limit) {
    lanes_fixed heaviest = {0}, lightest_inverted = {0};
    for (int slot = 0; slot < share->count; slot += PAGE_ROWS) {
        const Page page = page_at(share, slot);
        for (int first = 0; first < page.count; first += LANE_COUNT) {
            const lanes_fixed bits = bits_of(lanes_load(args->species.weight + page.first_row + first)) &
                                     FIXED_MAX & page_lanes(page, first);
            heaviest = larger_bits(heaviest, from_bits(bits & (bits < limit)));
            lightest_inverted = larger_bits(lightest_inverted, from_bits((FIXED_MAX - bits) & (bits > 0)));
        }
    }
    return (WeightRange){largest_lane(heaviest), largest_lane(lightest_inverted)};
}

static WeightRange range_of_parts(const DepositArgs *args, const TilePart *own) {
    WeightRange range = {0, 0};
    for (int part = own->first_part; part < own->end_part; part++) {
        range.heaviest = max_int(range.heaviest, args->shared.rounds[part].heaviest);
        range.lightest_inverted =
            max_int(range.lightest_inverted, args->shared.rounds[part].lightest_inverted);
    }
    return range;
}

// Gives the number of particles that it has sent off.
static int run_round(TileSums *sums, const DepositArgs *args, const TileShare *share, const TileFrame *frame,
                     const Round *round) {
    const SpeciesView *species = &args->species;
    const int components = deposit_components(args->mode);
    int counts[3];
    for (int c = 0; c < components; c++) {
        counts[c] = sum_layout(species->grid.dims, species->order, c).count;
        memset(sums->sums[c], 0, (size_t)(counts[c] + MOST_SUMS - MOST_PATCH_NODES) * sizeof(fixed));
        sums->carried[c] = false;
    }
    int remaining = share->count;
    for (int slot = (share->count - 1) & -PAGE_ROWS; slot >= 0; slot -= PAGE_ROWS) {
        const Page page = page_at(share, slot);
        PagePaths paths;
        const PageSet outside = move_page(&paths, args, frame, round, page);
        prefetch_page(species, share, slot - PAGE_ROWS);
        prefetch_rows(&species->tiled.columns, page, outside);
        if (components > 0)
            deposits[shape_variant(species->grid.dims, species->order)](sums, &paths, round, args->mode,
                                                                        page.count);
        if (sends_particles(args, round))
            send_leavers(species, frame, share->pages, page, outside, &remaining);
        if (slot % BATCH == 0)
            for (int c = 0; c < components; c++) carry_sums(sums, c, counts[c]);
    }
    return share->count - remaining;
}

static Round plan_round(const DepositArgs *args, int64_t tile, WeightRange range) {
    Round round;
    plan_round_weights(&round, from_bits(splat_fixed((fixed)range.heaviest))[0],
                       from_bits(splat_fixed(FIXED_MAX - (fixed)range.lightest_inverted))[0]);
    for (int c = 0; c < 3; c++)
        plan_round_component(&round, args, round.heaviest, largest_flux(args, tile, c), c,
                             args->species.grid.dims, args->species.order);
    return round;
}

static void deposit_share(const void *context, Box tiles, int64_t number) {
    const DepositArgs *args = context;
    const SpeciesView *species = &args->species;
    const TileShare share = tile_share(&species->tiled, &args->parts, tiles, number);
    if (share.count == 0) return;
    const int dims = species->grid.dims, components = deposit_components(args->mode);
    const TileFrame frame = tile_frame(species, share.tile, dims);

    const int64_t patch = patch_index(&args->patches, share.tile);
    const bool is_part = number < args->parts.room;
    TileSums sums;
    for (fixed limit = weight_limit(args, number); limit > 0;) {
        prefetch_page(species, &share, (share.count - 1) & -PAGE_ROWS);
        const WeightRange range =
            is_part ? range_of_parts(args, &args->parts.parts[number]) : weigh_tile(args, &share, limit);
        const Round round = plan_round(args, frame.index, range);
        limit = bits_of(splat(round.lightest))[0];
        const int sent = run_round(&sums, args, &share, &frame, &round);
        if (is_part) {
            for (int c = 0; c < components; c++) hand_over_sums(args, number, &sums, c);
            record_round(args, number, &round, limit, sent);
            return;
        }
        for (int c = 0; c < components; c++)
            add_to_patch(patch_values(&args->patches, patch, c), args->patches.filled[patch], &sums, c,
                         round.unit[c], dims, species->order);
        if (components > 0) args->patches.filled[patch] = 1;
    }
}

Status KERNEL_VARIANT(deposit_tiles)(Queue *queue, Box tiles, const DepositArgs *args) {
    for_each_share(queue, &args->parts, tiles, deposit_share, args);
    return MOTE_OK;
}
