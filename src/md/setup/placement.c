#include "md/setup/placement.h"

#include "md/setup/generators.h"
#include "md/setup/proximity.h"

#include <inttypes.h>
#include <string.h>

// More sites or atoms than this come from a mistake in the units, and would take hours to count.
static const double MAX_SITES = 2e10;

Status highest_id(Md *md, int64_t *id) {
    const HostAtoms *atoms = NULL;
    TRY(md_read_atoms(md, &atoms));
    *id = 0;
    for (int64_t i = 0; i < atoms->count; i++) *id = max_int(*id, atoms->list[i].id);
    return MOTE_OK;
}

static Status add_numbered(Md *md, int64_t count, HostAtom **first) {
    int64_t id = 0;
    TRY(highest_id(md, &id));
    TRY(md_add_atoms(md, count, first));
    for (int64_t i = 0; i < count; i++) (*first)[i].id = ++id;
    return MOTE_OK;
}

static void put(HostAtom *atom, int type, const double position[3]) {
    atom->type = type;
    memcpy(atom->position, position, sizeof atom->position);
}

// A site on a periodic face is taken on the lower side only, whichever way it was rounded.
static bool box_takes_site(const Space *space, const double position[3]) {
    for (int axis = 0; axis < 3; axis++) {
        double margin = space_is_periodic(space, axis) ? 1e-6 * space_length(space, axis) : 0;
        if (position[axis] < space->lo[axis] - margin || position[axis] >= space->hi[axis] - 2 * margin)
            return false;
    }
    return true;
}

typedef struct {
    const Space *space;
    const Lattice *lattice;
    Region region;
    const int *types;
    int64_t first[3], last[3]; // unit cells
    Sample *sample;            // may be NULL
} Sites;

// Counts the sites, and gives them to the atoms unless those are NULL.
static int64_t visit_sites(const Sites *sites, HostAtom *atoms) {
    const Lattice *lattice = sites->lattice;
    int64_t count = 0;
    for (int64_t k = sites->first[2]; k <= sites->last[2]; k++)
        for (int64_t j = sites->first[1]; j <= sites->last[1]; j++)
            for (int64_t i = sites->first[0]; i <= sites->last[0]; i++)
                for (int b = 0; b < lattice->basis_count; b++) {
                    const double *basis = lattice->basis[b];
                    double cell[3] = {(double)i + basis[0], (double)j + basis[1], (double)k + basis[2]},
                           at[3];
                    lattice_to_box(lattice, cell, at);
                    if (!box_takes_site(sites->space, at) ||
                        !region_holds_place(sites->region, sites->space, at) ||
                        (sites->sample && !sample_takes_next(sites->sample)))
                        continue;
                    if (atoms) put(&atoms[count], sites->types[b], at);
                    count++;
                }
    return count;
}

static Status find_cells(Sites *sites, const Volume *volume, Origin origin) {
    double first[3], last[3], site_count = sites->lattice->basis_count;
    lattice_cover(sites->lattice, volume->lo, volume->hi, first, last);
    if (sites->space->dimensions == 2) first[2] = last[2] = 0;
    for (int axis = 0; axis < 3; axis++) {
        site_count *= last[axis] - first[axis] + 1;
        if (!(site_count < MAX_SITES && fabs(first[axis]) < 0x1p52))
            return BAD_INPUT(origin,
                             "the box spans over %g lattice sites: check the lattice and the region's units",
                             MAX_SITES);
        sites->first[axis] = (int64_t)first[axis];
        sites->last[axis] = (int64_t)last[axis];
    }
    return MOTE_OK;
}

static bool is_empty(const Volume *volume) {
    return volume->lo[0] > volume->hi[0] || volume->lo[1] > volume->hi[1] || volume->lo[2] > volume->hi[2];
}

Status place_on_lattice(Md *md, const Lattice *lattice, const Volume *volume, const LatticeFill *fill,
                        Origin origin) {
    Sites sites = {.space = &md->space, .lattice = lattice, .region = volume->region, .types = fill->types};
    if (is_empty(volume)) return MOTE_OK;
    TRY(find_cells(&sites, volume, origin));
    int64_t count = visit_sites(&sites, NULL);
    Sample sample = {.left = count};
    if (fill->seed) {
        if (fill->count > count)
            return BAD_INPUT(origin, "the lattice has only %" PRId64 " sites there", count);
        count = sample.wanted = fill->count ? fill->count : (int64_t)(fill->fraction * (double)count);
        sample.generator = ranmar_start(fill->seed);
        sites.sample = &sample;
    }
    HostAtom *atoms = NULL;
    TRY(add_numbered(md, count, &atoms));
    visit_sites(&sites, atoms);
    return MOTE_OK;
}

static bool find_free_place(const Space *space, const Volume *volume, const Proximity *others, int tries,
                            ParkMiller *generator, double at[3]) {
    for (int try = 0; try < tries; try++) {
        for (int axis = 0; axis < 3; axis++)
            at[axis] =
                volume->lo[axis] + park_miller_uniform(generator) * (volume->hi[axis] - volume->lo[axis]);
        if (space->dimensions == 2) at[2] = 0;
        if (region_contains(volume->region, at[0], at[1], at[2]) &&
            !(others && proximity_finds(others, at, NULL, NULL)))
            return true;
    }
    return false;
}

