// Values on a block's cells and guard cells: one array for each component, with x fastest.
#pragma once

#include "device/real.h"
#include "domain/exchange.h"
#include "domain/halo.h"

enum { MESH_MAX_COMPONENTS = 3 };

// A mesh as kernels take it.
typedef struct {
    real *data;
    int components;
    // Bit `axis` is set where a component lies half a cell up that axis from the cell's node.
    uint8_t staggering[MESH_MAX_COMPONENTS];
    int64_t origin, component_stride;
    int64_t stride[3]; // 0 along an axis without guards, so that nothing varies along it
} MeshView;

INLINE int64_t mesh_index(const MeshView *mesh, Cell cell) {
    return mesh->origin + cell.at[0] * mesh->stride[0] + cell.at[1] * mesh->stride[1] +
           cell.at[2] * mesh->stride[2];
}

INLINE bool mesh_is_staggered(const MeshView *mesh, int component, int axis) {
    return mesh->staggering[component] >> axis & 1;
}

// The index in the domain whose value, times `sign`, stands at another index.
typedef struct {
    int index, sign;
} MeshImage;

// Past a periodic edge the mesh repeats. Past a wall it is mirrored as by a conductor: staggered values are
// even, and nodal ones odd, and so 0 on the wall.
INLINE MeshImage mesh_image(const Block *block, int axis, int index, bool staggered) {
    int cells = block->domain.hi[axis];
    MeshImage image = {index, 1};
    if (index > 0 && index < cells) return image;
    image.index = wrap_index(index, block->periodic[axis] ? cells : 2 * cells);
    if (block->periodic[axis]) return image;
    if (!staggered && (image.index == 0 || image.index == cells)) {
        image.index = image.sign = 0;
    } else if (image.index >= cells) {
        image.index = 2 * cells - image.index - staggered;
        image.sign = staggered ? 1 : -1;
    }
    return image;
}

// A zeroed Mesh may be released.
typedef struct {
    const Block *block;
    Buffer buffer;
    MeshView view;
    Halo *guards;
} Mesh;

EXTERN_C_BEGIN
// The guard cells that come from other blocks, for all meshes of a block.
Status mesh_plan_guards(Halo *guards, Device *device, const Block *block);
// Makes a mesh of zeros. A block's axis without guards must have one cell.
Status mesh_create(Mesh *mesh, Device *device, const Block *block, Halo *guards, int components,
                   const uint8_t *staggering);
// Collective. After the block's cuts have moved from those of `old`, brings each cell's values to its new
// owner. The guard cells are left stale.
Status mesh_follow_cuts(Mesh *mesh, const Block *old);
void mesh_release(Mesh *mesh);
double mesh_memory(const Device *device, const Block *block, int components);
// The axis along which values are adjacent.
int mesh_row_axis(const Mesh *mesh);

// Fills the guard cells, and sets what a wall makes 0.
Exchange mesh_copy_guards(Mesh *mesh);
EXTERN_C_END
