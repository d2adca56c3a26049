// fix ID group aveforce fx fy fz [region ID]
#include "md/fix/given_force.h"

static Status create(Fix *fix, Words *words) {
    TRY(given_force_create(fix, words, true));
    return words_left(words) > 0 ? given_force_take_region(fix, words, "region") : MOTE_OK;
}

// Along no axis, force_set only sums.
static Status sum(Fix *fix, const FixCall *call) {
    const GivenForce *given = fix->state;
    GivenForceArgs args = {.atoms = call->atoms,
                           .group_bit = fix->group_bit,
                           .region = given->args.region,
                           .sums = given->sums.terms};
    return force_set(call->queue, call->atoms.count, &args);
}

static Status evaluate(Fix *fix, const FixCall *call) {
    (void)call;
    GivenForce *given = fix->state;
    for (int axis = 0; axis < 3; axis++)
        TRY(parameter_number(fix->md, &given->components[axis], &given->args.force[axis].number));
    return MOTE_OK;
}

static Status average(Fix *fix, const FixCall *call) {
    return given_force_launch(fix, call, force_average);
}

static Status plan(Fix *fix) {
    GivenForce *given = fix->state;
    TRY(given_force_find_region(fix));
    TRY(fix_add_force_stage(fix, (FixStage){.pass = sum, .sums = &given->sums, .then = evaluate}));
    return fix_add_force_stage(fix, (FixStage){.pass = average});
}

const FixStyle fix_aveforce_style = {
    .name = "aveforce",
    .state_size = sizeof(GivenForce),
    .create = create,
    .plan = plan,
    .update = given_force_update,
    .release = given_force_release,
};
