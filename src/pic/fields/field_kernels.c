#include "pic/fields/field_kernels.h"

#include "device/atomic.h"
#include "pic/units.h"

#include <math.h>

CELL_KERNEL(set_initial_field, InitialFieldArgs) {
    const MeshView *mesh = &args->mesh;
    double position[3];
    for (int axis = 0; axis < 3; axis++)
        position[axis] = grid_position(&args->grid, axis,
                                       cell.at[axis] + 0.5 * mesh_is_staggered(mesh, args->component, axis));
    real value = (real)(formula_evaluate(args->formula, position) / args->unit);
    if (!isfinite(value)) atomic_add_64(args->faults, 1);
    mesh->data[mesh_index(mesh, cell) + args->component * mesh->component_stride] = value;
}

CELL_KERNEL(take_divergence, DivergenceArgs) {
    const MeshView *from = &args->from;
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        const real *below = from->data + mesh_index(from, cell) + axis * from->component_stride;
        if (mesh_is_staggered(from, axis, axis)) below -= from->stride[axis];
        sum += args->courant[axis] * ((double)below[from->stride[axis]] - below[0]);
    }
    args->to.data[mesh_index(&args->to, cell)] = (real)sum;
}

ITEM_KERNEL(sample_field, SampleArgs) {
    const MeshView *mesh = &args->mesh;
    const real *values = mesh->data + args->component * mesh->component_stride +
                         mesh_index(mesh, box_cell(args->box, args->first + item));
    int64_t step[3];
    for (int axis = 0; axis < 3; axis++)
        step[axis] =
            args->centred && !mesh_is_staggered(mesh, args->component, axis) ? mesh->stride[axis] : 0;
    double planes[2];
    for (int z = 0; z < 2; z++) {
        const real *at = values + z * step[2];
        planes[z] = ((double)at[0] + at[step[0]]) + ((double)at[step[1]] + at[step[1] + step[0]]);
    }
    args->values[item] = (planes[0] + planes[1]) * 0.125 * args->unit;
}
