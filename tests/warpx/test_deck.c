// What a deck's keys mean. test_refusals.c has what they must not be.
#include "base/constants.h"
#include "warpx/sample_deck.h"

static const double point[] = {1, 0, 3, 4};

static void expect_formulas(const Formula *formulas, double x, double y, double z) {
    const double expected[] = {x, y, z};
    for (int axis = 0; axis < 3; axis++)
        assert_close(formula_evaluate(formulas[axis], point), expected[axis], 1e-14);
}

static void defaults_are_warpxs(void **state) {
    (void)state;
    const Deck *deck = sample_deck("");
    const PicSetup *setup = &deck->setup;
    assert_memory_equal(setup->grid.cells, ((int[]){8, 1, 16}), sizeof(int[3]));
    assert_memory_equal(setup->grid.lo, ((double[]){-4, 0, 0}), sizeof(double[3]));
    assert_memory_equal(setup->grid.hi, ((double[]){4, 1, 32}), sizeof(double[3]));
    assert_true(setup->grid.walls[0][1] == WALL_PERIODIC && setup->grid.walls[2][0] == WALL_CONDUCTING);
    assert_close(setup->time_step * SPEED_OF_LIGHT, 0.999 / sqrt(1.25), 1e-15);
    assert_memory_equal(setup->filter_passes, ((int[]){1, 0, 1}), sizeof(int[3]));
    assert_true(setup->galerkin && setup->pusher == PUSHER_BORIS &&
                setup->deposition == DEPOSITION_ESIRKEPOV);
    assert_memory_equal(setup->species->per_cell, ((int[]){2, 1, 3}), sizeof(int[3]));
    assert_true(setup->species->charge == -ELEMENTARY_CHARGE && setup->species->mass == ELECTRON_MASS);
    assert_string_equal(deck->diagnostics->folder, "diags/d");
    assert_int_equal(deck->diagnostics->field_count, 9);
    assert_true(deck->diagnostics->synchronised);
    assert_string_equal(sample_warnings(), "");
}

static void syntax_is_parmparses(void **state) {
    (void)state;
    const Deck *deck = sample_deck("max_step=3 warpx.use_filter = false# two on a line\n"
                                   "amr.n_cell = \\ # goes on\n\t\"2 * 3\" (1 + 4)\n"
                                   "e.profile = \"parse_density_function\"\n"
                                   "e.density_function(x, y, z) = \"a = 2;\n  a * z\"\n"
                                   "e.mass = 2 + if(1 == 1, 3, 4)\n"
                                   "algo.particle_pusher = Higuera-Cary");
    assert_int_equal(deck->last_step, 3);
    assert_memory_equal(deck->setup.filter_passes, ((int[]){0, 0, 0}), sizeof(int[3]));
    assert_memory_equal(deck->setup.grid.cells, ((int[]){6, 1, 5}), sizeof(int[3]));
    assert_close(formula_evaluate(deck->setup.species->density, point), 6, 0);
    assert_close(deck->setup.species->mass, 5, 0);
    assert_int_equal(deck->setup.species->density_origin.line, 5);
    assert_int_equal(deck->setup.pusher, PUSHER_HIGUERA_CARY);
}

static void direct_deposition_turns_galerkin_off_unless_asked(void **state) {
    (void)state;
    assert_false(sample_deck("algo.current_deposition = direct")->setup.galerkin);
    assert_true(
        sample_deck("algo.current_deposition = direct\ninterpolation.galerkin_scheme = 1")->setup.galerkin);
}

static void the_earlier_of_max_step_and_stop_time_ends_the_run(void **state) {
    (void)state;
    assert_int_equal(sample_deck("warpx.const_dt = 1e-9\nstop_time = 3.0005e-9")->last_step, 3);
    assert_int_equal(sample_deck("warpx.const_dt = 1e-9\nstop_time = 3.002e-9")->last_step, 4);
    assert_int_equal(sample_deck("stop_time = 1e30")->last_step, 10);
    assert_int_equal(sample_deck("max_step = 2.6")->last_step, 3);
}

static void output_steps_follow_the_intervals(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"d.intervals = 4", "x...x...x.x"},
        {"d.intervals = 4\nd.dump_last_timestep = 0", "x...x...x.."},
        {"d.intervals = 0", "..........x"},
        {"d.intervals = 2:5", "..xxxx....x"},
        {"d.intervals = 3::max(2, 1), : 1", "xx.x.x.x.xx"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const Deck *deck = sample_deck(cases[i][0]);
        char steps[12] = "";
        for (int step = 0; step <= 10; step++)
            steps[step] = full_diagnostic_next(deck->diagnostics, step, 10) == step ? 'x' : '.';
        assert_string_equal(steps, cases[i][1]);
    }
}

