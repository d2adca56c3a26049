// Waves and instabilities against their dispersion relations.
#include "base/constants.h"
#include "pic/run.h"

#include <complex.h>
#include <math.h>

static const double density_per_frequency_square =
    VACUUM_PERMITTIVITY * ELECTRON_MASS / (ELEMENTARY_CHARGE * ELEMENTARY_CHARGE);

typedef struct {
    double frequency, amplitude;
} Oscillation;

// Fits a(n + 1) + a(n - 1) = 2 cos(omega dt) a(n), which holds for any sum of waves of one frequency.
static Oscillation measure_oscillation(Run *run, Quantity quantity, const int mode[3], int steps) {
    double complex before = 0, now = 0;
    double bend = 0, square = 0, amplitude = 0;
    for (int step = 0; step < steps; step++) {
        run_steps(run, 1);
        double complex next = run_mode(run, quantity, mode);
        if (step >= 2) {
            bend += creal((2 * now - next - before) * conj(now));
            square += creal(now * conj(now));
        }
        amplitude = fmax(amplitude, cabs(next));
        before = now;
        now = next;
    }
    return (Oscillation){2 * asin(sqrt(bend / square) / 2) / run->deck.setup.time_step, amplitude};
}

static double growth_rate(Run *run, Quantity quantity, double start, double end) {
    const int mode[3] = {0, 0, 1};
    const double dt = run->deck.setup.time_step;
    const int64_t steps = llround((end - start) / dt);
    run_steps(run, llround(start / dt));
    double first = cabs(run_mode(run, quantity, mode));
    run_steps(run, steps);
    return log(cabs(run_mode(run, quantity, mode)) / first) / ((double)steps * dt);
}

static void vacuum_dispersion(void **state) {
    (void)state;
    const int mode[3] = {2, 1, 3};
    for (int precision = MOTE_SINGLE; precision <= MOTE_DOUBLE; precision++)
        for (int dims = 1; dims <= 3; dims++) {
            TestGrid grid = {dims, {12, 7, 20}, {1.5e-6, 2e-6, 1e-6}, {0}};
            // Only the part without divergence oscillates, and B follows that part alone.
            Run *run = run_start(
                test_device_options(precision),
                deck_text(grid, "warpx.cfl = 0.7\nwarpx.E_ext_grid_init_style = parse_E_ext_grid_function\n"
                                "warpx.Ex_external_grid_function(x,y,z) = 0\n"
                                "warpx.Ey_external_grid_function(x,y,z) = cos(2*pi*(2*x/lx+y/ly+3*z/lz))\n"
                                "warpx.Ez_external_grid_function(x,y,z) = 0\n"));
            double dt = run->deck.setup.time_step, sum = 0;
            for (int axis = 0; axis < 3; axis++)
                if (axis_is_active(dims, axis))
                    sum += pow(sin(M_PI * mode[axis] / grid.cells[axis]) / grid.spacing[axis], 2);
            double yee = 2 / dt * asin(SPEED_OF_LIGHT * dt * sqrt(sum));
            assert_close(measure_oscillation(run, QUANTITY_BX, mode, 40).frequency / yee, 1,
                         precision == MOTE_SINGLE ? 1e-6 : 1e-13);
            run_end(run);
        }
}

// The shortest wave is on the edge of stability there, and grows if the Courant number is rounded up.
static void vacuum_is_stable_at_the_courant_limit(void **state) {
    (void)state;
    Run *run = run_start(
        test_device_options(MOTE_SINGLE),
        deck_text((TestGrid){2, {2, 1, 2}, {2e-6, 0, 1e-6}, {0}},
                  "warpx.cfl = 1\nwarpx.E_ext_grid_init_style = parse_E_ext_grid_function\n"
                  "warpx.Ex_external_grid_function(x,y,z) = 0\nwarpx.Ez_external_grid_function(x,y,z) = 0\n"
                  "warpx.Ey_external_grid_function(x,y,z) = cos(pi*(x/dx+z/dz))\n"));
    run_steps(run, 30000);
    assert_true(cabs(run_mode(run, QUANTITY_EY, (int[]){1, 0, 1})) < 4);
    run_end(run);
}

