// The move and deposit on the GPU: a block of threads takes one tile or part, with its sums in shared memory.
#include "pic/particles/footprint.h"
#include "pic/particles/tile_launch.cuh"
#include "pic/particles/tile_sum.h"

enum {
    WARP = 32,
    THREADS = 256,
    BLOCKS_PER_PROCESSOR = REAL_BITS == 32 ? 4 : 2,
    MOST_SUMS_PER_THREAD = (3 * 15 * 15 * 15 + THREADS - 1) / THREADS,
};

// The lists are rings, and their counts only ever grow, so that no barrier is spent on clearing them.
typedef struct {
    int64_t patch;
    Round round;
    bool is_filled;                             // the patch, before this round
    unsigned_fixed heaviest, lightest_inverted; // bits of weights
    int leaver_count, gap_count, filler_count;
    TileExit exits[DIRECTION_COUNT];
    uint16_t leavers[BATCH]; // their directions times BATCH, plus their slots within the batch
    uint16_t gaps[BATCH];    // slots within the batch
    bool has_left[BATCH];    // of the slots that the batch's leavers cut off the end of the tile
} Shared;

// A thread keeps the second words of every THREADS-th sum. They are in local memory, and few tiles ever touch
// them.
typedef struct {
    bool used;
    int32_t *words;
} Carries;

KERNEL_INLINE bool takes_part(const DepositArgs *args) {
    return (int)blockIdx.x < args->parts.room;
}

typedef struct {
    unsigned_fixed heaviest, lightest_inverted;
} WeightBits;

KERNEL_INLINE WeightBits weigh_share(const DepositArgs *args, const int32_t *pages, int count, fixed limit) {
    WeightBits found = {0, 0};
    if (takes_part(args)) {
        static_assert((int)MOST_PARTS_OF_TILE <= THREADS);
        const TilePart *own = &args->parts.parts[blockIdx.x];
        const PartRound *other =
            &args->shared.rounds[min(own->first_part + (int)threadIdx.x, own->end_part - 1)];
        return {(unsigned_fixed)other->heaviest, (unsigned_fixed)other->lightest_inverted};
    }
    enum { IN_FLIGHT = 4 };
#pragma unroll 2
    for (int first = threadIdx.x; first < count; first += IN_FLIGHT * THREADS) {
        UNROLL
        for (int i = 0; i < IN_FLIGHT; i++) {
            const int64_t row = tiled_row(pages, min(first + i * THREADS, count - 1));
            const fixed bits = bits_of(args->species.weight[row]) & FIXED_MAX;
            if (bits < limit) found.heaviest = max(found.heaviest, (unsigned_fixed)bits);
            if (bits > 0)
                found.lightest_inverted = max(found.lightest_inverted, (unsigned_fixed)(FIXED_MAX - bits));
        }
    }
    return found;
}

// Plans the round for the heaviest particles below `limit`. Three threads take a component each.
KERNEL_INLINE void start_round(Shared *shared, const DepositArgs *args, const TileShare *share, fixed limit,
                               int dims, int order) {
    if (threadIdx.x == 0)
        shared->heaviest = shared->lightest_inverted = shared->leaver_count = shared->gap_count =
            shared->filler_count = 0;
    for (int i = threadIdx.x; i < BATCH; i += THREADS) shared->has_left[i] = false;
    __syncthreads();
    const bool plans = threadIdx.x < 3;
    const bool was_filled = plans && args->patches.filled[shared->patch];
    const double flux =
        plans ? largest_flux(args, block_tile_index(&args->species.tiled.block, share->tile), threadIdx.x)
              : 0;
    const WeightBits found = weigh_share(args, share->pages, share->count, limit);
    block_raise(&shared->heaviest, found.heaviest);
    block_raise(&shared->lightest_inverted, found.lightest_inverted);
    __syncthreads();
    const real heaviest = from_bits(shared->heaviest);
    if (threadIdx.x == 0) shared->is_filled = was_filled;
    if (threadIdx.x == WARP)
        plan_round_weights(&shared->round, heaviest, from_bits(FIXED_MAX - shared->lightest_inverted));
    if (plans) plan_round_component(&shared->round, args, heaviest, flux, threadIdx.x, dims, order);
    __syncthreads();
}

