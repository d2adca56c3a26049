// What the parts of a streamed run share.
//
// A slice cannot know a total of its own step. So it only *rehearses* the outputs, which leaves its shares in
// the step's journal. When all slices have passed, every rank *replays* the step on its empty home block,
// where the same calls get the totals. Outputs that need the atoms themselves, the *files*, get them from the
// first rank as the next trip begins.
#pragma once

#include "domain/mail.h"
#include "md/mistakes.h"
#include "md/slices.h"
#include "md/stream/streaming.h"
#include "schedule/stream.h"

typedef enum { NOTE_SETUP, NOTE_STEP, NOTE_FILES } NoteKind;

// What the slices found at one step, besides their sums.
typedef struct {
    NoteKind kind;
    bool watches_energy, has_rebuilt;
    int64_t age, lost;
    double unseen_move, fastest_move; // as in NeighborLists
} StepFacts;

typedef struct {
    StepFacts facts;
    Journal journal;
} StepNote;

// What a cutting into slices holds for.
typedef struct {
    Space space;
    double range, lag_of_step;
    int lag_of_files; // once more, in a visit that begins with them
    int axis, units;  // the partition's along the axis
} Layout;

// What the first rank decides for a trip. It travels with each slice.
typedef struct {
    int64_t rebuild_interval;
    int64_t stop_step; // 0 unless the run is to end there
} Orders;

typedef struct Streaming {
    Md *md;
    StreamOptions options;
    Layout layout;
    StreamPlan plan;
    Partition partition;
    int place;      // in the ring
    Stream *stream; // while there are slices
    bool slices_rest, slices_are_lost;
    Mail unsliced; // the atoms of each unit, until the slices are made
    MdBlock **spare_blocks;
    int spare_count, block_count;
    int64_t most_rows, most_picked; // that a block has needed, so that the others need not grow in steps

    // Of the run.
    Orders orders;
    ListHistory history; // after the set-up
    double fastest_move;
    bool has_measured; // since the interval was last chosen
    EnergyWatch watch;
    int64_t rebuilds, neighbors;

    // Of the sweep.
    int64_t first, last, home_step;
    bool sets_up, owes_files;
    struct Slice *current; // whose turn it is
    StepNote *notes;       // for each step from `first` to `last`
    StepNote last_read;
} Streaming;

// A slice while it is visited.
typedef struct Slice {
    Streaming *streaming;
    Visit *visit;
    MdBlock *block;
    int64_t step;
    bool has_sites;
} Slice;

// layout.c

// After engine_plan_run.
Status refuse_what_cannot_stream(const Md *md);
Layout choose_layout(const Md *md);
// The steps from one rebuild to the next, unless they depend on the atoms.
int64_t rebuild_period(const Md *md);
bool rebuilds_adapt(const Md *md);
// The exchanges that a slice waits for in a step, with a rebuild that often.
double lag_of_step(const Md *md, int64_t rebuild_interval);

// cutting.c

// Empties the pieces into `unsliced`, and makes the plan, the partition and the stream.
Status cut_pieces(Streaming *streaming);
Status slice_take_unsliced(Slice *slice);

// slice.c

typedef Status SliceWork(Slice *slice);
// Gives `work` an empty block, as md->block.
Status visit_slice(Streaming *streaming, Visit *visit, SliceWork *work);
void turn_to_slice(void *state, Visit *visit);
void release_blocks(Streaming *streaming);
Columns slice_columns(const Table *table, unsigned carried_by, bool with_sites, bool with_waiting);
Status slice_unpack(Slice *slice);
Status slice_pack(Slice *slice);

// steps.c

Status set_up_slice(Slice *slice);
Status advance_slice(Slice *slice);
bool files_are_due(const Md *md, int64_t step);
// The sums that the time after the run needs, in a rehearsal and in the replay.
Status take_last_sums(Streaming *streaming);

// replay.c

void clear_notes(Streaming *streaming);
Status leave_notes(void *state, Stream *stream);
Status read_note(void *state, int64_t step, const void *bytes, size_t size);
// Once the set-up's note is read, while the stream is paused.
Status replay_setup(Streaming *streaming);

// trips.c

Status lead_trips(Streaming *streaming, const Itinerary *itinerary);
