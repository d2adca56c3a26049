#include "md/compute/compute.h"

const ComputeStyle *const compute_styles[] = {
    NULL,
};
