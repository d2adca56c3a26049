#include "input/lammps/variables.h"

#include "base/memory.h"
#include "base/number_format.h"
#include "base/suggest.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

size_t name_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
    return length;
}

Variable *variables_find(const Variables *variables, const char *name) {
    Variable *variable = variables->first;
    while (variable && strcmp(variable->name, name) != 0) variable = variable->next;
    return variable;
}

Status variables_require(const Variables *variables, const char *name, Origin origin, Variable **variable) {
    *variable = variables_find(variables, name);
    if (*variable) return MOTE_OK;
    Suggestion nearest = suggestion_for(name);
    for (Variable *other = variables->first; other; other = other->next)
        suggestion_offer(&nearest, other->name);
    return BAD_INPUT(origin, "there is no variable '%s'%s", name, nearest.hint);
}

static void variable_destroy(Variable *variable) {
    for (int i = 0; i < variable->text_count; i++) free(variable->texts[i]);
    free(variable->texts);
    free(variable->name);
    free(variable);
}

void variables_remove(Variables *variables, const char *name) {
    Variable **link = &variables->first;
    while (*link && strcmp((*link)->name, name) != 0) link = &(*link)->next;
    Variable *variable = *link;
    if (!variable) return;
    *link = variable->next;
    variable_destroy(variable);
}

void variables_release(Variables *variables) {
    while (variables->first) variables_remove(variables, variables->first->name);
}

static Status read_loop(Variable *variable, Words *words) {
    variable->position = 1;
    TRY(words_integer(words, "the loop's count", 0, INT32_MAX, &variable->last));
    if (words_left(words) > 0 && strcmp(words_peek(words), "pad") != 0) {
        variable->position = variable->last;
        TRY(words_integer(words, "the loop's last value", variable->position, INT32_MAX, &variable->last));
    }
    if (variable->last < variable->position)
        return BAD_INPUT(words->origin, "a loop's count must be 1 or more");
    if (words_accept(words, "pad")) variable->width = snprintf(NULL, 0, "%" PRId64, variable->last);
    return words_end(words);
}

static Status read_texts(Variable *variable, Words *words) {
    int count = variable->style == VARIABLE_INDEX    ? (int)max_int(words_left(words), 1)
                : variable->style == VARIABLE_FORMAT ? 2
                                                     : 1;
    if (words_left(words) > count)
        return BAD_INPUT(words->origin, "variable %s: too many values; put text with spaces in quotes",
                         variable->name);
    TRY(ALLOCATE(variable->texts, (size_t)count));
    variable->text_count = count;
    variable->last = count - 1;
    for (int i = 0; i < count; i++) {
        const char *text = NULL;
        TRY(words_text(words, "the value", &text));
        TRY(text_copy(&variable->texts[i], text));
    }
    if (variable->style != VARIABLE_FORMAT) return MOTE_OK;
    return number_format_check(variable->texts[1], REAL_CONVERSIONS, words->origin);
}

static bool is_stepped(VariableStyle style) {
    return style == VARIABLE_INDEX || style == VARIABLE_LOOP;
}

Status variables_define(Variables *variables, Words *words) {
    const char *name = NULL;
    int style = 0;
    TRY(words_text(words, "the name", &name));
    if (!*name || name[name_length(name)] != '\0')
        return BAD_INPUT(words->origin,
                         "the variable name '%s' may have only letters, digits and underscores", name);
    TRY(words_choice(words, "a variable's style", VARIABLE_STYLES, &style));
    const Variable *old = variables_find(variables, name);
    if (style == VARIABLE_DELETE) {
        variables_remove(variables, name);
        return MOTE_OK;
    }
    if (old && is_stepped(style)) {
        words->taken = words->count;
        return MOTE_OK;
    }
    if (old && (int)old->style != style)
        return BAD_INPUT(words->origin, "variable %s already has another style%s: delete it first", name,
                         old->origin.line > 0 ? "" : " (-var makes an index variable)");

    Variable *variable = NULL;
    TRY(ALLOCATE(variable, 1));
    *variable = (Variable){.style = style, .origin = words->origin};
    Status status = text_copy(&variable->name, name);
    if (status == MOTE_OK)
        status = style == VARIABLE_LOOP ? read_loop(variable, words) : read_texts(variable, words);
    if (status != MOTE_OK) {
        variable_destroy(variable);
        return status;
    }
    variables_remove(variables, name);
    variable->next = variables->first;
    variables->first = variable;
    return MOTE_OK;
}

Status variables_advance(Variables *variables, Words *words, bool *ran_out) {
    do {
        const char *name = NULL;
        Variable *variable = NULL;
        TRY(words_text(words, "the variable", &name));
        TRY(variables_require(variables, name, words->origin, &variable));
        if (!is_stepped(variable->style))
            return BAD_INPUT(words->origin, "next: %s is not an index or loop variable", name);
        if (++variable->position <= variable->last) continue;
        variables_remove(variables, name);
        *ran_out = true;
    } while (words_left(words) > 0);
    return MOTE_OK;
}
