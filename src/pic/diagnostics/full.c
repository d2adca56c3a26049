#include "base/memory.h"
#include "device/sharing.h"
#include "pic/diagnostics/full_parts.h"
#include "pic/state.h"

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

Status full_diagnostic_begin(const FullDiagnostic *diagnostic, const PicSetup *setup, int64_t step,
                             Sharing sharing, OpenPmdFile **file) {
    const OpenPmdStep description = {
        .author = diagnostic->author,
        .format = diagnostic->format,
        .sharing = sharing,
        .overlaps = true,
        .step = step,
        .time = (double)step * setup->time_step,
        .time_step = setup->time_step,
        .is_ed_pic = meets_ed_pic(diagnostic),
    };
    return openpmd_create_in(diagnostic->folder, diagnostic->step_digits, diagnostic->ending, description,
                             file);
}

Status full_diagnostic_add_block(const FullDiagnostic *diagnostic, Pic *pic, OpenPmdFile *file) {
    const size_t size = (size_t)full_diagnostic_size(diagnostic, pic, pic->device);
    BlockDump dump = {diagnostic, pic, file, {pic->device, .feeds_writer = true, .expected_size = size}};
    TRY(queue_wait(&pic->device->side_queue)); // the last dump makes room
    device_order_buffers(pic->device, true);   // or each buffer would wait for the copies before it
    Status status = full_write_fields(&dump);
    for (int i = 0; i < diagnostic->species_count && status == MOTE_OK; i++)
        status = full_write_species(&dump, &diagnostic->species[i]);
    relay_release(&dump.relay);
    device_order_buffers(pic->device, false);
    return status;
}

double full_diagnostic_size(const FullDiagnostic *diagnostic, const Pic *pic, const Device *device) {
    const Box own = pic->block.owned;
    const double cells = (double)box_volume(box_overlap(own, diagnostic->cells));
    const int *ratio = diagnostic->coarsening;
    double size = 0;
    for (int i = 0; i < diagnostic->field_count; i++)
        size += sizeof(double) * cells /
                (diagnostic->fields[i].request.staggered ? 1 : (double)ratio[0] * ratio[1] * ratio[2]);
    for (int i = 0; i < diagnostic->species_count && cells > 0; i++) {
        const SpeciesOutput *output = &diagnostic->species[i];
        if (output->filter.formula.length > 0) continue; // there is no telling
        const double share = cells / (double)box_volume(own) * (1 - output->filter.dropped_fraction) /
                             (double)max_int(output->filter.stride, 1);
        size += share * (double)pic_own_particle_count(pic, output->species) *
                (double)full_particle_size(output, pic->setup, device);
    }
    return size;
}

void full_diagnostic_release(FullDiagnostic *diagnostic) {
    for (int i = 0; i < diagnostic->field_count; i++) {
        free(diagnostic->fields[i].record);
        free(diagnostic->fields[i].request.formula.steps);
        free(diagnostic->fields[i].request.filter.steps);
    }
    for (int i = 0; i < diagnostic->species_count; i++) free(diagnostic->species[i].filter.formula.steps);
    free(diagnostic->folder);
    free(diagnostic->intervals.items);
    free(diagnostic->fields);
    free(diagnostic->species);
    *diagnostic = (FullDiagnostic){0};
}
