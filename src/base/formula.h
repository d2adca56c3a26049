// Users' formulas as bytecode for a stack machine, which runs on the host and on the device.
#pragma once

#include "base/portable.h"

typedef enum { FORMULA_NUMBER, FORMULA_VARIABLE } FormulaOperation;

typedef struct {
    FormulaOperation operation;
    int index;
    double number;
} FormulaStep;

// A formula with no steps is 0. For a kernel, `steps` points to a copy on the device (device/upload.h).
typedef struct {
    FormulaStep *steps;
    int length;
} Formula;

OUT_OF_LINE double formula_evaluate(Formula formula, const double *variables) {
    if (formula.length == 0) return 0;
    return formula.steps[0].operation == FORMULA_NUMBER ? formula.steps[0].number
                                                        : variables[formula.steps[0].index];
}

// Whether it reads no variable, so that formula_evaluate(formula, NULL) is its value everywhere.
INLINE bool formula_is_constant(Formula formula) {
    return formula.length == 0 || (formula.length == 1 && formula.steps[0].operation == FORMULA_NUMBER);
}
