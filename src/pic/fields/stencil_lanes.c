#include "device/rows.h"
#include "pic/fields/field_kernels.h"

// One half of the leapfrog of Yee (1966), IEEE Trans. Antennas Propag. 14, 302: Faraday's or Ampere's law.
ROW_KERNEL(subtract_curl, CurlArgs) {
    const int64_t index = mesh_index(&args->to, cell), gap = args->to.component_stride;
    const real *from = args->from.data + index;
    lanes here[3], updated[3];
    UNROLL
    for (int c = 0; c < 3; c++) here[c] = lanes_load(from + c * gap);
    UNROLL
    for (int c = 0; c < 3; c++) {
        const int a = (c + 1) % 3, b = (c + 2) % 3;
        lanes b_along_a = lanes_load(from + b * gap + args->shift * args->from.stride[a]) - here[b];
        lanes a_along_b = lanes_load(from + a * gap + args->shift * args->from.stride[b]) - here[a];
        lanes change = (real)args->courant[a] * b_along_a - (real)args->courant[b] * a_along_b;
        if (args->source) change += lanes_load(args->source + index + c * gap);
        updated[c] = lanes_load(args->to.data + index + c * gap) - change;
    }
    UNROLL
    for (int c = 0; c < 3; c++) row_store(args->to.data + index + c * gap, updated[c], width);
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
