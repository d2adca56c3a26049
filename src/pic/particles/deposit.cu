// The move and deposit on the GPU: a block of threads takes one tile, with its sums in shared memory.
#include "pic/particles/footprint.h"
#include "pic/particles/tile_launch.cuh"
#include "pic/particles/tile_sum.h"

enum {
    THREADS = 256,
    BLOCKS_PER_PROCESSOR = REAL_BITS == 32 ? 4 : 2,
    MOST_SUMS_PER_THREAD = (3 * 15 * 15 * 15 + THREADS - 1) / THREADS,
};

typedef struct {
    Round round;
    unsigned_fixed heaviest, lightest_inverted; // bits of weights
    int departure_count;
    int departures[BATCH]; // slots
} Shared;

// A thread keeps the second words of every THREADS-th sum. They are in local memory, and few tiles ever touch
// them.
typedef struct {
    bool used;
    int32_t *words;
} Carries;

// Plans the round for the heaviest particles below `limit`.
KERNEL_INLINE void start_round(Shared *shared, const DepositArgs *args, int64_t tile, const int32_t *pages,
                               int count, fixed limit) {
    if (threadIdx.x == 0) shared->heaviest = shared->lightest_inverted = shared->departure_count = 0;
    __syncthreads();
    unsigned_fixed heaviest = 0, lightest_inverted = 0;
#pragma unroll 8
    for (int slot = threadIdx.x; slot < count; slot += THREADS) {
        const fixed bits = bits_of(args->species.weight[tiled_row(pages, slot)]) & FIXED_MAX;
        if (bits < limit) heaviest = max(heaviest, (unsigned_fixed)bits);
        if (bits > 0) lightest_inverted = max(lightest_inverted, (unsigned_fixed)(FIXED_MAX - bits));
    }
    block_raise(&shared->heaviest, heaviest);
    block_raise(&shared->lightest_inverted, lightest_inverted);
    __syncthreads();
    if (threadIdx.x == 0)
        shared->round = plan_round(args, tile, from_bits(shared->heaviest),
                                   from_bits(FIXED_MAX - shared->lightest_inverted));
    __syncthreads();
}

KERNEL_INLINE void add_component(fixed *sums, const Footprint prints[3], real amplitude, int c, int dims,
                                 int order) {
    const PatchLayout layout = patch_layout(dims, order);
    const int a = (c + 1) % 3, b = (c + 2) % 3;
    const int faces = footprint_faces(dims, order, c);
    const int a_nodes = footprint_nodes(dims, order, a), b_nodes = footprint_nodes(dims, order, b);
    AtomicWord *corner = (AtomicWord *)sums + c * layout.nodes +
                         ((int)prints[c].first_face + layout.margin[c]) * layout.stride[c] +
                         ((int)prints[a].first_node + layout.margin[a]) * layout.stride[a] +
                         ((int)prints[b].first_node + layout.margin[b]) * layout.stride[b];
    real flux[MAX_ORDER + 1];
    UNROLL
    for (int k = 0; k < faces; k++) flux[k] = amplitude * prints[c].flux[k];

    // Threads that have nothing for the last entries stay out of them, which spares bank conflicts.
    UNROLL
    for (int j = 0; j < b_nodes; j++) {
        if (j == b_nodes - 1 && !prints[b].uses_last_node) break;
        UNROLL
        for (int i = 0; i < a_nodes; i++) {
            if (i == a_nodes - 1 && !prints[a].uses_last_node) break;
            const real weight = transverse_weight(&prints[a], i, &prints[b], j);
            UNROLL
            for (int k = 0; k < faces; k++)
                if (k < faces - 1 || prints[c].uses_last_face)
                    atomicAdd(corner + k * layout.stride[c] + i * layout.stride[a] + j * layout.stride[b],
                              (AtomicWord)fixed_product(flux[k], weight));
        }
    }
}

