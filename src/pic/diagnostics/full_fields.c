#include "base/memory.h"
#include "pic/diagnostics/full_parts.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    Component component; // its time offset is in steps
} quantities[] = {
    [QUANTITY_EX] = {"Ex", {"E", "x", .dimension = {1, 1, -3, -1}}},
    [QUANTITY_EY] = {"Ey", {"E", "y", .dimension = {1, 1, -3, -1}}},
    [QUANTITY_EZ] = {"Ez", {"E", "z", .dimension = {1, 1, -3, -1}}},
    [QUANTITY_BX] = {"Bx", {"B", "x", .dimension = {0, 1, -2, -1}}},
    [QUANTITY_BY] = {"By", {"B", "y", .dimension = {0, 1, -2, -1}}},
    [QUANTITY_BZ] = {"Bz", {"B", "z", .dimension = {0, 1, -2, -1}}},
    [QUANTITY_JX] = {"jx", {"j", "x", .dimension = {-2, 0, 0, 1}, .time_offset = -0.5}},
    [QUANTITY_JY] = {"jy", {"j", "y", .dimension = {-2, 0, 0, 1}, .time_offset = -0.5}},
    [QUANTITY_JZ] = {"jz", {"j", "z", .dimension = {-2, 0, 0, 1}, .time_offset = -0.5}},
    [QUANTITY_RHO] = {"rho", {"rho", .dimension = {-3, 0, 1, 1}}},
    [QUANTITY_DIV_E] = {"divE", {"divE", .dimension = {0, 1, -3, -1}}},
    [QUANTITY_DIV_B] = {"divB", {"divB", .dimension = {-1, 1, -2, -1}}},
    [QUANTITY_PARTICLES_PER_CELL] = {"part_per_cell", {.record = "part_per_cell"}},
};

const char *quantity_name(Quantity quantity) {
    return (int)quantity < COUNT_OF(quantities) ? quantities[quantity].name : NULL;
}

static const char *const axis_labels[] = {"x", "y", "z"};

static MeshGrid mesh_grid(const GridSetup *grid, Box own) {
    MeshGrid mesh = {0};
    for (int axis = 2; axis >= 0; axis--) {
        if (!axis_is_active(grid->dims, axis)) continue;
        mesh.labels[mesh.rank] = axis_labels[axis];
        mesh.shape[mesh.rank] = (uint64_t)grid->cells[axis];
        mesh.own.start[mesh.rank] = own.lo[axis];
        mesh.own.size[mesh.rank] = box_extent(own, axis);
        mesh.spacing[mesh.rank] = grid_spacing(grid, axis);
        mesh.offset[mesh.rank++] = grid->lo[axis];
    }
    return mesh;
}

static void describe_solver(OpenPmdFile *file, const PicSetup *setup) {
    const char *field_walls[6], *particle_walls[6], *smoothing = "none";
    char parameters[128] = "period=1;compensator=false";
    int wall_count = 0;
    for (int axis = 2; axis >= 0; axis--) {
        if (!axis_is_active(setup->grid.dims, axis)) continue;
        for (int side = 0; side < 2; side++, wall_count++) {
            bool is_periodic = setup->grid.walls[axis][side] == WALL_PERIODIC;
            field_walls[wall_count] = is_periodic ? "periodic" : "reflecting";
            particle_walls[wall_count] = is_periodic ? "periodic" : "absorbing";
        }
        if (setup->filter_passes[axis] > 0) smoothing = "Binomial";
        size_t used = strlen(parameters);
        snprintf(parameters + used, sizeof parameters - used, ";numPasses_%s=%d", axis_labels[axis],
                 setup->filter_passes[axis]);
    }
    openpmd_describe_meshes(file, "fieldSolver", ITEM_TEXT, SCALAR, &(const char *){"Yee"});
    openpmd_describe_meshes(file, "fieldBoundary", ITEM_TEXT, wall_count, field_walls);
    openpmd_describe_meshes(file, "particleBoundary", ITEM_TEXT, wall_count, particle_walls);
    openpmd_describe_meshes(file, "chargeCorrection", ITEM_TEXT, SCALAR, &(const char *){"none"});
    openpmd_describe_meshes(file, "currentSmoothing", ITEM_TEXT, SCALAR, &smoothing);
    if (strcmp(smoothing, "none") != 0)
        openpmd_describe_meshes(file, "currentSmoothingParameters", ITEM_TEXT, SCALAR,
                                &(const char *){parameters});
}

static Status write_field(OpenPmdFile *file, Pic *pic, FieldRequest field, double *values) {
    const PicSetup *setup = pic_setup(pic);
    Component component = quantities[field.quantity].component;
    component.time_offset *= setup->time_step;
    TRY(pic_read_field(pic, field, values));
    char *record = NULL;
    if (field.species != ALL_SPECIES) {
        TRY(text_format(&record, "%s_%s", component.record, setup->species[field.species].name));
        component.record = record;
    }
    MeshGrid grid = mesh_grid(&setup->grid, pic_block(pic)->owned);
    openpmd_add_mesh(file, &grid, component, values);
    free(record);
    return MOTE_OK;
}

Status full_write_fields(OpenPmdFile *file, Pic *pic, const FieldRequest *fields, int count) {
    if (count == 0) return MOTE_OK;
    double *values = NULL;
    TRY(ALLOCATE(values, (size_t)box_volume(pic_block(pic)->owned)));
    Status status = MOTE_OK;
    for (int i = 0; i < count && status == MOTE_OK; i++) status = write_field(file, pic, fields[i], values);
    free(values);
    if (status == MOTE_OK) describe_solver(file, pic_setup(pic));
    return status;
}
