// Full diagnostics: cell-centred fields and particles, as one openPMD file a step.
#pragma once

#include "base/intervals.h"
#include "pic/pic.h"

// What can be written of a particle, besides its ID, position, charge and mass.
typedef enum {
    VARIABLE_UX,
    VARIABLE_UY,
    VARIABLE_UZ,
    VARIABLE_WEIGHT,
    VARIABLE_EX,
    VARIABLE_EY,
    VARIABLE_EZ,
    VARIABLE_BX,
    VARIABLE_BY,
    VARIABLE_BZ,
    VARIABLE_COUNT,
} ParticleVariable;

typedef struct {
    int species;
    bool variables[VARIABLE_COUNT];
} SpeciesOutput;

typedef struct {
    const char *name, *author; // borrowed; the author may be NULL
    char *folder;
    Origin origin;
    int step_digits; // at least, in the files' names
    Intervals intervals;
    bool at_last_step;
    bool synchronised; // momenta are at the time of the positions, not half a step behind
    bool stands_for_plotfile;
    bool is_checkpoint; // then `folder` is the start of its files' names, and it lists no fields or species
    FieldRequest *fields;
    int field_count;
    SpeciesOutput *species;
    int species_count;
} FullDiagnostic;

// The names that decks use, such as "jx" and "ux"; NULL after the last.
const char *quantity_name(Quantity quantity);
const char *particle_variable_name(ParticleVariable variable);

// The first step from `step` on at which it writes, or INT64_MAX.
int64_t full_diagnostic_next(const FullDiagnostic *diagnostic, int64_t step, int64_t last_step);
// Writes the engine's present step.
Status full_diagnostic_write(const FullDiagnostic *diagnostic, Pic *pic);
void full_diagnostic_release(FullDiagnostic *diagnostic);
