// pair_walk's sums for one atom, but through its list and with vectors: after random placement, most atoms
// need them.
#pragma once

#include "md/pair/batch_simd.h"
#include "md/pair/wide_sums.h"

typedef double lanes_double __attribute__((vector_size(LANE_COUNT * sizeof(double))));
typedef uint64_t lanes_wide __attribute__((vector_size(LANE_COUNT * sizeof(uint64_t))));

typedef struct {
    lanes_wide sums[ATOM_SUMS];
    lanes largest[2];
    Magnitudes scale;
} WideSums;

static inline void add_widely(void *sums, PairVariant variant, PairTerm term, const lanes difference[3]) {
    WideSums *wide = sums;
    lanes shares[ATOM_SUMS];
    pair_shares(term, difference, shares);
    for (int sum = 0; sum < ATOM_SUMS; sum++) {
        if (!variant_has_sum(variant, sum)) continue;
        const int kind = sum >= SUM_ENERGY;
        wide->largest[kind] = greater(lesser(magnitude(shares[sum]), splat(INFINITY)), wide->largest[kind]);
        const lanes_double biased =
            __builtin_convertvector(shares[sum], lanes_double) * wide->scale.of[kind] + 0x1.8p52;
        wide->sums[sum] += (lanes_wide)biased - 0x4338000000000000;
    }
}

// Sums the terms times `scale`, and returns the largest.
INLINE Magnitudes sum_listed(const PairArgs *args, PairVariant variant, const StagedAtom *atom,
                             Magnitudes scale, double sums[ATOM_SUMS]) {
    WideSums wide = {.scale = scale};
    add_listed_terms(args, variant, atom, add_widely, &wide);
    for (int sum = 0; sum < ATOM_SUMS; sum++) {
        uint64_t total = 0;
        for (int lane = 0; lane < LANE_COUNT; lane++) total += wide.sums[sum][lane];
        sums[sum] = (double)(int64_t)total / scale.of[sum >= SUM_ENERGY];
    }
    return (Magnitudes){{lanes_greatest(wide.largest[0]), lanes_greatest(wide.largest[1])}};
}

// One copy serves all variants. An overlap is left to pair_walk, which reports it.
__attribute__((noinline)) static void sum_atom_widely(const PairArgs *args, StagedAtom atom,
                                                      ExactSum parts[PART_SUMS]) {
    const PairVariant variant = variant_of(args);
    double sums[ATOM_SUMS];
    Magnitudes scale = {{1, 1}}, largest;
    do {
        largest = sum_listed(args, variant, &atom, scale, sums);
        if (shows_overlap(largest)) {
            queue_for_walk(args, atom.row);
            return;
        }
    } while (!scale_fits(&scale, largest));
    store_and_tally(args, variant, atom.row, sums, parts);
}
