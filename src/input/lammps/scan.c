// A look through a script before it runs, so that no run is wasted on one that cannot finish. A line that the
// script is sure to reach gives an error; one that an `if` or a jump may pass by gives a warning.
#include "base/memory.h"
#include "input/lammps/commands.h"
#include "input/lammps/statement.h"

#include <string.h>
#include <sys/stat.h>

enum { MAX_SCAN_DEPTH = 32, MAX_REPORT_LENGTH = 3000 };

typedef struct {
    Script *script; // holds the variables whose values the text tells, and the names of the files seen
    char *errors;
    int depth;
    bool has_ended;
} Scan;

typedef struct {
    Scan *scan;
    const char *name;
    Variables labels_passed, labels_awaited; // sets of names
    bool is_sure;
} FileScan;

static Status define(Variables *variables, char *name, char *style, char *value) {
    Words words = {.command = "variable", .list = (char *[]){name, style, value}, .count = 3};
    return variables_define(variables, &words);
}

// A name that no variable may have is left out: it only makes the scan less sharp.
static void add_name(Variables *set, char *name) {
    (void)define(set, name, "index", "");
}

// An empty formula cannot be substituted, and keeps a later `variable index` from taking effect.
static void forget_value(Scan *scan, char *name) {
    variables_remove(&scan->script->variables, name);
    (void)define(&scan->script->variables, name, "equal", "");
}

static Status report(Scan *scan, bool is_sure) {
    if (!is_sure) {
        message_warn(origin_none(), "%s (the script stops if it gets there)", error_text());
        return MOTE_OK;
    }
    if (scan->errors && strlen(scan->errors) > MAX_REPORT_LENGTH) return MOTE_OK;
    char *errors = NULL;
    TRY(text_format(&errors, "%s%s%s", scan->errors ? scan->errors : "", scan->errors ? "\n" : "",
                    error_text()));
    free(scan->errors);
    scan->errors = errors;
    return MOTE_OK;
}

// Fills in the variables that are known, and cuts the text before the first word that holds another.
static Status fill_known(Scan *scan, char *text, Origin origin, char **filled, bool *is_whole) {
    *is_whole = true;
    for (;;) {
        if (!strstr(text, "$(") && script_substitute(scan->script, text, origin, filled) == MOTE_OK)
            return MOTE_OK;
        char *cut = strrchr(text, '$');
        if (!cut) return MOTE_FAILED;
        while (cut > text && !strchr(" \t", cut[-1])) cut--;
        *cut = '\0';
        *is_whole = false;
    }
}

static void track_variable(Scan *scan, const WordList *list, bool is_certain) {
    if (list->count < 3) return;
    Variables *variables = &scan->script->variables;
    const char *style = list->word[2];
    bool is_stepped = strcmp(style, "index") == 0 || strcmp(style, "loop") == 0;
    if (is_stepped && variables_find(variables, list->word[1])) return;
    Words words = {.command = "variable", .list = list->word + 1, .count = list->count - 1};
    bool is_plain = is_stepped || strcmp(style, "string") == 0 || strcmp(style, "delete") == 0;
    if (!is_certain || !is_plain || command_variable(scan->script, &words) != MOTE_OK)
        forget_value(scan, list->word[1]);
}

static Status scan_lines(Scan *scan, LineReader *lines, bool is_sure);

