// How a streamed run is cut into slices, and how many steps each rank takes them through at a time.
#pragma once

#include "device/device.h"
#include "domain/block.h"
#include "schedule/phase.h"

typedef struct {
    bool is_on;
    int workers;        // 0: Mote chooses
    const char *folder; // NULL: slices wait in host memory
} StreamOptions;

// What the physics knows. A layer is the thinnest slice that there can be.
typedef struct {
    Origin origin;
    int axis, layers;
    bool is_periodic;
    // A slice's device memory while it is worked on, and in its parcel: this much, and that much more for
    // each layer. They are those of the fullest layers.
    double slice_bytes, layer_bytes, parcel_slice_bytes, parcel_layer_bytes;
    double particles_in_layer;
    double total_bytes; // of all layers in their parcels
    double store_size;
    // The exchanges that a slice waits for: on average in a step, and once more in each visit.
    double lag_of_step;
    int lag_of_visit;
    // In units of a step's own work: what a slice of one layer does besides in each step, and any slice in
    // each visit. The last is saved if the visit begins where the physics has a period of its own.
    double cost_of_thinness, cost_of_visit, cost_of_period;
    int64_t period;
} StreamNeeds;

typedef struct {
    int axis, slices;
    bool is_periodic;
    int ring;    // the ranks
    int workers; // the steps that a rank takes in a sweep
    int window;  // the most slices on a device
    int kept;    // the last slices of a sweep, which stay there to be the first of the next
    double device_memory, stored_bytes;
    size_t page_size;
} StreamPlan;

// The free bytes where slices would wait.
double stream_store_size(StreamOptions options);
// The axis that has room for the most steps in a sweep.
int stream_choose_axis(const Block *block);
// The phases that send messages.
int phases_lag(const PhaseList *list);
// The first phase that needs a value from all slices, or NULL.
const Phase *phases_find_global(const PhaseList *list);

// Collective over the processes; the needs are those of the first.
Status stream_plan(const StreamNeeds *needs, StreamOptions options, const Device *device, StreamPlan *plan);
// Gives it to the user, in a line or two.
void stream_plan_report(const StreamPlan *plan, StreamOptions options);
