// One atom's sums over its neighbours, as every pair loop makes them. For kernel files.
#pragma once

#include "md/neighbor/tile.h"
#include "md/pair/forms.h"

// The sums, in the order in which they are kept.
enum { SUM_FORCE = 0, SUM_ENERGY = 3, SUM_VIRIAL = 4, SUM_COULOMB = 10, ATOM_SUMS = 11 };

INLINE bool variant_has_sum(PairVariant variant, int sum) {
    if (variant.form == FORM_EAM_DENSITY) return sum == SUM_ENERGY; // the density stands in for it
    if (sum == SUM_COULOMB && variant.form != FORM_CHARGED) return false;
    return sum < SUM_ENERGY || variant.tallies;
}

// How many of the PART_SUMS it makes.
INLINE int variant_tally_count(PairVariant variant) {
    if (!variant.tallies) return 0;
    return variant.form == FORM_CHARGED ? (int)PART_SUMS : (int)PAIR_SUMS;
}

INLINE bool variant_has_values(PairVariant variant) {
    return variant.form == FORM_EAM_FORCE || variant.form == FORM_CHARGED;
}

INLINE Staging variant_staging(PairVariant variant) {
    return variant_has_values(variant) ? STAGE_VALUED : variant.is_uniform ? STAGE_PLAIN : STAGE_TYPED;
}

// Whether the types are staged beside the sites, as these have no room for them.
INLINE bool variant_stages_types(PairVariant variant) {
    return variant_has_values(variant) && !variant.is_uniform;
}

// The energy and virial need less range than the force, and in a crystal their rounding does not average out.
#define TALLY_STEPS_PER_QUANTUM ((real)16)

// A pair's share of each sum, not yet rounded.
INLINE void pair_shares(PairTerm term, const lanes difference[3], lanes shares[ATOM_SUMS]) {
    lanes arm[3];
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        arm[axis] = difference[axis] * (TALLY_STEPS_PER_QUANTUM * SPANS_PER_QUANTUM);
        shares[SUM_FORCE + axis] = term.force * difference[axis];
        shares[SUM_VIRIAL + axis] = shares[SUM_FORCE + axis] * arm[axis];
    }
    shares[SUM_ENERGY] = term.energy * TALLY_STEPS_PER_QUANTUM;
    shares[SUM_COULOMB] = term.coulomb * TALLY_STEPS_PER_QUANTUM;
    shares[SUM_VIRIAL + 3] = shares[SUM_FORCE] * arm[1];
    shares[SUM_VIRIAL + 4] = shares[SUM_FORCE] * arm[2];
    shares[SUM_VIRIAL + 5] = shares[SUM_FORCE + 1] * arm[2];
}

// Of a sum of shares. The neighbours have the other half.
INLINE double own_tally(const Potential *potential, double sum) {
    return 0.5 * sum * (potential->energy_quantum / TALLY_STEPS_PER_QUANTUM);
}

// Stores the sums of the shares, and gives the atom's part of the energy and virial in `tallies`.
INLINE void store_sums(const PairArgs *args, PairVariant variant, int64_t row, const double sums[ATOM_SUMS],
                       double tallies[PART_SUMS]) {
    const Potential *potential = &args->potential;
    const double tally_step = potential->energy_quantum / TALLY_STEPS_PER_QUANTUM;
    if (variant.form == FORM_EAM_DENSITY) {
        args->embedding[row] = (real)(sums[SUM_ENERGY] * tally_step);
        return;
    }
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        if (variant.tallies && args->keeps_forces) break;
        real *force = &args->lists.atoms.force[axis][row];
        const real own = (real)(sums[SUM_FORCE + axis] * potential->force_quantum);
        *force = args->adds_forces ? *force + own : own;
    }
    if (!variant.tallies) return;
    UNROLL
    for (int i = 0; i < PART_SUMS; i++) tallies[i] = own_tally(potential, sums[SUM_ENERGY + i]);
    if (args->tallies & TALLY_PER_ATOM) shares_add(args->per_atom, args->lists.atoms.count, row, tallies);
}

// Sums in a `fixed`, with bounds that tell afterwards whether they fitted.
typedef struct {
    lanes_unsigned sums[ATOM_SUMS];
    lanes force_bound, tally_bound;
} NarrowSums;

