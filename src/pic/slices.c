#include "pic/slices.h"

#include "device/sharing.h"
#include "domain/tiled_parcel.h"
#include "pic/checkpoint_parts.h"
#include "pic/slice_state.h"

// One sweep's business with the slices.
typedef struct Errand {
    PicSlices *slices;
    Status (*run)(struct Errand *errand, Pic *slice, Visit *visit);
    Journal places; // of the slices' particles in a checkpoint
    CheckpointWriter *writer;
} Errand;

Status pic_lay_out_slice(const Pic *whole, int axis, int64_t step, Pic **slice) {
    int ranks[3] = {1, 1, 1};
    ranks[axis] = party_now()->count;
    TRY(pic_lay_out(whole->setup, whole->device, ranks, slice));
    (*slice)->whole = whole;
    (*slice)->step = step;
    return MOTE_OK;
}

// Meshes keep their guard cells, which saves an exchange in each sweep.
static Status pack(Pic *slice, Parcel *parcel) {
    parcel_clear(parcel);
    for (int i = 0; i < slice->fields.state_count; i++) {
        Buffer *values = &slice->fields.state[i].mesh->buffer;
        TRY(parcel_put_buffer(parcel, values, values->size));
    }
    for (int i = 0; i < store_count(slice->setup); i++) {
        TRY(tiled_put_in_parcel(&slice->species[i].store, &slice->device->queue, parcel));
        species_release(&slice->species[i]);
    }
    return MOTE_OK;
}

static Status unpack(Pic *slice, Parcel *parcel) {
    Queue *queue = &slice->device->queue;
    TRY(pic_create_parts(slice));
    for (int i = 0; i < slice->fields.state_count; i++) {
        const Buffer *values = &slice->fields.state[i].mesh->buffer;
        Buffer kept = {0};
        parcel_take_buffer(parcel, &kept);
        const Status status = queue_copy_words(queue, values->data, kept.data, values->size);
        buffer_release(&kept);
        TRY(status);
    }
    for (int i = 0; i < store_count(slice->setup); i++) {
        TRY(species_create(&slice->species[i], slice->device));
        TRY(tiled_take_from_parcel(&slice->species[i].store, queue, parcel));
    }
    return MOTE_OK;
}

static Status run_errand(Errand *errand, Visit *visit, Pic **slice) {
    const PicSlices *slices = errand->slices;
    TRY(pic_lay_out_slice(slices->whole, slices->plan.axis, visit->first, slice));
    TRY(slices->attach(slices->context, *slice));
    if (visit->parcel.part_count > 0) TRY(unpack(*slice, &visit->parcel));
    TRY(errand->run(errand, *slice, visit));
    TRY(visit_begin_packing(visit));
    return pack(*slice, &visit->parcel);
}

static Status visit_on_errand(void *errand, Visit *visit) {
    Pic *slice = NULL;
    const Status status = run_errand(errand, visit, &slice);
    pic_destroy(slice);
    return status;
}

static Status give_to_work(Errand *errand, Pic *slice, Visit *visit) {
    return errand->slices->work(errand->slices->context, slice, visit);
}

static Status visit_to_work(void *slices, Visit *visit) {
    return visit_on_errand(&(Errand){slices, .run = give_to_work}, visit);
}

Visitor pic_slice_visitor(PicSlices *slices) {
    return (Visitor){visit_to_work, NULL, slices, pic_keeps_particles(slices->whole->setup)};
}

static Visitor errand_visitor(Errand *errand) {
    return (Visitor){visit_on_errand, NULL, errand, .keeps_particles = true};
}

static Status rehearse_species(Pic *slice, const Checkpoint *checkpoint) {
    for (int i = 0; i < store_count(slice->setup); i++) {
        if (checkpoint) TRY(species_create(&slice->species[i], slice->device));
        TRY(species_rehearse(&slice->species[i], checkpoint));
    }
    return MOTE_OK;
}

static Status find_saved_places(Errand *errand) {
    const Pic *whole = errand->slices->whole;
    const StreamPlan *plan = &errand->slices->plan;
    Status status = MOTE_OK;
    for (int index = 0; index < plan->slices && status == MOTE_OK; index++) {
        Party party = {index, plan->slices, .mark.journal = &errand->places}, *outer = party_enter(&party);
        Pic *slice = NULL;
        status = pic_lay_out_slice(whole, plan->axis, whole->step, &slice);
        if (status == MOTE_OK) status = rehearse_species(slice, whole->checkpoint);
        pic_destroy(slice);
        party_enter(outer);
    }
    return status;
}

static Status fill(Errand *errand, Pic *slice, Visit *visit) {
    TRY(visit_overlap(visit, false));
    slice->checkpoint = slice->whole->checkpoint;
    TRY(pic_count_block(slice));
    if (slice->checkpoint) *visit->mark = (Bookmark){&errand->places, .replays = true};
    TRY(pic_fill(slice));
    return journal_check(&errand->places);
}

Status pic_make_slices(PicSlices *slices, Stream *stream) {
    Pic *whole = slices->whole;
    Errand errand = {slices, .run = fill};
    Status status = whole->checkpoint ? find_saved_places(&errand) : MOTE_OK;
    if (status == MOTE_OK) status = stream_fill(stream, errand_visitor(&errand), whole->step);
    journal_release(&errand.places);
    checkpoint_close(whole->checkpoint);
    whole->checkpoint = NULL;
    return status;
}

static Status count_for_checkpoint(Errand *errand, Pic *slice, Visit *visit) {
    *visit->mark = (Bookmark){.journal = &errand->places};
    return rehearse_species(slice, NULL);
}

static Status save(Errand *errand, Pic *slice, Visit *visit) {
    TRY(visit_overlap(visit, false));
    *visit->mark = (Bookmark){&errand->places, .replays = true};
    TRY(pic_add_to_checkpoint(slice, errand->writer));
    return journal_check(&errand->places);
}

Status pic_checkpoint_slices(PicSlices *slices, Stream *stream, int64_t step, const char *path) {
    Errand errand = {slices, .run = count_for_checkpoint};
    Status status = stream_visit(stream, errand_visitor(&errand), step);
    if (status == MOTE_OK) status = pic_begin_checkpoint(path, &errand.writer);
    errand.run = save;
    if (status == MOTE_OK)
        status = checkpoint_finish(errand.writer, stream_visit(stream, errand_visitor(&errand), step));
    journal_release(&errand.places);
    return status;
}