static bool is_regular_file(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

// A file that is not there may yet be written by the script.
static Status scan_file(Scan *scan, const char *path, bool is_sure) {
    int seen = scan->script->file_name_count;
    TRY(script_keep_name(scan->script, path, &path));
    LineReader lines;
    if (scan->script->file_name_count == seen || !is_regular_file(path) ||
        lines_open(&lines, path, origin_none()) != MOTE_OK)
        return MOTE_OK;
    Status status = scan_lines(scan, &lines, is_sure);
    lines_close(&lines);
    return status;
}

static Status follow_jump(FileScan *file, const WordList *list, bool is_whole, bool is_sure) {
    bool stays =
        list->count > 1 && (strcmp(list->word[1], "SELF") == 0 || strcmp(list->word[1], file->name) == 0);
    char *label = list->count > 2 ? list->word[2] : NULL;
    if (!stays || !is_whole) {
        file->is_sure = false;
        return list->count > 1 && !stays ? scan_file(file->scan, list->word[1], is_sure && is_whole && !label)
                                         : MOTE_OK;
    }
    if (label && !variables_find(&file->labels_passed, label) &&
        define(&file->labels_awaited, label, "index", "") != MOTE_OK)
        file->is_sure = false;
    return MOTE_OK;
}

static Status scan_statement(FileScan *file, const char *text, Origin origin, bool is_sure);

static Status scan_branches(FileScan *file, const WordList *list, Origin origin) {
    for (int i = 3; i < list->count; i++) {
        if (strcmp(list->word[i], "elif") == 0)
            i++;
        else if (strcmp(list->word[i], "else") != 0 && strcmp(list->word[i], "then") != 0)
            TRY(scan_statement(file, list->word[i], origin, false));
    }
    return MOTE_OK;
}

static Status scan_words(FileScan *file, const WordList *list, Origin origin, bool is_whole, bool is_sure) {
    Scan *scan = file->scan;
    const Command *command = NULL;
    if (list->count == 0) return MOTE_OK;
    if (command_find(list->word, list->count, origin, &command) != MOTE_OK) TRY(report(scan, is_sure));
    ScriptCommand *run = command ? command->script : NULL;
    if (run == command_jump) return follow_jump(file, list, is_whole, is_sure);
    if (run == command_quit) scan->has_ended = is_sure;
    if (list->count < 2) return MOTE_OK;
    if (run == command_include) return scan_file(scan, list->word[1], is_sure);
    if (run == command_variable) track_variable(scan, list, is_whole && is_sure);
    for (int i = 1; run == command_next && i < list->count; i++) forget_value(scan, list->word[i]);
    if (run == command_label) {
        add_name(&file->labels_passed, list->word[1]);
        variables_remove(&file->labels_awaited, list->word[1]);
    }
    return MOTE_OK;
}

static Status scan_text(FileScan *file, char *text, Origin origin, bool is_sure, WordList *list) {
    statement_drop_comment(text);
    if (word_list_split(list, text, origin) != MOTE_OK) return report(file->scan, is_sure);
    if (list->count > 2 && strcmp(list->word[0], "if") == 0 && strcmp(list->word[2], "then") == 0)
        return scan_branches(file, list, origin);
    word_list_release(list);
    char *filled = NULL;
    bool is_whole = false;
    TRY(fill_known(file->scan, text, origin, &filled, &is_whole));
    if (word_list_split(list, filled, origin) != MOTE_OK) is_whole = false; // it was cut within quotes
    free(filled);
    return scan_words(file, list, origin, is_whole, is_sure);
}

static Status scan_statement(FileScan *file, const char *text, Origin origin, bool is_sure) {
    if (file->scan->depth >= MAX_SCAN_DEPTH) return MOTE_OK;
    char *copy = NULL;
    WordList list = {0};
    TRY(text_copy(&copy, text));
    file->scan->depth++;
    Status status = scan_text(file, copy, origin, is_sure, &list);
    file->scan->depth--;
    word_list_release(&list);
    free(copy);
    return status;
}

static Status scan_lines(Scan *scan, LineReader *lines, bool is_sure) {
    FileScan file = {.scan = scan, .name = lines->origin.file, .is_sure = is_sure};
    Status status = MOTE_OK;
    for (bool more = true; more && status == MOTE_OK && !scan->has_ended;) {
        char *text = NULL;
        Origin origin;
        status = statement_read(lines, &text, &origin, &(bool){false});
        more = text;
        if (more) status = scan_statement(&file, text, origin, file.is_sure && !file.labels_awaited.first);
        free(text);
    }
    variables_release(&file.labels_passed);
    variables_release(&file.labels_awaited);
    return status;
}

static Status scan_whole(Scan *scan, LineReader *lines, const Variables *variables) {
    for (const Variable *variable = variables->first; variable; variable = variable->next)
        TRY(define(&scan->script->variables, variable->name, "index", variable->texts[0]));
    TRY(script_keep_name(scan->script, lines->origin.file, &(const char *){NULL}));
    TRY(scan_lines(scan, lines, true));
    return scan->errors ? BAD_INPUT(origin_none(), "%s", scan->errors) : lines_rewind(lines);
}

Status scan_script(Device *device, LineReader *lines, const Variables *variables) {
    if (ftell(lines->stream) < 0) return MOTE_OK;
    Scan scan = {0};
    Status status = script_create(device, &scan.script);
    if (status == MOTE_OK) status = scan_whole(&scan, lines, variables);
    script_destroy(scan.script);
    free(scan.errors);
    return status;
}
