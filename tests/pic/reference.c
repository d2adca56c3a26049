#include "pic/reference.h"

#include "base/constants.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { SPAN = 4 }; // grid points further than this from a particle's cell are never touched

// The centred B-spline, as a sum of truncated powers of its nearer half.
static double spline(int order, double x) {
    if (order == 0) return x >= -0.5 && x < 0.5;
    double sum = 0, binomial = 1, factorial = 1;
    for (int k = 0; k <= order; k++) {
        double distance = (order + 1) / 2.0 - fabs(x) - k, power = distance > 0;
        for (int i = 0; i < order; i++) power *= distance;
        sum += binomial * power;
        binomial *= -(order + 1.0 - k) / (k + 1);
        factorial *= k ? k : 1;
    }
    return sum / factorial;
}

static bool staggered(int quantity, int axis) {
    bool magnetic = quantity >= QUANTITY_BX && quantity <= QUANTITY_BZ;
    return quantity != QUANTITY_RHO && (quantity % 3 == axis) != magnetic;
}

static Box grid_box(const Reference *reference) {
    const int *cells = reference->setup->grid.cells;
    return (Box){{0, 0, 0}, {cells[0], cells[1], cells[2]}};
}

// The stored value that stands for any grid point, with the sign of its image in conducting walls.
static double *locate(const Reference *reference, int quantity, Cell cell, double *sign) {
    *sign = 1;
    for (int axis = 0; axis < 3; axis++) {
        int cells = reference->setup->grid.cells[axis], half = staggered(quantity, axis),
            *at = &cell.at[axis];
        if (reference->setup->grid.walls[axis][0] == WALL_PERIODIC) {
            *at = wrap_index(*at, cells);
            continue;
        }
        while (*at < 0 || *at > cells - half) {
            *at = (*at < 0 ? -*at : 2 * cells - *at) - half;
            *sign *= half ? 1 : -1;
        }
        if (!half && (*at == 0 || *at == cells)) *sign = *at = 0;
    }
    return &reference->fields[quantity][box_index(grid_box(reference), cell)];
}

static double value_at(const Reference *reference, int quantity, Cell cell) {
    double sign = 0;
    const double *value = locate(reference, quantity, cell, &sign);
    return sign * *value;
}

static void add_at(Reference *reference, int quantity, Cell cell, double term) {
    double sign = 0;
    if (term == 0) return;
    double *value = locate(reference, quantity, cell, &sign);
    *value += sign * term;
}

static Cell moved(Cell cell, int axis, int step) {
    cell.at[axis] += step;
    return cell;
}

// A shape's values at the grid points around a particle's first place.
typedef struct {
    Box box;
    double values[3][2 * SPAN + 1];
} Cloud;

static Cloud cloud_of(const Reference *reference, const double anchor[3], const double position[3],
                      int quantity, bool galerkin) {
    const GridSetup *grid = &reference->setup->grid;
    Cloud cloud = {.box = {{0, 0, 0}, {1, 1, 1}}, .values = {{1}, {1}, {1}}};
    for (int axis = 0; axis < 3; axis++) {
        if (!axis_is_active(grid->dims, axis)) continue;
        int first = (int)(anchor[axis] / grid_spacing(grid, axis)) - SPAN, half = staggered(quantity, axis);
        cloud.box = box_slab(cloud.box, axis, first, first + 2 * SPAN + 1);
        for (int i = 0; i <= 2 * SPAN; i++)
            cloud.values[axis][i] =
                spline(reference->setup->shape_order - (galerkin && half),
                       position[axis] / grid_spacing(grid, axis) - (first + i + 0.5 * half));
    }
    return cloud;
}

static double cloud_value(const Cloud *cloud, int axis, Cell cell) {
    return cloud->values[axis][cell.at[axis] - cloud->box.lo[axis]];
}

// Adds `amount` times the cloud to a field, and returns the field's mean over the cloud.
static double visit_cloud(Reference *reference, const Cloud *cloud, int quantity, double amount) {
    double mean = 0;
    for (int z = cloud->box.lo[2]; z < cloud->box.hi[2]; z++)
        for (int y = cloud->box.lo[1]; y < cloud->box.hi[1]; y++)
            for (int x = cloud->box.lo[0]; x < cloud->box.hi[0]; x++) {
                Cell cell = {{x, y, z}};
                double share =
                    cloud_value(cloud, 0, cell) * cloud_value(cloud, 1, cell) * cloud_value(cloud, 2, cell);
                if (share == 0) continue;
                mean += share * value_at(reference, quantity, cell);
                add_at(reference, quantity, cell, share * amount);
            }
    return mean;
}

