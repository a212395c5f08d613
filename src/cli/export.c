/* tsdb export */
#include <inttypes.h>

#include "cli/printing.h"
#include "output/chrome_trace.h"
#include "output/folded.h"
#include "session/catalog.h"

/* A number alone is on the capture's clock, as in the tables. With a unit it counts from the layer's start. */
static bool parse_time(const char *option, const char *value, int64_t layer_start_ns, int64_t *ns, Error *error) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    Text text = text_of(value);
    *ns = NO_NUMBER;
    if (!value || parse_integer(text, ns))
        return true;
    for (int i = 0; i < (int)COUNT_OF(units); i++)
        if (text_ends(text, units[i]) &&
            parse_scaled(text_trim(text_before(text, text.length - strlen(units[i]))), 3 * i, ns) == NUMBER_OK &&
            *ns >= 0 && *ns < TIME_LIMIT_NS) {
            *ns += layer_start_ns;
            return true;
        }
    return fail_usage(
        error,
        "--%s takes a time from the layer's start, such as 250ms or 1.5s, or a start_ns from the tables; not \"%s\"",
        option, value);
}

static bool fail_senseless(const Call *call, const Contents *layer, const char *lack, Error *error) {
    const struct {
        bool works;
        const char *flags;
    } exports[] = {{layer->start_ns != NO_NUMBER, "--format chrome"},
                   {has_tree(layer, TREE_STACKS), "--format folded"},
                   {has_tree(layer, TREE_GPU), "--format folded --weight gpu"},
                   {has_tree(layer, TREE_CPU), "--format folded --weight cpu"}};
    Buffer others = {0};
    for (size_t i = 0; i < COUNT_OF(exports); i++)
        if (exports[i].works)
            buffer_printf(&others, "%s%s", others.length ? " or " : "", exports[i].flags);
    error_set(error, ERROR_FAILED, 0, "%s has no %s; %s%s", call->operands.items[0], lack,
              others.length ? "it can be exported with " : "neither chrome nor folded has anything to show of it",
              buffer_string(&others));
    buffer_free(&others);
    return false;
}

static bool export_chrome(Printing *printing, const Contents *layer, Error *error) {
    const Call *call = printing->call;
    Window window;
    if (layer->start_ns == NO_NUMBER)
        return fail_senseless(call, layer, "times to lay on a timeline", error);
    if (!parse_time("from", call->from, layer->start_ns, &window.from_ns, error) ||
        !parse_time("to", call->to, layer->start_ns, &window.to_ns, error))
        return false;
    if (call->from && call->to && window.from_ns >= window.to_ns)
        return fail_usage(error, "--from must come before --to");
    if (window.from_ns > layer->end_ns || (call->to && window.to_ns <= layer->start_ns))
        return fail(error,
                    "the window lies outside the layer, which runs from %" PRId64 " to %" PRId64
                    " ns; a time with a unit, such as 250ms, counts from its start",
                    layer->start_ns, layer->end_ns);
    return print_chrome_trace(&printing->sink, &printing->session, layer->id, window, error);
}

static bool export_folded(Printing *printing, const Contents *layer, Error *error) {
    const char *weight = printing->call->weight;
    TreeKind kind = has_tree(layer, TREE_STACKS) ? TREE_STACKS : has_tree(layer, TREE_GPU) ? TREE_GPU : TREE_CPU;
    if (weight)
        kind = strcmp(weight, "gpu") == 0 ? TREE_GPU : TREE_CPU;
    if (!has_tree(layer, kind))
        return fail_senseless(printing->call, layer,
                              !weight            ? "stacks to fold"
                              : kind == TREE_GPU ? "launches"
                                                 : "nested spans on threads",
                              error);
    CallTree tree = {.with_modules = printing->call->modules, .with_frames = printing->call->frames};
    bool ok = call_tree_add(&tree, &printing->session, layer->id, kind, BASE, 1, error);
    if (ok)
        print_folded(&printing->sink, &tree);
    call_tree_free(&tree);
    return ok;
}

static bool export_layer(Printing *printing, Error *error) {
    Session *session = &printing->session;
    Contents layer = {0};
    int64_t id;
    bool ok = catalog_find_layer(session, printing->call->operands.items[0], &id, error) &&
              contents_load(session, id, &layer, error) &&
              (strcmp(printing->call->format, "chrome") == 0 ? export_chrome : export_folded)(printing, &layer, error);
    contents_free(&layer);
    return ok;
}

static bool run_export(Call *call, Error *error) {
    if (!call->format)
        return fail_usage(error, "export needs --format chrome or --format folded");
    if (strcmp(call->format, "chrome") == 0 ? call->weight || call->modules || call->frames : call->from || call->to)
        return fail_usage(
            error,
            "--from and --to go with --format chrome, and --weight, --modules and --frames with --format folded");
    return print_from_session(call, call->operands.items[0], export_layer, error);
}

const Command export_command = {
    .name = "export",
    .operands = "LAYER",
    .summary = "write a layer for Perfetto's UI or a flame-graph tool",
    .description = "Writes a layer as a Chrome trace, or as folded stacks weighted in samples, ms (stalls) or ns.\n"
                   "A TIME with a unit (ns, us, ms or s) counts from the layer's start; a number alone is a\n"
                   "start_ns as in the tables. Spans that reach into the window are written whole.",
    .examples = "tsdb export gpu --format chrome -o gpu.json\n"
                "tsdb export train --format chrome --from 2s --to 2.5s -o window.json\n"
                "tsdb export train --format folded --weight gpu | flamegraph.pl > gpu.svg",
    .min_operands = 1,
    .max_operands = 1,
    .operand_kind = OPERANDS_LAYERS,
    .run = run_export,
    .options =
        {
            {"format", 0, VALUE_CHOICE, "chrome|folded", FIELD(format), "what to write"},
            {"from", 0, VALUE_TEXT, "TIME", FIELD(from), "chrome: leave out what ends before this"},
            {"to", 0, VALUE_TEXT, "TIME", FIELD(to), "chrome: leave out what starts at this or later"},
            {"weight", 0, VALUE_CHOICE, "gpu|cpu", FIELD(weight),
             "folded: GPU time under ops (default), or CPU self time"},
            {"modules", 0, VALUE_NONE, NULL, FIELD(modules), "folded: put nn.Modules above the ops of GPU time"},
            {"frames", 0, VALUE_NONE, NULL, FIELD(frames), "folded: put Python frames there"},
            OUTPUT_OPTION,
        },
};
