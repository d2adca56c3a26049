// LAMMPS scripts as a kind of input, with lmp's command line.
#pragma once

#include "input/kind.h"

extern const InputKind lammps_kind;
