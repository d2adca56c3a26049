// One atom's sums on the CPU, with a neighbour in each lane. Those beyond the cutoff are dropped first, which
// pays where a term costs much.
#pragma once

#include "device/lanes_pack.h"
#include "md/pair/atom_sums.h"

// A list is taken in batches, and each batch in several short loops: in one long loop, a core would wait for
// each result instead of overlapping the vectors.
enum { BATCH = 256, BATCH_ROOM = BATCH + 2 * LANE_COUNT };
enum { COLUMN_DIFFERENCE = 0, COLUMN_SQUARED = 3, COLUMN_OTHER, COLUMN_SLOT, BATCH_COLUMNS };

typedef struct {
    real columns[BATCH_COLUMNS][BATCH_ROOM];
    Approach approaches[BATCH_ROOM / LANE_COUNT];
} Batch;

INLINE bool variant_has_column(PairVariant variant, int column) {
    if (column == COLUMN_OTHER) return variant_staging(variant) != STAGE_PLAIN;
    if (column == COLUMN_SLOT) return variant_stages_types(variant);
    return column == COLUMN_SQUARED || variant.form != FORM_EAM_DENSITY;
}

INLINE lanes batch_load(const Batch *batch, PairVariant variant, int column, int64_t place) {
    return variant_has_column(variant, column) ? lanes_load(&batch->columns[column][place]) : splat(0);
}

INLINE void batch_store(Batch *batch, PairVariant variant, int64_t place, const lanes values[BATCH_COLUMNS]) {
    UNROLL
    for (int column = 0; column < BATCH_COLUMNS; column++)
        if (variant_has_column(variant, column)) lanes_store(&batch->columns[column][place], values[column]);
}

INLINE void gather_batch(Batch *batch, PairVariant variant, const Center *center, const real *sites,
                         const uint16_t *entries, int64_t count) {
    for (int64_t place = 0; place < count; place += LANE_COUNT) {
        const Record other = gather_listed(sites, entries + place);
        lanes values[BATCH_COLUMNS];

        values[COLUMN_SQUARED] = site_separation(center->site.at, other.at, &values[COLUMN_DIFFERENCE]);
        values[COLUMN_OTHER] = other.at[3];
        values[COLUMN_SLOT] = from_bits(lanes_load_short(entries + place));
        batch_store(batch, variant, place, values);
    }
}

// Keeps the neighbours within the cutoff, and fills their last vector with far ones. Returns how many are
// kept.
INLINE int64_t keep_near(Batch *batch, const Potential *potential, PairVariant variant, int64_t count) {
    const lanes cutoff_squared = splat((real)(potential->cutoff * potential->cutoff));
    lanes values[BATCH_COLUMNS];
    int64_t kept = 0;
    for (int64_t place = 0; place < count; place += LANE_COUNT) {
        const Packing near = packing_of(batch_load(batch, variant, COLUMN_SQUARED, place) < cutoff_squared);
        UNROLL
        for (int column = 0; column < BATCH_COLUMNS; column++)
            values[column] = lanes_pack(near, batch_load(batch, variant, column, place));
        batch_store(batch, variant, kept, values);
        kept += near.count;
    }
    UNROLL
    for (int column = 0; column < BATCH_COLUMNS; column++)
        values[column] = column == COLUMN_SQUARED ? cutoff_squared : splat(0);
    batch_store(batch, variant, kept, values);
    return kept;
}

// approach_set for the whole batch. Screening takes so many steps that it gets two loops.
INLINE void approach_batch(Batch *batch, const Potential *potential, PairVariant variant, int64_t count) {
    const int64_t vectors = divide_up(count, LANE_COUNT);
    Approach *approaches = batch->approaches;
    if (variant.form != FORM_CHARGED || !potential->coulomb.is_screened) {
        for (int64_t i = 0; i < vectors; i++)
            approach_set(&approaches[i], potential, variant.form,
                         batch_load(batch, variant, COLUMN_SQUARED, i * LANE_COUNT));
        return;
    }
    const Electrostatics coulomb = potential->coulomb;
    for (int64_t i = 0; i < vectors; i++) {
        const lanes squared = approaches[i].quanta_squared =
            batch_load(batch, variant, COLUMN_SQUARED, i * LANE_COUNT);
        approaches[i].r = distance_of(squared);
        approaches[i].coulomb_energy = screening_decay(&coulomb, squared);
    }
    for (int64_t i = 0; i < vectors; i++) {
        const PairTerm unit = screened_coulomb_term(&coulomb, approaches[i].r, approaches[i].coulomb_energy);
        approaches[i].coulomb_force = unit.force;
        if (variant.tallies) approaches[i].coulomb_energy = unit.energy;
    }
}

