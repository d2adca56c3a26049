// pair_style morse
#include "md/pair/analytic.h"

enum { DEPTH, ALPHA, MINIMUM };

static void encode(const double *numbers, KernelUnits units, double shift, double *coefficients) {
    coefficients[1] = numbers[ALPHA] * units.length;
    coefficients[2] = numbers[MINIMUM] / units.length;
    coefficients[3] = numbers[DEPTH] / units.energy;
    coefficients[4] = shift;
}

static double energy(const double *numbers, double r) {
    const double decay = exp(numbers[ALPHA] * (numbers[MINIMUM] - r));
    return numbers[DEPTH] * decay * (decay - 2);
}

// At about eight well depths.
static double force_scale(const double *numbers, const Units *units) {
    (void)units;
    return 24 * fabs(numbers[DEPTH] * numbers[ALPHA]);
}

static const AnalyticForm form = {FORM_MORSE, 3,   {"D0", "alpha", "r0"}, -1, encode, energy, force_scale,
                                  NULL,       NULL};
const PairStyle pair_morse_style = ANALYTIC_STYLE("morse", form);
