// Nothing but the input decides a bit of the result.
#include "pic/run.h"

#include <stdlib.h>

typedef struct {
    int threads;
    bool split_border, reads_on_the_way;
} Manner;

static Run *run_in_manner(MotePrecision precision, int dims, Manner manner) {
    static const int cells[3][3] = {{1, 1, 9000}, {70, 1, 50}, {27, 12, 26}};
    TestGrid grid = {
        dims, {cells[dims - 1][0], cells[dims - 1][1], cells[dims - 1][2]}, {0}, {true, false, false}};
    DeviceOptions options = test_device_options(precision);
    options.threads = manner.threads;
    Run *run = run_start(
        options, deck_text(grid, TWO_HOT_SPECIES "algo.particle_shape = 2\nwarpx.use_filter = 1\n", 3));
    pic_scheduler(run->pic)->split_border = manner.split_border;
    for (int step = 0; step < 6; step++) {
        run_steps(run, 1);
        if (!manner.reads_on_the_way || step != 2) continue;
        for (int quantity = 0; quantity <= QUANTITY_PARTICLES_PER_CELL; quantity++)
            free(run_field(run, quantity));
        free(run_particles(run, 0, true));
    }
    return run;
}

static void check_manner(Manner manner) {
    for (int dims = 1; dims <= 3; dims++) {
        MotePrecision precision = dims == 2 ? MOTE_DOUBLE : MOTE_SINGLE;
        Run *plain = run_in_manner(precision, dims, (Manner){.threads = 1}),
            *other = run_in_manner(precision, dims, manner);
        if (dims > 1)
            assert_true(pic_particle_count(plain->pic, 0) < 3 * plain->cell_count); // some were absorbed
        assert_same_bits(plain, other);
        run_end(plain);
        run_end(other);
    }
}

static void any_run_and_thread_count(void **state) {
    (void)state;
    check_manner((Manner){.threads = 2});
    check_manner((Manner){.threads = 5});
}

static void border_before_core(void **state) {
    (void)state;
    check_manner((Manner){.threads = 1, .split_border = true});
}

static void output_changes_nothing(void **state) {
    (void)state;
    check_manner((Manner){.threads = 1, .reads_on_the_way = true});
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_run_and_thread_count),
        cmocka_unit_test(border_before_core),
        cmocka_unit_test(output_changes_nothing),
    };
    return run_device_tests(argc, argv, tests);
}
