#include "domain/patches.h"

#include "base/memory.h"
#include "device/upload.h"
#include "domain/mesh_kernels.h"

#include <string.h>

static int axis_reach(const Block *block, int axis, int reach) {
    return block->guard[axis] ? reach : 0;
}

static int axis_edge(const Block *block, int axis, int reach) {
    return block->guard[axis] ? patch_edge(block->tile_bits[axis], reach) : 1;
}

static int patch_nodes(const Block *block, int reach) {
    return axis_edge(block, 0, reach) * axis_edge(block, 1, reach) * axis_edge(block, 2, reach);
}

// Where a node of a tile's patch adds to the mesh. The sign is 0 if it does not, or not within `box`.
static MeshImage node_image(const Patches *patches, int axis, int tile, int node, bool staggered, Box box) {
    const Block *block = patches->block;
    const int reach = axis_reach(block, axis, patches->reach),
              index = (tile << block->tile_bits[axis]) - reach + node;
    MeshImage image = mesh_image(block, axis, index, staggered);
    bool past_short_tile = index > block->domain.hi[axis] + reach;
    if (past_short_tile || image.index < box.lo[axis] || image.index >= box.hi[axis]) image.sign = 0;
    return image;
}

static bool node_reaches(const Patches *patches, int axis, int tile, int node, Box box) {
    return node_image(patches, axis, tile, node, false, box).sign ||
           node_image(patches, axis, tile, node, true, box).sign;
}

// The tiles of other blocks that reach into this one along an axis, in ascending order. The last tile of the
// domain may be short, so they are up to two tiles away.
typedef struct {
    int tiles[4], count;
} ForeignTiles;

static ForeignTiles foreign_tiles(const Patches *patches, int axis) {
    const Block *block = patches->block;
    const Box own = block_tiles(block, block->owned);
    const int all = block_tiles(block, block->domain).hi[axis];
    ForeignTiles foreign = {0};
    for (int last = -1;;) {
        const int near[] = {own.lo[axis] - 2, own.lo[axis] - 1, own.hi[axis], own.hi[axis] + 1};
        int tile = all;
        for (int i = 0; i < COUNT_OF(near); i++)
            if (wrap_index(near[i], all) > last) tile = (int)min_int(tile, wrap_index(near[i], all));
        if (tile == all) return foreign;
        bool reaches = false;
        for (int node = 0; node < axis_edge(block, axis, patches->reach); node++)
            reaches |= node_reaches(patches, axis, tile, node, block->owned);
        if (reaches && (tile < own.lo[axis] || tile >= own.hi[axis])) foreign.tiles[foreign.count++] = tile;
        last = tile;
    }
}

static int own_tile_count(const Patches *patches, int axis) {
    return box_extent(block_tiles(patches->block, patches->block->owned), axis);
}

// An axis's share of a tile's patch index.
static int64_t patch_share(const Patches *patches, const ForeignTiles *foreign, int axis, int tile) {
    int slot = tile - block_tiles(patches->block, patches->block->owned).lo[axis];
    for (int i = 0; i < foreign->count; i++)
        if (foreign->tiles[i] == tile) slot = own_tile_count(patches, axis) + i;
    return slot * patches->view.stride[axis];
}

static int node_stride(const Patches *patches, int axis) {
    int stride = 1;
    for (int lower = 0; lower < axis; lower++) stride *= axis_edge(patches->block, lower, patches->reach);
    return stride;
}

// Sets the view's strides, and returns the number of patches.
static int64_t lay_out_patches(Patches *patches) {
    int64_t count = 1;
    for (int axis = 0; axis < 3; axis++) {
        patches->view.stride[axis] = count;
        patches->view.origin -= block_tiles(patches->block, patches->block->owned).lo[axis] * count;
        count *= own_tile_count(patches, axis) + foreign_tiles(patches, axis).count;
    }
    return count;
}

double patches_memory(const Device *device, const Block *block, int reach) {
    double patch = (double)PATCH_COMPONENTS * patch_nodes(block, reach) * (double)device_real_size(device);
    return (double)lay_out_patches(&(Patches){.block = block, .reach = reach}) * (patch + 2);
}

// Advances `cursor` at each of the block's indices that a tile's nodes add to, and stores the terms there
// unless `terms` is NULL.
static void place_tile(const Patches *patches, const ForeignTiles *foreign, int axis, bool staggered,
                       int tile, int32_t *cursor, PatchTerm *terms) {
    const Box owned = patches->block->owned;
    for (int node = 0; node < axis_edge(patches->block, axis, patches->reach); node++) {
        MeshImage image = node_image(patches, axis, tile, node, staggered, owned);
        if (image.sign == 0) continue;
        int32_t place = cursor[image.index - owned.lo[axis]]++;
        if (terms)
            terms[place] = (PatchTerm){patch_share(patches, foreign, axis, tile),
                                       node * node_stride(patches, axis), image.sign};
    }
}

// In global tile order.
static void place_terms(const Patches *patches, int axis, bool staggered, int32_t *cursor, PatchTerm *terms) {
    const Box own = block_tiles(patches->block, patches->block->owned);
    const ForeignTiles foreign = foreign_tiles(patches, axis);
    int next = 0;
    for (; next < foreign.count && foreign.tiles[next] < own.lo[axis]; next++)
        place_tile(patches, &foreign, axis, staggered, foreign.tiles[next], cursor, terms);
    for (int tile = own.lo[axis]; tile < own.hi[axis]; tile++)
        place_tile(patches, &foreign, axis, staggered, tile, cursor, terms);
    for (; next < foreign.count; next++)
        place_tile(patches, &foreign, axis, staggered, foreign.tiles[next], cursor, terms);
}

