// pair_style soft
#include "md/pair/analytic.h"

enum { HEIGHT, CUTOFF };

static void encode(const double *numbers, KernelUnits units, double shift, double *coefficients) {
    (void)shift; // it is 0 at the cutoff
    coefficients[1] = numbers[HEIGHT] / units.energy;
    coefficients[2] = M_PI * units.length / numbers[CUTOFF];
}

static double energy(const double *numbers, double r) {
    return numbers[HEIGHT] * (1 + cos(M_PI * r / numbers[CUTOFF]));
}

// A few times the largest force, as soft atoms crowd.
static double force_scale(const double *numbers, const Units *units) {
    (void)units;
    return 4 * M_PI * fabs(numbers[HEIGHT]) / numbers[CUTOFF];
}

static void mix(MixRule rule, const double *a, const double *b, double *mixed) {
    (void)rule;
    mixed[HEIGHT] = sqrt(a[HEIGHT] * b[HEIGHT]);
}

static const AnalyticForm form = {FORM_SOFT, 1, {"A"}, -1, encode, energy, force_scale, mix, NULL};
const PairStyle pair_soft_style = ANALYTIC_STYLE("soft", form);
