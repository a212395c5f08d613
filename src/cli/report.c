/* tsdb report */
#include <stdlib.h>

#include "cli/printing.h"
#include "output/html/pages.h"
#include "output/report_text.h"

/* A run of several layers that is to be summed up is listed by its first, which is added to `summed` too. */
static bool find_layers(Printing *printing, LayerIds *layers, LayerIds *summed, Error *error) {
    const Call *call = printing->call;
    bool sums_runs =
        (style_is_for_people(printing->style) || drills_down(&call->drill)) && !call->each && !call->section;
    for (Index i = 0; i < call->operands.count; i++) {
        Index first = layers->count;
        if (!catalog_find_layers(&printing->session, call->operands.items[i], layers, error))
            return false;
        if (sums_runs && layers->count > first + 1) {
            layers->count = first + 1;
            PUSH(*summed, layers->items[first]);
        }
    }
    drop_repeated_layers(layers);
    return call->operands.count ||
           (catalog_find_all(&printing->session, layers, error) &&
            (layers->count || fail(error, "%s has no layers; `tsdb import CAPTURE` adds one", call->db)));
}

static bool print_layers(Printing *printing, Error *error) {
    const Call *call = printing->call;
    LayerIds layers = {0}, summed = {0};
    Report report = {0};
    ReportOptions options = {.top = call->top,
                             .for_people = printing->style != STYLE_CSV && printing->style != STYLE_JSON,
                             .section = call->section,
                             .metric = call->metric,
                             .drill = call->drill,
                             .for_markdown = printing->style == STYLE_MARKDOWN,
                             .is_brief = style_is_for_people(printing->style) && !call->all && !call->section &&
                                         call->top == NO_NUMBER,
                             .summed = &summed};
    bool ok = find_layers(printing, &layers, &summed, error);
    if (ok && printing->style == STYLE_HTML)
        ok = print_report_page(&printing->sink, &printing->session, &layers, options, error);
    else if (ok && (ok = report_build(&printing->session, &layers, &options, &report, error)))
        print_report(&printing->sink, printing->style, &report);
    report_free(&report);
    free(layers.items);
    free(summed.items);
    return ok;
}

static bool run_report(Call *call, Error *error) {
    if (call->section && style_named(call->format) == STYLE_HTML)
        return fail_usage(error, "a page has every section; --section goes with the other formats");
    if (drills_down(&call->drill) && (call->section || style_named(call->format) == STYLE_HTML))
        return fail_usage(error, "--callers, --callees and --lines go with neither --section nor a page");
    return print_from_session(call, READS_OPERANDS, NULL, print_layers, error);
}

const Command report_command = {
    .name = "report",
    .operands = "[LAYER|RUN...]",
    .summary = "say why it is slow, and show where the time goes",
    .description =
        "Reports on each of the named layers, or else on every layer: the findings first, then the evidence.\n"
        "A run is summed up over its repeats and ranks, but CSV, JSON and HTML go by layer. As HTML it is\n"
        "one page, with a timeline and flame graphs, that opens from disk.",
    .examples = "tsdb report\ntsdb report train --step 7\ntsdb report train --section ops --top 50 --format csv\n"
                "tsdb report bert --format html -o bert.html\ntsdb report server --callers malloc",
    .max_operands = NO_INDEX,
    .operand_kind = OPERANDS_LAYERS_OR_RUNS,
    .run = run_report,
    .options =
        {
            {"top", 0, VALUE_COUNT, "N", FIELD(top), "how many rows in each ranked section"},
            {"metric", 0, VALUE_TEXT, "NAME", FIELD(metric),
             "the metric for stacks, such as alloc_space; the view metrics lists them"},
            {"section", 0, VALUE_TEXT, "NAME", FIELD(section), "only this section, by its key in JSON"},
            {"all", 0, VALUE_NONE, NULL, FIELD(all), "every section, as with --top, not only the main evidence"},
            {"each", 0, VALUE_NONE, NULL, FIELD(each), "a report for each layer of a run"},
            DRILL_OPTIONS,
            FILTER_OPTIONS,
            FORMAT_OPTION(TEXT_FORMATS "|html"),
            OUTPUT_OPTION,
        },
};
