// A small valid deck in 2D, with the species `e` and the diagnostic `d`. A test adds its own lines, which are
// counted from 1.
#pragma once

#include "input/warpx/deck.h"
#include "support/harness.h"

Status sample_read(const char *more);
// Asserts that it can be read. The deck lasts until the next one is read.
const Deck *sample_deck(const char *more);
// Of the last deck, one on each line.
const char *sample_warnings(void);
// A teardown for cmocka.
int sample_release(void **state);
