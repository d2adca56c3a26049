#include "schedule/stream.h"

#include "base/memory.h"
#include "device/sharing.h"
#include "domain/ranks.h"

#include <inttypes.h>
#include <string.h>

// A trip is its order, the slices, and the notes. An order without steps dismisses the ranks.
enum { ORDER_FIRST, ORDER_LAST, ORDER_WORDS };
// The notes are these words, and then for each note its step, its size and its bytes.
enum { NOTES_STOP, NOTES_PARTICLE_STEPS, NOTES_PARTICLES, NOTES_WORDS };

struct Stream {
    Device *device;
    StreamPlan plan;
    int place; // in the ring
    Party alone, *outer;
    bool is_paused;
    Conveyor conveyor;
    Wavefront wave;
    Cargo *notes; // being written
    int trips_under_way;
    StreamRecord record;
};

Status stream_create(const StreamPlan *plan, StreamOptions options, Device *device, Stream **stream) {
    Stream *made = NULL;
    TRY(ALLOCATE(made, 1));
    *made = (Stream){device, *plan, rank_index(), .alone = party_of_one(), .is_paused = true};
    *stream = made;
    TRY(conveyor_create(&made->conveyor, device, plan->page_size, options.folder));
    TRY(stream_resume(made));
    return wave_create(&made->wave, &made->conveyor, plan);
}

void stream_pause(Stream *stream) {
    if (stream->is_paused) return;
    stream->is_paused = true;
    device_share(stream->device, false);
    party_enter(stream->outer);
}

Status stream_resume(Stream *stream) {
    stream->is_paused = false;
    stream->record = (StreamRecord){0};
    stream->outer = party_enter(&stream->alone);
    return device_share(stream->device, true);
}

void stream_destroy(Stream *stream) {
    if (!stream) return;
    stream_pause(stream);
    cargo_destroy(&stream->conveyor.depot, stream->notes);
    wave_release(&stream->wave);
    conveyor_release(&stream->conveyor);
    free(stream);
}

bool stream_leads(const Stream *stream) {
    return stream->place == 0;
}

StreamRecord stream_record(const Stream *stream) {
    StreamRecord record = stream->record;
    record.widest_window = stream->wave.widest;
    record.host_memory = depot_memory(&stream->conveyor.depot);
    return record;
}

void stream_report(const Stream *stream) {
    const StreamRecord record = stream_record(stream);
    message_send(
        MOTE_MESSAGE_OUTPUT,
        "Streamed     %" PRId64
        " trips of up to %d steps; at most %d of %d slices on a device, and %s of slices in host memory",
        record.trips, stream->plan.ring * stream->plan.workers, record.widest_window, stream->plan.slices,
        size_text((double)record.host_memory).text);
}

static Status turn_or_nap(Stream *stream) {
    bool has_moved = false;
    TRY(conveyor_turn(&stream->conveyor, &has_moved));
    if (!has_moved) conveyor_nap();
    return MOTE_OK;
}

static Status await_message(Stream *stream, Cargo **message) {
    while (!(*message = conveyor_take_message(&stream->conveyor))) TRY(turn_or_nap(stream));
    return MOTE_OK;
}

static Status await_departures(Stream *stream) {
    while (stream->conveyor.going_count + stream->conveyor.backlog > 0) TRY(turn_or_nap(stream));
    return MOTE_OK;
}

static Status pass_order(Stream *stream, int64_t first, int64_t last) {
    if (stream->place == stream->plan.ring - 1) return MOTE_OK;
    Cargo *order = NULL;
    TRY(cargo_create(&stream->conveyor.depot, CARGO_ORDER, ORDER_WORDS, 0, &order));
    order->words[ORDER_FIRST] = first;
    order->words[ORDER_LAST] = last;
    return conveyor_send_message(&stream->conveyor, order);
}

static size_t words_of_note(size_t size) {
    return 2 + (size + sizeof(int64_t) - 1) / sizeof(int64_t);
}

Status stream_note(Stream *stream, int64_t step, const void *note, size_t size) {
    Cargo *notes = stream->notes;
    TRY(RESIZE(notes->words, notes->word_count + words_of_note(size)));
    int64_t *words = notes->words + notes->word_count;
    notes->word_count += words_of_note(size);
    notes->words[notes->word_count - 1] = 0;
    words[0] = step;
    words[1] = (int64_t)size;
    if (size > 0) memcpy(words + 2, note, size);
    return MOTE_OK;
}

static Status read_each_note(const Cargo *notes, const Itinerary *itinerary) {
    const int64_t *words = notes->words;
    for (size_t at = NOTES_WORDS; at < notes->word_count; at += words_of_note((size_t)words[at + 1]))
        TRY(itinerary->read_note(itinerary->visitor.state, words[at], words + at + 2, (size_t)words[at + 1]));
    return MOTE_OK;
}

// Takes the notes.
static Status read_and_pass_on(Stream *stream, const Itinerary *itinerary, Cargo *notes) {
    const Status status = read_each_note(notes, itinerary);
    if (status == MOTE_OK && itinerary->all_read_notes && stream->place < stream->plan.ring - 1)
        return conveyor_send_message(&stream->conveyor, notes);
    cargo_destroy(&stream->conveyor.depot, notes);
    return status;
}

