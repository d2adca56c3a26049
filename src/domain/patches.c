#include "domain/patches.h"

#include "base/memory.h"
#include "device/upload.h"
#include "domain/mesh_kernels.h"

static int axis_reach(const Block *block, int axis, int reach) {
    return block->guard[axis] ? reach : 0;
}

static int axis_edge(const Block *block, int axis, int reach) {
    return block->guard[axis] ? patch_edge(block->tile_bits[axis], reach) : 1;
}

static int patch_nodes(const Block *block, int reach) {
    return axis_edge(block, 0, reach) * axis_edge(block, 1, reach) * axis_edge(block, 2, reach);
}

double patches_memory(const Device *device, const Block *block, int reach) {
    double patch = (double)PATCH_COMPONENTS * patch_nodes(block, reach) * (double)device_real_size(device);
    return (double)block_tile_count(block) * (patch + 1);
}

typedef struct {
    const Block *block;
    int axis, reach;
    bool staggered;
    int64_t tile_stride;
    int node_stride;
} AxisLayout;

// Advances `cursor` at each index that a patch node adds to, and stores the term there unless `terms` is
// NULL.
static void place_terms(AxisLayout layout, int32_t *cursor, PatchTerm *terms) {
    const Block *block = layout.block;
    int axis = layout.axis, reach = axis_reach(block, axis, layout.reach);
    for (int tile = 0; tile < block_tiles(block, block->owned).hi[axis]; tile++) {
        int corner = tile << block->tile_bits[axis];
        for (int node = 0; node < axis_edge(block, axis, layout.reach); node++) {
            int index = corner - reach + node;
            if (index > block->domain.hi[axis] + reach) break; // past a short tile's reach
            MeshImage image = mesh_image(block, axis, index, layout.staggered);
            if (image.sign == 0) continue;
            int32_t place = cursor[image.index]++;
            if (terms)
                terms[place] = (PatchTerm){tile * layout.tile_stride, node * layout.node_stride, image.sign};
        }
    }
}

static Status upload_terms(Patches *patches, Device *device, AxisLayout layout) {
    size_t cells = (size_t)layout.block->domain.hi[layout.axis];
    int32_t *first = NULL;
    PatchTerm *terms = NULL;
    TRY(ALLOCATE(first, cells + 2));
    place_terms(layout, first + 2, NULL);
    for (size_t i = 2; i < cells + 2; i++) first[i] += first[i - 1];
    size_t count = (size_t)first[cells + 1];
    Status status = ALLOCATE(terms, count);
    if (status == MOTE_OK) {
        place_terms(layout, first + 1, terms); // moves each index's start on to its end
        status = buffer_upload(&patches->terms[layout.axis][layout.staggered], device, terms,
                               count * sizeof *terms, "currents");
    }
    if (status == MOTE_OK)
        status = buffer_upload(&patches->first[layout.axis][layout.staggered], device, first,
                               (cells + 1) * sizeof *first, "currents");
    free(first);
    free(terms);
    return status;
}

Status patches_create(Patches *patches, Device *device, const Block *block, int reach) {
    size_t tiles = (size_t)block_tile_count(block);
    int nodes = patch_nodes(block, reach);
    patches->block = block;
    TRY(buffer_reserve(&patches->values, device, tiles * PATCH_COMPONENTS * nodes * device_real_size(device),
                       "currents"));
    TRY(buffer_reserve(&patches->filled, device, tiles, "currents"));
    patches->view = (PatchView){patches->values.data, patches->filled.data, nodes, block->domain};

    AxisLayout layout = {.block = block, .reach = reach, .tile_stride = 1, .node_stride = 1};
    for (int axis = 0; axis < 3; axis++) {
        layout.axis = axis;
        for (int staggered = 0; staggered < 2; staggered++) {
            layout.staggered = staggered;
            TRY(upload_terms(patches, device, layout));
        }
        layout.tile_stride *= box_extent(block_tiles(block, block->owned), axis);
        layout.node_stride *= axis_edge(block, axis, reach);
        if (block->periodic[axis]) continue;
        patches->view.clear_of_walls.lo[axis] += reach + 1;
        patches->view.clear_of_walls.hi[axis] -= reach + 1;
    }
    return MOTE_OK;
}

void patches_release(Patches *patches) {
    buffer_release(&patches->values);
    buffer_release(&patches->filled);
    for (int axis = 0; axis < 3; axis++)
        for (int staggered = 0; staggered < 2; staggered++) {
            buffer_release(&patches->first[axis][staggered]);
            buffer_release(&patches->terms[axis][staggered]);
        }
}

static Status sum_into_mesh(void *subject, Queue *queue) {
    const PatchSum *sum = subject;
    const Patches *patches = sum->patches;
    PatchSumArgs args = {.patches = patches->view, .mesh = sum->mesh->view};
    for (int axis = 0; axis < 3; axis++)
        for (int staggered = 0; staggered < 2; staggered++) {
            args.first[axis][staggered] = patches->first[axis][staggered].data;
            args.terms[axis][staggered] = patches->terms[axis][staggered].data;
        }
    TRY(sum_patches(queue, patches->block->owned, &args));
    return queue_zero(queue, patches->filled.data, patches->filled.size);
}

Exchange patches_sum(PatchSum *sum) {
    return (Exchange){
        .kind = EXCHANGE_ADD_GUARDS, .name = "sum currents", .within_block = sum_into_mesh, .subject = sum};
}
