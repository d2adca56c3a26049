#include "base/formula_builder.h"
#include "input/warpx/expression.h"
#include "support/harness.h"

#include <string.h>

static const double point[] = {0.5, -2, 3, 10};

// At `point`. `steps` is the length of the bytecode.
static Status evaluate(const char *constants, const char *text, double *value, int *steps) {
    LineReader lines;
    Entries entries = {0};
    Formula formula = {0};
    const Entry entry = {.key = "key", .origin = {"deck", 7}};
    assert_ok(lines_open_text(&lines, constants, "constants"));
    assert_ok(entries_read(&entries, &lines));
    Status status = expression_compile(&entries, &entry, text, "xyzt", &formula);
    if (status == MOTE_OK) *value = formula_evaluate(formula, point);
    *steps = formula.length;
    formula_release(&formula);
    entries_release(&entries);
    lines_close(&lines);
    return status;
}

static void expect_result(const char *constants, const char *text, double expected) {
    double value = NAN;
    int steps = 0;
    assert_ok(evaluate(constants, text, &value, &steps));
    if (!(fabs(value - expected) <= 1e-14 * fabs(expected)))
        fail_msg("%s is %.17g, not %.17g", text, value, expected);
}

static void expect_error(const char *constants, const char *text, const char *message) {
    double value = 0;
    int steps = 0;
    assert_error(evaluate(constants, text, &value, &steps), MOTE_BAD_INPUT, message);
}

static void operators_bind_as_in_warpx(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"x + y*z - t/4", -8},
        {"-z^2", -9},
        {"2^z^2", 512},
        {"2**y*4", 1},
        {"t/y/x", -10},
        {"t - z - x", 6.5},
        {"2*+z", 6},
        {"1.e1 + .5", 10.5},
        {"x < z < 2", 0},
        {"y < x <= 0.5 < z", 1},
        {"z > 2 == 1", 0},
        {"z != 3", 0},
        {"z >= 3", 1},
        {"x or 0 and 0", 1},
        {"x and y > 0", 0},
        {"(x < z)*2 < 3", 1},
        {"z // a comment\n + 1", 4},
        {"a = x*4; b = a + z; a = a*b; a - b;", 5},
        {"pi = 2; c = y; pi*c + pi", -2},
        {"if(x > 0, z, 1/0)", 3},
        {"if(x < 0, sqrt(y), t)", 10},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) expect_result("", cases[i].text, cases[i].value);
}

static void functions_have_their_values(void **state) {
    (void)state;
    const double x = point[0];
    const struct {
        const char *text;
        double value;
    } cases[] = {
        {"sqrt(x)", M_SQRT1_2},
        {"exp(x)", exp(x)},
        {"log(x)", -M_LN2},
        {"log10(t)", 1},
        {"sin(x)", sin(x)},
        {"cos(x)", cos(x)},
        {"tan(x)", tan(x)},
        {"asin(x)", M_PI / 6},
        {"acos(x)", M_PI / 3},
        {"atan(x)", atan(x)},
        {"atan2(2, y)", 0.75 * M_PI},
        {"sinh(x)", sinh(x)},
        {"cosh(x)", cosh(x)},
        {"tanh(x)", tanh(x)},
        {"asinh(x)", asinh(x)},
        {"acosh(z)", acosh(3)},
        {"atanh(x)", atanh(x)},
        {"abs(y)", 2},
        {"floor(-x)", -1},
        {"ceil(x)", 1},
        {"erf(x)", erf(x)},
        {"pow(y, z)", -8},
        {"fmod(-t, z)", -1},
        {"min(x, y)", -2},
        {"max(x, y)", 0.5},
        {"jn(2, z)", jn(2, 3)},
        {"yn(1, z)", yn(1, 3)},
        {"heaviside(y, x)", 0},
        {"heaviside(z, x)", 1},
        {"heaviside(0*z, x)", 0.5},
        {"comp_ellint_1(x)", 1.685750354812596},
        {"comp_ellint_2(x)", 1.4674622093394272},
        {"comp_ellint_2(2*x)", 1},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) expect_result("", cases[i].text, cases[i].value);
}

static void constants_come_in_any_order_and_fold(void **state) {
    (void)state;
    static const char constants[] =
        "my_constants.a = b * 2\nmy_constants.b = c + 1\nmy_constants.c = 4\nmy_constants.x = 9";
    expect_result(constants, "a + x", 10.5);
    expect_result("my_constants.pi = 3", "pi", 3);
    expect_result("max_step = max_step + 1\nmy_constants.max_step = 40", "max_step", 41);
    expect_result("", "mu0", 1.2566370612685e-06);
    double value = 0;
    int steps = 0;
    assert_ok(evaluate(constants, "k = sqrt(a*pi); k^2 / b * x", &value, &steps));
    assert_int_equal(steps, 3);
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"2 * clihgt", "deck:7: key: undefined constant clihgt; did you mean clight?"},
        {"Sqrt(x)", "unknown function Sqrt; did you mean sqrt?"},
        {"max(1, 2, 3)", "max takes 2 arguments, not 3"},
        {"(1 + x", "the formula ends where ')' should come"},
        {"1 +", "the formula ends"},
        {"", "the formula ends"},
        {"2 x", "expected an operator or the end at 'x'"},
        {"0,5", "decimals follow a point"},
        {"\xE2\x88\x92x", "not ASCII"},
        {"x && y", "write `and` and `or`"},
        {"a = 2", "';' and the result"},
        {"1/0", "is not a finite number"},
        {"sqrt(-1)", "is not a finite number"},
        {"(x < y) < z", "as a chain"},
        {"0 < (1 < x < 2) < 3", "in the middle of another"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) expect_error("", cases[i][0], cases[i][1]);
    expect_error("my_constants.a = b\nmy_constants.b = a", "a",
                 "constants:1: my_constants.a is defined in terms of itself");
    expect_error("\nmy_constants.a = 2*x", "a", "constants:2: my_constants.a cannot depend on x");
}

static void depth_is_bounded(void **state) {
    (void)state;
    static char text[100000];
    memset(text, '(', sizeof text - 1);
    expect_error("", text, "nested over 500 deep");
    for (int depth = FORMULA_STACK_SIZE; depth <= FORMULA_STACK_SIZE + 1; depth++) {
        char *end = text;
        for (int i = 1; i < depth; i++) end = stpcpy(end, "x+(");
        end = stpcpy(end, "x");
        for (int i = 1; i < depth; i++) end = stpcpy(end, ")");
        if (depth == FORMULA_STACK_SIZE)
            expect_result("", text, depth * point[0]);
        else
            expect_error("", text, "nested too deeply");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_bind_as_in_warpx),
        cmocka_unit_test(functions_have_their_values),
        cmocka_unit_test(constants_come_in_any_order_and_fold),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(depth_is_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
