#include "md/pair/table_file.h"

#include "base/memory.h"

// The tridiagonal system for the second derivatives, by Thomas's algorithm.
Status spline_fit(Spline *spline, double first_slope, double last_slope) {
    const int last = spline->count - 1;
    const double *x = spline->x, *y = spline->y;
    double *upper = NULL;
    TRY(ALLOCATE(spline->curvature, (size_t)spline->count));
    TRY(ALLOCATE(upper, (size_t)spline->count));
    double *right = spline->curvature;
    for (int i = 0; i <= last; i++) {
        const double before = i > 0 ? x[i] - x[i - 1] : 0, after = i < last ? x[i + 1] - x[i] : 0;
        const double slope_before = i > 0 ? (y[i] - y[i - 1]) / before : first_slope;
        const double slope_after = i < last ? (y[i + 1] - y[i]) / after : last_slope;
        const double diagonal = 2 * (before + after) - (i > 0 ? before * upper[i - 1] : 0);
        upper[i] = after / diagonal;
        right[i] = (6 * (slope_after - slope_before) - (i > 0 ? before * right[i - 1] : 0)) / diagonal;
    }
    for (int i = last - 1; i >= 0; i--) spline->curvature[i] -= upper[i] * spline->curvature[i + 1];
    free(upper);
    return MOTE_OK;
}

double spline_value(const Spline *spline, double x) {
    int lo = 0, hi = spline->count - 1;
    while (hi - lo > 1) *(spline->x[(lo + hi) / 2] > x ? &hi : &lo) = (lo + hi) / 2;
    const double width = spline->x[hi] - spline->x[lo], b = (x - spline->x[lo]) / width, a = 1 - b;
    const double bend = (a * a - 1) * a * spline->curvature[lo] + (b * b - 1) * b * spline->curvature[hi];
    return a * spline->y[lo] + b * spline->y[hi] + bend * width * width / 6;
}

typedef struct {
    const char *keyword;
    Origin origin;
    TableSection *section;
    double ends[2]; // of R or RSQ
} Reading;

static Status read_parameters(PotentialFile *file, Reading *reading) {
    enum { POINTS, R, RSQ, FPRIME };
    TableSection *section = reading->section;
    Words *words = &file->words;
    *section = (TableSection){0};
    TRY(potential_line(file, "a section's parameters"));
    while (words_left(words) > 0) {
        int parameter = 0;
        TRY(words_choice(words, "a parameter", "N R RSQ FPRIME", &parameter));
        if (parameter == POINTS) TRY(words_int(words, "N", 2, 1 << 24, &section->count));
        if (parameter == R || parameter == RSQ)
            section->spacing = parameter == R ? SPACED_IN_R : SPACED_IN_R_SQUARED;
        section->has_force_slopes |= parameter == FPRIME;
        for (int end = 0; end < 2 && parameter != POINTS; end++)
            TRY(parameter == FPRIME ? words_number(words, "a slope of the force", &section->force_slopes[end])
                                    : words_positive(words, "an end of the distances", &reading->ends[end]));
    }
    return section->count ? MOTE_OK : BAD_INPUT(words->origin, "potential file: the section gives no N");
}

static double spaced_distance(const Reading *reading, int i, double listed) {
    const double lo = reading->ends[0], hi = reading->ends[1], last = reading->section->count - 1;
    if (reading->section->spacing == SPACED_AS_LISTED) return listed;
    if (reading->section->spacing == SPACED_IN_R) return i == last ? hi : lo + (hi - lo) * i / last;
    return i == last ? hi : sqrt(lo * lo + (hi * hi - lo * lo) * i / last);
}

static Status read_rows(PotentialFile *file, const Reading *reading) {
    TableSection *section = reading->section;
    Words *words = &file->words;
    TRY(ALLOCATE(section->r, (size_t)section->count));
    TRY(ALLOCATE(section->energies, (size_t)section->count));
    TRY(ALLOCATE(section->forces, (size_t)section->count));
    bool has_warned = false;
    for (int i = 0; i < section->count; i++) {
        double index = 0, listed = 0;
        TRY(potential_line(file, "a row of the table"));
        TRY(words_number(words, "the row's number", &index));
        TRY(words_number(words, "the distance", &listed));
        TRY(words_number(words, "the energy", &section->energies[i]));
        TRY(words_number(words, "the force", &section->forces[i]));
        section->energies[i] *= file->energy_factor;
        section->forces[i] *= file->energy_factor;
        section->r[i] = spaced_distance(reading, i, listed);
        if (!(section->r[i] > (i > 0 ? section->r[i - 1] : 0)))
            return BAD_INPUT(words->origin, "potential file: the distances must be above 0 and rise");
        if (has_warned || fabs(section->r[i] - listed) < 1e-4 * section->r[i]) continue;
        message_warn(words->origin, "the distance %g is taken as %g, as the section's R or RSQ says", listed,
                     section->r[i]);
        has_warned = true;
    }
    for (int end = 0; end < 2; end++) section->force_slopes[end] *= file->energy_factor;
    return MOTE_OK;
}

static Status read_section(PotentialFile *file, void *context) {
    Reading *reading = context;
    for (;;) {
        TRY(potential_try_line(file));
        if (file->words.count == 0)
            return BAD_INPUT(reading->origin, "the table file %s has no section '%s'", file->path,
                             reading->keyword);
        if (words_accept(&file->words, reading->keyword)) break;
        int count = 0; // of another section, which may be of a kind that is not supported
        TRY(potential_line(file, "a section's parameters"));
        while (words_left(&file->words) > 0 && !words_accept(&file->words, "N")) file->words.taken++;
        TRY(words_int(&file->words, "the section's N", 0, INT32_MAX, &count));
        for (int i = 0; i < count; i++) TRY(potential_line(file, "a row of the table"));
    }
    TRY(read_parameters(file, reading));
    return read_rows(file, reading);
}

Status table_section_read(const Md *md, const char *file_name, const char *keyword, Origin origin,
                          TableSection *section) {
    TRY(potential_file_read(md, file_name, origin, read_section,
                            &(Reading){keyword, origin, section, {0, 0}}));
    const int last = section->count - 1;
    const double *r = section->r, *f = section->forces;
    if (!section->has_force_slopes) {
        section->force_slopes[0] = (f[1] - f[0]) / (r[1] - r[0]);
        section->force_slopes[1] = (f[last] - f[last - 1]) / (r[last] - r[last - 1]);
    }
    section->energy = (Spline){section->count, r, section->energies, NULL};
    section->force = (Spline){section->count, r, f, NULL};
    TRY(spline_fit(&section->energy, -f[0], -f[last]));
    return spline_fit(&section->force, section->force_slopes[0], section->force_slopes[1]);
}

void table_section_release(TableSection *section) {
    free(section->r);
    free(section->energies);
    free(section->forces);
    free(section->energy.curvature);
    free(section->force.curvature);
    *section = (TableSection){0};
}
