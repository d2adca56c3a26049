#include "pic/particles/seed_kernels.h"

#include "base/random.h"
#include "pic/particles/position.h"

enum { DRAW_POSITION, DRAW_MOMENTUM };

typedef struct {
    uint64_t id;
    fixed position[3];
    double momentum[3], weight;
} NewParticle;

// IDs count the places where a particle could be made, so they depend on no other particle.
KERNEL_INLINE uint64_t id_of_place(const SeedArgs *args, int64_t place) {
    return (uint64_t)place * (uint64_t)args->species_count + (uint64_t)args->species_index + 1;
}

KERNEL_INLINE fixed fixed_position(int cell, double fraction, int dims) {
    fixed within = (fixed)(fraction * (double)one_cell(dims) + 0.5);
    return cell * one_cell(dims) + (within < one_cell(dims) ? within : one_cell(dims) - 1);
}

KERNEL_INLINE void check_particle(const SeedArgs *args, const NewParticle *particle) {
    // Above this, gamma itself would leave the range of a real.
    const double largest_momentum = REAL_BITS == 32 ? 1e37 : 1e170;
    const double *u = particle->momentum;
    if (!(fabs(u[0]) + fabs(u[1]) + fabs(u[2]) < largest_momentum))
        atomic_add_64(&args->faults->bad_momentum, 1);
    if (!isfinite((real)particle->weight)) atomic_add_64(&args->faults->bad_weight, 1);
}

KERNEL_INLINE void write_particle(const SpeciesView *species, int64_t tile, const NewParticle *particle) {
    const int64_t row = tiled_new_row(&species->tiled, tile);
    for (int axis = 0; axis < 3; axis++) {
        if (axis_is_active(species->grid.dims, axis)) species->position[axis][row] = particle->position[axis];
        species->momentum[axis][row] = (real)particle->momentum[axis];
    }
    species->weight[row] = (real)particle->weight;
    species->id[row] = particle->id;
}

// Most formulas are one number, which needs no call.
KERNEL_INLINE double value_at(Formula formula, const double position[3]) {
    if (formula.length == 0) return 0;
    return formula_is_constant(formula) ? formula.steps[0].number : formula_evaluate(formula, position);
}

// Puts particle `k` of a cell in its place, and says whether that is within the bounds.
KERNEL_INLINE bool place_particle(const SeedArgs *args, const TileFrame *frame, Cell cell, int k,
                                  NewParticle *particle, double position[3]) {
    const SpeciesSetup *setup = &args->setup;
    const int dims = args->species.grid.dims;
    RandomDraw fractions;
    if (setup->placement == PLACEMENT_RANDOM) {
        RandomKey key = {args->seed, DRAW_POSITION, particle->id, 0};
        fractions = random_uniform(key);
    } else {
        for (int axis = 0; axis < 3; k /= setup->per_cell[axis++])
            fractions.value[axis] = (k % setup->per_cell[axis] + 0.5) / setup->per_cell[axis];
    }
    bool inside = true;
    for (int axis = 0; axis < 3; axis++) {
        particle->position[axis] =
            fixed_position(cell.at[axis] - frame->cells.lo[axis], fractions.value[axis], dims);
        position[axis] = grid_position(&args->species.grid, axis, cell.at[axis] + fractions.value[axis]);
        inside &= position[axis] >= setup->bounds[axis][0] && position[axis] < setup->bounds[axis][1];
    }
    return inside;
}

// Returns the gamma of the distribution there. While counting, the momentum is only a typical one.
KERNEL_INLINE double draw_momentum(const SeedArgs *args, NewParticle *particle, const double position[3]) {
    const SpeciesSetup *setup = &args->setup;
    RandomKey key = {args->seed, DRAW_MOMENTUM, particle->id, 0};
    RandomDraw draw = {{1, 1, 1, 1}};
    if (args->writes && setup->spread != SPREAD_NONE)
        draw = setup->spread == SPREAD_NORMAL ? random_normal(key) : random_uniform(key);
    double square = 1;
    for (int axis = 0; axis < 3; axis++) {
        double mean = value_at(setup->momentum_mean[axis], position);
        double spread = setup->spread == SPREAD_NONE ? 0 : value_at(setup->momentum_spread[axis], position);
        particle->momentum[axis] =
            mean + spread * (setup->spread == SPREAD_UNIFORM ? 2 * draw.value[axis] - 1 : draw.value[axis]);
        square += mean * mean + spread * spread / (setup->spread == SPREAD_UNIFORM ? 3 : 1);
    }
    return sqrt(square);
}

