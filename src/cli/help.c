#include "cli/help.h"

enum { HELP_COLUMN = 30 };

static void add_options(Buffer *out, const Option *option) {
    for (; option->name; option++) {
        size_t start = out->length;
        if (option->letter)
            buffer_printf(out, "  -%c, --%s", option->letter, option->name);
        else
            buffer_printf(out, "      --%s", option->name);
        if (option->value)
            buffer_printf(out, " %s", option->value);
        if (out->length - start + 2 > HELP_COLUMN) {
            buffer_add_byte(out, '\n');
            start = out->length;
        }
        buffer_add_repeated(out, ' ', HELP_COLUMN - (out->length - start));
        buffer_printf(out, "%s\n", option->help);
    }
}

static void add_examples(Buffer *out, const char *examples) {
    buffer_add_string(out, "\nExamples:\n");
    for (Text rest = text_of(examples); rest.length;) {
        Text line = text_take_until(&rest, '\n');
        buffer_printf(out, "  %.*s\n", (int)line.length, line.bytes);
    }
}

static void add_overview(Buffer *out) {
    buffer_add_string(out, "Usage: tsdb COMMAND [OPTION...]\n\n"
                           "Loads profiler captures into one SQLite file, and tells what got slower.\n\nCommands:\n");
    for (const Command *const *command = commands; *command; command++)
        buffer_printf(out, "  %-9s %s\n", (*command)->name, (*command)->summary);
    buffer_add_string(out, "\nOptions:\n");
    add_options(out, global_options);
    add_examples(out, "tsdb import trace.json.gz && tsdb report\n"
                      "tsdb import --run old old/ && tsdb import --run new new/ && tsdb compare old new\n"
                      "tsdb record 'old/app input' 'new/app input'\n"
                      "tsdb import --help");
    buffer_add_string(
        out,
        "\nExit status: 0 done, 1 failed, 2 wrong usage, 3 --fail-above tripped, 4 --fail-inconclusive tripped.\n");
}

void add_help(Buffer *out, const Command *command) {
    if (!command) {
        add_overview(out);
        return;
    }
    buffer_printf(out, "Usage: tsdb %s [OPTION...]%s%s\n\n%s\n\nOptions:\n", command->name,
                  *command->operands ? " " : "", command->operands, command->description);
    add_options(out, command->options);
    add_options(out, global_options);
    add_examples(out, command->examples);
}
