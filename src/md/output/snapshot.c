// Chooses and orders a dump's atoms, and fetches their values from the device.
#include "base/memory.h"
#include "md/output/dump_state.h"

#include <inttypes.h>

typedef struct {
    double key; // ties go by ID
    int64_t id, row;
} Entry;

typedef struct {
    Dump *dump;
    double *column; // by row
    Entry *entries;
    int64_t count;
} Gathering;

static Status download(Gathering *gathering, const double *values) {
    const Md *md = gathering->dump->md;
    return queue_download(md_queue(md), gathering->column, values, (size_t)md->atom_count * sizeof(double));
}

static Status fetch(Gathering *gathering, const Reference *reference) {
    Dump *dump = gathering->dump;
    const double *values = NULL;
    TRY(reference_per_atom(reference, dump->md, &dump->reader, &values));
    TRY(download(gathering, values));
    for (int64_t i = 0; i < gathering->count; i++) {
        if (isfinite(gathering->column[gathering->entries[i].row])) continue;
        error_record(reference->origin, "%s of atom %" PRId64 " is not a finite number at step %" PRId64,
                     reference->text, gathering->entries[i].id, dump->md->step);
        return MOTE_FAILED;
    }
    return MOTE_OK;
}

static bool passes(Threshold threshold, double value) {
    switch (threshold.comparison) {
    case IS_LESS: return value < threshold.limit;
    case IS_AT_MOST: return value <= threshold.limit;
    case IS_MORE: return value > threshold.limit;
    case IS_AT_LEAST: return value >= threshold.limit;
    case IS_EQUAL: return value == threshold.limit;
    case IS_UNEQUAL: return value != threshold.limit;
    default: return (value == 0) != (threshold.limit == 0);
    }
}

static Status choose(Gathering *gathering) {
    Dump *dump = gathering->dump;
    Md *md = dump->md;
    Selection selection;
    const double *ids = NULL;
    TRY(selection_find(md, dump->group_bit, dump->region, dump->origin, &selection));
    TRY(selected_ids(selection, md, &dump->reader, &ids));
    TRY(download(gathering, ids));
    for (int64_t row = 0; row < md->atom_count; row++)
        if (gathering->column[row] > 0)
            gathering->entries[gathering->count++] = (Entry){0, (int64_t)gathering->column[row], row};
    for (int test = 0; test < dump->tested.count; test++) {
        TRY(fetch(gathering, &dump->tested.list[test]));
        int64_t kept = 0;
        for (int64_t i = 0; i < gathering->count; i++)
            if (passes(dump->thresholds[test], gathering->column[gathering->entries[i].row]))
                gathering->entries[kept++] = gathering->entries[i];
        gathering->count = kept;
    }
    return MOTE_OK;
}

static int compare_entries(const void *first, const void *second) {
    const Entry *a = first, *b = second;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static Status sort(Gathering *gathering) {
    const Dump *dump = gathering->dump;
    if (dump->sort_column != 0) {
        TRY(fetch(gathering, &dump->layout.values.list[abs(dump->sort_column) - 1]));
        for (Entry *entry = gathering->entries; entry < gathering->entries + gathering->count; entry++)
            entry->key =
                dump->sort_column > 0 ? gathering->column[entry->row] : -gathering->column[entry->row];
    }
    qsort(gathering->entries, (size_t)gathering->count, sizeof(Entry), compare_entries);
    return MOTE_OK;
}

static Status gather(Gathering *gathering, Snapshot *snapshot) {
    const References *values = &gathering->dump->layout.values;
    size_t atom_count = (size_t)gathering->dump->md->atom_count;
    TRY(ALLOCATE(gathering->column, atom_count));
    TRY(ALLOCATE(gathering->entries, atom_count));
    TRY(choose(gathering));
    TRY(sort(gathering));
    snapshot->count = gathering->count;
    TRY(ALLOCATE(snapshot->values, (size_t)snapshot->count * values->count));
    for (int column = 0; column < values->count; column++) {
        TRY(fetch(gathering, &values->list[column]));
        for (int64_t i = 0; i < snapshot->count; i++)
            snapshot->values[i * values->count + column] = gathering->column[gathering->entries[i].row];
    }
    return MOTE_OK;
}

Status snapshot_take(Dump *dump, Snapshot *snapshot) {
    Gathering gathering = {.dump = dump};
    Status status = gather(&gathering, snapshot);
    free(gathering.column);
    free(gathering.entries);
    return status;
}
