// Sums the patches over each cell of a mesh. On the CPU, a vector takes a *run* of cells: neighbours whose
// terms are neighbours too.
#include "device/rows.h"
#include "domain/mesh_kernels.h"

// The terms of a cell along each axis.
typedef struct {
    const PatchTerm *begin[3];
    int count[3];
} CellTerms;

KERNEL_INLINE CellTerms terms_of(const PatchSumArgs *args, Cell cell, int component) {
    CellTerms terms;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        int staggered = mesh_is_staggered(&args->mesh, component, axis);
        const int32_t *first = args->first[axis][staggered] + (cell.at[axis] - args->cells.lo[axis]);
        terms.begin[axis] = args->terms[axis][staggered] + first[0];
        terms.count[axis] = first[1] - first[0];
    }
    return terms;
}

KERNEL_INLINE void add_terms(const PatchView *patches, const CellTerms *terms, int width, int component,
                             const int count, lanes sums[PATCH_COMPONENTS]) {
    const PatchTerm *const *begin = terms->begin;
    for (const PatchTerm *z = begin[2]; z < begin[2] + terms->count[2]; z++)
        for (const PatchTerm *y = begin[1]; y < begin[1] + terms->count[1]; y++)
            for (const PatchTerm *x = begin[0]; x < begin[0] + terms->count[0]; x++) {
                int64_t patch = z->patch + y->patch + x->patch;
                if (!patches->filled[patch]) continue;
                const real *values = patch_values(patches, patch, component) + (z->node + y->node + x->node);
                real sign = (real)(z->sign * y->sign * x->sign);
                UNROLL
                for (int i = 0; i < count; i++)
                    sums[i] += sign * lanes_load_first(&values[(int64_t)i * patches->nodes], width);
            }
}

#ifndef KERNEL_SIMD
// The usual cell has one or two terms along each axis. A GPU then has all its loads under way together.
KERNEL_INLINE bool add_few_terms(const PatchView *patches, const CellTerms *terms,
                                 real sums[PATCH_COMPONENTS]) {
    int32_t patch[3][2];
    int64_t offset[3][2];
    bool is_usual = true;
    UNROLL
    for (int axis = 0; axis < 3; axis++) is_usual &= terms->count[axis] == 1 || terms->count[axis] == 2;
    if (!is_usual) return false;
    UNROLL
    for (int i = 0; i < 6; i++) {
        const PatchTerm term = terms->begin[i / 2][i % 2 * (terms->count[i / 2] - 1)];
        patch[i / 2][i % 2] = (int32_t)term.patch;
        offset[i / 2][i % 2] = (int64_t)(int32_t)term.patch * (PATCH_COMPONENTS * patches->nodes) + term.node;
        is_usual &= term.sign == 1;
    }
    if (!is_usual) return false;
    bool counts[8];
    real values[8][PATCH_COMPONENTS];
    UNROLL
    for (int i = 0; i < 8; i++) {
        const int x = i & 1, y = i >> 1 & 1, z = i >> 2;
        counts[i] = (x < terms->count[0]) & (y < terms->count[1]) & (z < terms->count[2]) &
                    (patches->filled[patch[0][x] + patch[1][y] + patch[2][z]] != 0);
    }
    UNROLL
    for (int i = 0; i < 8; i++) {
        const real *first = patches->values + (offset[0][i & 1] + offset[1][i >> 1 & 1] + offset[2][i >> 2]);
        UNROLL
        for (int c = 0; c < PATCH_COMPONENTS; c++) values[i][c] = counts[i] ? first[c * patches->nodes] : 0;
    }
    UNROLL
    for (int i = 0; i < 8 * PATCH_COMPONENTS; i++)
        sums[i % PATCH_COMPONENTS] += values[i / PATCH_COMPONENTS][i % PATCH_COMPONENTS];
    return true;
}
#endif

