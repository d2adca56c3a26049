#include "md/scripted.h"

const char *const SCRIPTED_LIQUID = "lattice fcc 0.8\n"
                                    "region box block 0 3 0 3 0 3\n"
                                    "create_box 1 box\n"
                                    "create_atoms 1 box\n"
                                    "mass 1 1\n"
                                    "pair_style lj/cut 2.0\n"
                                    "pair_coeff * * 1 1\n"
                                    "pair_modify shift yes\n"
                                    "velocity all create 2.0 4711\n"
                                    "thermo_modify norm no\n";

const char *const SCRIPTED_GAS = "lattice sc 1\n"
                                 "region box block 0 10 0 5 0 5\n"
                                 "region right block 4.5 INF INF INF INF INF\n"
                                 "create_box 2 box\n"
                                 "create_atoms 1 box\n"
                                 "set region right type 2\n"
                                 "group light type 1\n"
                                 "group heavy type 2\n"
                                 "mass 1 1\n"
                                 "mass 2 3\n"
                                 "thermo_modify norm no\n";

MotePrecision scripted_precisions[2] = {MOTE_SINGLE, MOTE_DOUBLE};

MotePrecision scripted_precision(void **state) {
    return *(const MotePrecision *)*state;
}

Script *scripted_open(MotePrecision precision, int threads, const char *text) {
    DeviceOptions options = test_device_options(precision);
    options.threads = threads;
    Device *device = NULL;
    Script *script = NULL;
    assert_ok(device_open(options, &device));
    assert_ok(script_create(device, &script));
    scripted_run(script, text);
    return script;
}

void scripted_close(Script *script) {
    Device *device = script->device;
    script_destroy(script);
    device_close(device);
}

void scripted_run(Script *script, const char *text) {
    assert_ok(script_run_text(script, text));
}

double scripted_value(Script *script, const char *formula) {
    double value = 0;
    assert_ok(script_evaluate(script, formula, origin_none(), &value));
    return value;
}