static void momenta_become_a_mean_and_a_spread(void **state) {
    (void)state;
    static const struct {
        const char *lines;
        MomentumSpread kind;
        double mean[3], spread[3];
    } cases[] = {
        {"constant e.uy = 2", SPREAD_NONE, {0, 2, 0}, {0}},
        {"uniform e.ux_min = -1 e.ux_max = 3 e.uz_max = 1", SPREAD_UNIFORM, {1, 0, 0.5}, {2, 0, 0.5}},
        {"gaussian e.ux_m = 1 e.uz_th = 2", SPREAD_NORMAL, {1, 0, 0}, {0, 0, 2}},
        {"maxwell_boltzmann e.theta = 0.25 e.beta = 0", SPREAD_NORMAL, {0}, {0.5, 0.5, 0.5}},
        {"maxwell_boltzmann e.theta_distribution_type = parser e.theta_function(x,y,z) = x+z",
         SPREAD_NORMAL,
         {0},
         {2, 2, 2}},
        {"maxwellian e.uz_mean = 5 e.maxwellian_u_std_distribution_type = parser e.ux_std_function(x,y,z) = "
         "z "
         "e.uy_std_function(x,y,z) = x e.uz_std_function(x,y,z) = 0",
         SPREAD_NORMAL,
         {0, 0, 5},
         {3, 1, 0}},
        {"parse_momentum_function e.momentum_function_ux(x,y,z) = z e.momentum_function_uy(x,y,z) = -x "
         "e.momentum_function_uz(x,y,z) = 7",
         SPREAD_NONE,
         {3, -1, 7},
         {0}},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char lines[512];
        snprintf(lines, sizeof lines, "e.momentum_distribution_type = %s", cases[i].lines);
        const SpeciesSetup *species = sample_deck(lines)->setup.species;
        assert_int_equal(species->spread, cases[i].kind);
        expect_formulas(species->momentum_mean, cases[i].mean[0], cases[i].mean[1], cases[i].mean[2]);
        expect_formulas(species->momentum_spread, cases[i].spread[0], cases[i].spread[1], cases[i].spread[2]);
        assert_string_equal(sample_warnings(), "");
    }
}

static void fields_are_constants_or_formulas(void **state) {
    (void)state;
    const PicSetup *setup =
        &sample_deck(
             "particles.E_external_particle = 1 2 3\n"
             "particles.B_ext_particle_init_style = parse_B_ext_particle_function\n"
             "particles.B_external_particle = 0 0 10\n"
             "particles.Bx_external_particle_function(x,y,z,t) = t\n"
             "particles.By_external_particle_function(x,y,z,t) = 0\n"
             "particles.Bz_external_particle_function(x,y,z,t) = \"a = 2*z; a*x\"\n"
             "warpx.E_ext_grid_init_style = constant\nwarpx.E_external_grid = 4 5 6\n"
             "warpx.B_ext_grid_init_style = parse_B_ext_grid_function\n"
             "warpx.Bx_external_grid_function(x,y,z) = z\nwarpx.By_external_grid_function(x,y,z) = x*z\n"
             "warpx.Bz_external_grid_function(x,y,z) = x")
             ->setup;
    expect_formulas(setup->external_fields.components, 1, 2, 3);
    expect_formulas(setup->external_fields.components + 3, 4, 0, 16);
    expect_formulas(setup->initial_fields.components, 4, 5, 6);
    expect_formulas(setup->initial_fields.components + 3, 3, 3, 1);
}

static void a_diagnostic_may_be_named_particles(void **state) {
    (void)state;
    const Deck *deck =
        sample_deck("diagnostics.diags_names = d particles\nparticles.diag_type = Full\n"
                    "particles.intervals = 1\nparticles.e.variables = ux\nparticles.fields_to_plot = none");
    const FullDiagnostic *second = &deck->diagnostics[1];
    assert_int_equal(second->field_count, 0);
    assert_true(second->species->variables[VARIABLE_UX] && !second->species->variables[VARIABLE_WEIGHT]);
    assert_string_equal(sample_warnings(), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_are_warpxs),
        cmocka_unit_test(syntax_is_parmparses),
        cmocka_unit_test(direct_deposition_turns_galerkin_off_unless_asked),
        cmocka_unit_test(the_earlier_of_max_step_and_stop_time_ends_the_run),
        cmocka_unit_test(output_steps_follow_the_intervals),
        cmocka_unit_test(momenta_become_a_mean_and_a_spread),
        cmocka_unit_test(fields_are_constants_or_formulas),
        cmocka_unit_test(a_diagnostic_may_be_named_particles),
    };
    return cmocka_run_group_tests(tests, NULL, sample_release);
}
