// The communicator, for the files of domain/ and output/ that call MPI. It is valid if there are several
// ranks. MPI's own errors abort the job.
#pragma once

#include <mpi.h>

MPI_Comm ranks_world(void);
