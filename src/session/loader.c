#include "session/loader.h"

#include "base/sort.h"
#include "layer/arguments.h"
#include "session/query.h"

typedef struct {
    Layer *layer;
    StoredIds *ids;
} Loader;

static int ascending(const void *a, const void *b, const void *unused) {
    (void)unused;
    return ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

static Index index_of(const Ids *ids, Query *row, int column) {
    int64_t id = query_integer(row, column);
    Index count = COUNT_UP_TO(*ids, &id, ascending, NULL);
    return count && ids->items[count - 1] == id ? count - 1 : NO_INDEX;
}

static StringId string_at(const Loader *loader, Query *row, int column) {
    return layer_string(loader->layer, query_text(row, column));
}

static Index label_at(const Loader *loader, Query *row, int column) {
    StringId category = string_at(loader, row, column);
    return layer_label(loader->layer, category, string_at(loader, row, column + 1));
}

static void load_track(Loader *loader, Query *row) {
    Track track = {.pid = string_at(loader, row, 2), .is_idle = query_integer(row, 3) == 1};
    while (track.kind + 1 < TRACK_KIND_COUNT && !text_is(query_text(row, 1), track_kind_names[track.kind]))
        track.kind++;
    PUSH(loader->ids->tracks, query_integer(row, 0));
    PUSH(loader->layer->tracks, track);
}

static void load_role(Loader *loader, Query *row) {
    Index label = label_at(loader, row, 0);
    loader->layer->labels.items[label].role = role_named(query_text(row, 2));
}

static void load_argument_set(Loader *loader, Query *row) {
    Index set = layer_argument_set_from_format(loader->layer, query_text(row, 1));
    if (set < loader->ids->argument_sets.count) /* Only an edit makes two alike; their events lose their arguments. */
        return;
    PUSH(loader->ids->argument_sets, query_integer(row, 0));
    loader->layer->argument_sets.items[set].input_shapes = string_at(loader, row, 2);
    loader->layer->argument_sets.items[set].module_path = string_at(loader, row, 3);
}

#define SPAN_COLUMNS "id, track_id, start_ns, duration_ns, argument_set_id, argument_values"
enum { SPAN_ID, SPAN_TRACK, SPAN_START, SPAN_DURATION, SPAN_SET, SPAN_VALUES, SPAN_LABEL, SPAN_END = SPAN_LABEL + 2 };

static Span read_span(Loader *loader, Query *row) {
    Arguments arguments = {index_of(&loader->ids->argument_sets, row, SPAN_SET),
                           layer_keep_argument_values(loader->layer, query_text(row, SPAN_VALUES))};
    return (Span){query_integer(row, SPAN_START), query_integer(row, SPAN_DURATION),
                  index_of(&loader->ids->tracks, row, SPAN_TRACK), label_at(loader, row, SPAN_LABEL), arguments};
}

static void load_interval(Loader *loader, Query *row) {
    Layer *layer = loader->layer;
    Span span = read_span(loader, row);
    if (span.track == NO_INDEX)
        return;
    if (layer->tracks.items[span.track].kind == TRACK_ASYNC)
        span.label = layer_plain_label(layer, span.label);
    PUSH(layer->nesting, (Nesting){query_integer(row, SPAN_END), index_of(&loader->ids->intervals, row, SPAN_END + 1),
                                   index_of(&loader->ids->intervals, row, SPAN_END + 2), 0});
    layer_cover(layer, span.start_ns, span_end(&span));
    PUSH(layer->intervals, span);
    PUSH(loader->ids->intervals, query_integer(row, SPAN_ID));
}

static void load_launch(Loader *loader, Query *row) {
    enum { KIND = SPAN_END, ACTIVITY, DEVICE, STREAM, BYTES, CORRELATION, CALL, OP, STEP, FORWARD_OP, METHOD };
    Layer *layer = loader->layer;
    const Ids *intervals = &loader->ids->intervals;
    LaunchShape shape = {.bytes = query_integer(row, BYTES), .device = string_at(loader, row, DEVICE)};
    shape.stream = string_at(loader, row, STREAM);
    Launch launch = {.span = read_span(loader, row),
                     .correlation = query_integer(row, CORRELATION),
                     .external_id = NO_NUMBER,
                     .shape = intern(&layer->launch_shapes, KEY(shape)),
                     .call = index_of(intervals, row, CALL),
                     .op = index_of(intervals, row, OP),
                     .step = index_of(intervals, row, STEP),
                     .forward_op = index_of(intervals, row, FORWARD_OP)};
    if (launch.span.track == NO_INDEX)
        return;
    while (launch.method + 1 < METHOD_COUNT && !text_is(query_text(row, METHOD), method_names[launch.method]))
        launch.method++;
    if (launch.op != NO_INDEX && !role_is_op(span_role(layer, &layer->intervals.items[launch.op])))
        launch.op = NO_INDEX;
    layer->labels.items[launch.span.label].role = text_is(query_text(row, KIND), "memcpy")   ? ROLE_MEMCPY
                                                  : text_is(query_text(row, KIND), "memset") ? ROLE_MEMSET
                                                  : text_is(query_text(row, ACTIVITY), role_activity(ROLE_COLLECTIVE))
                                                      ? ROLE_COLLECTIVE
                                                      : ROLE_KERNEL;
    if (launch.span.start_ns != NO_NUMBER)
        layer_cover(layer, launch.span.start_ns, span_end(&launch.span));
    PUSH(layer->launches, launch);
    PUSH(loader->ids->launches, query_integer(row, SPAN_ID));
}

static void load_stage(Loader *loader, Query *row) {
    PUSH(loader->layer->stages, (Stage){.start_ns = query_integer(row, 0), .duration_ns = query_integer(row, 1)});
}

bool load_spans(Session *session, int64_t layer_id, Layer *layer, StoredIds *ids, Error *error) {
    static const struct {
        void (*load)(Loader *loader, Query *row);
        const char *sql;
    } parts[] = {
        {load_track, "SELECT id, kind, pid, is_idle FROM tracks WHERE layer_id = ?1 ORDER BY id"},
        /* The ops stand in for any totals that were deleted by hand. */
        {load_role,
         "SELECT event_category, name, iif(name GLOB 'ProfilerStep#[0-9]*', 'step', 'op') FROM ops WHERE layer_id = ?1"},
        {load_role, "SELECT category, name, role FROM name_totals WHERE layer_id = ?1 AND role IS NOT NULL"},
        {load_argument_set,
         "SELECT id, template, input_shapes, (SELECT coalesce(json_extract(json, '$.module'), json_extract(json, '$.\"Python module id\"'))"
         " FROM (SELECT printf(template) AS json) WHERE json_valid(json)) FROM argument_sets WHERE layer_id = ?1 ORDER BY id"},
        {load_interval, "SELECT " SPAN_COLUMNS ", category, name, self_ns, parent_id, parent_op_id"
                        " FROM _intervals WHERE layer_id = ?1 ORDER BY id"},
        {load_launch, "SELECT " SPAN_COLUMNS
                      ", event_category, kernel_name, kind, activity, device, stream_id, bytes, correlation_id,"
                      " call_interval_id, op_interval_id, step_interval_id, forward_interval_id, attribution"
                      " FROM launches WHERE layer_id = ?1 ORDER BY id"},
        {load_stage, "SELECT start_ns, duration_ns FROM stages WHERE layer_id = ?1"},
    };
    Loader loader = {.layer = layer, .ids = ids};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(parts); i++) {
        Query rows = query_start(session, parts[i].sql, CELLS(cell_integer(layer_id)));
        while (query_next(&rows))
            parts[i].load(&loader, &rows);
        ok = query_finish(&rows, error);
    }
    return ok;
}

void stored_ids_free(StoredIds *ids) {
    free(ids->tracks.items);
    free(ids->argument_sets.items);
    free(ids->intervals.items);
    free(ids->launches.items);
}
