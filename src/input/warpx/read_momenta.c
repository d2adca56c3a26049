#include "base/formula_builder.h"
#include "input/warpx/readers.h"

// In the keys, %c is the axis. A missing number is 0.
static Status read_numbers(Section section, const char *key, Formula formulas[3]) {
    for (int axis = 0; axis < 3; axis++) {
        double value = 0;
        TRY(section_number(section, key_with(key, "xyz"[axis]).text, OPTIONAL, &value));
        TRY(formula_from_number(&formulas[axis], value));
    }
    return MOTE_OK;
}

static Status read_functions(Section section, const char *key, Formula formulas[3]) {
    for (int axis = 0; axis < 3; axis++)
        TRY(section_formula(section, key_with(key, "xyz"[axis]).text, "xyz", &formulas[axis]));
    return MOTE_OK;
}

static Status read_is_parsed(Section section, const char *key, bool *is_parsed) {
    const char *type = "constant";
    TRY(section_word(section, key, OPTIONAL, &type));
    *is_parsed = word_is(type, "parser");
    return MOTE_OK;
}

static Status read_constant(Section section, SpeciesSetup *species) {
    return read_numbers(section, "u%c", species->momentum_mean);
}

static Status read_parsed(Section section, SpeciesSetup *species) {
    return read_functions(section, "momentum_function_u%c(x,y,z)", species->momentum_mean);
}

static Status read_uniform(Section section, SpeciesSetup *species) {
    for (int axis = 0; axis < 3; axis++) {
        double least = 0, most = 0;
        TRY(section_number(section, key_with("u%c_min", "xyz"[axis]).text, OPTIONAL, &least));
        TRY(section_number(section, key_with("u%c_max", "xyz"[axis]).text, OPTIONAL, &most));
        TRY(formula_from_number(&species->momentum_mean[axis], (most + least) / 2));
        TRY(formula_from_number(&species->momentum_spread[axis], fabs(most - least) / 2));
    }
    return MOTE_OK;
}

static Status read_gaussian(Section section, SpeciesSetup *species) {
    TRY(read_numbers(section, "u%c_m", species->momentum_mean));
    return read_numbers(section, "u%c_th", species->momentum_spread);
}

static Status read_parsed_gaussian(Section section, SpeciesSetup *species) {
    TRY(read_functions(section, "momentum_function_u%c_m(x,y,z)", species->momentum_mean));
    return read_functions(section, "momentum_function_u%c_th(x,y,z)", species->momentum_spread);
}

static Status read_maxwellian(Section section, SpeciesSetup *species) {
    bool is_parsed = false;
    TRY(read_is_parsed(section, "maxwellian_u_mean_distribution_type", &is_parsed));
    TRY(is_parsed ? read_functions(section, "u%c_mean_function(x,y,z)", species->momentum_mean)
                  : read_numbers(section, "u%c_mean", species->momentum_mean));
    TRY(read_is_parsed(section, "maxwellian_u_std_distribution_type", &is_parsed));
    return is_parsed ? read_functions(section, "u%c_std_function(x,y,z)", species->momentum_spread)
                     : read_numbers(section, "u%c_std", species->momentum_spread);
}

// Without a drift, each component is normal, with the variance theta = kT / mc^2.
static Status read_boltzmann(Section section, SpeciesSetup *species) {
    bool is_parsed = false;
    TRY(read_is_parsed(section, "theta_distribution_type", &is_parsed));
    const char *key = is_parsed ? "theta_function(x,y,z)" : "theta";
    for (Formula *spread = species->momentum_spread; spread < species->momentum_spread + 3; spread++) {
        TRY(section_formula(section, key, is_parsed ? "xyz" : "", spread));
        if (formula_is_constant(*spread) && formula_evaluate(*spread, NULL) < 0)
            return BAD_INPUT(section_origin(section, key), "%s.%s must not be negative", species->name, key);
        FormulaBuilder builder = {.formula = *spread, .depth = 1};
        Status status = formula_push_operation(&builder, FORMULA_SQRT);
        *spread = builder.formula;
        TRY(status);
    }
    return MOTE_OK;
}

static const struct {
    const char *name;
    MomentumSpread spread;
    Status (*read)(Section section, SpeciesSetup *species);
} distributions[] = {
    {"constant", SPREAD_NONE, read_constant},
    {"parse_momentum_function", SPREAD_NONE, read_parsed},
    {"uniform", SPREAD_UNIFORM, read_uniform},
    {"gaussian", SPREAD_NORMAL, read_gaussian},
    {"gaussian_parse_momentum_function", SPREAD_NORMAL, read_parsed_gaussian},
    {"maxwellian", SPREAD_NORMAL, read_maxwellian},
    {"maxwell_boltzmann", SPREAD_NORMAL, read_boltzmann},
};

Status read_momenta(Section section, SpeciesSetup *species) {
    const char *name = NULL;
    TRY(section_word(section, "momentum_distribution_type", REQUIRED, &name));
    species->momentum_origin = section.origin = section_origin(section, "momentum_distribution_type");
    for (int i = 0; i < COUNT_OF(distributions); i++) {
        if (!word_is(name, distributions[i].name)) continue;
        species->spread = distributions[i].spread;
        return distributions[i].read(section, species);
    }
    return MOTE_OK; // at rest
}
