// The pair potentials, on `lanes`. Each function names the coefficients that follow the squared cutoff.
#pragma once

#include "md/pair/coulomb.h"

// A constant in the tuned loops, which so get a copy for each.
typedef struct {
    PairForm form;
    bool is_uniform, tallies;
} PairVariant;

// Lennard-Jones: 4 epsilon ((sigma / r)^12 - (sigma / r)^6).
// sigma^2 in quanta, 48 and 24 epsilon / sigma^2 in the force's units; 4 epsilon, the shift.
INLINE PairTerm lj_term(Record a, Record b, lanes inverse_squared) {
    const lanes second = a.at[1] * inverse_squared, fourth = second * second, sixth = fourth * second;
    return term_of(fourth * fourth * fused(a.at[2], sixth, -a.at[3]),
                   fused(b.at[0] * sixth, sixth - 1, -b.at[1]));
}

// Morse (1929): D (exp(-2 alpha (r - r0)) - 2 exp(-alpha (r - r0))).  alpha, r0, D; the shift.
INLINE PairTerm morse_term(Record a, Record b, Distance r) {
    const lanes decay = exponential(a.at[1] * (a.at[2] - r.value)), scaled = a.at[3] * decay;
    return central_term(2 * a.at[1] * scaled * (decay - 1), fused(scaled, decay - 2, -b.at[0]), r);
}

// Buckingham (1938): A exp(-r / rho) - C / r^6.  1 / rho, A, C; the shift.
INLINE PairTerm buck_term(Record a, Record b, Distance r) {
    const lanes inverse_squared = r.inverse * r.inverse;
    const lanes repulsion = a.at[2] * exponential(-(a.at[1] * r.value));
    const lanes dispersion = a.at[3] * inverse_squared * inverse_squared * inverse_squared;
    return central_term(a.at[1] * repulsion - 6 * dispersion * r.inverse, repulsion - dispersion - b.at[0],
                        r);
}

// A (1 + cos(pi r / cutoff)), under which atoms may coincide.  A, pi / cutoff.
INLINE PairTerm soft_term(Record a, Distance r, lanes quanta_squared) {
    r.value = choose(quanta_squared > 0, r.value, splat(0));
    r.inverse = choose(quanta_squared > 0, r.inverse, splat(0));
    const lanes angle = fused(a.at[2], r.value, splat((real)-M_PI_2));
    return central_term(a.at[1] * a.at[2] * cosine(angle), a.at[1] * (1 - sine(angle)), r);
}

// An interval of a spline, and the place in it.
typedef struct {
    lanes biased; // its number plus ROUNDING_BIAS
    lanes place;
} Interval;

// Past the end of the last interval, the place stays at 1.
INLINE Interval interval_at(lanes intervals, lanes last) {
    const lanes biased = lesser(intervals - (real)0.5, last) + ROUNDING_BIAS;
    Interval interval = {biased, lesser(intervals - (biased - ROUNDING_BIAS), splat(1))};
    return interval;
}

INLINE Record cubic_at(const Potential *potential, Interval interval, lanes first, lanes_mask is_near) {
    return gather_needed(potential->splines, bits_of(interval.biased + first) - ROUNDING_BIAS_BITS, is_near);
}

INLINE lanes cubic_value(Record c, lanes p) {
    return fused(fused(fused(c.at[3], p, c.at[2]), p, c.at[1]), p, c.at[0]);
}

INLINE lanes cubic_slope(Record c, lanes p) {
    return fused(fused(c.at[3], 3 * p, c.at[2] + c.at[2]), p, c.at[1]);
}

