#include "base/status.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_SIZE = 4096 };

static _Thread_local char last_error[TEXT_SIZE];
static MoteMessageHandler *message_handler;
static void *message_context;

static void format_with_origin(char text[TEXT_SIZE], Origin origin, const char *format, va_list arguments) {
    text[0] = '\0';
    if (origin.file && origin.line > 0)
        snprintf(text, TEXT_SIZE, "%s:%" PRId64 ": ", origin.file, origin.line);
    else if (origin.file)
        snprintf(text, TEXT_SIZE, "%s: ", origin.file);
    size_t used = strlen(text);
    vsnprintf(text + used, TEXT_SIZE - used, format, arguments);
}

void error_record(Origin origin, const char *format, ...) {
    char text[TEXT_SIZE]; // not in place: an argument may be the last error
    va_list arguments;
    va_start(arguments, format);
    format_with_origin(text, origin, format, arguments);
    va_end(arguments);
    memcpy(last_error, text, strlen(text) + 1);
}

const char *error_text(void) {
    return last_error;
}

void message_set_handler(MoteMessageHandler *handler, void *context) {
    message_handler = handler;
    message_context = context;
}

void message_get_handler(MoteMessageHandler **handler, void **context) {
    *handler = message_handler;
    *context = message_context;
}

void message_send(MoteMessageKind kind, const char *format, ...) {
    if (!message_handler) return;
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) return;
    message_handler(kind, text, message_context);
    free(text);
}

void message_warn(Origin origin, const char *format, ...) {
    char text[TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_with_origin(text, origin, format, arguments);
    va_end(arguments);
    message_send(MOTE_MESSAGE_WARNING, "%s", text);
}
