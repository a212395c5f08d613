/* rocprofv3's database. The environment, the command, the host and the arguments of calls are never selected. */
#include "import/databases/rocpd.h"

typedef struct {
    Activity *activity;
    int64_t process;
    Strings strings, kernels;
} Rocprof;

/* In these, @ stands for the suffix. */
#define OWNER_JOINS(row)                                                                                               \
    " LEFT JOIN \"rocpd_info_process@\" p ON p.id = " row ".pid LEFT JOIN \"rocpd_info_thread@\" t ON t.id = " row     \
    ".tid"
#define EVENT_JOIN " LEFT JOIN \"rocpd_event@\" e ON e.id = r.event_id"
#define MESSAGE                                                                                                        \
    "CASE WHEN length(e.extdata) > 2 AND json_valid(e.extdata) THEN json_extract(e.extdata, '$.message') END"
#define LAUNCH_COLUMNS "SELECT r.rowid, r.start, r.end, p.pid, e.stack_id, r.stream_id, "
#define PROCESS_JOIN " LEFT JOIN \"rocpd_info_process@\" p ON p.id = r.pid"

enum { START = 1, END, PID, CORRELATION };

static void add_row(Rocprof *rocprof, DatabaseRow *row, Role role, StringId name, Work work) {
    enum { STREAM = CORRELATION + 1, DEVICE };
    Span span = row_span(row, START);
    Owner owner = {rocprof->process, row_integer(row, PID), 0};
    int64_t correlation = row_optional(row, CORRELATION);
    work.stream = larger(0, row_optional(row, STREAM));
    work.device = row_integer(row, DEVICE);
    if (!row->is_damaged)
        activity_launch(rocprof->activity, span, owner, role, name, work, correlation ? correlation : NO_NUMBER);
}

enum { LAUNCH_NAME = CORRELATION + 3, LAUNCH_SIZES };

static void read_dispatch(void *context, DatabaseRow *row) {
    Rocprof *rocprof = context;
    Work work = NO_WORK;
    for (int i = 0; i < 3; i++) {
        work.grid[i] = row_optional(row, LAUNCH_SIZES + i);
        work.block[i] = row_optional(row, LAUNCH_SIZES + 3 + i);
    }
    divide_grid(&work);
    add_row(rocprof, row, ROLE_KERNEL, row_string(row, LAUNCH_NAME, &rocprof->kernels), work);
}

static void read_copy(void *context, DatabaseRow *row) {
    Rocprof *rocprof = context;
    Work work = NO_WORK;
    work.bytes = row_optional(row, LAUNCH_SIZES);
    add_row(rocprof, row, ROLE_MEMCPY,
            rocpd_copy_name(row->reading->layer, row_string(row, LAUNCH_NAME, &rocprof->strings)), work);
}

enum { TID = CORRELATION + 1, CATEGORY, NAME, TEXT_GIVEN };

static void read_region(void *context, DatabaseRow *row) {
    Rocprof *rocprof = context;
    Layer *layer = row->reading->layer;
    Span span = row_span(row, START);
    Owner owner = {rocprof->process, row_integer(row, PID), row_integer(row, TID)};
    int64_t correlation = row_optional(row, CORRELATION);
    StringId category = row_string(row, CATEGORY, &rocprof->strings), name = row_string(row, NAME, &rocprof->strings);
    Text kind = layer_text(layer, category), message = row_text(row, TEXT_GIVEN);
    if (row->is_damaged)
        return;
    correlation = correlation ? correlation : NO_NUMBER;
    if (text_starts(kind, "HIP_") || text_starts(kind, "HSA_"))
        activity_call(rocprof->activity, span, owner,
                      activity_label(rocprof->activity, text_starts(kind, "HIP_") ? "hip_runtime" : "hsa_runtime", name,
                                     ROLE_CALL),
                      correlation);
    else if (text_starts(kind, "MARKER_CORE") && !text_is(layer_text(layer, name), "roctxGetThreadId"))
        activity_range(rocprof->activity, span, owner, message.bytes ? message : layer_text(layer, name), NO_TEXT,
                       correlation);
    else
        activity_call(rocprof->activity, span, owner,
                      layer_label(layer, category, name ? name : layer_string(layer, TEXT(""))), NO_NUMBER);
}

