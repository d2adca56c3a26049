// The kernels that make a species' particles. Each runs twice: to count them, and then to write them.
#pragma once

#include "device/kernel.h"
#include "pic/particles/view.h"

// Counts of the particles with something wrong.
typedef struct {
    int64_t bad_density, bad_weight, bad_momentum;
} SeedFaults;

typedef struct {
    SpeciesView species;
    SpeciesSetup setup; // with its formulas and its list on the device
    int species_index, species_count;
    uint32_t seed;
    bool writes;
    // Set while counting: the faults, and for each tile the bits of its largest density / gamma.
    SeedFaults *faults;
    int64_t *peak_densities;
} SeedArgs;

// Over tiles.
KERNEL_DECLARE(seed_cells, int64_t, SeedArgs);
// Over the list.
KERNEL_DECLARE(seed_listed, int64_t, SeedArgs);
