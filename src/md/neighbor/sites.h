// Sites: positions as the pair loops see them. For kernel files.
//
// In single precision a coordinate is a count of quanta modulo 2^32, kept in the bits of a real. The
// difference of two near ones is then exact, wherever they are and however large the box is. In double it is
// a number.
#pragma once

#include "device/lanes_gather.h"
#include "md/neighbor/list_view.h"

INLINE real site_of_quanta(double quanta) {
#if REAL_BITS == 32
    double biased = quanta + 0x1.8p52;
    uint64_t bits;
    memcpy(&bits, &biased, sizeof bits);
    uint32_t low = (uint32_t)bits;
    real coordinate;
    memcpy(&coordinate, &low, sizeof coordinate);
    return coordinate;
#else
    return quanta;
#endif
}

// Adds the fractions of a quantum that wrapping would take away. The upright box tiles space as the tilted
// one does.
INLINE void add_tilted_excess(const SiteFrame *frame, const double position[3], double per_quantum,
                              double nudge[3]) {
    double rest[3] = {position[0], position[1], position[2]};
    UNROLL
    for (int edge = 2; edge >= 0; edge--) {
        if (frame->per_length[edge] == 0) continue;
        const double images = floor((rest[edge] - frame->lo[edge]) * frame->per_length[edge]);
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            rest[axis] -= images * frame->edges.exact[edge][axis] * (1 / per_quantum);
            nudge[axis] -= images * frame->excess[edge][axis];
        }
    }
}

// `is_tilted` is the frame's, so that a caller can make it a constant.
INLINE void site_of_position(const ListView *view, bool is_tilted, const double position[3], real site[3]) {
    const SiteFrame *frame = &view->frame;
    double nudge[3];
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const double x = position[axis], excess = frame->excess[axis][axis];
        const double below = x < frame->lo[axis] ? excess : 0, above = x >= frame->hi[axis] ? excess : 0;
        nudge[axis] = is_tilted ? frame->tie_breaker[axis] : frame->tie_breaker[axis] + below - above;
    }
    if (is_tilted && REAL_BITS == 32) add_tilted_excess(frame, position, view->per_quantum, nudge);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        site[axis] = site_of_quanta(REAL_BITS == 32
                                        ? position[axis] * view->per_quantum + nudge[axis]
                                        : on_grid(position[axis], frame->rounder[axis]) * view->per_quantum);
}

// For a row whose position is fresh.
INLINE void site_in_frame(const ListView *view, bool is_tilted, int64_t row, real site[3]) {
    double position[3];
    UNROLL
    for (int axis = 0; axis < 3; axis++) position[axis] = view->atoms.position[axis][row];
    site_of_position(view, is_tilted, position, site);
}

INLINE real *site_in_messages(const SiteMessages *messages, int32_t place) {
    return place < messages->split ? messages->first + 3 * (int64_t)place
                                   : messages->second + 3 * (int64_t)(place - messages->split);
}

INLINE bool site_was_sent(const ListView *view, int64_t row) {
    return view->ghost_places && row >= view->atoms.count;
}

INLINE const real *sent_site(const ListView *view, int64_t row) {
    return site_in_messages(&view->ghost_sites, view->ghost_places[row - view->atoms.count]);
}

INLINE void site_of_row(const ListView *view, int64_t row, real site[3]) {
    if (!site_was_sent(view, row)) {
        site_in_frame(view, view->frame.is_tilted, row, site);
        return;
    }
    const real *sent = sent_site(view, row);
    UNROLL
    for (int axis = 0; axis < 3; axis++) site[axis] = sent[axis];
}

// Moves a site to one of its periodic images.
INLINE void site_shift(const SiteEdges *edges, const int image[3], real site[3]) {
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
#if REAL_BITS == 32
        uint32_t quanta, offset = 0;
        UNROLL
        for (int edge = axis; edge < 3; edge++) offset += (uint32_t)image[edge] * edges->whole[edge][axis];
        memcpy(&quanta, &site[axis], sizeof quanta);
        quanta += offset;
        memcpy(&site[axis], &quanta, sizeof quanta);
#else
        double offset = 0;
        UNROLL
        for (int edge = axis; edge < 3; edge++) offset += image[edge] * edges->exact[edge][axis];
        site[axis] += offset;
#endif
    }
}

// Where a row was at the last rebuild, to a quantum. It depends on the listed site alone.
INLINE void listed_position(const ListedPositions *listed, int64_t row, double position[3]) {
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
#if REAL_BITS == 32
        const double now = on_grid(listed->position[axis][row] * listed->per_quantum, 0x1.8p52);
        const real site = site_of_quanta(now);
        uint32_t bits_now, bits_then;
        memcpy(&bits_now, &site, sizeof site);
        memcpy(&bits_then, &listed->site[axis][row], sizeof site);
        position[axis] = (now - (int32_t)(bits_now - bits_then)) * (1 / listed->per_quantum);
#else
        position[axis] = listed->site[axis][row] * (1 / listed->per_quantum);
#endif
    }
}

// In quanta.
INLINE lanes site_difference(lanes a, lanes b) {
#if REAL_BITS == 32
    return to_real((lanes_fixed)((lanes_unsigned)bits_of(a) - (lanes_unsigned)bits_of(b)));
#else
    return a - b;
#endif
}

INLINE lanes squared_length(const lanes vector[3]) {
    return fused(vector[2], vector[2], fused(vector[1], vector[1], vector[0] * vector[0]));
}

// Sets the differences own - other, and returns the squared distance.
INLINE lanes site_separation(const lanes own[3], const lanes other[3], lanes difference[3]) {
    UNROLL
    for (int axis = 0; axis < 3; axis++) difference[axis] = site_difference(own[axis], other[axis]);
    return squared_length(difference);
}

// Bit i is set if the atom is on the first side of exclusion i, and bit i + MAX_EXCLUSIONS if on the second.
INLINE uint32_t exclusion_sides(const ListView *view, int64_t row) {
    uint32_t sides = 0;
    for (int i = 0; i < view->exclusion_count; i++) {
        const Exclusion *exclusion = &view->exclusions[i];
        for (int side = 0; side < 2; side++) {
            bool is_on = exclusion->by_group ? atom_in_group(&view->atoms, row, exclusion->side[side])
                                             : (uint32_t)view->atoms.type[row] == exclusion->side[side];
            sides |= (uint32_t)is_on << (i + side * MAX_EXCLUSIONS);
        }
    }
    return sides;
}

// A neighbour is excluded if it is on any of these sides.
INLINE uint32_t opposite_sides(uint32_t sides) {
    return sides << MAX_EXCLUSIONS | sides >> MAX_EXCLUSIONS;
}

// Whether special_bonds leaves a pair out. As in LAMMPS, the images beyond half the box are ordinary
// neighbours.
INLINE bool pair_is_special(const ListView *view, int64_t row, int64_t other_row, const real difference[3]) {
    const Atoms *atoms = &view->atoms;
    bool is_nearest = true;
    UNROLL
    for (int axis = 0; axis < 3; axis++) is_nearest &= fabs((double)difference[axis]) <= view->half_box[axis];
    return is_nearest && linkage_leaves_out(&view->specials, &view->specials.list[atoms->pattern[row]],
                                            atoms->id[other_row] - atoms->id[row]);
}
