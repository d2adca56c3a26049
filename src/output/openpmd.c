#include "output/openpmd.h"

#include "base/memory.h"
#include "domain/ranks.h"

#include <dirent.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// Of an object in the file.
typedef struct {
    char text[1024];
} Path;

struct OpenPmdFile {
    Hdf5File *hdf5;
    Path meshes, particles, species;
    bool has_meshes, has_particles;
    uint64_t particle_count;
};

static Path path_below(const Path *parent, const char *name) {
    Path path = *parent;
    size_t used = strlen(path.text);
    if (name) snprintf(path.text + used, sizeof path.text - used, "/%s", name);
    return path;
}

static void add_text(OpenPmdFile *file, const char *object, const char *name, const char *text) {
    hdf5_add_attribute(file->hdf5, object, name, ITEM_TEXT, SCALAR, &text);
}

static void add_number(OpenPmdFile *file, const char *object, const char *name, double number) {
    hdf5_add_attribute(file->hdf5, object, name, ITEM_DOUBLE, SCALAR, &number);
}

static void add_flag(OpenPmdFile *file, const char *object, const char *name, uint32_t flag) {
    hdf5_add_attribute(file->hdf5, object, name, ITEM_UINT32, SCALAR, &flag);
}

static void add_dimension(OpenPmdFile *file, const char *object, Dimension dimension) {
    double powers[7] = {dimension.length, dimension.mass, dimension.time, dimension.current};
    hdf5_add_attribute(file->hdf5, object, "unitDimension", ITEM_DOUBLE, COUNT_OF(powers), powers);
}

void openpmd_warn_of_old_files(const char *folder, Origin origin) {
    DIR *listing = opendir(folder);
    if (!listing) return;
    const struct dirent *item = readdir(listing);
    while (item && fnmatch("openpmd_*.h5", item->d_name, 0) != 0) item = readdir(listing);
    if (item)
        message_warn(origin,
                     "%s holds an earlier run's files: those of the same steps are replaced, others stay",
                     folder);
    closedir(listing);
}

static void describe_step(OpenPmdFile *file, const OpenPmdStep *step) {
    char format[32];
    snprintf(format, sizeof format, "openpmd_%%0%dT", step->step_digits);
    add_text(file, "/", "openPMD", "1.1.0");
    add_flag(file, "/", "openPMDextension", step->is_ed_pic);
    add_text(file, "/", "basePath", "/data/%T/");
    add_text(file, "/", "iterationEncoding", "fileBased");
    add_text(file, "/", "iterationFormat", format);
    add_text(file, "/", "software", "Mote");
    add_text(file, "/", "softwareVersion", MOTE_VERSION);
    if (step->author) add_text(file, "/", "author", step->author);
    Path base;
    snprintf(base.text, sizeof base.text, "/data/%" PRId64, step->step);
    file->meshes = path_below(&base, "fields");
    file->particles = path_below(&base, "particles");
    hdf5_add_group(file->hdf5, base.text);
    add_number(file, base.text, "time", step->time);
    add_number(file, base.text, "dt", step->time_step);
    add_number(file, base.text, "timeUnitSI", 1);
}

Status openpmd_create(const OpenPmdStep *step, OpenPmdFile **file) {
    char *path = NULL;
    Hdf5File *hdf5 = NULL;
    TRY(text_format(&path, "%s/openpmd_%0*" PRId64 ".h5", step->folder, step->step_digits, step->step));
    Status status = hdf5_create(path, HDF5_PLAIN, &hdf5);
    free(path);
    TRY(status);
    status = ALLOCATE(*file, 1);
    if (status != MOTE_OK) return hdf5_finish(hdf5, status);
    (*file)->hdf5 = hdf5;
    describe_step(*file, step);
    return MOTE_OK;
}

Status openpmd_finish(OpenPmdFile *file, Status status) {
    if (file->has_meshes) add_text(file, "/", "meshesPath", "fields/");
    if (file->has_particles) add_text(file, "/", "particlesPath", "particles/");
    status = hdf5_finish(file->hdf5, status);
    free(file);
    return status;
}

