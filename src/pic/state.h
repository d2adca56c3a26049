// The inside of a Pic. Private to pic/.
#pragma once

#include "pic/particles/species.h"
#include "pic/pic.h"

struct Pic {
    const PicSetup *setup;
    Device *device;
    Block block;
    Fields fields;
    Plasma plasma;
    Species *species;
    PhaseList phases;
    Lockstep lockstep;
    int64_t step, particle_steps;
    double planned_memory;
};

// Runs phases outside the time steps and their timing, and releases the list.
Status pic_run_aside(Pic *pic, PhaseList *list);
Status pic_fill_guards(Pic *pic, Mesh *mesh);

// Refuses a time step that is unstable in vacuum.
Status pic_check_courant(const PicSetup *setup);
// Counts the particles, and refuses a run that does not fit the device or does not resolve its plasma
// frequency.
Status pic_survey(Pic *pic);
