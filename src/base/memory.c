#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static Status store_pointer(void *address, void *memory, size_t count, size_t item_size) {
    if (!memory)
        return FAILED("out of host memory: %s more is needed",
                      size_text((double)count * (double)item_size).text);
    memcpy(address, &memory, sizeof memory);
    return MOTE_OK;
}

Status memory_allocate(void *address, size_t count, size_t item_size) {
    return store_pointer(address, calloc(count ? count : 1, item_size), count, item_size);
}

Status memory_resize(void *address, size_t count, size_t item_size) {
    void *old = NULL;
    memcpy(&old, address, sizeof old);
    return store_pointer(address, reallocarray(old, count ? count : 1, item_size), count, item_size);
}

Status text_copy(char **copy, const char *text) {
    return store_pointer(copy, strdup(text), strlen(text) + 1, 1);
}

Status text_format(char **text, const char *format, ...) {
    char *made = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&made, format, arguments);
    va_end(arguments);
    return store_pointer(text, length < 0 ? NULL : made, strlen(format) + 1, 1);
}

Status text_replace(char **text, const char *replacement) {
    char *old = *text;
    TRY(text_copy(text, replacement));
    free(old);
    return MOTE_OK;
}

Status text_append(char **text, const char *format, ...) {
    size_t used = strlen(*text);
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    TRY(memory_resize(text, used + size, 1));
    va_start(arguments, format);
    vsnprintf(*text + used, size, format, arguments);
    va_end(arguments);
    return MOTE_OK;
}

SizeText size_text(double bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
    int unit = 0;
    while (bytes >= 1000 && unit + 1 < COUNT_OF(units)) {
        bytes /= 1024;
        unit++;
    }
    SizeText size;
    snprintf(size.text, sizeof size.text, "%.3g %s", bytes, units[unit]);
    return size;
}