KERNEL_INLINE bool meets_bounds(const SeedArgs *args, Box cells) {
    for (int axis = 0; axis < 3; axis++)
        if (grid_position(&args->species.grid, axis, cells.hi[axis]) < args->setup.bounds[axis][0] ||
            grid_position(&args->species.grid, axis, cells.lo[axis]) > args->setup.bounds[axis][1])
            return false;
    return true;
}

GROUP_KERNEL(seed_cells, SeedArgs) {
    const SpeciesSetup *setup = &args->setup;
    const TileFrame frame = tile_frame_at(&args->species, group);
    if (!meets_bounds(args, frame.cells)) return;
    const int per_cell = setup->per_cell[0] * setup->per_cell[1] * setup->per_cell[2];
    const int cells = (int)box_volume(frame.cells);
    const double volume = cell_volume(&args->species.grid) / per_cell;
    int64_t count = 0;
    double peak = 0;
    // Neighbouring rows get different cells, whose deposits do not collide.
    for (int64_t candidate = team.rank; candidate < (int64_t)cells * per_cell; candidate += team.size) {
        const int k = (int)(candidate / cells);
        const Cell cell = box_cell(frame.cells, candidate - (int64_t)k * cells);
        NewParticle particle;
        double position[3];
        particle.id = id_of_place(args, box_index(args->species.tiled.block.domain, cell) * per_cell + k);
        if (!place_particle(args, &frame, cell, k, &particle, position)) continue;
        double density = value_at(setup->density, position);
        if (isnan(density) && !args->writes) atomic_add_64(&args->faults->bad_density, 1);
        if (!(density > 0 && density >= setup->density_min)) continue;
        density = fmin(density, setup->density_max);
        particle.weight = density * volume;
        const double gamma = draw_momentum(args, &particle, position);
        if (args->writes) {
            write_particle(&args->species, group, &particle);
            continue;
        }
        check_particle(args, &particle);
        peak = fmax(peak, density / gamma);
        count++;
    }
    if (count == 0) return;
    int64_t peak_bits;
    memcpy(&peak_bits, &peak, sizeof peak);
    atomic_max_64(&args->peak_densities[group], peak_bits);
    tiled_announce(&args->species.tiled, NO_TILE, group, count);
}

ITEM_KERNEL(seed_listed, SeedArgs) {
    const GridSetup *grid = &args->species.grid;
    const Block *block = &args->species.tiled.block;
    const ListedParticle *listed = &args->setup.listed[item];
    NewParticle particle;
    particle.id = id_of_place(args, item);
    particle.weight = listed->weight;
    Cell tile = {{0, 0, 0}};
    for (int axis = 0; axis < 3; axis++) {
        particle.momentum[axis] = listed->momentum[axis];
        particle.position[axis] = 0;
        if (!axis_is_active(grid->dims, axis)) continue;
        double cells = (listed->position[axis] - grid->lo[axis]) / grid_spacing(grid, axis);
        if (block->periodic[axis]) cells -= grid->cells[axis] * floor(cells / grid->cells[axis]);
        const int cell = (int)fmax(0.0, fmin(floor(cells), grid->cells[axis] - 1.0));
        tile.at[axis] = cell >> block->tile_bits[axis];
        particle.position[axis] = fixed_position(cell - (tile.at[axis] << block->tile_bits[axis]),
                                                 fmax(cells - cell, 0.0), grid->dims);
    }
    if (!box_contains(block_tiles(block, block->owned), tile)) return;
    if (args->writes) {
        write_particle(&args->species, block_tile_index(block, tile), &particle);
    } else {
        check_particle(args, &particle);
        tiled_announce(&args->species.tiled, NO_TILE, block_tile_index(block, tile), 1);
    }
}
