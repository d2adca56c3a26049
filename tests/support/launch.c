#include "support/launch.h"

#include "support/harness.h"

#include <stdlib.h>
#include <sys/wait.h>

bool launched_by_test(void) {
    return getenv("MOTE_TEST_RANKS");
}

FILE *launch_ranks(int ranks, const char *program, const char *argument) {
    char command[8192];
    // MPI itself leaks. The tests count the device's memory instead.
    snprintf(
        command, sizeof command,
        "MOTE_TEST_RANKS=1 OMP_NUM_THREADS=1 ASAN_OPTIONS=detect_leaks=0 OMPI_ALLOW_RUN_AS_ROOT=1 "
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1 "
        "OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader "
        "OMPI_MCA_btl_vader_single_copy_mechanism=none mpiexec -n %d '%s' %s",
        ranks, program, argument);
    FILE *output = popen(command, "r"); // NOLINT(cert-env33-c)
    assert_non_null(output);
    return output;
}

int launch_finish(FILE *output) {
    int status = pclose(output);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
