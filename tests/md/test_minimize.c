#include "md/scripted.h"

#include <math.h>

static const char *const METHODS[] = {
    "min_style cg",
    "min_style cg\nmin_modify line backtrack norm max",
    "min_style sd\nmin_modify line backtrack norm inf",
    "min_style fire",
    "min_style fire\nmin_modify integrator verlet",
    "min_style fire\nmin_modify integrator leapfrog",
    "min_style fire\nmin_modify integrator eulerexplicit tmax 4",
};

static const char *const OPEN_SPACE =
    "boundary f f f\nregion box block -5 5 -5 5 -5 5\ncreate_box 1 box\nmass 1 1\n"
    "pair_style lj/cut 4\npair_coeff * * 1 1\nthermo_modify norm no";

// Its lowest energy is -44.326801 (Wales and Doye, J. Phys. Chem. A 101, 5111 (1997)).
static const char *const ICOSAHEDRON = "create_atoms 1 single 0 0 0\n"
                                       "create_atoms 1 single 0 0.6 1\ncreate_atoms 1 single 0 -0.6 1\n"
                                       "create_atoms 1 single 0 0.6 -1\ncreate_atoms 1 single 0 -0.6 -1\n"
                                       "create_atoms 1 single 0.6 1 0\ncreate_atoms 1 single -0.6 1 0\n"
                                       "create_atoms 1 single 0.6 -1 0\ncreate_atoms 1 single -0.6 -1 0\n"
                                       "create_atoms 1 single 1 0 0.6\ncreate_atoms 1 single 1 0 -0.6\n"
                                       "create_atoms 1 single -1 0 0.6\ncreate_atoms 1 single -1 0 -0.6\n"
                                       "displace_atoms all random 0.1 0.1 0.1 7";

static Script *open_with(void **state, const char *system, const char *more, const char *method) {
    Script *script = scripted_open(scripted_precision(state), 0, system);
    scripted_run(script, more);
    scripted_run(script, method);
    return script;
}

static void every_method_finds_the_icosahedron(void **state) {
    for (int i = 0; i < COUNT_OF(METHODS); i++) {
        Script *script = open_with(state, OPEN_SPACE, ICOSAHEDRON, METHODS[i]);
        scripted_run(script, "minimize 0 1e-3 2000 20000");
        assert_formula(script, "pe", -44.326801, 1e-6 + 10 * scripted_rounding(script));
        assert_true(scripted_value(script, "step") < 2000);
        scripted_close(script);
    }
}

// Its atoms lie on the periodic faces, so they cross them in the middle of line searches.
static void a_shaken_crystal_falls_back(void **state) {
    for (int i = 0; i < COUNT_OF(METHODS); i++) {
        Script *script = open_with(state, SCRIPTED_LIQUID,
                                   "pair_coeff * * 1 1.08 1.9\nneighbor 0.05 bin\nrun 0", METHODS[i]);
        const double energy = scripted_value(script, "pe");
        scripted_run(script, "displace_atoms all random 0.15 0.15 0.15 3 units box");
        const double centre = scripted_value(script, "xcm(all,x)");
        scripted_run(script, "minimize 0 1e-3 2000 20000");
        assert_formula(script, "pe / atoms", energy / 108, 1e-7 + scripted_rounding(script));
        assert_formula(script, "xcm(all,x)", centre, 1e-4);
        scripted_close(script);
    }
}

static void random_atoms_are_pulled_apart(void **state) {
    const char *const methods[] = {"min_style cg", "min_style fire\nmin_modify halfstepback no"};
    for (int i = 0; i < COUNT_OF(methods); i++) {
        Script *script = open_with(state, SCRIPTED_LIQUID,
                                   "delete_atoms group all\ncreate_atoms 1 random 108 5 NULL", methods[i]);
        scripted_run(script, "minimize 0 0 500 5000");
        assert_true(scripted_value(script, "pe / atoms") < -3);
        scripted_close(script);
    }
}

// A spring of constant 4 from the origin, and a force of 2 along x, hold the atom at x = 0.5. Along y it is
// held.
static void fixes_take_part(void **state) {
    for (int i = 0; i < COUNT_OF(METHODS); i++) {
        Script *script =
            open_with(state, OPEN_SPACE,
                      "create_atoms 1 single 2 1 -1\nfix 1 all spring tether 4 0 0 0 0\n"
                      "fix 2 all addforce 2 0 0\nfix 3 all setforce NULL 0 NULL\n"
                      "fix 4 all langevin 1 1 1 1\nfix_modify 1 energy yes\nfix_modify 2 energy yes",
                      METHODS[i]);
        scripted_run(script, "minimize 0 1e-4 2000 20000");
        assert_formula(script, "x[1]", 0.5, 1e-4);
        assert_formula(script, "y[1]", 1, 0);
        assert_formula(script, "pe", 1.5, 1e-7);
        scripted_close(script);
    }
}

static void limits_are_kept(void **state) {
    Script *script =
        open_with(state, OPEN_SPACE, "create_atoms 1 single 0 0 0\ncreate_atoms 1 single 0.5 0 0",
                  "min_modify dmax 0.01");
    scripted_run(script, "minimize 0 0 0 100");
    assert_formula(script, "x[2]", 0.5, 0);
    scripted_run(script, "minimize 0 0 3 100");
    assert_formula(script, "x[2]", 0.53, 1e-6);
    scripted_run(script, "minimize 0 0 100 2");
    assert_formula(script, "step", 5, 0);
    scripted_run(script, "minimize 0.9 0 100 100");
    assert_formula(script, "step", 6, 0);
    scripted_run(script, "min_style fire\nmin_modify dmax 0.01\nminimize 0 0 1 100");
    assert_true(scripted_value(script, "x[2]") > 0.56 && scripted_value(script, "x[2]") <= 0.57);
    assert_formula(script, "dt", 0.005, 0);
    scripted_close(script);
}

static void nothing_to_do_is_no_error(void **state) {
    for (int i = 0; i < COUNT_OF(METHODS); i++) {
        Script *script = open_with(state, OPEN_SPACE, METHODS[i], "minimize 0 1e-9 10 10");
        scripted_run(script, "create_atoms 1 single 1 2 3\nminimize 0 0 10 10");
        assert_formula(script, "x[1]", 1, 0);
        scripted_close(script);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        in_both_precisions(every_method_finds_the_icosahedron),
        in_both_precisions(a_shaken_crystal_falls_back),
        in_both_precisions(random_atoms_are_pulled_apart),
        in_both_precisions(fixes_take_part),
        in_both_precisions(limits_are_kept),
        in_both_precisions(nothing_to_do_is_no_error),
    };
    return run_device_tests(argc, argv, tests);
}
