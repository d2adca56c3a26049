#include "device/copy_kernels.h"

ITEM_KERNEL(copy_bytes, CopyArgs) {
    args->to[item] = args->from[item];
}

ITEM_KERNEL(copy_words, CopyArgs) {
    ((uint32_t *)(void *)args->to)[item] = ((const uint32_t *)(const void *)args->from)[item];
}
