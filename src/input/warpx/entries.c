#include "input/warpx/entries.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

enum { MAX_INCLUDE_DEPTH = 32 };

static const char blanks[] = " \t\f\v";

typedef struct {
    Entries *entries;
    LineReader *lines;
    int depth;      // of includes; -1 on the command line
    const char *at; // in the current line; NULL at the end of the input
    char *word;     // the one being read
    Entry entry;    // likewise
} Scanner;

static Status scan_input(Entries *entries, LineReader *lines, int depth);

const char *key_after(const char *key, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(key, prefix, length) == 0 && key[length] == '.' ? key + length + 1 : NULL;
}

Entry *entries_find(const Entries *entries, const char *prefix, const char *name) {
    for (int i = 0; i < entries->count; i++) {
        const char *rest = prefix ? key_after(entries->items[i].key, prefix) : entries->items[i].key;
        if (rest && strcmp(rest, name) == 0) return &entries->items[i];
    }
    return NULL;
}

static void entry_release(Entry *entry) {
    for (int i = 0; i < entry->value_count; i++) free(entry->values[i]);
    free(entry->values);
    free(entry->text);
    free(entry->key);
    *entry = (Entry){0};
}

void entries_release(Entries *entries) {
    for (int i = 0; i < entries->count; i++) entry_release(&entries->items[i]);
    for (int i = 0; i < entries->included_count; i++) free(entries->included_paths[i]);
    free(entries->included_paths);
    free(entries->items);
    *entries = (Entries){0};
}

static Status append_text(char **text, const char *more, size_t more_length) {
    size_t length = *text ? strlen(*text) : 0;
    TRY(RESIZE(*text, length + more_length + 1));
    memcpy(*text + length, more, more_length);
    (*text)[length + more_length] = '\0';
    return MOTE_OK;
}

static Status join_words(char **text, int count, char *const *words) {
    size_t size = 1;
    for (int i = 0; i < count; i++) size += strlen(words[i]) + 1;
    TRY(ALLOCATE(*text, size));
    char *end = *text;
    for (int i = 0; i < count; i++) end = stpcpy(stpcpy(end, i > 0 ? " " : ""), words[i]);
    return MOTE_OK;
}

// The equals signs of comparisons belong to their word.
static bool is_assignment_sign(const char *at, const char *word) {
    return *at == '=' && at[1] != '=' && (at == word || !strchr("=<>!", at[-1]));
}

static bool is_continuation(const char *at) {
    return *at == '\\' && strchr("#", at[1 + strspn(at + 1, blanks)]);
}

// Blanks do not end a word inside parentheses.
static size_t word_length(const char *word) {
    const char *at = word;
    for (int open = 0; *at && *at != '#' && *at != '"' && !is_continuation(at); at++) {
        if (open <= 0 && (strchr(blanks, *at) || is_assignment_sign(at, word))) break;
        open += (*at == '(') - (*at == ')');
    }
    return (size_t)(at - word);
}

bool line_is_assignment(const char *line) {
    const char *end = line + word_length(line);
    end += strspn(end, blanks);
    return end > line && is_assignment_sign(end, end);
}

static Origin scanner_origin(const Scanner *scanner) {
    return (Origin){scanner->lines->origin.file, scanner->depth < 0 ? 0 : scanner->lines->origin.line};
}

static Status next_line(Scanner *scanner) {
    char *line = NULL;
    TRY(lines_next(scanner->lines, &line));
    scanner->at = line;
    return MOTE_OK;
}

// As in WarpX, a path starts from the working folder. Failing that, it starts from the including file's.
static Status include_file(Scanner *scanner, const char *name, Origin origin) {
    Entries *entries = scanner->entries;
    if (scanner->depth >= MAX_INCLUDE_DEPTH)
        return BAD_INPUT(origin, "includes are nested over %d deep: does %s include itself?",
                         MAX_INCLUDE_DEPTH, name);
    TRY(RESIZE(entries->included_paths, (size_t)entries->included_count + 1));
    char **path = &entries->included_paths[entries->included_count++];
    *path = NULL;
    const char *slash = strrchr(origin.file, '/');
    if (slash && name[0] != '/' && access(name, F_OK) != 0)
        TRY(append_text(path, origin.file, (size_t)(slash + 1 - origin.file)));
    TRY(append_text(path, name, strlen(name)));
    LineReader lines;
    TRY(lines_open(&lines, *path, origin));
    Status status = scan_input(entries, &lines, (int)max_int(scanner->depth, 0) + 1);
    lines_close(&lines);
    return status;
}

