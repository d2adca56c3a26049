// Snapshots of the atoms in LAMMPS's file formats.
#pragma once

#include "md/md.h"

// Refuses a name that is no dump style. It needs no system, so a script can be checked before it runs.
Status dump_check_style(const char *name, Origin origin);

// The commands `dump`, `dump_modify`, `undump` and `write_dump`.
Status md_add_dump(Md *md, Words *words);
Status md_modify_dump(Md *md, Words *words);
Status md_remove_dump(Md *md, Words *words);
Status md_write_dump(Md *md, Words *words);

// The ID of a dump of that group, or NULL.
const char *md_dump_of_group(const Md *md, uint32_t group_bit);
