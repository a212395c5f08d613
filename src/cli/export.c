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

static bool read_window(const Call *call, const Contents *layer, Window *window, Error *error) {
    *window = (Window){NO_NUMBER, NO_NUMBER};
    if (!call->from && !call->to)
        return true;
    if (layer->start_ns == NO_NUMBER)
        return fail(error, "%s has no times, so --from and --to have nothing to go by", call->operands.items[0]);
    if (!parse_time("from", call->from, layer->start_ns, &window->from_ns, error) ||
        !parse_time("to", call->to, layer->start_ns, &window->to_ns, error))
        return false;

    if (call->from && call->to && window->from_ns >= window->to_ns)
        return fail_usage(error, "--from must come before --to");
    if (window->from_ns > layer->end_ns || (call->to && window->to_ns <= layer->start_ns))
        return fail(error,
                    "the window lies outside the layer, which runs from %" PRId64 " to %" PRId64
                    " ns; a time with a unit, such as 250ms, counts from its start",
                    layer->start_ns, layer->end_ns);
    return true;
}

static bool export_chrome(Printing *printing, const Contents *layer, Error *error) {
    Window window;
    if (layer->start_ns == NO_NUMBER)
        return fail_senseless(printing->call, layer, "times to lay on a timeline", error);
    return read_window(printing->call, layer, &window, error) &&
           print_chrome_trace(&printing->sink, &printing->session, layer->id, window, error);
}

static bool has_weight(const CallTree *tree) {
    for (Index i = 0; i < tree->nodes.count; i++)
        if (tree->nodes.items[i].self[BASE] > 0)
            return true;
    return false;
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
    const Call *call = printing->call;
    Window window;
    if (!read_window(call, layer, &window, error))
        return false;
    Narrowing narrowing = {window.from_ns, window.to_ns, call->pid, call->tid};
    bool is_narrowed = call->from || call->to || call->pid != NO_NUMBER || call->tid != NO_NUMBER;
    CallTree tree = {.narrowing = is_narrowed ? &narrowing : NULL,
                     .work_only = call->no_idle,
                     .with_modules = call->modules,
                     .with_frames = call->frames};
    bool ok = call_tree_add(&tree, &printing->session, layer->id, kind, BASE, 1, error);
    if (ok && is_narrowed && !has_weight(&tree))
        ok = fail(error, "nothing in %s is within --from, --to, --pid and --tid; its report lists the threads",
                  call->operands.items[0]);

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
    if (strcmp(call->format, "chrome") == 0 && (call->weight || call->modules || call->frames || call->no_idle ||
                                                call->pid != NO_NUMBER || call->tid != NO_NUMBER))
        return fail_usage(error, "--weight, --modules, --frames, --pid, --tid and --no-idle go with --format folded");

    return print_from_session(call, call->operands.items[0], export_layer, error);
}

const Command export_command = {
    .name = "export",
    .operands = "LAYER",
    .summary = "write a layer for Perfetto's UI or a flame-graph tool",
    .description = "Writes a layer as a Chrome trace, or as folded stacks weighted in samples, ms (stalls) or ns.\n"
                   "A TIME with a unit (ns, us, ms or s) counts from the layer's start; a number alone is a\n"
                   "start_ns as in the tables. A trace has the spans that reach into the window, whole;\n"
                   "folded stacks have the samples in it, and the spans that start in it.",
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
            {"from", 0, VALUE_TEXT, "TIME", FIELD(from), "leave out what is over before this"},
            {"to", 0, VALUE_TEXT, "TIME", FIELD(to), "leave out what starts at this or later"},
            {"weight", 0, VALUE_CHOICE, "gpu|cpu", FIELD(weight),
             "folded: GPU time under ops (default), or CPU self time"},
            {"modules", 0, VALUE_NONE, NULL, FIELD(modules), "folded: put nn.Modules above the ops of GPU time"},
            {"frames", 0, VALUE_NONE, NULL, FIELD(frames), "folded: put Python frames there"},
            {"pid", 0, VALUE_INTEGER, "N", FIELD(pid), "folded: only this process"},
            {"tid", 0, VALUE_INTEGER, "N", FIELD(tid), "folded: only this thread"},
            {"no-idle", 0, VALUE_NONE, NULL, FIELD(no_idle), "folded: leave out idle and blocked samples"},

            OUTPUT_OPTION,
        },
};
