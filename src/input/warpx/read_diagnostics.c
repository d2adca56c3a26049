#include "base/memory.h"
#include "base/suggest.h"
#include "input/warpx/readers.h"

#include <string.h>

static int find_species(const PicSetup *setup, const char *name) {
    for (int i = 0; i < setup->species_count; i++)
        if (strcmp(name, setup->species[i].name) == 0) return i;
    return -1;
}

static Status add_field(FullDiagnostic *diagnostic, Quantity quantity, int species) {
    for (int i = 0; i < diagnostic->field_count; i++)
        if (diagnostic->fields[i].quantity == quantity && diagnostic->fields[i].species == species)
            return MOTE_OK;
    TRY(RESIZE(diagnostic->fields, (size_t)diagnostic->field_count + 1));
    diagnostic->fields[diagnostic->field_count++] = (FieldRequest){.quantity = quantity, .species = species};
    return MOTE_OK;
}

static Status add_named_field(const Entry *entry, const char *name, const PicSetup *setup,
                              FullDiagnostic *diagnostic) {
    if (strcmp(name, "none") == 0) return MOTE_OK;
    for (Quantity quantity = 0; quantity_name(quantity); quantity++)
        if (strcmp(name, quantity_name(quantity)) == 0) return add_field(diagnostic, quantity, ALL_SPECIES);
    int species = strncmp(name, "rho_", 4) == 0 ? find_species(setup, name + 4) : -1;
    if (species >= 0) return add_field(diagnostic, QUANTITY_RHO, species);
    return BAD_INPUT(
        entry->origin,
        "%s: the field %s is not supported: Mote writes Ex, Ey, Ez, Bx, By, Bz, jx, jy, jz, rho, "
        "rho_SPECIES, divE, divB and part_per_cell",
        entry->key, name);
}

static Status read_field_list(Section section, const PicSetup *setup, FullDiagnostic *diagnostic) {
    const Entry *lists[] = {section_find(section, "fields_to_plot"),
                            section_find(section, "additional_fields_to_plot")};
    for (Quantity quantity = QUANTITY_EX; !lists[0] && quantity <= QUANTITY_JZ; quantity++)
        TRY(add_field(diagnostic, quantity, ALL_SPECIES));
    for (int list = 0; list < COUNT_OF(lists); list++)
        for (int i = 0; lists[list] && i < lists[list]->value_count; i++)
            TRY(add_named_field(lists[list], lists[list]->values[i], setup, diagnostic));
    return MOTE_OK;
}

static Status add_variables(const Entry *entry, SpeciesOutput *output) {
    for (int i = 0; entry && i < entry->value_count; i++) {
        const char *name = entry->values[i];
        if (strlen(name) == 1 && strchr("xyz", name[0])) continue; // openPMD requires the position
        ParticleVariable variable = 0;
        while (variable < VARIABLE_COUNT && strcmp(name, particle_variable_name(variable)) != 0) variable++;
        if (variable == VARIABLE_COUNT)
            return BAD_INPUT(
                entry->origin,
                "%s: the variable %s is not supported: Mote writes x, y, z, w, ux, uy, uz, Ex, Ey, Ez, "
                "Bx, By and Bz",
                entry->key, name);
        output->variables[variable] = true;
    }
    return MOTE_OK;
}

static Status add_species(Section section, const PicSetup *setup, int species, FullDiagnostic *diagnostic) {
    char *prefix = NULL;
    TRY(text_format(&prefix, "%s.%s", section.prefix, setup->species[species].name));
    section.prefix = prefix;
    const Entry *chosen = section_find(section, "variables");
    bool is_left_out = chosen && strcmp(chosen->text, "none") == 0;
    const Entry *additional = is_left_out ? NULL : section_find(section, "additional_variables");
    free(prefix);
    if (is_left_out) return MOTE_OK;
    SpeciesOutput *output = &diagnostic->species[diagnostic->species_count++];
    output->species = species;
    for (ParticleVariable variable = VARIABLE_UX; variable <= VARIABLE_WEIGHT; variable++)
        output->variables[variable] = !chosen;
    TRY(add_variables(chosen, output));
    return add_variables(additional, output);
}