KERNEL_INLINE void find_exits(Shared *shared, const DepositArgs *args, Cell tile, int dims) {
    const int direction = THREADS - 1 - (int)threadIdx.x;
    if (direction >= DIRECTION_COUNT || args->mode == DEPOSIT_CHARGE) return;
    int step[3] = {direction % 3 - 1, direction / 3 % 3 - 1, direction / 9 - 1};
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        if (!axis_is_active(dims, axis)) step[axis] = 0;
    const TileFrame frame = tile_frame(&args->species, tile, dims);
    shared->exits[direction] = tile_exit(&args->species, &frame, step, dims);
}

// The nodes from `first` up to `end` along the two axes across a component.
typedef struct {
    int first[2], end[2];
} Span;

KERNEL_INLINE void add_span(AtomicWord *corner, const Footprint prints[3], const real flux[], int first_face,
                            int end_face, Span span, int c, const TileWindow *layout) {
    const int a = (c + 1) % 3, b = (c + 2) % 3;
    UNROLL
    for (int j = span.first[1]; j < span.end[1]; j++) {
        UNROLL
        for (int i = span.first[0]; i < span.end[0]; i++) {
            const real weight = transverse_weight(&prints[a], i, &prints[b], j);
            UNROLL
            for (int k = first_face; k < end_face; k++)
                atomicAdd(corner + k * layout->stride[c] + i * layout->stride[a] + j * layout->stride[b],
                          (AtomicWord)fixed_product(flux[k], weight));
        }
    }
}

// Threads that have nothing for the last entries along an axis stay out of them, which spares bank conflicts.
KERNEL_INLINE void add_component(fixed *sums, const Footprint prints[3], real amplitude, int c, int dims,
                                 int order) {
    const TileWindow layout = patch_layout(dims, order);
    const int a = (c + 1) % 3, b = (c + 2) % 3;
    const int last_face = footprint_faces(dims, order, c) - 1;
    const int last_a = footprint_nodes(dims, order, a) - 1, last_b = footprint_nodes(dims, order, b) - 1;
    AtomicWord *corner = (AtomicWord *)sums + c * layout.nodes +
                         ((int)prints[c].first_face + layout.margin[c]) * layout.stride[c] +
                         ((int)prints[a].first_node + layout.margin[a]) * layout.stride[a] +
                         ((int)prints[b].first_node + layout.margin[b]) * layout.stride[b];
    real flux[MAX_ORDER + 1];
    UNROLL
    for (int k = 0; k <= last_face; k++) flux[k] = amplitude * prints[c].flux[k];
    UNROLL
    for (int part = 0; part < 4; part++) {
        const bool a_end = part & 1, b_end = part & 2;
        if ((a_end && !prints[a].uses_last_node) || (b_end && !prints[b].uses_last_node)) continue;
        const Span span = {{a_end ? last_a : 0, b_end ? last_b : 0}, {last_a + a_end, last_b + b_end}};
        add_span(corner, prints, flux, 0, last_face, span, c, &layout);
        if (prints[c].uses_last_face)
            add_span(corner, prints, flux, last_face, last_face + 1, span, c, &layout);
    }
}

// Leaves the particle at its new position.
KERNEL_INLINE void deposit_particle(fixed *sums, const Round *round, const DepositArgs *args,
                                    Particle *particle, real weight, int dims, int order) {
    const SpeciesView *species = &args->species;
    const Kinematics kinematics = kinematics_of(species);
    const Motion motion = motion_of(particle->position, particle->momentum, &kinematics, dims);
    const bool moves = args->mode != DEPOSIT_CHARGE;
    Footprint prints[3];
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        find_footprint(&prints[axis], args->mode, particle->position, &motion, axis, dims, order);
        particle->position[axis] = motion.end[axis];
        if (moves && axis_is_active(dims, axis)) species->position[axis][particle->row] = motion.end[axis];
    }
    weight *= round->weight_scale;
    UNROLL
    for (int c = 0; c < 3; c++)
        if (c < deposit_components(args->mode))
            add_component(sums, prints, weight * round->flux_scale[c], c, dims, order);
}

KERNEL_INLINE void carry_sums(fixed *sums, Carries *carries, int sum_count) {
    fixed any = 0;
#pragma unroll 4
    for (int i = threadIdx.x; i < sum_count; i += THREADS) any |= carry_of(sums[i]);
    if (any == 0) return;
#pragma unroll 1
    for (int i = threadIdx.x; i < sum_count; i += THREADS) {
        const fixed carry = carry_of(sums[i]);
        sums[i] = without_carry(sums[i], carry);
        carries->words[i / THREADS] = (carries->used ? carries->words[i / THREADS] : 0) + (int32_t)carry;
    }
    carries->used = true;
}

