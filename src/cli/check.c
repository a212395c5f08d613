/* tsdb check */
#include "session/check.h"
#include "cli/cli.h"
#include "cli/printing.h"

static bool print_problems(Printing *printing, Error *error) {
    Table problems = {0};
    bool ok = session_check(&printing->session, &problems, error);
    Index count = table_row_count(&problems);
    if (ok && !count && style_is_for_people(printing->style))
        buffer_add_string(&printing->sink.text, "ok: the file is sound, and the totals of every layer agree\n");
    else if (ok)
        print_table(&printing->sink, printing->style, &problems);
    if (ok && count) {
        say("%s has %u problem%s", printing->call->db, count, count == 1 ? "" : "s");
        printing->call->status = STATUS_FAILED;
    }
    table_free(&problems);
    return ok;
}

static bool run_check(Call *call, Error *error) {
    return print_from_session(call, print_problems, error);
}

const Command check_command = {
    .name = "check",
    .operands = "",
    .summary = "verify the file, and that its totals agree",
    .description =
        "Verifies the file's structure, the references between its rows, that no view is missing, and that each\n"
        "layer's totals agree with its rows. Lists the problems and exits with 1 if there are any.",
    .examples = "tsdb check --db nightly.db",
    .operand_kind = OPERANDS_OTHER,
    .run = run_check,
    .options = {FORMAT_OPTION(TEXT_FORMATS), OUTPUT_OPTION},
};
