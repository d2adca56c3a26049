#include "md/pair/eam_file.h"

#include "base/memory.h"

enum { FEWEST_POINTS = 5, MOST_POINTS = 1 << 22, MOST_ELEMENTS = 128 };

// Hartree times Bohr radius in eV and angstroms, with the digits that the funcfl format has always had.
static const double CHARGES_TO_ENERGY = 27.2 * 0.529;

typedef struct {
    EamFormat format;
    EamTables *tables;
} Reading;

static Status allocate_tables(EamTables *tables) {
    const size_t elements = (size_t)tables->element_count,
                 of_two = elements * elements * (size_t)tables->distances.count;
    TRY(ALLOCATE(tables->masses, elements));
    TRY(ALLOCATE(tables->embedding, elements * (size_t)tables->densities.count));
    TRY(ALLOCATE(tables->density, of_two));
    return ALLOCATE(tables->product, of_two);
}

static Status read_grids(PotentialFile *file, EamTables *tables) {
    Words *words = &file->words;
    TRY(potential_line(file, "Nrho, drho, Nr, dr and the cutoff"));
    TRY(words_int(words, "Nrho", FEWEST_POINTS, MOST_POINTS, &tables->densities.count));
    TRY(words_positive(words, "drho", &tables->densities.step));
    TRY(words_int(words, "Nr", FEWEST_POINTS, MOST_POINTS, &tables->distances.count));
    TRY(words_positive(words, "dr", &tables->distances.step));
    TRY(words_positive(words, "the cutoff", &tables->cutoff));
    tables->most_density = (tables->densities.count - 1) * tables->densities.step;
    return allocate_tables(tables);
}

static Status read_mass(PotentialFile *file, double *mass) {
    int atomic_number = 0;
    TRY(potential_line(file, "an element's number and mass"));
    TRY(words_int(&file->words, "the atomic number", 0, INT32_MAX, &atomic_number));
    return words_positive(&file->words, "the mass", mass);
}

static Status read_funcfl(PotentialFile *file, EamTables *tables) {
    double mass = 0;
    tables->element_count = 1;
    TRY(potential_skip_lines(file, 1));
    TRY(read_mass(file, &mass));
    TRY(read_grids(file, tables));
    tables->masses[0] = mass;
    const int count = tables->distances.count;
    TRY(potential_table(file, "an embedding energy", tables->densities.count, file->energy_factor,
                        tables->embedding));
    TRY(potential_table(file, "an effective charge", count, sqrt(file->energy_factor), tables->product));
    return potential_table(file, "a density", count, 1, tables->density);
}

static Status read_names(PotentialFile *file, EamTables *tables) {
    int count = 0;
    TRY(potential_skip_lines(file, 3));
    TRY(potential_line(file, "the elements"));
    TRY(words_int(&file->words, "the number of elements", 1, MOST_ELEMENTS, &count));
    TRY(ALLOCATE(tables->names, (size_t)count));
    tables->element_count = count;
    for (int element = 0; element < count; element++) {
        const char *name = NULL;
        TRY(words_text(&file->words, "an element's name", &name));
        TRY(text_copy(&tables->names[element], name));
    }
    return words_end(&file->words);
}

static Status read_setfl(PotentialFile *file, EamTables *tables, bool has_density_for_each) {
    TRY(read_names(file, tables));
    TRY(read_grids(file, tables));
    const int count = tables->distances.count;
    const size_t size = (size_t)count * sizeof(double);
    for (int a = 0; a < tables->element_count; a++) {
        TRY(read_mass(file, &tables->masses[a]));
        TRY(potential_table(file, "an embedding energy", tables->densities.count, file->energy_factor,
                            eam_embedding(tables, a)));
        for (int b = 0; b < tables->element_count; b++) {
            double *density = eam_of_two(tables, tables->density, a, b);
            if (b == 0 || has_density_for_each)
                TRY(potential_table(file, "a density", count, 1, density));
            else
                memcpy(density, density - count, size);
        }
    }
    for (int a = 0; a < tables->element_count; a++)
        for (int b = 0; b <= a; b++) {
            double *product = eam_of_two(tables, tables->product, a, b);
            TRY(potential_table(file, "a pair energy", count, file->energy_factor, product));
            memmove(eam_of_two(tables, tables->product, b, a), product, size);
        }
    return MOTE_OK;
}

static Status read_tables(PotentialFile *file, void *context) {
    const Reading *reading = context;
    if (reading->format == EAM_FUNCFL) return read_funcfl(file, reading->tables);
    return read_setfl(file, reading->tables, reading->format == EAM_FINNIS_SINCLAIR);
}

Status eam_read(const Md *md, const char *name, Origin origin, EamFormat format, EamTables *tables) {
    Status status = potential_file_read(md, name, origin, read_tables, &(Reading){format, tables});
    if (status != MOTE_OK) eam_release(tables);
    return status;
}

// Lagrange's cubic through the four nearest points, which stops at the last.
static double interpolate(const double *values, EamGrid grid, double x) {
    const int k = (int)fmax(1, fmin(floor(x / grid.step), grid.count - 3));
    const double p = fmin(x / grid.step - k, 2);
    return (p * p - 1) * (p * values[k + 2] / 6 + (p - 2) * values[k] / 2) -
           p * (p - 2) * ((p - 1) * values[k - 1] / 6 + (p + 1) * values[k + 1] / 2);
}

// LAMMPS's common grids: the widest step, and one point fewer than would span the longest table.
static Status choose_grids(const EamTables *const *files, int count, EamTables *merged) {
    double longest = 0;
    for (int i = 0; i < count; i++) {
        merged->densities.step = fmax(merged->densities.step, files[i]->densities.step);
        merged->distances.step = fmax(merged->distances.step, files[i]->distances.step);
        merged->most_density = fmax(merged->most_density, files[i]->most_density);
        merged->cutoff = fmax(merged->cutoff, files[i]->cutoff);
        longest = fmax(longest, (files[i]->distances.count - 1) * files[i]->distances.step);
    }
    merged->densities.count = (int)lround(merged->most_density / merged->densities.step);
    merged->distances.count = (int)lround(longest / merged->distances.step);
    merged->element_count = count;
    return allocate_tables(merged);
}

Status eam_merge(const EamTables *const *files, int count, EamTables *merged) {
    TRY(choose_grids(files, count, merged));
    for (int a = 0; a < count; a++) {
        const EamTables *own = files[a];
        for (int i = 0; i < merged->densities.count; i++)
            eam_embedding(merged, a)[i] =
                interpolate(own->embedding, own->densities, i * merged->densities.step);
        for (int b = 0; b < count; b++)
            for (int i = 0; i < merged->distances.count; i++) {
                const double r = i * merged->distances.step;
                const double charges = interpolate(own->product, own->distances, r) *
                                       interpolate(files[b]->product, files[b]->distances, r);
                eam_of_two(merged, merged->density, a, b)[i] = interpolate(own->density, own->distances, r);
                eam_of_two(merged, merged->product, a, b)[i] = CHARGES_TO_ENERGY * charges;
            }
    }
    return MOTE_OK;
}

void eam_release(EamTables *tables) {
    for (int element = 0; tables->names && element < tables->element_count; element++)
        free(tables->names[element]);
    free(tables->names);
    free(tables->masses);
    free(tables->embedding);
    free(tables->density);
    free(tables->product);
    *tables = (EamTables){0};
}
