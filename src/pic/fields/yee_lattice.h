// Where the fields lie in a cell (Yee 1966): E and j on its edges, B on its faces.
#pragma once

#include "base/portable.h"

// Components 0 to 5 are Ex, Ey, Ez, Bx, By and Bz.
INLINE bool yee_is_staggered(int component, int axis) {
    return (component % 3 == axis) == (component < 3);
}