// Cubics in r^2: `last + 1` of the force over r from the first spline on, and then as many of the energy.
// The inner r^2 in quanta, the intervals per squared quantum, the first spline.
INLINE PairTerm table_term(const Potential *potential, Record a, lanes quanta_squared, lanes_mask is_near,
                           bool tallies) {
    const lanes last = splat((real)potential->last_interval), beyond = quanta_squared - a.at[1];
    const Interval interval = interval_at(greater(beyond * a.at[2], splat(0)), last);
    const lanes force = cubic_value(cubic_at(potential, interval, a.at[3], is_near), interval.place);
    PairTerm term = term_of(choose(beyond < 0, splat(INFINITY), force), splat(0));
    if (tallies)
        term.energy = cubic_value(cubic_at(potential, interval, a.at[3] + last + 1, is_near), interval.place);
    return term;
}

// The embedded-atom method (Daw and Baskes 1984): the sum of F(density) over atoms and of phi(r) over pairs.
// The first splines of the density that the atom gets, of the density that it gives, and of r phi.
INLINE PairTerm eam_density_term(const Potential *potential, Record a, Interval interval,
                                 lanes_mask is_near) {
    return term_of(splat(0), cubic_value(cubic_at(potential, interval, a.at[1], is_near), interval.place));
}

INLINE PairTerm eam_force_term(const Potential *potential, Record a, Distance r, Interval interval,
                               lanes_mask is_near, lanes own_slope, lanes other_slope, bool is_uniform) {
    const lanes p = interval.place, got = cubic_slope(cubic_at(potential, interval, a.at[1], is_near), p);
    // Neither form changes when the atoms swap, so the two forces are exactly opposite.
    const lanes embedding =
        is_uniform
            ? (own_slope + other_slope) * got
            : own_slope * got + other_slope * cubic_slope(cubic_at(potential, interval, a.at[2], is_near), p);
    const Record product = cubic_at(potential, interval, a.at[3], is_near);
    const lanes energy = cubic_value(product, p) * r.inverse;
    const lanes slope = fused(cubic_slope(product, p), r.inverse, embedding);
    return central_term(fused(slope, splat((real)-potential->intervals_per_span), energy * r.inverse), energy,
                        r);
}

// What a form needs of the distance. These are its slowest operations, which a CPU does best in a loop of
// their own.
typedef struct {
    lanes quanta_squared, inverse_squared;
    Distance r;
    Interval interval;
    lanes coulomb_force, coulomb_energy; // of unit charges
} Approach;

INLINE void approach_set(Approach *approach, const Potential *potential, PairForm form,
                         lanes quanta_squared) {
    approach->quanta_squared = quanta_squared;
    if (form == FORM_LJ) approach->inverse_squared = reciprocal(quanta_squared);
    if (form == FORM_LJ || form == FORM_TABLE) return;
    const Distance r = distance_of(quanta_squared);
    if (form != FORM_EAM_DENSITY) approach->r = r;
    if (form == FORM_CHARGED) {
        const Electrostatics *coulomb = &potential->coulomb;
        const PairTerm unit =
            coulomb->is_screened ? screened_coulomb_term(coulomb, r, screening_decay(coulomb, quanta_squared))
                                 : unscreened_coulomb_term(coulomb, r, quanta_squared);
        approach->coulomb_force = unit.force;
        approach->coulomb_energy = unit.energy;
    }
    if (form < FORM_EAM_DENSITY) return;
    approach->interval =
        interval_at(r.value * (real)potential->intervals_per_span, splat((real)potential->last_interval));
}

// Coulomb's term, and Buckingham's or Lennard-Jones's times `weight`. Their coefficients are as above, and
// the last is Coulomb's squared cutoff. So that a force needs only the first four, Lennard-Jones's fourth is
// that too.
INLINE PairTerm charged_term(const Electrostatics *coulomb, Record a, Record b, const Approach *approach,
                             lanes charges, real weight) {
    const lanes quanta_squared = approach->quanta_squared, inverse = approach->r.inverse * SPANS_PER_QUANTUM;
    const lanes_mask is_near = quanta_squared < (coulomb->has_buck ? b.at[3] : a.at[3]);
    PairTerm term;
    if (coulomb->has_buck) {
        term = buck_term(a, b, approach->r);
    } else {
        a.at[3] = (real)0.5 * a.at[2];
        b.at[0] = a.at[1] * (SPANS_PER_QUANTUM / 12) * a.at[2];
        term = lj_term(a, b, inverse * inverse);
    }
    if (coulomb->lj_switch.per_width != 0) {
        const PairTerm factor = switch_term(coulomb->lj_switch, quanta_squared);
        term = term_of(fused(term.force, factor.energy, term.energy * factor.force),
                       term.energy * factor.energy);
    }
    term = term_within(term, (quanta_squared < a.at[0]) & (splat(weight) != 0));
    const PairTerm electric =
        term_within(term_of(charges * approach->coulomb_force, charges * approach->coulomb_energy), is_near);
    PairTerm sum = {weight * term.force + electric.force, weight * term.energy + electric.energy,
                    electric.energy};
    return sum;
}

