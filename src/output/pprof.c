#include "output/pprof.h"

#include <math.h>
#include <zlib.h>

#include "base/pprof_fields.h"
#include "base/process.h"
#include "base/protobuf.h"
#include "base/sort.h"
#include "layer/stacks.h"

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

static void finish(Writer *w) {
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
    finish(&w);
}

/* Those of the frames follow it. */
enum { NO_STACK_LOCATION = 1 };

static void add_frames(Writer *w, const Walker *walker) {
    const Layer *layer = walker->layer;
    start_location(w, NO_STACK_LOCATION, NO_TEXT, 0);
    add_line(w, interner_key(&walker->names, NO_STACK_FUNCTION), NO_TEXT, 0);
    end_message(w, PROFILE_LOCATION);
    for (Index i = 0; i < layer->frames.count; i++) {
        const Frame *frame = &layer->frames.items[i];
        start_location(w, NO_STACK_LOCATION + 1 + (uint64_t)i, layer_text(layer, frame->module), frame->address);
        for (Index at = walker->first_site[i + 1]; at-- > walker->first_site[i];) {
            const Site *site = &walker->sites.items[at];
            add_line(w, interner_key(&walker->names, site->function), layer_text(layer, site->file), site->line);
        }
        end_message(w, PROFILE_LOCATION);
    }
}

static int by_stack_and_metric(const void *first, const void *second, const void *unused) {
    (void)unused;
    const Weight *a = first, *b = second;
    return a->stack != b->stack ? ORDER(a->stack, b->stack) : ORDER(a->metric, b->metric);
}

void print_stacks_as_pprof(Sink *sink, const StoredStacks *pool, const char *metric) {
    const Layer *layer = pool->layer;
    Index first = metric ? metric_named(layer, text_of(metric)) : 0, end = metric ? first + 1 : layer->metrics.count;
    Writer w;
    start(&w, sink);
    for (Index i = first; i < end; i++)
        add_sample_type(&w, layer_text(layer, layer->metrics.items[i].name),
                        layer_text(layer, layer->metrics.items[i].unit), i == layer->default_metric);
    add_frames(&w, &pool->walker);
    Index *order = SORTED_ORDER(layer->weights, by_stack_and_metric, NULL);
    for (Index next = 0; next < layer->weights.count; w.values.length = 0) {
        Index stack = layer->weights.items[order[next]].stack;
        bool has_weight = false;
        for (Index i = 0; i < layer->metrics.count; i++) {
            const Weight *weight = next < layer->weights.count ? &layer->weights.items[order[next]] : NULL;
            bool is_own = weight && weight->stack == stack && weight->metric == i;
            next += is_own;
            if (i < first || i >= end)
                continue;
            proto_add_varint(&w.values, is_own ? (uint64_t)weight->amount : 0);
            has_weight |= is_own;
        }
        if (!has_weight)
            continue;
        for (Index at = 0; at < stack_depth(layer, stack); at++)
            proto_add_varint(&w.locations, NO_STACK_LOCATION + 1 + (uint64_t)stack_frame(layer, stack, at));
        if (!w.locations.length)
            proto_add_varint(&w.locations, NO_STACK_LOCATION);
        add_record(&w);
    }
    free(order);
    finish(&w);
}
