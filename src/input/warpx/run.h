#pragma once

#include "input/kind.h"

extern const InputKind warpx_deck_kind;
