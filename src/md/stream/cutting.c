// From pieces, which have no meaning in space, to slices. The atoms pass through the mail as packed rows.
#include "base/memory.h"
#include "domain/ranks.h"
#include "md/stream/state.h"

#include <malloc.h>
#include <string.h>

// The box's shadow along the axis is looked at in this many squares each way, for the atoms' density.
enum { SHADOW_SIDE = 64 };

typedef struct {
    Streaming *streaming;
    Ruler ruler;
    Table table;
    Buffer packed;
    char *rows;
    int *units;
    int64_t *counts; // of each unit
    int64_t shadow[SHADOW_SIDE * SHADOW_SIDE];
} Sorting;

static Columns mailed_columns(const Table *table) {
    return slice_columns(table, CARRIED_BY_MIGRATION, false, true);
}

static void locate_atoms(Sorting *sorting, const Piece *piece) {
    const int axis = sorting->streaming->layout.axis;
#pragma omp parallel for num_threads(sorting->streaming->md->device->threads) if (piece->count > 4096)
    for (int64_t row = 0; row < piece->count; row++) {
        double position[3], place[3];
        int crossed[3];
        memcpy(position, piece->list[row].position, sizeof position);
        space_wrap_point(&sorting->ruler.space, position, crossed);
        ruler_read(&sorting->ruler, position, place);
        sorting->units[row] = (int)place[axis];
        int64_t *square =
            &sorting->shadow[(int)place[(axis + 1) % 3] * SHADOW_SIDE + (int)place[(axis + 2) % 3]];
        if (!__atomic_load_n(square, __ATOMIC_RELAXED)) __atomic_store_n(square, 1, __ATOMIC_RELAXED);
    }
}

static Status post_piece(Sorting *sorting, const Piece *piece) {
    Md *md = sorting->streaming->md;
    Mail *mail = &sorting->streaming->unsliced;
    const size_t size = (size_t)piece->count * mail->letter_size;
    TRY(RESIZE(sorting->rows, size));
    TRY(RESIZE(sorting->units, (size_t)piece->count));
    TRY(buffer_reserve(&sorting->packed, md->device, size, "a piece of the system"));
    TRY(piece_to_rows(md, piece, &sorting->table, 0));
    TRY(pack_parcel(md_queue(md), piece->count,
                    &(ParcelArgs){mailed_columns(&sorting->table), .message = sorting->packed.data}));
    locate_atoms(sorting, piece);
    TRY(queue_download(md_queue(md), sorting->rows, sorting->packed.data, size));
    for (int64_t first = 0, end = 0; first < piece->count; first = end) {
        const int unit = sorting->units[first];
        while (end < piece->count && sorting->units[end] == unit) end++;
        TRY(mail_post_many(mail, unit, sorting->rows + (size_t)first * mail->letter_size, end - first));
        sorting->counts[unit] += end - first;
    }
    return MOTE_OK;
}

static Status post_pieces(Sorting *sorting) {
    Streaming *streaming = sorting->streaming;
    Md *md = streaming->md;
    const Layout *layout = &streaming->layout;
    const Table *model = &md->block->table;
    const Columns mailed = mailed_columns(model);
    Box units = {.hi = {SHADOW_SIDE, SHADOW_SIDE, SHADOW_SIDE}};
    units.hi[layout->axis] = layout->units;
    sorting->ruler = ruler_over(&md->space, units);
    TRY(ALLOCATE(sorting->counts, (size_t)layout->units));
    TRY(table_create(&sorting->table, md->device, model->attributes, model->attribute_count));
    TRY(mail_open(&streaming->unsliced, streaming->options.folder, layout->units, packed_row_size(&mailed)));
    streaming->unsliced.store.threads = md->device->threads;
    Walk walk = walk_pieces(md, CHANGES_NOTHING);
    for (Piece *piece; (piece = walk_next(&walk)); walk_drop_piece(&walk))
        walk.status = post_piece(sorting, piece);
    TRY(walk_end(&walk));
    md_drop_pieces(md);
    ranks_sum(sorting->counts, layout->units);
    ranks_sum(sorting->shadow, COUNT_OF(sorting->shadow));
    int *owners = NULL; // all the first rank's
    TRY(ALLOCATE(owners, (size_t)layout->units));
    const Status status = mail_deliver(&streaming->unsliced, owners);
    free(owners);
    return status;
}

// The share of a layer that has atoms. Where they are few, a square may be empty by chance.
static double filled_share(const Sorting *sorting) {
    const Md *md = sorting->streaming->md;
    const int squares = md->space.dimensions == 3 ? SHADOW_SIDE * SHADOW_SIDE : SHADOW_SIDE;
    const double area =
        space_volume(&md->space) / space_thickness(&md->space, sorting->streaming->layout.axis);
    const double width = pow(area / squares, 1.0 / (md->space.dimensions - 1));
    const double spacing =
        pow(space_volume(&md->space) / (double)max_int(md->atom_count, 1), 1.0 / md->space.dimensions);
    int filled = 0;
    for (int i = 0; i < COUNT_OF(sorting->shadow); i++) filled += sorting->shadow[i] > 0;
    return width < spacing ? 1 : fmax(filled, 1) / squares;
}

static double list_bytes(const Md *md, double density) {
    const NeighborLists *lists = &md->block->lists;
    const double ball =
        md->space.dimensions == 3 ? 4 * M_PI / 3 * pow(lists->reach, 3) : M_PI * pow(lists->reach, 2);
    const double mean = md->pair ? density * ball : 0;
    return (mean + 3.5 * sqrt(mean) + 4) * (lists->hold_rows ? sizeof(RowEntry) : sizeof(uint16_t));
}