static void check_langmuir_wave(MotePrecision precision, int dims, int order, double strength) {
    static const char *const per_cell[] = {"2", "1 2", "1 1 2"};
    const double frequency = 4e13;
    Run *run = run_start(
        test_device_options(precision),
        deck_text((TestGrid){dims, {2, 2, 128}, {0}, {0}},
                  "algo.particle_shape = %d\nparticles.species_names = e\ne.species_type = electron\n"
                  "e.injection_style = NUniformPerCell\ne.num_particles_per_cell_each_dim = %s\n"
                  "e.profile = constant\ne.density = %.17g\n"
                  "e.momentum_distribution_type = parse_momentum_function\n"
                  "e.momentum_function_ux(x,y,z) = 0\ne.momentum_function_uy(x,y,z) = 0\n"
                  "e.momentum_function_uz(x,y,z) = %g*sin(2*pi*z/lz)\n",
                  order, per_cell[dims - 1], frequency * frequency * density_per_frequency_square, strength));
    Oscillation wave = measure_oscillation(run, QUANTITY_EZ, (int[]){0, 0, 1}, 100);
    assert_close(wave.frequency / frequency, 1, 3e-3);
    assert_close(wave.amplitude / (strength * frequency * ELECTRON_MASS * SPEED_OF_LIGHT / ELEMENTARY_CHARGE),
                 1, 1e-2);
    run_end(run);
}

static void langmuir_frequency(void **state) {
    (void)state;
    for (int dims = 1; dims <= 3; dims++)
        for (int order = 1; order <= 4; order++) check_langmuir_wave((dims + order) % 2, dims, order, 1e-4);
}

// A step moves these particles far less than the last bit of a position.
static void very_weak_wave_in_single(void **state) {
    (void)state;
    for (int order = 1; order <= 4; order++)
        check_langmuir_wave(MOTE_SINGLE, order < 4 ? order : 1, order, 1e-15);
}

// Two cold beams of electrons with the same density and opposite momenta, one of them slightly disturbed.
static Run *start_beams(MotePrecision precision, double beam_frequency, double ux, double uz) {
#define BEAM(name)                                                                                         \
    name ".species_type = electron\n" name ".injection_style = NUniformPerCell\n" name                     \
         ".num_particles_per_cell_each_dim = 8\n" name ".profile = constant\n" name ".density = n0\n" name \
         ".momentum_distribution_type = parse_momentum_function\n" name ".momentum_function_uy(x,y,z) = 0\n"
    return run_start(
        test_device_options(precision),
        deck_text((TestGrid){1, {1, 1, 64}, {0}, {0}},
                  "algo.particle_shape = 2\nmy_constants.n0 = %.17g\nmy_constants.ux = %.17g\n"
                  "my_constants.uz = %.17g\nparticles.species_names = a b\n" BEAM("a")
                      BEAM("b") "a.momentum_function_ux(x,y,z) = ux\nb.momentum_function_ux(x,y,z) = -ux\n"
                                "a.momentum_function_uz(x,y,z) = "
                                "uz+2e-5*sin(2*pi*z/lz)\nb.momentum_function_uz(x,y,z) = -uz\n",
                  beam_frequency * beam_frequency * density_per_frequency_square, ux, uz));
}

static void two_stream_growth(void **state) {
    (void)state;
    const double u = 0.5, gamma = sqrt(1 + u * u), kv = 2 * M_PI / 64e-6 * SPEED_OF_LIGHT * u / gamma;
    // The box is the wavelength that grows fastest, at half of a beam's longitudinal plasma frequency.
    const double longitudinal = kv / sqrt(0.75), rate = longitudinal / 2;
    for (int precision = MOTE_SINGLE; precision <= MOTE_DOUBLE; precision++) {
        Run *run = start_beams(precision, longitudinal * pow(gamma, 1.5), 0, u);
        assert_close(growth_rate(run, QUANTITY_EZ, 5 / rate, 8 / rate) / rate, 1, 0.01);
        run_end(run);
    }
}

// The cold limit, in Bret, Gremillet and Dieckmann (2010), Phys. Plasmas 17, 120501.
static void weibel_growth(void **state) {
    (void)state;
    const double u = 1, gamma = sqrt(1 + u * u), kc = 2 * M_PI / 64e-6 * SPEED_OF_LIGHT, frequency = 0.3 * kc;
    const double light = kc * kc + frequency * frequency / pow(gamma, 3),
                 drive = pow(kc * frequency * u / gamma, 2) / gamma;
    const double rate = sqrt((sqrt(light * light + 4 * drive) - light) / 2);
    for (int precision = MOTE_SINGLE; precision <= MOTE_DOUBLE; precision++) {
        Run *run = start_beams(precision, frequency / sqrt(2), u, 0);
        assert_close(growth_rate(run, QUANTITY_BY, 4 / rate, 7 / rate) / rate, 1, 0.01);
        run_end(run);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vacuum_dispersion),  cmocka_unit_test(vacuum_is_stable_at_the_courant_limit),
        cmocka_unit_test(langmuir_frequency), cmocka_unit_test(very_weak_wave_in_single),
        cmocka_unit_test(two_stream_growth),  cmocka_unit_test(weibel_growth),
    };
    return run_device_tests(argc, argv, tests);
}
