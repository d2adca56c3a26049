#include "pic/fields/source.h"

#include "base/memory.h"
#include "pic/fields/field_kernels.h"

static int filter_pass_count(const PicSetup *setup) {
    return (int)max_int(setup->filter_passes[0], max_int(setup->filter_passes[1], setup->filter_passes[2]));
}

int source_mesh_count(const PicSetup *setup) {
    return filter_pass_count(setup) > 0 ? 2 : 1;
}

static Status run_filter_pass(void *state, const PhaseCall *call) {
    const FilterPass *pass = state;
    FilterArgs args = {pass->to->view,
                       pass->from->view,
                       mesh_row_axis(pass->to),
                       {pass->along[0], pass->along[1], pass->along[2]}};
    return filter_binomial(call->queue, call->region, &args);
}

Status source_add_phases(Source *source, const PicSetup *setup, Patches *patches, PhaseList *list) {
    int count = source->pass_count = filter_pass_count(setup);
    TRY(ALLOCATE(source->passes, (size_t)count));
    // The passes alternate between the two meshes, and the last one ends in the result.
    Mesh *meshes[2] = {&source->result, &source->spare};
    source->sum = (PatchSum){patches, meshes[count % 2]};
    phase_add_exchange(&list->phases[list->count - 1], patches_sum(&source->sum));
    if (count > 0) TRY(phases_append(list, (Phase){.then = {mesh_copy_guards(source->sum.mesh)}}));
    for (int i = 0; i < count; i++) {
        FilterPass *pass = &source->passes[i];
        *pass = (FilterPass){.to = meshes[(count - i - 1) % 2], .from = meshes[(count - i) % 2]};
        for (int axis = 0; axis < 3; axis++) pass->along[axis] = i < setup->filter_passes[axis];
        Phase phase = {.name = "filter", .run = run_filter_pass, .state = pass, .reach = 1};
        if (i + 1 < count) phase.then[0] = mesh_copy_guards(pass->to);
        TRY(phases_append(list, phase));
    }
    return MOTE_OK;
}

Status source_create(Source *source, Device *device, const Block *block, Halo *guards, int components,
                     const uint8_t *staggering) {
    if (source->pass_count > 0)
        TRY(mesh_create(&source->spare, device, block, guards, components, staggering));
    return mesh_create(&source->result, device, block, guards, components, staggering);
}

void source_release(Source *source) {
    mesh_release(&source->result);
    mesh_release(&source->spare);
    free(source->passes);
    *source = (Source){0};
}
