// A particle is a row in a table of attributes. Each component of an attribute is one column on the device.
#pragma once

#include "device/device.h"
#include "domain/columns.h"

EXTERN_C_BEGIN

typedef enum {
    ATTRIBUTE_REAL,
    ATTRIBUTE_FIXED,
    ATTRIBUTE_DOUBLE,
    ATTRIBUTE_INT32,
    ATTRIBUTE_INT64
} AttributeType;

// The messages that carry an attribute.
enum {
    CARRIED_BY_MIGRATION = 1 << 0, // and by sorting and checkpoints: it is part of the state
    CARRIED_BY_NEW_GHOST = 1 << 1,
    CARRIED_BY_GHOST_REFRESH = 1 << 2,
    CARRIED_BY_GHOST_RETURN = 1 << 3,
    CARRIED_BETWEEN_STEPS = 1 << 4, // a step finds it anew, but the next one begins with it
};

// Powers of the SI base units, in openPMD's order.
typedef struct {
    int8_t length, mass, time, current, temperature, amount, luminosity;
} Dimension;

typedef struct {
    const char *name;
    AttributeType type;
    int components; // may be 0, for an attribute that this run lacks
    Dimension dimension;
    unsigned carried_by;
} Attribute;

// A zeroed Table is a valid empty one.
typedef struct {
    Device *device;
    int attribute_count, column_count;
    Attribute attributes[TABLE_MAX_COLUMNS];
    int first_column[TABLE_MAX_COLUMNS];
    Buffer columns[TABLE_MAX_COLUMNS];
    int64_t capacity; // rows
} Table;

Status table_create(Table *table, Device *device, const Attribute *attributes, int count);
// Appends an attribute, which is zero in every row. Its index is the attribute count before the call.
Status table_add(Table *table, Attribute attribute);
// The attributes after it move down by one.
void table_remove(Table *table, int index);
// Frees the rows, and keeps the attributes.
void table_release(Table *table);
// Grows one column at a time, so there is never a second copy of the table. Columns may move.
Status table_reserve(Table *table, int64_t rows);
// The same, with new rows that may hold anything.
Status table_reserve_unset(Table *table, int64_t rows);
// For a count that wavers: grows with room to spare. Unless `carried_by` is 0, only the columns of that
// message grow, and `capacity` is theirs.
Status table_make_room(Table *table, int64_t rows, unsigned carried_by);
// Gives the attributes that a message carries new columns, which may hold anything, with room for `rows` and
// for as many ghosts as before. `old` gets the former ones, and must be released.
Status table_renew(Table *table, unsigned carried_by, int64_t rows, Table *old);
size_t attribute_value_size(const Device *device, AttributeType type);
size_t table_row_size(const Table *table);

static inline void *table_column(const Table *table, int attribute, int component) {
    return table->columns[table->first_column[attribute] + component].data;
}

// The columns that a message carries.
Columns table_columns(const Table *table, unsigned carried_by);
// Their places in the table's `columns`, in the same order. Returns their count.
int table_column_numbers(const Table *table, unsigned carried_by, int numbers[TABLE_MAX_COLUMNS]);

EXTERN_C_END