// Sums `count` components that share their terms.
KERNEL_INLINE void sum_terms(const PatchSumArgs *args, Cell cell, int width, int component, const int count) {
    const CellTerms terms = terms_of(args, cell, component);
    lanes sums[PATCH_COMPONENTS] = {splat(0), splat(0), splat(0)};
#ifndef KERNEL_SIMD
    if (count < PATCH_COMPONENTS || !add_few_terms(&args->patches, &terms, sums))
#endif
        add_terms(&args->patches, &terms, width, component, count, sums);
    real *to = args->mesh.data + mesh_index(&args->mesh, cell);
    UNROLL
    for (int i = 0; i < count; i++)
        lanes_store_first(&to[(component + i) * args->mesh.component_stride], sums[i], width);
}

KERNEL_INLINE void sum_cells(const PatchSumArgs *args, Cell cell, int width) {
    bool near_wall = false;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        near_wall |= cell.at[axis] < args->patches.clear_of_walls.lo[axis] ||
                     cell.at[axis] >= args->patches.clear_of_walls.hi[axis];
    if (args->mesh.components == PATCH_COMPONENTS && !near_wall)
        sum_terms(args, cell, width, 0, PATCH_COMPONENTS);
    else
        for (int component = 0; component < args->mesh.components; component++)
            sum_terms(args, cell, width, component, 1);
}

#ifndef KERNEL_SIMD
CELL_KERNEL(sum_patches, PatchSumArgs) {
    sum_cells(args, cell, 1);
}
#else
// Whether the cell at an index along the rows may be in one run with the cell before it.
static bool extends_run(const PatchSumArgs *args, int axis, int index) {
    const Box clear = args->patches.clear_of_walls;
    if (index == clear.lo[axis] || index == clear.hi[axis]) return false;
    for (int staggered = 0; staggered < 2; staggered++) {
        const int32_t *first = args->first[axis][staggered] + (index - args->cells.lo[axis]);
        const int count = first[1] - first[0];
        if (count != first[0] - first[-1]) return false;
        for (int i = 0; i < count; i++) {
            const PatchTerm *term = args->terms[axis][staggered] + first[0] + i, *before = term - count;
            if (term->patch != before->patch || term->node != before->node + 1 || term->sign != before->sign)
                return false;
        }
    }
    return true;
}

// The runs of the cells from `lo` up to `hi` along the rows.
typedef struct {
    int lo, count;
    uint8_t widths[ROW_PIECE];
} Runs;

static void find_runs(Runs *runs, const PatchSumArgs *args, int lo, int hi) {
    runs->lo = lo;
    runs->count = 0;
    for (int index = lo; index < hi; index++) {
        if (index > lo && runs->widths[runs->count - 1] < LANE_COUNT &&
            extends_run(args, args->row_axis, index))
            runs->widths[runs->count - 1]++;
        else
            runs->widths[runs->count++] = 1;
    }
}

INLINE void sum_runs(const PatchSumArgs *args, const Runs *runs, Cell cell, int axis) {
    cell.at[axis] = runs->lo;
    for (int run = 0; run < runs->count; cell.at[axis] += runs->widths[run++])
        sum_cells(args, cell, runs->widths[run]);
}

// The pieces of all rows that begin at one place come in turn, so that they share their runs.
static void sum_pieces(const void *call, int64_t first, int64_t end) {
    const PatchSumArgs own = *(const PatchSumArgs *)((const BoxCall *)call)->args;
    const int axis = own.row_axis;
    const Box box = ((const BoxCall *)call)->box, rows = box_slab(box, axis, 0, 1);
    Runs runs = {.lo = box.hi[axis]};
    for (int64_t piece = first, row_count = box_volume(rows); piece < end; piece++) {
        const int lo = box.lo[axis] + (int)(piece / row_count) * ROW_PIECE;
        if (lo != runs.lo) find_runs(&runs, &own, lo, (int)min_int((int64_t)lo + ROW_PIECE, box.hi[axis]));
        const Cell cell = box_cell(rows, piece % row_count);
        if (axis == 0)
            sum_runs(&own, &runs, cell, 0);
        else
            sum_runs(&own, &runs, cell, axis);
    }
}

Status KERNEL_VARIANT(sum_patches)(Queue *queue, Box box, const PatchSumArgs *args) {
    threads_take_ranges(queue, box_volume(row_pieces(box, args->row_axis)), box_volume(box), sum_pieces,
                        &(BoxCall){args, box});
    return MOTE_OK;
}
#endif
