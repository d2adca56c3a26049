// One species: its particles, and the phases that advance them.
#pragma once

#include "domain/tiled_migration.h"
#include "pic/fields/fields.h"
#include "pic/particles/step_kernels.h"

// What all species share. They take their turns with the scratch memory.
typedef struct {
    const PicSetup *setup;
    Fields *fields;
    Transit transit;
    Buffer top_speeds;
    Buffer external_steps[6];
    Formula external_formulas[6]; // on the device
} Plasma;

// A zeroed Species may be released.
typedef struct {
    const SpeciesSetup *setup;
    int index;
    Plasma *plasma;
    TiledParticles store;
} Species;

// May be called again when the block has changed.
Status plasma_create(Plasma *plasma, Device *device);
void plasma_release(Plasma *plasma);

// Makes an empty species.
Status species_create(Species *species, Device *device);
void species_release(Species *species);
SpeciesView species_view(const Species *species);
// For a push over that fraction of a step, with the fields after that many steps.
Forces species_forces(const Species *species, int64_t step, double fraction);

// Appends the push, the move with its deposit into the fields' patches, and the migration.
Status species_add_phases(Species *species, PhaseList *list);
// Deposits the charge into the fields' patches.
Phase species_charge_phase(Species *species);
