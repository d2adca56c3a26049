// Tests on several ranks start their own program again, under mpiexec.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// Whether this process is such a copy.
bool launched_by_test(void);
// Starts `program argument` on that many ranks, and gives its standard output.
FILE *launch_ranks(int ranks, const char *program, const char *argument);
// Waits for the ranks, and returns their exit status.
int launch_finish(FILE *output);
