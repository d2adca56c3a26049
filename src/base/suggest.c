#include "base/suggest.h"

#include "base/portable.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Insertions, deletions, replacements and swaps of neighbours (Damerau 1964), ignoring case.
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int64_t rows[3][SUGGESTION_MAX_LENGTH + 1] = {{0}};
    for (int j = 0; j <= b_length; j++) rows[0][j] = j;
    for (int i = 1; i <= a_length; i++) {
        int64_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            row[j] =
                min_int(min_int(above[j], row[j - 1]) + 1, above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                row[j] = min_int(row[j], two_above[j - 2] + 1);
        }
    }
    return (int)rows[a_length % 3][b_length];
}

Suggestion suggestion_for(const char *typed) {
    return (Suggestion){.typed = typed, .distance = (int)strnlen(typed, SUGGESTION_MAX_LENGTH) / 2 + 1};
}

void suggestion_offer(Suggestion *suggestion, const char *valid) {
    size_t typed_length = strlen(suggestion->typed), valid_length = strlen(valid);
    if (typed_length > SUGGESTION_MAX_LENGTH || valid_length > SUGGESTION_MAX_LENGTH) return;
    int distance = edit_distance(suggestion->typed, (int)typed_length, valid, (int)valid_length);
    if (distance >= suggestion->distance) return;
    suggestion->distance = distance;
    snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean %s?", valid);
}
