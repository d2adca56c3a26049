// Where the library's messages go: reports to standard output; progress, warnings and errors to standard
// error.
#pragma once

#include "mote.h"

void console_attach(void);
// Prints the error, and gives the status back.
MoteStatus console_error(MoteStatus status, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Gives the status of a library call back, after printing its error if it has one.
MoteStatus console_check(MoteStatus status);
// Fails if standard output could not be written.
MoteStatus console_finish(void);
