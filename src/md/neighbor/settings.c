// The commands `neighbor` and `neigh_modify`.
#include "md/md.h"

#include <limits.h>

Status md_set_neighbor(Md *md, Words *words) {
    int style = 0; // all give the same pairs
    TRY(words_not_negative(words, "the skin", &md->neighbor.skin));
    TRY(words_choice(words, "the style", "bin nsq multi multi/old", &style));
    return words_end(words);
}

static Status take_exclusion(Md *md, Words *words) {
    enum { BY_TYPE, BY_GROUP, NONE };
    NeighborSettings *settings = &md->neighbor;
    int kind = 0;
    TRY(words_choice(words, "the kind of exclusion", "type group none", &kind));
    if (kind == NONE) {
        settings->exclusion_count = 0;
        return MOTE_OK;
    }
    Exclusion exclusion = {.by_group = kind == BY_GROUP};
    for (int side = 0; side < 2; side++) {
        const char *group = NULL;
        int type = 0;
        if (kind == BY_GROUP) {
            TRY(words_text(words, "a group", &group));
            TRY(md_find_group(md, group, words->origin, &exclusion.side[side]));
        } else {
            TRY(words_int(words, "an atom type", 1, md->has_box ? md->type_count : INT_MAX, &type));
            exclusion.side[side] = (uint32_t)type;
        }
    }
    if (settings->exclusion_count == MAX_EXCLUSIONS)
        return BAD_INPUT(words->origin, "neigh_modify: more than %d exclusions are not supported",
                         MAX_EXCLUSIONS);
    settings->exclusions[settings->exclusion_count++] = exclusion;
    return MOTE_OK;
}

static Status take_keyword(Md *md, Words *words) {
    NeighborSettings *settings = &md->neighbor;
    if (words_accept(words, "every")) return words_int(words, "every", 1, INT_MAX, &settings->every);
    if (words_accept(words, "delay")) return words_int(words, "delay", 0, INT_MAX, &settings->delay);
    if (words_accept(words, "check")) return words_yes_no(words, "check", &settings->check);
    if (words_accept(words, "once")) return words_yes_no(words, "once", &settings->once);
    if (words_accept(words, "exclude")) return take_exclusion(md, words);
    double size = 0; // these only tune LAMMPS's storage
    if (words_accept(words, "page") || words_accept(words, "one") || words_accept(words, "binsize"))
        return words_number(words, "the size", &size);
    return words_refuse(words, "every delay check once exclude page one binsize");
}

Status md_modify_neighbor(Md *md, Words *words) {
    while (words_left(words) > 0) TRY(take_keyword(md, words));
    return MOTE_OK;
}
