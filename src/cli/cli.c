#include "cli/cli.h"

#include <sqlite3.h>
#include <stdlib.h>

#include "base/process.h"
#include "cli/complete.h"
#include "cli/hash.h"
#include "cli/help.h"
#include "cli/options.h"
#include "cli/output_path.h"
#include "output/sink.h"
#include "session/sql/model.h"

const Command *const commands[] = {&import_command, &record_command, &layers_command,  &report_command,
                                   &whatif_command, &query_command,  &compare_command, &trend_command,
                                   &stalls_command, &export_command, &remove_command,  &rename_command,
                                   &merge_command,  &check_command,  &upgrade_command, NULL};

const Option global_options[] = {
    {"db", 0, VALUE_TEXT, "FILE", FIELD(db), "the session (default: $TSDB_DB, else session.db)"},
    {"help", 'h', VALUE_NONE, NULL, FIELD(help), "show this help"},
    {"version", 0, VALUE_NONE, NULL, FIELD(version), "show the version"},
    {0},
};

const Command *command_named(const char *name) {
    const Command *const *command = commands;
    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    return *command;
}

static bool describe_self(const Command *command, const Call *call, Error *error) {
    Sink sink = sink_for_standard_output();
    if (call->version)
        buffer_printf(&sink.text, "tsdb " TSDB_VERSION " (session format %d, SQLite %s)\n", schema_version(),
                      sqlite3_libversion());
    else
        add_help(&sink.text, command);
    return sink_close(&sink, true, error);
}

static bool run(const Command *command, Call *call, Error *error) {
    if (call->help || call->version)
        return describe_self(command, call, error);
    if (!command)
        return fail_usage(error,
                          "a command is missing; `tsdb import CAPTURE` and then `tsdb report` is the usual start");
    if (call->operands.count < command->min_operands)
        return fail_usage(error, "%s needs %s", command->name, command->operands);
    if (call->operands.count > command->max_operands)
        return fail_usage(error, "\"%s\" is one argument too many for %s", call->operands.items[command->max_operands],
                          command->name);
    return check_output_path(command, call, error) && command->run(call, error);
}

static int run_words(int argc, char **argv) {
    Error error = {0};
    if (argc > 1 && strcmp(argv[1], "__complete") == 0) {
        Sink sink = sink_for_standard_output();
        add_completions(&sink.text, argc - 2, argv + 2);
        return sink_close(&sink, true, &error) ? STATUS_DONE : STATUS_FAILED;
    }
    if (argc == 3 && strcmp(argv[1], "__hash") == 0) {
        if (print_content_hash(argv[2], &error))
            return STATUS_DONE;
        say("%s: %s", argv[2], error.message);
        return STATUS_FAILED;
    }
    const Command *command = NULL;
    Call call = empty_call();
    bool ok = parse_words(argc - 1, argv + 1, &command, &call, &error) && run(command, &call, &error);
    free(call.operands.items);
    free(call.tags.items);
    free(call.runs.items);
    free(call.prepares.items);
    if (ok)
        return call.status;
    say_error(&error);
    if (error.kind != ERROR_USAGE)
        return STATUS_FAILED;
    say_more("See `tsdb %s%s--help`.", command ? command->name : "", command ? " " : "");
    return STATUS_USAGE;
}

int cli_main(int argc, char **argv) {
    int status = run_words(argc, argv);
    end_if_interrupted();
    return status;
}
