#include "cli/options.h"

#include "cli/console.h"

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static MoteStatus set_device(MoteSimulation *simulation, const char *value) {
    static const char *const names[] = {
        [MOTE_DEVICE_AUTO] = "auto", [MOTE_DEVICE_CPU] = "cpu", [MOTE_DEVICE_GPU] = "gpu"};
    for (MoteDeviceKind kind = MOTE_DEVICE_AUTO; kind <= MOTE_DEVICE_GPU; kind++)
        if (strcmp(value, names[kind]) == 0) return console_check(mote_set_device(simulation, kind));
    return console_error(MOTE_BAD_INPUT, "--device takes auto, cpu or gpu, not '%s'", value);
}

static MoteStatus set_precision(MoteSimulation *simulation, const char *value) {
    if (strcmp(value, "single") != 0 && strcmp(value, "double") != 0)
        return console_error(MOTE_BAD_INPUT, "--precision takes single or double, not '%s'", value);
    return console_check(mote_set_precision(simulation, value[0] == 's' ? MOTE_SINGLE : MOTE_DOUBLE));
}

static bool read_whole_number(const char *word, int *number) {
    char *end = NULL;
    long value = strtol(word, &end, 10);
    *number = (int)value;
    return end != word && !*end && value >= INT_MIN && value <= INT_MAX;
}

static MoteStatus set_threads(MoteSimulation *simulation, const char *value) {
    int threads = 0;
    if (!read_whole_number(value, &threads))
        return console_error(MOTE_BAD_INPUT, "--threads takes a whole number, not '%s'", value);
    return console_check(mote_set_threads(simulation, threads));
}

// Takes two more words.
static MoteStatus set_ranks(MoteSimulation *simulation, const char *value, char **words, int *next) {
    int ranks[3];
    for (int axis = 0; axis < 3; axis++) {
        if (axis > 0) value = words[(*next)++];
        if (!value || !read_whole_number(value, &ranks[axis]))
            return console_error(
                MOTE_BAD_INPUT,
                "--ranks takes three whole numbers, X Y Z, with 1 for an axis that the run lacks");
    }
    return console_check(mote_set_ranks(simulation, ranks[0], ranks[1], ranks[2]));
}

static MoteStatus set_trace(MoteSimulation *simulation, const char *value) {
    return console_check(mote_set_trace(simulation, value));
}

static MoteStatus set_instruction_set(MoteSimulation *simulation, const char *value) {
    return console_check(mote_set_instruction_set(simulation, value));
}

static const struct {
    const char *name;
    MoteStatus (*set)(MoteSimulation *simulation, const char *value);
    const char *refusal;
} options[] = {
    {"--device", set_device, NULL},
    {"--precision", set_precision, NULL},
    {"--threads", set_threads, NULL},
    {"--instruction-set", set_instruction_set, NULL},
    {"--trace", set_trace, NULL},
    {"--ranks", NULL, NULL},
    {"--stream", NULL, "Mote does not stream"},
    {"--stream-workers", NULL, "Mote does not stream"},
    {"--stream-store", NULL, "Mote does not stream"},
    {"--device-memory", NULL, "Mote does not stream"},
};

MoteStatus option_apply(MoteSimulation *simulation, char **words, int *next) {
    const char *word = words[(*next)++];
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < sizeof options / sizeof options[0]; i++) {
        const char *name = options[i].name;
        if (strlen(name) != length || strncmp(word, name, length) != 0) continue;
        if (options[i].refusal)
            return console_error(MOTE_BAD_INPUT, "%s is not supported: %s", name, options[i].refusal);
        const char *value = word[length] ? word + length + 1 : words[(*next)++];
        if (!value) return console_error(MOTE_BAD_INPUT, "%s needs a value", name);
        return options[i].set ? options[i].set(simulation, value) : set_ranks(simulation, value, words, next);
    }
    return console_error(MOTE_BAD_INPUT, "unknown option %s; see mote --help", word);
}
