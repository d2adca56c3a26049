#include "support/launch.h"

#include "domain/ranks.h"

#include <stdlib.h>
#include <sys/wait.h>

static char **arguments;

static void say_nothing(void) {}

int run_rank_test(int argc, char **argv, struct CMUnitTest launcher, struct CMUnitTest each_rank) {
    arguments = argv;
    if (!getenv("MOTE_TEST_RANKS")) return run_tests_on_device(argc, argv, &launcher, 1);
    int failed = ranks_start() != MOTE_OK || run_tests_on_device(argc, argv, &each_rank, 1);
    ranks_finish(failed ? MOTE_FAILED : MOTE_OK, say_nothing);
    return failed;
}

FILE *launch_ranks(int ranks) {
    char command[8192];
    // MPI itself leaks. The tests count the device's memory instead.
    snprintf(
        command, sizeof command,
        "MOTE_TEST_RANKS=1 OMP_NUM_THREADS=1 ASAN_OPTIONS=detect_leaks=0 OMPI_ALLOW_RUN_AS_ROOT=1 "
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1 "
        "OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader "
        "OMPI_MCA_btl_vader_single_copy_mechanism=none mpiexec -n %d '%s' %s",
        ranks, arguments[0], arguments[1]);
    FILE *output = popen(command, "r");
    assert_non_null(output);
    return output;
}

int launch_finish(FILE *output) {
    while (fgetc(output) != EOF) continue;
    int status = pclose(output);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
