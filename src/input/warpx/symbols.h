// What the names in a deck's formulas stand for.
#pragma once

#include "base/formula.h"
#include "input/warpx/entries.h"

// `entry` is the one whose formula holds the name.
Status symbol_function(const Entry *entry, const char *name, FormulaOperation *operation);
// As in WarpX, a name is another key, or else one of my_constants, or else a physical constant.
Status symbol_constant(Entries *entries, const Entry *entry, const char *name, double *value);
