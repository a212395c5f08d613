/* Nsight Systems' SQLite export: its calls, NVTX ranges and names. It holds whole environments too, so only named keys
 * of its metadata are read, and only the strings that stored rows point to. */
#include "import/databases/nsys.h"

#include "base/json.h"
#include "derive/selection.h"
#include "import/databases/unread_tables.h"
#include "layer/secrets.h"

enum { NEWEST_SCHEMA = 3, DRIVER_CALL = 1, BACKTRACE_CARRIER = 67 };
enum {
    MARK = 34,
    PUSHED_RANGE = 59,
    STARTED_RANGE = 60,
    OTHER_MARK = 65,
    OTHER_PUSHED_RANGE = 70,
    OTHER_STARTED_RANGE = 71
};

typedef struct {
    Nsys nsys;
    Indexes unclosed;
    VECTOR(StringId) plain_names; /* By the StringId of a call's name. */
    bool is_too_new;
} Reader;

/* Drops a version such as the _v11030 of cudaStreamGetCaptureInfo_v2_v11030. */
static StringId plain_name(Reader *reader, StringId name) {
    enum { SHORTEST_VERSION = 4 };
    Layer *layer = reader->nsys.reading->layer;
    while (reader->plain_names.count <= name)
        PUSH(reader->plain_names, 0);
    if (!reader->plain_names.items[name]) {
        char *copy = copy_text(layer_text(layer, name));
        size_t underscore = text_find_last_byte(text_of(copy), '_');
        Text rest = text_from(text_of(copy), underscore);
        bool has_version = text_take(&rest, "_v") && text_take_digits(&rest).length >= SHORTEST_VERSION && !rest.length;
        reader->plain_names.items[name] =
            layer_string(layer, text_before(text_of(copy), has_version ? underscore : NOT_FOUND));
        free(copy);
    }
    return reader->plain_names.items[name];
}

static void read_call(void *context, DatabaseRow *row) {
    Reader *reader = context;
    Activity *activity = &reader->nsys.activity;
    int64_t class = row_optional(row, 3);
    if (class == BACKTRACE_CARRIER)
        return;
    Span span = row_span(row, 1);
    int64_t thread = row_integer(row, 4), correlation = row_optional(row, 5);
    StringId name = plain_name(reader, row_string(row, 6, &reader->nsys.strings));
    if (!row->is_damaged)
        activity_call(activity, span, nsys_owner(thread),
                      activity_label(activity, class == DRIVER_CALL ? "cuda_driver" : "cuda_runtime", name, ROLE_CALL),
                      correlation ? correlation : NO_NUMBER);
}

enum { NVTX_START = 1, NVTX_END, NVTX_TYPE, NVTX_THREAD, NVTX_END_THREAD, NVTX_TEXT, NVTX_TEXT_ID };

static Text nvtx_text(Reader *reader, DatabaseRow *row) {
    StringId text = row_string(row, NVTX_TEXT_ID, &reader->nsys.strings);
    return text ? layer_text(row->reading->layer, text) : row_text(row, NVTX_TEXT);
}

static void read_range(Reader *reader, DatabaseRow *row, int64_t thread) {
    Activity *activity = &reader->nsys.activity;
    Layer *layer = activity->layer;
    bool is_open = row_optional(row, NVTX_END) == NO_NUMBER;
    Span span =
        is_open ? (Span){.start_ns = row_time(row, NVTX_START), .arguments = NO_ARGUMENTS} : row_span(row, NVTX_START);
    int64_t end_thread = row_optional(row, NVTX_END_THREAD);
    Text text = nvtx_text(reader, row);
    if (row->is_damaged)
        return;
    if (is_open) {
        PUSH(reader->unclosed, layer->intervals.count);
        layer_note(layer, NOTE_UNCLOSED_SPAN, NO_TEXT);
    }
    if (end_thread == NO_NUMBER || end_thread == thread) {
        activity_range(activity, span, nsys_owner(thread), text, NO_TEXT, NO_NUMBER);
        return;
    }
    span.label = activity_label(activity, "nvtx", layer_string(layer, text), ROLE_PLAIN);
    span.track = activity_async_track(activity, nsys_owner(thread));
    layer_cover(layer, span.start_ns, span_end(&span));
    PUSH(layer->intervals, span);
}