static StreamNeeds estimate_needs(const Sorting *sorting) {
    // Beside the table and the lists: an atom's places in the sort and the pair loop, and a ghost's in the
    // picks.
    enum { ATOM_EXTRAS = 8, GHOST_EXTRAS = 8, BLOCK_BYTES = 1 << 14 };
    const Streaming *streaming = sorting->streaming;
    const Md *md = streaming->md;
    const Layout *layout = &streaming->layout;
    const double length = space_thickness(&md->space, layout->axis);
    const int layers = (int)max_int(layout->units / (int64_t)ceil(layout->range * layout->units / length), 1);
    int64_t fullest = 0;
    for (int unit = 0; unit < layout->units; unit++) fullest = max_int(fullest, sorting->counts[unit]);
    const double atoms = (double)fullest * layout->units / layers;
    const double density = atoms * layers / (space_volume(&md->space) * filled_share(sorting));

    const Table *table = &md->block->table;
    const Columns kept = slice_columns(table, CARRIED_BY_MIGRATION | CARRIED_BETWEEN_STEPS, true, false);
    const Columns refreshed = table_columns(table, CARRIED_BY_GHOST_REFRESH);
    const Columns shared = table_columns(table, CARRIED_BY_NEW_GHOST);
    const double row = (double)table_row_size(table), kept_row = (double)packed_row_size(&kept);
    const double ghosts = 2 * atoms * layout->range * layers / length;
    return (StreamNeeds){
        .origin = md->run.origin,
        .axis = layout->axis,
        .layers = layers,
        .is_periodic = space_is_periodic(&md->space, layout->axis),
        .slice_bytes = BLOCK_BYTES + ghosts * (double)(packed_row_size(&shared) + GHOST_EXTRAS +
                                                       packed_row_size(&refreshed)),
        .layer_bytes = atoms * (1.02 * row + fmax(list_bytes(md, density), row) + ATOM_EXTRAS),
        .parcel_layer_bytes = atoms * kept_row,
        .particles_in_layer = atoms,
        .total_bytes = (double)md->atom_count * kept_row,
        // The mail gives up its room as the slices take theirs.
        .store_size = stream_store_size(streaming->options) +
                      (double)md->atom_count * (double)streaming->unsliced.letter_size,
        .lag_of_step = layout->lag_of_step,
        .lag_of_visit = layout->lag_of_files,
        // Ghosts twice its own atoms; copies and a list build.
        .cost_of_thinness = 0.8,
        .cost_of_visit = 6,
        .cost_of_period = 3.5,
        .period = rebuilds_adapt(md) ? 0 : rebuild_period(md)};
}

static Status make_partition(Streaming *streaming) {
    const Layout *layout = &streaming->layout;
    Partition *partition = &streaming->partition;
    partition_release(partition);
    for (int axis = 0; axis < 3; axis++) {
        const int count = axis == layout->axis ? streaming->plan.slices : 1;
        const int64_t units = axis == layout->axis ? layout->units : 1;
        partition->ranks[axis] = count;
        TRY(ALLOCATE(partition->cuts[axis], (size_t)count + 1));
        for (int i = 0; i <= count; i++) partition->cuts[axis][i] = (int)(i * units / count);
    }
    return MOTE_OK;
}

Status cut_pieces(Streaming *streaming) {
    Md *md = streaming->md;
    Sorting *sorting = NULL;
    TRY(ALLOCATE(sorting, 1));
    sorting->streaming = streaming;
    Status status = post_pieces(sorting);
    const StreamNeeds needs = status == MOTE_OK ? estimate_needs(sorting) : (StreamNeeds){0};
    table_release(&sorting->table);
    buffer_release(&sorting->packed);
    void *owned[] = {sorting->rows, sorting->units, sorting->counts, sorting};
    for (int i = 0; i < COUNT_OF(owned); i++) free(owned[i]);
    TRY(status);
    TRY(stream_plan(&needs, streaming->options, md->device, &streaming->plan));
    stream_plan_report(&streaming->plan, streaming->options);
    TRY(make_partition(streaming));
    TRY(stream_create(&streaming->plan, streaming->options, md->device, &streaming->stream));
    stream_pause(streaming->stream);
    return MOTE_OK;
}

static Status take_unit(Md *md, Mail *mail, int unit, Buffer *packed, int64_t *count) {
    Table *table = &md->block->table;
    void *letters = NULL;
    int64_t added = 0;
    TRY(mail_take(mail, unit, &letters, &added));
    if (added == 0) return MOTE_OK;
    if (*count + added > MOST_ATOMS) return FAILED("a slice can hold at most %d atoms", MOST_ATOMS);
    const size_t size = (size_t)added * mail->letter_size;
    TRY(table_reserve(table, *count + added));
    TRY(buffer_reserve(packed, md->device, size, "a slice on its way"));
    TRY(queue_upload(md_queue(md), packed->data, letters, size));
    TRY(unpack_parcel(md_queue(md), added,
                      &(ParcelArgs){mailed_columns(table), *count, .message = packed->data}));
    *count += added;
    return MOTE_OK;
}

Status slice_take_unsliced(Slice *slice) {
    Streaming *streaming = slice->streaming;
    const Box owned = slice->block->place.owned;
    const int axis = streaming->layout.axis;
    Buffer packed = {0};
    int64_t count = 0;
    Status status = visit_overlap(slice->visit, false); // the mail has one room for what is taken
    for (int unit = owned.lo[axis]; unit < owned.hi[axis] && status == MOTE_OK; unit++)
        status = take_unit(streaming->md, &streaming->unsliced, unit, &packed, &count);
    buffer_release(&packed);
    TRY(status);
    malloc_trim(0); // the letters lay between those of the other slices
    TRY(visit_overlap(slice->visit, true));
    return md_take_rows(streaming->md, count, NULL);
}
