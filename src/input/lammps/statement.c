#include "input/lammps/statement.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>

static const char triple_quote[] = "\"\"\"";

// What word processors and PDF files put in place of ASCII.
static const struct {
    const char *typographic;
    char plain;
} look_alikes[] = {
    {"\u00A0", ' '},  {"\u2002", ' '},  {"\u2003", ' '}, {"\u2009", ' '}, {"\u200A", ' '}, {"\u200B", ' '},
    {"\u202F", ' '},  {"\u2060", ' '},  {"\u3000", ' '}, {"\uFEFF", ' '}, {"\u2010", '-'}, {"\u2011", '-'},
    {"\u2013", '-'},  {"\u2212", '-'},  {"\u02D7", '-'}, {"\u02D6", '+'}, {"\u2217", '*'}, {"\u02C6", '^'},
    {"\u2018", '\''}, {"\u2019", '\''}, {"\u201C", '"'}, {"\u201D", '"'},
};

bool statement_retype(char *line) {
    bool changed = false, in_comment = false;
    char *to = line;
    for (const char *from = line; *from; to++) {
        size_t length = 1;
        char plain = *from;
        for (int i = 0; i < COUNT_OF(look_alikes) && !isascii(plain); i++)
            if (strncmp(from, look_alikes[i].typographic, strlen(look_alikes[i].typographic)) == 0) {
                length = strlen(look_alikes[i].typographic);
                plain = look_alikes[i].plain;
            }
        in_comment = in_comment || plain == '#';
        changed = changed || (length > 1 && !in_comment);
        *to = plain;
        from += length;
    }
    *to = '\0';
    return changed;
}

static bool within_triple_quotes(const char *text) {
    bool within = false;
    for (; (text = strstr(text, triple_quote)); text += 3) within = !within;
    return within;
}

static Status join_lines(LineReader *reader, char **text, Origin *origin, bool *retyped) {
    for (size_t length = 0;;) {
        char *line = NULL;
        TRY(lines_next(reader, &line));
        if (!line && *text && within_triple_quotes(*text))
            return BAD_INPUT(*origin, "the triple quotes that open here are never closed");
        if (!line) return MOTE_OK;
        if (!*text) *origin = reader->origin;
        *retyped |= statement_retype(line);
        TRY(RESIZE(*text, length + strlen(line) + 2));
        char *end = stpcpy(*text + length, line), *last = end;
        while (last > *text + length && isspace((unsigned char)last[-1])) last--;
        if (last > *text + length && last[-1] == '&')
            end = last - 1;
        else if (within_triple_quotes(*text))
            *end++ = '\n';
        else
            return MOTE_OK;
        *end = '\0';
        length = (size_t)(end - *text);
    }
}

Status statement_read(LineReader *reader, char **text, Origin *origin, bool *retyped) {
    *text = NULL;
    *retyped = false;
    Status status = join_lines(reader, text, origin, retyped);
    if (status != MOTE_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}

static size_t quote_width(const char *text) {
    return strncmp(text, triple_quote, 3) == 0 ? 3 : *text == '"' || *text == '\'';
}

size_t statement_quoted_length(const char *text) {
    size_t width = quote_width(text);
    const char *close = width == 0   ? NULL
                        : width == 3 ? strstr(text + 3, triple_quote)
                                     : strchr(text + 1, *text);
    return close ? (size_t)(close - text) + width : 0;
}

void statement_drop_comment(char *text) {
    while (*text && *text != '#') text += max_int((int64_t)statement_quoted_length(text), 1);
    *text = '\0';
}

Status word_list_split(WordList *words, const char *text, Origin origin) {
    static const char blanks[] = " \t\n\v\f\r";
    *words = (WordList){0};
    TRY(text_copy(&words->storage, text));
    TRY(ALLOCATE(words->word, strlen(text) / 2 + 1));
    for (char *at = words->storage; *(at += strspn(at, blanks));) {
        size_t width = quote_width(at), length = width ? statement_quoted_length(at) : strcspn(at, blanks);
        if (length == 0) return BAD_INPUT(origin, "a quote is not closed: %s", at);
        char *end = at + length;
        if (*end && !strchr(blanks, *end))
            return BAD_INPUT(origin, "a space must follow the closing quote: %s", at);
        words->word[words->count++] = at + width;
        at = end + (*end != '\0');
        *(end - width) = '\0';
    }
    return MOTE_OK;
}

void word_list_release(WordList *words) {
    free(words->word);
    free(words->storage);
    *words = (WordList){0};
}
