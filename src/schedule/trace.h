// A timeline of the run in Chrome's trace format, with one row for each rank. One serves the process.
#pragma once

#include "base/status.h"

// Collective. Refuses a path that cannot be written. Time counts from here.
Status trace_begin(const char *path);
// Does nothing unless a trace has been begun. `start` is on the host's clock. The name is Mote's own text.
void trace_add(const char *name, double start, double seconds);
// Adds the time from `start` until now, and gives its seconds.
double trace_since(const char *name, double start);
// Ends the trace. If `status`, which comes back, is good, this is collective and writes the file.
Status trace_finish(Status status);