static double gamma_of(const double u[3]) {
    return sqrt(1 + u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
}

// Each pusher is u' = u + 2 kick + 2 v x turn with its own mean velocity v. Iteration finds the u' that fits.
static void push(Pusher pusher, double u[3], const double kick[3], const double turn[3]) {
    double next[3] = {u[0], u[1], u[2]};
    for (int iteration = 0; iteration < 100; iteration++) {
        double kicked[3], middle[3], v[3];
        for (int i = 0; i < 3; i++) {
            kicked[i] = u[i] + kick[i];
            middle[i] = (u[i] + next[i]) / 2;
        }
        for (int i = 0; i < 3; i++)
            v[i] = pusher == PUSHER_VAY ? (u[i] / gamma_of(u) + next[i] / gamma_of(next)) / 2
                                        : middle[i] / gamma_of(pusher == PUSHER_BORIS ? kicked : middle);
        for (int i = 0; i < 3; i++)
            next[i] = u[i] +
                      2 * (kick[i] + v[(i + 1) % 3] * turn[(i + 2) % 3] - v[(i + 2) % 3] * turn[(i + 1) % 3]);
    }
    memcpy(u, next, sizeof next);
}

// Esirkepov's equation 31, and the running sum of his equation 15.
static void deposit_esirkepov(Reference *reference, const Cloud *old, const Cloud *new, int c, double density,
                              double velocity) {
    const PicSetup *setup = reference->setup;
    int a = (c + 1) % 3, b = (c + 2) % 3;
    Box rows = box_slab(old->box, c, old->box.lo[c], old->box.lo[c] + 1);
    for (int64_t row = 0; row < box_volume(rows); row++) {
        Cell cell = box_cell(rows, row);
        double a0 = cloud_value(old, a, cell), da = cloud_value(new, a, cell) - a0;
        double b0 = cloud_value(old, b, cell), db = cloud_value(new, b, cell) - b0;
        double across = density * (a0 * b0 + da * b0 / 2 + a0 * db / 2 + da * db / 3), current = 0;
        if (!axis_is_active(setup->grid.dims, c)) current = velocity;
        for (; cell.at[c] < old->box.hi[c]; cell.at[c]++) {
            current -= (cloud_value(new, c, cell) - cloud_value(old, c, cell)) *
                       grid_spacing(&setup->grid, c) / setup->time_step;
            add_at(reference, QUANTITY_JX + c, cell, across * current);
        }
    }
}

// Returns whether the particle is still in the box.
static bool step_particle(Reference *reference, TestParticle *particle) {
    const PicSetup *setup = reference->setup;
    const GridSetup *grid = &setup->grid;
    const double *x = particle->position, variables[4] = {x[0], x[1], x[2], reference->time};
    double impulse[6], velocity[3], middle[3], end[3];
    for (int c = 0; c < 6; c++) {
        Cloud cloud = cloud_of(reference, x, x, c, setup->galerkin);
        particle->fields[c] = visit_cloud(reference, &cloud, c, 0);
        double field =
            particle->fields[c] + formula_evaluate(setup->external_fields.components[c], variables);
        impulse[c] = field * setup->species->charge * setup->time_step / (2 * setup->species->mass) /
                     (c < 3 ? SPEED_OF_LIGHT : 1);
    }
    push(setup->pusher, particle->momentum, impulse, impulse + 3);
    double density = setup->species->charge * particle->weight;
    for (int axis = 0; axis < 3; axis++) {
        velocity[axis] = SPEED_OF_LIGHT * particle->momentum[axis] / gamma_of(particle->momentum);
        end[axis] = axis_is_active(grid->dims, axis) ? x[axis] + velocity[axis] * setup->time_step : 0;
        middle[axis] = (x[axis] + end[axis]) / 2;
        density /= grid_spacing(grid, axis);
    }
    Cloud old = cloud_of(reference, x, x, QUANTITY_RHO, false),
          new = cloud_of(reference, x, end, QUANTITY_RHO, false);
    for (int c = 0; c < 3; c++) {
        Cloud halfway = cloud_of(reference, x, middle, QUANTITY_JX + c, false);
        if (setup->deposition == DEPOSITION_DIRECT)
            visit_cloud(reference, &halfway, QUANTITY_JX + c, density * velocity[c]);
        else
            deposit_esirkepov(reference, &old, &new, c, density, velocity[c]);
    }
    for (int axis = 0; axis < 3; axis++) {
        double periods = floor(end[axis] / grid->hi[axis]);
        if (periods != 0 && grid->walls[axis][0] != WALL_PERIODIC) return false;
        particle->position[axis] = end[axis] - periods * grid->hi[axis];
    }
    visit_cloud(reference, &new, QUANTITY_RHO, density);
    return true;
}

static void filter(Reference *reference, int quantity, int axis) {
    Box box = grid_box(reference);
    double *smooth = NULL;
    assert_ok(ALLOCATE(smooth, (size_t)box_volume(box)));
    for (int64_t i = 0; i < box_volume(box); i++)
        for (int step = -1; step <= 1; step++)
            smooth[i] += value_at(reference, quantity, moved(box_cell(box, i), axis, step)) / (step ? 4 : 2);
    free(reference->fields[quantity]);
    reference->fields[quantity] = smooth;
}

// Adds `factor` times the curl of one field to the other.
static void add_curl(Reference *reference, int to, int from, double factor) {
    Box box = grid_box(reference);
    for (int64_t i = 0; i < box_volume(box); i++)
        for (int c = 0; c < 3; c++)
            for (int turn = 1; turn <= 2; turn++) {
                int axis = (c + turn) % 3, other = from + (c + 3 - turn) % 3;
                Cell cell = box_cell(box, i), below = moved(cell, axis, staggered(other, axis) ? -1 : 0);
                double rise =
                    value_at(reference, other, moved(below, axis, 1)) - value_at(reference, other, below);
                add_at(reference, to + c, cell,
                       (turn == 1 ? factor : -factor) * rise / grid_spacing(&reference->setup->grid, axis));
            }
}

void reference_step(Reference *reference) {
    const double dt = reference->setup->time_step;
    const int64_t cells = box_volume(grid_box(reference));
    for (int quantity = QUANTITY_JX; quantity <= QUANTITY_RHO; quantity++)
        memset(reference->fields[quantity], 0, (size_t)cells * sizeof(double));
    int64_t kept = 0;
    for (int64_t i = 0; i < reference->count; i++)
        if (step_particle(reference, &reference->particles[i]))
            reference->particles[kept++] = reference->particles[i];
    reference->count = kept;
    for (int quantity = QUANTITY_JX; quantity <= QUANTITY_RHO; quantity++)
        for (int axis = 0; axis < 3; axis++)
            for (int pass = 0; pass < reference->setup->filter_passes[axis]; pass++)
                filter(reference, quantity, axis);

    add_curl(reference, QUANTITY_BX, QUANTITY_EX, -dt / 2);
    add_curl(reference, QUANTITY_EX, QUANTITY_BX, SPEED_OF_LIGHT * SPEED_OF_LIGHT * dt);
    for (int c = 0; c < 3; c++)
        for (int64_t i = 0; i < cells; i++)
            reference->fields[QUANTITY_EX + c][i] -=
                dt / VACUUM_PERMITTIVITY * reference->fields[QUANTITY_JX + c][i];
    add_curl(reference, QUANTITY_BX, QUANTITY_EX, -dt / 2);
    reference->time += dt;
}

Reference reference_copy(Run *run) {
    Reference reference = {.setup = &run->deck.setup,
                           .particles = run_particles(run, 0, false),
                           .count = pic_particle_count(run->pic, 0),
                           .time = (double)pic_step(run->pic) * run->deck.setup.time_step};
    for (int quantity = 0; quantity <= QUANTITY_RHO; quantity++)
        reference.fields[quantity] = run_field(run, quantity);
    return reference;
}

void reference_release(Reference *reference) {
    for (int quantity = 0; quantity <= QUANTITY_RHO; quantity++) free(reference->fields[quantity]);
    free(reference->particles);
}
