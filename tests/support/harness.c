#include "support/harness.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SKIPPED = 77 };

static MoteDeviceKind device_kind = MOTE_DEVICE_CPU;

int run_tests_on_device(int argc, char **argv, const struct CMUnitTest *tests, size_t count) {
    if (argc < 2 || (strcmp(argv[1], "cpu") != 0 && strcmp(argv[1], "gpu") != 0)) {
        fprintf(stderr, "usage: %s cpu|gpu [PATTERN]\n", argv[0]);
        return 2;
    }
    device_kind = strcmp(argv[1], "gpu") == 0 ? MOTE_DEVICE_GPU : MOTE_DEVICE_CPU;
    if (device_kind == MOTE_DEVICE_GPU && device_gpu_count() == 0) {
        puts("skipped: there is no GPU");
        return SKIPPED;
    }
    if (argc > 2) cmocka_set_test_filter(argv[2]);
    return _cmocka_run_group_tests(argv[0], tests, count, NULL, NULL) != 0;
}

DeviceOptions test_device_options(MotePrecision precision) {
    return (DeviceOptions){.kind = device_kind, .precision = precision};
}

Device *test_device(MotePrecision precision) {
    Device *device = NULL;
    assert_ok(device_open(test_device_options(precision), &device));
    return device;
}

void check_ok(Status status, const char *file, int line) {
    if (status == MOTE_OK) return;
    print_error("unexpected error: %s\n", error_text());
    _fail(file, line);
}

void check_error(Status status, Status expected, const char *part, const char *file, int line) {
    if (status == expected && strstr(error_text(), part)) return;
    print_error("expected status %d with '%s', got %d with '%s'\n", expected, part, status,
                status == MOTE_OK ? "" : error_text());
    _fail(file, line);
}

void check_close(double value, double expected, double tolerance, const char *file, int line) {
    if (fabs(value - expected) <= tolerance) return;
    print_error("%.17g is not within %.3g of %.17g\n", value, tolerance, expected);
    _fail(file, line);
}
