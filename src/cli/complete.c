#include "cli/complete.h"

#include <stdlib.h>

#include "cli/options.h"
#include "session/catalog.h"

static void offer(Buffer *out, const char *typed, Text candidate) {
    if (!text_starts(candidate, typed))
        return;
    buffer_add(out, candidate);
    buffer_add_byte(out, '\n');
}

static void offer_options(Buffer *out, const char *typed, const Option *option) {
    Buffer word = {0};
    for (; option->name; option++, word.length = 0) {
        buffer_printf(&word, "--%s", option->name);
        offer(out, typed, buffer_text(&word));
    }
    buffer_free(&word);
}

/* Runs are offered with `run_prefix` before them, and not at all if that is NULL. */
static void offer_layers(Buffer *out, const char *typed, const char *db, const char *run_prefix) {
    Session session;
    Error ignored;
    setenv("TSDB_WAIT", "0", 1); /* A prompt must not wait for an import. */
    Table names = {0};
    if (session_open(&session, db, SESSION_READ_AS_IS, &ignored))
        catalog_names(&session, run_prefix, &names, &ignored);
    for (Index row = 0; row < table_row_count(&names); row++)
        offer(out, typed, table_cell(&names, row, 0).text);
    table_free(&names);
    session_close(&session);
}

void add_completions(Buffer *out, int count, char **words) {
    const Command *command = NULL;
    Call call = empty_call();
    Error ignored;
    const char *typed = count ? words[count - 1] : "";
    parse_words(count - 1, words, &command, &call, &ignored);
    const Option *option = count > 1 && !strchr(words[count - 2], '=') ? find_option(command, words[count - 2]) : NULL;
    if (option && option->type != VALUE_NONE) {
        for (Text rest = text_of(option->value); option->type == VALUE_CHOICE && rest.length;)
            offer(out, typed, text_take_until(&rest, '|'));
        if (option->type == VALUE_LAYER)
            offer_layers(out, typed, call.db, NULL);
    } else if (typed[0] == '-') {
        if (command)
            offer_options(out, typed, command->options);
        offer_options(out, typed, global_options);
    } else if (!command) {
        for (const Command *const *each = commands; *each; each++)
            offer(out, typed, text_of((*each)->name));
    } else if (command->operand_kind != OPERANDS_FILES && command->operand_kind != OPERANDS_OTHER) {
        OperandKind kind = command->operand_kind;
        offer_layers(out, typed, call.db,
                     kind == OPERANDS_LAYERS           ? NULL
                     : kind == OPERANDS_LAYERS_OR_RUNS ? ""
                                                       : "run:");
    }
    free(call.operands.items);
    free(call.tags.items);
}