static Status leave_notes(Stream *stream, const Itinerary *itinerary, Cargo **notes) {
    if (!stream->notes)
        TRY(cargo_create(&stream->conveyor.depot, CARGO_NOTES, NOTES_WORDS, 0, &stream->notes));
    TRY(itinerary->leave_notes(itinerary->visitor.state, stream));
    *notes = stream->notes;
    stream->notes = NULL;
    return MOTE_OK;
}

static Status take_part(Stream *stream, const Itinerary *itinerary, int64_t first, int64_t last) {
    const int ring = stream->plan.ring;
    const Sweep sweep = {itinerary->visitor, .first = first + (last - first) * stream->place / ring,
                         .last = first + (last - first) * (stream->place + 1) / ring};
    TRY(pass_order(stream, first, last));
    TRY(wave_sweep(&stream->wave, &sweep));
    if (!stream_leads(stream)) TRY(await_message(stream, &stream->notes));
    Cargo *notes = NULL;
    TRY(leave_notes(stream, itinerary, &notes));
    notes->words[NOTES_STOP] |= itinerary->stop_requested && *itinerary->stop_requested;
    notes->words[NOTES_PARTICLE_STEPS] += stream->wave.particles * (sweep.last - sweep.first);
    notes->words[NOTES_PARTICLES] = stream->wave.particles;
    return conveyor_send_message(&stream->conveyor, notes);
}

Status stream_serve(Stream *stream, const Itinerary *itinerary) {
    for (;;) {
        Cargo *order = NULL;
        TRY(await_message(stream, &order));
        if (order->kind == CARGO_NOTES) {
            TRY(read_and_pass_on(stream, itinerary, order));
            continue;
        }
        const int64_t first = order->words[ORDER_FIRST], last = order->words[ORDER_LAST];
        cargo_destroy(&stream->conveyor.depot, order);
        if (first == last) return stream_dismiss(stream);
        TRY(take_part(stream, itinerary, first, last));
    }
}

Status stream_dismiss(Stream *stream) {
    TRY(pass_order(stream, 0, 0));
    return await_departures(stream);
}

// Reads the notes that have come, but not those of the last `spared` trips.
static Status read_notes(Stream *stream, const Itinerary *itinerary, int spared) {
    for (Cargo *notes;
         stream->trips_under_way > spared && (notes = cargo_line_take(&stream->conveyor.notes));) {
        stream->trips_under_way--;
        stream->record.stop_is_requested |= notes->words[NOTES_STOP];
        stream->record.particle_steps += notes->words[NOTES_PARTICLE_STEPS];
        stream->record.particles = notes->words[NOTES_PARTICLES];
        TRY(read_and_pass_on(stream, itinerary, notes));
    }
    return MOTE_OK;
}

static Status await_notes(Stream *stream, const Itinerary *itinerary, int spared) {
    TRY(read_notes(stream, itinerary, spared));
    while (stream->trips_under_way > spared) {
        TRY(turn_or_nap(stream));
        TRY(read_notes(stream, itinerary, spared));
    }
    return MOTE_OK;
}

Status stream_trip(Stream *stream, const Itinerary *itinerary, int64_t first, int64_t *last) {
    // Trips of equal length, as a short last one would move as many bytes for fewer steps.
    const int64_t trips = divide_up(*last - first, (int64_t)stream->plan.ring * stream->plan.workers);
    *last = first + divide_up(*last - first, trips);
    stream->record.trips++;
    stream->trips_under_way++;
    TRY(take_part(stream, itinerary, first, *last));
    stream->record.stop_is_requested |= itinerary->stop_requested && *itinerary->stop_requested;
    return await_notes(stream, itinerary, 1);
}

Status stream_read_notes(Stream *stream, const Itinerary *itinerary) {
    TRY(conveyor_turn(&stream->conveyor, &(bool){false}));
    return read_notes(stream, itinerary, 0);
}

Status stream_drain(Stream *stream, const Itinerary *itinerary) {
    return await_notes(stream, itinerary, 0);
}

Status stream_share_notes(Stream *stream, const Itinerary *itinerary) {
    Cargo *notes = NULL;
    TRY(leave_notes(stream, itinerary, &notes));
    return read_and_pass_on(stream, itinerary, notes);
}

static Status sweep_here(Stream *stream, Visitor visitor, int64_t step, bool creates) {
    TRY(wave_sweep(&stream->wave, &(Sweep){visitor, step, step, creates, .stays = true}));
    stream->record.particles = stream->wave.particles;
    return await_departures(stream);
}

Status stream_visit(Stream *stream, Visitor visitor, int64_t step) {
    return sweep_here(stream, visitor, step, false);
}

Status stream_fill(Stream *stream, Visitor visitor, int64_t step) {
    return sweep_here(stream, visitor, step, true);
}

Status stream_empty(Stream *stream, Visitor visitor, int64_t step) {
    stream->conveyor.depot.frees_pages = true;
    return stream_visit(stream, visitor, step);
}
