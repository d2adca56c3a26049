// fix ID group momentum N [linear X Y Z] [angular] [rescale]
#include "md/fix/fix.h"
#include "md/fix/motion_kernels.h"

#include <limits.h>

typedef struct {
    int every;
    bool axes[3], linear, angular, rescales;
    Sums motion, centre, spin, motion_after;
} Momentum;

static Status take_axes(Words *words, Momentum *momentum) {
    momentum->linear = true;
    for (int axis = 0; axis < 3; axis++) {
        int flag = 0;
        TRY(words_int(words, "each flag of 'linear'", 0, 1, &flag));
        momentum->axes[axis] = flag;
    }
    return MOTE_OK;
}

static Status create(Fix *fix, Words *words) {
    Momentum *momentum = fix->state;
    Device *device = fix->md->device;
    TRY(words_int(words, "the interval", 1, INT_MAX, &momentum->every));
    while (words_left(words) > 0) {
        if (words_accept(words, "linear"))
            TRY(take_axes(words, momentum));
        else if (words_accept(words, "angular"))
            momentum->angular = true;
        else if (words_accept(words, "rescale"))
            momentum->rescales = true;
        else
            return words_refuse(words, "linear angular rescale");
    }
    if (!momentum->linear && !momentum->angular)
        return BAD_INPUT(words->origin, "fix momentum needs 'linear' or 'angular'");
    TRY(sums_create(&momentum->motion, device, MOMENT_SUMS, 0));
    TRY(sums_create(&momentum->centre, device, MOMENT_SUMS, 0));
    TRY(sums_create(&momentum->spin, device, SPIN_SUMS, 0));
    return sums_create(&momentum->motion_after, device, MOMENT_SUMS, 0);
}

static Status sum_moments(const Fix *fix, const FixCall *call, bool of_velocity, const Sums *sums) {
    MomentArgs args = {call->atoms, fix->group_bit, of_velocity, sums->terms};
    return group_moments(call->queue, call->atoms.count, &args);
}

static Status sum_motion(Fix *fix, const FixCall *call) {
    const Momentum *momentum = fix->state;
    return sum_moments(fix, call, true, &momentum->motion);
}

static Status sum_centre(Fix *fix, const FixCall *call) {
    const Momentum *momentum = fix->state;
    return sum_moments(fix, call, false, &momentum->centre);
}

static Status sum_motion_after(Fix *fix, const FixCall *call) {
    const Momentum *momentum = fix->state;
    return sum_moments(fix, call, true, &momentum->motion_after);
}

static Status remove_drift(Fix *fix, const FixCall *call) {
    const Momentum *momentum = fix->state;
    ShiftArgs args = {.atoms = call->atoms, .group_bit = fix->group_bit, .moments = momentum->motion.totals};
    memcpy(args.axes, momentum->axes, sizeof args.axes);
    return shift_velocities(call->queue, call->atoms.count, &args);
}

static Status launch_spin(const Fix *fix, const FixCall *call, spin_sum_entry *kernel) {
    const Momentum *momentum = fix->state;
    SpinArgs args = {call->atoms, fix->group_bit, momentum->centre.totals, momentum->spin.totals,
                     momentum->spin.terms};
    return kernel(call->queue, call->atoms.count, &args);
}

static Status sum_spin(Fix *fix, const FixCall *call) {
    return launch_spin(fix, call, spin_sum);
}

static Status remove_spin(Fix *fix, const FixCall *call) {
    return launch_spin(fix, call, spin_remove);
}

static Status restore_energy(Fix *fix, const FixCall *call) {
    const Momentum *momentum = fix->state;
    RestoreArgs args = {call->atoms, fix->group_bit, momentum->motion.totals, momentum->motion_after.totals};
    return restore_kinetic_energy(call->queue, call->atoms.count, &args);
}

static bool is_due(const Fix *fix, int64_t step) {
    const Momentum *momentum = fix->state;
    return step % momentum->every == 0;
}

static Status plan(Fix *fix) {
    Momentum *momentum = fix->state;
    const struct {
        bool is_wanted;
        Status (*pass)(Fix *fix, const FixCall *call);
        Sums *sums;
    } stages[] = {
        {momentum->linear || momentum->rescales, sum_motion, &momentum->motion},
        {momentum->linear, remove_drift, NULL},
        {momentum->angular, sum_centre, &momentum->centre},
        {momentum->angular, sum_spin, &momentum->spin},
        {momentum->angular, remove_spin, NULL},
        {momentum->rescales, sum_motion_after, &momentum->motion_after},
        {momentum->rescales, restore_energy, NULL},
    };
    for (int i = 0; i < COUNT_OF(stages); i++) {
        FixStage stage = {
            .point = AT_END_OF_STEP, .pass = stages[i].pass, .sums = stages[i].sums, .is_due = is_due};
        if (stages[i].is_wanted) TRY(fix_add_stage(fix, stage));
    }
    return MOTE_OK;
}

static void release(Fix *fix) {
    Momentum *momentum = fix->state;
    sums_release(&momentum->motion);
    sums_release(&momentum->centre);
    sums_release(&momentum->spin);
    sums_release(&momentum->motion_after);
}

const FixStyle fix_momentum_style = {
    .name = "momentum",
    .state_size = sizeof(Momentum),
    .create = create,
    .plan = plan,
    .release = release,
};
