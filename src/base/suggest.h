// The valid name nearest to a mistyped one:
//     Suggestion nearest = suggestion_for(word);
//     for (...) suggestion_offer(&nearest, valid[i]);
//     return BAD_INPUT(origin, "unknown key %s%s", word, nearest.hint);
#pragma once

enum { SUGGESTION_MAX_LENGTH = 127 };

typedef struct {
    const char *typed;
    int distance; // of the best offer so far; of offers equally near, the first stays
    char hint[SUGGESTION_MAX_LENGTH + 32]; // "; did you mean NAME?", or "" while no offer is near enough
} Suggestion;

// An offer is near enough if it differs in at most about half of the typed name.
Suggestion suggestion_for(const char *typed);
void suggestion_offer(Suggestion *suggestion, const char *valid);
