#include "schedule/phase.h"

#include "base/memory.h"

Status phases_append(PhaseList *list, Phase phase) {
    TRY(RESIZE(list->phases, (size_t)list->count + 1));
    list->phases[list->count++] = phase;
    return MOTE_OK;
}

int phases_reach(const PhaseList *list) {
    int reach = 0;
    for (int i = 0; i < list->count; i++) reach = (int)max_int(reach, list->phases[i].reach);
    return reach;
}

void phases_release(PhaseList *list) {
    free(list->phases);
    *list = (PhaseList){0};
}
