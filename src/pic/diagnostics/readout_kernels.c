#include "pic/diagnostics/readout_kernels.h"

#include "pic/particles/gather.h"
#include "pic/particles/pusher.h"

GROUP_KERNEL(count_in_cells, CellCountArgs) {
    const SpeciesView *species = &args->species;
    const TileFrame frame = tile_frame_at(species, group);
    for (int slot = team.rank; slot < species->tiled.tiles[group].count; slot += team.size) {
        const int64_t row = tiled_row(tile_pages(&species->tiled, group), slot);
        Cell cell = {{0, 0, 0}};
        for (int axis = 0; axis < 3; axis++)
            if (axis_is_active(species->grid.dims, axis))
                cell.at[axis] = frame.cells.lo[axis] + (int)(species->position[axis][row] >>
                                                             fraction_bits(REAL_BITS, species->grid.dims));
        atomic_add_32(&args->counts[box_index(species->tiled.block.owned, cell)], 1);
    }
}

GROUP_KERNEL(list_keys, KeyArgs) {
    const TiledView *tiled = &args->species.tiled;
    const int64_t tile = args->first_tile + group;
    for (int slot = team.rank; slot < tiled->tiles[tile].count; slot += team.size) {
        const int64_t row = tiled_row(tile_pages(tiled, tile), slot);
        const ParticleKey key = {args->species.id[row], row, tile};
        args->keys[args->offsets[group] + slot] = key;
    }
}

KERNEL_INLINE void gather_from_mesh(real fields[6], const SpeciesView *species, const Forces *forces,
                                    const TileFrame *frame, int64_t row) {
    const int dims = species->grid.dims;
    fixed position[3];
    for (int axis = 0; axis < 3; axis++)
        position[axis] = axis_is_active(dims, axis) ? species->position[axis][row] : 0;
    GatherShape shape;
    find_gather_shape(&shape, position, dims, species->order, forces->galerkin);
    for (int c = 0; c < 6; c++) {
        Cell first;
        for (int axis = 0; axis < 3; axis++)
            first.at[axis] = frame->cells.lo[axis] + (int)shape.first[axis][yee_is_staggered(c, axis)];
        fields[c] =
            gather_component(field_values(forces, c) + mesh_index(&forces->electric, first),
                             forces->electric.stride, &shape, c, dims, species->order, forces->galerkin);
    }
}

KERNEL_INLINE void add_external_fields(real fields[6], const SpeciesView *species, const Forces *forces,
                                       ParticleKey key) {
    ExternalFields external = {{0}};
    if (forces->has_formulas) external = external_formula_fields(species, forces, key.tile, key.row);
    for (int c = 0; c < 6; c++) fields[c] += (real)forces->constants[c] + external.components[c];
}

ITEM_KERNEL(read_out_particles, ReadoutArgs) {
    const SpeciesView *species = &args->species;
    const ParticleKey key = args->keys[item];
    const TileFrame frame = tile_frame_at(species, key.tile);
    double position[3];
    real fields[6];
    position_in_space(species, &frame, key.row, position);
    gather_from_mesh(fields, species, &args->forces, &frame, key.row);
    double *values = args->values + item;
    for (int c = 0; c < 6; c++)
        values[(COLUMN_FIELDS + c) * args->count] = fields[c] / args->forces.inverse_units[c];

    add_external_fields(fields, species, &args->forces, key);
    Triple u = {
        {species->momentum[0][key.row], species->momentum[1][key.row], species->momentum[2][key.row]}};
    if (args->pushes) u = push_momentum(args->forces.pusher, u, fields, (real)args->forces.strength);

    for (int axis = 0; axis < 3; axis++) {
        values[(COLUMN_POSITION + axis) * args->count] = position[axis];
        values[(COLUMN_MOMENTUM + axis) * args->count] = u.at[axis];
    }
    values[COLUMN_WEIGHT * args->count] = species->weight[key.row];
}
