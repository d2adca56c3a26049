// Where the library's messages go: reports to standard output; progress, warnings and errors to standard
// error. Only rank 0 shows messages.
#pragma once

#include "mote.h"

void console_attach(void);
// Keeps the error for console_show_error, and gives the status back.
MoteStatus console_error(MoteStatus status, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Gives the status of a library call back, after keeping its error if it has one.
MoteStatus console_check(MoteStatus status);
void console_show_error(void);
// Fails if standard output could not be written.
MoteStatus console_finish(void);
