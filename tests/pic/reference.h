// A plain particle-in-cell step in SI and in double, straight from the papers. It shares no code with the
// engine.
#pragma once

#include "pic/run.h"

// Fields are by Quantity, from Ex to rho, as run_field gives them.
typedef struct {
    const PicSetup *setup;
    double *fields[QUANTITY_RHO + 1];
    TestParticle *particles; // of the first species, half a step behind
    int64_t count;
    double time;
} Reference;

// Takes the state of a run with one species.
Reference reference_copy(Run *run);
// Sets each particle's `fields`, from before the step.
void reference_step(Reference *reference);
void reference_release(Reference *reference);
