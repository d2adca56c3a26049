// A LAMMPS data file of atom style atomic, read line by line.
#pragma once

#include "base/lines.h"
#include "md/words.h"

enum { DATA_MAX_WORDS = 16 };

// What the header says.
typedef struct {
    int64_t atom_count;
    int type_count;
    double lo[3], hi[3];
} DataHeader;

typedef struct {
    LineReader lines;
    Words words;         // of the current line; none at the end of the file
    const char *comment; // the first word after its #, or ""
    char *list[DATA_MAX_WORDS];
    DataHeader header;
} DataFile;

// Opens the file and reads its header. The current line is then the first section's title. The caller closes
// `lines`, also after a failure.
Status data_file_open(DataFile *file, const char *path, int dimensions, Origin asked_at);
// Moves on to the next line that is more than a comment.
Status data_file_advance(DataFile *file);
// Whether the current line is a row of a section, and not a title or the end.
bool data_file_at_row(const DataFile *file);
// Whether the words that are left on the line are those of the phrase.
bool data_file_says(const DataFile *file, const char *phrase);
