/* tsdb layers */
#include "cli/printing.h"
#include "session/query.h"

#define NOTES "(SELECT count(*) FROM import_notes WHERE layer_id = layers.id) AS notes"

static bool print_layers(Printing *printing, Error *error) {
    const char *sql =
        style_is_for_people(printing->style)
            ? "SELECT name, format, run, repeat, rank, end_ns - start_ns AS length_ns, " NOTES
              ", source FROM layers ORDER BY id"
            : "SELECT id, name, run, repeat, rank, format, source, target_pid, start_ns, end_ns, imported_at, " NOTES
              " FROM layers ORDER BY id";
    Table layers = {0};
    bool ok = session_table(&printing->session, sql, NO_CELLS, &layers, error);
    if (ok)
        print_table(&printing->sink, printing->style, &layers);
    table_free(&layers);
    return ok;
}

static bool run_layers(Call *call, Error *error) {
    return print_from_session(call, NULL, print_layers, error);
}

const Command layers_command = {
    .name = "layers",
    .operands = "",
    .summary = "list the session's layers",
    .description = "Lists the layers, with their runs, repeats and ranks, and how many import notes each has.",
    .examples = "tsdb layers\ntsdb layers --db nightly.db --format json",
    .operand_kind = OPERANDS_OTHER,
    .run = run_layers,
    .options = {FORMAT_OPTION(TEXT_FORMATS), OUTPUT_OPTION},
};
