#include "output/pprof.h"

#include <math.h>
#include <zlib.h>

#include "base/pprof_fields.h"
#include "base/process.h"
#include "base/protobuf.h"

enum { BLOCK_BYTES = 64 << 10, GZIP_WINDOW_BITS = 15 + 16 };

/* Ids are indexes plus one. */
typedef struct {
    Sink *sink;
    z_stream gzip;
    Buffer fields; /* Not yet compressed. */
    Buffer message, inner, locations, values;
    Interner strings, mappings, functions;
} Writer;

static void compress_fields(Writer *w, int flush) {
    w->gzip.next_in = (Bytef *)w->fields.bytes;
    w->gzip.avail_in = (uInt)w->fields.length;
    do {
        w->gzip.next_out = (Bytef *)buffer_reserve(&w->sink->text, BLOCK_BYTES);
        w->gzip.avail_out = BLOCK_BYTES;
        deflate(&w->gzip, flush);
        w->sink->text.length += BLOCK_BYTES - w->gzip.avail_out;
    } while (!w->gzip.avail_out);
    w->fields.length = 0;
    sink_flush(w->sink);
}

static void end_message(Writer *w, unsigned field) {
    proto_move_message(&w->fields, field, &w->message);
    if (w->fields.length >= BLOCK_BYTES)
        compress_fields(w, Z_NO_FLUSH);
}

static uint64_t string_index(Writer *w, Text text) {
    Index known = interner_count(&w->strings), index = intern(&w->strings, text);
    if (index == known)
        proto_add_bytes(&w->fields, PROFILE_STRING, text);
    return index;
}

static void start(Writer *w, Sink *sink) {
    *w = (Writer){.sink = sink};
    if (deflateInit2(&w->gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS, 8, Z_DEFAULT_STRATEGY) != Z_OK)
        fatal("out of memory");
    string_index(w, TEXT(""));
}

static void finish(Writer *w, bool is_wanted) {
    if (is_wanted)
        compress_fields(w, Z_FINISH);
    deflateEnd(&w->gzip);
    Buffer *buffers[] = {&w->fields, &w->message, &w->inner, &w->locations, &w->values};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    interner_free(&w->strings);
    interner_free(&w->mappings);
    interner_free(&w->functions);
}

static void add_sample_type(Writer *w, Text name, Text unit, bool is_default) {
    unit = text_is(unit, "ns") ? TEXT("nanoseconds") : text_is(unit, "samples") ? TEXT("count") : unit;
    proto_add_integer(&w->message, TYPE_NAME, string_index(w, name));
    proto_add_integer(&w->message, TYPE_UNIT, string_index(w, unit));
    end_message(w, PROFILE_SAMPLE_TYPE);
    if (is_default)
        proto_add_integer(&w->fields, PROFILE_DEFAULT_TYPE, string_index(w, name));
}

/* It says that it has its functions, or else pprof would look for the binary. */
static uint64_t mapping_id(Writer *w, Text module) {
    Index known = interner_count(&w->mappings), index = intern(&w->mappings, module);
    if (index == known) {
        proto_add_integer(&w->inner, MAPPING_ID, index + 1);
        proto_add_integer(&w->inner, MAPPING_PATH, string_index(w, module));
        proto_add_integer(&w->inner, MAPPING_HAS_FUNCTIONS, true);
        proto_move_message(&w->fields, PROFILE_MAPPING, &w->inner);
    }
    return index + 1;
}

/* With no system name, pprof leaves the name as it is. */
static uint64_t function_id(Writer *w, Text name, Text file) {
    uint64_t strings[2] = {string_index(w, name)};
    strings[1] = string_index(w, file);
    Index known = interner_count(&w->functions), index = intern(&w->functions, KEY(strings));
    if (index == known) {
        proto_add_integer(&w->inner, FUNCTION_ID, index + 1);
        proto_add_integer(&w->inner, FUNCTION_NAME, strings[0]);
        proto_add_integer(&w->inner, FUNCTION_FILE, strings[1]);
        proto_move_message(&w->fields, PROFILE_FUNCTION, &w->inner);
    }
    return index + 1;
}

/* Its lines follow, innermost first, and then end_message. */
static void start_location(Writer *w, uint64_t id, Text module, uint64_t address) {
    proto_add_integer(&w->message, LOCATION_ID, id);
    proto_add_integer(&w->message, LOCATION_MAPPING, mapping_id(w, module));
    proto_add_integer(&w->message, LOCATION_ADDRESS, address);
}

static void add_line(Writer *w, Text name, Text file, int64_t number) {
    uint64_t function = function_id(w, name, file);
    proto_add_integer(&w->inner, LINE_FUNCTION, function);
    proto_add_integer(&w->inner, LINE_NUMBER, (uint64_t)larger(number, 0));
    proto_move_message(&w->message, LOCATION_LINE, &w->inner);
}

