#include "base/memory.h"
#include "output/adios_library.h"
#include "output/file_backend.h"
#include "output/writer.h"

#include <string.h>

struct ArrayFile {
    const FileBackend *backend;
    char *path;
    Crew crew;
    bool overlaps;
    Status asking; // the first failure of the caller's thread
    // These belong to the thread that does the work.
    void *state;
    Status working;
};

// A block of memory in a chain.
typedef struct Copy {
    struct Copy *next;
    uint64_t bytes[];
} Copy;

typedef struct {
    ArrayFile *file;
    FileCall call;
    Copy *copies; // of what the call points to
} QueuedCall;

Status file_format_check(FileFormat format, Origin origin) {
    if (format == FORMAT_HDF5 || adios_load() == MOTE_OK) return MOTE_OK;
    return BAD_INPUT(origin, "cannot write BP5 files: %s", error_text());
}

static Status open_file(void *argument) {
    ArrayFile *file = argument;
    file->working = file->backend->create(file->path, file->crew, &file->state);
    return file->working;
}

static Status close_file(void *argument) {
    ArrayFile *file = argument;
    Status status = file->asking != MOTE_OK ? file->asking : file->working;
    if (status == MOTE_OK && file->overlaps) status = writer_status(); // its values may never have come
    if (file->state) status = file->backend->finish(file->state, status);
    const bool is_reported = file->overlaps && file->asking != MOTE_OK;
    crew_release(file->crew);
    free(file->path);
    free(file);
    return is_reported ? MOTE_OK : status;
}

Status array_file_create(const char *path, FileFormat format, Crew crew, bool overlaps, ArrayFile **file) {
    TRY(file_format_check(format, origin_none()));
    ArrayFile *made = NULL;
    TRY(ALLOCATE(made, 1));
    *made = (ArrayFile){.backend = format == FORMAT_BP5 ? &adios_backend : &hdf5_backend,
                        .crew = crew_duplicate(crew),
                        .overlaps = overlaps && crew_allows_threads(crew)};
    Status status = text_copy(&made->path, path);
    if (status == MOTE_OK && !made->overlaps) {
        writer_wait_for(writer_ticket());
        status = open_file(made);
    }
    if (status != MOTE_OK) return array_file_finish(made, status);
    if (made->overlaps) writer_submit(open_file, made);
    *file = made;
    return MOTE_OK;
}

Status array_file_finish(ArrayFile *file, Status status) {
    if (status == MOTE_OK) array_file_end_writes(file);
    if (status == MOTE_OK) status = file->asking;
    file->asking = status;
    if (!file->overlaps) return close_file(file);
    writer_submit(close_file, file);
    return status;
}

static Status perform(ArrayFile *file, FileCall call) {
    if (file->working != MOTE_OK) return file->working;
    double *scaled = NULL;
    if (call.values.scale != 0) {
        const Values given = call.values;
        const int64_t count = slab_volume(call.slab, call.rank);
        TRY(file->working = RESIZE(scaled, (size_t)count));
        if (given.type == ITEM_FLOAT)
            for (int64_t i = 0; i < count; i++) scaled[i] = given.scale * ((const float *)given.items)[i];
        else
            for (int64_t i = 0; i < count; i++) scaled[i] = given.scale * ((const double *)given.items)[i];
        call.values = (Values){.type = ITEM_DOUBLE, .items = scaled};
    }
    file->backend->perform(file->state, &call);
    free(scaled);
    return MOTE_OK;
}

static void release_queued(QueuedCall *queued) {
    for (Copy *copy = queued->copies, *next; copy; copy = next) {
        next = copy->next;
        free(copy);
    }
    free(queued);
}

static Status perform_queued(void *argument) {
    QueuedCall *queued = argument;
    const Status status = perform(queued->file, queued->call);
    release_queued(queued);
    return status;
}

// Makes the pointer at `address` point to a copy.
static Status keep(QueuedCall *queued, const void *address, size_t size) {
    Copy *copy = NULL;
    TRY(memory_resize((void *)&copy, sizeof(Copy) + size, 1));
    copy->next = queued->copies;
    queued->copies = copy;
    const void **pointer = (const void **)address;
    *pointer = memcpy(copy->bytes, *pointer, size);
    return MOTE_OK;
}

static Status keep_text(QueuedCall *queued, const char *const *text) {
    return *text ? keep(queued, (const void *)text, strlen(*text) + 1) : MOTE_OK;
}

static Status keep_arguments(QueuedCall *queued) {
    FileCall *call = &queued->call;
    TRY(keep_text(queued, &call->object));
    TRY(keep_text(queued, &call->name));
    if (!call->values.items || call->values.in_backlog) return MOTE_OK;
    const int64_t count =
        call->kind == CALL_WRITE ? slab_volume(call->slab, call->rank) : max_int(call->length, 1);
    TRY(keep(queued, (const void *)&call->values.items, (size_t)count * item_bytes(call->values.type)));
    for (int64_t i = 0; call->values.type == ITEM_TEXT && i < count; i++)
        TRY(keep_text(queued, (const char *const *)call->values.items + i));
    return MOTE_OK;
}

static Status enqueue(ArrayFile *file, FileCall call) {
    QueuedCall *queued = NULL;
    TRY(ALLOCATE(queued, 1));
    *queued = (QueuedCall){.file = file, .call = call};
    const Status status = keep_arguments(queued);
    if (status == MOTE_OK)
        writer_submit(perform_queued, queued);
    else
        release_queued(queued);
    return status;
}

static void ask(ArrayFile *file, FileCall call) {
    if (call.values.in_backlog && !file->overlaps)
        writer_wait_for(writer_ticket()); // for their copy to the host
    if (file->asking == MOTE_OK) file->asking = file->overlaps ? enqueue(file, call) : perform(file, call);
}

void array_file_add_group(ArrayFile *file, const char *object) {
    ask(file, (FileCall){CALL_ADD_GROUP, .object = object});
}

void array_file_add_dataset(ArrayFile *file, const char *object, ItemType type, int rank,
                            const uint64_t *shape) {
    FileCall call = {CALL_ADD_DATASET, object, .rank = rank, .values.type = type};
    memcpy(call.shape, shape, (size_t)rank * sizeof *shape);
    ask(file, call);
}

void array_file_add_list(ArrayFile *file, const char *object, ItemType type, uint64_t length) {
    ask(file, (FileCall){CALL_ADD_LIST, object, .rank = 1, .shape = {length}, .values.type = type});
}

void array_file_grow(ArrayFile *file, const char *object, uint64_t length) {
    ask(file, (FileCall){CALL_GROW, object, .rank = 1, .shape = {length}});
}

void array_file_add_attribute(ArrayFile *file, const char *object, const char *name, ItemType type,
                              int length, const void *items) {
    ask(file,
        (FileCall){CALL_ADD_ATTRIBUTE, object, name, .length = length, .values = {type, .items = items}});
}

void array_file_write(ArrayFile *file, const char *object, int rank, Slab slab, Values values) {
    if (slab_volume(slab, rank) > 0)
        ask(file, (FileCall){CALL_WRITE, object, .rank = rank, .slab = slab, .values = values});
}

void array_file_end_writes(ArrayFile *file) {
    ask(file, (FileCall){.kind = CALL_END_WRITES});
}