// Lists a particle that has left its tile, and gives it its position in the next one.
KERNEL_INLINE void note_leaver(Shared *shared, const SpeciesView *species, const Particle *particle,
                               int direction, int place, int dims) {
    prefetch_to_cache(&species->id[particle->row]);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        if (axis_is_active(dims, axis))
            species->position[axis][particle->row] =
                particle->position[axis] + shared->exits[direction].shift[axis];
    shared->leavers[(unsigned)atomicAdd(&shared->leaver_count, 1) % BATCH] =
        (uint16_t)(direction * BATCH + place);
}

// A batch's leavers are sent together, by full warps, while their rows are in the cache. `sent` left before
// them, and the tile ends at `end` without them. Gaps below that are listed.
KERNEL_INLINE void send_leavers(Shared *shared, const TiledView *tiled, const int32_t *pages, int batch,
                                int sent, int leaving, int end) {
#pragma unroll 1
    for (int i = threadIdx.x; i < leaving; i += THREADS) {
        const unsigned leaver = shared->leavers[(unsigned)(sent + i) % BATCH];
        const int slot = batch + leaver % BATCH;
        if (slot < end)
            shared->gaps[(unsigned)atomicAdd(&shared->gap_count, 1) % BATCH] = (uint16_t)(slot - batch);
        else
            shared->has_left[slot - end] = true;
        tiled_depart(tiled, tiled_row(pages, slot), &shared->exits[leaver / BATCH].route);
    }
}

KERNEL_INLINE void prefetch_particle(const SpeciesView *species, int64_t row, int dims) {
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        if (axis_is_active(dims, axis)) prefetch_to_cache(&species->position[axis][row]);
        prefetch_to_cache(&species->momentum[axis][row]);
    }
    prefetch_to_cache(&species->weight[row]);
}

// The last warps fill the gaps, so they have time for this while the first ones send.
KERNEL_INLINE void prefetch_fillers(const SpeciesView *species, const int32_t *pages, int leaving, int end,
                                    int dims) {
    const int i = THREADS - 1 - threadIdx.x;
    if (i >= leaving) return;
    const int64_t row = tiled_row(pages, end + i);
    prefetch_particle(species, row, dims);
    prefetch_to_cache(&species->id[row]);
}

// The tile is taken from its end, so the particles past `end` have moved already.
KERNEL_INLINE void fill_gaps(Shared *shared, const TiledView *tiled, const int32_t *pages, int batch,
                             int leaving, int end) {
#pragma unroll 1
    for (int i = THREADS - 1 - threadIdx.x; i < leaving; i += THREADS) {
        if (!shared->has_left[i])
            tiled_fill_gap(tiled, pages,
                           batch + shared->gaps[(unsigned)atomicAdd(&shared->filler_count, 1) % BATCH],
                           end + i);
        shared->has_left[i] = false;
    }
}

// It also makes the last batch's carries.
KERNEL_INLINE void add_to_patch(const DepositArgs *args, const Shared *shared, const fixed *sums,
                                Carries carries, int nodes, int components) {
    real *patch = patch_values(&args->patches, shared->patch, 0);
    const bool filled = shared->is_filled;
    int i = threadIdx.x;
#pragma unroll 1
    for (int c = 0; c < components; c++) {
        const real unit = shared->round.unit[c];
        const int end = (c + 1) * nodes;
        if (!filled && !carries.used) {
#pragma unroll 3
            for (; i < end; i += THREADS) patch[i] = carried_sum_value(sums[i], 0, unit);
        }
#pragma unroll 3
        for (; i < end; i += THREADS) {
            const real value =
                carried_sum_value(sums[i], carries.used ? carries.words[i / THREADS] : 0, unit);
            patch[i] = filled ? patch[i] + value : value;
        }
    }
    if (threadIdx.x == 0 && components > 0) args->patches.filled[shared->patch] = 1;
}

KERNEL_INLINE void hand_over_sums(const DepositArgs *args, const Round *round, const fixed *sums,
                                  Carries carries, int sum_count, int sent) {
#pragma unroll 1
    for (int i = threadIdx.x; i < sum_count; i += THREADS) {
        args->shared.sums[part_sum_index(args, blockIdx.x, i)] = sums[i];
        args->shared.carries[part_sum_index(args, blockIdx.x, i)] =
            carries.used ? carries.words[i / THREADS] : 0;
    }
    if (threadIdx.x == 0) record_round(args, blockIdx.x, round, bits_of(round->lightest), sent);
}

