// Making atoms and moving them with the box. New atoms are numbered on from the highest ID, as one rank of
// LAMMPS would number them.
#pragma once

#include "md/host_atoms.h"
#include "md/setup/lattice.h"

// The part of the box that is to be filled.
typedef struct {
    Region region; // on the host
    double lo[3], hi[3];
} Volume;

typedef struct {
    int types[LATTICE_MAX_BASIS];
    // With a seed, only `count` sites get an atom or, if that is 0, that fraction of them.
    int seed;
    int64_t count;
    double fraction;
} LatticeFill;

typedef struct {
    int64_t count;
    int type, seed;
    int tries;             // for each atom, before it is left out
    double least_distance; // from every other atom; may be 0
} RandomFill;

Status place_on_lattice(Md *md, const Lattice *lattice, const Volume *volume, const LatticeFill *fill,
                        Origin origin);
Status place_at_random(Md *md, const Volume *volume, const RandomFill *fill, Origin origin);
// Makes nothing outside the box, unless it `wraps` the position into it.
Status place_one(Md *md, int type, const double position[3], bool wraps);
Status highest_id(Md *md, int64_t *id);

Status replicate_atoms(Md *md, const int copies[3], Origin origin);
// Keeps each atom of the group at the same fraction of the box.
Status remap_atoms(Md *md, uint32_t group_bit, const Space *from, const Space *to);
// Zeroes the image flags along the axes that are not periodic, with a warning if any was set.
Status forget_images(Md *md, Origin origin);

static inline double host_atom_unwrapped(const Space *space, const HostAtom *atom, int axis) {
    return atom->position[axis] + atom->image[axis] * space_length(space, axis);
}
