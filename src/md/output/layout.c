#include "md/output/layout.h"

#include "base/memory.h"
#include "base/number_format.h"

#include <string.h>

// The letter of the first conversion, or the end of the text.
static const char *conversion_letter(const char *text) {
    text += strcspn(text, "%");
    while (text[0] && text[1] == '%') text += 2 + strcspn(text + 2, "%");
    return *text ? text + 1 + strspn(text + 1, "-+ #.0123456789") : text;
}

Status format_parse(Format *format, const char *text, ColumnKind kind, Origin origin) {
    static const char *const letters[] = {REAL_CONVERSIONS, ("di" REAL_CONVERSIONS), "s"};
    TRY(number_format_check(text, letters[kind], origin));
    if (strlen(text) + 2 > sizeof format->text) return BAD_INPUT(origin, "the format '%s' is too long", text);
    const char *letter = conversion_letter(text);
    format->takes_integer = *letter == 'd' || *letter == 'i';
    snprintf(format->text, sizeof format->text, "%.*s%s%s", (int)(letter - text), text,
             format->takes_integer ? "l" : "", letter);
    return MOTE_OK;
}

void format_print(const Format *format, FILE *stream, double value) {
    if (format->takes_integer)
        fprintf(stream, format->text, (long)value);
    else
        fprintf(stream, format->text, value);
}

Status layout_make_columns(Layout *layout) {
    TRY(ALLOCATE(layout->columns, layout->values.count));
    for (int i = 0; i < layout->values.count; i++) layout->columns[i].title = layout->values.list[i].text;
    return MOTE_OK;
}

static void forget_titles(Layout *layout) {
    for (int i = 0; layout->columns && i < layout->values.count; i++) {
        free(layout->columns[i].given_title);
        layout->columns[i].given_title = NULL;
    }
}

void layout_release(Layout *layout) {
    forget_titles(layout);
    free(layout->columns);
    references_release(&layout->values);
    *layout = (Layout){0};
}

// By its number, which counts from the end if negative, by a range of numbers, or by its value's text.
static Status take_columns(const Layout *layout, Words *words, int *first, int *last) {
    const char *word = words_peek(words);
    int count = layout->values.count;
    int64_t number = 0;
    if (word && text_to_integer(word, &number) && number < 0 && number >= -count)
        number += count + 1;
    else
        number = 0;
    for (int i = count; word && i > 0; i--)
        if (strcmp(word, layout->values.list[i - 1].text) == 0) number = i;
    if (number == 0) return words_range(words, "the column", count, first, last);
    words->taken++;
    *first = *last = (int)number;
    return MOTE_OK;
}

static Status take_part(Column *column, const char **line, size_t length, Origin origin) {
    char part[2 * sizeof(Format)];
    if (!strchr(*line, '%')) return BAD_INPUT(origin, "the line's format has no part for %s", column->title);
    snprintf(part, sizeof part, "%.*s", (int)length, *line);
    *line += length;
    return format_parse(&column->in_line, part, column->kind, origin);
}

static Status set_line_format(Layout *layout, const char *line, Origin origin) {
    for (int i = 0; i < layout->values.count; i++) {
        line += strspn(line, " \t");
        TRY(take_part(&layout->columns[i], &line, strcspn(line, " \t"), origin));
    }
    if (line[strspn(line, " \t")]) message_warn(origin, "the line's format has more parts than columns");
    return MOTE_OK;
}

Status layout_set_whole_line(Layout *layout, const char *line, Origin origin) {
    for (int i = 0; i < layout->values.count; i++) {
        const char *letter = conversion_letter(line);
        size_t length = *letter && i + 1 < layout->values.count ? (size_t)(letter + 1 - line) : strlen(line);
        TRY(take_part(&layout->columns[i], &line, length, origin));
    }
    return MOTE_OK;
}

Status layout_set_format(Layout *layout, Words *words) {
    const char *text = NULL;
    if (words_accept(words, "none")) {
        memset(layout->of_kind, 0, sizeof layout->of_kind);
        for (int i = 0; i < layout->values.count; i++)
            layout->columns[i].own = layout->columns[i].in_line = (Format){0};
        return MOTE_OK;
    }
    if (words_accept(words, "line")) {
        TRY(words_text(words, "the format", &text));
        return set_line_format(layout, text, words->origin);
    }
    bool is_integer = words_accept(words, "int");
    if (is_integer || words_accept(words, "float")) {
        ColumnKind kind = is_integer ? COLUMN_INTEGER : COLUMN_REAL;
        TRY(words_text(words, "the format", &text));
        return format_parse(&layout->of_kind[kind], text, kind, words->origin);
    }
    int first = 0, last = 0;
    TRY(take_columns(layout, words, &first, &last));
    TRY(words_text(words, "the format", &text));
    for (int i = first - 1; i < last; i++)
        TRY(format_parse(&layout->columns[i].own, text, layout->columns[i].kind, words->origin));
    return MOTE_OK;
}

Status layout_set_title(Layout *layout, Words *words) {
    if (words_accept(words, "default")) {
        forget_titles(layout);
        return MOTE_OK;
    }
    int first = 0, last = 0;
    const char *title = NULL;
    TRY(take_columns(layout, words, &first, &last));
    TRY(words_text(words, "the column's name", &title));
    if (first != last || strchr(title, '\n'))
        return BAD_INPUT(words->origin, "%s: colname takes one column, and one line", words->command);
    Column *column = &layout->columns[first - 1];
    free(column->given_title);
    column->given_title = NULL;
    return *title && strcmp(title, "default") != 0 ? text_copy(&column->given_title, title) : MOTE_OK;
}

const char *layout_title(const Layout *layout, int column) {
    const Column *entry = &layout->columns[column];
    return entry->given_title ? entry->given_title : entry->title;
}

const Format *layout_format(const Layout *layout, int column, const Format *standard) {
    static const Column further = {.kind = COLUMN_REAL};
    const Column *entry = column < layout->values.count ? &layout->columns[column] : &further;
    if (entry->own.text[0]) return &entry->own;
    if (entry->kind != COLUMN_TEXT && layout->of_kind[entry->kind].text[0])
        return &layout->of_kind[entry->kind];
    return entry->in_line.text[0] ? &entry->in_line : &standard[entry->kind];
}
