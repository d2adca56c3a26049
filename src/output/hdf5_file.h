#pragma once

const char *hdf5_version(void);
