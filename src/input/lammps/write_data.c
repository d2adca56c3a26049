#include "base/memory.h"
#include "input/lammps/arguments.h"
#include "input/lammps/commands.h"
#include "md/pair/commands.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

typedef enum { OWN_COEFFICIENTS, ALL_COEFFICIENTS, NO_COEFFICIENTS } Coefficients;

// With 17 digits, every double reads back the same.
static void write_header(FILE *file, const Md *md) {
    fprintf(file, "LAMMPS data file via Mote's write_data, timestep = %" PRId64 ", units = %s\n\n", md->step,
            md->units->name);
    fprintf(file, "%" PRId64 " atoms\n%d atom types\n\n", md->atom_count, md->type_count);
    for (int axis = 0; axis < 3; axis++)
        fprintf(file, "%.17g %.17g %clo %chi\n", md->space.lo[axis], md->space.hi[axis], "xyz"[axis],
                "xyz"[axis]);
    fputs("\nMasses\n\n", file);
    for (int type = 1; type <= md->type_count; type++) fprintf(file, "%d %.17g\n", type, md->mass[type]);
}

static void write_coefficients(FILE *file, Md *md, bool all_pairs) {
    double numbers[PAIR_MAX_COEFFICIENTS];
    int count = 0;
    md_pair_coefficients(md, 1, 1, numbers, &count);
    if (count == 0) return;
    fprintf(file, "\n%s Coeffs # %s\n\n", all_pairs ? "PairIJ" : "Pair", md_pair_style_name(md));
    for (int a = 1; a <= md->type_count; a++)
        for (int b = a; b <= (all_pairs ? md->type_count : a); b++) {
            md_pair_coefficients(md, a, b, numbers, &count);
            fprintf(file, all_pairs ? "%d %d" : "%d", a, b);
            for (int i = 0; i < count - !all_pairs; i++) fprintf(file, " %.17g", numbers[i]);
            fputc('\n', file);
        }
}

static void write_atoms(FILE *file, const HostAtoms *atoms) {
    if (atoms->count == 0) return;
    fputs("\nAtoms # atomic\n\n", file);
    for (const HostAtom *atom = atoms->list; atom < atoms->list + atoms->count; atom++)
        fprintf(file, "%" PRId64 " %d %.17g %.17g %.17g %d %d %d\n", atom->id, atom->type, atom->position[0],
                atom->position[1], atom->position[2], atom->image[0], atom->image[1], atom->image[2]);
    fputs("\nVelocities\n\n", file);
    for (const HostAtom *atom = atoms->list; atom < atoms->list + atoms->count; atom++)
        fprintf(file, "%" PRId64 " %.17g %.17g %.17g\n", atom->id, atom->velocity[0], atom->velocity[1],
                atom->velocity[2]);
}

static Status write_file(Md *md, const char *path, Coefficients coefficients, Origin origin) {
    const HostAtoms *atoms = NULL;
    TRY(md_read_atoms(md, &atoms));
    FILE *file = fopen(path, "we");
    if (!file) return BAD_INPUT(origin, "cannot write to %s: %s", path, strerror(errno));
    write_header(file, md);
    if (coefficients != NO_COEFFICIENTS) write_coefficients(file, md, coefficients == ALL_COEFFICIENTS);
    write_atoms(file, atoms);
    bool failed = ferror(file);
    return fclose(file) != 0 || failed ? FAILED("cannot write to %s: %s", path, strerror(errno)) : MOTE_OK;
}

// An older file of that name, which is often the run's own input, stays until the new one is whole.
static Status replace_file(Md *md, const char *path, Coefficients coefficients, Origin origin) {
    struct stat old;
    if (lstat(path, &old) != 0 || !S_ISREG(old.st_mode)) return write_file(md, path, coefficients, origin);
    char *unfinished = NULL;
    TRY(text_format(&unfinished, "%s.unfinished", path));
    Status status = write_file(md, unfinished, coefficients, origin);
    if (status == MOTE_OK && rename(unfinished, path) != 0)
        status = FAILED("cannot replace %s: %s", path, strerror(errno));
    if (status != MOTE_OK) remove(unfinished);
    free(unfinished);
    return status;
}

Status command_write_data(Script *script, Words *words) {
    Md *md = script->md;
    const char *pattern = NULL;
    int coefficients = OWN_COEFFICIENTS;
    TRY(words_text(words, "the file", &pattern));
    while (words_left(words) > 0) {
        if (words_accept(words, "nocoeff"))
            coefficients = NO_COEFFICIENTS;
        else if (words_accept(words, "pair"))
            TRY(words_choice(words, "a choice of pairs", "ii ij", &coefficients));
        else if (!words_accept(words, "nofix") && !words_accept(words, "nolabelmap") &&
                 !words_accept(words, "noinit"))
            return words_refuse(words, "nocoeff pair nofix nolabelmap noinit");
    }
    if (coefficients == OWN_COEFFICIENTS && md_pair_has_cross_coefficients(md))
        message_warn(words->origin,
                     "write_data leaves out the coefficients of unlike types: add `pair ij` to keep them");
    TRY(md_require_masses(md, words->origin));
    TRY(settle_atoms(md, words->origin));
    script->has_skipped_data = script_is_checking(script);
    if (script->has_skipped_data) return MOTE_OK;
    const char *star = strchr(pattern, '*');
    char *path = NULL;
    TRY(star ? text_format(&path, "%.*s%" PRId64 "%s", (int)(star - pattern), pattern, md->step, star + 1)
             : text_copy(&path, pattern));
    Status status = replace_file(md, path, coefficients, words->origin);
    free(path);
    return status;
}
