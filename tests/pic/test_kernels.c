// Every variant of the fast kernels against the plain reference, for one step from a random state.
#include "base/constants.h"
#include "pic/reference.h"

#include <math.h>
#include <stdlib.h>

// Fields that look random from cell to cell, and turn a slow electron by about a tenth of a radian in a step.
#define RANDOM_FIELDS                                                                    \
    "my_constants.e0 = 0.1 * m_e * clight^2 / (q_e * dz)\n"                              \
    "warpx.do_initial_div_cleaning = 0\n"                                                \
    "warpx.E_ext_grid_init_style = parse_E_ext_grid_function\n"                          \
    "warpx.B_ext_grid_init_style = parse_B_ext_grid_function\n"                          \
    "warpx.Ex_external_grid_function(x,y,z) = e0*sin(1e14*(x*x+2*y*y+3*z*z)+1)\n"        \
    "warpx.Ey_external_grid_function(x,y,z) = e0*sin(2e14*(x*x+2*y*y+3*z*z)+2)\n"        \
    "warpx.Ez_external_grid_function(x,y,z) = e0*sin(3e14*(x*x+2*y*y+3*z*z)+3)\n"        \
    "warpx.Bx_external_grid_function(x,y,z) = e0/clight*sin(4e14*(x*x+2*y*y+3*z*z)+4)\n" \
    "warpx.By_external_grid_function(x,y,z) = e0/clight*sin(5e14*(x*x+2*y*y+3*z*z)+5)\n" \
    "warpx.Bz_external_grid_function(x,y,z) = e0/clight*sin(6e14*(x*x+2*y*y+3*z*z)+6)\n"

#define HOT_ELECTRONS                                                          \
    "particles.species_names = e\ne.species_type = electron\n"                 \
    "e.injection_style = NRandomPerCell\ne.profile = parse_density_function\n" \
    "e.density_function(x,y,z) = 1e24*exp(-20*sin(1e14*(x*x+y*y+z*z))^8)\n"    \
    "e.momentum_distribution_type = gaussian\ne.ux_th = 2\ne.uy_th = 2\ne.uz_th = 2\n"

static const char *const pushers[] = {"boris", "vay", "higuera"};

// Components are compared on the scale of the largest of their vector.
static void compare_fields(const Reference *expected, const Reference *actual, int64_t cells,
                           double tolerance) {
    for (int first = 0; first <= QUANTITY_RHO; first += 3) {
        int end = first == QUANTITY_RHO ? first + 1 : first + 3;
        double scale = 0;
        for (int c = first; c < end; c++) scale = fmax(scale, largest_magnitude(expected->fields[c], cells));
        for (int c = first; c < end; c++)
            assert_close(largest_difference(expected->fields[c], actual->fields[c], cells) / scale, 0,
                         tolerance);
    }
}

static void compare_particles(const Reference *expected, const Reference *actual, double tolerance) {
    assert_int_equal(actual->count, expected->count);
    for (int64_t i = 0; i < expected->count; i++) {
        const TestParticle *a = &actual->particles[i], *b = &expected->particles[i];
        assert_int_equal(a->id, b->id);
        assert_true(a->weight == b->weight);
        for (int axis = 0; axis < 3; axis++) {
            assert_close(a->position[axis], b->position[axis],
                         tolerance * grid_spacing(&expected->setup->grid, axis));
            assert_close(a->momentum[axis], b->momentum[axis],
                         tolerance * (1 + largest_magnitude(b->momentum, 3)));
        }
    }
}

// The fields that diagnostics report at the particles, before the step. Absorbed particles are gone from
// `expected`.
static void compare_gathered(const Reference *expected, const TestParticle *before, double tolerance) {
    const double unit = ELECTRON_MASS * SPEED_OF_LIGHT / (ELEMENTARY_CHARGE * expected->setup->time_step);
    for (int64_t i = 0; i < expected->count; i++) {
        while (before->id != expected->particles[i].id) before++;
        for (int c = 0; c < 6; c++)
            assert_close(before->fields[c], expected->particles[i].fields[c],
                         tolerance * unit / (c < 3 ? 1 : SPEED_OF_LIGHT));
    }
}

static void check_step(DeviceOptions options, char *text) {
    const double tolerance = options.precision == MOTE_SINGLE ? 1e-5 : 1e-12;
    Run *run = run_start(options, text);
    run_steps(run, 2);
    TestParticle *before = run_particles(run, 0, false);
    Reference expected = reference_copy(run);
    assert_true(expected.count > 0);
    reference_step(&expected);
    run_steps(run, 1);
    Reference actual = reference_copy(run);
    compare_gathered(&expected, before, tolerance);
    compare_particles(&expected, &actual, tolerance);
    compare_fields(&expected, &actual, run->cell_count, tolerance);
    reference_release(&expected);
    reference_release(&actual);
    free(before);
    run_end(run);
}

