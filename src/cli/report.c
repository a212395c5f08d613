/* tsdb report */
#include <stdlib.h>

#include "cli/printing.h"
#include "output/html/pages.h"
#include "output/report_text.h"

static bool find_layers(Printing *printing, LayerIds *layers, Error *error) {
    const Call *call = printing->call;
    for (Index i = 0; i < call->operands.count; i++)
        if (!catalog_find_layers(&printing->session, call->operands.items[i], layers, error))
            return false;
    drop_repeated_layers(layers);
    return call->operands.count ||
           (catalog_find_all(&printing->session, layers, error) &&
            (layers->count || fail(error, "%s has no layers; `tsdb import CAPTURE` adds one", call->db)));
}

static bool print_layers(Printing *printing, Error *error) {
    LayerIds layers = {0};
    Report report = {0};
    ReportOptions options = {.top = printing->call->top, .pid = printing->call->pid};
    bool ok = find_layers(printing, &layers, error);
    if (ok && printing->style == STYLE_HTML)
        ok = print_report_page(&printing->sink, &printing->session, &layers, options, error);
    else if (ok && (ok = report_build(&printing->session, &layers, &options, &report, error)))
        print_report(&printing->sink, printing->style, &report);
    report_free(&report);
    free(layers.items);
    return ok;
}

static bool run_report(Call *call, Error *error) {
    return print_from_session(call, NULL, print_layers, error);
}

const Command report_command = {
    .name = "report",
    .operands = "[LAYER|RUN...]",
    .summary = "show where the time goes",
    .description = "Sums up each of the named layers and runs, or else every layer. As HTML it is one page, with a\n"
                   "timeline and flame graphs, that opens from disk.",
    .examples = "tsdb report\ntsdb report main --top 25\ntsdb report bert --format html -o bert.html",
    .max_operands = NO_INDEX,
    .operand_kind = OPERANDS_LAYERS_OR_RUNS,
    .run = run_report,
    .options =
        {
            {"top", 0, VALUE_COUNT, "N", FIELD(top), "how many rows in each ranked section"},
            {"pid", 0, VALUE_INTEGER, "N", FIELD(pid), "only this process, in the sections that list processes"},
            FORMAT_OPTION(TEXT_FORMATS "|html"),
            OUTPUT_OPTION,
        },
};
