#include "warpx/sample_deck.h"

#include "base/memory.h"

#include <string.h>

// On one line, so that it leaves the line numbers as they are.
static const char sample[] =
    "max_step=10 geometry.dims=2 amr.n_cell=8 16 geometry.prob_lo=-4 0 geometry.prob_hi=4 32 "
    "boundary.field_lo=periodic pec boundary.field_hi=periodic pec algo.particle_shape=1 "
    "particles.species_names=e e.species_type=electron e.injection_style=NUniformPerCell "
    "e.num_particles_per_cell_each_dim=2 3 e.profile=constant e.density=1e10 "
    "e.momentum_distribution_type=at_rest "
    "diagnostics.diags_names=d d.diag_type=Full d.intervals=5 ";

static Deck deck;
static char warnings[4096];

static void keep_warning(MoteMessageKind kind, const char *text, void *context) {
    (void)context;
    size_t used = strlen(warnings);
    if (kind == MOTE_MESSAGE_WARNING) snprintf(warnings + used, sizeof warnings - used, "%s\n", text);
}

Status sample_read(const char *more) {
    char *text = NULL;
    sample_release(NULL);
    message_set_handler(keep_warning, NULL);
    TRY(text_format(&text, "%s%s", sample, more));
    Status status = deck_read_text(&deck, text);
    free(text);
    return status;
}

const Deck *sample_deck(const char *more) {
    assert_ok(sample_read(more));
    return &deck;
}

const char *sample_warnings(void) {
    return warnings;
}

int sample_release(void **state) {
    (void)state;
    deck_release(&deck);
    warnings[0] = '\0';
    return 0;
}
