#include "pic/diagnostics/full_parts.h"

#include <stdlib.h>

int64_t full_diagnostic_next(const FullDiagnostic *diagnostic, int64_t step, int64_t last_step) {
    int64_t next = intervals_first_from(&diagnostic->intervals, step);
    if (next <= last_step) return next;
    return diagnostic->at_last_step && step <= last_step ? last_step : INT64_MAX;
}

// The extension requires every species' momentum and weighting.
static bool meets_ed_pic(const FullDiagnostic *diagnostic) {
    for (int i = 0; i < diagnostic->species_count; i++) {
        const bool *has = diagnostic->species[i].variables;
        if (!has[VARIABLE_WEIGHT] || !(has[VARIABLE_UX] || has[VARIABLE_UY] || has[VARIABLE_UZ]))
            return false;
    }
    return true;
}

Status full_diagnostic_write(const FullDiagnostic *diagnostic, Pic *pic) {
    double time_step = pic_setup(pic)->time_step;
    OpenPmdStep step = {
        .folder = diagnostic->folder,
        .author = diagnostic->author,
        .step_digits = diagnostic->step_digits,
        .step = pic_step(pic),
        .time = (double)pic_step(pic) * time_step,
        .time_step = time_step,
        .is_ed_pic = meets_ed_pic(diagnostic),
    };
    bool synchronised = diagnostic->synchronised || step.step == 0;
    OpenPmdFile *file = NULL;
    TRY(openpmd_create(&step, &file));
    Status status = full_write_fields(file, pic, diagnostic->fields, diagnostic->field_count);
    for (int i = 0; i < diagnostic->species_count && status == MOTE_OK; i++)
        status = full_write_species(file, pic, &diagnostic->species[i], synchronised);
    return openpmd_finish(file, status);
}

void full_diagnostic_release(FullDiagnostic *diagnostic) {
    free(diagnostic->folder);
    free(diagnostic->intervals.items);
    free(diagnostic->fields);
    free(diagnostic->species);
    *diagnostic = (FullDiagnostic){0};
}
