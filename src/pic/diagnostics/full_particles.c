#include "base/constants.h"
#include "base/memory.h"
#include "domain/ranks.h"
#include "pic/diagnostics/full_parts.h"

// The records of the fields have WarpX's names.
static const struct {
    const char *name;
    Component component;
} variables[VARIABLE_COUNT] = {
    [VARIABLE_UX] = {"ux", {"momentum", "x", .dimension = {1, 1, -1, 0}, .weighting_power = 1}},
    [VARIABLE_UY] = {"uy", {"momentum", "y", .dimension = {1, 1, -1, 0}, .weighting_power = 1}},
    [VARIABLE_UZ] = {"uz", {"momentum", "z", .dimension = {1, 1, -1, 0}, .weighting_power = 1}},
    [VARIABLE_WEIGHT] = {"w", {"weighting", .weighting_power = 1, .macro_weighted = true}},
    [VARIABLE_EX] = {"Ex", {"ex", .dimension = {1, 1, -3, -1}}},
    [VARIABLE_EY] = {"Ey", {"ey", .dimension = {1, 1, -3, -1}}},
    [VARIABLE_EZ] = {"Ez", {"ez", .dimension = {1, 1, -3, -1}}},
    [VARIABLE_BX] = {"Bx", {"bx", .dimension = {0, 1, -2, -1}}},
    [VARIABLE_BY] = {"By", {"by", .dimension = {0, 1, -2, -1}}},
    [VARIABLE_BZ] = {"Bz", {"bz", .dimension = {0, 1, -2, -1}}},
};

static const Component id_component = {.record = "id"};

typedef struct {
    OpenPmdFile *file;
    const PicSetup *setup;
    const SpeciesOutput *output;
    double *momenta; // of a batch, in SI
} SpeciesWriter;

const char *particle_variable_name(ParticleVariable variable) {
    return variable < VARIABLE_COUNT ? variables[variable].name : NULL;
}

static Component length_component(const char *record, int axis) {
    static const char *const labels[] = {"x", "y", "z"};
    return (Component){record, labels[axis], .dimension = {.length = 1}};
}

static void describe_methods(OpenPmdFile *file, const PicSetup *setup) {
    static const char *const pushers[] = {
        [PUSHER_BORIS] = "Boris", [PUSHER_VAY] = "Vay", [PUSHER_HIGUERA_CARY] = "HigueraCary"};
    const char *deposition = setup->deposition == DEPOSITION_ESIRKEPOV ? "Esirkepov"
                             : setup->deposition == DEPOSITION_DIRECT  ? "directMorseNielson"
                                                                       : "other";
    const char *interpolation = setup->galerkin ? "energyConserving" : "uniform";
    openpmd_describe_species(file, "particleShape", ITEM_DOUBLE, &(double){setup->shape_order});
    openpmd_describe_species(file, "currentDeposition", ITEM_TEXT, &deposition);
    openpmd_describe_species(file, "particlePush", ITEM_TEXT, &pushers[setup->pusher]);
    openpmd_describe_species(file, "particleInterpolation", ITEM_TEXT, &interpolation);
    openpmd_describe_species(file, "particleSmoothing", ITEM_TEXT, &(const char *){"none"});
}

static void add_records(const SpeciesWriter *writer, bool synchronised) {
    OpenPmdFile *file = writer->file;
    const SpeciesSetup *species = &writer->setup->species[writer->output->species];
    openpmd_add_column(file, id_component, ITEM_UINT64);
    openpmd_add_constant(file, (Component){"charge", .dimension = {0, 0, 1, 1}, .weighting_power = 1},
                         species->charge);
    openpmd_add_constant(file, (Component){"mass", .dimension = {.mass = 1}, .weighting_power = 1},
                         species->mass);
    for (int axis = 0; axis < 3; axis++) {
        openpmd_add_constant(file, length_component("positionOffset", axis), 0);
        if (axis_is_active(writer->setup->grid.dims, axis))
            openpmd_add_column(file, length_component("position", axis), ITEM_DOUBLE);
        else
            openpmd_add_constant(file, length_component("position", axis), 0);
    }
    for (ParticleVariable variable = 0; variable < VARIABLE_COUNT; variable++) {
        Component component = variables[variable].component;
        if (variable <= VARIABLE_UZ && !synchronised) component.time_offset = -writer->setup->time_step / 2;
        if (writer->output->variables[variable]) openpmd_add_column(file, component, ITEM_DOUBLE);
    }
}

static const double *variable_values(SpeciesWriter *writer, const ParticleBatch *batch,
                                     ParticleVariable variable) {
    if (variable >= VARIABLE_EX) return batch->fields[variable - VARIABLE_EX];
    if (variable == VARIABLE_WEIGHT) return batch->weight;
    double unit = writer->setup->species[writer->output->species].mass * SPEED_OF_LIGHT;
    for (int64_t i = 0; i < batch->count; i++)
        writer->momenta[i] = unit * batch->momentum[variable - VARIABLE_UX][i];
    return writer->momenta;
}

static Status write_batch(const ParticleBatch *batch, void *context) {
    SpeciesWriter *writer = context;
    TRY(RESIZE(writer->momenta, (size_t)batch->count));
    openpmd_write_column(writer->file, id_component, ITEM_UINT64, batch->first, batch->count, batch->id);
    for (int axis = 0; axis < 3; axis++)
        if (axis_is_active(writer->setup->grid.dims, axis))
            openpmd_write_column(writer->file, length_component("position", axis), ITEM_DOUBLE, batch->first,
                                 batch->count, batch->position[axis]);
    for (ParticleVariable variable = 0; variable < VARIABLE_COUNT; variable++)
        if (writer->output->variables[variable])
            openpmd_write_column(writer->file, variables[variable].component, ITEM_DOUBLE, batch->first,
                                 batch->count, variable_values(writer, batch, variable));
    return MOTE_OK;
}

static ParticlePatch own_patch(const Pic *pic, int species) {
    const GridSetup *grid = &pic_setup(pic)->grid;
    const Box own = pic_block(pic)->owned;
    ParticlePatch patch = {.count = pic_own_particle_count(pic, species)};
    patch.first = ranks_sum_before(patch.count);
    for (int axis = 0; axis < 3; axis++) {
        patch.lo[axis] = grid->lo[axis] + own.lo[axis] * grid_spacing(grid, axis);
        patch.hi[axis] = grid->lo[axis] + own.hi[axis] * grid_spacing(grid, axis);
    }
    return patch;
}

Status full_write_species(OpenPmdFile *file, Pic *pic, const SpeciesOutput *output, bool synchronised) {
    const PicSetup *setup = pic_setup(pic);
    SpeciesWriter writer = {file, setup, output, NULL};
    const ParticlePatch patch = own_patch(pic, output->species);
    openpmd_add_species(file, setup->species[output->species].name, pic_particle_count(pic, output->species),
                        &patch);
    describe_methods(file, setup);
    add_records(&writer, synchronised);
    Status status = pic_read_particles(pic, output->species, synchronised, write_batch, &writer);
    free(writer.momenta);
    return status;
}
