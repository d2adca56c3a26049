#include "lammps/run_script.h"

#include <stdio.h>
#include <string.h>

static char messages[1 << 16];

static void keep_message(MoteMessageKind kind, const char *text, void *context) {
    (void)context;
    size_t used = strlen(messages);
    snprintf(messages + used, sizeof messages - used, "%s%s\n",
             kind == MOTE_MESSAGE_WARNING ? "warning: " : "", text);
}

int script_test_start(void **state) {
    messages[0] = '\0';
    message_set_handler(keep_message, NULL);
    *state = scripted_open(MOTE_DOUBLE, 0, "");
    return 0;
}

int script_test_finish(void **state) {
    scripted_close(*state);
    return 0;
}

const char *script_test_messages(void) {
    static char taken[sizeof messages];
    memcpy(taken, messages, sizeof taken);
    messages[0] = '\0';
    return taken;
}
