#include "base/memory.h"
#include "input/lammps/arguments.h"
#include "input/lammps/commands.h"
#include "input/lammps/data_file.h"
#include "md/pair/commands.h"
#include "md/setup/placement.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    int64_t id, place, line;
} IdEntry;

typedef struct {
    Md *md;
    Origin origin;
    DataFile file;

    bool adds, skips_coefficients;
    int64_t id_offset;
    int type_offset, extra_types;
    double shift[3];
    uint32_t group_bit;

    int64_t first_place, read_count; // of this file's atoms among all
    IdEntry *ids;                    // sorted once all atoms are read
    int64_t ids_capacity;
    bool *has_velocity;
} Reading;

static Status read_add(Reading *reading, Words *words) {
    reading->adds = true;
    if (words_accept(words, "merge")) return MOTE_OK;
    if (words_accept(words, "append")) return highest_id(reading->md, &reading->id_offset);
    return words_integer(words, "the offset of the IDs", 0, MAX_INTEGER, &reading->id_offset);
}

static Status read_keyword(Reading *reading, Words *words) {
    enum { ADD, OFFSET, SHIFT, EXTRA_TYPES, GROUP, NO_COEFFICIENTS };
    const char *name = NULL;
    int keyword = 0;
    TRY(words_choice(words, "a keyword", "add offset shift extra/atom/types group nocoeff", &keyword));
    switch (keyword) {
    case ADD: return read_add(reading, words);
    case OFFSET:
        TRY(words_int(words, "the offset of the types", 0, 1 << 30, &reading->type_offset));
        for (int i = 0; i < 4; i++)
            TRY(words_int(words, "an offset of bonded types", 0, INT32_MAX, &(int){0}));
        return MOTE_OK;
    case SHIFT: return take_vector(words, "the shift", reading->shift);
    case EXTRA_TYPES: return words_int(words, "the number of types", 0, 1 << 30, &reading->extra_types);
    case GROUP:
        TRY(words_text(words, "the group", &name));
        return group_find_or_add(reading->md, name, words->origin, &reading->group_bit);
    default: reading->skips_coefficients = true; return MOTE_OK;
    }
}

static Status make_box(Reading *reading) {
    Md *md = reading->md;
    const DataHeader *header = &reading->file.header;
    Space space = md->space;
    for (int axis = 0; axis < 3; axis++) {
        space.lo[axis] =
            fmin(header->lo[axis] + reading->shift[axis], md->has_box ? space.lo[axis] : INFINITY);
        space.hi[axis] =
            fmax(header->hi[axis] + reading->shift[axis], md->has_box ? space.hi[axis] : -INFINITY);
    }
    if (md->has_box) return md_set_space(md, space, reading->origin);
    int64_t type_count = (int64_t)header->type_count + reading->extra_types;
    return md_create_box(md, space.lo, space.hi, (int)min_int(type_count, INT32_MAX), reading->origin);
}

static Status take_type(Reading *reading, int *type) {
    int most = (int)min_int(reading->file.header.type_count, reading->md->type_count - reading->type_offset);
    TRY(words_int(&reading->file.words, "the atom type", 1, most, type));
    *type += reading->type_offset;
    return MOTE_OK;
}

static Status read_mass(Reading *reading) {
    int type = 0;
    double mass = 0;
    TRY(take_type(reading, &type));
    TRY(words_positive(&reading->file.words, "the mass", &mass));
    md_set_mass(reading->md, type, mass);
    return words_end(&reading->file.words);
}

static Status read_coefficients(Reading *reading, int type_columns) {
    Words *words = &reading->file.words;
    char types[2][16], *list[DATA_MAX_WORDS + 1] = {types[0], types[1]};
    if (reading->skips_coefficients) return MOTE_OK;
    for (int i = 0, type = 0; i < 2; i++) {
        if (i < type_columns) TRY(take_type(reading, &type));
        snprintf(types[i], sizeof types[i], "%d", type);
    }
    memcpy(list + 2, words->list + words->taken, (size_t)words_left(words) * sizeof *list);
    Words line = {
        .origin = words->origin, .command = "pair_coeff", .list = list, .count = 2 + words_left(words)};
    TRY(md_set_pair_coeff(reading->md, &line));
    return words_end(&line);
}

static Status read_own_coefficients(Reading *reading) {
    return read_coefficients(reading, 1);
}

static Status read_cross_coefficients(Reading *reading) {
    return read_coefficients(reading, 2);
}