KERNEL_INLINE void deposit_tile(Box tiles, const DepositArgs *args, int dims, int order) {
    extern __shared__ __align__(16) fixed sums[];
    __shared__ Shared shared;

    const SpeciesView *species = &args->species;
    const TileShare share = tile_share(&species->tiled, &args->parts, tiles, blockIdx.x);
    const int count = share.count;
    if (count == 0) return;

    const int32_t *pages = share.pages;
    const TileFrame frame = tile_frame(species, share.tile, dims);
    if (threadIdx.x == 0) shared.patch = patch_index(&args->patches, share.tile);
    find_exits(&shared, args, share.tile, dims);
    const int nodes = patch_layout(dims, order).nodes, components = deposit_components(args->mode),
              sum_count = components * nodes;
    int32_t carry_words[MOST_SUMS_PER_THREAD];

    for (fixed limit = weight_limit(args, blockIdx.x); limit > 0; limit = bits_of(shared.round.lightest)) {
        int slot = ((count - 1) & -THREADS) + threadIdx.x, sent = 0;
        prefetch_particle(species, tiled_row(pages, min(slot, count - 1)), dims);
        for (int i = threadIdx.x; i < sum_count * (int)sizeof(fixed) / (int)sizeof(uint4) + 1; i += THREADS)
            ((uint4 *)sums)[i] = {};
        Carries carries = {false, carry_words};
        start_round(&shared, args, &share, limit, dims, order);
        const bool sends = sends_particles(args, &shared.round);

        for (int batch = (count - 1) & -BATCH; batch >= 0; batch -= BATCH) {
            for (; slot >= batch; slot -= THREADS) {
                if (slot >= THREADS) prefetch_particle(species, tiled_row(pages, slot - THREADS), dims);
                if (slot >= count) continue;
                Particle particle = load_particle(species, pages, slot, dims);
                const real weight = species->weight[particle.row];
                if (is_in_round(&shared.round, weight))
                    deposit_particle(sums, &shared.round, args, &particle, weight, dims, order);
                const int direction = (int)direction_of(particle.position, frame.extent, dims);
                if (sends && direction != DIRECTION_STAY)
                    note_leaver(&shared, species, &particle, direction, slot - batch, dims);
            }
            __syncthreads();
            const int leaving = shared.leaver_count - sent, end = count - sent - leaving;
            prefetch_fillers(species, pages, leaving, end, dims);
            send_leavers(&shared, &species->tiled, pages, batch, sent, leaving, end);
            if (batch > 0 || takes_part(args))
                carry_sums(sums, &carries, sum_count);
            else
                add_to_patch(args, &shared, sums, carries, nodes, components);
            __syncthreads();
            fill_gaps(&shared, &species->tiled, pages, batch, leaving, end);
            sent += leaving;
        }
        if (takes_part(args)) {
            hand_over_sums(args, &shared.round, sums, carries, sum_count, sent);
            return;
        }
    }
}

#define DEPOSIT_NAME(dims, order) KERNEL_VARIANT(deposit_##dims##d_order##order)
#define DEPOSIT_KERNEL(dims, order)                                                                    \
    static __global__ __launch_bounds__(THREADS, BLOCKS_PER_PROCESSOR) void DEPOSIT_NAME(dims, order)( \
        Box tiles, const __grid_constant__ DepositArgs args) {                                         \
        deposit_tile(tiles, &args, dims, order);                                                       \
    }
#define DEPOSIT_ENTRY(dims, order) (void *)DEPOSIT_NAME(dims, order),
FOR_EACH_SHAPE(DEPOSIT_KERNEL)

Status KERNEL_VARIANT(deposit_tiles)(Queue *queue, Box tiles, const DepositArgs *args) {
    static void *const kernels[] = {FOR_EACH_SHAPE(DEPOSIT_ENTRY)};
    const int dims = args->species.grid.dims, order = args->species.order;
    return launch_on_tiles(kernels[shape_variant(dims, order)], "deposit_tiles", queue, tiles, &args->parts,
                           args, THREADS,
                           3 * patch_layout(dims, order).nodes * sizeof(fixed) + sizeof(uint4));
}
