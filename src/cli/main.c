#include "cli/console.h"
#include "cli/options.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "Mote runs particle-in-cell simulations from WarpX decks and molecular dynamics from LAMMPS scripts.\n"
    "\n"
    "  mote run FILE [options] [key=value ...] [-var NAME VALUE ...]\n"
    "  mote check FILE ...      validate, and print the plan and the memory needed; run no step\n"
    "  mote info                list the devices, instruction sets and libraries\n"
    "  mote -in FILE ...        run as lmp does; so does mote < FILE\n"
    "\n"
    "Options:\n"
    "  --device auto|cpu|gpu                   auto, the default, takes a GPU if there is one\n"
    "  --precision single|double               the default is single\n"
    "  --threads N                             the default is OMP_NUM_THREADS, or every core\n"
    "  --instruction-set portable|avx2|avx512  the default is the best that the processor has\n"
    "  --help, --version\n"
    "For a deck:    key=value replaces the deck's value\n"
    "For a script:  -var NAME VALUE ..., -log FILE|none, -screen FILE|none, -echo none|screen|log|both\n"
    "\n"
    "The exit status is 0, or 2 for bad input, or 1 for a failed run.\n";

typedef struct {
    MoteStatus (*action)(MoteSimulation *simulation);
    bool needs_path; // else standard input will do
    const char *path;
    char **arguments; // for the input's reader
    int argument_count;
} Command;

static bool is(const char *word, const char *name) {
    return word && strcmp(word, name) == 0;
}

// Leaves the reader's arguments at the start of `words`.
static MoteStatus read_words(char **words, MoteSimulation *simulation, Command *command) {
    command->arguments = words;
    for (int next = 0; words[next];) {
        char *word = words[next];
        if (strncmp(word, "--", 2) == 0) {
            MoteStatus status = option_apply(simulation, words, &next);
            if (status != MOTE_OK) return status;
        } else if (is(word, "-in") || is(word, "-i")) {
            if (command->path) return console_error(MOTE_BAD_INPUT, "more than one input file is named");
            command->path = words[next + 1];
            if (!command->path) return console_error(MOTE_BAD_INPUT, "%s needs a file", word);
            next += 2;
        } else if (command->needs_path && !command->path && command->argument_count == 0 && word[0] != '-') {
            command->path = words[next++];
        } else {
            words[command->argument_count++] = words[next++];
        }
    }
    if (!command->path && (command->needs_path || isatty(STDIN_FILENO)))
        return console_error(MOTE_BAD_INPUT,
                             "name an input file first, as in mote run FILE; see mote --help");
    return MOTE_OK;
}

static MoteStatus simulate(char **words, Command command) {
    MoteSimulation *simulation = NULL;
    MoteStatus status = console_check(mote_create(&simulation));
    if (status == MOTE_OK) status = read_words(words, simulation, &command);
    if (status == MOTE_OK)
        status = console_check(mote_open(simulation, command.path, command.argument_count,
                                         (const char *const *)command.arguments));
    if (status == MOTE_OK) status = console_check(command.action(simulation));
    mote_destroy(simulation);
    return status;
}

static bool has_word(char **words, const char *name) {
    while (*words && !is(*words, name)) words++;
    return *words;
}

static MoteStatus dispatch(char **words) {
    const char *verb = words[0];
    if (has_word(words, "--help") || is(verb, "-h") || is(verb, "-help") || is(verb, "help"))
        fputs(usage, stdout);
    else if (has_word(words, "--version"))
        printf("mote %s\n", mote_version());
    else if (is(verb, "info") && words[1])
        return console_error(MOTE_BAD_INPUT, "mote info takes no arguments");
    else if (is(verb, "info"))
        mote_report_machine();
    else if (is(verb, "run") || is(verb, "check"))
        return simulate(words + 1,
                        (Command){.action = is(verb, "run") ? mote_run : mote_check, .needs_path = true});
    else if (!verb || verb[0] == '-')
        return simulate(words, (Command){.action = mote_run});
    else
        return console_error(MOTE_BAD_INPUT, "unknown command '%s': use run, check or info; see mote --help",
                             verb);
    return MOTE_OK;
}

static long environment_number(const char *name) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

int main(int argc, char **argv) {
    static const char *const launchers[][2] = {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                                               {"PMI_SIZE", "PMI_RANK"},
                                               {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}};
    console_attach();
    for (size_t i = 0; i < sizeof launchers / sizeof launchers[0]; i++) {
        long ranks = environment_number(launchers[i][0]);
        if (ranks <= 1) continue;
        // The others leave quietly, lest the launcher end rank 0 before it has spoken.
        if (environment_number(launchers[i][1]) != 0) return MOTE_OK;
        return console_error(MOTE_BAD_INPUT, "a launch on %ld ranks is not supported: Mote runs on one",
                             ranks);
    }
    MoteStatus status = dispatch(argv + (argc > 0));
    if (status == MOTE_OK) status = console_finish();
    return (int)status;
}
