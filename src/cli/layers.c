/* tsdb layers */
#include "cli/printing.h"
#include "session/catalog.h"

static bool print_layers(Printing *printing, Error *error) {
    Table layers = {0};
    bool ok = catalog_describe(&printing->session, style_is_for_people(printing->style), &layers, error);
    if (ok)
        print_table(&printing->sink, printing->style, &layers);
    table_free(&layers);
    return ok;
}

static bool run_layers(Call *call, Error *error) {
    return print_from_session(call, READS_UNFILTERED, NULL, print_layers, error);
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
