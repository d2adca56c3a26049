#include "md/scripted.h"

#include <math.h>

// The mean temperature, and its variance over that of the canonical ensemble, 2 T^2 / freedom.
typedef struct {
    double mean, spread;
} Distribution;

// The samples are about independent. So the mean's standard error is 0.3%, and the spread's 6%.
static Distribution sample(const char *fixes) {
    enum { SAMPLES = 600, FREEDOM = 3 * 108 - 3 };
    Script *script = scripted_open(MOTE_SINGLE, 0, SCRIPTED_LIQUID);
    scripted_run(script, fixes);
    scripted_run(script, "run 1000");
    double sum = 0, squares = 0;
    for (int i = 0; i < SAMPLES; i++) {
        scripted_run(script, "run 30");
        double temperature = scripted_value(script, "temp");
        sum += temperature;
        squares += temperature * temperature;
    }
    scripted_close(script);
    double mean = sum / SAMPLES;
    return (Distribution){mean, (squares / SAMPLES / (mean * mean) - 1) * FREEDOM / 2};
}

static void nvt_is_canonical(void **state) {
    (void)state;
    Distribution found = sample("fix 1 all nvt temp 1.5 1.5 0.1");
    assert_close(found.mean, 1.5, 0.02);
    assert_close(found.spread, 1, 0.25);
}

static void langevin_is_canonical(void **state) {
    (void)state;
    Distribution found = sample("fix 1 all nve\nfix 2 all langevin 1.5 1.5 0.1 99 zero yes");
    assert_close(found.mean, 1.5, 0.02);
    assert_close(found.spread, 1, 0.25);
}

static void berendsen_has_the_mean_but_too_little_spread(void **state) {
    (void)state;
    Distribution found = sample("fix 1 all nve\nfix 2 all temp/berendsen 1.5 1.5 0.1");
    assert_close(found.mean, 1.5, 0.02);
    assert_true(found.spread > 0.05 && found.spread < 0.5);
}

static void rescale_leaves_no_spread(void **state) {
    Script *script = scripted_open(scripted_precision(state), 0, SCRIPTED_LIQUID);
    scripted_run(script, "fix 1 all nve\nfix 2 all temp/rescale 10 1 2 0 1");
    for (int i = 1; i <= 10; i++) {
        scripted_run(script, "run 10 start 0 stop 100");
        assert_formula(script, "temp", 1 + 0.1 * i, scripted_rounding(script));
    }
    scripted_close(script);
}

static void rescale_keeps_to_its_window_and_fraction(void **state) {
    Script *script = scripted_open(scripted_precision(state), 0, SCRIPTED_GAS);
    scripted_run(script, "velocity all create 2 1\nfix 1 all temp/rescale 5 1 1 0.2 0.5\nrun 9");
    assert_formula(script, "temp", 1.5, scripted_rounding(script));
    scripted_run(script, "run 91");
    assert_formula(script, "c_1_temp", 1.125, scripted_rounding(script));
    assert_formula(script, "f_1 / (1.5 * 249)", 2 - 1.125, scripted_rounding(script));
    scripted_close(script);
}

static void berendsen_relaxes_exponentially(void **state) {
    Script *script = scripted_open(scripted_precision(state), 0, SCRIPTED_GAS);
    scripted_run(
        script, "velocity all create 2 1\nvariable t equal 0.5\nfix 1 all temp/berendsen v_t 9 0.25\nrun 50");
    assert_formula(script, "temp", 0.5 + 1.5 * pow(1 - 0.005 / 0.25, 50), scripted_rounding(script));
    scripted_close(script);
}

static void the_reservoir_holds_the_energy_that_is_missing(void **state) {
    const char *const thermostats[] = {
        "fix 1 all nvt temp 0.5 0.5 0.1 tchain 1",
        "fix 1 all nvt temp 0.5 0.5 0.1 tchain 5 tloop 2",
        "fix 1 all nve\nfix 2 all temp/berendsen 0.5 0.5 0.1",
        "fix 1 all nve\nfix 2 all langevin 0.5 0.5 0.2 7 tally yes zero yes",
    };
    for (int i = 0; i < COUNT_OF(thermostats); i++) {
        Script *script = scripted_open(scripted_precision(state), 0, SCRIPTED_LIQUID);
        scripted_run(script, thermostats[i]);
        scripted_run(script, "timestep 0.001\nrun 0");
        double energy = scripted_value(script, "etotal");
        scripted_run(script, "run 500");
        double taken = scripted_value(script, "ecouple");
        assert_true(taken > 100);
        assert_formula(script, "etotal", energy - taken, 0.005 * taken);
        scripted_close(script);
    }
}

