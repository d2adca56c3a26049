// The values that outputs, computes and fixes are told to read: c_ID, f_ID and v_name, with indices, and the
// command's own keywords. Computes and fixes may be redefined, so a reference is looked up at each use.
#pragma once

#include "md/md.h"
#include "md/results.h"

typedef enum { FROM_KEYWORD, FROM_COMPUTE, FROM_FIX, FROM_VARIABLE } ReferenceSource;

// What the reader wants. c_ID[2] is an entry of a vector as a number, and a column of an array otherwise.
typedef enum { AS_NUMBER, AS_VECTOR, AS_PER_ATOM } Shape;

typedef struct {
    ReferenceSource source;
    Shape shape;
    char *text;   // as it heads a column
    char *name;   // the ID, the variable or the keyword
    int index[2]; // from 1; 0 where there is none
    Origin origin;
} Reference;

// A zeroed References is a valid empty one.
typedef struct {
    Reference *list;
    int count;
} References;

// Whether it starts with c_, f_ or v_. NULL does not.
bool is_reference(const char *word);

// Appends the word, or one reference for each index of a range such as c_ID[*]. The caller checks keywords.
Status references_add(References *references, const Md *md, const char *word, Shape shape, Origin origin);
// Appends words for as long as they are references, and refuses if none is.
Status references_take(References *references, const Md *md, Words *words, Shape shape);
void references_release(References *references);

// Refuses those that do not exist in their shape, or that a fix does not offer on all multiples of `every`.
Status references_check(const References *references, const Md *md, int64_t every);
// What reading them may ask of the pairs (TALLY_...).
unsigned references_tallies(const References *references, const Md *md);

// The results of its compute or fix, checked for its shape. `update` brings the values up to date.
Status reference_results(const Reference *reference, const Md *md, bool update, const Results **results);
Status reference_is_extensive(const Reference *reference, const Md *md, bool *is_extensive);
Status reference_number(const Reference *reference, const Md *md, double *number);

// For a reference AS_VECTOR, and its results.
int64_t reference_length(const Reference *reference, const Results *results);
double reference_entry(const Reference *reference, const Results *results, int64_t row);

// Fails the run if a value that is about to be written or averaged is NaN or infinite.
Status require_finite(double value, const char *name, const Md *md, Origin origin);
