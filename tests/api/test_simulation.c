// The order of the public calls. tests/cli runs the rest of them through the command line.
#include "support/harness.h"

static void calls_out_of_order_are_refused(void **state) {
    (void)state;
    MoteSimulation *simulation = NULL;
    assert_ok(mote_create(&simulation));
    assert_error(mote_run(simulation), MOTE_BAD_INPUT, "after it has been opened");
    assert_error(mote_set_precision(simulation, (MotePrecision)7), MOTE_BAD_INPUT, "not a precision");
    assert_ok(mote_set_instruction_set(simulation, "avx2"));
    assert_ok(mote_set_instruction_set(simulation, "portable"));
    const char *const arguments[] = {"max_step=1"};
    assert_error(mote_open(simulation, "no/such/file", 1, arguments), MOTE_BAD_INPUT, "cannot open");
    assert_string_equal(mote_last_error(), "cannot open no/such/file: No such file or directory");
    assert_error(mote_check(simulation), MOTE_BAD_INPUT, "after it has been opened");
    assert_error(mote_set_threads(simulation, 2), MOTE_BAD_INPUT, "already been opened");
    mote_destroy(simulation);
    mote_destroy(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(calls_out_of_order_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
