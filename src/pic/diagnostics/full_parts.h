// The two halves of a full diagnostic's file.
#pragma once

#include "output/openpmd.h"
#include "pic/diagnostics/full.h"

Status full_write_fields(OpenPmdFile *file, Pic *pic, const FieldRequest *fields, int count);
Status full_write_species(OpenPmdFile *file, Pic *pic, const SpeciesOutput *output, bool synchronised);
