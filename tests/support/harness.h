// What all C tests share. A physics test ends in `return run_device_tests(argc, argv, tests);` and is started
// as `PROGRAM cpu|gpu [PATTERN]`, so that the same cases run on either device. PATTERN picks cases by name.
#pragma once

#include "device/device.h"

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// Returns 77, which CTest counts as skipped, if the device is not there.
int run_tests_on_device(int argc, char **argv, const struct CMUnitTest *tests, size_t count);
#define run_device_tests(argc, argv, tests) run_tests_on_device(argc, argv, tests, COUNT_OF(tests))

// The options for the device that the program was started for.
DeviceOptions test_device_options(MotePrecision precision);
Device *test_device(MotePrecision precision);

void check_ok(Status status, const char *file, int line);
void check_error(Status status, Status expected, const char *part, const char *file, int line);
void check_close(double value, double expected, double tolerance, const char *file, int line);

#define assert_ok(call) check_ok(call, __FILE__, __LINE__)
// The call gives that status, with an error whose text contains `part`.
#define assert_error(call, status, part) check_error(call, status, part, __FILE__, __LINE__)
// The tolerance is absolute. NaN never passes.
#define assert_close(value, expected, tolerance) check_close(value, expected, tolerance, __FILE__, __LINE__)
