#include "device/bit_places.h"

BitPlaces bit_places[256];

__attribute__((constructor)) static void find_bit_places(void) {
    for (int byte = 0; byte < 256; byte++)
        for (int bits = byte, count = 0; bits; bits &= bits - 1)
            bit_places[byte][count++] = (uint16_t)__builtin_ctz(bits);
}
