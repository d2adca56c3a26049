// What the engine refuses before the first step, and the memory that it plans.
#include "pic/run.h"

#include <stdlib.h>

#define ELECTRONS                                                                                          \
    "particles.species_names = e\ne.species_type = electron\ne.injection_style = NRandomPerCell\n"         \
    "e.num_particles_per_cell = 2\ne.profile = parse_density_function\ne.density_function(x,y,z) = 1e20\n" \
    "e.momentum_distribution_type = constant\n"

static const TestGrid small_grid = {3, {9, 9, 9}, {0}, {false, false, true}};

static void assert_refused(TestGrid grid, const char *keys, const char *cause) {
    char *text = deck_text(grid, ELECTRONS "%s", keys);
    Deck deck;
    assert_ok(deck_read_text(&deck, text));
    Device *device = test_device(MOTE_SINGLE);
    Pic *pic = NULL;
    Status status = pic_plan(&deck.setup, device, &pic);
    if (status == MOTE_OK) status = pic_start(pic);
    assert_error(status, MOTE_BAD_INPUT, cause);
    assert_error(status, MOTE_BAD_INPUT, "deck:");
    pic_destroy(pic);
    assert_int_equal(device->memory_used, 0);
    device_close(device);
    deck_release(&deck);
    free(text);
}

static void values_that_are_not_finite(void **state) {
    (void)state;
    assert_refused(small_grid, "e.density_function(x,y,z) = sqrt(z-dz)\n",
                   "density of 'e' is not a number at 162 ");
    assert_refused(small_grid, "e.density_function(x,y,z) = 1e60\n", "weight of 1458 particles");
    assert_refused(small_grid, "e.uz = 1e39\n", "momentum of 1458 particles");
    assert_refused(
        small_grid,
        "warpx.E_ext_grid_init_style = parse_E_ext_grid_function\nwarpx.Ex_external_grid_function(x,y,z) = "
        "0\n"
        "warpx.Ey_external_grid_function(x,y,z) = 1/z\nwarpx.Ez_external_grid_function(x,y,z) = 0\n",
        "initial Ey is not a finite number in 81 cells");
}

static void particle_beyond_a_wall(void **state) {
    (void)state;
    assert_refused(small_grid,
                   "e.injection_style = SingleParticle\ne.single_particle_pos = -dx 0 -dz\n"
                   "e.single_particle_u = 0 0 0\ne.single_particle_weight = 1\n",
                   "particle 1 of 'e' is at z = -1e-06, outside the box");
}

// The density at which omega_p dt is 3 for electrons at rest.
#define DENSE "warpx.const_dt = 1e-15\ne.density_function(x,y,z) = (z < dz) * 9e30 * epsilon0 * m_e / q_e^2\n"

static void plasma_frequency_counts_the_relativistic_mass(void **state) {
    (void)state;
    assert_refused(small_grid, DENSE, "omega_p dt is 3,");
    run_end(
        run_start(test_device_options(MOTE_SINGLE), deck_text(small_grid, ELECTRONS DENSE "e.uz = 100\n")));
}

static void runs_too_large_for_any_machine(void **state) {
    (void)state;
    // E, B, j, a mesh for rho, and the patches of 11^3 nodes for each 8^3 cells: 71 bytes a cell.
    assert_refused((TestGrid){3, {8000, 8000, 8000}, {0}, {0}}, "", "needs about 33.2 TiB of memory");
    assert_refused((TestGrid){3, {20000, 20000, 20000}, {0}, {0}}, "", "limit of 2^32 tiles");
    assert_refused((TestGrid){3, {100, 100, 100}, {0}, {0}}, "e.num_particles_per_cell = 1e9\n",
                   "use fewer particles");
}

static void planned_memory_is_what_a_run_takes(void **state) {
    (void)state;
    Run *run = run_start(test_device_options(MOTE_SINGLE),
                         deck_text((TestGrid){3, {24, 24, 24}, {0}, {0}}, TWO_HOT_SPECIES, 12));
    run_steps(run, 5);
    const double share = (double)run->device->memory_peak / (double)pic_planned_memory(run->pic);
    assert_true(share > 0.9 && share <= 1);
    run_end(run);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_that_are_not_finite),
        cmocka_unit_test(particle_beyond_a_wall),
        cmocka_unit_test(plasma_frequency_counts_the_relativistic_mass),
        cmocka_unit_test(runs_too_large_for_any_machine),
        cmocka_unit_test(planned_memory_is_what_a_run_takes),
    };
    return run_device_tests(argc, argv, tests);
}
