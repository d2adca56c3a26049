// What must follow a phase. Physics code gets these from domain/ (such as mesh_copy_guards), and lists them
// in its phases; only a scheduler runs them.
#pragma once

#include "device/device.h"

typedef enum {
    EXCHANGE_NONE,
    EXCHANGE_COPY_GUARDS, // of fields, or ghost particles
    EXCHANGE_ADD_GUARDS,  // what was summed in the guard goes back to its owner
    EXCHANGE_MIGRATE,
    EXCHANGE_GLOBAL, // a sum or maximum over the whole domain, which the same step needs
} ExchangeKind;

typedef struct {
    ExchangeKind kind;
    const char *name; // its row in the report of times
    // What stays within the block. It comes last, and is all there is to do for a block that is the whole
    // domain.
    Status (*within_block)(void *subject, Queue *queue);
    void *subject;
    // What passes between ranks, if anything: the first follows the phase's border, and the second its core.
    // The exchanges of one phase are in flight together, so none may need the result of another.
    Status (*send)(void *subject, Queue *queue);
    Status (*receive)(void *subject, Queue *queue);
} Exchange;
