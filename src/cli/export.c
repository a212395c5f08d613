/* tsdb export */
#include <inttypes.h>

#include "analysis/stacks/metrics.h"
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

static bool print_pooled_stacks(Printing *printing, const LayerIds *layers, Error *error) {
    StoredStacks pool;
    bool ok = load_pooled_stacks(&printing->session, layers, &pool, error);
    if (ok)
        print_stacks_as_pprof(&printing->sink, &pool, printing->call->metric);
    stored_stacks_free(&pool);
    return ok;
}

/* Without a metric a tree counts samples, idle ones too, or the ms of stalls. That serves where it is the default. */
static bool find_default_weight(Printing *printing, const Contents *leader, FoundMetric *found, Error *error) {
    bool ok = contents_have(leader, TEXT("stalls")) || find_metric(&printing->session, leader->id, NULL, found, error);
    if (text_is(buffer_text(&found->name), "samples"))
        found->name.length = 0;
    return ok;
}

static bool print_tree(Printing *printing, const LayerIds *layers, const Contents *leader, TreeKind kind,
                       Error *error) {
    const Call *call = printing->call;
    bool is_pprof = strcmp(call->format, "pprof") == 0;
    if (is_pprof && kind == TREE_STACKS)
        return print_pooled_stacks(printing, layers, error);
    CallTree tree = {
        .metric = call->metric, .work_only = call->no_idle, .with_modules = call->modules, .with_frames = call->frames};
    FoundMetric usual = {0};
    double *scales, finest;
    bool ok = find_weight_scales(&printing->session, layers, &scales, &finest, error) &&
              (call->metric || find_default_weight(printing, leader, &usual, error));
    tree.metric = usual.name.length ? buffer_string(&usual.name) : tree.metric;
    for (Index i = 0; ok && i < layers->count; i++)
        ok = call_tree_add(&tree, &printing->session, layers->items[i], kind, BASE, scales[i], error);
    if (ok && is_pprof)
        print_tree_as_pprof(&printing->sink, &tree, kind == TREE_GPU ? "gpu" : "cpu");
    else if (ok)
        print_folded(&printing->sink, &tree);
    free(scales);
    found_metric_free(&usual);
    call_tree_free(&tree);
    return ok;
}

static bool check_layer(Printing *printing, const Contents *layer, TreeKind kind, Error *error) {
    const Call *call = printing->call;
    FoundMetric metric = {0};
    bool ok = (kind == TREE_STACKS || check_has_events(&printing->session, layer->id, "this export", error)) &&
              require_metric(&printing->session, layer->id, call->operands.items[0], call->metric, &metric, error);
    found_metric_free(&metric);
    return ok;
}

/* The first layer that has stacks decides what a run is exported as, or else its first. */
static bool export_stacks(Printing *printing, const LayerIds *layers, const Contents *contents, Error *error) {
    const Call *call = printing->call;
    if (strcmp(call->format, "pprof") == 0 && sink_width(&printing->sink))
        return fail_usage(error, "a pprof profile is binary, and not for a terminal; give -o FILE");
    const Contents *leader = contents;
    for (Index i = layers->count; i-- > 0;)
        leader = has_tree(&contents[i], TREE_STACKS) && !call->weight ? &contents[i] : leader;
    TreeKind kind = TREE_STACKS;
    bool ok = ((!call->weight && has_tree(leader, TREE_STACKS)) ||
               check_has_events(&printing->session, leader->id, "this export", error)) &&
              choose_tree(call, leader, &kind, error);
    for (Index i = 0; ok && i < layers->count; i++)
        ok = check_layer(printing, &contents[i], kind, error);
    return ok && print_tree(printing, layers, leader, kind, error);
}

static bool export_layers(Printing *printing, Error *error) {
    const char *name = printing->call->operands.items[0];
    LayerIds layers = {0};
    bool ok = catalog_find_layer_or_run(&printing->session, name, &layers, error);
    Contents *contents = allocate(layers.count, sizeof *contents);
    for (Index i = 0; ok && i < layers.count; i++)
        ok = contents_load(&printing->session, layers.items[i], &contents[i], error);
    if (strcmp(printing->call->format, "chrome") != 0)
        ok = ok && export_stacks(printing, &layers, contents, error);
    else if (layers.count > 1)
        ok = ok && fail(error, "a Chrome trace shows one layer, and the run %s has %u; `tsdb layers` lists them", name,
                        layers.count);
    else
        ok = ok && export_chrome(printing, contents, error);
    for (Index i = 0; i < layers.count; i++)
        contents_free(&contents[i]);
    free(contents);
    free(layers.items);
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
    return print_from_session(call, READS_LAYER, call->operands.items[0], export_layers, error);
}

const Command export_command = {
    .name = "export",
    .operands = "LAYER|RUN",
    .summary = "write a layer for Perfetto's UI, a flame-graph tool or pprof",
    .description =
        "Writes a layer as a Chrome trace; as folded stacks, weighted by its default metric, or in ns; or as\n"
        "a pprof profile, with every metric. A run's stacks are added up over its layers.\n"
        "A TIME with a unit (ns, us, ms or s) counts from the layer's start; a number alone is a\n"
        "start_ns as in the tables. A trace has the spans that reach into the window, whole;\n"
        "stacks have the time that lies in it.",
    .examples = "tsdb export gpu --format chrome -o gpu.json\n"
                "tsdb export train --format chrome --from 2s --to 2.5s -o window.json\n"
                "tsdb export train --format folded --weight gpu | flamegraph.pl > gpu.svg\n"
                "tsdb export train --format pprof -o train.pb.gz && go tool pprof -top train.pb.gz",
    .min_operands = 1,
    .max_operands = 1,
    .operand_kind = OPERANDS_LAYERS_OR_RUNS,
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
