// A script's variables by name. expression.h gives their values.
#pragma once

#include "md/words.h"

#define VARIABLE_STYLES "index loop string getenv format equal atom delete"

typedef enum {
    VARIABLE_INDEX,
    VARIABLE_LOOP,
    VARIABLE_STRING,
    VARIABLE_GETENV,
    VARIABLE_FORMAT,
    VARIABLE_EQUAL,
    VARIABLE_ATOM,
    VARIABLE_DELETE,
} VariableStyle;

typedef struct Variable {
    struct Variable *next;
    char *name;
    VariableStyle style;
    Origin origin;
    // An index variable's values; a formula; a string; or a variable's name and a format.
    char **texts;
    int text_count;
    int64_t position, last; // of an index or loop variable
    int width;              // to which a loop variable is padded
    bool in_use;            // while its value is being found
} Variable;

// A zeroed Variables is a valid empty one.
typedef struct {
    Variable *first;
} Variables;

// The command `variable`. An index or loop variable that exists stays as it is.
Status variables_define(Variables *variables, Words *words);
// The command `next`. A variable that runs out of values is removed.
Status variables_advance(Variables *variables, Words *words, bool *ran_out);
void variables_remove(Variables *variables, const char *name);
void variables_release(Variables *variables);

// NULL if there is none.
Variable *variables_find(const Variables *variables, const char *name);
Status variables_require(const Variables *variables, const char *name, Origin origin, Variable **variable);

// The length of the letters, digits and underscores at the start.
size_t name_length(const char *text);
