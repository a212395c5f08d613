/* What a command is, and what it is given. Parsing, help and completion all come from these tables. */
#ifndef TSDB_CLI_COMMAND_H
#define TSDB_CLI_COMMAND_H

#include <stddef.h>

#include "analysis/stacks/drill_down.h"
#include "base/error.h"
#include "base/memory.h"
#include "ingest/request.h"
#include "narrow/filter.h"

/* Every option of every command. One that was not given is NULL, false, NO_NUMBER or NAN. */
typedef struct {
    const char *db, *format, *output;
    const char *name, *run, *toc, *executable, *kind, *per, *layer, *direction, *weight;
    const char *address_threshold, *section, *metric, *communication, *step_pattern, *since, *profiler, *keep;
    bool help, version, replace, salvage, recursive, repair, full_function_names, each_report, each, all, modules,
        frames, no_idle, fail_inconclusive, run_by_folder, summary, append;
    int64_t repeat, rank, pid, jobs, top, width, minimum, repeats, max_repeats, warmup;
    double fail_above, min_share, branch_threshold;

    Filter filter;
    DrillDown drill;
    Words operands, tags, runs, prepares;
    bool checks_file; /* Not an option: the command looks at the file as it is. */
    int status;       /* For a command that did its work and said what it had to, yet must not exit with 0. */
} Call;

typedef enum {
    VALUE_NONE,
    VALUE_TEXT,
    VALUE_LAYER,
    VALUE_LIST,   /* A text, any number of times. */
    VALUE_PAIRS,  /* KEY=VALUE, likewise. */
    VALUE_CHOICE, /* One of the words in `value`, which are separated by "|". */
    VALUE_INTEGER,
    VALUE_COUNT,  /* An integer from 0. */
    VALUE_NUMBER, /* A decimal from 0. */
} ValueType;

typedef struct {
    const char *name;
    char letter;
    ValueType type;
    const char *value; /* As help shows it. */
    size_t field;      /* In Call. */
    const char *help;
} Option;

#define FIELD(member) offsetof(Call, member)
#define OUTPUT_OPTION                                                                                                  \
    { "output", 'o', VALUE_TEXT, "FILE", FIELD(output), "write to FILE instead of standard output" }
// clang-format off
#define DRILL_OPTIONS \
    {"callers", 0, VALUE_TEXT, "GLOB", FIELD(drill.globs[DRILL_CALLERS]), "show who calls the matching functions"}, \
    {"callees", 0, VALUE_TEXT, "GLOB", FIELD(drill.globs[DRILL_CALLEES]), "show what they call"}, \
    {"lines", 0, VALUE_TEXT, "GLOB", FIELD(drill.globs[DRILL_LINES]), "show their source lines"}
// clang-format on
#define TEXT_FORMATS "table|csv|json|markdown"
#define FORMAT_OPTION(formats)                                                                                         \
    { "format", 0, VALUE_CHOICE, formats, FIELD(format), "how to print (default: table)" }

typedef enum {
    OPERANDS_FILES,
    OPERANDS_LAYERS,
    OPERANDS_LAYERS_OR_RUNS,
    OPERANDS_LAYERS_OR_MARKED_RUNS, /* A run is written run:NAME. */
    OPERANDS_OTHER,
} OperandKind;

enum { MAX_OPTIONS = 36 };

typedef struct {
    const char *name, *operands, *summary, *description, *examples;
    Index min_operands, max_operands;
    OperandKind operand_kind;
    bool (*run)(Call *call, Error *error);
    Option options[MAX_OPTIONS]; /* Up to the first with no name. */
} Command;

extern const Command import_command, record_command, layers_command, report_command, whatif_command, query_command,
    compare_command, trend_command, stalls_command, export_command, remove_command, rename_command, merge_command,
    check_command, upgrade_command;

/* In the order of the help, ending with NULL. */
extern const Command *const commands[];
/* Those that every command takes. */
extern const Option global_options[];

const Command *command_named(const char *name);

#endif
