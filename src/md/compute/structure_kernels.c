#include "md/compute/structure_kernels.h"

KERNEL_INLINE bool has_type(TypeRange range, int type) {
    return type >= range.first && type <= range.last;
}

// Only a partner's nearest image is bonded.
KERNEL_INLINE bool is_hidden(const HiddenPartners *hidden, const NeighborWalk *walk) {
    if (!hidden->pattern) return false;
    const Atoms *atoms = walk->atoms;
    for (int axis = 0; axis < 3; axis++)
        if (space_is_periodic(&atoms->space, axis) &&
            fabs(walk->separation[axis]) > space_length(&atoms->space, axis) / 2)
            return false;
    const int32_t *range = &hidden->table[hidden->pattern[walk->own_row]];
    for (int32_t i = range[0]; i < range[1]; i++)
        if (hidden->table[i] == atoms->id[walk->row] - atoms->id[walk->own_row]) return true;
    return false;
}

KERNEL_INLINE bool next_seen(NeighborWalk *walk, const HiddenPartners *hidden) {
    while (neighbor_next(walk))
        if (!is_hidden(hidden, walk)) return true;
    return false;
}

ITEM_KERNEL(count_coordination, StructureArgs) {
    const Atoms *atoms = &args->atoms;
    int count = 0;
    if (atom_in_group(atoms, item, args->group_bit))
        for (NeighborWalk walk = neighbors_of(&args->neighbors, atoms, item);
             next_seen(&walk, &args->hidden);)
            count += atom_in_group(atoms, walk.row, args->neighbor_group_bit) &&
                     has_type(args->types, atoms->type[walk.row]);
    args->values[item] = count;
}

typedef struct {
    double along[3], length_squared;
} Bond;

// Ties go by direction, so that the order of the search does not matter.
KERNEL_INLINE bool is_nearer(const NeighborWalk *walk, const Bond *bond) {
    if (walk->distance_squared != bond->length_squared) return walk->distance_squared < bond->length_squared;
    for (int axis = 0; axis < 3; axis++)
        if (walk->separation[axis] != bond->along[axis]) return walk->separation[axis] < bond->along[axis];
    return false;
}

// Fills `bonds` with up to `most` of the nearest neighbours, nearest first. Returns the number of all.
KERNEL_INLINE int find_nearest(const StructureArgs *args, int64_t row, int most, Bond *bonds) {
    int count = 0;
    for (NeighborWalk walk = neighbors_of(&args->neighbors, &args->atoms, row);
         next_seen(&walk, &args->hidden); count++) {
        if (count >= most && !is_nearer(&walk, &bonds[most - 1])) continue;
        int place = count < most ? count : most - 1;
        for (; place > 0 && is_nearer(&walk, &bonds[place - 1]); place--) bonds[place] = bonds[place - 1];
        for (int axis = 0; axis < 3; axis++) bonds[place].along[axis] = walk.separation[axis];
        bonds[place].length_squared = walk.distance_squared;
    }
    return count;
}

// |a + sign b|^2
KERNEL_INLINE double combined_squared(const Bond *a, double sign, const Bond *b) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double combined = a->along[axis] + sign * b->along[axis];
        sum += combined * combined;
    }
    return sum;
}

// The sum of the N/2 least |R_i + R_j|^2 among the N nearest (Kelchner, Plimpton and Hamilton 1998, eq. 1).
ITEM_KERNEL(centro_symmetry, StructureArgs) {
    Bond bonds[MOST_NEAREST];
    double least[MOST_NEAREST / 2], sum = 0;
    int nearest = args->nearest, half = nearest / 2;
    args->values[item] = 0;
    if (!atom_in_group(&args->atoms, item, args->group_bit)) return;
    if (find_nearest(args, item, nearest, bonds) < nearest) return;
    for (int i = 0; i < half; i++) least[i] = INFINITY;
    for (int i = 0; i < nearest; i++)
        for (int j = 0; j < i; j++) {
            double square = combined_squared(&bonds[i], 1, &bonds[j]);
            if (square >= least[half - 1]) continue;
            int place = half - 1;
            for (; place > 0 && least[place - 1] > square; place--) least[place] = least[place - 1];
            least[place] = square;
        }
    for (int i = 0; i < half; i++) sum += least[i];
    args->values[item] = sum;
}

enum { CLOSE_PACKED_NEIGHBORS = 12, BCC_NEIGHBORS = 14 };

KERNEL_INLINE int count_bits(unsigned bits) {
    int count = 0;
    for (; bits; bits &= bits - 1) count++;
    return count;
}

// As decimal digits: the neighbours that a pair has in common, the bonds among those, and the most and the
// fewest of them at one. `joined` has, for each neighbour, a bit for each other one that it is bonded to.
KERNEL_INLINE int pair_signature(const unsigned *joined, int count, int neighbor) {
    unsigned common = joined[neighbor];
    int ends = 0, most = 0, fewest = count;
    for (int i = 0; i < count; i++) {
        if (!(common >> i & 1)) continue;
        int bonds = count_bits(joined[i] & common);
        ends += bonds;
        most = bonds > most ? bonds : most;
        fewest = bonds < fewest ? bonds : fewest;
    }
    return ends > 18 || fewest > 9 ? 0 : 1000 * count_bits(common) + 100 * (ends / 2) + 10 * most + fewest;
}

