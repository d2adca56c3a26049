#include "md/fix/fix.h"

const FixStyle *const fix_styles[] = {
    NULL,
};
