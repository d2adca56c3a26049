#include "input/warpx/symbols.h"

#include "base/constants.h"
#include "base/suggest.h"
#include "input/warpx/expression.h"

#include <string.h>

static const struct {
    const char *name;
    FormulaOperation operation;
} functions[] = {
    {"sqrt", FORMULA_SQRT},
    {"exp", FORMULA_EXP},
    {"log", FORMULA_LOG},
    {"log10", FORMULA_LOG10},
    {"sin", FORMULA_SIN},
    {"cos", FORMULA_COS},
    {"tan", FORMULA_TAN},
    {"asin", FORMULA_ASIN},
    {"acos", FORMULA_ACOS},
    {"atan", FORMULA_ATAN},
    {"atan2", FORMULA_ATAN2},
    {"sinh", FORMULA_SINH},
    {"cosh", FORMULA_COSH},
    {"tanh", FORMULA_TANH},
    {"asinh", FORMULA_ASINH},
    {"acosh", FORMULA_ACOSH},
    {"atanh", FORMULA_ATANH},
    {"abs", FORMULA_ABS},
    {"fabs", FORMULA_ABS},
    {"floor", FORMULA_FLOOR},
    {"ceil", FORMULA_CEIL},
    {"erf", FORMULA_ERF},
    {"pow", FORMULA_POWER},
    {"fmod", FORMULA_FMOD},
    {"min", FORMULA_MIN},
    {"max", FORMULA_MAX},
    {"jn", FORMULA_BESSEL_J},
    {"yn", FORMULA_BESSEL_Y},
    {"if", FORMULA_SELECT},
    {"heaviside", FORMULA_HEAVISIDE},
    {"comp_ellint_1", FORMULA_ELLIPTIC_K},
    {"comp_ellint_2", FORMULA_ELLIPTIC_E},
};

static const struct {
    const char *name;
    double value;
} physical_constants[] = {
    {"pi", M_PI},
    {"clight", SPEED_OF_LIGHT},
    {"q_e", ELEMENTARY_CHARGE},
    {"m_e", ELECTRON_MASS},
    {"m_p", PROTON_MASS},
    {"m_u", ATOMIC_MASS_UNIT},
    {"epsilon0", VACUUM_PERMITTIVITY},
    {"mu0", VACUUM_PERMEABILITY},
    {"kb", BOLTZMANN_CONSTANT},
    {"hbar", PLANCK_CONSTANT / (2 * M_PI)},
};

Status symbol_function(const Entry *entry, const char *name, FormulaOperation *operation) {
    for (int i = 0; i < COUNT_OF(functions); i++) {
        *operation = functions[i].operation;
        if (strcmp(name, functions[i].name) == 0) return MOTE_OK;
    }
    Suggestion nearest = suggestion_for(name);
    for (int i = 0; i < COUNT_OF(functions); i++) suggestion_offer(&nearest, functions[i].name);
    return BAD_INPUT(entry->origin, "%s: unknown function %s%s", entry->key, name, nearest.hint);
}

static Status evaluate_once(Entries *entries, Entry *constant, double *value) {
    if (constant->number_state == NUMBER_PENDING)
        return BAD_INPUT(constant->origin, "%s is defined in terms of itself", constant->key);
    if (constant->number_state == NUMBER_UNKNOWN) {
        constant->number_state = NUMBER_PENDING;
        TRY(expression_value(entries, constant, constant->text, &constant->number));
        constant->number_state = NUMBER_KNOWN;
    }
    *value = constant->number;
    return MOTE_OK;
}

static Status refuse_undefined(const Entries *entries, const Entry *entry, const char *name) {
    if (strlen(name) == 1 && strchr("xyzt", name[0]))
        return BAD_INPUT(entry->origin, "%s cannot depend on %s, and there is no my_constants.%s", entry->key,
                         name, name);
    Suggestion nearest = suggestion_for(name);
    for (int i = 0; i < entries->count; i++) {
        const char *defined = key_after(entries->items[i].key, "my_constants");
        if (defined && &entries->items[i] != entry) suggestion_offer(&nearest, defined);
    }
    for (int i = 0; i < COUNT_OF(physical_constants); i++)
        suggestion_offer(&nearest, physical_constants[i].name);
    return BAD_INPUT(entry->origin, "%s: undefined constant %s%s", entry->key, name, nearest.hint);
}

Status symbol_constant(Entries *entries, const Entry *entry, const char *name, double *value) {
    Entry *constant = entries_find(entries, NULL, name);
    if (!constant || constant == entry || constant->number_state == NUMBER_PENDING) {
        Entry *own = entries_find(entries, "my_constants", name);
        if (own) constant = own;
    }
    if (constant) {
        constant->used = true;
        return evaluate_once(entries, constant, value);
    }
    for (int i = 0; i < COUNT_OF(physical_constants); i++) {
        *value = physical_constants[i].value;
        if (strcmp(name, physical_constants[i].name) == 0) return MOTE_OK;
    }
    return refuse_undefined(entries, entry, name);
}
