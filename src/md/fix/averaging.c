#include "md/fix/averaging.h"

#include "base/memory.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

Status words_sampling(Words *words, Sampling *sampling) {
    *sampling = (Sampling){.last = -1, .next = -1};
    TRY(words_int(words, "Nevery", 1, INT_MAX, &sampling->every));
    TRY(words_int(words, "Nrepeat", 1, INT_MAX, &sampling->repeat));
    TRY(words_int(words, "Nfreq", 1, INT_MAX, &sampling->frequency));
    if (sampling->frequency % sampling->every == 0) return MOTE_OK;
    return BAD_INPUT(words->origin, "%s: Nfreq must be a multiple of Nevery", words->command);
}

Status words_start(Words *words, Sampling *sampling) {
    return words_integer(words, "start", 0, INT64_MAX / 2, &sampling->start);
}

Status sampling_check(const Sampling *sampling, const Words *words) {
    if (sampling->repeat <= sampling->frequency / sampling->every) return MOTE_OK;
    return BAD_INPUT(words->origin, "%s: Nevery times Nrepeat must not exceed Nfreq", words->command);
}

static int64_t round_span(const Sampling *sampling) {
    return (int64_t)(sampling->repeat - 1) * sampling->every;
}

static void resume(Sampling *sampling, int64_t step) {
    if (sampling->next >= step && sampling->last <= step && sampling->last >= 0) return;
    int64_t frequency = sampling->frequency;
    int64_t end = max_int(step / frequency + 1, divide_up(sampling->start, frequency)) * frequency;
    // LAMMPS tests `start` against the first round's end after this step, even where this step is one.
    sampling->next = sampling->repeat == 1 && end - frequency == step ? step : end - round_span(sampling);
    if (sampling->next < step) sampling->next += frequency;
    sampling->last = -1;
    sampling->taken = 0;
}

static bool is_due(const Fix *fix, int64_t step) {
    return step == ((const Sampling *)fix->state)->next;
}

Status sampling_plan(Fix *fix, const References *values, Status (*sample)(Fix *fix, const FixCall *call)) {
    Sampling *sampling = fix->state;
    if (!fix->md->run.minimizing) resume(sampling, fix->md->step);
    TRY(references_check(values, fix->md, sampling->every));
    return fix_add_stage(fix, (FixStage){.point = AT_END_OF_STEP,
                                         .then = sample,
                                         .is_due = is_due,
                                         .in_setup = true,
                                         .tallies = references_tallies(values, fix->md)});
}

bool sampling_count(Sampling *sampling) {
    sampling->last = sampling->next;
    sampling->taken = (sampling->taken + 1) % sampling->repeat;
    sampling->next += sampling->taken ? sampling->every : sampling->frequency - round_span(sampling);
    return sampling->taken == 0;
}

Status words_average(Words *words, Average *average) {
    int choice = 0;
    TRY(words_choice(words, "ave", "one running window", &choice));
    average->kind = choice;
    return choice == AVERAGE_WINDOW ? words_int(words, "the window", 1, INT_MAX, &average->window) : MOTE_OK;
}

int64_t average_rounds(const Average *average) {
    if (average->kind == AVERAGE_ONE) return 1;
    return average->kind == AVERAGE_WINDOW ? min_int(average->rounds, average->window) : average->rounds;
}

Status average_add(Average *average, double *values, size_t count) {
    if (average->kind == AVERAGE_ONE) return MOTE_OK;
    bool is_window = average->kind == AVERAGE_WINDOW;
    size_t places = is_window ? (size_t)average->window : 1, place = (size_t)average->rounds % places;
    if (!average->kept) TRY(ALLOCATE(average->kept, places * count));
    average->rounds++;
    size_t used = is_window ? (size_t)average_rounds(average) : 1;
    for (size_t i = 0; i < count; i++) {
        double *kept = &average->kept[i * places], total = 0;
        kept[place] = is_window ? values[i] : kept[place] + values[i];
        for (size_t j = 0; j < used; j++) total += kept[j];
        values[i] = total / (double)average_rounds(average);
    }
    return MOTE_OK;
}

Status report_take_path(Report *report, Words *words, const char *known) {
    const char *path = NULL;
    report->appends = words_accept(words, "append");
    if (!report->appends && !words_accept(words, "file")) return words_refuse(words, known);
    TRY(words_text(words, "the file", &path));
    return text_replace(&report->path, path);
}

Status report_take_option(Report *report, Words *words, bool has_format, const char *known) {
    static const char *const titles[REPORT_TITLES] = {"title1", "title2", "title3"};
    const char *text = NULL;
    for (int line = 0; line < REPORT_TITLES; line++) {
        if (!words_accept(words, titles[line])) continue;
        TRY(words_text(words, "the title", &text));
        return text_replace(&report->titles[line], text);
    }
    if (has_format && words_accept(words, "format")) {
        TRY(words_text(words, "the format", &text));
        return format_parse(&report->format, text, COLUMN_REAL, words->origin);
    }
    if (!words_accept(words, "overwrite")) return report_take_path(report, words, known);
    report->overwrites = true;
    return MOTE_OK;
}

Status report_default_title(Report *report, int line, const char *text, const References *values) {
    char **title = &report->titles[line];
    if (*title) return MOTE_OK;
    TRY(text_copy(title, text));
    for (int i = 0; values && i < values->count; i++) TRY(text_append(title, " %s", values->list[i].text));
    return MOTE_OK;
}

Status report_end(const Report *report) {
    if (fflush(report->file) == 0 && !ferror(report->file)) return MOTE_OK;
    return FAILED("cannot write to %s: %s", report->path, strerror(errno));
}

Status report_open(Report *report, const Fix *fix) {
    if (!report->path || fix->md->writes_no_files) return MOTE_OK;
    report->file = fopen(report->path, report->appends ? "ae" : "we");
    if (!report->file) return BAD_INPUT(fix->origin, "cannot write to %s: %s", report->path, strerror(errno));
    for (int line = 0; line < REPORT_TITLES; line++)
        if (report->titles[line]) fprintf(report->file, "%s\n", report->titles[line]);
    TRY(report_end(report));
    report->data_start = ftell(report->file);
    return MOTE_OK;
}

Status report_begin(Report *report) {
    if (!report->overwrites) return MOTE_OK;
    if (ftruncate(fileno(report->file), report->data_start) == 0 &&
        fseek(report->file, report->data_start, SEEK_SET) == 0)
        return MOTE_OK;
    return FAILED("cannot overwrite %s: %s", report->path, strerror(errno));
}

void report_number(const Report *report, double value) {
    fprintf(report->file, report->format.text[0] ? report->format.text : " %g", value);
}

void report_release(Report *report) {
    if (report->file) fclose(report->file);
    free(report->path);
    for (int line = 0; line < REPORT_TITLES; line++) free(report->titles[line]);
}
