// One block's turn at the monitors of a step. Kernels add to tallies on the device, and one copy brings all
// of them into the report.
#pragma once

#include "pic/diagnostics/derived.h"
#include "pic/diagnostics/monitor.h"
#include "pic/diagnostics/tables/field_sum_kernels.h"
#include "pic/diagnostics/tables/particle_sum_kernels.h"
#include "pic/state.h"

enum { MOST_FORMULAS = 4, MOST_PENDING_TALLIES = 32 };

// It is kept from step to step, since a GPU is slow to allocate. Nothing in it lasts across an exchange of
// guards, at which another block may take its turn.
typedef struct Workspace {
    Buffer tallies; // zero between uses
    Buffer pages, momenta, given, found, formulas[MOST_FORMULAS];
    uint32_t histogram_places; // a bit for each place of an exact sum that a histogram has needed
    int64_t drawing_ticket;    // of the writer thread

    // In lockstep, the report of a step that is not written yet.
    bool is_waiting;
    int64_t waiting_step;
    Report waiting;
} Workspace;

typedef struct {
    ReportKey first;
    int sum_count, maximum_count;
    size_t offset;
} PendingTally;

struct Gathering {
    Pic *pic;
    Queue *queue;
    Report *report;
    Workspace *workspace;
    PendingTally pending[MOST_PENDING_TALLIES];
    int pending_count;
    size_t pending_size;
    bool has_current; // with valid guard cells, in `current`
    FieldView current;
};

void workspace_release(Workspace *workspace);

// Gives zeroed sums and maxima, whose keys follow `first`. Launch their kernels before the next call here.
Status gathering_tally(Gathering *gathering, ReportKey first, int sum_count, int maximum_count, Tally *tally);
// Waits for the device if any tallies are pending, and adds them to the report.
Status gathering_flush(Gathering *gathering);
// As pic_derive_field.
Status gathering_derive(Gathering *gathering, FieldRequest request, DerivedField *field);
// Copies a formula into one of the workspace's slots.
Status gathering_formula(Gathering *gathering, int slot, Formula formula, Formula *on_device);

Status gathering_fields(Gathering *gathering, FieldView fields[6]);
// For a formula of FIELD_VARIABLES. It takes the first slot.
Status gathering_field_formula(Gathering *gathering, Formula formula, FieldFormula *on_device);
// A species' particles, perhaps with a copy of their momenta that is pushed to the time of their positions.
// The list lasts until the next one is made.
Status gathering_particles(Gathering *gathering, int species, bool synchronised, ParticleList *list);

// The passes that kinds share, for those of the SHARED_ bits that are set.
Status gather_shared_field_sums(Gathering *gathering, unsigned shares);
Status gather_shared_species_sums(Gathering *gathering, unsigned shares, int species,
                                  const ParticleList *list);
// If the species was asked for its energies, adds them up.
Status gather_noted_energies(Gathering *gathering, int species);