// find_coefficients by the neighbours' slots, for the variants that stage types.
INLINE void coefficients_of_slots(const Potential *potential, PairVariant variant, const Center *center,
                                  const uint8_t *types, const real *slots, Record *a, Record *b) {
    const real *of_center = potential->coefficients + 4 * (int64_t)center->first_record[0],
               *records[LANE_COUNT];
    UNROLL
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        unsigned_fixed slot;
        memcpy(&slot, &slots[lane], sizeof slot);
        records[lane] = of_center + PAIR_COEFFICIENTS * (size_t)types[slot];
    }
    *a = transpose_records(records);
    *b = center->coefficients[1];
    if (!needs_second_record(potential, variant)) return;
    UNROLL
    for (int lane = 0; lane < LANE_COUNT; lane++) records[lane] += 4;
    *b = transpose_records(records);
}

typedef struct {
    const real *sites;    // of its tile
    const uint8_t *types; // likewise, if the variant stages them
    int32_t slot;
    int64_t row;
} StagedAtom;

// With the near ones among the entries from `first` on. Returns their number.
INLINE int64_t fill_batch(Batch *batch, const PairArgs *args, PairVariant variant, const Center *center,
                          const StagedAtom *atom, int first) {
    const ListView *view = &args->lists;
    int64_t count = min_int(BATCH, view->lengths[atom->row] - first);
    gather_batch(batch, variant, center, atom->sites, view->entries + atom->row * view->row_stride + first,
                 count);
    count = keep_near(batch, &args->potential, variant, count);
    approach_batch(batch, &args->potential, variant, count);
    return count;
}

INLINE PairTerm batch_term(const Batch *batch, const Potential *potential, PairVariant variant,
                           const Center *center, const uint8_t *types, int64_t place, lanes difference[3]) {
    const lanes other = batch_load(batch, variant, COLUMN_OTHER, place);
    Record a, b;
    if (variant_stages_types(variant))
        coefficients_of_slots(potential, variant, center, types, &batch->columns[COLUMN_SLOT][place], &a, &b);
    else
        find_coefficients(potential, variant, center, bits_of(other), &a, &b);
    const PairTerm term = term_with_coefficients(
        potential, variant, center, &batch->approaches[(uint64_t)place / LANE_COUNT], other, a, b);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        difference[axis] = batch_load(batch, variant, COLUMN_DIFFERENCE + axis, place);
    return term;
}

INLINE void store_and_tally(const PairArgs *args, PairVariant variant, int64_t row,
                            const double sums[ATOM_SUMS], ExactSum parts[PART_SUMS]) {
    double tallies[PART_SUMS] = {0};
    store_sums(args, variant, row, sums, tallies);
    for (int i = 0; i < variant_tally_count(variant); i++) exact_sum_add(&parts[i], tallies[i]);
}

typedef void TermAdder(void *sums, PairVariant variant, PairTerm term, const lanes difference[3]);

INLINE void add_listed_terms(const PairArgs *args, PairVariant variant, const StagedAtom *atom,
                             TermAdder *add, void *sums) {
    const Center center = center_at(args, variant, &atom->sites[4 * (int64_t)atom->slot], atom->row);
    Batch batch;
    for (int first = 0; first < args->lists.lengths[atom->row]; first += BATCH) {
        const int64_t count = fill_batch(&batch, args, variant, &center, atom, first);
        for (int64_t place = 0; place < count; place += LANE_COUNT) {
            lanes difference[3];
            const PairTerm term =
                batch_term(&batch, &args->potential, variant, &center, atom->types, place, difference);
            add(sums, variant, term, difference);
        }
    }
}

static inline void add_narrowly(void *sums, PairVariant variant, PairTerm term, const lanes difference[3]) {
    narrow_sums_add(sums, variant, term, difference);
}

// Returns false, and stores nothing, if the sums might not have fitted.
INLINE bool sum_atom(const PairArgs *args, PairVariant variant, const StagedAtom *atom,
                     ExactSum parts[PART_SUMS]) {
    NarrowSums narrow = {0};
    double sums[ATOM_SUMS];
    add_listed_terms(args, variant, atom, add_narrowly, &narrow);
    if (!narrow_sums_total(&narrow, &args->potential, sums)) return false;
    store_and_tally(args, variant, atom->row, sums, parts);
    return true;
}
