#pragma once

#include "device/kernel.h"

typedef struct {
    char *to; // may be pinned host memory
    const char *from;
} CopyArgs;

KERNEL_DECLARE(copy_bytes, int64_t, CopyArgs);
KERNEL_DECLARE(copy_words, int64_t, CopyArgs);
