#include "base/formula_builder.h"

#include "base/memory.h"

static Status append_step(FormulaBuilder *builder, FormulaStep step) {
    Formula *formula = &builder->formula;
    int depth = builder->depth + 1 - formula_operand_count(step.operation);
    if (depth < 1) return BAD_INPUT(builder->origin, "an operation in the formula lacks an operand");
    if (depth > FORMULA_STACK_SIZE)
        return BAD_INPUT(builder->origin, "the formula is nested too deeply: it holds over %d values at once",
                         FORMULA_STACK_SIZE);
    TRY(RESIZE(formula->steps, (size_t)formula->length + 1));
    formula->steps[formula->length++] = step;
    builder->depth = depth;
    return MOTE_OK;
}

Status formula_push_number(FormulaBuilder *builder, double number) {
    return append_step(builder, (FormulaStep){.operation = FORMULA_NUMBER, .number = number});
}

Status formula_push_variable(FormulaBuilder *builder, int index) {
    return append_step(builder, (FormulaStep){.operation = FORMULA_VARIABLE, .index = index});
}

Status formula_push_local(FormulaBuilder *builder, int slot) {
    return append_step(builder, (FormulaStep){.operation = FORMULA_LOCAL, .index = slot});
}

Status formula_push_operation(FormulaBuilder *builder, FormulaOperation operation) {
    TRY(append_step(builder, (FormulaStep){.operation = operation}));
    Formula *formula = &builder->formula;
    int operands = formula_operand_count(operation);
    Formula tail = {formula->steps + formula->length - operands - 1, operands + 1};
    for (int i = 0; i < operands; i++)
        if (tail.steps[i].operation != FORMULA_NUMBER) return MOTE_OK;
    tail.steps[0].number = formula_evaluate(tail, NULL);
    formula->length -= operands;
    return MOTE_OK;
}

bool formula_pop_number(FormulaBuilder *builder, double *number) {
    Formula *formula = &builder->formula;
    if (formula->length == 0 || formula->steps[formula->length - 1].operation != FORMULA_NUMBER) return false;
    *number = formula->steps[--formula->length].number;
    builder->depth--;
    return true;
}

Status formula_from_number(Formula *formula, double number) {
    FormulaBuilder builder = {0};
    Status status = formula_push_number(&builder, number);
    *formula = builder.formula;
    return status;
}

void formula_release(Formula *formula) {
    free(formula->steps);
    *formula = (Formula){0};
}
