#include "md/scripted.h"

typedef struct {
    const char *text, *cause;
} Refusal;

static void check(const Refusal *refusals, int count, Status status) {
    Script *script = scripted_open(MOTE_SINGLE, 0, "");
    for (int i = 0; i < count; i++) {
        scripted_run(script,
                     "clear\nboundary f p p\nregion box block 0 9 0 9 0 9\ncreate_box 1 box\nmass 1 1\n"
                     "create_atoms 1 single 1 1 1\ncreate_atoms 1 single 5 5 5\ngroup none empty\n"
                     "variable minus equal -1\nvariable each atom -x");
        assert_error(script_run_text(script, refusals[i].text), status, refusals[i].cause);
    }
    scripted_close(script);
}

static void thermostats(void **state) {
    (void)state;
    const Refusal refusals[] = {
        {"fix 1 all nvt", "'temp Tstart Tstop Tdamp' is missing"},
        {"fix 1 all nvt temp 0 1 1", "above 0"},
        {"fix 1 all nvt temp 1 1 0", "damping time must be above 0"},
        {"fix 1 all nvt temp 1 1 1 iso 1 1 1", "'iso'"},
        {"fix 1 all nvt temp 1 1 1 tchain 0", "tchain"},
        {"fix 1 all langevin 1 1 1", "seed is missing"},
        {"fix 1 all langevin 1 1 1 0", "seed"},
        {"fix 1 all langevin -1 1 1 1", "Tstart must be 0 or more"},
        {"fix 1 all langevin 1 1 1 1 gjf vhalf", "'gjf'"},
        {"fix 1 all langevin 1 1 1 1 scale 2 1", "type must be from 1 to 1"},
        {"fix 1 all langevin 1 1 1 1\ntimestep 0\nrun 0", "time step above 0"},
        {"fix 1 all temp/rescale 0 1 1 0 1", "interval"},
        {"fix 1 all temp/rescale 1 1 1 0 2", "fraction must be from 0 to 1"},
        {"fix 1 all temp/rescale 1 v_minus 1 0 1\nrun 1", "v_minus is negative"},
        {"fix 1 all temp/rescale 1 v_each 1 0 1\nrun 1", "one number is needed"},
        {"fix 1 all temp/berendsen 1 1 0.001\nrun 1", "shorter than the time step"},
        {"fix 1 all temp/berendsen 1 1 1\nfix_modify 1 temp nothing", "'nothing'"},
        {"fix 1 all temp/berendsen 1 1 1\nfix_modify 1 temp thermo_pe", "temperature"},
        {"fix 1 all temp/berendsen 1 1 1\nfix_modify 1 energy yes", "no energy"},
        {"fix 1 all temp/berendsen 1 1 1\nuncompute 1_temp\nrun 1", "'1_temp'"},
    };
    check(refusals, COUNT_OF(refusals), MOTE_BAD_INPUT);
}

static void forces_and_walls(void **state) {
    (void)state;
    const Refusal refusals[] = {
        {"fix 1 all nve/limit 0", "above 0"},
        {"fix 1 all enforce2d", "dimension 2"},
        {"fix 1 all momentum 1 rescale", "'linear' or 'angular'"},
        {"fix 1 all momentum 1 linear 1 1 2", "from 0 to 1"},
        {"fix 1 all setforce 0 0", "fz is missing"},
        {"fix 1 all setforce 0 0 0 region nowhere", "nowhere"},
        {"fix 1 all addforce NULL 0 0", "fx must be a number"},
        {"fix 1 all addforce 1 0 0 energy v_each", "only with a force from variables"},
        {"fix 1 all addforce v_each 0 0 energy v_minus\nrun 0", "atom-style"},
        {"fix 1 all aveforce v_each 0 0\nrun 0", "one number is needed"},
        {"fix 1 all indent 1", "needs a sphere"},
        {"fix 1 all indent 1 cone x 0 0 1 2 0 1", "'cone'"},
        {"fix 1 all indent 1 sphere 0 0 0 1 plane x 0 lo", "one shape"},
        {"fix 1 all indent 1 sphere 0 0 0 -1", "radius is negative"},
        {"fix 1 all wall/reflect", "needs a face"},
        {"fix 1 all wall/reflect ylo EDGE", "periodic along y"},
        {"fix 1 all wall/reflect xlo EDGE xlo 1", "xlo is given twice"},
        {"fix 1 all wall/lj93 xlo 0 1 1 0", "cutoff must be above 0"},
        {"fix 1 all wall/lj93 xlo 0 1 1 2 fld yes", "'fld'"},
        {"fix 1 all wall/lj93 xlo 0 v_minus 1 2\nrun 0", "must be 0 or more"},
        {"fix 1 all spring couple all 1 0 0 0 0", "to itself"},
        {"fix 1 all spring couple none 1 0 0 0 0\nrun 0", "none has no atoms"},
        {"fix 1 all recenter 0 0 0 shift nobody", "nobody"},
        {"fix 1 none recenter 0 0 0\nrun 0", "none has no atoms"},
    };
    check(refusals, COUNT_OF(refusals), MOTE_BAD_INPUT);
}

static void minimizers(void **state) {
    (void)state;
    const Refusal refusals[] = {
        {"min_style hftn", "'hftn'"},
        {"min_modify", "keyword is missing"},
        {"min_modify line forcezero", "'forcezero'"},
        {"min_modify abcfire yes", "'abcfire'"},
        {"min_modify alpha0 2", "from 0 to 1"},
        {"minimize -1 0 1 1", "0 or more"},
        {"minimize 0 0 1", "evaluations is missing"},
        {"fix 1 all setforce 1 0 0\nminimize 0 0 1 1", "use fix addforce"},
        {"fix 1 all addforce v_each 0 0\nminimize 0 0 1 1", "needs 'energy v_name'"},
    };
    check(refusals, COUNT_OF(refusals), MOTE_BAD_INPUT);
}

static void faults_name_the_atom_and_the_step(void **state) {
    (void)state;
    const Refusal refusals[] = {
        {"fix 1 all temp/rescale 3 1 1 0 1\nrun 9",
         "atom 1 is in a group at temperature 0, which cannot be rescaled (give it velocities) at step 3"},
        {"fix 1 all langevin v_each 1 1 1\nrun 9", "atom 1 has a negative target temperature at step 0"},
    };
    check(refusals, COUNT_OF(refusals), MOTE_FAILED);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thermostats),
        cmocka_unit_test(forces_and_walls),
        cmocka_unit_test(minimizers),
        cmocka_unit_test(faults_name_the_atom_and_the_step),
    };
    return run_device_tests(argc, argv, tests);
}
