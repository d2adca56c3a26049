// What the styles with terms of three atoms share:  pair_coeff * * FILE ELEMENT...
//
// Each atom finds its own terms in double, over its bonds in a fixed order, and adds the forces to the atoms
// of those bonds as integers.
#pragma once

#include "md/pair/kernels.h"

enum { MOST_BONDS = 32, MOST_TRIPLET_NUMBERS = 14 };

// An entry of the potential file: for a central atom, the atom that it is bonded to, and a third.
typedef struct {
    double numbers[MOST_TRIPLET_NUMBERS];
    double cutoff;
} Triplet;

// The numbers of each style, in the file's order.
enum {
    SW_EPSILON,
    SW_SIGMA,
    SW_A,
    SW_LAMBDA,
    SW_GAMMA,
    SW_COSINE,
    SW_BIG_A,
    SW_BIG_B,
    SW_P,
    SW_Q,
    SW_TOLERANCE,
    SW_NUMBERS
};
enum {
    TERSOFF_M,
    TERSOFF_GAMMA,
    TERSOFF_LAMBDA3,
    TERSOFF_C,
    TERSOFF_D,
    TERSOFF_COSINE,
    TERSOFF_N,
    TERSOFF_BETA,
    TERSOFF_LAMBDA2,
    TERSOFF_B,
    TERSOFF_R,
    TERSOFF_WIDTH,
    TERSOFF_LAMBDA1,
    TERSOFF_A,
    TERSOFF_NUMBERS
};

typedef struct {
    PairArgs pair;
    ExactSum *sums;
    const Triplet *triplets; // by the three types, from 0
    double cutoff;
    int64_t *totals; // columns of the forces and then, with TALLY_PER_ATOM, of the PAIR_SUMS
    double quantum;  // of those forces
    FaultReporter crowded;
} ThreeBodyArgs;

KERNEL_DECLARE(sum_stillinger_weber, int64_t, ThreeBodyArgs);
KERNEL_DECLARE(sum_tersoff, int64_t, ThreeBodyArgs);
// Turns the totals into forces and per-atom tallies, and clears them.
KERNEL_DECLARE(store_three_body, int64_t, ThreeBodyArgs);
