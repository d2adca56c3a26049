#include "input/lammps/data_file.h"

#include "input/lammps/statement.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <zlib.h>

static const char blanks[] = " \t\v\f";

static Status split_line(DataFile *file, char *line) {
    char *rest = NULL, *hash = strchr(line, '#');
    if (hash) {
        *hash = '\0';
        const char *comment = strtok_r(hash + 1, blanks, &rest);
        if (comment) file->comment = comment;
    }
    for (char *word = strtok_r(line, blanks, &rest); word; word = strtok_r(NULL, blanks, &rest)) {
        if (file->words.count == DATA_MAX_WORDS)
            return BAD_INPUT(file->lines.origin, "the line has too many values");
        file->list[file->words.count++] = word;
    }
    return MOTE_OK;
}

Status data_file_advance(DataFile *file) {
    do {
        char *line = NULL;
        TRY(lines_next(&file->lines, &line));
        file->words = (Words){.origin = file->lines.origin, .command = "read_data", .list = file->list};
        file->comment = "";
        if (!line) break;
        statement_retype(line);
        TRY(split_line(file, line));
    } while (file->words.count == 0);
    return MOTE_OK;
}

bool data_file_at_row(const DataFile *file) {
    return file->words.count > 0 && !isalpha((unsigned char)file->list[0][0]);
}

bool data_file_says(const DataFile *file, const char *phrase) {
    for (int i = file->words.taken; i < file->words.count; i++) {
        size_t length = strlen(file->list[i]);
        if (strcspn(phrase, " ") != length || strncmp(phrase, file->list[i], length) != 0) return false;
        phrase += length + (phrase[length] == ' ');
    }
    return *phrase == '\0';
}

// Whether the line is that many numbers and then the phrase.
static bool is_header_line(DataFile *file, int numbers, const char *phrase) {
    file->words.taken = numbers;
    bool matches = data_file_says(file, phrase);
    file->words.taken = 0;
    return matches;
}

static Status require_zeros(DataFile *file, int count, const char *refusal) {
    for (int i = 0; i < count; i++) {
        double number = 0;
        TRY(words_number(&file->words, "the value", &number));
        if (number != 0) return BAD_INPUT(file->words.origin, "%s", refusal);
    }
    return MOTE_OK;
}

static Status read_header_line(DataFile *file, bool has_axis[3]) {
    static const char *const faces[] = {"xlo xhi", "ylo yhi", "zlo zhi"};
    static const char *const molecular[] = {"bonds",      "angles",      "dihedrals",      "impropers",
                                            "bond types", "angle types", "dihedral types", "improper types"};
    DataHeader *header = &file->header;
    Words *words = &file->words;
    if (is_header_line(file, 1, "atoms"))
        return words_integer(words, "the number of atoms", 0, INT64_MAX, &header->atom_count);
    if (is_header_line(file, 1, "atom types"))
        return words_int(words, "the number of types", 1, INT32_MAX, &header->type_count);
    if (is_header_line(file, 3, "xy xz yz")) return require_zeros(file, 3, "a tilted box is not supported");
    for (int axis = 0; axis < 3; axis++) {
        if (!is_header_line(file, 2, faces[axis])) continue;
        has_axis[axis] = true;
        TRY(words_number(words, "the lower face", &header->lo[axis]));
        TRY(words_number(words, "the upper face", &header->hi[axis]));
        return header->lo[axis] < header->hi[axis]
                   ? MOTE_OK
                   : BAD_INPUT(words->origin, "the box has no length in %c", "xyz"[axis]);
    }
    for (int i = 0; i < COUNT_OF(molecular); i++)
        if (is_header_line(file, 1, molecular[i]))
            return require_zeros(file, 1, "bonds, angles, dihedrals and impropers are not supported");
    return BAD_INPUT(words->origin, "this header line is unknown or not supported: it ends in '%s'",
                     file->list[words->count - 1]);
}

static ssize_t read_gzip(void *gzip, char *buffer, size_t size) {
    int count = gzread(gzip, buffer, (unsigned)size), error = Z_OK;
    gzerror(gzip, &error);
    if (error == Z_OK) return count;
    errno = EBADMSG;
    return -1;
}

static int close_gzip(void *gzip) {
    return gzclose(gzip);
}

static Status open_lines(LineReader *lines, const char *path, Origin asked_at) {
    const char *ending = strrchr(path, '.');
    if (!ending || strcmp(ending, ".gz") != 0) return lines_open(lines, path, asked_at);
    gzFile gzip = gzopen(path, "rbe");
    if (!gzip) return BAD_INPUT(asked_at, "cannot open %s: %s", path, strerror(errno));
    FILE *stream = fopencookie(gzip, "r", (cookie_io_functions_t){.read = read_gzip, .close = close_gzip});
    if (!stream) {
        gzclose(gzip);
        return FAILED("out of host memory");
    }
    lines_open_stream(lines, stream, path);
    lines->owns_stream = true;
    return MOTE_OK;
}

Status data_file_open(DataFile *file, const char *path, int dimensions, Origin asked_at) {
    *file = (DataFile){.header = {.lo[2] = -0.5, .hi[2] = 0.5}};
    TRY(open_lines(&file->lines, path, asked_at));
    TRY(lines_next(&file->lines, &(char *){NULL})); // the title
    bool has_axis[3] = {false};
    TRY(data_file_advance(file));
    while (data_file_at_row(file)) {
        TRY(read_header_line(file, has_axis));
        TRY(data_file_advance(file));
    }
    Origin origin = file->words.origin;
    for (int axis = 0; axis < dimensions; axis++)
        if (!has_axis[axis])
            return BAD_INPUT(origin, "the header ends here without a line for %clo %chi", "xyz"[axis],
                             "xyz"[axis]);
    if (file->header.type_count == 0)
        return BAD_INPUT(origin, "the header ends here without a line for atom types");
    return MOTE_OK;
}
