// A piece is parked column by column. A column that is constant, or counts up by one, takes no room.
#include "md/setup/parking.h"

#include "base/memory.h"

#include <string.h>
#include <sys/mman.h>

struct ParkedColumn {
    uint64_t first, step;
    size_t size; // 0 if those two give all values
    char *data;  // or, with a folder, the blob
    int64_t blob;
};

// A column of the open piece, and where it is packed.
typedef struct {
    PieceColumn values, packed;
    unsigned changed_by;
    struct ParkedColumn *parked;
    bool is_irregular;
} Column;

enum { HOST_COLUMNS = 16, MOST_COLUMNS = HOST_COLUMNS + MOST_FURTHER, ROWS_WORTH_THREADS = 4096 };

static Column column_of(const Piece *piece, const ParkedPiece *parked, int index) {
    static const struct {
        size_t offset, size;
        int count;
        unsigned changed_by;
    } members[] = {
        {offsetof(HostAtom, id), 8, 1, CHANGES_IDENTITY},
        {offsetof(HostAtom, type), 4, 1, CHANGES_IDENTITY},
        {offsetof(HostAtom, groups), 4, 1, CHANGES_GROUPS},
        {offsetof(HostAtom, image), 4, 3, CHANGES_POSITION},
        {offsetof(HostAtom, mark), 4, 1, CHANGES_MARK},
        {offsetof(HostAtom, position), 8, 3, CHANGES_POSITION},
        {offsetof(HostAtom, velocity), 8, 3, CHANGES_VELOCITY},
        {offsetof(HostAtom, force), 8, 3, CHANGES_FORCE},
    };
    Column column = {.parked = &parked->columns[index], .packed.stride = 8, .changed_by = CHANGES_FURTHER};
    for (int i = 0; i < COUNT_OF(members); index -= members[i++].count) {
        if (index >= members[i].count) continue;
        column.values = (PieceColumn){
            (char *)piece->list + members[i].offset + (size_t)index * members[i].size, sizeof(HostAtom)};
        column.packed.stride = members[i].size;
        column.changed_by = members[i].changed_by;
        return column;
    }
    column.values = further_column(piece, index);
    return column;
}

INLINE uint64_t load(PieceColumn column, int64_t row, size_t size) {
    const void *value = piece_column_at(column, row);
    return size == 8 ? *(const WideValue *)value : *(const NarrowValue *)value;
}

INLINE void put(PieceColumn column, int64_t row, size_t size, uint64_t value) {
    if (size == 8)
        *(WideValue *)piece_column_at(column, row) = value;
    else
        *(NarrowValue *)piece_column_at(column, row) = (uint32_t)value;
}

void piece_column_copy(PieceColumn to, PieceColumn from, size_t size, int64_t first, int64_t end) {
    if (size == 8)
        for (int64_t row = first; row < end; row++) put(to, row, 8, load(from, row, 8));
    else
        for (int64_t row = first; row < end; row++) put(to, row, 4, load(from, row, 4));
}

int piece_threads(const Md *md, int64_t count) {
    return count < ROWS_WORTH_THREADS ? 1 : md->device->threads;
}

Status pieces_reserve_staging(Pieces *pieces, size_t size) {
    if (size <= pieces->staging_size) return MOTE_OK;
    TRY(RESIZE(pieces->staging, size));
    pieces->staging_size = size;
    return MOTE_OK;
}

static void drop_column(Pieces *pieces, struct ParkedColumn *parked) {
    if (parked->data)
        munmap(parked->data, parked->size);
    else if (parked->size > 0)
        store_drop(&pieces->store, parked->blob);
    *parked = (struct ParkedColumn){0};
}

// Not from malloc, which would keep freed pieces while the slices that replace them grow.
static Status map_column(Pieces *pieces, struct ParkedColumn *parked, size_t size) {
    if (parked->data && parked->size == size) return MOTE_OK;
    drop_column(pieces, parked);
    void *data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED) return FAILED("out of host memory for the atoms");
    madvise(data, size, MADV_HUGEPAGE);
    *parked = (struct ParkedColumn){.data = data, .size = size};
    return MOTE_OK;
}

static uint64_t step_of(const Column *column, int64_t count) {
    const size_t size = column->packed.stride;
    return count > 1 && load(column->values, 1, size) == load(column->values, 0, size) + 1;
}

