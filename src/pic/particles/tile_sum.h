// Fixed-point sums of one tile's current or charge. Integer sums do not depend on the order of the particles.
//
// The scales are powers of two that bring the largest possible term below 1.7 * 2^TERM_BITS. After every
// BATCH particles, what a sum holds beyond CARRY_BITS moves to a second word, so no count of particles
// overflows it. Particles far lighter than the tile's heaviest are summed in later rounds, with finer scales.
#pragma once

#include "pic/particles/position.h"
#include "pic/particles/step_kernels.h"

enum {
    TERM_BITS = REAL_BITS == 32 ? 20 : 50,
    CARRY_BITS = REAL_BITS - 3,
    BATCH = 1024,
    ROUND_BITS = REAL_BITS == 32 ? 10 : 20, // the span of the weights in one round
};

INLINE TileWindow patch_layout(int dims, int order) {
    return tile_window(dims, shape_reach(order), patch_edge(tile_bits_of(dims), shape_reach(order)));
}

// The particles with lightest <= |weight| <= heaviest. Each adds (weight * weight_scale) * flux_scale times
// its footprint, and one unit of a sum stands for `unit`.
typedef struct {
    real heaviest, lightest, weight_scale, flux_scale[3], unit[3];
} Round;

// The power of two that brings `value` into [1/2, 1), or as near as the range of a float allows.
INLINE double normalising_scale(double value) {
    int exponent = 0;
    frexp(fmax(value, 0x1p-1000), &exponent);
    const int limit = REAL_BITS == 32 ? 100 : 900;
    return ldexp(1.0, exponent < -limit ? limit : -exponent);
}

// The largest term of component c, for a weight of 1 that moves one cell.
INLINE double footprint_peak(int dims, int order, int c) {
    const double shape_peaks[] = {1, 1, 0.75, 2.0 / 3, 115.0 / 192};
    double peak = 1;
    for (int axis = 0; axis < 3; axis++)
        if (axis_is_active(dims, axis)) peak *= axis == c ? shape_peaks[order - 1] : shape_peaks[order];
    return peak;
}

// `heaviest` is the largest |weight| left, and `lightest` the smallest one above 0 in the tile.
INLINE void plan_round_weights(Round *round, real heaviest, real lightest) {
    const real least = heaviest * (1 / (real)(1 << ROUND_BITS));
    round->heaviest = heaviest;
    round->lightest = lightest >= least ? 0 : least; // the last round takes the weightless ones too
    round->weight_scale = (real)normalising_scale(heaviest);
}

// The most cells that a particle of the tile moves along axis c.
INLINE double largest_flux(const DepositArgs *args, int64_t tile, int c) {
    return args->mode == DEPOSIT_CHARGE ? 1 : args->top_speeds[3 * tile + c] * args->species.courant[c];
}

INLINE void plan_round_component(Round *round, const DepositArgs *args, real heaviest, double flux, int c,
                                 int dims, int order) {
    const double weight_scale = normalising_scale(heaviest);
    const double term = heaviest * weight_scale * flux * footprint_peak(dims, order, c);
    const double flux_scale = ldexp(normalising_scale(term / 1.7), TERM_BITS);
    round->flux_scale[c] = (real)flux_scale;
    round->unit[c] = (real)(args->unit_source[c] / weight_scale / flux_scale);
}

// Particles leave the tile in the last round, when all have moved.
INLINE bool sends_particles(const DepositArgs *args, const Round *round) {
    return args->mode != DEPOSIT_CHARGE && round->lightest == 0;
}

INLINE lanes_mask is_in_round(const Round *round, lanes weight) {
    const lanes size = magnitude(weight);
    return (size >= round->lightest) & (size <= round->heaviest);
}

// Rounds a product below 2^22 (2^51 in double) to an integer, in one fused multiply-add.
INLINE lanes_fixed fixed_product(lanes a, lanes b) {
    return bits_of(fused(a, b, splat(ROUNDING_BIAS))) - ROUNDING_BIAS_BITS;
}

// Leaves a sum in [-2^(CARRY_BITS - 1), 2^(CARRY_BITS - 1)), so that a total has one form only.
INLINE fixed carry_of(fixed sum) {
    return (sum + ((fixed)1 << (CARRY_BITS - 1))) >> CARRY_BITS;
}

INLINE fixed without_carry(fixed sum, fixed carry) {
    return sum - carry * ((fixed)1 << CARRY_BITS);
}

INLINE real sum_value(fixed sum, int32_t carries, real unit) {
    return ((real)carries * (real)((fixed)1 << CARRY_BITS) + (real)sum) * unit;
}

// For a sum whose last carry is still in it.
INLINE real carried_sum_value(fixed sum, int32_t carries, real unit) {
    return sum_value(without_carry(sum, carry_of(sum)), carries + (int32_t)carry_of(sum), unit);
}

INLINE int deposit_components(DepositMode mode) {
    return mode == DEPOSIT_NOTHING ? 0 : mode == DEPOSIT_CHARGE ? 1 : 3;
}

// The bits of the weight below which the particles of a tile_share are still to be summed.
INLINE fixed weight_limit(const DepositArgs *args, int64_t share) {
    return args->shared.round == 0 ? FIXED_MAX : (fixed)args->shared.rounds[share].limit;
}

INLINE int64_t part_sum_index(const DepositArgs *args, int64_t part, int sum) {
    return part * PATCH_COMPONENTS * args->patches.nodes + sum;
}

// `limit` is the bits of the round's lightest weight.
INLINE void record_round(const DepositArgs *args, int64_t part, const Round *round, fixed limit, int sent) {
    PartRound *record = &args->shared.rounds[part];
    record->number = args->shared.round;
    record->sent = sent;
    record->limit = limit;
    for (int c = 0; c < 3; c++) record->unit[c] = round->unit[c];
}
