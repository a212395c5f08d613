/* tsdb export */
#include <inttypes.h>

#include "cli/printing.h"
#include "output/chrome_trace.h"
#include "output/folded.h"
#include "output/pprof.h"
#include "session/catalog.h"
#include "session/summary.h"

static bool fail_senseless(const Call *call, const Contents *layer, const char *lack, Error *error) {
    const char *stacks = strcmp(call->format, "pprof") == 0 ? "pprof" : "folded";
    const struct {
        bool works;
        const char *format, *flags;
    } exports[] = {{layer->start_ns != NO_NUMBER, "chrome", ""},
                   {has_tree(layer, TREE_STACKS), stacks, ""},
                   {has_tree(layer, TREE_GPU), stacks, " --weight gpu"},
                   {has_tree(layer, TREE_CPU), stacks, " --weight cpu"}};
    Buffer others = {0};
    for (size_t i = 0; i < COUNT_OF(exports); i++)
        if (exports[i].works)
            buffer_printf(&others, "%s--format %s%s", others.length ? " or " : "", exports[i].format, exports[i].flags);
    error_set(error, ERROR_FAILED, 0, "%s has no %s; %s%s", call->operands.items[0], lack,
              others.length ? "it can be exported with " : "no format has anything to show of it",
              buffer_string(&others));
    buffer_free(&others);
    return false;
}

static bool export_chrome(Printing *printing, const Contents *layer, Error *error) {
    if (!check_has_events(&printing->session, layer->id, "a Chrome trace", error))
        return false;
    if (layer->start_ns == NO_NUMBER)
        return fail_senseless(printing->call, layer, "times to lay on a timeline", error);
    return print_chrome_trace(&printing->sink, &printing->session, layer->id, error);
}

static bool choose_tree(const Call *call, const Contents *layer, TreeKind *kind, Error *error) {
    *kind = call->weight                                   ? strcmp(call->weight, "gpu") == 0 ? TREE_GPU : TREE_CPU
            : call->metric || has_tree(layer, TREE_STACKS) ? TREE_STACKS
            : has_tree(layer, TREE_GPU)                    ? TREE_GPU
                                                           : TREE_CPU;
    return has_tree(layer, *kind) || fail_senseless(call, layer,
                                                    !call->weight       ? "stacks to fold"
                                                    : *kind == TREE_GPU ? "launches"
                                                                        : "nested spans on threads",
                                                    error);
}

static bool print_tree(Printing *printing, int64_t layer_id, TreeKind kind, Error *error) {
    const Call *call = printing->call;
    bool is_pprof = strcmp(call->format, "pprof") == 0;
    if (is_pprof && kind == TREE_STACKS)
        return print_stacks_as_pprof(&printing->sink, &printing->session, layer_id, call->metric, error);
    CallTree tree = {
        .metric = call->metric, .work_only = call->no_idle, .with_modules = call->modules, .with_frames = call->frames};
    bool ok = call_tree_add(&tree, &printing->session, layer_id, kind, BASE, 1, error);
    if (ok && is_pprof)
        print_tree_as_pprof(&printing->sink, &tree, kind == TREE_GPU ? "gpu" : "cpu");
    else if (ok)
        print_folded(&printing->sink, &tree);
    call_tree_free(&tree);
    return ok;
}

static bool export_stacks(Printing *printing, const Contents *layer, Error *error) {
    const Call *call = printing->call;
    TreeKind kind;
    if (strcmp(call->format, "pprof") == 0 && sink_width(&printing->sink))
        return fail_usage(error, "a pprof profile is binary, and not for a terminal; give -o FILE");
    if ((call->weight || !has_tree(layer, TREE_STACKS)) &&
        !check_has_events(&printing->session, layer->id, "this export", error))
        return false;
    return choose_tree(call, layer, &kind, error) &&
           check_metric(&printing->session, layer->id, call->operands.items[0], call->metric, error) &&
           print_tree(printing, layer->id, kind, error);
}

static bool export_layer(Printing *printing, Error *error) {
    Session *session = &printing->session;
    Contents layer = {0};
    int64_t id;
    bool ok = catalog_find_layer(session, printing->call->operands.items[0], &id, error) &&
              contents_load(session, id, &layer, error) &&
              (strcmp(printing->call->format, "chrome") == 0 ? export_chrome : export_stacks)(printing, &layer, error);
    contents_free(&layer);
    return ok;
}

static bool run_export(Call *call, Error *error) {
    if (!call->format)
        return fail_usage(error, "export needs --format chrome, folded or pprof");
    if (call->weight && call->metric)
        return fail_usage(error, "--metric weighs stacks and --weight spans, so only one can be given");
    if (strcmp(call->format, "chrome") == 0 &&
        (call->weight || call->metric || call->modules || call->frames || call->no_idle))
        return fail_usage(error,
                          "--weight, --metric, --modules, --frames and --no-idle go with --format folded or pprof");

    call->filter.keeps_whole_spans = strcmp(call->format, "chrome") == 0;
    return print_from_session(call, READS_LAYER, call->operands.items[0], export_layer, error);
}

const Command export_command = {
    .name = "export",
    .operands = "LAYER",
    .summary = "write a layer for Perfetto's UI, a flame-graph tool or pprof",
    .description = "Writes a layer as a Chrome trace; as folded stacks, weighted in samples, ms (stalls) or ns; or as\n"
                   "a pprof profile, with every metric.\n"
                   "A TIME with a unit (ns, us, ms or s) counts from the layer's start; a number alone is a\n"
                   "start_ns as in the tables. A trace has the spans that reach into the window, whole;\n"
                   "stacks have the time that lies in it.",
    .examples = "tsdb export gpu --format chrome -o gpu.json\n"
                "tsdb export train --format chrome --from 2s --to 2.5s -o window.json\n"
                "tsdb export train --format folded --weight gpu | flamegraph.pl > gpu.svg\n"
                "tsdb export train --format pprof -o train.pb.gz && go tool pprof -top train.pb.gz",
    .min_operands = 1,
    .max_operands = 1,
    .operand_kind = OPERANDS_LAYERS,
    .run = run_export,
    .options =
        {
            {"format", 0, VALUE_CHOICE, "chrome|folded|pprof", FIELD(format), "what to write"},
            {"weight", 0, VALUE_CHOICE, "gpu|cpu", FIELD(weight),
             "stacks: GPU time under ops (default), or CPU self time"},
            {"metric", 0, VALUE_TEXT, "NAME", FIELD(metric), "stacks: their metric; the view metrics lists them"},
            {"modules", 0, VALUE_NONE, NULL, FIELD(modules), "stacks: put nn.Modules above the ops of GPU time"},
            {"frames", 0, VALUE_NONE, NULL, FIELD(frames), "stacks: put Python frames there"},
            {"no-idle", 0, VALUE_NONE, NULL, FIELD(no_idle), "stacks: leave out idle and blocked samples"},

            FILTER_OPTIONS,
            OUTPUT_OPTION,
        },
};