static void find_irregular(const Md *md, Column *columns, int column_count, int64_t count) {
#pragma omp parallel for num_threads(piece_threads(md, count))
    for (int64_t first = 0; first < count; first += ROWS_AT_A_TIME)
        for (Column *column = columns; column < columns + column_count; column++) {
            if (__atomic_load_n(&column->is_irregular, __ATOMIC_RELAXED)) continue;
            const size_t size = column->packed.stride;
            const uint64_t start = load(column->values, 0, size), step = step_of(column, count);
            uint64_t differences = 0;
            for (int64_t row = first, end = min_int(first + ROWS_AT_A_TIME, count); row < end; row++)
                differences |= load(column->values, row, size) ^ (start + step * (uint64_t)row);
            if (differences) __atomic_store_n(&column->is_irregular, true, __ATOMIC_RELAXED);
        }
}

static Status pack(Md *md, Column *columns, int column_count, int64_t count) {
    Pieces *pieces = md->pieces;
    const bool in_files = pieces->store.folder;
    if (in_files) TRY(pieces_reserve_staging(pieces, (size_t)(column_count * count) * sizeof(uint64_t)));
    for (int i = 0; i < column_count; i++) {
        if (!in_files) TRY(map_column(pieces, columns[i].parked, (size_t)count * columns[i].packed.stride));
        columns[i].packed.first = in_files ? staging_column(pieces, i, count) : columns[i].parked->data;
    }
#pragma omp parallel for num_threads(piece_threads(md, count))
    for (int64_t first = 0; first < count; first += ROWS_AT_A_TIME)
        for (const Column *column = columns; column < columns + column_count; column++)
            piece_column_copy(column->packed, column->values, column->packed.stride, first,
                              min_int(first + ROWS_AT_A_TIME, count));
    for (const Column *column = columns; in_files && column < columns + column_count; column++) {
        const size_t size = (size_t)count * column->packed.stride;
        drop_column(pieces, column->parked);
        TRY(store_put(&pieces->store, column->packed.first, size, &column->parked->blob));
        column->parked->size = size;
    }
    return MOTE_OK;
}

static Status reserve_columns(ParkedPiece *parked, int count) {
    if (count <= parked->column_count) return MOTE_OK;
    TRY(RESIZE(parked->columns, (size_t)count));
    while (parked->column_count < count) parked->columns[parked->column_count++] = (struct ParkedColumn){0};
    return MOTE_OK;
}

static Status park(Md *md) {
    Pieces *pieces = md->pieces;
    const Piece *open = &pieces->open;
    if (!pieces->is_open) return MOTE_OK;
    ParkedPiece *parked = &pieces->list[open->number];
    Column columns[MOST_COLUMNS];
    int changed_count = 0, irregular_count = 0;
    for (int index = 0; index < HOST_COLUMNS + open->width; index++) {
        columns[changed_count] = column_of(open, parked, index);
        changed_count += (columns[changed_count].changed_by & pieces->open_changes) != 0;
    }
    find_irregular(md, columns, changed_count, open->count);
    for (const Column *column = columns; column < columns + changed_count; column++) {
        if (column->is_irregular) {
            columns[irregular_count++] = *column;
            continue;
        }
        drop_column(pieces, column->parked);
        column->parked->first = load(column->values, 0, column->packed.stride);
        column->parked->step = step_of(column, open->count);
    }
    TRY(pack(md, columns, irregular_count, open->count));
    pieces->is_open = false;
    return MOTE_OK;
}

static void unpack_rows(const Piece *open, const Column *columns, int column_count, int64_t first,
                        int64_t end) {
    memset(open->list + first, 0, (size_t)(end - first) * sizeof(HostAtom));
    memset(piece_further(open, first), 0, (size_t)(end - first) * (size_t)open->width * sizeof(AtomValue));
    for (int index = 0; index < column_count; index++) {
        const Column *column = &columns[index];
        const struct ParkedColumn from = *column->parked;
        const size_t size = column->packed.stride;
        if (from.size > 0)
            piece_column_copy(column->values, column->packed, size, first, end);
        else if (from.first != 0 || from.step != 0)
            for (int64_t row = first; row < end; row++)
                put(column->values, row, size, from.first + from.step * (uint64_t)row);
    }
}

