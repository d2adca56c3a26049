// Statuses, errors and messages. The library never prints or exits: text goes to the handler.
#pragma once

#include "base/portable.h"
#include "mote.h"

EXTERN_C_BEGIN

typedef MoteStatus Status;

// Where in the user's input something was said. `file` is borrowed, and may be NULL; `line` may be 0.
typedef struct {
    const char *file;
    int64_t line;
} Origin;

#define TRY(call)                                     \
    do {                                              \
        Status try_status = (call);                   \
        if (try_status != MOTE_OK) return try_status; \
    } while (0)

#define PRINTF_LIKE(n) __attribute__((format(printf, n, (n) + 1)))

void error_record(Origin origin, const char *format, ...) PRINTF_LIKE(2);
// This thread's last error, as "file:line: cause".
const char *error_text(void);

// `return BAD_INPUT(origin, "...")` and `return FAILED("...")` record an error and give its status.
#define BAD_INPUT(origin, ...) (error_record(origin, __VA_ARGS__), MOTE_BAD_INPUT)
#define FAILED(...) (error_record(origin_none(), __VA_ARGS__), MOTE_FAILED)

static inline Origin origin_none(void) {
    Origin none = {NULL, 0};
    return none;
}

// One handler serves the process. Without one, messages are dropped.
void message_set_handler(MoteMessageHandler *handler, void *context);
void message_get_handler(MoteMessageHandler **handler, void **context);
void message_send(MoteMessageKind kind, const char *format, ...) PRINTF_LIKE(2);
void message_warn(Origin origin, const char *format, ...) PRINTF_LIKE(2);

EXTERN_C_END
