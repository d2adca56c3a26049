// Copies a tile's sites into a CPU thread's staging memory.
#pragma once

#include "device/quad.h"
#include "md/neighbor/tile.h"

#include <omp.h>

INLINE void *thread_staging(const ListView *view) {
    return view->staging + (size_t)omp_get_thread_num() * view->staging_size;
}

// `lines` gets one more entry, with the totals. Returns the number of the tile's own atoms.
INLINE int32_t find_lines(const ListView *view, const Tile *tile, TileLine lines[MOST_TILE_LINES + 1]) {
    int32_t slots = 1, own = 0;
    for (int number = 0; number < tile->line_count; number++) {
        TileLine line = lines[number] = tile_line(&view->cells, tile, number);
        lines[number].first_slot = slots;
        lines[number].first_own = own;
        slots += line.first_slot;
        own += line.first_own;
    }
    lines[tile->line_count] = (TileLine){.first_slot = slots, .first_own = own};
    return own;
}

// For a line that another follows, as in find_lines.
INLINE int32_t line_own_end(const TileLine *line) {
    return line->own_row + line[1].first_own - line->first_own;
}

// The room for each of a slot's values: whole vectors, with at least one to spare.
INLINE int64_t staged_slots(const ListView *view) {
    return (view->slot_count + SLOT_SLACK) / LANE_COUNT * LANE_COUNT;
}

// The sites of `count` rows, which is at most LANE_COUNT.
INLINE Record load_sites(const ListView *view, Staging staging, bool is_tilted, const TileLine *line,
                         RowRun run, const real *values, int count) {
    real sites[4][LANE_COUNT] = {{0}};
#pragma GCC unroll 1
    for (int64_t lane = 0; lane < count; lane++) {
        const int64_t row = run.row + lane;
        real site[4];
        if (staging != STAGE_LISTED) site_in_frame(view, is_tilted, row, site);
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            if (staging == STAGE_LISTED) site[axis] = view->listed_site[axis][row];
        site[3] = staged_value(view, staging, values, row);
        shift_site(view, staging, line, run.image, site);
        UNROLL
        for (int i = 0; i < 4; i++) sites[i][lane] = site[i];
    }
    return (Record){{lanes_load(sites[0]), lanes_load(sites[1]), lanes_load(sites[2]), lanes_load(sites[3])}};
}

// Sites that were sent are scattered, and so go one at a time.
INLINE void stage_sent_run(const ListView *view, Staging staging, const TileLine *line, RowRun run,
                           const real *values, real *restrict sites) {
    for (int64_t row = run.row; row < run.row + run.count; row++, sites += 4) {
        const real *sent = sent_site(view, row);
        real site[4] = {sent[0], sent[1], sent[2], staged_value(view, staging, values, row)};
        shift_site(view, staging, line, run.image, site);
        memcpy(sites, site, sizeof site);
    }
}

// Whole vectors, so it may write past the run: the next run, or the slack, is there.
INLINE void stage_run(const ListView *view, Staging staging, const TileLine *line, RowRun run,
                      const real *values, real *restrict sites, int64_t slot) {
    const bool is_tilted = staging != STAGE_LISTED && view->frame.is_tilted;
    for (; run.count > 0; run.count -= LANE_COUNT, run.row += LANE_COUNT, slot += LANE_COUNT) {
        const int count = (int)min_int(view->row_count - run.row, LANE_COUNT);
        const Record loaded = is_tilted || count < LANE_COUNT
                                  ? load_sites(view, staging, is_tilted, line, run, values, count)
                                  : load_sites(view, staging, false, line, run, values, LANE_COUNT);
        if (staging != STAGE_LISTED) {
            lanes_to_records(&sites[4 * slot], loaded.at);
            continue;
        }
        UNROLL
        for (int i = 0; i < 4; i++) lanes_store(&sites[i * staged_slots(view) + slot], loaded.at[i]);
    }
}

// A slot's four values are together; but for STAGE_LISTED, in four arrays. `types` may be NULL.
INLINE void stage_lines(const ListView *view, const Tile *tile, const TileLine *lines, Staging staging,
                        const real *values, real *restrict sites, uint8_t *restrict types) {
    const int64_t value_stride = staging == STAGE_LISTED ? staged_slots(view) : 1;
    for (int i = 0; i < 4; i++) sites[i * value_stride] = i == 0 ? tile_far_coordinate(view, tile) : 0;
    if (types) types[0] = 0;
    for (int number = 0; number < tile->line_count; number++) {
        const TileLine line = lines[number];
        for (int32_t slot = line.first_slot, end = lines[number + 1].first_slot; slot < end;) {
            RowRun run = line_run(&view->cells, &line, slot);
            run.count = (int32_t)min_int(run.count, end - slot);
            if (staging != STAGE_LISTED && site_was_sent(view, run.row))
                stage_sent_run(view, staging, &line, run, values, &sites[4 * (int64_t)slot]);
            else
                stage_run(view, staging, &line, run, values, sites, slot);
            for (int64_t n = 0; types && n < run.count; n++)
                types[slot + n] = (uint8_t)view->atoms.type[run.row + n];
            slot += run.count;
        }
    }
}
