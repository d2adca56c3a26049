// Holds a deck's keys against the table, so that none is passed over in silence.
#pragma once

#include "input/warpx/entries.h"

// Before reading: refuses what Mote lacks, and then unknown keys.
Status audit_keys(Entries *entries, bool diagnostics_are_on);
// After reading: warns of the keys that had no effect.
void audit_unused_keys(const Entries *entries);
