#include "input/warpx/expression.h"
#include "input/warpx/readers.h"

static Status read_cells(Section keys, GridSetup *grid) {
    enum { MAX_CELLS = 1 << 30 };
    Entry *entry = NULL;
    const char *words[3];
    TRY(section_entry(keys, "amr.n_cell", REQUIRED, &entry));
    TRY(entry_axis_words(entry, grid->dims, words));
    grid->origin = entry->origin;
    double total = 1;
    for (int axis = 0; axis < 3; axis++) {
        int64_t cells = 1;
        if (words[axis]) TRY(entry_integer(keys.entries, entry, words[axis], 1, MAX_CELLS, &cells));
        grid->cells[axis] = (int)cells;
        total *= (double)cells;
    }
    if (total > 1e15) return BAD_INPUT(entry->origin, "amr.n_cell: %.3g cells fit in no memory", total);
    return MOTE_OK;
}

static Status read_corner(Section keys, const char *key, int dims, double corner[3]) {
    Entry *entry = NULL;
    const char *words[3];
    TRY(section_entry(keys, key, REQUIRED, &entry));
    TRY(entry_axis_words(entry, dims, words));
    for (int axis = 0; axis < 3; axis++)
        if (words[axis]) TRY(expression_value(keys.entries, entry, words[axis], &corner[axis]));
    return MOTE_OK;
}

static Status read_walls(Section keys, GridSetup *grid, int side) {
    const char *key = side ? "boundary.field_hi" : "boundary.field_lo";
    const Entry *field_entry = section_find(keys, key);
    const Entry *particle_entry = section_find(keys, side ? "boundary.particle_hi" : "boundary.particle_lo");
    if (!field_entry)
        return BAD_INPUT(keys.origin,
                         "%s is missing, and its default, pml, is not supported: Mote takes periodic, pec",
                         key);
    const char *fields[3], *particles[3];
    TRY(entry_axis_words(field_entry, grid->dims, fields));
    TRY(entry_axis_words(particle_entry, grid->dims, particles));
    for (int axis = 0; axis < 3; axis++) {
        if (!fields[axis]) continue;
        bool is_periodic = word_is(fields[axis], "periodic");
        grid->walls[axis][side] = is_periodic ? WALL_PERIODIC : WALL_CONDUCTING;
        if (particle_entry && word_is(particles[axis], "periodic") != is_periodic)
            return BAD_INPUT(particle_entry->origin,
                             "%s is %s along %c, but %s is %s: both or neither must be periodic",
                             particle_entry->key, particles[axis], "xyz"[axis], key, fields[axis]);
    }
    return MOTE_OK;
}

Status read_grid(Section keys, GridSetup *grid) {
    int64_t dims = 0;
    TRY(section_integer(keys, "geometry.dims", REQUIRED, 1, &dims));
    *grid = (GridSetup){.dims = (int)dims, .hi = {1, 1, 1}};
    TRY(read_cells(keys, grid));
    TRY(read_corner(keys, "geometry.prob_lo", grid->dims, grid->lo));
    TRY(read_corner(keys, "geometry.prob_hi", grid->dims, grid->hi));
    TRY(read_walls(keys, grid, 0));
    TRY(read_walls(keys, grid, 1));
    for (int axis = 0; axis < 3; axis++) {
        if (grid->hi[axis] <= grid->lo[axis])
            return BAD_INPUT(section_origin(keys, "geometry.prob_hi"),
                             "geometry.prob_hi (%g) must be above geometry.prob_lo (%g) along %c",
                             grid->hi[axis], grid->lo[axis], "xyz"[axis]);
        if (!isnormal(pow(grid_spacing(grid, axis), 3)))
            return BAD_INPUT(section_origin(keys, "geometry.prob_hi"),
                             "a cell of %g m along %c is beyond computing with", grid_spacing(grid, axis),
                             "xyz"[axis]);
        if (grid->walls[axis][0] != grid->walls[axis][1])
            return BAD_INPUT(section_origin(keys, "boundary.field_hi"),
                             "boundary.field_lo and boundary.field_hi: only one side is periodic along %c",
                             "xyz"[axis]);
    }
    return MOTE_OK;
}
