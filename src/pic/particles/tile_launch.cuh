// What the GPU's two particle kernels share.
#pragma once

#include "device/kernel.h"
#include "pic/particles/position.h"
#include "pic/particles/pusher.h"

// Launches a kernel that takes (Box tiles, Args args), with one block for each tile_share.
static inline Status launch_on_tiles(void *kernel, const char *name, Queue *queue, Box tiles,
                                     const PartList *parts, const void *args, int threads,
                                     size_t shared_bytes) {
    void *parameters[] = {&tiles, (void *)args};
    if (cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)shared_bytes) ==
        cudaSuccess)
        cudaLaunchKernel(kernel, (unsigned)share_count(parts, tiles), threads, parameters, shared_bytes,
                         queue_stream(queue));
    return cuda_check_launch(name);
}

typedef struct {
    int64_t row;
    fixed position[3];
    Triple momentum;
} Particle;

KERNEL_INLINE Particle load_particle(const SpeciesView *species, const int32_t *pages, int slot, int dims) {
    Particle particle;
    particle.row = tiled_row(pages, slot);
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        particle.position[axis] = axis_is_active(dims, axis) ? species->position[axis][particle.row] : 0;
        particle.momentum.at[axis] = species->momentum[axis][particle.row];
    }
    return particle;
}

#if REAL_BITS == 32
typedef unsigned AtomicWord;
#else
typedef unsigned long long AtomicWord;
#endif

// Raises a shared value to the largest that any thread has. All threads call it.
KERNEL_INLINE void block_raise(unsigned_fixed *largest, unsigned_fixed value) {
    AtomicWord word = value;
#if REAL_BITS == 32 && __CUDA_ARCH__ >= 800
    word = __reduce_max_sync(~0u, word);
#else
    UNROLL
    for (int distance = 16; distance > 0; distance /= 2)
        word = max(word, __shfl_xor_sync(~0u, word, distance));
#endif
    if (threadIdx.x % 32 == 0) atomicMax((AtomicWord *)largest, word);
}
