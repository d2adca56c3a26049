#include "md/compute/compute.h"

extern const ComputeStyle compute_ke, compute_pe, compute_pressure, compute_temp, compute_temp_partial,
    compute_temp_region;

const ComputeStyle *const compute_styles[] = {
    &compute_ke,          &compute_pe, &compute_pressure, &compute_temp, &compute_temp_partial,
    &compute_temp_region, NULL,
};
