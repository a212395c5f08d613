/* tsdb check */
#include "session/upkeep/check.h"
#include "cli/cli.h"
#include "cli/printing.h"
#include "session/upkeep/repair.h"

static bool print_problems(Printing *printing, Error *error) {
    Table problems = {0};
    bool ok = session_check(&printing->session, &problems, error);
    Index count = table_row_count(&problems);
    if (ok && !count && style_is_for_people(printing->style))
        buffer_add_string(&printing->sink.text, "ok: the file is sound, and the totals of every layer agree\n");
    else if (ok)
        print_table(&printing->sink, printing->style, &problems);
    if (ok && count) {
        say("%s has %u problem%s%s", printing->call->db, count, count == 1 ? "" : "s",
            printing->call->repair
                ? " that cannot be mended; remove the layers concerned, or import their captures again"
                : "; `tsdb check --repair` mends what edits by hand leave behind");
        printing->call->status = STATUS_FAILED;
    }
    table_free(&problems);
    return ok;
}

static bool repair(const char *path, Error *error) {
    Session session;
    bool ok = session_open(&session, path, SESSION_REPAIR, error) &&
              session_finish(&session, session_begin(&session, error) && session_repair(&session, error), error);
    Error failure;
    if (ok && !session_restore_layout(&session, &failure))
        say("the file will not shrink when layers are removed, since it could not be rebuilt: %s", failure.message);
    session_close(&session);
    return ok;
}

static bool run_check(Call *call, Error *error) {
    call->checks_file = true;
    return (!call->repair || repair(call->db, error)) &&
           print_from_session(call, READS_UNFILTERED, NULL, print_problems, error);
}

const Command check_command = {
    .name = "check",
    .operands = "",
    .summary = "verify the file, and that its totals agree",
    .description =
        "Verifies the file's structure, the references between its rows, that no view is missing, and that each\n"
        "layer's totals agree with its rows. Lists the problems and exits with 1 if there are any.\n"
        "--repair first mends what edits by hand leave: it removes orphaned rows, counts totals again, restores\n"
        "dropped views, tables and indexes, and marks a file restored from .dump as a session.",
    .examples = "tsdb check --db nightly.db\ntsdb check --repair",
    .operand_kind = OPERANDS_OTHER,
    .run = run_check,
    .options = {{"repair", 0, VALUE_NONE, NULL, FIELD(repair), "mend what can be mended first"},
                FORMAT_OPTION(TEXT_FORMATS),
                OUTPUT_OPTION},
};
