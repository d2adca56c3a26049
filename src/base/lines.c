#include "base/lines.h"

#include "base/memory.h"

#include <errno.h>
#include <string.h>

void lines_open_stream(LineReader *reader, FILE *stream, const char *name) {
    *reader = (LineReader){.origin = {name, 0}, .stream = stream};
}

Status lines_open(LineReader *reader, const char *path, Origin asked_at) {
    lines_open_stream(reader, fopen(path, "re"), path);
    if (!reader->stream) return BAD_INPUT(asked_at, "cannot open %s: %s", path, strerror(errno));
    reader->owns_stream = true;
    return MOTE_OK;
}

Status lines_open_text(LineReader *reader, const char *text, const char *name) {
    lines_open_stream(reader, fmemopen((void *)text, strlen(text), "r"), name);
    if (!reader->stream) return FAILED("cannot read %s: %s", name, strerror(errno));
    reader->owns_stream = true;
    return MOTE_OK;
}

static Status clean_line(char *line, size_t length, Origin origin) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (strncmp(line, "\xFF\xFE", 2) == 0 || strncmp(line, "\xFE\xFF", 2) == 0)
        return BAD_INPUT(origin, "the file is in UTF-16: save it as UTF-8");
    if (strlen(line) != length)
        return BAD_INPUT(origin, "a NUL byte: the file is binary or in UTF-16, and must be text in UTF-8");
    while (length > 0 && (line[length - 1] == '\n' || line[length - 1] == '\r')) line[--length] = '\0';
    if (strchr(line, '\r'))
        return BAD_INPUT(origin,
                         "a carriage return inside the line: save the file with LF or CRLF line ends");
    if (strncmp(line, byte_order_mark, 3) == 0) memmove(line, line + 3, length - 2);
    return MOTE_OK;
}

// Adds one line to those ahead, unless the stream has ended.
static Status read_ahead(LineReader *reader, bool *ended) {
    TRY(RESIZE(reader->ahead, reader->ahead_count + 1));
    Origin origin = {reader->origin.file, reader->origin.line + (int64_t)reader->ahead_count + 1};
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = getline(&line, &capacity, reader->stream);
    *ended = length < 0;
    Status status = MOTE_OK;
    if (!*ended)
        status = clean_line(line, (size_t)length, origin);
    else if (!feof(reader->stream))
        status = BAD_INPUT(origin_none(), "cannot read %s: %s", origin.file, strerror(errno));
    if (*ended || status != MOTE_OK)
        free(line);
    else
        reader->ahead[reader->ahead_count++] = line;
    return status;
}

Status lines_peek(LineReader *reader, size_t skipped, const char **line) {
    bool ended = false;
    while (reader->ahead_count <= skipped && !ended) TRY(read_ahead(reader, &ended));
    *line = ended ? NULL : reader->ahead[skipped];
    return MOTE_OK;
}

Status lines_next(LineReader *reader, char **line) {
    const char *next = NULL;
    *line = NULL;
    TRY(lines_peek(reader, 0, &next));
    if (!next) return MOTE_OK;
    free(reader->current);
    *line = reader->current = reader->ahead[0];
    reader->ahead_count--;
    memmove(reader->ahead, reader->ahead + 1, reader->ahead_count * sizeof *reader->ahead);
    reader->origin.line++;
    return MOTE_OK;
}

static void drop_ahead(LineReader *reader) {
    while (reader->ahead_count > 0) free(reader->ahead[--reader->ahead_count]);
}

Status lines_rewind(LineReader *reader) {
    if (fseek(reader->stream, 0, SEEK_SET) != 0)
        return BAD_INPUT(reader->origin, "cannot go back to the start of this input: %s", strerror(errno));
    drop_ahead(reader);
    reader->origin.line = 0;
    return MOTE_OK;
}

void lines_close(LineReader *reader) {
    if (reader->owns_stream) fclose(reader->stream);
    drop_ahead(reader);
    free(reader->ahead);
    free(reader->current);
    *reader = (LineReader){0};
}
