// What a slice keeps between sweeps, while it is on the device: numbers and arrays, which are taken out in
// the order in which they were put in.
#pragma once

#include "domain/table.h"

typedef struct {
    Buffer buffer;
    size_t size; // of its live start
} ParcelPart;

// A zeroed Parcel is a valid empty one.
typedef struct {
    int slice;
    int64_t step, particles;
    int64_t *numbers;
    ParcelPart *parts;
    int number_count, part_count, next_number, next_part;
} Parcel;

// A buffer for that many bytes of a part, which may hold anything. It has room for the rows that a step
// brings.
Status parcel_make_buffer(Buffer *buffer, Device *device, size_t size);
Status parcel_put_number(Parcel *parcel, int64_t number);
// Takes the buffer, and leaves it empty.
Status parcel_put_buffer(Parcel *parcel, Buffer *buffer, size_t size);
int64_t parcel_take_number(Parcel *parcel);
// Replaces the buffer.
void parcel_take_buffer(Parcel *parcel, Buffer *buffer);
// Empties it, but for its slice and step.
void parcel_clear(Parcel *parcel);

// Rows without gaps, with the columns of some table. A zeroed one may be released.
typedef struct {
    int64_t count;
    Columns columns;
    Buffer buffers[TABLE_MAX_COLUMNS];
} LooseRows;

Status loose_rows_create(LooseRows *rows, Device *device, const Columns *like, int64_t count);
// Exchanges their buffers with those of the table's columns that have these numbers.
void loose_rows_swap(LooseRows *rows, Table *table, const int *numbers);
void loose_rows_release(LooseRows *rows);
// Both count the rows in `particles`. A column that is the same in all rows is kept as one number.
Status parcel_put_rows(Parcel *parcel, Queue *queue, LooseRows *rows);
Status parcel_take_rows(Parcel *parcel, Queue *queue, const Columns *like, LooseRows *rows);
