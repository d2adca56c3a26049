#include "base/memory.h"
#include "input/lammps/arguments.h"
#include "input/lammps/commands.h"
#include "input/lammps/regions.h"

#include <inttypes.h>

enum { X, VX = 3, TYPE = 6, TYPE_FRACTION, TYPE_RATIO, TYPE_SUBSET, IMAGE };
static const char keywords[] = "x y z vx vy vz type type/fraction type/ratio type/subset image";

typedef struct {
    Script *script;
    Words *words;
    bool *is_chosen; // by the place in md_read_atoms
    int64_t chosen_count, changed_count;
    AtomValues values;
} Setting;

static Status choose_atoms(Setting *setting) {
    enum { BY_ID, BY_TYPE, BY_GROUP, BY_REGION };
    Script *script = setting->script;
    Words *words = setting->words;
    int style = 0, first = 1, last = INT32_MAX;
    uint32_t group_bit = GROUP_ALL;
    NamedRegion *region = NULL;
    TRY(words_choice(words, "a style", SET_STYLES, &style));
    if (style == BY_ID) TRY(words_range(words, "the atom's ID", INT32_MAX, &first, &last));
    if (style == BY_TYPE) TRY(words_range(words, "the type", script->md->type_count, &first, &last));
    if (style == BY_GROUP) TRY(take_group(script, words, &group_bit));
    if (style == BY_REGION) TRY(take_region(script, words, false, &region));
    const HostAtoms *atoms = NULL;
    TRY(md_read_atoms(script->md, &atoms));
    TRY(ALLOCATE(setting->is_chosen, (size_t)atoms->count));
    for (int64_t i = 0; i < atoms->count; i++) {
        const HostAtom *atom = &atoms->list[i];
        int64_t number = style == BY_ID ? min_int(atom->id, INT32_MAX) : atom->type;
        setting->is_chosen[i] =
            number >= first && number <= last && (atom->groups & group_bit) &&
            region_holds_place(region_on_host(region), &script->md->space, atom->position);
        setting->chosen_count += setting->is_chosen[i];
    }
    return MOTE_OK;
}

static Status store(const Setting *setting, int keyword, HostAtom *atom, double value) {
    const Md *md = setting->script->md;
    Origin origin = setting->words->origin;
    if (keyword < TYPE) {
        if (keyword % 3 >= md->space.dimensions && value != 0)
            return BAD_INPUT(origin, "set: z and vz must be 0 in two dimensions");
        (keyword < VX ? atom->position : atom->velocity)[keyword % 3] = value;
    } else if (keyword == TYPE) {
        if (value < 1 || value >= md->type_count + 1)
            return BAD_INPUT(origin, "set: the type %g is not from 1 to %d", value, md->type_count);
        atom->type = (int32_t)value;
    } else {
        int axis = keyword - IMAGE;
        if (fabs(value) >= 1 << (IMAGE_BITS - 1))
            return BAD_INPUT(origin, "set: the image flag %g is too large", value);
        if (value != 0 && !space_is_periodic(&md->space, axis))
            return BAD_INPUT(origin, "set: the image flag must be 0, as the box is not periodic in %c",
                             "xyz"[axis]);
        atom->image[axis] = (int)value;
    }
    return MOTE_OK;
}

static Status set_values(Setting *setting, int keyword) {
    HostAtoms *atoms = NULL;
    free(setting->values.list);
    TRY(take_atom_values(setting->script, setting->words, "the value", &setting->values));
    if (keyword >= TYPE && !setting->values.is_variable && fmod(setting->values.number, 1) != 0)
        return BAD_INPUT(setting->words->origin, "set: %g is not a whole number", setting->values.number);
    TRY(md_edit_atoms(setting->script->md, &atoms));
    for (int64_t i = 0; i < atoms->count; i++)
        if (setting->is_chosen[i])
            TRY(store(setting, keyword, &atoms->list[i], atom_value(&setting->values, i)));
    setting->changed_count = setting->chosen_count;
    return MOTE_OK;
}

static Status set_types_at_random(Setting *setting, int keyword) {
    Words *words = setting->words;
    int type = 0, seed = 0;
    double fraction = 0;
    Sample sample = {.left = setting->chosen_count};
    TRY(words_int(words, "the type", 1, setting->script->md->type_count, &type));
    TRY(keyword == TYPE_SUBSET ? words_integer(words, "the number of atoms", 0, sample.left, &sample.wanted)
                               : take_fraction(words, &fraction));
    TRY(take_seed(words, keyword == TYPE_FRACTION ? PARK_MILLER_MAX_SEED : RANMAR_MAX_SEED, &seed));
    if (keyword == TYPE_RATIO) sample.wanted = (int64_t)(fraction * (double)sample.left);
    if (keyword != TYPE_FRACTION) sample.generator = ranmar_start(seed);
    HostAtoms *atoms = NULL;
    TRY(md_edit_atoms(setting->script->md, &atoms));
    for (int64_t i = 0; i < atoms->count; i++) {
        if (!setting->is_chosen[i]) continue;
        ParkMiller own = park_miller_at(seed, atoms->list[i].position);
        if (keyword == TYPE_FRACTION ? park_miller_uniform(&own) > fraction : !sample_takes_next(&sample))
            continue;
        atoms->list[i].type = type;
        setting->changed_count++;
    }
    return MOTE_OK;
}

static Status set_keywords(Setting *setting) {
    Words *words = setting->words;
    TRY(choose_atoms(setting));
    do {
        const char *name = words_peek(words);
        int keyword = 0;
        setting->changed_count = 0;
        TRY(words_choice(words, "a keyword", keywords, &keyword));
        if (keyword <= TYPE) TRY(set_values(setting, keyword));
        if (keyword > TYPE && keyword < IMAGE) TRY(set_types_at_random(setting, keyword));
        for (int axis = 0; keyword == IMAGE && axis < 3; axis++)
            if (!words_accept(words, "NULL")) TRY(set_values(setting, IMAGE + axis));
        message_send(MOTE_MESSAGE_OUTPUT, "  %" PRId64 " settings made for %s", setting->changed_count, name);
    } while (words_left(words) > 0);
    return MOTE_OK;
}

Status command_set(Script *script, Words *words) {
    Setting setting = {.script = script, .words = words};
    Status status = set_keywords(&setting);
    free(setting.is_chosen);
    free(setting.values.list);
    return status;
}
