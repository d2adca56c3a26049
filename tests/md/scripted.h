// Systems that a test builds and questions in the script language.
#pragma once

#include "input/lammps/script.h"
#include "support/harness.h"

// 108 Lennard-Jones atoms in a periodic box, and 250 atoms of two masses that feel no force.
extern const char *const SCRIPTED_LIQUID, *const SCRIPTED_GAS;

// On the test's device. `threads` may be 0.
Script *scripted_open(MotePrecision precision, int threads, const char *text);
void scripted_close(Script *script);
// The text must run without an error.
void scripted_run(Script *script, const char *text);
double scripted_value(Script *script, const char *formula);

// A test whose state is its precision, and a pair of them.
MotePrecision scripted_precision(void **state);
extern MotePrecision scripted_precisions[2];
// clang-format off
#define in_both_precisions(test)                                                  \
    {#test " (single)", test, NULL, NULL, &scripted_precisions[0]},               \
    {#test " (double)", test, NULL, NULL, &scripted_precisions[1]}
// clang-format on

// What rounding may leave in a number of order 1 after some hundred steps.
static inline double scripted_rounding(const Script *script) {
    return script->device->precision == MOTE_SINGLE ? 2e-5 : 1e-12;
}

#define assert_formula(script, formula, expected, tolerance) \
    assert_close(scripted_value(script, formula), expected, tolerance)
