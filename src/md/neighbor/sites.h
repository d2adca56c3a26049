// Sites: positions as the pair loops see them. For kernel files.
//
// In single precision a coordinate is a count of quanta modulo 2^32, kept in the bits of a real. The
// difference of two near ones is then exact, wherever they are and however large the box is. In double it is
// a number.
#pragma once

#include "device/lanes_gather.h"
#include "md/neighbor/list_view.h"

// Of a length or position, in the units of the run.
INLINE real site_coordinate(const ListView *view, double position) {
#if REAL_BITS == 32
    double biased = position * view->per_quantum + 0x1.8p52;
    uint64_t bits;
    memcpy(&bits, &biased, sizeof bits);
    uint32_t low = (uint32_t)bits;
    real coordinate;
    memcpy(&coordinate, &low, sizeof coordinate);
    return coordinate;
#else
    return position * view->per_quantum;
#endif
}

// The same coordinate, `image` box lengths further.
INLINE real site_shifted(const ListView *view, real coordinate, int axis, int image) {
    real edge = site_coordinate(view, space_length(&view->atoms.space, axis));
#if REAL_BITS == 32
    uint32_t quanta, edge_quanta;
    memcpy(&quanta, &coordinate, sizeof quanta);
    memcpy(&edge_quanta, &edge, sizeof edge_quanta);
    quanta += (uint32_t)image * edge_quanta;
    memcpy(&coordinate, &quanta, sizeof coordinate);
    return coordinate;
#else
    return coordinate + image * edge;
#endif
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
