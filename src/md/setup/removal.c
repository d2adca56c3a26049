#include "md/setup/removal.h"

#include "md/setup/proximity.h"

typedef struct {
    const HostAtom *atoms;
    const bool *doomed;
    uint32_t first_bit, second_bit;
    int64_t own;
} Overlap;

// Across a periodic face, of two atoms that could each go, the one with the lower ID does.
static bool dooms_own(void *context, int64_t other, bool wraps) {
    const Overlap *overlap = context;
    const HostAtom *own = &overlap->atoms[overlap->own], *atom = &overlap->atoms[other];
    if (atom == own || !(atom->groups & overlap->second_bit)) return false;
    if (!wraps) return !overlap->doomed[other];
    return !(own->groups & overlap->second_bit) || !(atom->groups & overlap->first_bit) || own->id < atom->id;
}

Status mark_overlaps(Md *md, double distance, uint32_t first_bit, uint32_t second_bit, bool *doomed) {
    const HostAtoms *atoms = NULL;
    TRY(md_fit_box(md));
    TRY(md_read_atoms(md, &atoms));
    Proximity proximity;
    Status status = proximity_create(&proximity, &md->space, distance, atoms->count);
    Overlap overlap = {atoms->list, doomed, first_bit, second_bit, 0};
    for (int64_t i = 0; status == MOTE_OK && i < atoms->count; i++)
        proximity_add(&proximity, atoms->list[i].position);
    for (; status == MOTE_OK && overlap.own < atoms->count; overlap.own++) {
        const HostAtom *atom = &atoms->list[overlap.own];
        doomed[overlap.own] =
            (atom->groups & first_bit) && proximity_finds(&proximity, atom->position, dooms_own, &overlap);
    }
    proximity_release(&proximity);
    return status;
}

Status remove_atoms(Md *md, bool *doomed, bool renumbers) {
    HostAtoms *atoms = NULL;
    TRY(md_edit_atoms(md, &atoms));
    int64_t count = atoms->count;
    for (int64_t i = 0; i < count; i++)
        while (i < count && doomed[i]) {
            atoms->list[i] = atoms->list[--count];
            doomed[i] = doomed[count];
        }
    for (int64_t i = 0; renumbers && i < count; i++) atoms->list[i].id = i + 1;
    md_keep_atoms(md, count);
    return MOTE_OK;
}
