#include "output/hdf5_file.h"

#include "base/memory.h"

#include <errno.h>
#include <hdf5.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct Hdf5File {
    char *path, *partial_path;
    hid_t id, link_options, dataset_options;
    bool failed;
    int error; // errno at the first failure
};

const char *hdf5_version(void) {
    return H5_VERS_INFO;
}

static hid_t check(Hdf5File *file, hid_t result) {
    if (result < 0 && !file->failed) {
        file->failed = true;
        file->error = errno;
    }
    errno = 0;
    return result;
}

// Closes an identifier of any kind.
static void release(Hdf5File *file, hid_t id) {
    if (id > 0) check(file, H5Idec_ref(id));
}

Status hdf5_create(const char *path, Hdf5File **file) {
    H5dont_atexit(); // HDF5's handler crashes on a file that a full disk kept it from closing
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    Hdf5File *made = NULL;
    TRY(ALLOCATE(made, 1));
    Status status = text_copy(&made->path, path);
    if (status == MOTE_OK) status = text_format(&made->partial_path, "%s.part", path);
    if (status != MOTE_OK) return hdf5_finish(made, status);
    made->link_options = check(made, H5Pcreate(H5P_LINK_CREATE));
    check(made, H5Pset_create_intermediate_group(made->link_options, 1));
    made->dataset_options = check(made, H5Pcreate(H5P_DATASET_CREATE));
    check(made, H5Pset_obj_track_times(made->dataset_options, false));
    hid_t access = check(made, H5Pcreate(H5P_FILE_ACCESS));
    check(made, H5Pset_file_locking(access, false, true)); // many cluster file systems have no locks
    made->id = check(made, H5Fcreate(made->partial_path, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    release(made, access);
    *file = made;
    return MOTE_OK;
}

Status hdf5_finish(Hdf5File *file, Status status) {
    release(file, file->link_options);
    release(file, file->dataset_options);
    if (file->id > 0) check(file, H5Fclose(file->id));
    if (status == MOTE_OK && !file->failed) check(file, rename(file->partial_path, file->path));
    if (status == MOTE_OK && file->failed)
        status =
            FAILED("cannot write %s: %s", file->path, file->error ? strerror(file->error) : "HDF5 refused");
    if (status != MOTE_OK && file->partial_path) unlink(file->partial_path);
    free(file->path);
    free(file->partial_path);
    free(file);
    return status;
}

static hid_t number_type(ItemType type) {
    return type == ITEM_DOUBLE   ? H5T_NATIVE_DOUBLE
           : type == ITEM_UINT32 ? H5T_NATIVE_UINT32
                                 : H5T_NATIVE_UINT64;
}

bool hdf5_has(const Hdf5File *file, const char *object) {
    return !file->failed && H5Lexists(file->id, object, H5P_DEFAULT) > 0;
}

void hdf5_add_group(Hdf5File *file, const char *object) {
    if (file->failed) return;
    release(file, check(file, H5Gcreate2(file->id, object, file->link_options, H5P_DEFAULT, H5P_DEFAULT)));
}

void hdf5_add_dataset(Hdf5File *file, const char *object, ItemType type, int rank, const uint64_t *shape) {
    if (file->failed) return;
    hsize_t sizes[H5S_MAX_RANK];
    for (int i = 0; i < rank; i++) sizes[i] = shape[i];
    hid_t space = check(file, H5Screate_simple(rank, sizes, NULL));
    release(file, check(file, H5Dcreate2(file->id, object, number_type(type), space, file->link_options,
                                         file->dataset_options, H5P_DEFAULT)));
    release(file, space);
}

static void add_attribute(Hdf5File *file, const char *object, const char *name, hid_t type, int length,
                          const void *items) {
    hsize_t size = (hsize_t)length;
    hid_t space = check(file, length == SCALAR ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &size, NULL));
    hid_t owner = check(file, H5Oopen(file->id, object, H5P_DEFAULT));
    hid_t attribute = check(file, H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
    check(file, H5Awrite(attribute, type, items));
    release(file, attribute);
    release(file, owner);
    release(file, space);
}

// Strings have one fixed length, as openPMD asks.
static void add_texts(Hdf5File *file, const char *object, const char *name, int length,
                      const char *const *texts) {
    size_t count = length == SCALAR ? 1 : (size_t)length, width = 1;
    for (size_t i = 0; i < count; i++) width = (size_t)max_int((int64_t)width, (int64_t)strlen(texts[i]) + 1);
    char *packed = calloc(count, width);
    check(file, packed ? 0 : -1);
    if (!packed) return;
    for (size_t i = 0; i < count; i++) memcpy(packed + i * width, texts[i], strlen(texts[i]) + 1);
    hid_t type = check(file, H5Tcopy(H5T_C_S1));
    check(file, H5Tset_size(type, width));
    add_attribute(file, object, name, type, length, packed);
    release(file, type);
    free(packed);
}

void hdf5_add_attribute(Hdf5File *file, const char *object, const char *name, ItemType type, int length,
                        const void *items) {
    if (file->failed) return;
    if (type == ITEM_TEXT)
        add_texts(file, object, name, length, items);
    else
        add_attribute(file, object, name, number_type(type), length, items);
}

void hdf5_write(Hdf5File *file, const char *object, ItemType type, int64_t first, int64_t count,
                const void *items) {
    if (file->failed || count == 0) return;
    hid_t dataset = check(file, H5Dopen2(file->id, object, H5P_DEFAULT));
    hid_t file_space = check(file, H5Dget_space(dataset));
    hsize_t start[H5S_MAX_RANK] = {(hsize_t)first}, sizes[H5S_MAX_RANK] = {0};
    int rank = (int)check(file, H5Sget_simple_extent_dims(file_space, sizes, NULL));
    sizes[0] = (hsize_t)count;
    hid_t memory_space = check(file, H5Screate_simple(rank, sizes, NULL));
    check(file, H5Sselect_hyperslab(file_space, H5S_SELECT_SET, start, NULL, sizes, NULL));
    if (!file->failed)
        check(file, H5Dwrite(dataset, number_type(type), memory_space, file_space, H5P_DEFAULT, items));
    release(file, memory_space);
    release(file, file_space);
    release(file, dataset);
}
