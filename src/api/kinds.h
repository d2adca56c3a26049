#pragma once

#include "input/kind.h"

// Tells the kind of input from its content, and takes no line.
Status input_kind_find(LineReader *lines, const InputKind **kind);