/* Of the locations and values that have been gathered. */
static void add_record(Writer *w) {
    proto_move_message(&w->message, RECORD_LOCATIONS, &w->locations);
    proto_move_message(&w->message, RECORD_VALUES, &w->values);
    end_message(w, PROFILE_RECORD);
}

void print_tree_as_pprof(Sink *sink, const CallTree *tree, const char *metric) {
    Writer w;
    start(&w, sink);
    add_sample_type(&w, text_of(metric), TEXT("ns"), true);
    for (Index name = 0; name < interner_count(&tree->names); name++) {
        Text text = interner_key(&tree->names, name);
        start_location(&w, name + 1, NO_TEXT, 0);
        add_line(&w, text.length ? text : TEXT("<no name>"), NO_TEXT, 0);
        end_message(&w, PROFILE_LOCATION);
    }
    for (Index leaf = 0; leaf < tree->nodes.count; leaf++) {
        if (tree->nodes.items[leaf].self[BASE] <= 0)
            continue;
        for (Index node = leaf; node != NO_INDEX; node = tree->nodes.items[node].parent)
            proto_add_varint(&w.locations, tree->nodes.items[node].name + 1);
        proto_add_varint(&w.values, (uint64_t)fmin(tree->nodes.items[leaf].self[BASE], 0x1p62));
        add_record(&w);
    }
    finish(&w, true);
}

/* A location's id is its frame's plus this one. */
enum { NO_STACK_LOCATION = 1 };

typedef struct {
    Writer writer;
    Session *session;
    int64_t layer_id;
    Interner metric_ids;
    int64_t *values; /* By those. */
} Stacks;

static bool add_metrics(Stacks *stacks, const char *only, Error *error) {
    Query metrics = query_metrics(stacks->session, stacks->layer_id, only);
    while (query_next(&metrics)) {
        int64_t id = query_integer(&metrics, METRIC_ID);
        intern(&stacks->metric_ids, KEY(id));
        add_sample_type(&stacks->writer, query_text(&metrics, METRIC_NAME), query_text(&metrics, METRIC_UNIT),
                        query_integer(&metrics, METRIC_IS_DEFAULT));
    }
    stacks->values = allocate(interner_count(&stacks->metric_ids), sizeof *stacks->values);
    return query_finish(&metrics, error);
}

static bool add_frames(Stacks *stacks, Error *error) {
    Writer *w = &stacks->writer;
    Query code = query_code(stacks->session, stacks->layer_id);
    start_location(w, NO_STACK_LOCATION, NO_TEXT, 0);
    add_line(w, TEXT("<no stack>"), NO_TEXT, 0);
    while (query_next(&code)) {
        uint64_t address = 0;
        if (query_integer(&code, CODE_DEPTH) == 0) {
            end_message(w, PROFILE_LOCATION);
            parse_unsigned(query_text(&code, CODE_ADDRESS), &address);
            start_location(w, (uint64_t)query_integer(&code, CODE_FRAME) + NO_STACK_LOCATION,
                           query_text(&code, CODE_MODULE), address);
        }
        add_line(w, query_text(&code, CODE_NAME), query_text(&code, CODE_FILE), query_integer(&code, CODE_LINE));
    }
    end_message(w, PROFILE_LOCATION);
    return query_finish(&code, error);
}

static bool add_stack(Stacks *stacks, int64_t id, Error *error) {
    Writer *w = &stacks->writer;
    Query stack = query_stack(stacks->session, id);
    while (query_next(&stack))
        proto_add_varint(&w->locations, (uint64_t)query_integer(&stack, 0) + NO_STACK_LOCATION);
    if (!w->locations.length)
        proto_add_varint(&w->locations, NO_STACK_LOCATION);
    for (Index i = 0; i < interner_count(&stacks->metric_ids); i++) {
        proto_add_varint(&w->values, (uint64_t)stacks->values[i]);
        stacks->values[i] = 0;
    }
    add_record(w);
    return query_finish(&stack, error);
}

bool print_stacks_as_pprof(Sink *sink, Session *session, int64_t layer_id, const char *metric, Error *error) {
    Stacks stacks = {.session = session, .layer_id = layer_id};
    Query weights = query_weights(session, layer_id, metric);
    bool has_row = query_next(&weights);

    start(&stacks.writer, sink);
    bool ok = add_metrics(&stacks, metric, error) && add_frames(&stacks, error);
    while (ok && has_row) {
        int64_t stack = query_integer(&weights, WEIGHT_STACK), id = query_integer(&weights, WEIGHT_METRIC);
        stacks.values[interner_find(&stacks.metric_ids, KEY(id))] = query_integer(&weights, WEIGHT_AMOUNT);
        has_row = query_next(&weights);
        if (!has_row || query_integer(&weights, WEIGHT_STACK) != stack)
            ok = add_stack(&stacks, stack, error);
    }
    ok = query_finish(&weights, ok ? error : &(Error){0}) && ok;
    finish(&stacks.writer, ok);
    interner_free(&stacks.metric_ids);
    free(stacks.values);
    return ok;
}
