// Scripts for the C tests, whose messages are kept for a look.
#pragma once

#include "md/scripted.h"

// A 3x3x3 simple cubic lattice of spacing 1 in a periodic box, with the two types' masses 1 and 4.
#define CUBE \
    "lattice sc 1\nregion box block 0 3 0 3 0 3\ncreate_box 2 box\ncreate_atoms 1 box\nmass 1 1\nmass 2 4\n"

// cmocka's set-up and tear-down: the state is a new script in double precision.
int script_test_start(void **state);
int script_test_finish(void **state);
#define script_test(function) cmocka_unit_test_setup_teardown(function, script_test_start, script_test_finish)

// The messages since the last call, one a line.
const char *script_test_messages(void);

#define assert_value(script, formula, expected) assert_close(scripted_value(script, formula), expected, 1e-12)
#define assert_refused(script, text, part) assert_error(script_run_text(script, text), MOTE_BAD_INPUT, part)
