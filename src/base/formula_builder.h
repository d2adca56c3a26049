// Parsers make a Formula by giving its steps in postfix order. Operations on numbers are done at once.
#pragma once

#include "base/formula.h"
#include "base/status.h"

// Starts as `{.origin = ...}`. The caller takes `formula` at the end, and releases it also after an error.
typedef struct {
    Formula formula;
    int depth;     // how many values the steps so far leave on the stack; the top one is the result
    Origin origin; // for errors
} FormulaBuilder;

Status formula_push_number(FormulaBuilder *builder, double number);
Status formula_push_variable(FormulaBuilder *builder, int index);
// Copies a value that was left on the stack, at `depth - 1` of that time.
Status formula_push_local(FormulaBuilder *builder, int slot);
// Replaces the operands on top of the stack, the last one uppermost, by the result.
Status formula_push_operation(FormulaBuilder *builder, FormulaOperation operation);
// If the value on top is a plain number, takes it off the stack.
bool formula_pop_number(FormulaBuilder *builder, double *number);

Status formula_from_number(Formula *formula, double number);
void formula_release(Formula *formula);
