// How the columns of thermo or a dump are headed and printed: the keywords `colname` and `format`.
#pragma once

#include "md/reference.h"

#include <stdio.h>

typedef enum { COLUMN_REAL, COLUMN_INTEGER, COLUMN_TEXT } ColumnKind;

// A checked printf format. That of an integer takes a long.
typedef struct {
    char text[64]; // "" where none is set
    bool takes_integer;
} Format;

// An integer may also have a real number's conversion.
Status format_parse(Format *format, const char *text, ColumnKind kind, Origin origin);
void format_print(const Format *format, FILE *stream, double value);

typedef struct {
    ColumnKind kind;
    const char *title;   // borrowed
    char *given_title;   // colname's, or NULL
    Format own, in_line; // from `format M` and `format line`
} Column;

// A zeroed Layout is a valid empty one.
typedef struct {
    References values;
    Column *columns; // one for each value
    Format of_kind[2];
} Layout;

// To be called once `values` are there. The columns are real numbers, headed by their values' text.
Status layout_make_columns(Layout *layout);
void layout_release(Layout *layout);

// These take the words after the keyword.
Status layout_set_format(Layout *layout, Words *words);
Status layout_set_title(Layout *layout, Words *words);

// For `format line` where the text between the conversions stays as it is, in place of one space.
Status layout_set_whole_line(Layout *layout, const char *line, Origin origin);

const char *layout_title(const Layout *layout, int column);
// The user's format for the column, or else `standard[kind]`. A column beyond the last is a real number.
const Format *layout_format(const Layout *layout, int column, const Format *standard);
