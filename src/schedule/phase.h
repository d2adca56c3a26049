// A time step is a list of phases on a block. Physics code fills the list; a scheduler runs it.
#pragma once

#include "base/box.h"
#include "domain/exchange.h"

typedef struct {
    Queue *queue;
    Box region;   // whole tiles of the block; a step's calls of one phase cover the block once, in any order
    int64_t step; // the steps completed before this one
} PhaseCall;

enum { PHASE_MAX_EXCHANGES = 3 };

typedef struct {
    const char *name;                                  // its row in the report of times; phases may share one
    Status (*run)(void *state, const PhaseCall *call); // NULL: there are only the exchanges
    bool (*is_due)(void *state, int64_t step);         // NULL: in every step
    void *state;
    int reach; // how many cells beyond its region it reads or adds to
    Exchange then[PHASE_MAX_EXCHANGES];
} Phase;

// Takes the first free place in `then`, and there must be one.
static inline void phase_add_exchange(Phase *phase, Exchange exchange) {
    Exchange *place = phase->then;
    while (place->kind != EXCHANGE_NONE) place++;
    *place = exchange;
}

// A zeroed PhaseList is a valid empty one.
typedef struct {
    Phase *phases;
    int count;
} PhaseList;

Status phases_append(PhaseList *list, Phase phase);
// The guard width that the phases need.
int phases_reach(const PhaseList *list);
void phases_release(PhaseList *list);
