// Host memory, with a status in place of NULL. Release it with free().
#pragma once

#include "base/status.h"

#include <stdlib.h>

EXTERN_C_BEGIN

// Sets the pointer at `address` to `count` zeroed items.
Status memory_allocate(void *address, size_t count, size_t item_size);
// Resizes the array whose pointer is at `address`. New items are not set; a failure leaves the array as it
// was.
Status memory_resize(void *address, size_t count, size_t item_size);
Status text_copy(char **copy, const char *text);
Status text_format(char **text, const char *format, ...) PRINTF_LIKE(2);
// These free the old text, which for the first may be NULL.
Status text_replace(char **text, const char *replacement);
Status text_append(char **text, const char *format, ...) PRINTF_LIKE(2);

#define ALLOCATE(pointer, count) memory_allocate(&(pointer), count, sizeof *(pointer))
#define RESIZE(pointer, count) memory_resize(&(pointer), count, sizeof *(pointer))

// A size for messages, such as "1.50 GiB".
typedef struct {
    char text[32];
} SizeText;
SizeText size_text(double bytes);

EXTERN_C_END
