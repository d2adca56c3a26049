// For each byte, the places of its set bits from the lowest up, and then zeros.
#pragma once

#include <stdint.h>

typedef uint16_t BitPlaces __attribute__((vector_size(8 * sizeof(uint16_t))));

extern BitPlaces bit_places[256];