KERNEL_INLINE LocalOrder pattern_of(const unsigned *joined, int count) {
    int fcc = 0, hcp = 0, icosahedral = 0, bcc_far = 0, bcc_near = 0;
    for (int i = 0; i < count; i++) {
        int signature = pair_signature(joined, count, i);
        fcc += signature == 4211;
        hcp += signature == 4220;
        icosahedral += signature == 5522;
        bcc_far += signature == 4422;
        bcc_near += signature == 6622;
    }
    if (count == BCC_NEIGHBORS) return bcc_far == 6 && bcc_near == 8 ? PATTERN_BCC : PATTERN_OTHER;
    if (fcc == 6 && hcp == 6) return PATTERN_HCP;
    return fcc == count ? PATTERN_FCC : icosahedral == count ? PATTERN_ICOSAHEDRAL : PATTERN_OTHER;
}

// Common neighbour analysis (Faken and Jonsson 1994).
ITEM_KERNEL(common_neighbors, StructureArgs) {
    Bond bonds[BCC_NEIGHBORS];
    unsigned joined[BCC_NEIGHBORS] = {0};
    args->values[item] = 0;
    if (!atom_in_group(&args->atoms, item, args->group_bit)) return;
    int count = find_nearest(args, item, BCC_NEIGHBORS, bonds);
    args->values[item] = PATTERN_OTHER;
    if (count != CLOSE_PACKED_NEIGHBORS && count != BCC_NEIGHBORS) return;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++) {
            if (combined_squared(&bonds[i], -1, &bonds[j]) >= args->neighbors.cutoff_squared) continue;
            joined[i] |= 1U << j;
            joined[j] |= 1U << i;
        }
    args->values[item] = pattern_of(joined, count);
}

ITEM_KERNEL(count_distances, DistanceArgs) {
    const Atoms *atoms = &args->atoms;
    if (!atom_in_group(atoms, item, args->group_bit)) return;
    const int type = atoms->type[item];
    const int64_t stride = args->bin_count + HISTOGRAM_EXTRAS, copy = item / 64 % HISTOGRAM_COPIES;
    int64_t *counts = args->counts + copy * args->histogram_count * stride;
    for (int i = 0; i < args->histogram_count; i++) {
        bool is_first = has_type(args->types[2 * i], type),
             is_second = has_type(args->types[2 * i + 1], type);
        int64_t *extras = counts + i * stride + args->bin_count;
        if (is_first) atomic_add_64(&extras[COUNT_OF_FIRST], 1);
        if (is_second) atomic_add_64(&extras[COUNT_OF_SECOND], 1);
        if (is_first && is_second) atomic_add_64(&extras[COUNT_OF_BOTH], 1);
    }
    for (NeighborWalk walk = neighbors_of(&args->neighbors, atoms, item); next_seen(&walk, &args->hidden);) {
        int bin = (int)(sqrt(walk.distance_squared) * args->bins_per_length);
        if (bin >= args->bin_count || !atom_in_group(atoms, walk.row, args->group_bit)) continue;
        for (int i = 0; i < args->histogram_count; i++)
            if (has_type(args->types[2 * i], type) && has_type(args->types[2 * i + 1], atoms->type[walk.row]))
                atomic_add_64(&counts[i * stride + bin], 1);
    }
}

KERNEL_INLINE void find_layers(const Atoms *atoms, int64_t row, int layers[3]) {
    double point[3];
    for (int axis = 0; axis < 3; axis++) point[axis] = wrapped_position(atoms, row, axis);
    space_to_fractions(&atoms->space, point, point);
    for (int axis = 0; axis < 3; axis++)
        layers[axis] = (int)fmin(fmax(point[axis] * SET_LAYERS, 0.0), SET_LAYERS - 1.0);
}

ITEM_KERNEL(mark_occupied, OccupationArgs) {
    int layers[3];
    find_layers(&args->atoms, item, layers);
    for (int axis = 0; axis < 3; axis++) {
        int32_t *mark = &args->marks[axis * SET_LAYERS + layers[axis]];
        if (*(volatile int32_t *)mark == 0) atomic_add_32(mark, 1);
    }
}

ITEM_KERNEL(pack_copies, CopyArgs) {
    int layers[3];
    find_layers(&args->atoms, item, layers);
    for (int peer = 0; peer < args->peer_count; peer++) {
        bool is_wanted = true;
        for (int axis = 0; axis < 3; axis++)
            is_wanted &= layer_set_has(&args->wishes[peer], axis, layers[axis]);
        if (!is_wanted) continue;
        const int64_t place = atomic_add_64(&args->cursors[peer], 1);
        if (args->message)
            columns_pack_row(&args->columns, item,
                             packed_row_at(args->message + place * columns_packed_words(&args->columns)));
    }
}

ITEM_KERNEL(join_copies, JoinArgs) {
    const int64_t copy = item - args->own_count;
    if (copy < 0)
        columns_copy_row(&args->all, item, &args->own, item);
    else
        columns_unpack_row(
            &args->all, item,
            packed_row_at((uint32_t *)args->message + copy * columns_packed_words(&args->all)));
}
