// Copies of other blocks' atoms: see md/block.h. They are made with the lists, and their positions are
// refreshed in the steps between; or, unless atoms have bonds, only their sites, which are half the size.
#pragma once

#include "md/neighbor/parcels.h"
#include "schedule/phase.h"

typedef enum { GHOST_COPIES, GHOST_RETURNS, GHOST_SITES } GhostCargo;

// A zeroed Ghosts is a valid empty one.
typedef struct {
    int64_t count;
    Buffer places;     // of each ghost, in the peers' messages
    int64_t *received; // by peer, on the host
    GhostCargo cargo;  // of the last exchange
    Columns travelling;
    bool have_sent_sites;
} Ghosts;

// The `send` and `receive` of the exchange that makes them. Their subject is the Md.
Status ghosts_send_new(void *subject, Queue *queue);
Status ghosts_receive_new(void *subject, Queue *queue);

// For an exchange's `send`, with columns that have a value for each row and each ghost. A phase may have one
// such exchange.
// Copies the owners' values to their ghosts.
Status ghosts_send_copies(Md *md, Queue *queue, Columns columns);
// Adds the ghosts' 64-bit integers to their owners', and clears them.
Status ghosts_send_back(Md *md, Queue *queue, Columns columns);

// An exchange with the Md as its subject. `send` calls one of the two above.
Exchange ghosts_exchange(Md *md, ExchangeKind kind, Status (*send)(void *md, Queue *queue));
// A phase that refreshes their positions, unless this pass has made them; and its `is_due` and `send`.
Phase ghosts_refresh_phase(Md *md);
bool ghosts_are_stale(void *md, int64_t steps_before);
Status ghosts_send_positions(void *md, Queue *queue);
// Sets the view's ghost_sites and ghost_places.
void ghosts_show_sites(const MdBlock *block, ListView *view);
void ghosts_release(Ghosts *ghosts);
