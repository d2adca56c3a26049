#include "base/memory.h"
#include "input/lammps/arguments.h"
#include "input/lammps/commands.h"
#include "input/lammps/regions.h"
#include "md/setup/removal.h"

#include <inttypes.h>

static Status mark_chosen(Md *md, uint32_t group_bit, const NamedRegion *region, bool *doomed,
                          int64_t *count) {
    const HostAtoms *atoms = NULL;
    TRY(md_read_atoms(md, &atoms));
    for (int64_t i = 0; i < atoms->count; i++) {
        doomed[i] = (atoms->list[i].groups & group_bit) &&
                    region_holds_place(region_on_host(region), &md->space, atoms->list[i].position);
        *count += doomed[i];
    }
    return MOTE_OK;
}

static Status mark_at_random(Script *script, Words *words, bool *doomed) {
    int by_count = 0, seed = 0;
    double fraction = 0;
    bool is_strict = false;
    uint32_t group_bit = 0;
    NamedRegion *region = NULL;
    Sample sample = {0};
    TRY(words_choice(words, "a style of random", "fraction count", &by_count));
    TRY(by_count ? words_integer(words, "the count", 0, INT64_MAX, &sample.wanted)
                 : take_fraction(words, &fraction));
    TRY(words_yes_no(words, by_count ? "the error flag" : "the exact flag", &is_strict));
    TRY(take_group(script, words, &group_bit));
    TRY(take_region(script, words, true, &region));
    TRY(take_seed(words, RANMAR_MAX_SEED, &seed));
    TRY(mark_chosen(script->md, group_bit, region, doomed, &sample.left));
    if (sample.wanted > sample.left) {
        error_record(words->origin, "delete_atoms: only %" PRId64 " atoms can be chosen from", sample.left);
        if (is_strict) return MOTE_BAD_INPUT;
        message_warn(origin_none(), "%s", error_text());
    }
    if (!by_count) sample.wanted = (int64_t)(fraction * (double)sample.left);
    sample.generator = ranmar_start(seed);
    for (int64_t i = 0; i < script->md->atom_count; i++)
        if (doomed[i])
            doomed[i] = by_count || is_strict ? sample_takes_next(&sample)
                                              : ranmar_uniform(&sample.generator) <= fraction;
    return MOTE_OK;
}

static Status mark(Script *script, Words *words, bool *doomed) {
    enum { BY_GROUP, BY_REGION, BY_OVERLAP, AT_RANDOM };
    int style = 0;
    uint32_t group_bit = GROUP_ALL, other_bit = 0;
    NamedRegion *region = NULL;
    double distance = 0;
    TRY(words_choice(words, "a style", DELETE_ATOMS_STYLES, &style));
    if (style == AT_RANDOM) return mark_at_random(script, words, doomed);
    if (style == BY_OVERLAP) {
        TRY(words_positive(words, "the cutoff", &distance));
        TRY(take_group(script, words, &group_bit));
        TRY(take_group(script, words, &other_bit));
        return mark_overlaps(script->md, distance, group_bit, other_bit, doomed);
    }
    TRY(style == BY_GROUP ? take_group(script, words, &group_bit)
                          : take_region(script, words, false, &region));
    return mark_chosen(script->md, group_bit, region, doomed, &(int64_t){0});
}

static Status mark_and_remove(Script *script, Words *words, bool *doomed) {
    bool renumbers = true;
    TRY(mark(script, words, doomed));
    if (words_accept(words, "compress")) TRY(words_yes_no(words, "compress", &renumbers));
    TRY(words_end(words));
    return remove_atoms(script->md, doomed, renumbers);
}

Status command_delete_atoms(Script *script, Words *words) {
    int64_t before = script->md->atom_count;
    bool *doomed = NULL;
    TRY(ALLOCATE(doomed, (size_t)before));
    Status status = mark_and_remove(script, words, doomed);
    free(doomed);
    TRY(status);
    message_send(MOTE_MESSAGE_OUTPUT, "Deleted %" PRId64 " atoms, new total = %" PRId64,
                 before - script->md->atom_count, script->md->atom_count);
    return MOTE_OK;
}
