#include "schedule/trace.h"

#include "base/clock.h"
#include "base/memory.h"
#include "domain/ranks.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

// For each rank. Viewers cannot load much more.
enum { MOST_SPANS = 250000 };

static struct {
    const char *path;
    FILE *events; // this rank's part of the file, in memory
    char *text;
    size_t size;
    int64_t span_count;
    double start;
} trace;

static Status write_at(const char *mode, int64_t offset, const char *text, size_t size) {
    FILE *file = fopen(trace.path, mode);
    bool written = file && fseeko(file, offset, SEEK_SET) == 0 && fwrite(text, 1, size, file) == size;
    if (file && fclose(file) != 0) written = false;
    return written ? MOTE_OK : FAILED("cannot write %s: %s", trace.path, strerror(errno));
}

Status trace_begin(const char *path) {
    trace.path = path;
    if (ranks_agree(rank_index() == 0 ? write_at("w", 0, "", 0) : MOTE_OK) != MOTE_OK) return MOTE_BAD_INPUT;
    trace.start = clock_seconds(); // the ranks have just met, so their rows line up
    trace.span_count = 0;
    trace.events = open_memstream(&trace.text, &trace.size);
    if (!trace.events) return FAILED("out of host memory for the trace");
    fprintf(
        trace.events,
        "%s\n{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":0,\"tid\":%d,\"args\":{\"name\":\"rank %d\"}}",
        rank_index() == 0 ? "{\"traceEvents\":[" : ",", rank_index(), rank_index());
    return MOTE_OK;
}

void trace_add(const char *name, double start, double seconds) {
    if (!trace.events || ++trace.span_count > MOST_SPANS) return;
    fprintf(trace.events, ",\n{\"name\":\"%s\",\"ph\":\"X\",\"pid\":0,\"tid\":%d,\"ts\":%.3f,\"dur\":%.3f}",
            name, rank_index(), 1e6 * (start - trace.start), 1e6 * seconds);
}

double trace_since(const char *name, double start) {
    double seconds = clock_seconds() - start;
    trace_add(name, start, seconds);
    return seconds;
}

static Status write_events(void) {
    if (rank_index() == rank_count() - 1) fputs("\n]}\n", trace.events);
    if (fflush(trace.events) != 0 || ferror(trace.events)) return FAILED("out of host memory for the trace");
    double most = (double)trace.span_count;
    ranks_maximum(&most, 1);
    if (most > MOST_SPANS)
        message_warn(origin_none(), "%s has only the first %d of a rank's %.0f spans", trace.path, MOST_SPANS,
                     most);
    return ranks_agree(write_at("r+", ranks_sum_before((int64_t)trace.size), trace.text, trace.size));
}

Status trace_finish(Status status) {
    if (status == MOTE_OK) status = write_events();
    fclose(trace.events);
    free(trace.text);
    trace.events = NULL;
    return status;
}
