// Charge is conserved to rounding, and light particles count beside heavy ones.
#include "base/constants.h"
#include "pic/run.h"

#include <math.h>
#include <stdlib.h>

// The largest error of Gauss's law after 30 steps, over the electrons' charge density. The fields start at 0,
// as if the first charge had a fixed opposite.
static double gauss_error(MotePrecision precision, int dims, int order, const char *keys) {
    Run *run = run_start(
        test_device_options(precision),
        deck_text((TestGrid){dims, {dims == 3 ? 9 : 18, 3, dims == 1 ? 75 : 17}, {1.2e-6, 3e-6, 1e-6}, {0}},
                  TWO_HOT_SPECIES "algo.particle_shape = %d\n%s", 4, order, keys));
    double *first = run_field(run, QUANTITY_RHO);
    run_steps(run, 30);
    double *rho = run_field(run, QUANTITY_RHO), *divergence = run_field(run, QUANTITY_DIV_E);
    for (int64_t i = 0; i < run->cell_count; i++)
        divergence[i] = divergence[i] * VACUUM_PERMITTIVITY + first[i];
    const double scale = 1e24 * ELEMENTARY_CHARGE;
    assert_true(largest_difference(rho, first, run->cell_count) > 0.1 * scale);
    double error = largest_difference(rho, divergence, run->cell_count) / scale;
    free(first);
    free(rho);
    free(divergence);
    run_end(run);
    return error;
}

static void gauss_law_holds(void **state) {
    (void)state;
    for (int dims = 1; dims <= 3; dims++)
        for (int order = 1; order <= 4; order++) {
            const char *filter = (dims + order) % 2 ? "warpx.use_filter = 1\n" : "";
            // Each term of a sum is rounded to 2^-20 or 2^-50 of the largest; a node gets some 10^5 of them.
            assert_close(gauss_error(MOTE_SINGLE, dims, order, filter), 0, 128 * 0x1p-20);
            assert_close(gauss_error(MOTE_DOUBLE, dims, order, filter), 0, 128 * 0x1p-50);
        }
}

static void direct_deposition_breaks_gauss_law(void **state) {
    (void)state;
    assert_true(gauss_error(MOTE_DOUBLE, 2, 1, "algo.current_deposition = direct\n") > 1e-2);
}

static void magnetic_field_has_no_divergence(void **state) {
    (void)state;
    Run *run = run_start(test_device_options(MOTE_DOUBLE),
                         deck_text((TestGrid){3, {9, 5, 10}, {0}, {true, false, false}}, TWO_HOT_SPECIES, 1));
    run_steps(run, 20);
    double *field = run_field(run, QUANTITY_BX), *divergence = run_field(run, QUANTITY_DIV_B);
    assert_close(largest_magnitude(divergence, run->cell_count) * 1e-6 /
                     largest_magnitude(field, run->cell_count),
                 0, 1e-14);
    free(field);
    free(divergence);
    run_end(run);
}

// One species drifts along z, and its density drops in the middle of a tile.
static void check_density_step(int dims, double ratio) {
    const int length = 1 << (6 - dims);
    Run *run = run_start(
        test_device_options(MOTE_SINGLE),
        deck_text(
            (TestGrid){dims, {4, 4, length}, {0}, {0}},
            "particles.species_names = e\ne.species_type = electron\ne.injection_style = NRandomPerCell\n"
            "e.num_particles_per_cell = 3\ne.profile = parse_density_function\n"
            "e.density_function(x,y,z) = \"if(z < dz, 1e20, 1e20 * %g)\"\n"
            "e.momentum_distribution_type = constant\ne.uz = 1e-3\n",
            ratio));
    Run *exact = run_start(
        test_device_options(MOTE_DOUBLE),
        deck_text(
            (TestGrid){dims, {4, 4, length}, {0}, {0}},
            "particles.species_names = e\ne.species_type = electron\ne.injection_style = NRandomPerCell\n"
            "e.num_particles_per_cell = 3\ne.profile = constant\ne.density = 1e20 * %g\n"
            "e.momentum_distribution_type = constant\ne.uz = 1e-3\n",
            ratio));
    run_steps(run, 1);
    run_steps(exact, 1);
    // Away from the heavy layer, the light particles alone must give the same current and charge.
    const int64_t layer = run->cell_count / length, first = 3 * layer, count = (length - 5) * layer;
    for (Quantity quantity = QUANTITY_JZ; quantity <= QUANTITY_RHO; quantity++) {
        double *values = run_field(run, quantity), *expected = run_field(exact, quantity);
        assert_close(largest_difference(values + first, expected + first, count) /
                         largest_magnitude(expected + first, count),
                     0, 1e-5);
        free(values);
        free(expected);
    }
    run_end(run);
    run_end(exact);
}

static void weights_that_differ_in_single(void **state) {
    (void)state;
    for (int dims = 1; dims <= 3; dims++) {
        check_density_step(dims, 1e-6);
        check_density_step(dims, exp(-40));
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gauss_law_holds),
        cmocka_unit_test(direct_deposition_breaks_gauss_law),
        cmocka_unit_test(magnetic_field_has_no_divergence),
        cmocka_unit_test(weights_that_differ_in_single),
    };
    return run_device_tests(argc, argv, tests);
}