static void read_nvtx(void *context, DatabaseRow *row) {
    Reader *reader = context;
    int64_t type = row_integer(row, NVTX_TYPE);
    if (type == PUSHED_RANGE || type == STARTED_RANGE || type == OTHER_PUSHED_RANGE || type == OTHER_STARTED_RANGE)
        read_range(reader, row, row_integer(row, NVTX_THREAD));
    if (type != MARK && type != OTHER_MARK)
        return;
    int64_t time_ns = row_time(row, NVTX_START), thread = row_integer(row, NVTX_THREAD);
    StringId name = layer_string(row->reading->layer, nvtx_text(reader, row));
    if (!row->is_damaged)
        activity_mark(&reader->nsys.activity, time_ns, nsys_owner(thread), "nvtx", name);
}

/* The tables of names list bystanders too, which get no track. */
static void read_thread_name(void *context, DatabaseRow *row) {
    Nsys *nsys = context;
    Layer *layer = row->reading->layer;
    Index track = activity_find_thread(&nsys->activity, nsys_owner(sqlite3_column_int64(row->statement, 1)));
    StringId name = track == NO_INDEX ? 0 : row_string(row, 2, &nsys->strings);
    name = name || track == NO_INDEX ? name : layer_string(layer, row_text(row, 3));
    if (layer_text(layer, name).length)
        layer->tracks.items[track].name = name;
}

static void read_process_name(void *context, DatabaseRow *row) {
    Indexes *names = context; /* By the StringId of a pid. */
    Layer *layer = row->reading->layer;
    StringId pid = layer_number(layer, nsys_owner(sqlite3_column_int64(row->statement, 1)).pid);
    while (names->count <= pid)
        PUSH(*names, 0);
    Buffer scratch = {0}; /* Arguments go first, or the last one with a slash would pass for the program. */
    names->items[pid] = layer_string(layer, text_base_name(title_without_secrets(row_text(row, 2), &scratch)));
    buffer_free(&scratch);
}

static bool read_names(Nsys *nsys) {
    Layer *layer = nsys->reading->layer;
    Indexes names = {0};
    bool ok =
        each_row(nsys->reading, "ThreadNames", "SELECT rowid, globalTid, nameId, NULL FROM ThreadNames",
                 read_thread_name, nsys) &&
        each_row(nsys->reading, "NVTX_EVENTS",
                 "SELECT rowid, globalTid, textId, text FROM NVTX_EVENTS WHERE eventType = 39", read_thread_name,
                 nsys) &&
        each_row(nsys->reading, "PROCESSES", "SELECT rowid, globalPid, name FROM PROCESSES", read_process_name, &names);
    for (Index i = 0; i < layer->tracks.count; i++)
        layer->tracks.items[i].process_name =
            layer->tracks.items[i].pid < names.count ? names.items[layer->tracks.items[i].pid] : 0;
    free(names.items);
    return ok;
}

/* The key is the second column's name. */
static void read_metadata(void *context, DatabaseRow *row) {
    Reader *reader = context;
    Layer *layer = row->reading->layer;
    const char *key = sqlite3_column_name(row->statement, 1);
    int type = sqlite3_column_type(row->statement, 1);
    if (strcmp(key, "schema") == 0)
        reader->is_too_new = sqlite3_column_int64(row->statement, 1) > NEWEST_SCHEMA;
    else if (type == SQLITE_INTEGER)
        json_add_member(&layer->metadata, key, cell_integer(sqlite3_column_int64(row->statement, 1)));
    else if (type == SQLITE_TEXT)
        json_add_member(&layer->metadata, key, cell_text(layer_text(layer, layer_string(layer, row_text(row, 1)))));
}

static void read_device(void *context, DatabaseRow *row) {
    Buffer *list = context;
    json_separate(list);
    buffer_add_byte(list, '{');
    json_add_member(list, "name",
                    cell_text(layer_text(row->reading->layer, layer_string(row->reading->layer, row_text(row, 1)))));
    buffer_add_byte(list, '}');
}

