#include "domain/mesh.h"

#include "domain/mesh_kernels.h"

enum { SLACK_BYTES = 64 }; // vector loads may run past the last row

double mesh_memory(const Device *device, const Block *block, int components) {
    Box stored = box_grow(block->owned, block->guard);
    double values =
        (double)box_extent(stored, 0) * box_extent(stored, 1) * box_extent(stored, 2) * components;
    return values * (double)device_real_size(device) + SLACK_BYTES;
}

Status mesh_create(Mesh *mesh, Device *device, const Block *block, int components,
                   const uint8_t *staggering) {
    mesh->block = block;
    TRY(buffer_reserve(&mesh->buffer, device, (size_t)mesh_memory(device, block, components), "fields"));
    Box stored = box_grow(block->owned, block->guard);
    MeshView view = {.data = mesh->buffer.data, .components = components, .component_stride = 1};
    for (int component = 0; component < components; component++)
        view.staggering[component] = staggering[component];
    for (int axis = 0; axis < 3; axis++) {
        view.stride[axis] = block->guard[axis] ? view.component_stride : 0;
        view.origin -= stored.lo[axis] * view.stride[axis];
        view.component_stride *= box_extent(stored, axis);
    }
    mesh->view = view;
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

static Status copy_guards(void *subject, Queue *queue) {
    const Mesh *mesh = subject;
    const Block *block = mesh->block;
    Box left = box_grow(block->owned, block->guard);
    for (int axis = 2; axis >= 0; axis--) {
        int guard = block->guard[axis];
        if (guard == 0) continue;
        int wall = !block->periodic[axis]; // the nodes on a low wall are in the block's first cell
        GuardArgs args = {*block, mesh->view, axis, guard + wall};
        TRY(fill_guard_layers(queue, box_slab(left, axis, 0, 2 * guard + wall), &args));
        left = box_slab(left, axis, block->owned.lo[axis] + wall, block->owned.hi[axis]);
    }
    return MOTE_OK;
}

Exchange mesh_copy_guards(Mesh *mesh) {
    return (Exchange){
        .kind = EXCHANGE_COPY_GUARDS, .name = "guard cells", .within_block = copy_guards, .subject = mesh};
}
