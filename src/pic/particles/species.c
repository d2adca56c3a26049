#include "pic/particles/species.h"

#include "device/upload.h"

#include <inttypes.h>
#include <math.h>

enum { POSITION, MOMENTUM, WEIGHT, ID };

Status species_create(Species *species, Device *device) {
    const Plasma *plasma = species->plasma;
    const Attribute attributes[] = {
        [POSITION] =
            {"position", ATTRIBUTE_FIXED, plasma->setup->grid.dims, {.length = 1}, CARRIED_BY_MIGRATION},
        [MOMENTUM] =
            {"momentum", ATTRIBUTE_REAL, 3, {.length = 1, .mass = 1, .time = -1}, CARRIED_BY_MIGRATION},
        [WEIGHT] = {"weighting", ATTRIBUTE_REAL, 1, {0}, CARRIED_BY_MIGRATION},
        [ID] = {"id", ATTRIBUTE_INT64, 1, {0}, CARRIED_BY_MIGRATION},
    };
    return tiled_create(&species->store, device, plasma->fields->block, &species->plasma->transit, attributes,
                        COUNT_OF(attributes));
}

void species_release(Species *species) {
    tiled_release(&species->store);
}

Status plasma_create(Plasma *plasma, Device *device) {
    const FieldFormulas *external = &plasma->setup->external_fields;
    for (int c = 0; c < 6; c++)
        TRY(formula_upload(&plasma->external_steps[c], device, external->components[c],
                           &plasma->external_formulas[c]));
    if (plasma->setup->species_count == 0) return MOTE_OK;
    size_t tiles = (size_t)block_tile_count(plasma->fields->block);
    return buffer_reserve(&plasma->top_speeds, device, 3 * tiles * sizeof(double), "tiles");
}

void plasma_release(Plasma *plasma) {
    buffer_release(&plasma->transit.buffer);
    buffer_release(&plasma->top_speeds);
    for (int c = 0; c < 6; c++) buffer_release(&plasma->external_steps[c]);
}

SpeciesView species_view(const Species *species) {
    const PicSetup *setup = species->plasma->setup;
    const Table *table = &species->store.table;
    SpeciesView view = {.tiled = tiled_view(&species->store),
                        .grid = setup->grid,
                        .order = setup->shape_order,
                        .weight = table_column(table, WEIGHT, 0),
                        .id = table_column(table, ID, 0)};
    for (int axis = 0, component = 0; axis < 3; axis++) {
        view.courant[axis] = species->plasma->fields->units.courant[axis];
        view.momentum[axis] = table_column(table, MOMENTUM, axis);
        if (axis_is_active(setup->grid.dims, axis))
            view.position[axis] = table_column(table, POSITION, component++);
    }
    return view;
}

Forces species_forces(const Species *species, int64_t step, double fraction) {
    const Plasma *plasma = species->plasma;
    const PicSetup *setup = plasma->setup;
    double charge_to_mass =
        species->setup->charge / ELEMENTARY_CHARGE * (ELECTRON_MASS / species->setup->mass);
    Forces forces = {.electric = plasma->fields->electric.view,
                     .magnetic = plasma->fields->magnetic.view,
                     .galerkin = setup->galerkin,
                     .pusher = setup->pusher,
                     .strength = 0.5 * fraction * charge_to_mass,
                     .time = (double)step * setup->time_step};
    for (int c = 0; c < 6; c++) {
        Formula formula = setup->external_fields.components[c];
        forces.inverse_units[c] = 1 / field_unit(&plasma->fields->units, c);
        if (formula_is_constant(formula)) {
            forces.constants[c] = formula_evaluate(formula, NULL) * forces.inverse_units[c];
        } else {
            forces.formulas[c] = plasma->external_formulas[c];
            forces.has_formulas = true;
        }
    }
    return forces;
}

static Box region_tiles(const Species *species, const PhaseCall *call) {
    return block_tiles(species->store.block, call->region);
}

static bool is_first_step(void *state, int64_t step) {
    (void)state;
    return step == 0;
}

// The input gives momenta at the time of the positions; the leapfrog needs them half a step earlier.
static Status push_back(void *state, const PhaseCall *call) {
    const Species *species = state;
    PushArgs args = {species_view(species), species_forces(species, call->step, -0.5), NULL};
    return push_tiles(call->queue, region_tiles(species, call), &args);
}

static Status push(void *state, const PhaseCall *call) {
    const Species *species = state;
    PushArgs args = {species_view(species), species_forces(species, call->step, 1),
                     species->plasma->top_speeds.data};
    return push_tiles(call->queue, region_tiles(species, call), &args);
}

static Status deposit(const Species *species, const PhaseCall *call, DepositMode mode) {
    const Plasma *plasma = species->plasma;
    const Units *units = &plasma->fields->units;
    DepositArgs args = {
        species_view(species), plasma->fields->patches.view, mode, plasma->top_speeds.data, {0}};
    double density = species->setup->charge / cell_volume(&plasma->setup->grid) / units->charge_density;
    for (int c = 0; c < 3; c++)
        args.unit_source[c] = mode == DEPOSIT_CHARGE ? density : density / units->courant[c];
    return deposit_tiles(call->queue, region_tiles(species, call), &args);
}

static Status move(void *state, const PhaseCall *call) {
    const Species *species = state;
    if (species->store.totals.faults)
        return FAILED("in step %" PRId64
                      ", momenta of '%s' are no longer finite numbers: the run is unstable, or a "
                      "field is infinite or undefined at a particle",
                      call->step + 1, species->setup->name);
    return deposit(species, call,
                   species->plasma->setup->deposition == DEPOSITION_DIRECT ? DEPOSIT_DIRECT
                                                                           : DEPOSIT_ESIRKEPOV);
}

static Status deposit_charge(void *state, const PhaseCall *call) {
    return deposit(state, call, DEPOSIT_CHARGE);
}

static Phase species_phase(Species *species, const char *name, Status (*run)(void *, const PhaseCall *)) {
    return (Phase){.name = name,
                   .run = run,
                   .state = species,
                   .reach = shape_reach(species->plasma->setup->shape_order)};
}

Status species_add_phases(Species *species, PhaseList *list) {
    Phase phases[] = {species_phase(species, "gather and push", push_back),
                      species_phase(species, "gather and push", push),
                      species_phase(species, "move and deposit", move)};
    phases[0].is_due = is_first_step;
    phases[1].then[0] = tiled_plan(&species->store);
    phases[2].then[0] = tiled_migrate(&species->store);
    for (int i = 0; i < COUNT_OF(phases); i++) TRY(phases_append(list, phases[i]));
    return MOTE_OK;
}

Phase species_charge_phase(Species *species) {
    return species_phase(species, "deposit charge", deposit_charge);
}
