#include "output/hdf5_file.h"

#include <hdf5.h>

const char *hdf5_version(void) {
    return H5_VERS_INFO;
}