static Status take_place(Reading *reading, HostAtom *atom) {
    const int most_image = (1 << (IMAGE_BITS - 1)) - 1;
    const Space *space = &reading->md->space;
    Words *words = &reading->file.words;
    TRY(take_vector(words, "a coordinate", atom->position));
    for (int axis = 0; axis < 3; axis++) {
        double *at = &atom->position[axis];
        if (words_left(words) > 0)
            TRY(words_int(words, "an image flag", -most_image, most_image, &atom->image[axis]));
        if (axis >= space->dimensions && fabs(*at) > 1e-12)
            return BAD_INPUT(words->origin, "z must be 0 in two dimensions");
        *at = axis < space->dimensions ? *at + reading->shift[axis] : 0;
        atom->image[axis] += space_wrap(space, axis, at);
        if (abs(atom->image[axis]) > most_image || *at < space->lo[axis] || *at > space->hi[axis])
            return BAD_INPUT(words->origin, "the atom is outside the box, which runs from %.8g to %.8g in %c",
                             space->lo[axis], space->hi[axis], "xyz"[axis]);
    }
    return MOTE_OK;
}

static Status read_atom(Reading *reading) {
    Words *words = &reading->file.words;
    if (words->count != 5 && words->count != 8)
        return BAD_INPUT(
            words->origin,
            "an atom of style atomic has 5 values (ID, type, x, y, z), or 8 with image flags, not %d",
            words->count);
    HostAtom atom = {.groups = GROUP_ALL | reading->group_bit}, *added = NULL;
    TRY(words_integer(words, "the atom's ID", 1, MAX_INTEGER, &atom.id));
    TRY(take_type(reading, &atom.type));
    TRY(take_place(reading, &atom));
    if (reading->read_count == reading->ids_capacity) {
        reading->ids_capacity = 2 * reading->ids_capacity + 64;
        TRY(RESIZE(reading->ids, (size_t)reading->ids_capacity));
    }
    atom.id += reading->id_offset;
    reading->ids[reading->read_count++] = (IdEntry){atom.id, reading->md->atom_count, words->origin.line};
    TRY(md_add_atoms(reading->md, 1, &added));
    *added = atom;
    return MOTE_OK;
}

static int compare_ids(const void *a, const void *b) {
    int64_t first = ((const IdEntry *)a)->id, second = ((const IdEntry *)b)->id;
    return (first > second) - (first < second);
}

static const IdEntry *find_id(const Reading *reading, int64_t id) {
    if (reading->read_count == 0) return NULL;
    return bsearch(&(IdEntry){.id = id}, reading->ids, (size_t)reading->read_count, sizeof(IdEntry),
                   compare_ids);
}

static Status refuse_twin(const Reading *reading, int64_t id, int64_t line) {
    return BAD_INPUT(((Origin){reading->file.lines.origin.file, line}),
                     "another atom already has the ID %" PRId64, id);
}

static Status index_atoms(Reading *reading) {
    IdEntry *ids = reading->ids;
    const HostAtoms *atoms = NULL;
    if (!ids) return MOTE_OK;
    qsort(ids, (size_t)reading->read_count, sizeof *ids, compare_ids);
    for (int64_t i = 1; i < reading->read_count; i++)
        if (ids[i].id == ids[i - 1].id)
            return refuse_twin(reading, ids[i].id, max_int(ids[i].line, ids[i - 1].line));
    TRY(md_read_atoms(reading->md, &atoms));
    for (int64_t i = 0; i < reading->first_place; i++) {
        const IdEntry *twin = find_id(reading, atoms->list[i].id);
        if (twin) return refuse_twin(reading, twin->id, twin->line);
    }
    return ALLOCATE(reading->has_velocity, (size_t)reading->read_count);
}

static Status read_velocity(Reading *reading) {
    Words *words = &reading->file.words;
    int64_t id = 0;
    HostAtoms *atoms = NULL;
    TRY(words_integer(words, "the atom's ID", 1, MAX_INTEGER, &id));
    const IdEntry *entry = find_id(reading, id + reading->id_offset);
    if (!entry) return BAD_INPUT(words->origin, "there is no atom %" PRId64 " in an Atoms section above", id);
    bool *has_velocity = &reading->has_velocity[entry - reading->ids];
    if (*has_velocity) return BAD_INPUT(words->origin, "atom %" PRId64 " has a velocity already", id);
    *has_velocity = true;
    TRY(md_edit_atoms(reading->md, &atoms));
    double *velocity = atoms->list[entry->place].velocity;
    TRY(take_vector(words, "a velocity", velocity));
    if (reading->md->space.dimensions == 2 && velocity[2] != 0)
        return BAD_INPUT(words->origin, "vz must be 0 in two dimensions");
    return words_end(words);
}

typedef struct {
    const char *title;
    Status (*read_row)(Reading *reading);
    int64_t row_count;
    const char *style; // what a comment after the title should say
    bool is_read;
} Section;

