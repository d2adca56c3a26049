#include "cli/console.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { SECONDS_BETWEEN_LOGGED_PROGRESS = 10 };

static bool progress_is_showing;
static time_t last_logged_progress;
static char error[8192];

static void erase_progress(void) {
    if (progress_is_showing) fputs("\r\033[K", stderr);
    progress_is_showing = false;
}

static void show_progress(const char *text) {
    if (isatty(STDERR_FILENO)) {
        fputs(text, stderr);
        progress_is_showing = true;
    } else if (time(NULL) - last_logged_progress >= SECONDS_BETWEEN_LOGGED_PROGRESS) {
        fprintf(stderr, "%s\n", text);
        last_logged_progress = time(NULL);
    }
}

static void show_message(MoteMessageKind kind, const char *text, void *context) {
    (void)context;
    erase_progress();
    switch (kind) {
    case MOTE_MESSAGE_OUTPUT: puts(text); break;
    case MOTE_MESSAGE_PROGRESS: show_progress(text); break;
    case MOTE_MESSAGE_WARNING: fprintf(stderr, "mote: warning: %s\n", text); break;
    }
}

void console_attach(void) {
    setvbuf(stdout, NULL, _IOLBF, 0); // a program at the other end of a pipe waits for each line
    if (mote_rank() == 0) mote_set_message_handler(show_message, NULL);
}

MoteStatus console_error(MoteStatus status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error, sizeof error, format, arguments);
    va_end(arguments);
    return status;
}

void console_show_error(void) {
    erase_progress();
    fprintf(stderr, "mote: error: %s\n", error);
}

MoteStatus console_check(MoteStatus status) {
    return status == MOTE_OK ? status : console_error(status, "%s", mote_last_error());
}

MoteStatus console_finish(void) {
    erase_progress();
    if (fflush(stdout) == 0 && !ferror(stdout)) return MOTE_OK;
    return console_error(MOTE_FAILED, "cannot write to standard output");
}
