// What a fix or compute offers to c_ID and f_ID. Its style sets the shape when it is created, and the
// values in each update.
#pragma once

#include "device/device.h"

typedef struct {
    bool has_scalar, has_vector, has_array, has_per_atom;
    // Extensive values grow with the number of atoms, and thermo may divide them by it.
    bool scalar_is_extensive, vector_is_extensive, array_is_extensive;
    const bool *extensive_entries; // for a vector whose entries differ in that; else NULL
    int every;                     // a fix's values may be read only on multiples of this step; 0: on any

    double scalar;
    int vector_size;
    double *vector;
    int64_t rows;
    bool rows_vary; // then a row beyond the last reads as 0
    int columns;
    double *array; // row after row

    // Doubles on the device, by row of md_atoms: column c starts at c * atom_count. `atom_columns` is 0 for a
    // per-atom vector, which has the one column 0.
    int atom_columns;
    Buffer per_atom;
} Results;

// These set `has_...` and the size. The values are 0 afterwards, and are freed with their owner.
Status results_make_vector(Results *results, int size);
Status results_make_array(Results *results, int64_t rows, int columns);
// Makes room for that many atoms.
Status results_reserve_per_atom(Results *results, Device *device, int64_t atom_count);
void results_release(Results *results);
