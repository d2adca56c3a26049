#pragma once

#include "mote.h"

// Applies the `--name value` or `--name=value` at words[*next], and moves past it. `words` ends in NULL.
MoteStatus option_apply(MoteSimulation *simulation, char **words, int *next);
