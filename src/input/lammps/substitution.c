#include "base/memory.h"
#include "base/number_format.h"
#include "input/lammps/expression.h"
#include "input/lammps/statement.h"

#include <string.h>

// `inside` is what stands within $( ), and may end in :FORMAT.
static Status immediate_text(Script *script, char *inside, Origin origin, char **text) {
    char *colon = strstr(inside, ":%");
    if (colon) {
        *colon = '\0';
        TRY(number_format_check(colon + 1, REAL_CONVERSIONS, origin));
    }
    double number = 0;
    TRY(script_evaluate(script, inside, origin, &number));
    return text_format(text, colon ? colon + 1 : "%.20g", number);
}

// The last character of the reference that starts with this $, or NULL.
static char *reference_end(char *dollar) {
    if (dollar[1] == '{') return strchr(dollar, '}');
    if (dollar[1] != '(') return name_length(dollar + 1) > 0 ? dollar + 1 : NULL;
    int depth = 0;
    for (char *at = dollar + 1; *at; at++)
        if ((depth += (*at == '(') - (*at == ')')) == 0) return at;
    return NULL;
}

// Moves `at` from the $ to the end of the value, which is not searched again.
static Status replace_reference(Script *script, char **text, size_t *at, Origin origin) {
    char *dollar = *text + *at, *end = reference_end(dollar), *value = NULL, *replaced = NULL;
    if (!end) return BAD_INPUT(origin, "expected $x, ${name} or $(formula), not '%.40s'", dollar);
    char kind = dollar[1], letter[] = {kind, '\0'};
    *dollar = *end = '\0';
    TRY(kind == '(' ? immediate_text(script, dollar + 2, origin, &value)
                    : variable_text(script, kind == '{' ? dollar + 2 : letter, origin, &value));
    Status status = text_format(&replaced, "%s%s%s", *text, value, end + 1);
    *at += strlen(value);
    free(value);
    free(*text);
    *text = replaced;
    return status;
}

static Status replace_references(Script *script, char **text, Origin origin) {
    for (size_t at = 0; (*text)[at];) {
        if ((*text)[at] != '$')
            at += (size_t)max_int((int64_t)statement_quoted_length(*text + at), 1);
        else
            TRY(replace_reference(script, text, &at, origin));
    }
    return MOTE_OK;
}

Status script_substitute(Script *script, const char *text, Origin origin, char **result) {
    TRY(text_copy(result, text));
    Status status = replace_references(script, result, origin);
    if (status != MOTE_OK) {
        free(*result);
        *result = NULL;
    }
    return status;
}
