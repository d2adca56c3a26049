// A dump's files. All go through zlib, which passes plain ones on as they are.
#include "base/memory.h"
#include "md/output/dump_state.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { ATOMS_PER_PIECE = 4096 };

static bool ends_with(const char *text, const char *ending) {
    size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && strcmp(text + length - ending_length, ending) == 0;
}

Status dump_set_path(Dump *dump, const char *path) {
    static const char *const other_compressors[] = {".zst", ".bz2", ".xz", ".lzma", ".lz4", ".br"};
    for (int i = 0; i < COUNT_OF(other_compressors); i++)
        if (ends_with(path, other_compressors[i]))
            return BAD_INPUT(dump->origin, "%s files are not supported; use .gz", other_compressors[i]);
    if (strchr(path, '%'))
        return BAD_INPUT(dump->origin, "a file for each rank (%% in %s) is not supported", path);
    if (ends_with(path, ".gz")) dump->encoding = ENCODING_GZIP;
    if (ends_with(path, ".bin") || ends_with(path, ".lammpsbin")) dump->encoding = ENCODING_BINARY;
    if (dump->encoding == ENCODING_BINARY && dump->style != DUMP_ATOM && dump->style != DUMP_CUSTOM)
        return BAD_INPUT(dump->origin, "only the dump styles atom and custom have binary files");
    return text_copy(&dump->path, path);
}

static Status open_path(Dump *dump, const char *path) {
    const char mode[] = {dump->appends ? 'a' : 'w', 'e', dump->encoding == ENCODING_GZIP ? '6' : 'T', '\0'};
    dump->file = gzopen(path, mode);
    return dump->file ? MOTE_OK : BAD_INPUT(dump->origin, "cannot write to %s: %s", path, strerror(errno));
}

Status dump_open(Dump *dump) {
    return dump->file || strchr(dump->path, '*') ? MOTE_OK : open_path(dump, dump->path);
}

static Status open_for_step(Dump *dump) {
    const char *star = strchr(dump->path, '*');
    char *path = NULL;
    TRY(text_format(&path, "%.*s%0*" PRId64 "%s", (int)(star - dump->path), dump->path, dump->pad,
                    dump->md->step, star + 1));
    Status status = open_path(dump, path);
    free(path);
    return status;
}

Status dump_flush(Dump *dump) {
    if (!dump->file || gzflush(dump->file, Z_SYNC_FLUSH) == Z_OK) return MOTE_OK;
    return FAILED("cannot write to %s", gzerror(dump->file, NULL));
}

Status dump_close(Dump *dump) {
    if (!dump->file) return MOTE_OK;
    Status status = dump_flush(dump);
    int closed = gzclose(dump->file);
    dump->file = NULL;
    return status != MOTE_OK || closed == Z_OK
               ? status
               : FAILED("cannot write to %s: %s", dump->path, strerror(errno));
}

// Turning numbers into text is the slow part, so all threads make pieces, which are written in turn.
static Status write_pieces(Dump *dump, const Snapshot *snapshot) {
    int64_t pieces = max_int(divide_up(snapshot->count, ATOMS_PER_PIECE), 1);
    bool has_memory = true;
#pragma omp parallel for ordered schedule(static, 1) num_threads(dump->md->device->threads) if (pieces > 1)
    for (int64_t piece = 0; piece < pieces; piece++) {
        char *bytes = NULL;
        size_t size = 0;
        int64_t first = piece * ATOMS_PER_PIECE;
        FILE *stream = open_memstream(&bytes, &size);
        if (stream && piece == 0 && dump->has_header) dump_print_header(dump, snapshot, stream);
        if (stream)
            dump_print_atoms(dump, snapshot, first, min_int(first + ATOMS_PER_PIECE, snapshot->count),
                             stream);
        bool is_made = stream && !(ferror(stream) | fclose(stream));
#pragma omp ordered
        {
            has_memory &= is_made;
            if (has_memory) gzfwrite(bytes, 1, size, dump->file);
        }
        free(bytes);
    }
    int error = Z_OK;
    const char *cause = gzerror(dump->file, &error);
    if (error != Z_OK) return FAILED("cannot write to %s", cause);
    return has_memory ? MOTE_OK : FAILED("out of host memory for %s", dump->path);
}

Status dump_write_snapshot(Dump *dump, const Snapshot *snapshot) {
    bool has_own_file = strchr(dump->path, '*') != NULL;
    TRY(dump->file ? MOTE_OK : has_own_file ? open_for_step(dump) : dump_open(dump));
    TRY(write_pieces(dump, snapshot));
    return has_own_file ? dump_close(dump) : dump->flushes ? dump_flush(dump) : MOTE_OK;
}
