// fix ID group spring tether K X Y Z R0 | couple GROUP K X Y Z R0, where each of X Y Z may be NULL
#include "md/fix/external.h"
#include "md/fix/force_kernels.h"

typedef struct {
    Spring spring;
    Sums moments; // of each group
} SpringFix;

static Status take_second_group(Fix *fix, Words *words, uint32_t *group_bit) {
    const char *name = NULL;
    TRY(words_text(words, "the second group", &name));
    TRY(md_find_group(fix->md, name, words->origin, group_bit));
    if (*group_bit != fix->group_bit) return MOTE_OK;
    return BAD_INPUT(words->origin, "fix spring cannot couple the group %s to itself", name);
}

static Status create(Fix *fix, Words *words) {
    SpringFix *state = fix->state;
    Spring *spring = &state->spring;
    int couples = 0;
    spring->group_bits[0] = fix->group_bit;
    TRY(words_choice(words, "the kind of spring", "tether couple", &couples));
    if (couples) TRY(take_second_group(fix, words, &spring->group_bits[1]));
    TRY(words_number(words, "the spring constant", &spring->stiffness));
    for (int axis = 0; axis < 3; axis++) {
        spring->axes[axis] = !words_accept(words, "NULL");
        if (spring->axes[axis]) TRY(words_number(words, "each coordinate", &spring->point[axis]));
    }
    TRY(words_not_negative(words, "the length at rest", &spring->length));
    TRY(sums_create(&state->moments, fix->md->device, 2 * MOMENT_SUMS, 0));
    return fix_offer_totals(fix, true, 4);
}

static Status sum_centres(Fix *fix, const FixCall *call) {
    const SpringFix *state = fix->state;
    for (int end = 0; end < 2 && state->spring.group_bits[end]; end++) {
        MomentArgs args = {call->atoms, state->spring.group_bits[end], false,
                           state->moments.terms + end * MOMENT_SUMS};
        TRY(group_moments(call->queue, call->atoms.count, &args));
    }
    return MOTE_OK;
}

static Status pull(Fix *fix, const FixCall *call) {
    const SpringFix *state = fix->state;
    SpringArgs args = {call->atoms, state->spring, state->moments.totals};
    return spring_force(call->queue, call->atoms.count, &args);
}

static Status plan(Fix *fix) {
    SpringFix *state = fix->state;
    for (int end = 0; end < 2 && state->spring.group_bits[end]; end++) {
        int64_t count = 0;
        TRY(md_count_group(fix->md, state->spring.group_bits[end], &count));
        if (count == 0)
            return BAD_INPUT(fix->origin, "fix spring: the group %s has no atoms",
                             md_group_name(fix->md, state->spring.group_bits[end]));
    }
    TRY(fix_add_force_stage(fix, (FixStage){.pass = sum_centres, .sums = &state->moments}));
    return fix_add_force_stage(fix, (FixStage){.pass = pull});
}

static Status update(Fix *fix) {
    const SpringFix *state = fix->state;
    double moments[2 * MOMENT_SUMS], *force = fix->results.vector;
    TRY(sums_read(&state->moments, md_queue(fix->md), moments));
    if (moments[MOMENT_MASS] == 0) return MOTE_OK; // before the first run
    const double stretch = spring_pull(&state->spring, moments, force);
    force[3] = copysign(hypot(hypot(force[0], force[1]), force[2]), stretch);
    fix->results.scalar = 0.5 * state->spring.stiffness * stretch * stretch;
    return MOTE_OK;
}

static void release(Fix *fix) {
    SpringFix *state = fix->state;
    sums_release(&state->moments);
}

const FixStyle fix_spring_style = {
    .name = "spring",
    .state_size = sizeof(SpringFix),
    .create = create,
    .plan = plan,
    .update = update,
    .release = release,
    .scalar_is_energy = true,
};
