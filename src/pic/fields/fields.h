// E, B and j on the Yee lattice, and the phases that advance them. Between steps E and B are at the same
// time, with valid guard cells.
#pragma once

#include "pic/fields/source.h"
#include "pic/units.h"

// A zeroed Fields may be released.
typedef struct {
    const PicSetup *setup;
    const Block *block;
    Units units;
    Mesh electric, magnetic;
    Source current;
    Patches patches;
    Halo guards;
} Fields;

// Appends the phases that follow the deposit.
Status fields_add_phases(Fields *fields, PhaseList *list);
// Makes the meshes, with the initial fields; the block's guard must be set. The guard cells are left stale.
Status fields_create(Fields *fields, Device *device, int deposit_reach);
double fields_memory(const Fields *fields, const Device *device, int deposit_reach);
// Collective. After the cuts have moved from those of `old`. The guard cells are left stale.
Status fields_follow_cuts(Fields *fields, Device *device, const Block *old);
void fields_release(Fields *fields);
