// What thermo's table and its keywords share.
#pragma once

#include "md/output/interval.h"
#include "md/output/layout.h"
#include "md/run.h"

typedef enum { NORM_BY_UNITS, NORM_ON, NORM_OFF } Norm;

// What thermo_style starts afresh.
typedef struct {
    Layout layout;
    bool is_custom, is_multi, is_modified;
    Norm norm;
    char *temperature, *pressure; // the computes' IDs; NULL: thermo's own
} ThermoStyle;

// The last line that was printed, for the keywords that give a rate.
typedef struct {
    int64_t step;
    double time, seconds;
} ThermoMark;

struct Thermo {
    Output output;
    Md *md;
    Interval interval;
    ThermoStyle style;
    bool has_printed; // in this run
    double began;     // on clock_seconds, at the run's first line
    ThermoMark mark;
};

// Gives the keyword's title and kind, or refuses it.
Status thermo_describe(const char *name, Origin origin, Column *column);
// What an extensive value is divided by.
double thermo_divisor(const Thermo *thermo);
// The seconds since the run's first line; 0 between runs.
double thermo_seconds(const Thermo *thermo);