static Status scatter(Md *md, const Volume *volume, const RandomFill *fill, Proximity *others) {
    int64_t old_count = md->atom_count, placed = 0;
    HostAtom *atoms = NULL;
    TRY(add_numbered(md, fill->count, &atoms));
    if (others) TRY(proximity_create(others, &md->space, fill->least_distance, md->atom_count));
    for (int64_t i = -old_count; others && i < 0; i++) proximity_add(others, atoms[i].position);
    ParkMiller generator = {.state = fill->seed};
    park_miller_skip(&generator, 30);
    for (int64_t i = 0; i < fill->count; i++) {
        double at[3];
        if (!find_free_place(&md->space, volume, others, fill->tries, &generator, at)) continue;
        put(&atoms[placed++], fill->type, at);
        if (others) proximity_add(others, at);
    }
    md_keep_atoms(md, old_count + placed);
    return MOTE_OK;
}

Status place_at_random(Md *md, const Volume *volume, const RandomFill *fill, Origin origin) {
    if (is_empty(volume)) return BAD_INPUT(origin, "the region lies outside the box");
    if ((double)fill->count > MAX_SITES) return BAD_INPUT(origin, "over %g atoms are asked for", MAX_SITES);
    Proximity others = {0};
    Status status = scatter(md, volume, fill, fill->least_distance > 0 ? &others : NULL);
    proximity_release(&others);
    return status;
}

Status place_one(Md *md, int type, const double position[3], bool wraps) {
    double at[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = position[axis];
        if (wraps) space_wrap(&md->space, axis, &at[axis]);
        if (at[axis] < md->space.lo[axis] || at[axis] >= md->space.hi[axis]) return MOTE_OK;
    }
    HostAtom *atom = NULL;
    TRY(add_numbered(md, 1, &atom));
    put(atom, type, at);
    return MOTE_OK;
}

// Copies are stored with z fastest, but numbered with x fastest.
static void copy_atom(HostAtom *to, HostAtom atom, const Space *space, const int copies[3], int64_t copy,
                      int64_t ids) {
    const int64_t shift[3] = {copy / copies[2] / copies[1], copy / copies[2] % copies[1], copy % copies[2]};
    *to = atom;
    to->id += ((shift[2] * copies[1] + shift[1]) * copies[0] + shift[0]) * ids;
    for (int axis = 0; axis < 3; axis++) {
        to->position[axis] =
            host_atom_unwrapped(space, &atom, axis) + (double)shift[axis] * space_length(space, axis);
        to->image[axis] = 0;
    }
}

Status replicate_atoms(Md *md, const int copies[3], Origin origin) {
    const Space old = md->space;
    Space space = old;
    int64_t count = md->atom_count, ids = 0;
    TRY(highest_id(md, &ids));
    double factor = (double)copies[0] * copies[1] * copies[2];
    if (factor * (double)max_int(count, 1) > MAX_SITES || factor * (double)ids > 0x1p53)
        return BAD_INPUT(origin, "%g copies make too many atoms, or too high IDs", factor);
    HostAtom *added = NULL;
    TRY(md_add_atoms(md, ((int64_t)factor - 1) * count, &added));
    HostAtom *atoms = added - count;
    for (int64_t i = (int64_t)factor * count - 1; i >= 0; i--)
        copy_atom(&atoms[i], atoms[i % count], &old, copies, i / count, ids);
    for (int axis = 0; axis < 3; axis++)
        space.hi[axis] = old.lo[axis] + copies[axis] * space_length(&old, axis);
    TRY(md_set_space(md, space, origin));
    return md_fit_box(md);
}

Status remap_atoms(Md *md, uint32_t group_bit, const Space *from, const Space *to) {
    HostAtoms *atoms = NULL;
    TRY(md_edit_atoms(md, &atoms));
    for (HostAtom *atom = atoms->list; atom < atoms->list + atoms->count; atom++)
        for (int axis = 0; axis < 3 && (atom->groups & group_bit); axis++) {
            double fraction = 1 / space_length(from, axis) * (atom->position[axis] - from->lo[axis]);
            atom->position[axis] = space_length(to, axis) * fraction + to->lo[axis];
        }
    return MOTE_OK;
}

Status forget_images(Md *md, Origin origin) {
    HostAtoms *atoms = NULL;
    TRY(md_edit_atoms(md, &atoms));
    for (int axis = 0; axis < 3; axis++) {
        bool was_set = false;
        for (int64_t i = 0; i < atoms->count && !space_is_periodic(&md->space, axis); i++) {
            was_set |= atoms->list[i].image[axis] != 0;
            atoms->list[i].image[axis] = 0;
        }
        if (was_set)
            message_warn(origin, "the box is not periodic in %c, so those image flags are reset",
                         "xyz"[axis]);
    }
    return MOTE_OK;
}
