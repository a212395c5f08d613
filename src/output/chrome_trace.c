#include "output/chrome_trace.h"

#include <inttypes.h>

#include "base/json.h"
#include "layer/arguments.h"

/* Lanes take thread ids that no real thread has. */
enum { MAX_LANES = 256, FIRST_LANE_TID = 1000000000 };

typedef struct {
    Sink *sink;
    bool any_event;
    Buffer lane_key, row_key; /* A pid and a lane name. */
    int64_t lane_ends[MAX_LANES], first_tid;
    int lane_count;
} Export;

/* `opening` is a comma and a key. Those need no escaping, and there are millions. */
static void add_member(Buffer *out, Text opening, Cell value) {
    if (value.type == CELL_NULL)
        return;
    buffer_add(out, opening);
    json_add_cell(out, value);
}

#define MEMBER(key) TEXT(",\"" key "\":")

static Buffer *begin_event(Export *export, Text phase, Cell pid, Cell tid) {
    Buffer *out = &export->sink->text;
    buffer_add(out, text_from(TEXT(",\n{\"ph\":"), !export->any_event));
    export->any_event = true;
    json_add_string(out, phase);
    add_member(out, MEMBER("pid"), pid);
    add_member(out, MEMBER("tid"), tid);
    return out;
}

static void add_name_event(Export *export, const char *what, Cell pid, Cell tid, Text name) {
    Buffer *out = begin_event(export, TEXT("M"), pid, tid);
    buffer_printf(out, ",\"name\":\"%s\",\"args\":{", what);
    json_add_member(out, "name", cell_text(name));
    buffer_add_string(out, "}}");
}

/* The thread id of the first lane that is free at the span's start. */
static Cell take_lane(Export *export, Query *event, Cell pid) {
    Buffer *key = &export->row_key;
    key->length = 0;
    json_add_cell(key, pid);
    buffer_add(key, query_text(event, EVENT_LANE));
    if (!text_equals(buffer_text(key), buffer_text(&export->lane_key))) {
        export->lane_key.length = 0;
        buffer_add(&export->lane_key, buffer_text(key));
        export->first_tid += export->lane_count;
        export->lane_count = 0;
    }
    int lane = 0;
    while (lane < export->lane_count && lane < MAX_LANES - 1 &&
           export->lane_ends[lane] > query_integer(event, EVENT_START))
        lane++;
    Cell tid = cell_integer(export->first_tid + lane);
    if (lane == export->lane_count) {
        key->length = 0;
        buffer_add(key, query_text(event, EVENT_LANE));
        if (export->lane_count++)
            buffer_printf(key, ", lane %d", lane + 1);
        add_name_event(export, "thread_name", pid, tid, buffer_text(key));
    }
    export->lane_ends[lane] = query_integer(event, EVENT_START) + query_integer(event, EVENT_DURATION);
    return tid;
}

/* Written from the integer, since a double would lose nanoseconds. */
static void add_microseconds(Buffer *out, Text opening, int64_t ns) {
    buffer_add(out, opening);
    buffer_add_string(out, ns < 0 ? "-" : "");
    ns = ns < 0 ? -ns : ns;
    buffer_add_integer(out, ns / 1000);
    char fraction[] = {'.', (char)('0' + ns / 100 % 10), (char)('0' + ns / 10 % 10), (char)('0' + ns % 10)};
    buffer_add(out, (Text){fraction, ns % 1000 ? sizeof fraction : 0});
}

static Buffer *begin_timed_event(Export *export, Query *event, Text phase, int64_t time_ns) {
    bool in_lane = query_text(event, EVENT_LANE).bytes != NULL;
    Cell pid = query_cell(event, EVENT_PID);
    pid = in_lane && pid.type == CELL_NULL ? cell_integer(0) : pid;
    Buffer *out =
        begin_event(export, phase, pid, in_lane ? take_lane(export, event, pid) : query_cell(event, EVENT_TID));
    add_member(out, MEMBER("cat"), query_cell(event, EVENT_CATEGORY));
    add_member(out, MEMBER("name"), query_cell(event, EVENT_NAME));
    add_microseconds(out, MEMBER("ts"), time_ns);
    Text id = query_text(event, EVENT_ID);
    int64_t number;
    if (id.bytes)
        add_member(out, MEMBER("id"),
                   !text_is(phase, "C") && !text_starts(id, "0") && parse_integer(id, &number) ? cell_integer(number)
                                                                                               : cell_text(id));
    return out;
}

static void add_event(Export *export, Query *event) {
    Text phase = query_text(event, EVENT_PHASE), arguments = query_text(event, EVENT_ARGUMENTS);
    int64_t start_ns = query_integer(event, EVENT_START), duration_ns = query_integer(event, EVENT_DURATION);
    /* A launch that lost its times is written as the profiler wrote it. */
    Buffer *out = begin_timed_event(export, event, phase, start_ns == NO_NUMBER ? 0 : start_ns);
    if (text_is(phase, "X"))
        add_microseconds(out, MEMBER("dur"), duration_ns);
    add_member(out, text_is(phase, "i") ? MEMBER("s") : MEMBER("bp"), query_cell(event, EVENT_SCOPE));
    if (!text_is(arguments, "{}")) {
        Text values = query_text(event, EVENT_VALUES);
        buffer_add(out, MEMBER("args"));
        if (values.bytes)
            add_filled_format(out, arguments, values);
        else
            buffer_add(out, arguments);
    }
    buffer_add_byte(out, '}');
    if (text_is(phase, "b"))
        buffer_add_byte(begin_timed_event(export, event, TEXT("e"), start_ns + duration_ns), '}');
}

static bool take_event(void *context, Query *event) {
    Export *export = context;
    if (text_is(query_text(event, EVENT_PHASE), "M"))
        add_name_event(export, query_text(event, EVENT_CATEGORY).bytes, query_cell(event, EVENT_PID),
                       query_cell(event, EVENT_TID), query_text(event, EVENT_NAME));
    else
        add_event(export, event);
    return sink_flush(export->sink);
}

bool print_chrome_trace(Sink *sink, Session *session, int64_t layer_id, Error *error) {
    Export export = {.sink = sink, .first_tid = FIRST_LANE_TID};
    buffer_add_byte(&sink->text, '{');
    bool ok = add_trace_keys(&sink->text, session, layer_id, error);
    buffer_add_string(&sink->text, "\"traceEvents\":[");
    ok = ok && each_trace_event(session, layer_id, take_event, &export, error);
    buffer_add_string(&sink->text, "\n]}\n");
    buffer_free(&export.lane_key);
    buffer_free(&export.row_key);
    return ok;
}
