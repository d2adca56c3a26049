#include "pic/particles/seed.h"

#include "base/random.h"
#include "device/upload.h"
#include "pic/particles/seed_kernels.h"

#include <inttypes.h>

static double particles_per_cell(const SpeciesSetup *setup) {
    return (double)setup->per_cell[0] * setup->per_cell[1] * setup->per_cell[2];
}

double species_estimate_count(const SpeciesSetup *setup, const GridSetup *grid) {
    enum { SAMPLES = 4096 };
    if (setup->placement == PLACEMENT_LISTED) return (double)setup->listed_count;
    double count = particles_per_cell(setup), lo[3] = {0}, length[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        if (!axis_is_active(grid->dims, axis)) continue;
        lo[axis] = fmax(grid->lo[axis], setup->bounds[axis][0]);
        length[axis] = fmax(0, fmin(grid->hi[axis], setup->bounds[axis][1]) - lo[axis]);
        count *= length[axis] / grid_spacing(grid, axis);
    }
    int filled = 0;
    for (uint64_t sample = 0; sample < SAMPLES; sample++) {
        RandomDraw position = random_uniform((RandomKey){.subject = sample});
        for (int axis = 0; axis < 3; axis++)
            position.value[axis] = lo[axis] + position.value[axis] * length[axis];
        double density = formula_evaluate(setup->density, position.value);
        filled += density > 0 && density >= setup->density_min;
    }
    return count * filled / SAMPLES;
}

static Status check_listed_positions(const SpeciesSetup *setup, const GridSetup *grid) {
    for (int64_t i = 0; i < setup->listed_count; i++)
        for (int axis = 0; axis < 3; axis++) {
            double position = setup->listed[i].position[axis];
            bool inside = grid->walls[axis][0] == WALL_PERIODIC
                              ? isfinite(position)
                              : position >= grid->lo[axis] && position < grid->hi[axis];
            if (axis_is_active(grid->dims, axis) && !inside)
                return BAD_INPUT(
                    setup->count_origin,
                    "particle %" PRId64 " of '%s' is at %c = %g, outside the box, which spans %g to %g",
                    i + 1, setup->name, "xyz"[axis], position, grid -> lo[axis], grid -> hi[axis]);
        }
    return MOTE_OK;
}

static Status check_places(const Species *species) {
    const PicSetup *run = species->plasma->setup;
    const SpeciesSetup *setup = species->setup;
    if (setup->placement == PLACEMENT_LISTED) return check_listed_positions(setup, &run->grid);
    double per_cell = particles_per_cell(setup);
    if (per_cell > INT32_MAX ||
        per_cell * (double)box_volume(species->store.block->domain) * run->species_count > 0x1p62)
        return BAD_INPUT(setup->count_origin, "'%s' has too many particles in a cell: %g", setup->name,
                         per_cell);
    return MOTE_OK;
}

typedef struct {
    Buffer formulas[7], listed, faults, peak_densities;
} SeedBuffers;

static void release_buffers(SeedBuffers *buffers) {
    for (int i = 0; i < COUNT_OF(buffers->formulas); i++) buffer_release(&buffers->formulas[i]);
    buffer_release(&buffers->listed);
    buffer_release(&buffers->faults);
    buffer_release(&buffers->peak_densities);
}

static Status run_seed_kernel(const Species *species, Device *device, SeedBuffers *buffers, bool writes) {
    const PicSetup *run = species->plasma->setup;
    SeedArgs args = {.species = species_view(species),
                     .setup = *species->setup,
                     .species_index = species->index,
                     .species_count = run->species_count,
                     .seed = run->seed,
                     .writes = writes,
                     .faults = buffers->faults.data,
                     .peak_densities = buffers->peak_densities.data};
    SpeciesSetup *setup = &args.setup;
    if (setup->placement == PLACEMENT_LISTED) {
        TRY(buffer_upload(&buffers->listed, device, setup->listed,
                          (size_t)setup->listed_count * sizeof *setup->listed, "particles"));
        setup->listed = buffers->listed.data;
        return seed_listed(&device->queue, setup->listed_count, &args);
    }
    for (int i = 0; i < COUNT_OF(buffers->formulas); i++) {
        Formula *formula = i < 3   ? &setup->momentum_mean[i]
                           : i < 6 ? &setup->momentum_spread[i - 3]
                                   : &setup->density;
        TRY(formula_upload(&buffers->formulas[i], device, *formula, formula));
    }
    return seed_cells(&device->queue, block_tile_count(species->store.block), &args);
}

static Status refuse_faults(const SpeciesSetup *setup, SeedFaults faults) {
    if (faults.bad_density)
        return BAD_INPUT(setup->density_origin,
                         "the density of '%s' is not a number at %" PRId64 " particles' places", setup->name,
                         faults.bad_density);
    if (faults.bad_weight)
        return BAD_INPUT(setup->placement == PLACEMENT_LISTED ? setup->count_origin : setup->density_origin,
                         "the weight of %" PRId64
                         " particles of '%s' is infinite, or too large for this precision",
                         faults.bad_weight, setup->name);
    if (faults.bad_momentum)
        return BAD_INPUT(setup->momentum_origin,
                         "the momentum of %" PRId64
                         " particles of '%s' is not a number, or too large for this precision",
                         faults.bad_momentum, setup->name);
    return MOTE_OK;
}

static Status count_seeds(Species *species, Device *device, SeedBuffers *buffers, double *peak_densities) {
    size_t peaks_size = (size_t)block_tile_count(species->store.block) * sizeof *peak_densities;
    SeedFaults faults;
    TRY(buffer_reserve(&buffers->faults, device, sizeof faults, "particles"));
    TRY(buffer_reserve(&buffers->peak_densities, device, peaks_size, "tiles"));
    TRY(run_seed_kernel(species, device, buffers, false));
    TRY(queue_download(&device->queue, &faults, buffers->faults.data, sizeof faults));
    TRY(refuse_faults(species->setup, faults));
    TRY(queue_download(&device->queue, peak_densities, buffers->peak_densities.data, peaks_size));
    return tiled_count(&species->store, &device->queue);
}

Status species_count_seeds(Species *species, Device *device, double *peak_densities) {
    TRY(check_places(species));
    SeedBuffers buffers = {0};
    Status status = count_seeds(species, device, &buffers, peak_densities);
    release_buffers(&buffers);
    return status;
}

Status species_seed(Species *species, Device *device) {
    TRY(tiled_make_room(&species->store, &device->queue));
    SeedBuffers buffers = {0};
    Status status = run_seed_kernel(species, device, &buffers, true);
    if (status == MOTE_OK) status = queue_wait(&device->queue);
    release_buffers(&buffers);
    return status;
}
