#include "input/warpx/run.h"

#include "base/clock.h"
#include "base/memory.h"
#include "domain/ranks.h"
#include "input/warpx/report.h"
#include "output/folder.h"
#include "output/openpmd.h"
#include "schedule/trace.h"

#include <string.h>

// The host waits for the device about this often, to tell the progress.
static const double seconds_between_reports = 0.5;

typedef struct {
    Deck deck;
    Device *device;
    Pic *pic;
    RunRecord record;
    int64_t stride; // the steps to run before the next wait
} Run;

static Status open_deck(const Input *input, void **state) {
    double start = clock_seconds();
    Run *run = NULL;
    TRY(ALLOCATE(run, 1));
    *state = run;
    run->device = input->device;
    run->stride = 1;
    TRY(ranks_agree(deck_read(&run->deck, input->lines, input->argument_count, input->arguments)));
    ranks_broadcast(&run->deck.setup.seed, sizeof run->deck.setup.seed); // each rank may have drawn one
    memcpy(run->deck.setup.ranks, input->ranks, sizeof input->ranks);
    TRY(pic_plan(&run->deck.setup, run->device, &run->pic));
    run->record.setup = clock_seconds() - start;
    return MOTE_OK;
}

static void close_deck(void *state) {
    Run *run = state;
    if (run->pic) pic_destroy(run->pic);
    deck_release(&run->deck);
    free(run);
}

static Status check_deck(void *state) {
    const Run *run = state;
    report_plan(&run->deck, run->pic, run->device);
    return MOTE_OK;
}

static Status prepare_folders(const Deck *deck) {
    for (const FullDiagnostic *full = deck->diagnostics; full < deck->diagnostics + deck->diagnostic_count;
         full++) {
        TRY(folder_prepare(full->folder, full->origin));
        openpmd_warn_of_old_files(full->folder, full->origin);
    }
    return MOTE_OK;
}

static Status start_run(Run *run) {
    double start = clock_seconds();
    TRY(ranks_agree(rank_index() == 0 ? prepare_folders(&run->deck) : MOTE_OK));
    report_plan(&run->deck, run->pic, run->device);
    TRY(pic_start(run->pic));
    TRY(queue_wait(&run->device->queue));
    run->record.first_particle_count = count_particles(run->pic);
    run->record.setup += trace_since("set-up", start);
    return MOTE_OK;
}

static Status write_due_output(Run *run) {
    int64_t step = pic_step(run->pic), last_step = run->deck.last_step;
    for (int i = 0; i < run->deck.diagnostic_count; i++) {
        if (full_diagnostic_next(&run->deck.diagnostics[i], step, last_step) != step) continue;
        double start = clock_seconds();
        TRY(full_diagnostic_write(&run->deck.diagnostics[i], run->pic));
        run->record.output += trace_since("output", start);
    }
    return MOTE_OK;
}

// Runs up to the next output, or for one stride.
static Status advance(Run *run) {
    int64_t step = pic_step(run->pic), end = min_int(step + run->stride, run->deck.last_step);
    for (int i = 0; i < run->deck.diagnostic_count; i++)
        end = min_int(end, full_diagnostic_next(&run->deck.diagnostics[i], step + 1, run->deck.last_step));
    double start = clock_seconds();
    TRY(pic_advance(run->pic, end - step));
    TRY(queue_wait(&run->device->queue));
    double seconds = clock_seconds() - start;
    run->record.steps += seconds;
    ranks_maximum(&seconds, 1); // all ranks take the same strides
    double fitting = seconds_between_reports * (double)(end - step) / seconds;
    run->stride = (int64_t)fmax(1, fmin(fitting, 8 * (double)run->stride));
    return MOTE_OK;
}

static Status run_deck(void *state) {
    Run *run = state;
    TRY(start_run(run));
    TRY(write_due_output(run));
    double start = clock_seconds(), reported = start;
    while (pic_step(run->pic) < run->deck.last_step) {
        TRY(advance(run));
        TRY(write_due_output(run));
        double now = clock_seconds();
        if (now - reported < seconds_between_reports / 2 && pic_step(run->pic) < run->deck.last_step)
            continue;
        report_progress(pic_step(run->pic), run->deck.last_step, now - start);
        reported = now;
    }
    return report_results(&run->deck, run->pic, run->device, run->record);
}

const InputKind warpx_deck_kind = {
    .recognises = line_is_assignment,
    .open = open_deck,
    .check = check_deck,
    .run = run_deck,
    .close = close_deck,
    .name = "a WarpX deck",
    .takes_many_ranks = true,
};
