#include "md/fix/fix.h"

extern const FixStyle fix_nve_style;

const FixStyle *const fix_styles[] = {
    &fix_nve_style,
    NULL,
};