static Status read_species_list(Section section, const PicSetup *setup, FullDiagnostic *diagnostic) {
    bool writes_species = true;
    TRY(section_flag(section, "write_species", &writes_species));
    if (!writes_species) return MOTE_OK;
    char *const *names = NULL;
    int count = 0;
    TRY(read_names(section, "species", &names, &count));
    TRY(ALLOCATE(diagnostic->species, (size_t)setup->species_count));
    for (int i = 0; i < (names ? count : setup->species_count); i++) {
        int species = names ? find_species(setup, names[i]) : i;
        if (species < 0) {
            Suggestion nearest = suggestion_for(names[i]);
            for (int j = 0; j < setup->species_count; j++) suggestion_offer(&nearest, setup->species[j].name);
            return BAD_INPUT(section_origin(section, "species"), "%s.species: no species is named %s%s",
                             section.prefix, names[i], nearest.hint);
        }
        TRY(add_species(section, setup, species, diagnostic));
    }
    return MOTE_OK;
}

static Status read_files(Section section, FullDiagnostic *diagnostic) {
    enum { MAX_DIGITS = 20 };
    const char *type = NULL, *format = "plotfile", *folder = NULL;
    TRY(section_word(section, "diag_type", REQUIRED, &type));
    TRY(section_word(section, "format", OPTIONAL, &format));
    diagnostic->stands_for_plotfile = word_is(format, "plotfile");
    diagnostic->is_checkpoint = word_is(format, "checkpoint");
    TRY(section_word(section, "file_prefix", OPTIONAL, &folder));
    diagnostic->origin = section_origin(section, "file_prefix");
    if (folder && !folder[0]) folder = diagnostic->is_checkpoint ? "./" : ".";
    TRY(text_format(&diagnostic->folder, folder ? "%s" : "diags/%s", folder ? folder : section.prefix));
    const Entry *entry = section_find(section, "file_min_digits");
    int64_t digits = 6;
    if (entry) TRY(entry_integer(section.entries, entry, entry->text, 0, MAX_DIGITS, &digits));
    diagnostic->step_digits = (int)digits;
    return MOTE_OK;
}

static Status read_diagnostic(Section section, const PicSetup *setup, FullDiagnostic *diagnostic) {
    diagnostic->name = section.prefix;
    TRY(read_files(section, diagnostic));
    TRY(section_intervals(section, "intervals", &diagnostic->intervals));
    TRY(section_flag(section, "dump_last_timestep", &diagnostic->at_last_step));
    if (diagnostic->is_checkpoint) return MOTE_OK;
    TRY(read_field_list(section, setup, diagnostic));
    return read_species_list(section, setup, diagnostic);
}

static Status check_folders_differ(const Deck *deck) {
    const FullDiagnostic *all = deck->diagnostics;
    for (int i = 0; i < deck->diagnostic_count; i++)
        for (int j = 0; j < i; j++)
            if (strcmp(all[i].folder, all[j].folder) == 0 && all[i].is_checkpoint == all[j].is_checkpoint)
                return BAD_INPUT(all[i].origin, "%s and %s would overwrite each other's files in %s",
                                 all[j].name, all[i].name, all[i].folder);
    return MOTE_OK;
}

Status read_diagnostics(Section keys, Deck *deck) {
    static const char key[] = "diagnostics.diags_names";
    const Entry *authors = section_find(keys, "authors");
    FullDiagnostic common = {
        .author = authors ? authors->text : NULL, .at_last_step = true, .synchronised = true};
    TRY(section_flag(keys, "warpx.synchronize_velocity_for_diagnostics", &common.synchronised));
    char *const *names = NULL;
    int count = 0;
    TRY(read_names(keys, key, &names, &count));
    TRY(ALLOCATE(deck->diagnostics, (size_t)count));
    deck->diagnostic_count = count;
    for (int i = 0; i < count; i++) {
        deck->diagnostics[i] = common;
        TRY(read_diagnostic((Section){keys.entries, names[i], section_origin(keys, key)}, &deck->setup,
                            &deck->diagnostics[i]));
    }
    return check_folders_differ(deck);
}
