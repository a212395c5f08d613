/* tsdb whatif */
#include "analysis/whatif.h"

#include "cli/printing.h"
#include "session/catalog.h"

static bool parse_changes(const Call *call, Changes *changes, Error *error) {
    bool ok = true;
    for (Index i = 1; ok && i < call->operands.count; i++)
        ok = parse_change(call->operands.items[i], changes, error);
    return ok;
}

static void print_prediction(Printing *printing, const Table *row) {
    if (style_is_for_people(printing->style)) {
        print_paragraph(&printing->sink, printing->style,
                        table_cell(row, 0, table_column_named(row, TEXT("message"))).text);
        print_paragraph(&printing->sink, printing->style,
                        table_cell(row, 0, table_column_named(row, TEXT("caveats"))).text);
        return;
    }
    Printer printer = {.sink = &printing->sink, .style = printing->style};
    printer_add(&printer, row);
    printer_finish(&printer);
}

static bool print_replay(Printing *printing, Error *error) {
    const char *name = printing->call->operands.items[0];
    Changes changes = {0};
    LayerIds layers = {0};
    Table row = {0};
    bool ok =
        parse_changes(printing->call, &changes, error) &&
        catalog_find_layer_or_run(&printing->session, name, &layers, error) &&
        (layers.count == 1 || fail(error, "a replay is of one layer, and the run %s has %u; `tsdb layers` lists them",
                                   name, layers.count)) &&
        predict(&printing->session, layers.items[0], &changes, &row, error);
    if (ok)
        print_prediction(printing, &row);
    table_free(&row);
    free(layers.items);
    changes_free(&changes);
    return ok;
}

static bool run_whatif(Call *call, Error *error) {
    return print_from_session(call, READS_LAYER, call->operands.items[0], print_replay, error);
}

const Command whatif_command = {
    .name = "whatif",
    .operands = "LAYER WHAT=FACTOR...",
    .summary = "predict what a change would save, by replaying a trace",
    .description = "Multiplies lengths by FACTOR, replays the trace, and says how long a step would take and what\n"
                   "would bound it then. 0.5 is twice as fast, and 0 is free. WHAT is one of:\n"
                   "  gpu, compute, memory  all launches, compute kernels, or copies and memsets\n"
                   "  communication         collectives, on the GPU or the CPU\n"
                   "  host, input           the CPU's own time, or its waits for a DataLoader\n"
                   "  syncs                 its waits for the GPU\n"
                   "  op:GLOB               an op's or annotation's launches, or its own time if it has none\n"
                   "  kernel:GLOB           launches by their own name\n"
                   "  frame:GLOB            a Python function or module, with its launches",
    .examples = "tsdb whatif train 'op:*attention*=0.5'\ntsdb whatif train communication=0\n"
                "tsdb whatif train host=0.5 syncs=0 --format json",
    .min_operands = 2,
    .max_operands = NO_INDEX,
    .operand_kind = OPERANDS_LAYERS,
    .run = run_whatif,
    .options = {FORMAT_OPTION(TEXT_FORMATS), OUTPUT_OPTION},
};
