// A table's columns as kernels take them, and the moving of one row.
#pragma once

#include "base/portable.h"

enum { TABLE_MAX_COLUMNS = 48 };

// The 4-byte ones come first, then the 8-byte ones.
typedef struct {
    int narrow_count, count;
    void *data[TABLE_MAX_COLUMNS];
} Columns;

// A column's values, whatever their type.
typedef uint32_t __attribute__((may_alias)) NarrowValue;
typedef uint64_t __attribute__((may_alias)) WideValue;

// A row moves in batches, each with all its loads before its first store: the compiler must assume that a
// store aliases them, and a GPU would wait for each load in turn.
enum { BATCH_NARROW = 8, BATCH_WIDE = 5 };

typedef struct {
    uint32_t narrow[BATCH_NARROW];
    uint64_t wide[BATCH_WIDE];
} RowBatch;

// The columns of one batch.
typedef struct {
    int first_narrow, narrow_count, first_wide, wide_count; // the counts may exceed a batch, or be negative
} BatchColumns;

INLINE BatchColumns row_batch_columns(const Columns *columns, int batch) {
    const int first_narrow = batch * BATCH_NARROW, first_wide = columns->narrow_count + batch * BATCH_WIDE;
    const BatchColumns chosen = {first_narrow, columns->narrow_count - first_narrow, first_wide,
                                 columns->count - first_wide};
    return chosen;
}

INLINE bool columns_have_batch(const Columns *columns, int batch) {
    const BatchColumns chosen = row_batch_columns(columns, batch);
    return chosen.narrow_count > 0 || chosen.wide_count > 0;
}

INLINE RowBatch row_batch_load(const Columns *columns, int batch, int64_t row) {
    const BatchColumns chosen = row_batch_columns(columns, batch);
    RowBatch values = {{0}, {0}};
    UNROLL
    for (int i = 0; i < BATCH_NARROW; i++)
        if (i < chosen.narrow_count)
            values.narrow[i] = ((const NarrowValue *)columns->data[chosen.first_narrow + i])[row];
    UNROLL
    for (int i = 0; i < BATCH_WIDE; i++)
        if (i < chosen.wide_count)
            values.wide[i] = ((const WideValue *)columns->data[chosen.first_wide + i])[row];
    return values;
}

INLINE void row_batch_store(const Columns *columns, int batch, int64_t row, const RowBatch *values) {
    const BatchColumns chosen = row_batch_columns(columns, batch);
    UNROLL
    for (int i = 0; i < BATCH_NARROW; i++)
        if (i < chosen.narrow_count)
            ((NarrowValue *)columns->data[chosen.first_narrow + i])[row] = values->narrow[i];
    UNROLL
    for (int i = 0; i < BATCH_WIDE; i++)
        if (i < chosen.wide_count) ((WideValue *)columns->data[chosen.first_wide + i])[row] = values->wide[i];
}

// Between tables with the same attributes.
INLINE void columns_copy_row(const Columns *to, int64_t to_row, const Columns *from, int64_t from_row) {
    for (int batch = 0; columns_have_batch(from, batch); batch++) {
        const RowBatch values = row_batch_load(from, batch, from_row);
        row_batch_store(to, batch, to_row, &values);
    }
}

// A row packed into 32-bit words, for a message. With a stride, the rows of a message can lie side by side.
typedef struct {
    uint32_t *words;
    int64_t stride;
} PackedRow;

INLINE PackedRow packed_row_at(uint32_t *words) {
    const PackedRow packed = {words, 1};
    return packed;
}

INLINE int columns_packed_words(const Columns *columns) {
    return 2 * columns->count - columns->narrow_count;
}

INLINE uint32_t *packed_wide_value(const Columns *columns, int column, PackedRow packed) {
    return packed.words + (2 * column - columns->narrow_count) * packed.stride;
}

INLINE uint64_t unpack_wide_value(const Columns *columns, int column, PackedRow packed) {
    const uint32_t *halves = packed_wide_value(columns, column, packed);
    return halves[0] | (uint64_t)halves[packed.stride] << 32;
}

INLINE void row_batch_pack(const Columns *columns, int batch, PackedRow packed, const RowBatch *values) {
    const BatchColumns chosen = row_batch_columns(columns, batch);
    UNROLL
    for (int i = 0; i < BATCH_NARROW; i++)
        if (i < chosen.narrow_count)
            packed.words[(chosen.first_narrow + i) * packed.stride] = values->narrow[i];
    UNROLL
    for (int i = 0; i < BATCH_WIDE; i++) {
        if (i >= chosen.wide_count) continue;
        uint32_t *halves = packed_wide_value(columns, chosen.first_wide + i, packed);
        halves[0] = (uint32_t)values->wide[i];
        halves[packed.stride] = (uint32_t)(values->wide[i] >> 32);
    }
}

INLINE RowBatch row_batch_unpack(const Columns *columns, int batch, PackedRow packed) {
    const BatchColumns chosen = row_batch_columns(columns, batch);
    RowBatch values = {{0}, {0}};
    UNROLL
    for (int i = 0; i < BATCH_NARROW; i++)
        if (i < chosen.narrow_count)
            values.narrow[i] = packed.words[(chosen.first_narrow + i) * packed.stride];
    UNROLL
    for (int i = 0; i < BATCH_WIDE; i++)
        if (i < chosen.wide_count) values.wide[i] = unpack_wide_value(columns, chosen.first_wide + i, packed);
    return values;
}

// For a row whose first batch is loaded already.
INLINE void columns_pack_loaded_row(const Columns *columns, int64_t row, const RowBatch *first,
                                    PackedRow packed) {
    row_batch_pack(columns, 0, packed, first);
    for (int batch = 1; columns_have_batch(columns, batch); batch++) {
        const RowBatch values = row_batch_load(columns, batch, row);
        row_batch_pack(columns, batch, packed, &values);
    }
}

INLINE void columns_pack_row(const Columns *columns, int64_t row, PackedRow packed) {
    const RowBatch first = row_batch_load(columns, 0, row);
    columns_pack_loaded_row(columns, row, &first, packed);
}

INLINE void columns_unpack_row(const Columns *columns, int64_t row, PackedRow packed) {
    for (int batch = 0; columns_have_batch(columns, batch); batch++) {
        const RowBatch values = row_batch_unpack(columns, batch, packed);
        row_batch_store(columns, batch, row, &values);
    }
}