// The atom whose neighbours are gone through.
typedef struct {
    Record site;
    Record coefficients[2];   // if they are uniform
    lanes_fixed first_record; // if not
} Center;

INLINE Center center_at(const PairArgs *args, PairVariant variant, const real site[4], int64_t row) {
    const Potential *potential = &args->potential;
    const real *uniform = potential->coefficients + (potential->type_count + 2) * PAIR_COEFFICIENTS;
    Center center = {splat_record(site), {splat_record(uniform), splat_record(uniform + 4)}, splat_fixed(0)};
    if (variant.form == FORM_CHARGED) center.site.at[3] *= (real)potential->coulomb.strength;
    if (!variant.is_uniform)
        center.first_record = splat_fixed(2 * args->lists.atoms.type[row] * (potential->type_count + 1));
    return center;
}

INLINE bool needs_second_record(const Potential *potential, PairVariant variant) {
    const bool is_charged = variant.form == FORM_CHARGED;
    return variant.tallies ? variant.form <= FORM_BUCK || is_charged
                           : is_charged && potential->coulomb.has_buck;
}

INLINE void find_coefficients(const Potential *potential, PairVariant variant, const Center *center,
                              lanes_fixed other_type, Record *a, Record *b) {
    *a = center->coefficients[0];
    *b = center->coefficients[1];
    if (variant.is_uniform) return;
    const lanes_fixed record = other_type + other_type + center->first_record;
    *a = gather_records(potential->coefficients, record);
    if (needs_second_record(potential, variant)) *b = gather_records(potential->coefficients, record + 1);
}

// 0 beyond the cutoff. `other` is the fourth value of the neighbour's site.
INLINE PairTerm term_with_coefficients(const Potential *potential, PairVariant variant, const Center *center,
                                       const Approach *approach, lanes other, Record a, Record b) {
    const lanes quanta_squared = approach->quanta_squared;
    if (variant.form == FORM_CHARGED)
        return charged_term(&potential->coulomb, a, b, approach, center->site.at[3] * other, 1);
    const lanes_mask is_near = quanta_squared < a.at[0];
    PairTerm term;
    switch (variant.form) {
    case FORM_LJ: term = lj_term(a, b, approach->inverse_squared); break;
    case FORM_MORSE: term = morse_term(a, b, approach->r); break;
    case FORM_BUCK: term = buck_term(a, b, approach->r); break;
    case FORM_SOFT: term = soft_term(a, approach->r, quanta_squared); break;
    case FORM_TABLE: term = table_term(potential, a, quanta_squared, is_near, variant.tallies); break;
    case FORM_EAM_DENSITY: term = eam_density_term(potential, a, approach->interval, is_near); break;
    default:
        term = eam_force_term(potential, a, approach->r, approach->interval, is_near, center->site.at[3],
                              other, variant.is_uniform);
    }
    return term_within(term, is_near);
}

INLINE PairTerm pair_term(const Potential *potential, PairVariant variant, const Center *center,
                          const Approach *approach, lanes other, lanes_fixed other_type) {
    Record a, b;
    find_coefficients(potential, variant, center, other_type, &a, &b);
    return term_with_coefficients(potential, variant, center, approach, other, a, b);
}
