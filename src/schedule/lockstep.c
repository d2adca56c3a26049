#include "schedule/lockstep.h"

static Status run_phase(Lockstep *lockstep, const Phase *phase, int64_t step) {
    const Block *block = lockstep->block; // an earlier phase may have changed its cells
    BlockRegions regions = lockstep->split_border ? block_regions(block) : (BlockRegions){{block->owned}, 1};
    TRY(stopwatch_switch(&lockstep->stopwatch, lockstep->queue, phase->name));
    for (int i = 0; phase->run && i < regions.count; i++)
        TRY(phase->run(phase->state, &(PhaseCall){lockstep->queue, regions.boxes[i], step}));
    for (int i = 0; i < PHASE_MAX_EXCHANGES; i++) {
        const Exchange *exchange = &phase->then[i];
        if (exchange->kind == EXCHANGE_NONE) continue;
        TRY(stopwatch_switch(&lockstep->stopwatch, lockstep->queue, exchange->name));
        TRY(exchange->within_block(exchange->subject, lockstep->queue));
    }
    return MOTE_OK;
}

static Status run_phases(Lockstep *lockstep, const PhaseList *list, int64_t step) {
    for (int i = 0; i < list->count; i++) {
        const Phase *phase = &list->phases[i];
        if (!phase->is_due || phase->is_due(phase->state, step)) TRY(run_phase(lockstep, phase, step));
    }
    return MOTE_OK;
}

Status lockstep_run_step(Lockstep *lockstep, const PhaseList *list, int64_t step) {
    return lockstep_advance(lockstep, list, &step, step + 1);
}

Status lockstep_advance(Lockstep *lockstep, const PhaseList *list, int64_t *step, int64_t end) {
    for (; *step < end; ++*step) TRY(run_phases(lockstep, list, *step));
    return stopwatch_switch(&lockstep->stopwatch, lockstep->queue, NULL);
}

void lockstep_release(Lockstep *lockstep) {
    stopwatch_release(&lockstep->stopwatch);
}
