// compute reduce and reduce/region: sums, means and extremes of per-atom values.
#include "base/memory.h"
#include "md/compute/atom_values.h"
#include "md/compute/measure.h"

typedef enum { SUM, MEAN, LEAST, MOST } Reduction;

typedef struct {
    Reduction reduction;
    Transform transform;
} Mode;

static const char *const mode_names = "sum sumsq sumabs ave avesq aveabs min minabs max maxabs";
static const Mode modes[] = {{SUM, OF_VALUE},   {SUM, OF_SQUARE}, {SUM, OF_SIZE},    {MEAN, OF_VALUE},
                             {MEAN, OF_SQUARE}, {MEAN, OF_SIZE},  {LEAST, OF_VALUE}, {LEAST, OF_SIZE},
                             {MOST, OF_VALUE},  {MOST, OF_SIZE}};

// What LAMMPS gives as the least of no atoms.
static const double NO_EXTREME = 1e20;

typedef struct {
    Mode mode;
    char *region;
    References values;
    AtomReader reader;
    Sums sums;
} Reduce;

static Status take_value(Compute *compute, Words *words) {
    Reduce *reduce = compute->state;
    int choice = 0;
    if (is_reference(words_peek(words)))
        return references_take(&reduce->values, compute->md, words, AS_PER_ATOM);
    if (reduce->values.count > 0 && words_accept(words, "inputs"))
        return words_choice(words, "inputs", "peratom", &choice);
    TRY(words_choice(words, "a value other than c_ID, f_ID and v_name", "x y z vx vy vz fx fy fz", &choice));
    return references_add(&reduce->values, compute->md, words->list[words->taken - 1], AS_PER_ATOM,
                          words->origin);
}

static Status create(Compute *compute, Words *words) {
    Reduce *reduce = compute->state;
    Results *results = &compute->results;
    int choice = 0;
    TRY(words_choice(words, "the mode", mode_names, &choice));
    reduce->mode = modes[choice];
    do TRY(take_value(compute, words));
    while (words_left(words) > 0);
    TRY(sums_create(&reduce->sums, compute->md->device, REDUCE_SUMS, 1));
    results->scalar_is_extensive = results->vector_is_extensive = reduce->mode.reduction == SUM;
    results->has_scalar = reduce->values.count == 1;
    return results->has_scalar ? MOTE_OK : results_make_vector(results, reduce->values.count);
}

static Status create_in_region(Compute *compute, Words *words) {
    TRY(words_region_name(words, compute->md, &((Reduce *)compute->state)->region));
    return create(compute, words);
}

static Status begin_run(Compute *compute) {
    return references_check(&((Reduce *)compute->state)->values, compute->md, 0);
}

static double reduced(Mode mode, const double totals[REDUCE_SUMS + 1]) {
    double count = totals[REDUCE_COUNT], sum = totals[REDUCE_SUM], extreme = totals[REDUCE_SUMS];
    if (mode.reduction == SUM || !isfinite(sum)) return sum;
    if (mode.reduction == MEAN) return sum / fmax(count, 1);
    if (mode.reduction == LEAST) return count > 0 ? -extreme : NO_EXTREME;
    return count > 0 ? extreme : mode.transform == OF_SIZE ? 0 : -NO_EXTREME;
}

static Status update(Compute *compute, const Atoms *atoms) {
    Reduce *reduce = compute->state;
    Md *md = compute->md;
    Results *results = &compute->results;
    ReduceArgs args = {.atoms = *atoms,
                       .transform = reduce->mode.transform,
                       .sign = reduce->mode.reduction == LEAST ? -1 : 1,
                       .largest = reduce->mode.reduction >= LEAST ? reduce->sums.maxima : NULL,
                       .sums = reduce->sums.terms};
    TRY(selection_find(md, compute->group_bit, reduce->region, compute->origin, &args.selection));
    for (int i = 0; i < reduce->values.count; i++) {
        double totals[REDUCE_SUMS + 1];
        TRY(reference_per_atom(&reduce->values.list[i], md, &reduce->reader, &args.values));
        TRY(reduce_values(md_queue(md), atoms->count, &args));
        TRY(sums_collect(&reduce->sums, md, totals));
        *(results->has_scalar ? &results->scalar : &results->vector[i]) = reduced(reduce->mode, totals);
    }
    return MOTE_OK;
}

static void release(Compute *compute) {
    Reduce *reduce = compute->state;
    free(reduce->region);
    references_release(&reduce->values);
    buffer_release(&reduce->reader.scratch);
    sums_release(&reduce->sums);
}

const ComputeStyle compute_reduce = {.name = "reduce",
                                     .state_size = sizeof(Reduce),
                                     .create = create,
                                     .update = update,
                                     .begin_run = begin_run,
                                     .release = release,
                                     .reads_references = true};

const ComputeStyle compute_reduce_region = {.name = "reduce/region",
                                            .state_size = sizeof(Reduce),
                                            .create = create_in_region,
                                            .update = update,
                                            .begin_run = begin_run,
                                            .release = release,
                                            .reads_references = true};
