#include "md/results.h"

#include "base/memory.h"

Status results_make_vector(Results *results, int size) {
    free(results->vector);
    results->vector = NULL;
    results->has_vector = true;
    results->vector_size = size;
    return ALLOCATE(results->vector, (size_t)size);
}

Status results_make_array(Results *results, int64_t rows, int columns) {
    free(results->array);
    results->array = NULL;
    results->has_array = true;
    results->rows = rows;
    results->columns = columns;
    return ALLOCATE(results->array, (size_t)rows * (size_t)columns);
}

Status results_reserve_per_atom(Results *results, Device *device, int64_t atom_count) {
    size_t size = (size_t)(atom_count * max_int(results->atom_columns, 1)) * sizeof(double);
    return buffer_reserve(&results->per_atom, device, size, "per-atom values");
}

void results_release(Results *results) {
    free(results->vector);
    free(results->array);
    buffer_release(&results->per_atom);
    *results = (Results){0};
}