static Status finish_entry(Scanner *scanner) {
    Entry *entry = &scanner->entry;
    Entries *entries = scanner->entries;
    if (!entry->key) return MOTE_OK;
    if (entry->value_count == 0)
        return BAD_INPUT(entry->origin, "%s has no value (one that holds = or # needs double quotes)",
                         entry->key);
    TRY(join_words(&entry->text, entry->value_count, entry->values));
    if (strcmp(entry->key, "FILE") == 0) {
        for (int i = 0; i < entry->value_count; i++)
            TRY(include_file(scanner, entry->values[i], entry->origin));
        entry_release(entry);
        return MOTE_OK;
    }
    Entry *slot = entries_find(entries, NULL, entry->key);
    if (slot) {
        entry_release(slot);
    } else {
        TRY(RESIZE(entries->items, (size_t)entries->count + 1));
        slot = &entries->items[entries->count++];
    }
    *slot = *entry;
    *entry = (Entry){0};
    return MOTE_OK;
}

static Status scan_key(Scanner *scanner) {
    TRY(finish_entry(scanner));
    Entry *entry = &scanner->entry;
    size_t length = word_length(scanner->at);
    entry->origin = scanner_origin(scanner);
    TRY(ALLOCATE(entry->key, length + 1));
    for (char *end = entry->key; *scanner->at != '=' || length > 0; scanner->at++, length -= length > 0) {
        if (!isascii(*scanner->at))
            return BAD_INPUT(entry->origin, "the key holds a character that is not ASCII, after '%s'",
                             entry->key);
        if (!strchr(blanks, *scanner->at)) *end++ = *scanner->at;
    }
    scanner->at++;
    return MOTE_OK;
}

static Status scan_quoted(Scanner *scanner) {
    Origin start = scanner_origin(scanner);
    for (scanner->at++; scanner->at;) {
        size_t length = strcspn(scanner->at, "\"");
        TRY(append_text(&scanner->word, scanner->at, length));
        scanner->at += length;
        if (*scanner->at++ == '"') return MOTE_OK;
        TRY(append_text(&scanner->word, "\n", 1));
        TRY(next_line(scanner));
    }
    return BAD_INPUT(start, "the quote that opens here is never closed");
}

static Status scan_value(Scanner *scanner) {
    Entry *entry = &scanner->entry;
    size_t length = word_length(scanner->at);
    if (!entry->key || *scanner->at == '=')
        return BAD_INPUT(scanner_origin(scanner),
                         "expected key = value, not '%.60s' (a value goes on to the next line only after \\)",
                         scanner->at);
    if (*scanner->at == '"') {
        TRY(scan_quoted(scanner));
    } else {
        TRY(append_text(&scanner->word, scanner->at, length));
        scanner->at += length;
    }
    TRY(RESIZE(entry->values, (size_t)entry->value_count + 1));
    entry->values[entry->value_count++] = scanner->word;
    scanner->word = NULL;
    return MOTE_OK;
}

static Status scan_lines(Scanner *scanner) {
    TRY(next_line(scanner));
    while (scanner->at) {
        const char *at = scanner->at += strspn(scanner->at, blanks);
        if (strncmp(at, "#if", 3) == 0 && strstr(at, "AMREX_"))
            return BAD_INPUT(scanner_origin(scanner), "AMReX's #if directives are not supported");
        if (*at == '\0' || *at == '#') {
            TRY(finish_entry(scanner));
            TRY(next_line(scanner));
        } else if (is_continuation(at)) {
            TRY(next_line(scanner));
        } else {
            TRY(line_is_assignment(at) ? scan_key(scanner) : scan_value(scanner));
        }
    }
    return finish_entry(scanner);
}

static Status scan_input(Entries *entries, LineReader *lines, int depth) {
    Scanner scanner = {.entries = entries, .lines = lines, .depth = depth};
    Status status = scan_lines(&scanner);
    entry_release(&scanner.entry);
    free(scanner.word);
    return status;
}

Status entries_read(Entries *entries, LineReader *lines) {
    return scan_input(entries, lines, 0);
}

Status entries_read_arguments(Entries *entries, int count, char *const *arguments) {
    static const char name[] = "command line";
    if (count == 0) return MOTE_OK;
    if (!line_is_assignment(arguments[0]) && (count == 1 || arguments[1][0] != '='))
        return BAD_INPUT(((Origin){name, 0}), "a deck takes key=value here, not '%s'", arguments[0]);
    char *text = NULL;
    LineReader lines = {0};
    TRY(join_words(&text, count, arguments));
    Status status = lines_open_text(&lines, text, name);
    if (status == MOTE_OK) status = scan_input(entries, &lines, -1);
    lines_close(&lines);
    free(text);
    return status;
}
