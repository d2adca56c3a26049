// What the parts of a dump share: its commands, the gathering of a snapshot, and the writing of files.
#pragma once

#include "md/compute/atom_values.h"
#include "md/output/interval.h"
#include "md/output/layout.h"
#include "md/run.h"

#include <zlib.h>

typedef enum { DUMP_ATOM, DUMP_CUSTOM, DUMP_CFG, DUMP_XYZ } DumpStyle;
typedef enum { ENCODING_TEXT, ENCODING_GZIP, ENCODING_BINARY } Encoding;
typedef enum { IS_LESS, IS_AT_MOST, IS_MORE, IS_AT_LEAST, IS_EQUAL, IS_UNEQUAL, IS_EITHER } Comparison;

typedef struct {
    Comparison comparison;
    double limit;
} Threshold;

typedef struct {
    Output output;
    Md *md;
    Origin origin;
    char *id; // NULL for write_dump
    DumpStyle style;
    Layout layout;
    char *line_format; // of atom and xyz, whose columns may yet change
    Origin line_origin;
    char **elements; // by type, from 0; NULL until they are named
    int element_count;
    bool is_scaled, has_images;

    uint32_t group_bit;
    char *region;
    References tested;
    Threshold *thresholds; // one for each of `tested`
    int sort_column;       // from 1, and negative to fall; 0 by ID

    Interval interval;
    int64_t delay, last_step; // the second is -1 until it has written
    bool writes_first;

    char *path;
    Encoding encoding;
    int pad;
    bool appends, flushes, has_header, has_time, has_units;
    gzFile file;
    AtomReader reader;
} Dump;

// The atoms that are written, in order. A zeroed Snapshot is a valid empty one.
typedef struct {
    int64_t count;
    double *values; // row after row
} Snapshot;

// The columns of the styles atom and xyz, from the dump's settings.
Status dump_set_standard_columns(Dump *dump);
// Takes all remaining words, as dump_modify's keywords.
Status dump_modify(Dump *dump, Words *words);

// The caller frees `values`, also after a failure.
Status snapshot_take(Dump *dump, Snapshot *snapshot);

// Sets the path, and the encoding from its ending.
Status dump_set_path(Dump *dump, const char *path);
// Opens the file, unless it is open or each snapshot has its own.
Status dump_open(Dump *dump);
Status dump_write_snapshot(Dump *dump, const Snapshot *snapshot);
Status dump_flush(Dump *dump);
Status dump_close(Dump *dump);

// What comes before the atoms, and the atoms from `first` to before `end`, in the dump's style and encoding.
void dump_print_header(const Dump *dump, const Snapshot *snapshot, FILE *stream);
void dump_print_atoms(const Dump *dump, const Snapshot *snapshot, int64_t first, int64_t end, FILE *stream);
