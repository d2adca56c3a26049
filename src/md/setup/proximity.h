// Finds the points near a place, on the host, while points are still being added.
#pragma once

#include "base/status.h"
#include "md/space.h"

// A zeroed Proximity may be released.
typedef struct {
    Space space;
    double distance;
    int cells[3];
    int64_t *latest, *earlier; // each cell's chain of points, counted from 1
    double (*points)[3];
    int64_t count;
} Proximity;

Status proximity_create(Proximity *proximity, const Space *space, double distance, int64_t capacity);
void proximity_release(Proximity *proximity);
// Points are numbered from 0 in the order of their adding.
void proximity_add(Proximity *proximity, const double position[3]);

// `wraps`: the point is near across a periodic face.
typedef bool PointTest(void *context, int64_t point, bool wraps);
// Whether a point whose nearest image is within the distance passes the test. A NULL test passes all.
bool proximity_finds(const Proximity *proximity, const double position[3], PointTest *test, void *context);
