#include "device/rows.h"
#include "pic/fields/field_kernels.h"

KERNEL_INLINE lanes rise(const real *at, int64_t step) {
    return lanes_load(at + step) - lanes_load(at);
}

// Spread differences are those of Cowan et al. (2013), Phys. Rev. ST Accel. Beams 16, 041303. In this form a
// wave along the axis is not touched by the rounding of the shares.
KERNEL_INLINE lanes difference(const Differences *differences, const real *at, int axis, bool is_spread) {
    const int64_t *stride = differences->from.stride, step = differences->shift * stride[axis];
    const lanes centre = rise(at, step);
    if (!is_spread) return centre;
    const int64_t a = stride[(axis + 1) % 3], b = stride[(axis + 2) % 3];
    const double *shares = differences->spread[axis];
    lanes sum = (real)shares[0] * (rise(at - a, step) + rise(at + a, step) - 2 * centre) +
                (real)shares[1] * (rise(at - b, step) + rise(at + b, step) - 2 * centre);
    if (a && b)
        sum += (real)shares[2] * ((rise(at - a - b, step) + rise(at + a + b, step)) +
                                  (rise(at - a + b, step) + rise(at + a - b, step)) - 4 * centre);
    return centre + sum;
}

// One half of the leapfrog of Yee (1966), IEEE Trans. Antennas Propag. 14, 302: Faraday's or Ampere's law.
KERNEL_INLINE void find_updated(const CurlArgs *args, int64_t index, bool is_spread, bool has_source,
                                lanes updated[3]) {
    const Differences *differences = &args->differences;
    const int64_t gap = args->to.component_stride;
    const real *from = differences->from.data + index;
    UNROLL
    for (int c = 0; c < 3; c++) {
        const int a = (c + 1) % 3, b = (c + 2) % 3;
        lanes change = (real)differences->courant[a] * difference(differences, from + b * gap, a, is_spread) -
                       (real)differences->courant[b] * difference(differences, from + a * gap, b, is_spread);
        if (has_source) change += lanes_load(args->source + index + c * gap);
        updated[c] = lanes_load(args->to.data + index + c * gap) - change;
    }
}

KERNEL_INLINE void store_updated(const CurlArgs *args, int64_t index, const lanes updated[3], int width) {
    UNROLL
    for (int c = 0; c < 3; c++)
        if (args->components >> c & 1)
            row_store(args->to.data + index + c * args->to.component_stride, updated[c], width);
}

KERNEL_INLINE void curl_row(const CurlArgs *args, Cell cell, int width, bool is_spread) {
    const int64_t index = mesh_index(&args->to, cell);
    lanes updated[3];
    find_updated(args, index, is_spread, args->source, updated);
    store_updated(args, index, updated, width);
}

#ifdef KERNEL_SIMD
ROW_KERNEL(subtract_curl, CurlArgs) {
    curl_row(args, cell, width, false);
}
#else

// A thread takes a stack of cells along z, as the loads of one would not keep the memory busy.
enum { STACK = 4 };

typedef struct {
    CurlArgs curl;
    int lo, hi;
} StackArgs;

// Without a branch, which would part its loads.
KERNEL_INLINE void find_stack(const CurlArgs *args, int64_t first, int count, bool has_source,
                              real updated[STACK][3]) {
    UNROLL
    for (int i = 0; i < STACK; i++)
        find_updated(args, first + min(i, count - 1) * args->to.stride[2], false, has_source, updated[i]);
}

CELL_KERNEL(subtract_curl_in_stacks, StackArgs) {
    cell.at[2] = args->lo + STACK * cell.at[2];
    const int64_t first = mesh_index(&args->curl.to, cell), stride = args->curl.to.stride[2];
    const int count = min(STACK, args->hi - cell.at[2]);
    real updated[STACK][3];
    if (args->curl.source)
        find_stack(&args->curl, first, count, true, updated);
    else
        find_stack(&args->curl, first, count, false, updated);
    UNROLL
    for (int i = 0; i < STACK; i++)
        if (i < count) store_updated(&args->curl, first + i * stride, updated[i], 1);
}

Status KERNEL_VARIANT(subtract_curl)(Queue *queue, Box box, const CurlArgs *args) {
    const StackArgs stacks = {*args, box.lo[2], box.hi[2]};
    return KERNEL_VARIANT(subtract_curl_in_stacks)(
        queue, box_slab(box, 2, 0, (int)divide_up(box_extent(box, 2), STACK)), &stacks);
}
#endif

ROW_KERNEL(subtract_spread_curl, CurlArgs) {
    curl_row(args, cell, width, true);
}

// The convolutional PML of Roden and Gedney (2000), Microw. Opt. Technol. Lett. 27, 334: the memory is a
// running mean of the differences along the axis, and is taken off them. It is advanced by the trapezoidal
// rule: an exponential decay would also stretch the cells, and so reflect short waves.
ROW_KERNEL(absorb_in_layer, LayerArgs) {
    const Differences *differences = &args->differences;
    const int64_t index = mesh_index(&args->to, cell), gap = args->to.component_stride;
    const int axis = args->axis, across[2] = {(axis + 1) % 3, (axis + 2) % 3};
    const int depth = (axis == 0 ? cell.at[0] : axis == 1 ? cell.at[1] : cell.at[2]) - args->first;
    real *memory = args->memory.data + mesh_index(&args->memory, cell);
    const lanes loss = axis == args->row_axis ? lanes_load(args->losses + depth) : splat(args->losses[depth]);
    const real courant = (real)differences->courant[axis];
    lanes remembered[2], updated[2];
    UNROLL
    for (int i = 0; i < 2; i++) {
        const real *from = differences->from.data + index + across[1 - i] * gap;
        const lanes change = difference(differences, from, axis, differences->is_spread);
        const lanes mean = lanes_load(memory + i * args->memory.component_stride) + loss * change;
        remembered[i] = mean + loss * (change - mean - mean);
        updated[i] = lanes_load(args->to.data + index + across[i] * gap) + (i ? courant : -courant) * mean;
    }
    UNROLL
    for (int i = 0; i < 2; i++) {
        if (args->renews) row_store(memory + i * args->memory.component_stride, remembered[i], width);
        row_store(args->to.data + index + across[i] * gap, updated[i], width);
    }
}

KERNEL_INLINE lanes binomial(lanes below, lanes centre, lanes above) {
    return fused(below + above, splat((real)0.25), centre * (real)0.5);
}

KERNEL_INLINE lanes filter_line(const FilterArgs *args, const real *at) {
    const int64_t step = args->from.stride[0];
    lanes centre = lanes_load(at);
    return args->along[0] ? binomial(lanes_load(at - step), centre, lanes_load(at + step)) : centre;
}

KERNEL_INLINE lanes filter_plane(const FilterArgs *args, const real *at) {
    const int64_t step = args->from.stride[1];
    lanes centre = filter_line(args, at);
    return args->along[1] ? binomial(filter_line(args, at - step), centre, filter_line(args, at + step))
                          : centre;
}

// One pass of (1, 2, 1) / 4 along each chosen axis (Birdsall and Langdon 1991, appendix C).
ROW_KERNEL(filter_binomial, FilterArgs) {
    const int64_t step = args->from.stride[2];
    for (int c = 0; c < args->from.components; c++) {
        const int64_t index = mesh_index(&args->to, cell) + c * args->to.component_stride;
        const real *at = args->from.data + index;
        lanes value = filter_plane(args, at);
        if (args->along[2])
            value = binomial(filter_plane(args, at - step), value, filter_plane(args, at + step));
        row_store(args->to.data + index, value, width);
    }
}
