#include "output/chrome_trace.h"

#include <inttypes.h>

#include "base/embedded.h"
#include "base/json.h"
#include "session/query.h"

enum { PHASE, PID, TID, CATEGORY, NAME, START, DURATION, ID, SCOPE, ARGUMENTS, LANE };

/* Lanes take thread ids that no real thread has. */
enum { MAX_LANES = 256, FIRST_LANE_TID = 1000000000 };

typedef struct {
    Sink *sink;
    Session *session;
    Window window;
    bool any_event;
    Buffer lane_key, row_key; /* A pid and a lane name. */
    int64_t lane_ends[MAX_LANES], first_tid;
    int lane_count;
} Export;

static Buffer *begin_event(Export *export, Text phase, Cell pid, Cell tid) {
    Buffer *out = &export->sink->text;
    buffer_add_string(out, export->any_event ? ",\n{" : "\n{");
    export->any_event = true;
    json_add_member(out, "ph", cell_text(phase));
    json_add_optional(out, "pid", pid);
    json_add_optional(out, "tid", tid);
    return out;
}

static void add_name_event(Export *export, const char *what, Cell pid, Cell tid, Text name) {
    Buffer *out = begin_event(export, TEXT("M"), pid, tid);
    buffer_printf(out, ",\"name\":\"%s\",\"args\":{", what);
    json_add_member(out, "name", cell_text(name));
    buffer_add_string(out, "}}");
}

static bool add_names(Export *export, Cell layer, Error *error) {
    Query names = query_start(
        export->session,
        "SELECT DISTINCT 'process_name', pid, NULL, process_name FROM tracks WHERE layer_id = ?1 AND process_name IS NOT NULL AND pid IS NOT NULL"
        " UNION ALL SELECT DISTINCT 'thread_name', pid, tid, name FROM tracks WHERE layer_id = ?1 AND name IS NOT NULL AND kind <> 'async'"
        " AND (SELECT format = 'chrome' OR (kind = 'thread' AND format <> 'stalls') FROM layers WHERE id = ?1)",
        CELLS(layer));
    while (query_next(&names) && sink_flush(export->sink))
        add_name_event(export, query_text(&names, 0).bytes, query_cell(&names, 1), query_cell(&names, 2),
                       query_text(&names, 3));
    return query_finish(&names, error);
}

/* The thread id of the first lane that is free at the span's start. */
static Cell take_lane(Export *export, Query *event, Cell pid) {
    Buffer *key = &export->row_key;
    key->length = 0;
    json_add_cell(key, pid);
    buffer_add(key, query_text(event, LANE));
    if (!text_equals(buffer_text(key), buffer_text(&export->lane_key))) {
        export->lane_key.length = 0;
        buffer_add(&export->lane_key, buffer_text(key));
        export->first_tid += export->lane_count;
        export->lane_count = 0;
    }
    int lane = 0;
    while (lane < export->lane_count && lane < MAX_LANES - 1 && export->lane_ends[lane] > query_integer(event, START))
        lane++;
    Cell tid = cell_integer(export->first_tid + lane);
    if (lane == export->lane_count) {
        key->length = 0;
        buffer_add(key, query_text(event, LANE));
        if (export->lane_count++)
            buffer_printf(key, ", lane %d", lane + 1);
        add_name_event(export, "thread_name", pid, tid, buffer_text(key));
    }
    export->lane_ends[lane] = query_integer(event, START) + query_integer(event, DURATION);
    return tid;
}

/* Written from the integer, since a double would lose nanoseconds. */
static void add_microseconds(Buffer *out, const char *key, int64_t ns) {
    json_add_key(out, key);
    buffer_add_string(out, ns < 0 ? "-" : "");
    ns = ns < 0 ? -ns : ns;
    buffer_add_integer(out, ns / 1000);
    if (ns % 1000)
        buffer_printf(out, ".%03d", (int)(ns % 1000));
}

static Buffer *begin_timed_event(Export *export, Query *event, Text phase, int64_t time_ns) {
    bool in_lane = query_text(event, LANE).bytes != NULL;
    Cell pid = query_cell(event, PID);
    pid = in_lane && pid.type == CELL_NULL ? cell_integer(0) : pid;
    Buffer *out = begin_event(export, phase, pid, in_lane ? take_lane(export, event, pid) : query_cell(event, TID));
    json_add_optional(out, "cat", query_cell(event, CATEGORY));
    json_add_member(out, "name", query_cell(event, NAME));
    add_microseconds(out, "ts", time_ns);
    Text id = query_text(event, ID);
    int64_t number;
    if (id.bytes)
        json_add_member(out, "id",
                        !text_starts(id, "0") && parse_integer(id, &number) ? cell_integer(number) : cell_text(id));
    return out;
}

static void add_event(Export *export, Query *event) {
    Text phase = query_text(event, PHASE), arguments = query_text(event, ARGUMENTS);
    int64_t start_ns = query_integer(event, START), duration_ns = query_integer(event, DURATION);
    /* A launch that lost its times is written as the profiler wrote it. */
    Buffer *out = begin_timed_event(export, event, phase, start_ns == NO_NUMBER ? 0 : start_ns);
    if (text_is(phase, "X"))
        add_microseconds(out, "dur", duration_ns);
    json_add_optional(out, text_is(phase, "i") ? "s" : "bp", query_cell(event, SCOPE));
    if (!text_is(arguments, "{}")) {
        json_add_key(out, "args");
        buffer_add(out, arguments);
    }
    buffer_add_byte(out, '}');
    if (text_is(phase, "b"))
        buffer_add_byte(begin_timed_event(export, event, TEXT("e"), start_ns + duration_ns), '}');
}

static bool add_events(Export *export, Text select, Cell layer, Error *error) {
    Buffer sql = {0};
    buffer_printf(
        &sql,
        "WITH events(phase, pid, tid, category, name, start, length, id, scope, args, lane) AS (%.*s) SELECT * FROM events"
        " WHERE (?2 IS NULL OR start >= ?2 OR start + length > ?2) AND (?3 IS NULL OR start < ?3)",
        (int)select.length, select.bytes);
    Query events = query_start(export->session, buffer_string(&sql),
                               CELLS(layer, cell_integer(export->window.from_ns), cell_integer(export->window.to_ns)));
    while (query_next(&events) && sink_flush(export->sink))
        add_event(export, &events);
    buffer_free(&sql);
    return query_finish(&events, error);
}

bool print_chrome_trace(Sink *sink, Session *session, int64_t layer_id, Window window, Error *error) {
    Export export = {.sink = sink, .session = session, .window = window, .first_tid = FIRST_LANE_TID};
    Cell layer = cell_integer(layer_id);
    /* A Chrome layer's metadata is its other top-level keys. */
    bool ok =
        session_text(
            session,
            "SELECT iif(format = 'chrome' AND metadata <> '{}', substr(metadata, 1, length(metadata) - 1) || ',', '{')"
            " || '\"traceEvents\":[' FROM layers WHERE id = ?1",
            CELLS(layer), &sink->text, error) &&
        add_names(&export, layer, error);
    for (Text rest = text_of(embedded_text("schema/exports/chrome.sql")); ok && rest.length;) {
        size_t end = text_find(rest, ";\n");
        ok = add_events(&export, text_before(rest, end), layer, error);
        rest = text_trim(text_from(text_from(rest, end), 1)).length ? text_from(rest, end + 1) : NO_TEXT;
    }
    buffer_add_string(&sink->text, "\n]}\n");
    buffer_free(&export.lane_key);
    buffer_free(&export.row_key);
    return ok;
}
