// fix ID group enforce2d
#include "md/fix/external.h"
#include "md/fix/motion_kernels.h"

static Status create(Fix *fix, Words *words) {
    if (fix->md->space.dimensions == 2) return MOTE_OK;
    return BAD_INPUT(words->origin, "fix enforce2d needs 'dimension 2'");
}

static Status pass(Fix *fix, const FixCall *call) {
    return flatten(call->queue, call->atoms.count, &(FlattenArgs){call->atoms, fix->group_bit});
}

static Status plan(Fix *fix) {
    return fix_add_force_stage(fix, (FixStage){.pass = pass});
}

const FixStyle fix_enforce2d_style = {
    .name = "enforce2d",
    .create = create,
    .plan = plan,
    .conserves_energy = true,
};
