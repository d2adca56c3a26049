#include "domain/parcel.h"

#include "base/memory.h"
#include "device/sharing.h"
#include "domain/parcel_kernels.h"

static const char *const purpose = "a slice on its way";

Status parcel_make_buffer(Buffer *buffer, Device *device, size_t size) {
    return buffer_create_unset(buffer, device, size + size / 32, purpose);
}

Status parcel_put_number(Parcel *parcel, int64_t number) {
    TRY(RESIZE(parcel->numbers, (size_t)parcel->number_count + 1));
    parcel->numbers[parcel->number_count++] = number;
    return MOTE_OK;
}

Status parcel_put_buffer(Parcel *parcel, Buffer *buffer, size_t size) {
    TRY(RESIZE(parcel->parts, (size_t)parcel->part_count + 1));
    parcel->parts[parcel->part_count++] = (ParcelPart){*buffer, size};
    *buffer = (Buffer){0};
    return MOTE_OK;
}

int64_t parcel_take_number(Parcel *parcel) {
    return parcel->numbers[parcel->next_number++];
}

void parcel_take_buffer(Parcel *parcel, Buffer *buffer) {
    ParcelPart *part = &parcel->parts[parcel->next_part++];
    buffer_release(buffer);
    *buffer = part->buffer;
    *part = (ParcelPart){0};
}

void parcel_clear(Parcel *parcel) {
    for (int i = 0; i < parcel->part_count; i++) buffer_release(&parcel->parts[i].buffer);
    free(parcel->parts);
    free(parcel->numbers);
    *parcel = (Parcel){.slice = parcel->slice, .step = parcel->step};
}

static size_t column_size(const LooseRows *rows, int column) {
    return (size_t)rows->count *
           (column < rows->columns.narrow_count ? sizeof(NarrowValue) : sizeof(WideValue));
}

static Status make_column(LooseRows *rows, Device *device, int column) {
    if (!rows->buffers[column].data)
        TRY(parcel_make_buffer(&rows->buffers[column], device, column_size(rows, column)));
    rows->columns.data[column] = rows->buffers[column].data;
    return MOTE_OK;
}

Status loose_rows_create(LooseRows *rows, Device *device, const Columns *like, int64_t count) {
    *rows = (LooseRows){count, *like, {{0}}};
    for (int column = 0; column < like->count; column++) TRY(make_column(rows, device, column));
    return MOTE_OK;
}

void loose_rows_swap(LooseRows *rows, Table *table, const int *numbers) {
    for (int column = 0; column < rows->columns.count; column++) {
        const Buffer given = rows->buffers[column];
        rows->buffers[column] = table->columns[numbers[column]];
        rows->columns.data[column] = rows->buffers[column].data;
        table->columns[numbers[column]] = given;
    }
}

void loose_rows_release(LooseRows *rows) {
    for (int column = 0; column < rows->columns.count; column++) buffer_release(&rows->buffers[column]);
}

static Status survey(const LooseRows *rows, Queue *queue, ColumnSurvey *found) {
    const size_t size = (size_t)rows->columns.count * sizeof *found;
    Buffer on_device = {0};
    TRY(buffer_reserve(&on_device, queue->device, size, purpose));
    Status status = survey_columns(queue, divide_up(rows->count, SURVEY_ROWS),
                                   &(SurveyArgs){rows->columns, rows->count, on_device.data});
    if (status == MOTE_OK) status = queue_download(queue, found, on_device.data, size);
    buffer_release(&on_device);
    return status;
}

Status parcel_put_rows(Parcel *parcel, Queue *queue, LooseRows *rows) {
    ColumnSurvey found[TABLE_MAX_COLUMNS] = {{0}};
    parcel->particles += rows->count;
    TRY(parcel_put_number(parcel, rows->count));
    TRY(survey(rows, queue, found));
    for (int column = 0; column < rows->columns.count; column++) {
        TRY(parcel_put_number(parcel, (int64_t)found[column].varies));
        TRY(found[column].varies
                ? parcel_put_buffer(parcel, &rows->buffers[column], column_size(rows, column))
                : parcel_put_number(parcel, (int64_t)found[column].first));
    }
    return MOTE_OK;
}

Status parcel_take_rows(Parcel *parcel, Queue *queue, const Columns *like, LooseRows *rows) {
    *rows = (LooseRows){parcel_take_number(parcel), *like, {{0}}};
    parcel->particles -= rows->count;
    for (int column = 0; column < like->count; column++) {
        const bool varies = parcel_take_number(parcel);
        if (varies) parcel_take_buffer(parcel, &rows->buffers[column]);
        TRY(make_column(rows, queue->device, column));
        if (varies) continue;
        TRY(fill_column(queue, rows->count,
                        &(FillColumnArgs){rows->columns.data[column], column < like->narrow_count,
                                          (uint64_t)parcel_take_number(parcel)}));
    }
    return MOTE_OK;
}
