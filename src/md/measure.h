// Counts of atoms, on the device.
#pragma once

#include "device/sums.h"
#include "md/atoms.h"

typedef struct {
    Atoms atoms;
    uint32_t group_bits;
    int type; // 0: any
    ExactSum *sums;
} CountArgs;

KERNEL_DECLARE(count_atoms, int64_t, CountArgs);

struct Md;

EXTERN_C_BEGIN
Status md_count_type(struct Md *md, int type, int64_t *count);
EXTERN_C_END