void openpmd_add_mesh(OpenPmdFile *file, const MeshGrid *grid, Component component, const double *values) {
    static const double centre[3] = {0.5, 0.5, 0.5};
    Path record = path_below(&file->meshes, component.record), path = path_below(&record, component.name);
    bool is_new = !hdf5_has(file->hdf5, record.text);
    file->has_meshes = true;
    hdf5_add_dataset(file->hdf5, path.text, ITEM_DOUBLE, grid->rank, grid->shape);
    hdf5_write(file->hdf5, path.text, ITEM_DOUBLE, grid->own, values);
    hdf5_add_attribute(file->hdf5, path.text, "position", ITEM_DOUBLE, grid->rank, centre);
    add_number(file, path.text, "unitSI", 1);
    if (!is_new) return;
    add_text(file, record.text, "geometry", "cartesian");
    add_text(file, record.text, "dataOrder", "C");
    add_text(file, record.text, "fieldSmoothing", "none");
    hdf5_add_attribute(file->hdf5, record.text, "axisLabels", ITEM_TEXT, grid->rank, grid->labels);
    hdf5_add_attribute(file->hdf5, record.text, "gridSpacing", ITEM_DOUBLE, grid->rank, grid->spacing);
    hdf5_add_attribute(file->hdf5, record.text, "gridGlobalOffset", ITEM_DOUBLE, grid->rank, grid->offset);
    add_number(file, record.text, "gridUnitSI", 1);
    add_number(file, record.text, "timeOffset", component.time_offset);
    add_dimension(file, record.text, component.dimension);
}

void openpmd_describe_meshes(OpenPmdFile *file, const char *name, ItemType type, int length,
                             const void *items) {
    hdf5_add_attribute(file->hdf5, file->meshes.text, name, type, length, items);
}

// There is one patch for each rank.
static void add_patch_value(OpenPmdFile *file, const char *record_name, const char *name, ItemType type,
                            const void *item) {
    Path patches = path_below(&file->species, "particlePatches"), record = path_below(&patches, record_name);
    Path path = path_below(&record, name);
    bool is_new = !hdf5_has(file->hdf5, record.text);
    hdf5_add_dataset(file->hdf5, path.text, type, 1, &(uint64_t){(uint64_t)rank_count()});
    hdf5_write(file->hdf5, path.text, type, (Slab){{rank_index()}, {1}}, item);
    add_number(file, path.text, "unitSI", 1);
    if (is_new) add_dimension(file, record.text, (Dimension){.length = type == ITEM_DOUBLE});
}

void openpmd_add_species(OpenPmdFile *file, const char *name, int64_t count, const ParticlePatch *own) {
    file->has_particles = true;
    file->species = path_below(&file->particles, name);
    file->particle_count = (uint64_t)count;
    add_patch_value(file, "numParticles", NULL, ITEM_UINT64, &own->count);
    add_patch_value(file, "numParticlesOffset", NULL, ITEM_UINT64, &own->first);
    for (int axis = 0; axis < 3; axis++) {
        const char label[] = {"xyz"[axis], '\0'};
        add_patch_value(file, "offset", label, ITEM_DOUBLE, &own->lo[axis]);
        add_patch_value(file, "extent", label, ITEM_DOUBLE, &(double){own->hi[axis] - own->lo[axis]});
    }
}

void openpmd_describe_species(OpenPmdFile *file, const char *name, ItemType type, const void *item) {
    hdf5_add_attribute(file->hdf5, file->species.text, name, type, SCALAR, item);
}

// A component without a constant value gets a dataset.
static void add_particle_component(OpenPmdFile *file, Component component, ItemType type,
                                   const double *constant) {
    Path record = path_below(&file->species, component.record), path = path_below(&record, component.name);
    bool is_new = !hdf5_has(file->hdf5, record.text);
    if (constant) {
        hdf5_add_group(file->hdf5, path.text);
        add_number(file, path.text, "value", *constant);
        hdf5_add_attribute(file->hdf5, path.text, "shape", ITEM_UINT64, 1, &file->particle_count);
    } else {
        hdf5_add_dataset(file->hdf5, path.text, type, 1, &file->particle_count);
    }
    add_number(file, path.text, "unitSI", 1);
    if (!is_new) return;
    add_dimension(file, record.text, component.dimension);
    add_number(file, record.text, "timeOffset", component.time_offset);
    add_number(file, record.text, "weightingPower", component.weighting_power);
    add_flag(file, record.text, "macroWeighted", component.macro_weighted);
}

void openpmd_add_constant(OpenPmdFile *file, Component component, double value) {
    add_particle_component(file, component, ITEM_DOUBLE, &value);
}

void openpmd_add_column(OpenPmdFile *file, Component component, ItemType type) {
    add_particle_component(file, component, type, NULL);
}

void openpmd_write_column(OpenPmdFile *file, Component component, ItemType type, int64_t first, int64_t count,
                          const void *items) {
    Path record = path_below(&file->species, component.record);
    hdf5_write(file->hdf5, path_below(&record, component.name).text, type, (Slab){{first}, {count}}, items);
}
