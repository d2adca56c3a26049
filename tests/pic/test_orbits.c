// One particle in given fields.
#include "base/constants.h"
#include "pic/run.h"

#include <math.h>
#include <stdlib.h>

static const char *const pushers[] = {"boris", "vay", "higuera"};
static const double rest_field = ELECTRON_MASS * SPEED_OF_LIGHT / ELEMENTARY_CHARGE; // in V s / m

// A weightless positron from the middle of a 2D box, in the constant fields Ex and By.
static TestParticle fly(MotePrecision precision, Pusher pusher, double dt, int steps, const double u[3],
                        double ex, double by) {
    Run *run = run_start(
        test_device_options(precision),
        deck_text(
            (TestGrid){2, {20, 1, 20}, {0}, {0}},
            "warpx.const_dt = %.17g\nalgo.particle_pusher = %s\nparticles.species_names = p\n"
            "p.species_type = positron\np.injection_style = SingleParticle\n"
            "p.single_particle_pos = lx/2 0 lz/2\np.single_particle_weight = 0\n"
            "p.single_particle_u = %.17g %.17g %.17g\n"
            "particles.E_ext_particle_init_style = constant\nparticles.E_external_particle = %.17g 0 0\n"
            "particles.B_ext_particle_init_style = constant\nparticles.B_external_particle = 0 %.17g 0\n",
            dt, pushers[pusher], u[0], u[1], u[2], ex, by));
    run_steps(run, steps);
    TestParticle *particles = run_particles(run, 0, true), particle = particles[0];
    free(particles);
    run_end(run);
    particle.position[0] -= 10e-6;
    particle.position[2] -= 10e-6;
    return particle;
}

// How far from the exact circle a particle is after three quarters of a turn, in radii. It crosses tile
// edges.
static double gyration_error(MotePrecision precision, Pusher pusher, int steps) {
    const double u[3] = {2, 1, 0}, gamma = sqrt(6), radius = 4e-6;
    const double frequency = SPEED_OF_LIGHT * u[0] / (gamma * radius),
                 by = frequency * gamma * rest_field / SPEED_OF_LIGHT;
    TestParticle end = fly(precision, pusher, 1.5 * M_PI / frequency / steps, steps, u, 0, by);
    assert_close(hypot(end.momentum[0], end.momentum[2]), u[0], precision == MOTE_SINGLE ? 2e-5 : 1e-13);
    assert_close(end.momentum[1], u[1], precision == MOTE_SINGLE ? 2e-5 : 1e-13);
    assert_close(end.momentum[2], -u[0], 1e-2);
    return hypot(end.position[0] + radius, end.position[2] - radius) / radius;
}

static void gyration(void **state) {
    (void)state;
    for (int pusher = 0; pusher < COUNT_OF(pushers); pusher++)
        for (int precision = MOTE_SINGLE; precision <= MOTE_DOUBLE; precision++)
            assert_close(gyration_error(precision, pusher, 200), 0, 5e-4);
}

static void pushers_are_of_second_order(void **state) {
    (void)state;
    for (int pusher = 0; pusher < COUNT_OF(pushers); pusher++)
        assert_close(log2(gyration_error(MOTE_DOUBLE, pusher, 60) / gyration_error(MOTE_DOUBLE, pusher, 120)),
                     2, 0.02);
}

// Vay's test: at v = E x B / B^2 there is no force. Boris's pusher feels one.
static void force_free_drift(void **state) {
    (void)state;
    const double u[3] = {0, 0, 20}, dt = 2e-15, by = 10 * rest_field / (SPEED_OF_LIGHT * dt);
    const double ex = by * SPEED_OF_LIGHT * u[2] / sqrt(1 + u[2] * u[2]);
    assert_true(fabs(fly(MOTE_DOUBLE, PUSHER_BORIS, dt, 10, u, ex, by).momentum[0]) > 1);
    assert_close(fly(MOTE_DOUBLE, PUSHER_VAY, dt, 10, u, ex, by).momentum[0], 0, 1e-12);
    assert_close(fly(MOTE_DOUBLE, PUSHER_HIGUERA_CARY, dt, 10, u, ex, by).momentum[0], 0, 1e-12);
}

static void constant_acceleration(void **state) {
    (void)state;
    const double dt = 1e-16, ex = 3 * rest_field / (100 * dt);
    for (int pusher = 0; pusher < COUNT_OF(pushers); pusher++) {
        TestParticle end = fly(MOTE_DOUBLE, pusher, dt, 100, (double[]){0, 0, 0}, ex, 0);
        assert_close(end.momentum[0], 3, 1e-13);
        assert_close(end.position[0] / (rest_field * SPEED_OF_LIGHT / ex * (sqrt(10) - 1)), 1, 1e-4);
    }
}

static void huge_momentum_in_single(void **state) {
    (void)state;
    const double dt = 1e-15, field = rest_field / dt;
    for (int pusher = 0; pusher < COUNT_OF(pushers); pusher++)
        for (int power = 10; power <= 35; power += 5) {
            const double u = pow(10, power);
            TestParticle end = fly(MOTE_SINGLE, pusher, dt, 10, (double[]){0.6 * u, 0, -0.8 * u}, field,
                                   field / SPEED_OF_LIGHT);
            assert_close(end.momentum[0] / u, 0.6, 1e-6);
            assert_close(end.position[0] / (10 * dt * SPEED_OF_LIGHT), 0.6, 1e-6);
            assert_close(end.position[2] / (10 * dt * SPEED_OF_LIGHT), -0.8, 1e-6);
        }
}

// A field so strong that a step spans thousands of turns must still do no work.
static void unresolved_gyration_keeps_the_energy(void **state) {
    (void)state;
    const double dt = 1e-15;
    for (int pusher = 0; pusher < COUNT_OF(pushers); pusher++) {
        TestParticle end = fly(MOTE_DOUBLE, pusher, dt, 10, (double[]){1, 0, 0}, 0,
                               1e5 * rest_field / (SPEED_OF_LIGHT * dt));
        assert_close(hypot(end.momentum[0], end.momentum[2]), 1, 1e-9);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gyration),
        cmocka_unit_test(pushers_are_of_second_order),
        cmocka_unit_test(force_free_drift),
        cmocka_unit_test(constant_acceleration),
        cmocka_unit_test(huge_momentum_in_single),
        cmocka_unit_test(unresolved_gyration_keeps_the_energy),
    };
    return run_device_tests(argc, argv, tests);
}
