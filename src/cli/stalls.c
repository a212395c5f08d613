/* tsdb stalls. A log or a layer goes into a session in memory, so that the same views answer for both. */
#include <unistd.h>

#include "analysis/contents.h"
#include "analysis/stalls/stall_facts.h"
#include "cli/command.h"
#include "import/capture.h"
#include "import/stalls/symbols.h"
#include "ingest/telling.h"
#include "output/stall_text.h"
#include "session/catalog.h"
#include "session/loader.h"
#include "session/summary.h"
#include "session/writing/writer.h"

#define DEFAULT_BRANCH_THRESHOLD 0.03

static Layer *read_log(const Call *call, const ReadOptions *options, Error *error) {
    const char *path = call->operands.count ? call->operands.items[0] : "-";
    Layer *layer = read_capture(path, options, error);
    if (!layer && error->kind == ERROR_DAMAGED) /* This command has no --salvage to suggest. */
        error->kind = ERROR_FAILED;
    if (!layer)
        error_name_file(error, strcmp(path, "-") == 0 ? "standard input" : path);
    return layer;
}

/* The flags decide anew where stacks begin, and with an executable what addresses are called. */
static void forget_resolution(Layer *layer, bool with_symbols) {
    for (Index i = 0; i < layer->stack_openings.count; i++)
        layer->stack_openings.items[i] = 0;
    for (Index i = 0; with_symbols && i < layer->frames.count; i++) {
        Frame *frame = &layer->frames.items[i];
        if (frame->has_address)
            frame->symbol = frame->file = frame->line = 0;
    }
    layer->inlined_callers.count = with_symbols ? 0 : layer->inlined_callers.count;
    layer->notes.kinds[NOTE_WRONG_EXECUTABLE].count *= !with_symbols;
}

static Layer *read_layer(const Call *call, const ReadOptions *options, Error *error) {
    Session session;
    Layer *layer = layer_new();
    layer->format = stalls_format.name;
    RowSource source = {0};
    Interner build_ids = {0};
    int64_t id;
    bool is_stall_log;
    bool ok = session_open(&session, call->db, SESSION_READ, error) &&
              catalog_find_layer(&session, call->layer, &id, error) &&
              layer_has(&session, id, "stalls", &is_stall_log, error) &&
              (is_stall_log || fail(error, "%s is not a stall log; `tsdb report` sums up any layer", call->layer)) &&
              check_has_events(&session, id, "the call graph", error) &&
              load_layer(&session, id, PART_STACKS | PART_LOGS, layer, &source, error) &&
              catalog_build_ids(&session, id, &build_ids, error);
    session_close(&session);
    row_source_free(&source);
    forget_resolution(layer, call->executable);
    ok = ok && resolve_stalls(layer, options, &build_ids, error);
    interner_free(&build_ids);
    if (!ok)
        layer_free(layer);
    return ok ? layer : NULL;
}

static bool check_usage(const Call *call, ReadOptions *options, Error *error) {
    if (call->layer && call->operands.count)
        return fail_usage(error, "give a log or --layer, not both");
    if (!call->layer && !call->operands.count && isatty(STDIN_FILENO))
        return fail_usage(error, "stalls needs a log, standard input or --layer");
    if (call->branch_threshold > 1)
        return fail_usage(error, "--branch-threshold is a share from 0 to 1, such as 0.03");
    return !call->address_threshold || parse_unsigned(text_of(call->address_threshold), &options->address_threshold) ||
           fail_usage(error, "--address-threshold takes an address such as 0x100000000, not \"%s\"",
                      call->address_threshold);
}

static bool run_stalls(Call *call, Error *error) {
    ReadOptions reading = DEFAULT_READ_OPTIONS;
    reading.format = stalls_format.name;
    reading.executable = call->executable;
    StallOptions options = {.bottom_up = !text_is(text_of(call->direction), "top-down"),
                            .full_function_names = call->full_function_names,
                            .width = (size_t)larger(0, call->width),
                            .minimum_ms = larger(0, call->minimum),
                            .branch_threshold =
                                isnan(call->branch_threshold) ? DEFAULT_BRANCH_THRESHOLD : call->branch_threshold};
    if (!check_usage(call, &reading, error))
        return false;
    Sink sink;
    Session session = {0};
    int64_t id;
    Layer *layer =
        sink_open(&sink, call->output, error) ? (call->layer ? read_layer : read_log)(call, &reading, error) : NULL;
    Buffer notes = {0};
    if (layer)
        add_notes(&notes,
                  text_of(call->layer            ? call->layer
                          : call->operands.count ? call->operands.items[0]
                                                 : "standard input"),
                  layer);
    if (layer && !layer->stalls.count && !call->layer)
        buffer_add_string(&notes, "no line has \"Reactor stalled for\"; for a layer of the session, use --layer\n");
    say_lines(buffer_text(&notes));
    buffer_free(&notes);
    bool ok = layer && session_of_layer(&session, layer, &id, error) &&
              (!call->each_report || make_each_report_a_stall(&session, error));
    layer_free(layer);
    ok = ok && (text_is(text_of(call->format), "trace") ? print_stall_trace : print_stall_graph)(&sink, &session, id,
                                                                                                 &options, error);
    session_close(&session);
    return sink_close(&sink, ok, error);
}

const Command stalls_command = {
    .name = "stalls",
    .operands = "[LOG]",
    .summary = "show which code stalls a Seastar reactor",
    .description = "Prints the call graph of the stalls in a log, in standard input or in a layer. A stall that was\n"
                   "reported several times counts once. Given a log, it needs no session and leaves no file.",
    .examples = "tsdb stalls -e /opt/scylladb/libexec/scylla scylla.log\n"
                "tsdb stalls --layer today --direction top-down --minimum 50\n"
                "journalctl -u scylla-server | tsdb stalls --format trace | flamegraph.pl > stalls.svg",
    .max_operands = 1,
    .run = run_stalls,
    .options =
        {
            {"layer", 0, VALUE_LAYER, "LAYER", FIELD(layer), "read this layer of the session instead of a log"},
            {"executable", 'e', VALUE_TEXT, "FILE", FIELD(executable), "the binary to resolve addresses with"},
            {"full-function-names", 'f', VALUE_NONE, NULL, FIELD(full_function_names), "keep C++ parameter lists"},
            {"width", 'w', VALUE_COUNT, "N", FIELD(width), "shorten source lines to N columns, keeping file:line"},
            {"direction", 'd', VALUE_CHOICE, "bottom-up|top-down", FIELD(direction),
             "callees first (default), or callers first"},
            {"minimum", 'm', VALUE_COUNT, "MS", FIELD(minimum), "only stalls of at least this many ms"},
            {"branch-threshold", 'b', VALUE_NUMBER, "SHARE", FIELD(branch_threshold),
             "fold branches below this share of their siblings (default: 0.03)"},
            {"address-threshold", 0, VALUE_TEXT, "ADDRESS", FIELD(address_threshold),
             "where libraries begin (default: 0x100000000); 0 keeps every frame"},
            {"format", 0, VALUE_CHOICE, "graph|trace", FIELD(format), "a call graph (default), or folded stacks"},
            {"each-report", 0, VALUE_NONE, NULL, FIELD(each_report),
             "count every report as a stall of its full length"},
            OUTPUT_OPTION,
        },
};
