#include "md/observed.h"

#include "base/memory.h"
#include "md/compute/atom_values.h"

#include <stdio.h>

void scripted_runf(Script *script, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    scripted_run(script, text);
}

double scripted_valuef(Script *script, const char *format, ...) {
    char formula[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(formula, sizeof formula, format, arguments);
    va_end(arguments);
    return scripted_value(script, formula);
}

static double *by_row(Md *md, const char *value) {
    References references = {0};
    AtomReader reader = {0};
    const double *on_device = NULL;
    double *values = NULL;
    assert_ok(ALLOCATE(values, md->atom_count));
    assert_ok(references_add(&references, md, value, AS_PER_ATOM, origin_none()));
    assert_ok(reference_per_atom(references.list, md, &reader, &on_device));
    assert_ok(queue_download(md_queue(md), values, on_device, md->atom_count * sizeof(double)));
    references_release(&references);
    buffer_release(&reader.scratch);
    return values;
}

double *scripted_per_atom(Script *script, const char *value) {
    Md *md = script->md;
    double *ids = by_row(md, "id"), *values = by_row(md, value), *sorted = NULL;
    assert_ok(ALLOCATE(sorted, md->atom_count));
    for (int64_t row = 0; row < md->atom_count; row++) sorted[(int64_t)ids[row] - 1] = values[row];
    free(ids);
    free(values);
    return sorted;
}

HostAtom *scripted_atoms(Script *script) {
    const HostAtoms *atoms = NULL;
    HostAtom *sorted = NULL;
    assert_ok(md_read_atoms(script->md, &atoms));
    assert_ok(ALLOCATE(sorted, atoms->count));
    for (int64_t i = 0; i < atoms->count; i++) sorted[atoms->list[i].id - 1] = atoms->list[i];
    return sorted;
}

double scripted_wrapped(const Script *script, const HostAtom *atom, int axis) {
    double position = atom->position[axis];
    space_wrap(&script->md->space, axis, &position);
    return position;
}

Script *scripted_mixture(MotePrecision precision, int threads, int cells) {
    Script *script = scripted_open(precision, threads, "lattice fcc 0.85");
    scripted_runf(script,
                  "region box block 0 %d 0 %d 0 %d \n create_box 2 box \n create_atoms 1 box \n"
                  "set group all type/fraction 2 0.3 11 \n mass 1 1 \n mass 2 2.5 \n group two type 2 \n"
                  "displace_atoms all random 0.04 0.04 0.04 5 \n velocity all create 2.5 77 \n"
                  "pair_style lj/cut 2.5 \n pair_coeff * * 1 1 \n fix move all nve",
                  cells, cells, cells);
    return script;
}
