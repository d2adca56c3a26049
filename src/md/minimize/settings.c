#include "md/minimize/minimize.h"

#include <limits.h>

MinimizeSettings minimize_defaults(MinimizeStyle style) {
    // FIRE's are those of Guenole et al., Comput. Mater. Sci. 175, 109584 (2020).
    const FireSettings fire = {.longest_step = 10,
                               .shortest_step = 0.02,
                               .step_growth = 1.1,
                               .step_shrink = 0.5,
                               .first_mixing = 0.25,
                               .mixing_shrink = 0.99,
                               .delay = 20,
                               .most_uphill = 2000,
                               .steps_back = true,
                               .delays_at_first = true};
    return (MinimizeSettings){.style = style, .largest_move = 0.1, .fire = fire};
}

static Status take_style(Words *words, int *style) {
    return words_choice(words, "the style", "cg sd fire", style);
}

Status minimize_check_style(const char *name, Origin origin) {
    char *list[] = {(char *)name};
    int style = 0;
    return take_style(&(Words){.origin = origin, .command = "min_style", .list = list, .count = 1}, &style);
}

Status md_set_minimize_style(Md *md, Words *words) {
    int style = 0;
    TRY(take_style(words, &style));
    md->minimize = minimize_defaults((MinimizeStyle)style);
    return MOTE_OK;
}

static Status take_fraction(Words *words, const char *what, double *fraction) {
    TRY(words_not_negative(words, what, fraction));
    if (*fraction <= 1) return MOTE_OK;
    return BAD_INPUT(words->origin, "min_modify: %s must be from 0 to 1, not %g", what, *fraction);
}

static Status take_fire_keyword(Words *words, FireSettings *fire) {
    if (words_accept(words, "tmax")) return words_positive(words, "tmax", &fire->longest_step);
    if (words_accept(words, "tmin")) return words_not_negative(words, "tmin", &fire->shortest_step);
    if (words_accept(words, "dtgrow")) return words_positive(words, "dtgrow", &fire->step_growth);
    if (words_accept(words, "dtshrink")) return take_fraction(words, "dtshrink", &fire->step_shrink);
    if (words_accept(words, "alpha0")) return take_fraction(words, "alpha0", &fire->first_mixing);
    if (words_accept(words, "alphashrink")) return take_fraction(words, "alphashrink", &fire->mixing_shrink);
    if (words_accept(words, "delaystep")) return words_int(words, "delaystep", 0, INT_MAX, &fire->delay);
    if (words_accept(words, "vdfmax")) return words_int(words, "vdfmax", 0, INT_MAX, &fire->most_uphill);
    if (words_accept(words, "halfstepback")) return words_yes_no(words, "halfstepback", &fire->steps_back);
    if (words_accept(words, "initialdelay"))
        return words_yes_no(words, "initialdelay", &fire->delays_at_first);
    return words_refuse(words, "dmax line norm integrator tmax tmin dtgrow dtshrink alpha0 alphashrink "
                               "delaystep vdfmax halfstepback initialdelay");
}

static Status take_keyword(Words *words, MinimizeSettings *settings) {
    int choice = 0;
    if (words_accept(words, "dmax")) return words_positive(words, "dmax", &settings->largest_move);
    if (words_accept(words, "line")) {
        TRY(words_choice(words, "the line search", "quadratic backtrack", &choice));
        settings->line = (LineSearch)choice;
    } else if (words_accept(words, "norm")) {
        TRY(words_choice(words, "the norm", "two max inf", &choice));
        settings->norm = (ForceNorm)choice;
    } else if (words_accept(words, "integrator")) {
        TRY(words_choice(words, "the integrator", "eulerimplicit verlet leapfrog eulerexplicit", &choice));
        settings->fire.integrator = (FireIntegrator)choice;
    } else {
        return take_fire_keyword(words, &settings->fire);
    }
    return MOTE_OK;
}

Status md_modify_minimize(Md *md, Words *words) {
    MinimizeSettings settings = md->minimize;
    do {
        TRY(take_keyword(words, &settings));
    } while (words_left(words) > 0);
    md->minimize = settings;
    return MOTE_OK;
}
