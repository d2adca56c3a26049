// The kernels of mesh.c and patches.c.
#pragma once

#include "device/kernel.h"
#include "domain/mesh.h"
#include "domain/patches.h"

// Along `axis`, the box counts the low layer's cells and then the high layer's.
typedef struct {
    Block block;
    MeshView mesh;
    int axis, low_width;
} GuardArgs;
KERNEL_DECLARE(fill_guard_layers, Box, GuardArgs);

typedef struct {
    PatchView patches;
    MeshView mesh;
    // By axis and staggering: the terms of index i are terms[first[i]] up to terms[first[i + 1]].
    const int32_t *first[3][2];
    const PatchTerm *terms[3][2];
} PatchSumArgs;
KERNEL_DECLARE(sum_patches, Box, PatchSumArgs);
