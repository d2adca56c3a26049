#include "domain/mesh.h"

#include "domain/mesh_kernels.h"

enum { SLACK_BYTES = 64 }; // vector loads may run past the last row

double mesh_memory(const Device *device, const Block *block, int components) {
    Box stored = box_grow(block->owned, block->guard);
    double values =
        (double)box_extent(stored, 0) * box_extent(stored, 1) * box_extent(stored, 2) * components;
    return values * (double)device_real_size(device) + SLACK_BYTES;
}

static MeshView view_of_block(const Block *block) {
    Box stored = box_grow(block->owned, block->guard);
    MeshView view = {.component_stride = 1};
    for (int axis = 0; axis < 3; axis++) {
        view.stride[axis] = block->guard[axis] ? view.component_stride : 0;
        view.origin -= stored.lo[axis] * view.stride[axis];
        view.component_stride *= box_extent(stored, axis);
    }
    return view;
}

Status mesh_create(Mesh *mesh, Device *device, const Block *block, Halo *guards, int components,
                   const uint8_t *staggering) {
    *mesh = (Mesh){.block = block, .view = view_of_block(block), .guards = guards};
    TRY(buffer_reserve(&mesh->buffer, device, (size_t)mesh_memory(device, block, components), "fields"));
    mesh->view.data = mesh->buffer.data;
    mesh->view.components = components;
    for (int component = 0; component < components; component++)
        mesh->view.staggering[component] = staggering[component];
    return MOTE_OK;
}

void mesh_release(Mesh *mesh) {
    buffer_release(&mesh->buffer);
}

int mesh_row_axis(const Mesh *mesh) {
    int axis = 0;
    while (axis < 2 && mesh->view.stride[axis] != 1) axis++;
    return axis;
}

typedef struct {
    const Block *sending, *receiving; // this rank's
    bool with_guards;
} CellTransfer;

static int64_t place_along(const Block *block, int axis, int index) {
    return (index - block->owned.lo[axis] + block->guard[axis]) * view_of_block(block).stride[axis];
}

// A block that is whole along an axis fills the guards there by itself, as it does past a wall.
static int64_t list_cells(const void *context, int axis, Box sender, Box receiver, HaloPair *pairs) {
    const CellTransfer *transfer = context;
    const Block *block = transfer->receiving;
    int guard = transfer->with_guards && !block_axis_is_whole(block, receiver, axis) ? block->guard[axis] : 0;
    int64_t count = 0;
    for (int index = receiver.lo[axis] - guard; index < receiver.hi[axis] + guard; index++) {
        int source = block->periodic[axis] ? wrap_index(index, block->domain.hi[axis]) : index;
        if (source < sender.lo[axis] || source >= sender.hi[axis]) continue;
        if (pairs)
            pairs[count] =
                (HaloPair){place_along(transfer->sending, axis, source), place_along(block, axis, index)};
        count++;
    }
    return count;
}

static HaloArray halo_array(const Mesh *mesh) {
    return (HaloArray){.data = mesh->view.data,
                       .components = mesh->view.components,
                       .component_stride = mesh->view.component_stride};
}

Status mesh_plan_guards(Halo *guards, Device *device, const Block *block) {
    const CellTransfer transfer = {block, block, true};
    return halo_create(guards, device,
                       (HaloPlan){TAG_GUARDS, block->partition, block->partition, list_cells, &transfer});
}

Status mesh_follow_cuts(Mesh *mesh, const Block *old) {
    if (!mesh->buffer.data) return MOTE_OK;
    Device *device = mesh->buffer.device;
    Mesh before = *mesh;
    const CellTransfer transfer = {old, mesh->block, false};
    Halo halo = {0};
    Status status = mesh_create(mesh, device, before.block, before.guards, before.view.components,
                                before.view.staggering);
    if (status == MOTE_OK)
        status = halo_create(
            &halo, device,
            (HaloPlan){TAG_GUARDS, old->partition, mesh->block->partition, list_cells, &transfer});
    if (status == MOTE_OK) status = halo_send(&halo, &device->queue, halo_array(&before));
    if (status == MOTE_OK) status = halo_receive(&halo, &device->queue, halo_array(mesh));
    halo_release(&halo);
    mesh_release(&before);
    return status;
}

static Status send_guards(void *subject, Queue *queue) {
    const Mesh *mesh = subject;
    return halo_send(mesh->guards, queue, halo_array(mesh));
}

static Status receive_guards(void *subject, Queue *queue) {
    const Mesh *mesh = subject;
    return halo_receive(mesh->guards, queue, halo_array(mesh));
}

static Status fill_own_guards(void *subject, Queue *queue) {
    const Mesh *mesh = subject;
    const Block *block = mesh->block;
    Box left = box_grow(block->owned, block->guard);
    for (int axis = 2; axis >= 0 && box_volume(block->owned) > 0; axis--) {
        if (block->guard[axis] == 0 ||
            (block->periodic[axis] && !block_axis_is_whole(block, block->owned, axis)))
            continue;
        // The nodes on a low wall are in the domain's first cell.
        int inner_lo = (int)max_int(left.lo[axis], !block->periodic[axis]);
        int inner_hi = (int)min_int(left.hi[axis], block->domain.hi[axis]);
        GuardArgs args = {*block, mesh->view, axis, inner_lo, inner_hi - inner_lo};
        TRY(fill_guard_layers(queue, box_slab(left, axis, left.lo[axis], left.hi[axis] - args.inner_width),
                              &args));
        left = box_slab(left, axis, inner_lo, inner_hi);
    }
    return MOTE_OK;
}

Exchange mesh_copy_guards(Mesh *mesh) {
    return (Exchange){EXCHANGE_COPY_GUARDS, "guard cells", fill_own_guards, mesh,
                      send_guards,          receive_guards};
}
