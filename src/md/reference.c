#include "md/reference.h"

#include "base/memory.h"
#include "md/compute/compute.h"
#include "md/fix/fix.h"
#include "md/run.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

bool is_reference(const char *word) {
    return word && word[0] && strchr("cfv", word[0]) && word[1] == '_';
}

static Status find_results(const Reference *reference, const Md *md, bool update, const Results **results) {
    if (reference->source == FROM_COMPUTE) {
        Compute *compute = NULL;
        TRY(md_find_compute(md, reference->name, reference->origin, &compute));
        *results = &compute->results;
        return update ? compute_update(compute) : MOTE_OK;
    }
    Fix *fix = NULL;
    TRY(md_find_fix(md, reference->name, reference->origin, &fix));
    *results = &fix->results;
    return update ? fix_update(fix) : MOTE_OK;
}

// The largest first index that the shape can take.
static int index_limit(Shape shape, const Results *results) {
    if (shape == AS_NUMBER) return results->has_vector ? results->vector_size : 0;
    if (shape == AS_VECTOR) return results->has_array ? results->columns : 0;
    return results->has_per_atom ? results->atom_columns : 0;
}

static Status require_part(const Reference *reference, bool exists, const char *part) {
    if (exists) return MOTE_OK;
    return BAD_INPUT(reference->origin, "%s: %s %s has no %s", reference->text,
                     reference->source == FROM_FIX ? "fix" : "compute", reference->name, part);
}

static Status require_within(const Reference *reference, int index, int64_t limit) {
    if (index <= limit) return MOTE_OK;
    return BAD_INPUT(reference->origin, "%s: the index %d is beyond the last, %" PRId64, reference->text,
                     index, limit);
}

static const char *const indexed_parts[] = {"global vector", "global array", "per-atom array"};

static Status check_shape(const Reference *reference, const Results *results) {
    const int *index = reference->index;
    if (index[1]) {
        TRY(require_part(reference, results->has_array, "global array"));
        if (!results->rows_vary) TRY(require_within(reference, index[0], results->rows));
        return require_within(reference, index[1], results->columns);
    }
    if (index[0]) {
        int limit = index_limit(reference->shape, results);
        TRY(require_part(reference, limit > 0, indexed_parts[reference->shape]));
        return require_within(reference, index[0], limit);
    }
    if (reference->shape == AS_NUMBER) return require_part(reference, results->has_scalar, "global scalar");
    if (reference->shape == AS_VECTOR) return require_part(reference, results->has_vector, "global vector");
    return require_part(reference, results->has_per_atom && results->atom_columns == 0, "per-atom vector");
}

Status reference_results(const Reference *reference, const Md *md, bool update, const Results **results) {
    TRY(find_results(reference, md, update, results));
    return check_shape(reference, *results);
}

static Status parse_indices(Reference *reference, const char *rest) {
    int most = reference->source == FROM_VARIABLE ? 0 : reference->shape == AS_NUMBER ? 2 : 1;
    for (int i = 0; i < most && *rest == '['; i++) {
        char *end = NULL;
        long index = strtol(rest + 1, &end, 10);
        if (*end != ']' || index < 1 || index > INT_MAX) break;
        reference->index[i] = (int)index;
        rest = end + 1;
    }
    if (*rest == '\0') return MOTE_OK;
    if (most == 0)
        return BAD_INPUT(reference->origin, "%s: vector-style variables are not supported", reference->text);
    return BAD_INPUT(reference->origin, "%s: expected at most %s, counted from 1", reference->text,
                     most == 2 ? "two indices in brackets" : "one index in brackets");
}

// Sets all but the indices, and gives the text where they start.
static Status parse_name(Reference *reference, const char *word, const char **rest) {
    TRY(text_copy(&reference->text, word));
    TRY(text_copy(&reference->name, is_reference(word) ? word + 2 : word));
    *rest = "";
    if (!is_reference(word)) return MOTE_OK;
    reference->source = word[0] == 'c' ? FROM_COMPUTE : word[0] == 'f' ? FROM_FIX : FROM_VARIABLE;
    reference->name[strcspn(reference->name, "[")] = '\0';
    *rest = word + 2 + strlen(reference->name);
    return MOTE_OK;
}

static Status add_one(References *references, const char *word, Shape shape, Origin origin) {
    TRY(RESIZE(references->list, references->count + 1));
    Reference *reference = &references->list[references->count++];
    *reference = (Reference){.shape = shape, .origin = origin};
    const char *rest = NULL;
    TRY(parse_name(reference, word, &rest));
    return parse_indices(reference, rest);
}

static Status add_range(References *references, const Md *md, const Reference *whole, const char *rest) {
    char range[32] = "", *list[] = {range};
    int length = 0, first = 0, last = 0;
    (void)sscanf(rest, "[%31[0-9*]]%n", range, &length);
    if (length == 0 || rest[length] != '\0' || whole->source == FROM_VARIABLE)
        return BAD_INPUT(whole->origin, "%s: a range looks like c_ID[*] or f_ID[2*4]", whole->text);
    const Results *results = NULL;
    TRY(find_results(whole, md, false, &results));
    int limit = index_limit(whole->shape, results);
    TRY(require_part(whole, limit > 0, indexed_parts[whole->shape]));
    Words words = {whole->origin, whole->text, list, 1, 0};
    TRY(words_range(&words, "the index", limit, &first, &last));
    for (int index = first; index <= last; index++) {
        char *word = NULL;
        TRY(text_format(&word, "%c_%s[%d]", whole->text[0], whole->name, index));
        Status status = add_one(references, word, whole->shape, whole->origin);
        free(word);
        TRY(status);
    }
    return MOTE_OK;
}