static Status unpack(Md *md, const ParkedPiece *parked) {
    Pieces *pieces = md->pieces;
    const int column_count = HOST_COLUMNS + pieces->width;
    const int64_t count = parked->count;
    Column columns[MOST_COLUMNS];
    if (pieces->store.folder)
        TRY(pieces_reserve_staging(pieces, (size_t)(column_count * count) * sizeof(uint64_t)));
    for (int index = 0; index < column_count; index++) {
        Column *column = &columns[index];
        *column = column_of(&pieces->open, parked, index);
        column->packed.first = column->parked->data;
        if (column->parked->data || column->parked->size == 0) continue;
        column->packed.first = staging_column(pieces, index, count);
        TRY(store_get(&pieces->store, column->parked->blob, column->packed.first));
    }
#pragma omp parallel for num_threads(piece_threads(md, count))
    for (int64_t first = 0; first < count; first += ROWS_AT_A_TIME)
        unpack_rows(&pieces->open, columns, column_count, first, min_int(first + ROWS_AT_A_TIME, count));
    return MOTE_OK;
}

static Status reserve_open(Pieces *pieces, int64_t count) {
    Piece *open = &pieces->open;
    if (open->list && count <= pieces->open_capacity && open->width == pieces->width) return MOTE_OK;
    if (count > pieces->open_capacity)
        count = max_int(count, min_int(2 * pieces->open_capacity, pieces->most_atoms));
    TRY(RESIZE(open->list, (size_t)count + 1));
    TRY(RESIZE(open->further, (size_t)count * (size_t)pieces->width + 1));
    pieces->open_capacity = count;
    open->width = pieces->width;
    return MOTE_OK;
}

Status piece_open(Md *md, int number, int64_t count, unsigned changes) {
    Pieces *pieces = md->pieces;
    ParkedPiece *parked = &pieces->list[number];
    Piece *open = &pieces->open;
    if (open->number != number || open->width != pieces->width) TRY(park(md));
    TRY(reserve_open(pieces, max_int(count, parked->count)));
    TRY(reserve_columns(parked, HOST_COLUMNS + pieces->width));
    if (!pieces->is_open) {
        TRY(unpack(md, parked));
        pieces->open_changes = 0;
    }
    pieces->is_open = true;
    pieces->open_changes |= count == parked->count ? changes : CHANGES_ALL;
    open->count = parked->count = count;
    open->number = number;
    open->first = parked->first;
    open->marked_before = parked->marked_before;
    if (count == 0) piece_drop(md, number);
    return MOTE_OK;
}

void piece_drop(Md *md, int number) {
    Pieces *pieces = md->pieces;
    ParkedPiece *parked = &pieces->list[number];
    for (int index = 0; index < parked->column_count; index++) drop_column(pieces, &parked->columns[index]);
    free(parked->columns);
    *parked =
        (ParkedPiece){.owner = parked->owner, .first = parked->first, .marked_before = parked->marked_before};
    if (pieces->open.number == number) pieces->is_open = false;
}

static void fit_width(Pieces *pieces) {
    pieces->width = pieces->claimed ? MOST_FURTHER - __builtin_clzll(pieces->claimed) : 0;
}

Status md_claim_further(Md *md, int count, int *offset) {
    Pieces *pieces = md->pieces;
    const uint64_t wanted = (UINT64_C(1) << count) - 1;
    for (*offset = 0; *offset + count <= MOST_FURTHER; ++*offset) {
        if (pieces->claimed & wanted << *offset) continue;
        pieces->claimed |= wanted << *offset;
        fit_width(pieces);
        return MOTE_OK;
    }
    return FAILED("the atoms have over %d values of fixes, computes and variables", MOST_FURTHER);
}

void md_free_further(Md *md, int count, int offset) {
    Pieces *pieces = md->pieces;
    const Piece *open = &pieces->open;
    for (int index = offset; index < offset + count; index++) {
        for (ParkedPiece *parked = pieces->list; parked < pieces->list + pieces->count; parked++)
            if (HOST_COLUMNS + index < parked->column_count)
                drop_column(pieces, &parked->columns[HOST_COLUMNS + index]);
        for (int64_t row = 0; pieces->is_open && index < open->width && row < open->count; row++)
            piece_further(open, row)[index].integer = 0;
        pieces->claimed &= ~(UINT64_C(1) << index);
    }
    fit_width(pieces);
}
