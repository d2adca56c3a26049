// The syntax of a deck (AMReX's ParmParse): its `key = values`, with no meaning yet.
#pragma once

#include "base/lines.h"

typedef struct {
    char *key;
    char **values; // at least one, without quotes
    int value_count;
    char *text; // the values, joined by blanks
    Origin origin;
    bool used;
    enum { NUMBER_UNKNOWN, NUMBER_PENDING, NUMBER_KNOWN } number_state;
    double number; // its value as a constant in formulas
} Entry;

// In the order in which the keys first came. A zeroed Entries is a valid empty one.
typedef struct {
    Entry *items;
    int count;
    char **included_paths; // that origins point to
    int included_count;
    int formula_depth; // of the formulas being read, through the constants that they name
} Entries;

// Both add to the entries; a later value replaces an earlier one.
Status entries_read(Entries *entries, LineReader *lines);
Status entries_read_arguments(Entries *entries, int count, char *const *arguments);
void entries_release(Entries *entries);

// Finds `prefix.name`, or `name` if the prefix is NULL.
Entry *entries_find(const Entries *entries, const char *prefix, const char *name);
// What follows `prefix.` in the key, or NULL.
const char *key_after(const char *key, const char *prefix);
// Whether a line starts with a word and an equals sign.
bool line_is_assignment(const char *line);
