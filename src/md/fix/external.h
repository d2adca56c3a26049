// Small things that fixes share which act on the atoms from outside.
#pragma once

#include "md/fix/fix.h"

// A stage that follows every finding of the forces: in steps, before a run, and in a minimiser.
static inline Status fix_add_force_stage(Fix *fix, FixStage stage) {
    stage.point = AT_POST_FORCE;
    stage.in_setup = stage.in_minimize = true;
    return fix_add_stage(fix, stage);
}

// Results that are totals over the atoms.
static inline Status fix_offer_totals(Fix *fix, bool has_scalar, int vector_size) {
    fix->results.has_scalar = has_scalar;
    fix->results.scalar_is_extensive = fix->results.vector_is_extensive = true;
    return results_make_vector(&fix->results, vector_size);
}

// The value of the keyword `units`, as the length of one unit along each axis.
static inline Status words_length_units(Words *words, const Md *md, double unit[3]) {
    int is_lattice = 0;
    TRY(words_choice(words, "units", "box lattice", &is_lattice));
    for (int axis = 0; axis < 3; axis++) unit[axis] = is_lattice ? md->lattice_spacing[axis] : 1;
    return MOTE_OK;
}