static void reference_release(Reference *reference) {
    free(reference->text);
    free(reference->name);
}

Status references_add(References *references, const Md *md, const char *word, Shape shape, Origin origin) {
    if (!is_reference(word) || !strchr(word, '*')) return add_one(references, word, shape, origin);
    Reference whole = {.shape = shape, .origin = origin};
    const char *rest = NULL;
    Status status = parse_name(&whole, word, &rest);
    if (status == MOTE_OK) status = add_range(references, md, &whole, rest);
    reference_release(&whole);
    return status;
}

Status references_take(References *references, const Md *md, Words *words, Shape shape) {
    if (!is_reference(words_peek(words)))
        return BAD_INPUT(words->origin, "%s: expected a value such as c_ID, f_ID or v_name", words->command);
    while (is_reference(words_peek(words)))
        TRY(references_add(references, md, words->list[words->taken++], shape, words->origin));
    return MOTE_OK;
}

void references_release(References *references) {
    for (int i = 0; i < references->count; i++) reference_release(&references->list[i]);
    free(references->list);
    *references = (References){0};
}

static Status check_variable(const Reference *reference, const Md *md) {
    VariableKind kind = VARIABLE_IS_NUMBER;
    TRY(md->names.variable_kind(md->names.context, reference->name, reference->origin, &kind));
    if (reference->shape == AS_VECTOR)
        return BAD_INPUT(reference->origin, "%s: vector-style variables are not supported", reference->text);
    if ((kind == VARIABLE_IS_PER_ATOM) == (reference->shape == AS_PER_ATOM)) return MOTE_OK;
    return BAD_INPUT(reference->origin, "%s: an %s-style variable is needed here", reference->text,
                     reference->shape == AS_PER_ATOM ? "atom" : "equal");
}

Status references_check(const References *references, const Md *md, int64_t every) {
    for (int i = 0; i < references->count; i++) {
        const Reference *reference = &references->list[i];
        if (reference->source == FROM_VARIABLE) TRY(check_variable(reference, md));
        if (reference->source == FROM_VARIABLE || reference->source == FROM_KEYWORD) continue;
        const Results *results = NULL;
        TRY(reference_results(reference, md, false, &results));
        if (results->every > 0 && every % results->every != 0)
            return BAD_INPUT(reference->origin, "%s is read every %" PRId64 " steps, but is made every %d",
                             reference->text, every, results->every);
    }
    return MOTE_OK;
}

unsigned references_tallies(const References *references, const Md *md) {
    unsigned of_any = 0, tallies = 0;
    for (int i = 0; i < md->compute_count; i++) of_any |= md->computes[i]->style->tallies;
    for (int i = 0; i < references->count; i++) {
        const Reference *reference = &references->list[i];
        if (reference->source == FROM_VARIABLE) tallies |= of_any;
        for (int j = 0; reference->source == FROM_COMPUTE && j < md->compute_count; j++) {
            const Compute *compute = md->computes[j];
            if (strcmp(compute->id, reference->name) != 0) continue;
            tallies |= compute->style->reads_references ? of_any : compute->style->tallies;
        }
    }
    return tallies;
}

Status reference_is_extensive(const Reference *reference, const Md *md, bool *is_extensive) {
    *is_extensive = false;
    if (reference->source == FROM_VARIABLE) return MOTE_OK;
    const Results *results = NULL;
    TRY(reference_results(reference, md, false, &results));
    int rank = (reference->shape == AS_VECTOR) + (reference->index[0] > 0) + (reference->index[1] > 0);
    if (rank == 0)
        *is_extensive = results->scalar_is_extensive;
    else if (rank == 2)
        *is_extensive = results->array_is_extensive;
    else if (results->extensive_entries && reference->index[0])
        *is_extensive = results->extensive_entries[reference->index[0] - 1];
    else
        *is_extensive = results->vector_is_extensive;
    return MOTE_OK;
}

Status reference_number(const Reference *reference, const Md *md, double *number) {
    if (reference->source == FROM_VARIABLE)
        return md->names.variable_number(md->names.context, reference->name, reference->origin, number);
    const Results *results = NULL;
    TRY(reference_results(reference, md, true, &results));
    int64_t row = reference->index[0] - 1, column = reference->index[1] - 1;
    if (column < 0)
        *number = row < 0 ? results->scalar : results->vector[row];
    else
        *number = row < results->rows ? results->array[row * results->columns + column] : 0;
    return MOTE_OK;
}

int64_t reference_length(const Reference *reference, const Results *results) {
    return reference->index[0] ? results->rows : results->vector_size;
}

double reference_entry(const Reference *reference, const Results *results, int64_t row) {
    int column = reference->index[0] - 1;
    return column < 0 ? results->vector[row] : results->array[row * results->columns + column];
}

Status require_finite(double value, const char *name, const Md *md, Origin origin) {
    if (isfinite(value)) return MOTE_OK;
    error_record(origin, "%s is not a finite number at step %" PRId64, name, md->step);
    return MOTE_FAILED;
}
