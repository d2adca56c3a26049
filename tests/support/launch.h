// Tests on several ranks start their own program again, under mpiexec.
#pragma once

#include "support/harness.h"

#include <stdio.h>

// The whole of main, as run_device_tests is: runs `launcher` or, in the copies that it starts, `each_rank`.
int run_rank_test(int argc, char **argv, struct CMUnitTest launcher, struct CMUnitTest each_rank);
// Starts that many copies, and gives their standard output.
FILE *launch_ranks(int ranks);
// Waits for them, and returns their exit status.
int launch_finish(FILE *output);
