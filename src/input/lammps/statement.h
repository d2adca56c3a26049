// The text of one command of a script: its lines, its comment, its quotes and its words.
#pragma once

#include "base/lines.h"

// Joins lines that end in & or lie within triple quotes. Gives text to free, or NULL at the end of the input.
// Each line passes through statement_retype.
Status statement_read(LineReader *reader, char **text, Origin *origin, bool *retyped);
// Turns typographic spaces, signs and quotes into ASCII, and tells whether any stood before a comment.
bool statement_retype(char *line);

// The length of the quoted text that starts here, with its quotes, or 0 if none does or it is not closed.
size_t statement_quoted_length(const char *text);
void statement_drop_comment(char *text);

// A zeroed WordList may be released.
typedef struct {
    char **word;
    int count;
    char *storage;
} WordList;

// Splits at white space. A word in quotes comes without them.
Status word_list_split(WordList *words, const char *text, Origin origin);
void word_list_release(WordList *words);
