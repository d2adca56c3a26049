// Device time by name. It marks the queue with events and reads them much later, so it never stalls a step.
// What it reads also goes into the trace, if one has been begun.
#pragma once

#include "device/device.h"

enum { STOPWATCH_MARKS = 256, STOPWATCH_ROWS = 32 };

typedef struct {
    const char *name;
    double seconds;
} StopwatchRow;

// A zeroed Stopwatch is a valid new one.
typedef struct {
    Event marks[STOPWATCH_MARKS];
    const char *mark_names[STOPWATCH_MARKS];
    int mark_count;
    double first_mark_time, last_mark_time; // on the host's clock
    int64_t work_at_last_mark;
    StopwatchRow rows[STOPWATCH_ROWS];
    int row_count;
} Stopwatch;

// The queue's time from here to the next switch counts for `name`, or for nothing if that is NULL.
Status stopwatch_switch(Stopwatch *watch, Queue *queue, const char *name);
// Waits for the last switch, and brings `rows` up to date.
Status stopwatch_read(Stopwatch *watch);
void stopwatch_release(Stopwatch *watch);
