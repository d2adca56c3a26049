// The three formats of EAM potential files: funcfl has one element, setfl has several, and Finnis and
// Sinclair's has a density for each two of them.
#pragma once

#include "md/pair/potential_file.h"

typedef enum { EAM_FUNCFL, EAM_SETFL, EAM_FINNIS_SINCLAIR } EamFormat;

// Values at 0, `step`, 2 `step` and so on.
typedef struct {
    int count;
    double step;
} EamGrid;

// A zeroed EamTables is a valid empty one.
typedef struct {
    int element_count;
    char **names; // none in funcfl
    double *masses;
    EamGrid densities, distances;
    double most_density, cutoff;
    double *embedding; // by element
    double *density;   // by the element that gives it, and then the one that gets it
    double *product;   // r phi, by both elements; in funcfl, the effective charge
} EamTables;

Status eam_read(const Md *md, const char *name, Origin origin, EamFormat format, EamTables *tables);
// Makes one set of tables, on a common grid, with an element for each funcfl file.
Status eam_merge(const EamTables *const *files, int count, EamTables *merged);
void eam_release(EamTables *tables);

static inline double *eam_embedding(const EamTables *tables, int element) {
    return &tables->embedding[(int64_t)element * tables->densities.count];
}

// `values` is `density` or `product`.
static inline double *eam_of_two(const EamTables *tables, double *values, int first, int second) {
    return &values[((int64_t)first * tables->element_count + second) * tables->distances.count];
}
