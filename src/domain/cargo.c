#include "domain/cargo.h"

#include "base/memory.h"

// A slice's words: these, then the parcel's numbers, then the sizes of its parts.
enum { WORD_SLICE, WORD_STEP, WORD_PARTICLES, WORD_NUMBER_COUNT, HEAD_WORDS };

void cargo_line_add(CargoLine *line, Cargo *cargo) {
    cargo->next = NULL;
    *(line->last ? &line->last->next : &line->first) = cargo;
    line->last = cargo;
    line->count++;
}

Cargo *cargo_line_take(CargoLine *line) {
    Cargo *cargo = line->first;
    if (!cargo) return NULL;
    line->first = cargo->next;
    if (--line->count == 0) line->last = NULL;
    return cargo;
}

static Status take_page(Depot *depot, PinnedBuffer *page) {
    if (depot->spare_count > 0) {
        *page = depot->spare_pages[--depot->spare_count];
        return MOTE_OK;
    }
    TRY(RESIZE(depot->spare_pages, (size_t)depot->page_count + 1)); // so that giving it back cannot fail
    if (pinned_create(page, depot->device, depot->page_size) != MOTE_OK)
        return FAILED("out of host memory, with %s taken by slices: use --stream-store FOLDER",
                      size_text((double)depot_memory(depot)).text);
    depot->page_count++;
    return MOTE_OK;
}

static void give_back_page(Depot *depot, PinnedBuffer *page) {
    if (depot->frees_pages) {
        pinned_release(page);
        return;
    }
    depot->spare_pages[depot->spare_count++] = *page;
    *page = (PinnedBuffer){0};
}

void depot_release(Depot *depot) {
    while (depot->spare_count > 0) pinned_release(&depot->spare_pages[--depot->spare_count]);
    free(depot->spare_pages);
    store_release(&depot->files);
    *depot = (Depot){0};
}

size_t depot_memory(const Depot *depot) {
    return (size_t)depot->page_count * depot->page_size;
}

static Status fill_out(Depot *depot, Cargo *cargo) {
    const int pages = (int)divide_up((int64_t)cargo->size, (int64_t)depot->page_size);
    TRY(ALLOCATE(cargo->words, cargo->word_count));
    TRY(ALLOCATE(cargo->pages, (size_t)pages));
    for (; cargo->page_count < pages; cargo->page_count++)
        TRY(take_page(depot, &cargo->pages[cargo->page_count].memory));
    return MOTE_OK;
}

Status cargo_create(Depot *depot, CargoKind kind, size_t word_count, size_t size, Cargo **cargo) {
    Cargo *made = NULL;
    TRY(ALLOCATE(made, 1));
    *made = (Cargo){.kind = kind, .word_count = word_count, .size = size};
    const Status status = fill_out(depot, made);
    if (status == MOTE_OK)
        *cargo = made;
    else
        cargo_destroy(depot, made);
    return status;
}

void cargo_destroy(Depot *depot, Cargo *cargo) {
    if (!cargo) return;
    for (int i = 0; i < cargo->page_count; i++) {
        if (cargo->pages[i].memory.data)
            give_back_page(depot, &cargo->pages[i].memory);
        else
            store_drop(&depot->files, cargo->pages[i].file);
    }
    free(cargo->pages);
    free(cargo->words);
    free(cargo);
}

size_t cargo_page_size(const Depot *depot, const Cargo *cargo, int page) {
    return page + 1 < cargo->page_count ? depot->page_size : cargo->size - (size_t)page * depot->page_size;
}

Status cargo_move_to_files(Depot *depot, Cargo *cargo) {
    for (int i = 0; depot->files.folder && i < cargo->page_count; i++) {
        CargoPage *page = &cargo->pages[i];
        TRY(store_put(&depot->files, page->memory.data, cargo_page_size(depot, cargo, i), &page->file));
        give_back_page(depot, &page->memory);
    }
    return MOTE_OK;
}

void cargo_prefetch(const Depot *depot, const Cargo *cargo) {
    for (int i = 0; i < cargo->page_count; i++)
        if (!cargo->pages[i].memory.data) store_prefetch(&depot->files, cargo->pages[i].file);
}

Status cargo_move_to_memory(Depot *depot, Cargo *cargo) {
    for (int i = 0; i < cargo->page_count; i++) {
        CargoPage *page = &cargo->pages[i];
        if (page->memory.data) continue;
        TRY(take_page(depot, &page->memory));
        const Status status = store_get(&depot->files, page->file, page->memory.data);
        store_drop(&depot->files, page->file);
        TRY(status);
    }
    return MOTE_OK;
}

static Status copy_parts(const Depot *depot, Queue *queue, const Cargo *cargo, const Parcel *parcel,
                         bool to_cargo) {
    size_t place = 0;
    for (int i = 0; i < parcel->part_count; i++)
        for (size_t done = 0, size; done < parcel->parts[i].size; done += size, place += size) {
            const size_t offset = place % depot->page_size;
            size = (size_t)min_int((int64_t)(parcel->parts[i].size - done),
                                   (int64_t)(depot->page_size - offset));
            char *on_host = (char *)cargo->pages[place / depot->page_size].memory.data + offset;
            char *on_device = (char *)parcel->parts[i].buffer.data + done;
            TRY(queue_copy(queue, to_cargo ? on_host : on_device, to_cargo ? on_device : on_host, size));
        }
    return MOTE_OK;
}

Status cargo_from_parcel(Depot *depot, Queue *queue, const Parcel *parcel, Cargo **cargo) {
    size_t size = 0;
    for (int i = 0; i < parcel->part_count; i++) size += parcel->parts[i].size;
    TRY(cargo_create(depot, CARGO_SLICE, (size_t)(HEAD_WORDS + parcel->number_count + parcel->part_count),
                     size, cargo));
    int64_t *word = (*cargo)->words;
    word[WORD_SLICE] = parcel->slice;
    word[WORD_STEP] = parcel->step;
    word[WORD_PARTICLES] = parcel->particles;
    word[WORD_NUMBER_COUNT] = parcel->number_count;
    word += HEAD_WORDS;
    for (int i = 0; i < parcel->number_count; i++) *word++ = parcel->numbers[i];
    for (int i = 0; i < parcel->part_count; i++) *word++ = (int64_t)parcel->parts[i].size;
    return copy_parts(depot, queue, *cargo, parcel, true);
}

Status cargo_to_parcel(const Depot *depot, Queue *queue, const Cargo *cargo, Parcel *parcel) {
    const int64_t *head = cargo->words, *word = head + HEAD_WORDS;
    *parcel =
        (Parcel){.slice = (int)head[WORD_SLICE], .step = head[WORD_STEP], .particles = head[WORD_PARTICLES]};
    while (parcel->number_count < head[WORD_NUMBER_COUNT]) TRY(parcel_put_number(parcel, *word++));
    for (; word < head + cargo->word_count; word++) {
        TRY(parcel_put_buffer(parcel, &(Buffer){0}, (size_t)*word));
        TRY(parcel_make_buffer(&parcel->parts[parcel->part_count - 1].buffer, depot->device, (size_t)*word));
    }
    return copy_parts(depot, queue, cargo, parcel, false);
}