static void read_mark(void *context, DatabaseRow *row) {
    Rocprof *rocprof = context;
    Layer *layer = row->reading->layer;
    if (!text_starts(layer_text(layer, row_string(row, CATEGORY, &rocprof->strings)), "MARKER_CORE")) {
        layer_note(layer, NOTE_OTHER_EVENT, TEXT("rocpd_sample"));
        return;
    }
    int64_t time_ns = row_time(row, START);
    Owner owner = {rocprof->process, row_integer(row, PID), row_integer(row, TID)};
    Text message = row_text(row, TEXT_GIVEN);
    StringId name = message.bytes ? layer_string(layer, message) : row_string(row, NAME, &rocprof->strings);
    if (!row->is_damaged)
        activity_mark(rocprof->activity, time_ns, owner, "roctx", name);
}

static const struct {
    const char *table, *select;
    RowHandler read;
} tables[] = {
    {"rocpd_kernel_dispatch@",
     LAUNCH_COLUMNS
     "a.type_index, r.kernel_id, r.grid_size_x, r.grid_size_y, r.grid_size_z, r.workgroup_size_x, r.workgroup_size_y,"
     " r.workgroup_size_z FROM \"rocpd_kernel_dispatch@\" r LEFT JOIN \"rocpd_info_agent@\" a ON a.id = r.agent_id" PROCESS_JOIN
         EVENT_JOIN,
     read_dispatch},
    {"rocpd_memory_copy@",
     LAUNCH_COLUMNS
     "iif(dst.type = 'GPU', dst.type_index, src.type_index) AS type_index, r.name_id, r.size FROM \"rocpd_memory_copy@\" r"
     " LEFT JOIN \"rocpd_info_agent@\" dst ON dst.id = r.dst_agent_id LEFT JOIN \"rocpd_info_agent@\" src ON src.id = r.src_agent_id" PROCESS_JOIN
         EVENT_JOIN,
     read_copy},
    {"rocpd_region@",
     "SELECT r.rowid, r.start, r.end, p.pid, e.stack_id, t.tid, e.category_id, r.name_id, " MESSAGE
     " FROM \"rocpd_region@\" r" OWNER_JOINS("r") EVENT_JOIN,
     read_region},
    {"rocpd_sample@",
     "SELECT r.rowid, r.timestamp, NULL, p.pid, NULL, t.tid, e.category_id, k.name_id, " MESSAGE
     " FROM \"rocpd_sample@\" r"
     " LEFT JOIN \"rocpd_track@\" k ON k.id = r.track_id" OWNER_JOINS("k") EVENT_JOIN,
     read_mark},
};

/* Valid until the next call. Inside SQL, the suffix's quotes are doubled. */
static const char *with_suffix(Buffer *out, const char *pattern, const char *suffix) {
    bool is_sql = strchr(pattern, '"');
    for (out->length = 0; *pattern; pattern++) {
        buffer_add(out, (Text){pattern, *pattern != '@'});
        for (const char *c = suffix; *pattern == '@' && *c; c++)
            buffer_add_repeated(out, *c, is_sql && *c == '"' ? 2 : 1);
    }
    return buffer_string(out);
}

bool read_rocprofv3(Reading *reading, Activity *activity, const char *suffix, int64_t process) {
    Rocprof rocprof = {.activity = activity, .process = process};
    Buffer name = {0}, select = {0};
    int64_t version;
    bool ok =
        read_rocpd_version(reading, with_suffix(&name, "rocpd_metadata@", suffix), &version) &&
        strings_open(&rocprof.strings, reading,
                     with_suffix(&select, "SELECT s.string FROM \"rocpd_string@\" s WHERE s.id = ?1", suffix)) &&
        strings_open(
            &rocprof.kernels, reading,
            with_suffix(&select, "SELECT s.display_name FROM \"rocpd_info_kernel_symbol@\" s WHERE s.id = ?1", suffix));
    for (size_t i = 0; ok && i < COUNT_OF(tables); i++)
        ok = each_row(reading, with_suffix(&name, tables[i].table, suffix),
                      with_suffix(&select, tables[i].select, suffix), tables[i].read, &rocprof);
    strings_close(&rocprof.strings);
    strings_close(&rocprof.kernels);
    buffer_free(&name);
    buffer_free(&select);
    return ok;
}