static Status check_style(const Reading *reading, const Section *section) {
    static const char *const other_atom_styles[] = {"angle", "bond",   "charge",    "dipole",
                                                    "full",  "hybrid", "molecular", "sphere"};
    const DataFile *file = &reading->file;
    if (section->read_row == read_atom)
        for (int i = 0; i < COUNT_OF(other_atom_styles); i++)
            if (strcmp(file->comment, other_atom_styles[i]) == 0)
                return BAD_INPUT(file->words.origin, "atom style %s is not supported", file->comment);
    if (!section->style || reading->skips_coefficients) return MOTE_OK;
    if (!reading->md->pair)
        return BAD_INPUT(file->words.origin, "%s need a pair_style before read_data, or the keyword nocoeff",
                         section->title);
    if (*file->comment && strncmp(file->comment, section->style, strlen(section->style)) != 0)
        message_warn(file->words.origin, "these coefficients are for %s, but the pair style is %s",
                     file->comment, section->style);
    return MOTE_OK;
}

static Status read_section(Reading *reading, Section *section) {
    DataFile *file = &reading->file;
    if (section->is_read)
        return BAD_INPUT(file->words.origin, "there is a second %s section", section->title);
    section->is_read = true;
    TRY(check_style(reading, section));
    for (int64_t row = 0; row < section->row_count; row++) {
        TRY(data_file_advance(file));
        if (!data_file_at_row(file))
            return BAD_INPUT(file->words.origin,
                             "the %s section ends after %" PRId64 " of the %" PRId64
                             " lines that the header calls for",
                             section->title, row, section->row_count);
        TRY(section->read_row(reading));
    }
    TRY(data_file_advance(file));
    if (data_file_at_row(file))
        return BAD_INPUT(file->words.origin,
                         "the %s section has more than the %" PRId64 " lines that the header calls for%s",
                         section->title, section->row_count,
                         section->row_count ? "" : " (a file's first line is its title, and is skipped)");
    return section->read_row == read_atom ? index_atoms(reading) : MOTE_OK;
}

static Status read_sections(Reading *reading) {
    DataFile *file = &reading->file;
    int64_t types = file->header.type_count, atoms = file->header.atom_count;
    const char *pair_style = md_pair_style_name(reading->md);
    Section sections[] = {
        {"Atoms", read_atom, atoms, NULL, false},
        {"Velocities", read_velocity, atoms, NULL, false},
        {"Masses", read_mass, types, NULL, false},
        {"Pair Coeffs", read_own_coefficients, types, pair_style, false},
        {"PairIJ Coeffs", read_cross_coefficients, types * (types + 1) / 2, pair_style, false},
    };
    while (file->words.count > 0) {
        int i = 0;
        while (i < COUNT_OF(sections) && !data_file_says(file, sections[i].title)) i++;
        if (i == COUNT_OF(sections))
            return BAD_INPUT(file->words.origin,
                             "the section '%s%s' is unknown or not supported (Mote has: Atoms, "
                             "Velocities, Masses, Pair Coeffs, PairIJ Coeffs)",
                             file->list[0], file->words.count > 1 ? " ..." : "");
        TRY(read_section(reading, &sections[i]));
    }
    if (atoms > 0 && !sections[0].is_read)
        return BAD_INPUT(file->words.origin, "the file has no Atoms section");
    return MOTE_OK;
}

static Status read_file(Reading *reading, const char *path) {
    Md *md = reading->md;
    if (reading->adds != md->has_box)
        return BAD_INPUT(reading->origin,
                         md->has_box ? "read_data: there is a box already; use the keyword add, or `clear`"
                                     : "read_data: add needs a box");
    if (reading->adds ? reading->extra_types > 0 : reading->type_offset > 0)
        return BAD_INPUT(reading->origin,
                         "read_data: offset needs the keyword add, and extra/atom/types cannot have it");
    reading->first_place = md->atom_count;
    TRY(data_file_open(&reading->file, path, md->space.dimensions, reading->origin));
    TRY(make_box(reading));
    TRY(read_sections(reading));
    TRY(forget_images(md, reading->origin));
    TRY(md_fit_box(md));
    report_box("Read an", &md->space);
    message_send(MOTE_MESSAGE_OUTPUT, "  %" PRId64 " atoms", reading->read_count);
    return MOTE_OK;
}

Status command_read_data(Script *script, Words *words) {
    Reading reading = {.md = script->md, .origin = words->origin};
    const char *path = NULL;
    TRY(words_text(words, "the file", &path));
    while (words_left(words) > 0) TRY(read_keyword(&reading, words));
    if (script->has_skipped_data) {
        command_stop_check(script, words->origin, "may read what write_data would have written");
        return MOTE_OK;
    }
    TRY(script_keep_name(script, path, &path));
    Status status = read_file(&reading, path);
    lines_close(&reading.file.lines);
    free(reading.ids);
    free(reading.has_velocity);
    return status;
}
