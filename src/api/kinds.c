#include "api/kinds.h"

#include "input/lammps/kind.h"
#include "input/warpx/run.h"

#include <string.h>

// The first that recognises the input reads it.
static const InputKind *const kinds[] = {
    &warpx_deck_kind,
    &lammps_kind,
    NULL,
};

Status input_kind_find(LineReader *lines, const InputKind **kind) {
    Origin origin = {lines->origin.file, 0};
    const char *line = "";
    while (*line == '\0' || *line == '#') {
        TRY(lines_peek(lines, (size_t)origin.line++, &line));
        if (!line) return BAD_INPUT(lines->origin, "the input is empty, or has only comments");
        line += strspn(line, " \t");
    }
    for (const InputKind *const *candidate = kinds; *candidate; candidate++) {
        *kind = *candidate;
        if ((*kind)->recognises(line)) return MOTE_OK;
    }
    return BAD_INPUT(origin, "this is neither a deck's `key = value` nor a script's command");
}
