// For the files of output/ that call HDF5.
#pragma once

#include "output/hdf5_file.h"

#include <hdf5.h>

hid_t hdf5_number_type(ItemType type);
// Selects the slab in a dataset's space. Gives a new space for its items in memory, or a negative value.
hid_t hdf5_select(hid_t file_space, Slab slab);
