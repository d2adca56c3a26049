// Particles as SI values on the host. Their order in a tile differs from run to run, so they are sorted by
// ID.
#include "base/memory.h"
#include "device/upload.h"
#include "domain/ranks.h"
#include "pic/diagnostics/readout_kernels.h"
#include "pic/state.h"

enum { BATCH_SIZE = 1 << 18 };

typedef struct {
    Pic *pic;
    ReadoutArgs args;
    ParticleVisitor *visit;
    void *context;
    int64_t visited;

    Tile *tiles;
    int64_t *offsets;
    ParticleKey *keys;
    uint64_t *ids;
    double *values;
    Buffer device_offsets, device_keys, device_values;
} Readout;

static int compare_ids(const void *a, const void *b) {
    uint64_t first = ((const ParticleKey *)a)->id, second = ((const ParticleKey *)b)->id;
    return (first > second) - (first < second);
}

// Lists the particles of `count` tiles, whose offsets are set.
static Status sort_keys(Readout *readout, int64_t first_tile, int64_t count) {
    Device *device = readout->pic->device;
    const int64_t *offsets = readout->offsets;
    size_t size = (size_t)offsets[count] * sizeof(ParticleKey);
    TRY(RESIZE(readout->keys, (size_t)offsets[count]));
    TRY(buffer_reserve(&readout->device_keys, device, size, "output"));
    TRY(buffer_upload(&readout->device_offsets, device, offsets, (size_t)count * sizeof *offsets, "output"));
    KeyArgs args = {readout->args.species, first_tile, readout->device_offsets.data,
                    readout->device_keys.data};
    TRY(list_keys(&device->queue, count, &args));
    TRY(queue_download(&device->queue, readout->keys, args.keys, size));
#pragma omp parallel for schedule(dynamic) num_threads(device->threads)
    for (int64_t tile = 0; tile < count; tile++)
        qsort(readout->keys + offsets[tile], (size_t)(offsets[tile + 1] - offsets[tile]), sizeof(ParticleKey),
              compare_ids);
    return queue_upload(&device->queue, args.keys, readout->keys, size);
}

static Status visit_batch(Readout *readout, int64_t first_key, int64_t count) {
    Queue *queue = &readout->pic->device->queue;
    readout->args.keys = (const ParticleKey *)readout->device_keys.data + first_key;
    readout->args.count = count;
    TRY(read_out_particles(queue, count, &readout->args));
    TRY(queue_download(queue, readout->values, readout->args.values,
                       (size_t)count * READOUT_COLUMNS * sizeof(double)));
    for (int64_t i = 0; i < count; i++) readout->ids[i] = readout->keys[first_key + i].id;

    const double *values = readout->values;
    ParticleBatch batch = {readout->visited, count, readout->ids, .weight = values + COLUMN_WEIGHT * count};
    for (int axis = 0; axis < 3; axis++) {
        batch.position[axis] = values + (COLUMN_POSITION + axis) * count;
        batch.momentum[axis] = values + (COLUMN_MOMENTUM + axis) * count;
    }
    for (int c = 0; c < 6; c++) batch.fields[c] = values + (COLUMN_FIELDS + c) * count;
    readout->visited += count;
    return readout->visit(&batch, readout->context);
}

static Status visit_all(Readout *readout, const TiledParticles *store) {
    Device *device = readout->pic->device;
    int64_t tile_count = block_tile_count(store->block);
    size_t batch = (size_t)min_int(store->totals.particles, BATCH_SIZE);
    TRY(tiled_download_tiles(store, &device->queue, &readout->tiles));
    TRY(ALLOCATE(readout->offsets, (size_t)tile_count + 1));
    TRY(ALLOCATE(readout->ids, batch));
    TRY(ALLOCATE(readout->values, batch * READOUT_COLUMNS));
    TRY(buffer_reserve(&readout->device_values, device, batch * READOUT_COLUMNS * sizeof(double), "output"));
    readout->args.values = readout->device_values.data;

    int64_t *offsets = readout->offsets;
    for (int64_t first = 0, count = 0; first < tile_count; first += count) {
        for (count = 0; first + count < tile_count && offsets[count] < BATCH_SIZE; count++)
            offsets[count + 1] = offsets[count] + readout->tiles[first + count].count;
        if (offsets[count] > 0) TRY(sort_keys(readout, first, count));
        for (int64_t key = 0; key < offsets[count]; key += BATCH_SIZE)
            TRY(visit_batch(readout, key, min_int(offsets[count] - key, BATCH_SIZE)));
    }
    return MOTE_OK;
}

Status pic_read_particles(Pic *pic, int species, bool synchronised, ParticleVisitor *visit, void *context) {
    const Species *chosen = &pic->species[species];
    Readout readout = {.pic = pic,
                       .args = {species_view(chosen), species_forces(chosen, pic->step, 0.5),
                                .pushes = synchronised && pic->step > 0},
                       .visit = visit,
                       .context = context,
                       .visited = ranks_sum_before(pic_own_particle_count(pic, species))};
    Status status = visit_all(&readout, &chosen->store);
    free(readout.tiles);
    free(readout.offsets);
    free(readout.keys);
    free(readout.ids);
    free(readout.values);
    buffer_release(&readout.device_offsets);
    buffer_release(&readout.device_keys);
    buffer_release(&readout.device_values);
    return status;
}