INLINE void narrow_sums_add(NarrowSums *narrow, PairVariant variant, PairTerm term,
                            const lanes difference[3]) {
    lanes shares[ATOM_SUMS];
    pair_shares(term, difference, shares);
    UNROLL
    for (int sum = 0; sum < ATOM_SUMS; sum++)
        if (variant_has_sum(variant, sum)) narrow->sums[sum] += (lanes_unsigned)to_fixed(shares[sum]);
    if (variant_has_sum(variant, SUM_FORCE)) narrow->force_bound += magnitude(term.force);
    if (variant_has_sum(variant, SUM_ENERGY)) narrow->tally_bound += magnitude(shares[SUM_ENERGY]);
    if (variant_has_sum(variant, SUM_COULOMB)) narrow->tally_bound += magnitude(shares[SUM_COULOMB]);
    if (variant.tallies)
        narrow->tally_bound +=
            magnitude(shares[SUM_VIRIAL] + shares[SUM_VIRIAL + 1] + shares[SUM_VIRIAL + 2]);
}

// The sums have fitted if their bound is below the limit, which is to_fixed's range.
#define NARROW_LIMIT ((real)(REAL_BITS == 32 ? 0.99 * 0x1p31 : 0.99 * 0x1p51))

INLINE lanes narrow_sums_bound(const NarrowSums *narrow, const Potential *potential) {
    return narrow->force_bound * (real)potential->cutoff + narrow->tally_bound;
}

KERNEL_INLINE void queue_for_walk(const PairArgs *args, int64_t row) {
    args->queued_rows[atomic_add_32(args->queued_count, 1)] = (int32_t)row;
}

// Returns false if they might not have fitted.
KERNEL_INLINE bool narrow_sums_total(const NarrowSums *narrow, const Potential *potential,
                                     double sums[ATOM_SUMS]) {
    if (!(lanes_total(narrow_sums_bound(narrow, potential)) < NARROW_LIMIT)) return false;
    UNROLL
    for (int sum = 0; sum < ATOM_SUMS; sum++) sums[sum] = (double)lanes_total_fixed(narrow->sums[sum]);
    return true;
}

// Stores the sums, or leaves the atom to pair_walk. Where both would do, they give the same bits.
KERNEL_INLINE void narrow_sums_store(const NarrowSums *narrow, const PairArgs *args, PairVariant variant,
                                     int64_t row, double tallies[PART_SUMS]) {
    double sums[ATOM_SUMS];
    if (narrow_sums_total(narrow, &args->potential, sums))
        store_sums(args, variant, row, sums, tallies);
    else
        queue_for_walk(args, row);
}

// The variants that have a loop of their own: VARIANT(form, is_uniform, tallies).
#define BOTH_TALLIES(VARIANT, form, is_uniform) \
    VARIANT(form, is_uniform, false) VARIANT(form, is_uniform, true)
#define EACH_PAIR_VARIANT(VARIANT)               \
    BOTH_TALLIES(VARIANT, FORM_LJ, true)         \
    BOTH_TALLIES(VARIANT, FORM_LJ, false)        \
    BOTH_TALLIES(VARIANT, FORM_MORSE, false)     \
    BOTH_TALLIES(VARIANT, FORM_BUCK, false)      \
    BOTH_TALLIES(VARIANT, FORM_SOFT, false)      \
    BOTH_TALLIES(VARIANT, FORM_TABLE, false)     \
    BOTH_TALLIES(VARIANT, FORM_CHARGED, false)   \
    BOTH_TALLIES(VARIANT, FORM_EAM_FORCE, true)  \
    BOTH_TALLIES(VARIANT, FORM_EAM_FORCE, false) \
    VARIANT(FORM_EAM_DENSITY, true, false)       \
    VARIANT(FORM_EAM_DENSITY, false, false)

INLINE PairVariant variant_of(const PairArgs *args) {
    const PairForm form = args->potential.form;
    const bool has_uniform_loop = form == FORM_LJ || form >= FORM_EAM_DENSITY;
    PairVariant variant = {form, has_uniform_loop && args->potential.is_uniform,
                           form != FORM_EAM_DENSITY && args->tallies != 0};
    return variant;
}

INLINE bool variant_is(PairVariant variant, PairForm form, bool is_uniform, bool tallies) {
    return variant.form == form && variant.is_uniform == is_uniform && variant.tallies == tallies;
}