KERNEL_INLINE void deposit_particle(fixed *sums, Shared *shared, const DepositArgs *args,
                                    const TileFrame *frame, const Particle *particle, real weight, int slot,
                                    int next_count, int dims, int order) {
    const SpeciesView *species = &args->species;
    const real courant[3] = {(real)species->courant[0], (real)species->courant[1], (real)species->courant[2]};
    const Motion motion = motion_of(particle->position, particle->momentum, courant, dims);
    const bool moves = args->mode != DEPOSIT_CHARGE;
    if (moves) {
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            if (axis_is_active(dims, axis)) species->position[axis][particle->row] = motion.end[axis];
        if (slot >= next_count || direction_of(motion.end, frame->extent, dims) != DIRECTION_STAY)
            shared->departures[atomicAdd(&shared->departure_count, 1)] = slot;
    }
    Footprint prints[3];
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        find_footprint(&prints[axis], args->mode, particle->position, &motion, axis, dims, order);
    weight *= shared->round.weight_scale;
    UNROLL
    for (int c = 0; c < 3; c++)
        if (c == 0 || moves)
            add_component(sums, prints, weight * shared->round.flux_scale[c], c, dims, order);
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

// The rows were touched a moment ago, so they come from the cache. They are sent together, with full warps.
static __device__ __noinline__ void send_departures(const SpeciesView *species, int64_t tile,
                                                    const int *slots, int count) {
    const TileFrame frame = tile_frame_at(species, tile);
    const int32_t *pages = tile_pages(&species->tiled, tile);
    for (int i = threadIdx.x; i < count; i += THREADS)
        send_particle(species, &frame, slots[i], tiled_row(pages, slots[i]), species->grid.dims);
}

KERNEL_INLINE void deposit_tile(Box tiles, const DepositArgs *args, int dims, int order) {
    extern __shared__ fixed sums[];
    __shared__ Shared shared;

    const SpeciesView *species = &args->species;
    const TileFrame frame = tile_frame(species, box_cell_of_thread(tiles, blockIdx.x), dims);
    const int count = species->tiled.tiles[frame.index].count;
    if (count == 0) return;
    const int next_count = species->tiled.tiles[frame.index].next_count;
    const int32_t *pages = tile_pages(&species->tiled, frame.index);
    const int nodes = patch_layout(dims, order).nodes, sum_count = deposit_components(args->mode) * nodes;
    real *patch = patch_values(&args->patches, frame.index, 0);
    bool filled = args->patches.filled[frame.index];
    int32_t carry_words[MOST_SUMS_PER_THREAD];

    for (fixed limit = FIXED_MAX; limit > 0; filled = true) {
        for (int i = threadIdx.x; i < sum_count; i += THREADS) sums[i] = 0;
        Carries carries = {false, carry_words};
        start_round(&shared, args, frame.index, pages, count, limit);
        limit = bits_of(shared.round.lightest);

        Particle next = load_particle(species, pages, min((int)threadIdx.x, count - 1), dims);
        real next_weight = species->weight[next.row];
        for (int batch = 0; batch < count; batch += BATCH) {
            for (int slot = batch + threadIdx.x; slot < min(batch + BATCH, count); slot += THREADS) {
                const Particle particle = next;
                const real weight = next_weight;
                if (slot + THREADS < count) {
                    next = load_particle(species, pages, slot + THREADS, dims);
                    next_weight = species->weight[next.row];
                }
                if (is_in_round(&shared.round, weight))
                    deposit_particle(sums, &shared, args, &frame, &particle, weight, slot, next_count, dims,
                                     order);
            }
            __syncthreads();
            const int departure_count = shared.departure_count;
            if (threadIdx.x < departure_count)
                send_departures(species, frame.index, shared.departures, departure_count);
            carry_sums(sums, &carries, sum_count);
            __syncthreads();
            if (threadIdx.x == 0) shared.departure_count = 0;
            __syncthreads();
        }
#pragma unroll 4
        for (int i = threadIdx.x; i < sum_count; i += THREADS) {
            const real value =
                sum_value(sums[i], carries.used ? carry_words[i / THREADS] : 0, shared.round.unit[i / nodes]);
            patch[i] = filled ? patch[i] + value : value;
        }
    }
    if (threadIdx.x == 0) args->patches.filled[frame.index] = 1;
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
    return launch_on_tiles(kernels[shape_variant(dims, order)], "deposit_tiles", queue, tiles, args, THREADS,
                           3 * patch_layout(dims, order).nodes * sizeof(fixed));
}