static Status upload_terms(Patches *patches, Device *device, int axis, bool staggered) {
    size_t cells = (size_t)box_extent(patches->block->owned, axis);
    int32_t *first = NULL;
    PatchTerm *terms = NULL;
    TRY(ALLOCATE(first, cells + 2));
    place_terms(patches, axis, staggered, first + 2, NULL);
    for (size_t i = 2; i < cells + 2; i++) first[i] += first[i - 1];
    size_t count = (size_t)first[cells + 1];
    Status status = ALLOCATE(terms, count);
    if (status == MOTE_OK) {
        place_terms(patches, axis, staggered, first + 1, terms); // moves each index's start on to its end
        status =
            buffer_upload(&patches->terms[axis][staggered], device, terms, count * sizeof *terms, "currents");
    }
    if (status == MOTE_OK)
        status = buffer_upload(&patches->first[axis][staggered], device, first, (cells + 1) * sizeof *first,
                               "currents");
    free(first);
    free(terms);
    return status;
}

// The sender's nodes that reach into the receiver's block. A patch has the same form on either side.
static int64_t list_nodes(const void *context, int axis, Box sender, Box receiver, HaloPair *pairs) {
    const Patches *patches = context;
    const Box tiles = block_tiles(patches->block, sender);
    const ForeignTiles foreign = foreign_tiles(patches, axis);
    int64_t count = 0;
    for (int tile = tiles.lo[axis]; tile < tiles.hi[axis]; tile++)
        for (int node = 0; node < axis_edge(patches->block, axis, patches->reach); node++) {
            if (!node_reaches(patches, axis, tile, node, receiver)) continue;
            int64_t place =
                patch_share(patches, &foreign, axis, tile) * PATCH_COMPONENTS * patches->view.nodes +
                (int64_t)node * node_stride(patches, axis);
            if (pairs) pairs[count] = (HaloPair){place, place};
            count++;
        }
    return count;
}

// Other blocks' patches always count: their senders put 0 for one that is not filled.
static Status upload_first_flags(Patches *patches, Device *device, int64_t count) {
    const Box own = block_tiles(patches->block, patches->block->owned);
    uint8_t *filled = NULL;
    TRY(ALLOCATE(filled, (size_t)count));
    memset(filled, 1, (size_t)count);
    for (int64_t tile = 0; tile < box_volume(own); tile++)
        filled[patch_index(&patches->view, box_cell(own, tile))] = 0;
    Status status = buffer_upload(&patches->filled_at_first, device, filled, (size_t)count, "currents");
    if (status == MOTE_OK)
        status = buffer_upload(&patches->filled, device, filled, (size_t)count, "currents");
    free(filled);
    return status;
}

Status patches_create(Patches *patches, Device *device, const Block *block, int reach) {
    *patches = (Patches){.block = block,
                         .reach = reach,
                         .view = {.nodes = patch_nodes(block, reach), .clear_of_walls = block->domain}};
    const int64_t count = lay_out_patches(patches);
    TRY(buffer_reserve(&patches->values, device,
                       (size_t)(count * PATCH_COMPONENTS * patches->view.nodes) * device_real_size(device),
                       "currents"));
    TRY(upload_first_flags(patches, device, count));
    patches->view.values = patches->values.data;
    patches->view.filled = patches->filled.data;
    for (int axis = 0; axis < 3; axis++) {
        for (int staggered = 0; staggered < 2; staggered++)
            TRY(upload_terms(patches, device, axis, staggered));
        if (block->periodic[axis]) continue;
        patches->view.clear_of_walls.lo[axis] += reach + 1;
        patches->view.clear_of_walls.hi[axis] -= reach + 1;
    }
    return halo_create(&patches->halo, device,
                       (HaloPlan){TAG_PATCHES, block->partition, block->partition, list_nodes, patches});
}

void patches_release(Patches *patches) {
    buffer_release(&patches->values);
    buffer_release(&patches->filled);
    buffer_release(&patches->filled_at_first);
    halo_release(&patches->halo);
    for (int axis = 0; axis < 3; axis++)
        for (int staggered = 0; staggered < 2; staggered++) {
            buffer_release(&patches->first[axis][staggered]);
            buffer_release(&patches->terms[axis][staggered]);
        }
}

static HaloArray halo_array(const PatchSum *sum) {
    const PatchView *view = &sum->patches->view;
    return (HaloArray){view->values, sum->mesh->view.components, view->nodes, view->filled,
                       (int64_t)PATCH_COMPONENTS * view->nodes};
}

static Status send_patches(void *subject, Queue *queue) {
    const PatchSum *sum = subject;
    return halo_send(&sum->patches->halo, queue, halo_array(sum));
}

static Status receive_patches(void *subject, Queue *queue) {
    const PatchSum *sum = subject;
    return halo_receive(&sum->patches->halo, queue, halo_array(sum));
}

static Status sum_into_mesh(void *subject, Queue *queue) {
    const PatchSum *sum = subject;
    const Patches *patches = sum->patches;
    PatchSumArgs args = {.patches = patches->view, .mesh = sum->mesh->view, .owned = patches->block->owned};
    for (int axis = 0; axis < 3; axis++)
        for (int staggered = 0; staggered < 2; staggered++) {
            args.first[axis][staggered] = patches->first[axis][staggered].data;
            args.terms[axis][staggered] = patches->terms[axis][staggered].data;
        }
    TRY(sum_patches(queue, args.owned, &args));
    return queue_copy(queue, patches->filled.data, patches->filled_at_first.data, patches->filled.size);
}

Exchange patches_sum(PatchSum *sum) {
    return (Exchange){EXCHANGE_ADD_GUARDS, "sum currents", sum_into_mesh, sum, send_patches, receive_patches};
}
