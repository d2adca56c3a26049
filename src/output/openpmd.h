// One step in openPMD 1.1.0, with the ED-PIC extension if asked for. It knows named arrays in SI, not
// physics. Errors are reported by openpmd_finish. All ranks make the same calls, each with its own
// part of the values, but for openpmd_write_column.
#pragma once

#include "output/hdf5_file.h"

// Powers of length, mass, time and current.
typedef struct {
    double length, mass, time, current;
} Dimension;

// The values of a mesh lie at the cells' centres. Axes are listed from the slowest.
typedef struct {
    int rank;
    const char *labels[3];
    uint64_t shape[3];
    double spacing[3], offset[3];
    Slab own; // the cells that this rank has values of
} MeshGrid;

// This rank's particles of a species: their place among all, and the box that holds them, in x, y and z.
typedef struct {
    int64_t first, count;
    double lo[3], hi[3];
} ParticlePatch;

typedef struct {
    const char *folder, *author; // the author may be NULL
    int step_digits;
    int64_t step;
    double time, time_step;
    bool is_ed_pic;
} OpenPmdStep;

// A component of a record. A scalar record has one, whose name is NULL.
typedef struct {
    const char *record, *name;
    Dimension dimension;
    double time_offset;
    double weighting_power; // of particles: how the value scales from one real particle to a macroparticle
    bool macro_weighted;    // it is so scaled already
} Component;

typedef struct OpenPmdFile OpenPmdFile;

// Warns if the folder holds steps of an earlier run.
void openpmd_warn_of_old_files(const char *folder, Origin origin);
Status openpmd_create(const OpenPmdStep *step, OpenPmdFile **file);
// Frees the file. It is kept only if `status`, which comes back, and all of the calls were good.
Status openpmd_finish(OpenPmdFile *file, Status status);

void openpmd_add_mesh(OpenPmdFile *file, const MeshGrid *grid, Component component, const double *values);
// Adds an attribute that describes all meshes. It follows the first of them.
void openpmd_describe_meshes(OpenPmdFile *file, const char *name, ItemType type, int length,
                             const void *items);

// The calls that follow are about this species, which has `count` particles on all ranks.
void openpmd_add_species(OpenPmdFile *file, const char *name, int64_t count, const ParticlePatch *own);
void openpmd_describe_species(OpenPmdFile *file, const char *name, ItemType type, const void *item);
void openpmd_add_constant(OpenPmdFile *file, Component component, double value);
void openpmd_add_column(OpenPmdFile *file, Component component, ItemType type);
void openpmd_write_column(OpenPmdFile *file, Component component, ItemType type, int64_t first, int64_t count,
                          const void *items);