// Runs a check in both precisions, on the GPU or with every instruction set that this processor has.
static void for_each_target(void (*check)(DeviceOptions options)) {
    for (int precision = MOTE_SINGLE; precision <= MOTE_DOUBLE; precision++) {
        DeviceOptions options = test_device_options(precision);
        for (int target = 0; target < TARGET_COUNT; target++) {
            if (!target_available(target) || (target == TARGET_CUDA) != (options.kind == MOTE_DEVICE_GPU))
                continue;
            options.instruction_set = target_name(target);
            check(options);
        }
    }
}

// Tiles are cut short along every axis, and cells are not cubes.
static TestGrid uneven_grid(int dims) {
    static const int cells[3][3] = {{1, 1, 70}, {19, 1, 17}, {9, 3, 10}};
    return (TestGrid){
        dims, {cells[dims - 1][0], cells[dims - 1][1], cells[dims - 1][2]}, {1.3e-6, 2.1e-6, 1e-6}, {0}};
}

static void check_every_shape(DeviceOptions options) {
    for (int dims = 1; dims <= 3; dims++)
        for (int order = 1; order <= 4; order++)
            for (int scheme = 0; scheme < 2; scheme++) {
                TestGrid grid = uneven_grid(dims);
                grid.walls[2] = (order + scheme) % 2;
                check_step(options,
                           deck_text(grid,
                                     RANDOM_FIELDS HOT_ELECTRONS
                                     "e.num_particles_per_cell = %d\nalgo.particle_shape = %d\n"
                                     "algo.current_deposition = %s\ninterpolation.galerkin_scheme = %d\n"
                                     "algo.particle_pusher = %s\n",
                                     dims == 1 ? 5 : 1, order, scheme ? "direct" : "esirkepov",
                                     (scheme + dims) % 2, pushers[(dims + order + scheme) % 3]));
            }
}

static void check_filter_between_walls(DeviceOptions options) {
    static const char *const passes[] = {"2", "1 4", "3 0 1"};
    for (int dims = 1; dims <= 3; dims++) {
        TestGrid grid = uneven_grid(dims);
        grid.walls[0] = grid.walls[1] = grid.walls[2] = true;
        check_step(options, deck_text(grid,
                                      RANDOM_FIELDS HOT_ELECTRONS
                                      "e.num_particles_per_cell = 2\nalgo.particle_shape = 3\n"
                                      "warpx.use_filter = 1\nwarpx.filter_npass_each_dir = %s\n",
                                      passes[dims - 1]));
    }
}

static void check_grids_thinner_than_a_shape(DeviceOptions options) {
    for (int walls = 0; walls < 2; walls++)
        check_step(
            options,
            deck_text((TestGrid){3, {1, 2, 3}, {0}, {false, walls, walls}}, RANDOM_FIELDS HOT_ELECTRONS
                      "e.num_particles_per_cell = 40\nalgo.particle_shape = 4\nwarpx.use_filter = 1\n"));
}

// Thousands of particles add to the same nodes, which takes the sums past their first word.
static void check_crowded_cell(DeviceOptions options) {
    check_step(options, deck_text((TestGrid){1, {1, 1, 2}, {0}, {0}}, RANDOM_FIELDS HOT_ELECTRONS
                                  "e.num_particles_per_cell = 6000\ne.density_function(x,y,z) = 1e24\n"
                                  "e.ux_m = 50\nalgo.particle_shape = 2\n"));
}

static void check_external_fields(DeviceOptions options) {
    for (int dims = 1; dims <= 3; dims++)
        check_step(options,
                   deck_text(uneven_grid(dims), RANDOM_FIELDS HOT_ELECTRONS
                             "e.num_particles_per_cell = 1\nalgo.particle_shape = 2\n"
                             "particles.B_ext_particle_init_style = constant\n"
                             "particles.B_external_particle = 100 -200 50\n"
                             "particles.E_ext_particle_init_style = parse_E_ext_particle_function\n"
                             "particles.Ex_external_particle_function(x,y,z,t) = e0*cos((z-clight*t)/dz)\n"
                             "particles.Ey_external_particle_function(x,y,z,t) = e0*(x+2*y)/lz\n"
                             "particles.Ez_external_particle_function(x,y,z,t) = e0\n"));
}

static void every_shape(void **state) {
    (void)state;
    for_each_target(check_every_shape);
}

static void filter_between_walls(void **state) {
    (void)state;
    for_each_target(check_filter_between_walls);
}

static void grids_thinner_than_a_shape(void **state) {
    (void)state;
    for_each_target(check_grids_thinner_than_a_shape);
}

static void crowded_cell(void **state) {
    (void)state;
    for_each_target(check_crowded_cell);
}

static void external_fields(void **state) {
    (void)state;
    for_each_target(check_external_fields);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape),
        cmocka_unit_test(filter_between_walls),
        cmocka_unit_test(grids_thinner_than_a_shape),
        cmocka_unit_test(crowded_cell),
        cmocka_unit_test(external_fields),
    };
    return run_device_tests(argc, argv, tests);
}
