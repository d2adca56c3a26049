// Fields, and what is derived on the grid, as SI values on the host.
#include "base/memory.h"
#include "pic/diagnostics/readout_kernels.h"
#include "pic/fields/field_kernels.h"
#include "pic/state.h"

enum { CELLS_AT_ONCE = 1 << 20 };

static Status sample(Pic *pic, const Mesh *mesh, int component, double unit, bool centred, double *values) {
    Queue *queue = &pic->device->queue;
    int64_t cells = box_volume(pic->block.owned);
    Buffer piece = {0};
    Status status =
        buffer_reserve(&piece, pic->device, (size_t)min_int(cells, CELLS_AT_ONCE) * sizeof *values, "output");
    SampleArgs args = {mesh->view, component, centred, unit, pic->block.owned, 0, piece.data};
    for (; args.first < cells && status == MOTE_OK; args.first += CELLS_AT_ONCE) {
        int64_t count = min_int(cells - args.first, CELLS_AT_ONCE);
        status = sample_field(queue, count, &args);
        if (status == MOTE_OK)
            status = queue_download(queue, values + args.first, piece.data, (size_t)count * sizeof *values);
    }
    buffer_release(&piece);
    return status;
}

static bool includes_species(FieldRequest request, int index) {
    return request.species == ALL_SPECIES || request.species == index;
}

static Status deposit_charge(Pic *pic, FieldRequest request, Source *charge) {
    const uint8_t nodal = 0;
    PhaseList list = {0};
    Status status = MOTE_OK;
    for (int index = 0; index < pic->setup->species_count && status == MOTE_OK; index++)
        if (includes_species(request, index))
            status = phases_append(&list, species_charge_phase(&pic->species[index]));
    if (status == MOTE_OK && list.count > 0)
        status = source_add_phases(charge, pic->setup, &pic->fields.patches, &list);
    if (status == MOTE_OK)
        status = source_create(charge, pic->device, &pic->block, &pic->fields.guards, 1, &nodal);
    if (status == MOTE_OK) status = pic_run_aside(pic, &list);
    phases_release(&list);
    return status;
}

static Status take_field_divergence(Pic *pic, const Mesh *field, uint8_t staggering, Mesh *divergence) {
    TRY(mesh_create(divergence, pic->device, &pic->block, &pic->fields.guards, 1, &staggering));
    DivergenceArgs args = {.to = divergence->view, .from = field->view};
    for (int axis = 0; axis < 3; axis++) args.courant[axis] = pic->fields.units.courant[axis];
    return take_divergence(&pic->device->queue, pic->block.owned, &args);
}

static Status read_scalar(Pic *pic, FieldRequest request, double *values) {
    enum { AT_NODES = 0, AT_CENTRES = 7 };
    const Fields *fields = &pic->fields;
    const double light_step = SPEED_OF_LIGHT * pic->setup->time_step;
    Source scalar = {0};
    Status status = MOTE_OK;
    double unit = 0;
    if (request.quantity == QUANTITY_RHO) {
        status = deposit_charge(pic, request, &scalar);
        unit = fields->units.charge_density;
    } else if (request.quantity == QUANTITY_DIV_E) {
        status = take_field_divergence(pic, &fields->electric, AT_NODES, &scalar.result);
        unit = fields->units.electric / light_step;
    } else {
        status = take_field_divergence(pic, &fields->magnetic, AT_CENTRES, &scalar.result);
        unit = fields->units.magnetic / light_step;
    }
    if (status == MOTE_OK) status = pic_fill_guards(pic, &scalar.result);
    if (status == MOTE_OK) status = sample(pic, &scalar.result, 0, unit, !request.staggered, values);
    source_release(&scalar);
    return status;
}

static Status read_particles_per_cell(Pic *pic, FieldRequest request, double *values) {
    size_t cells = (size_t)box_volume(pic->block.owned);
    int32_t *counts = NULL;
    Buffer buffer = {0};
    TRY(ALLOCATE(counts, cells));
    Status status = buffer_reserve(&buffer, pic->device, cells * sizeof *counts, "output");
    for (int index = 0; index < pic->setup->species_count && status == MOTE_OK; index++) {
        CellCountArgs args = {species_view(&pic->species[index]), buffer.data};
        if (includes_species(request, index))
            status = count_in_cells(&pic->device->queue, block_tile_count(&pic->block), &args);
    }
    if (status == MOTE_OK) status = queue_download(&pic->device->queue, counts, buffer.data, buffer.size);
    for (size_t cell = 0; cell < cells; cell++) values[cell] = counts[cell];
    buffer_release(&buffer);
    free(counts);
    return status;
}

Status pic_read_field(Pic *pic, FieldRequest request, double *values) {
    Fields *fields = &pic->fields;
    const int quantity = (int)request.quantity;
    if (quantity == QUANTITY_PARTICLES_PER_CELL) return read_particles_per_cell(pic, request, values);
    if (quantity > QUANTITY_JZ) return read_scalar(pic, request, values);
    if (quantity < QUANTITY_JX)
        return sample(pic, quantity < QUANTITY_BX ? &fields->electric : &fields->magnetic, quantity % 3,
                      field_unit(&fields->units, quantity), !request.staggered, values);
    TRY(pic_fill_guards(pic, &fields->current.result));
    return sample(pic, &fields->current.result, quantity % 3, fields->units.current, !request.staggered,
                  values);
}
