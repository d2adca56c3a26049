#include "domain/table.h"

#include "device/sharing.h"

#include <string.h>

size_t attribute_value_size(const Device *device, AttributeType type) {
    if (type == ATTRIBUTE_REAL || type == ATTRIBUTE_FIXED) return device_real_size(device);
    return type == ATTRIBUTE_INT32 ? 4 : 8;
}

static Status reserve_attribute(Table *table, int index, int64_t rows, bool zeroes) {
    const Attribute *attribute = &table->attributes[index];
    size_t size = (size_t)rows * attribute_value_size(table->device, attribute->type);
    for (int component = 0; component < attribute->components; component++)
        TRY((zeroes ? buffer_reserve : buffer_reserve_unset)(
            &table->columns[table->first_column[index] + component], table->device, size, "particles"));
    return MOTE_OK;
}

Status table_add(Table *table, Attribute attribute) {
    if (table->attribute_count == TABLE_MAX_COLUMNS ||
        table->column_count + attribute.components > TABLE_MAX_COLUMNS)
        return FAILED("no room for '%s': a particle has at most %d values", attribute.name,
                      TABLE_MAX_COLUMNS);
    int index = table->attribute_count++;
    table->attributes[index] = attribute;
    table->first_column[index] = table->column_count;
    table->column_count += attribute.components;
    return reserve_attribute(table, index, table->capacity, true);
}

void table_remove(Table *table, int index) {
    const int first = table->first_column[index], components = table->attributes[index].components;
    for (int column = first; column < table->column_count; column++) {
        if (column < first + components) buffer_release(&table->columns[column]);
        bool is_followed = column + components < table->column_count;
        table->columns[column] = is_followed ? table->columns[column + components] : (Buffer){0};
    }
    table->column_count -= components;
    for (table->attribute_count--; index < table->attribute_count; index++) {
        table->attributes[index] = table->attributes[index + 1];
        table->first_column[index] = table->first_column[index + 1] - components;
    }
}

Status table_create(Table *table, Device *device, const Attribute *attributes, int count) {
    *table = (Table){.device = device};
    for (int index = 0; index < count; index++) TRY(table_add(table, attributes[index]));
    return MOTE_OK;
}

void table_release(Table *table) {
    for (int column = 0; column < table->column_count; column++) buffer_release(&table->columns[column]);
    table->capacity = 0;
}

static Status reserve(Table *table, int64_t rows, bool zeroes) {
    for (int index = 0; index < table->attribute_count; index++)
        TRY(reserve_attribute(table, index, rows, zeroes));
    table->capacity = max_int(table->capacity, rows);
    return MOTE_OK;
}

Status table_reserve(Table *table, int64_t rows) {
    return reserve(table, rows, true);
}

Status table_reserve_unset(Table *table, int64_t rows) {
    return reserve(table, rows, false);
}

static int64_t ample_rows(int64_t rows) {
    return rows + rows / 64;
}

Status table_make_room(Table *table, int64_t rows, unsigned carried_by) {
    const int64_t ample = ample_rows(rows);
    table->capacity = max_int(table->capacity, rows);
    for (int index = 0; index < table->attribute_count; index++) {
        const Attribute *attribute = &table->attributes[index];
        if (attribute->components == 0 || (carried_by && !(attribute->carried_by & carried_by))) continue;
        const size_t size = (size_t)rows * attribute_value_size(table->device, attribute->type);
        if (size <= table->columns[table->first_column[index]].size) continue;
        TRY(reserve_attribute(table, index, ample, true));
        table->capacity = max_int(table->capacity, ample);
    }
    return MOTE_OK;
}

Status table_renew(Table *table, unsigned carried_by, int64_t rows, Table *old) {
    *old = *table;
    memset(old->columns, 0, sizeof old->columns);
    for (int index = 0; index < table->attribute_count; index++) {
        const Attribute *attribute = &table->attributes[index];
        if (!(attribute->carried_by & carried_by)) continue;
        const int64_t room =
            max_int(ample_rows(rows), attribute->carried_by & CARRIED_BY_NEW_GHOST ? table->capacity : 0);
        for (int column = table->first_column[index], i = 0; i < attribute->components; column++, i++) {
            old->columns[column] = table->columns[column];
            table->columns[column] = (Buffer){0};
            TRY(buffer_create_unset(&table->columns[column], table->device,
                                    (size_t)room * attribute_value_size(table->device, attribute->type),
                                    "particles"));
        }
    }
    return MOTE_OK;
}

size_t table_row_size(const Table *table) {
    size_t size = 0;
    for (int index = 0; index < table->attribute_count; index++) {
        const Attribute *attribute = &table->attributes[index];
        size += (size_t)attribute->components * attribute_value_size(table->device, attribute->type);
    }
    return size;
}

static int add_numbers(const Table *table, unsigned carried_by, size_t value_size, int *numbers, int count) {
    for (int index = 0; index < table->attribute_count; index++) {
        const Attribute *attribute = &table->attributes[index];
        if (!(attribute->carried_by & carried_by)) continue;
        if (attribute_value_size(table->device, attribute->type) != value_size) continue;
        for (int component = 0; component < attribute->components; component++)
            numbers[count++] = table->first_column[index] + component;
    }
    return count;
}

int table_column_numbers(const Table *table, unsigned carried_by, int numbers[TABLE_MAX_COLUMNS]) {
    return add_numbers(table, carried_by, 8, numbers, add_numbers(table, carried_by, 4, numbers, 0));
}

Columns table_columns(const Table *table, unsigned carried_by) {
    int numbers[TABLE_MAX_COLUMNS];
    Columns columns = {.narrow_count = add_numbers(table, carried_by, 4, numbers, 0)};
    columns.count = add_numbers(table, carried_by, 8, numbers, columns.narrow_count);
    for (int i = 0; i < columns.count; i++) columns.data[i] = table->columns[numbers[i]].data;
    return columns;
}
