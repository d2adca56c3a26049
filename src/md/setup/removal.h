// Deleting atoms as one rank of LAMMPS does, which decides the IDs and so the velocities that are drawn
// later. `doomed` has an entry for each atom of md_read_atoms.
#pragma once

#include "md/host_atoms.h"

// Marks atoms of the first group until none is within the distance of one of the second.
Status mark_overlaps(Md *md, double distance, uint32_t first_bit, uint32_t second_bit, bool *doomed);
// Fills each hole with the last atom.
Status remove_atoms(Md *md, bool *doomed, bool renumbers);
