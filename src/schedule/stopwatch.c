#include "schedule/stopwatch.h"

#include "base/clock.h"
#include "schedule/trace.h"

#include <string.h>

static bool same_name(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

static Status add_time(Stopwatch *watch, const char *name, double seconds) {
    int row = 0;
    while (row < watch->row_count && !same_name(watch->rows[row].name, name)) row++;
    if (row == STOPWATCH_ROWS) return FAILED("more than %d kinds of phase are timed", STOPWATCH_ROWS);
    if (row == watch->row_count) watch->rows[watch->row_count++] = (StopwatchRow){name, 0};
    watch->rows[row].seconds += seconds;
    return MOTE_OK;
}

Status stopwatch_read(Stopwatch *watch) {
    int last = watch->mark_count - 1;
    if (last < 1) return MOTE_OK;
    TRY(event_wait(&watch->marks[last]));
    for (int mark = 0; mark < last; mark++) {
        double seconds = 0;
        TRY(event_seconds_between(&watch->marks[mark], &watch->marks[mark + 1], &seconds));
        const double start = watch->first_mark_time;
        watch->first_mark_time += seconds;
        if (!watch->mark_names[mark]) continue;
        TRY(add_time(watch, watch->mark_names[mark], seconds));
        trace_add(watch->mark_names[mark], start, seconds);
    }
    Event spare = watch->marks[0];
    watch->marks[0] = watch->marks[last];
    watch->marks[last] = spare;
    watch->mark_names[0] = watch->mark_names[last];
    watch->mark_count = 1;
    return MOTE_OK;
}

// A mark costs a GPU as much as a small kernel, so a phase that had nothing to do hands its own on.
static bool last_mark_is_unused(const Stopwatch *watch, const Queue *queue) {
    const double moment = 5e-6; // seconds
    return queue->stream && watch->mark_count > 0 && queue->device->work_count == watch->work_at_last_mark &&
           clock_seconds() - watch->last_mark_time < moment;
}

Status stopwatch_switch(Stopwatch *watch, Queue *queue, const char *name) {
    if (queue->device->shares_queue) return MOTE_OK; // the time would be that of other tasks too
    if (watch->mark_count > 0 && same_name(watch->mark_names[watch->mark_count - 1], name)) return MOTE_OK;
    if (last_mark_is_unused(watch, queue)) {
        watch->mark_names[watch->mark_count - 1] = name;
        return MOTE_OK;
    }
    if (watch->mark_count == STOPWATCH_MARKS) TRY(stopwatch_read(watch));
    if (watch->mark_count == 0) watch->first_mark_time = clock_seconds();
    watch->mark_names[watch->mark_count] = name;
    TRY(event_record(&watch->marks[watch->mark_count++], queue));
    watch->work_at_last_mark = queue->device->work_count;
    if (queue->stream) watch->last_mark_time = clock_seconds();
    return MOTE_OK;
}

void stopwatch_release(Stopwatch *watch) {
    for (int mark = 0; mark < STOPWATCH_MARKS; mark++) event_release(&watch->marks[mark]);
}