// A lone Nose-Hoover thermostat on a gas swings about its target for ever.
static void drag_damps_the_swings_of_nvt(void **state) {
    Script *script = scripted_open(scripted_precision(state), 0, SCRIPTED_GAS);
    scripted_run(script, "velocity all create 1.01 1\nfix 1 all nvt temp 1 1 0.1 tchain 1\nrun 400");
    assert_formula(script, "temp", 1 + 0.01 * cos(sqrt(2) * 2 / 0.1), 1e-3);
    scripted_run(script, "fix 1 all nvt temp 1 1 0.1 tchain 1 drag 1\nrun 400");
    assert_formula(script, "temp", 1, 1e-4);
    scripted_close(script);
}

static void langevin_friction_follows_the_scale_of_each_type(void **state) {
    Script *script = scripted_open(scripted_precision(state), 0, SCRIPTED_GAS);
    scripted_run(script, "velocity all set 1 0 0\ntimestep 0.001\nfix 1 all nve\n"
                         "fix 2 all langevin 0 0 0.5 1 scale 2 4\nrun 500");
    assert_formula(script, "vcm(light,x)", exp(-1), 1e-3);
    assert_formula(script, "vcm(heavy,x)", exp(-0.25), 1e-3);
    scripted_close(script);
}

static void langevin_heats_each_atom_to_its_own_target_in_any_units(void **state) {
    Script *script = scripted_open(scripted_precision(state), 0, "units metal");
    scripted_run(script, SCRIPTED_GAS);
    scripted_run(script,
                 "replicate 2 4 2\ncompute a light temp\ncompute b heavy temp\nvariable t atom 100*type\n"
                 "fix 1 all nve\nfix 2 all langevin v_t 0 0.02 5\nrun 100");
    // 6,000 degrees of freedom each: a standard deviation of 1.8%.
    assert_formula(script, "c_a", 100, 7);
    assert_formula(script, "c_b", 200, 14);
    scripted_close(script);
}

static void langevin_adds_no_momentum_if_told_so(void **state) {
    Script *script = scripted_open(scripted_precision(state), 0, SCRIPTED_GAS);
    scripted_run(script, "fix 1 all nve\nfix 2 all langevin 1 1 0.1 5 zero yes\nrun 50");
    assert_formula(script, "temp", 1, 0.2);
    assert_formula(script, "abs(vcm(all,x)) + abs(vcm(all,y)) + abs(vcm(all,z))", 0,
                   scripted_rounding(script));
    scripted_close(script);
}

static void langevin_draws_new_noise_after_the_step_is_set_back(void **state) {
    Script *script = scripted_open(scripted_precision(state), 0, SCRIPTED_GAS);
    scripted_run(script, "fix 1 all nve\nfix 2 all langevin 1 1 0.1 5\nrun 5");
    double first = scripted_value(script, "temp");
    scripted_run(script, "reset_timestep 0\nvelocity all set 0 0 0\nrun 5");
    assert_true(fabs(scripted_value(script, "temp") - first) > 1e-4);
    scripted_close(script);
}

static void thermostats_leave_the_bias_alone(void **state) {
    const char *const thermostats[] = {
        "fix 1 all nvt temp 1 1 0.05",
        "fix 1 all temp/rescale 1 1 1 0 1",
        "fix 1 all temp/berendsen 1 1 0.05",
        "fix 0 all nve\nfix 1 all langevin 1 1 0.05 3",
    };
    for (int i = 0; i < COUNT_OF(thermostats); i++) {
        Script *script = scripted_open(scripted_precision(state), 0, SCRIPTED_GAS);
        scripted_run(script, "velocity all create 1.5 1\nvelocity all set 0 NULL NULL\n"
                             "compute across all temp/partial 0 1 1\ncompute inside all temp/region right\n"
                             "compute light light temp\nvelocity all set 0.125 NULL NULL");
        scripted_run(script, thermostats[i]);
        scripted_run(script, "fix_modify 1 temp across\nrun 200");
        assert_formula(script, "vcm(heavy,x)", 0.125, 0);
        assert_formula(script, "c_across", 1, 0.25);
        scripted_run(script, "velocity light set 0 0 0\nfix_modify 1 temp inside\nrun 2");
        assert_formula(script, "c_light", 0, 0);
        scripted_close(script);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nvt_is_canonical),
        cmocka_unit_test(langevin_is_canonical),
        cmocka_unit_test(berendsen_has_the_mean_but_too_little_spread),
        in_both_precisions(rescale_leaves_no_spread),
        in_both_precisions(rescale_keeps_to_its_window_and_fraction),
        in_both_precisions(berendsen_relaxes_exponentially),
        in_both_precisions(the_reservoir_holds_the_energy_that_is_missing),
        in_both_precisions(drag_damps_the_swings_of_nvt),
        in_both_precisions(langevin_friction_follows_the_scale_of_each_type),
        in_both_precisions(langevin_heats_each_atom_to_its_own_target_in_any_units),
        in_both_precisions(langevin_adds_no_momentum_if_told_so),
        in_both_precisions(langevin_draws_new_noise_after_the_step_is_set_back),
        in_both_precisions(thermostats_leave_the_bias_alone),
    };
    return run_device_tests(argc, argv, tests);
}