#define EXPORT_KEY(table, key, as)                                                                                     \
    { table, "SELECT rowid, value AS " as " FROM " table " WHERE name = '" key "' LIMIT 1" }

static bool describe_export(Reader *reader) {
    static const char *const selects[][2] = {
        EXPORT_KEY("EXPORT_META_DATA", "EXPORT_PRODUCT_VERSION", "version"),
        EXPORT_KEY("META_DATA_EXPORT", "EXPORT_PRODUCT_VERSION", "version"),
        EXPORT_KEY("META_DATA_EXPORT", "EXPORT_SCHEMA_VERSION_MAJOR", "schema"),
        {"TARGET_INFO_SESSION_START_TIME",
         "SELECT rowid, utcEpochNs AS baseTimeNanoseconds FROM TARGET_INFO_SESSION_START_TIME LIMIT 1"}};
    Reading *reading = reader->nsys.reading;
    Buffer *metadata = &reading->layer->metadata;
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(selects); i++)
        ok = each_row(reading, selects[i][0], selects[i][1], read_metadata, reader);
    json_add_key(metadata, "deviceProperties");
    buffer_add_byte(metadata, '[');
    ok = ok && (!has_column(reading->database, "TARGET_INFO_GPU", "name") ||
                each_row(reading, "TARGET_INFO_GPU", "SELECT rowid, name FROM TARGET_INFO_GPU", read_device, metadata));
    buffer_add_byte(metadata, ']');
    return ok && (!reader->is_too_new ||
                  fail(reading->error, "the export's schema is newer than version %d, the last that tsdb knows",
                       NEWEST_SCHEMA));
}

static bool read_export(Reading *reading) {
    Layer *layer = reading->layer;
    if (!has_table(reading->database, "StringIds"))
        return fail_as(reading->error, ERROR_NOT_CAPTURE, 0,
                       "this database has no table StringIds, so it is not an Nsight Systems export");
    Reader reader = {.nsys = {.reading = reading, .activity.layer = layer}};
    bool ok =
        describe_export(&reader) &&
        strings_open(&reader.nsys.strings, reading, "SELECT value FROM StringIds WHERE id = ?1") &&
        read_nsys_launches(&reader.nsys) &&
        each_row(
            reading, "CUPTI_ACTIVITY_KIND_RUNTIME",
            "SELECT rowid, start, end, eventClass, globalTid, correlationId, nameId FROM CUPTI_ACTIVITY_KIND_RUNTIME",
            read_call, &reader) &&
        each_row(reading, "NVTX_EVENTS",
                 "SELECT rowid, start, end, eventType, globalTid, endGlobalTid, text, textId FROM NVTX_EVENTS",
                 read_nvtx, &reader);
    for (Index i = 0; i < reader.unclosed.count; i++) {
        Span *range = &layer->intervals.items[reader.unclosed.items[i]];
        range->duration_ns = smaller(layer->end_ns - range->start_ns, TIME_LIMIT_NS);
    }
    ok = ok && read_nsys_samples(&reader.nsys) && read_names(&reader.nsys);
    activity_finish(&reader.nsys.activity);
    strings_close(&reader.nsys.strings);
    free(reader.unclosed.items);
    free(reader.plain_names.items);
    return ok;
}

/* Besides the profiler's own records, these tell again of calls that are read. */
static bool read_nsys(Reading *reading) {
    return read_and_note_unread_tables(
        reading, read_export,
        "ANALYSIS_DETAILS DIAGNOSTIC_EVENT PROFILER_OVERHEAD CUPTI_ACTIVITY_KIND_OVERHEAD CUDA_GRAPH_EVENTS"
        " CUDA_GRAPH_NODE_EVENTS CUPTI_ACTIVITY_KIND_CUDA_EVENT CUPTI_ACTIVITY_KIND_SYNCHRONIZATION");
}

static Certainty recognizes(sqlite3 *database) {
    return has_table(database, "StringIds") ? SURELY : SURELY_NOT;
}

const Format nsys_format = {
    .name = "nsys", .traits = "trace", .medium = READS_DATABASE, .recognizes_database = recognizes, .read = read_nsys};
