/* The .rpd files of rocmProfileData's tracer, in which an "op" is GPU work and an "api" is a call or a ROCTX range. */
#include "import/databases/rocpd.h"

typedef struct {
    Activity *activity;
    Strings strings, arguments;
    bool has_known_grids;
} Rpd;

/* Ids are unique over the whole file, so all of it is one scope. */
static Owner owner_of(int64_t pid, int64_t tid) {
    return (Owner){0, pid, tid};
}

static void read_api(void *context, DatabaseRow *row) {
    enum { ID, START, END, PID, TID, NAME, ARGUMENTS, SHAPES };
    Rpd *rpd = context;
    Layer *layer = row->reading->layer;
    Span span = row_span(row, START);
    Owner owner = owner_of(row_integer(row, PID), row_integer(row, TID));
    StringId name = row_string(row, NAME, &rpd->strings);
    bool is_range = text_is(layer_text(layer, name), "UserMarker"),
         is_call = text_starts(layer_text(layer, name), "hip");
    StringId text = is_range ? row_string(row, ARGUMENTS, &rpd->arguments) : 0;
    if (row->is_damaged)
        return;
    if (is_range && !span.duration_ns)
        activity_mark(rpd->activity, span.start_ns, owner, "roctx", text);
    else if (is_range)
        activity_range(rpd->activity, span, owner, layer_text(layer, text), row_text(row, SHAPES), NO_NUMBER);
    else
        activity_call(
            rpd->activity, span, owner,
            activity_label(rpd->activity, is_call ? "hip_runtime" : "rpd", name, is_call ? ROLE_CALL : ROLE_PLAIN),
            row_integer(row, ID));
}

static Role role_of_type(Text type) {
    if (text_starts(type, "Copy") || text_starts(type, "MEMORY_COPY") || text_starts(type, "Memcpy"))
        return ROLE_MEMCPY;
    return text_is(type, "FillBuffer") || text_is(type, "Memset") ? ROLE_MEMSET : ROLE_KERNEL;
}

static void read_op(void *context, DatabaseRow *row) {
    enum { START = 1, END, DEVICE, QUEUE, DESCRIPTION, TYPE, CALL, CALL_NAME, BYTES, GRID, BLOCK = GRID + 3 };
    Rpd *rpd = context;
    Layer *layer = row->reading->layer;
    Span span = row_span(row, START);
    StringId name = row_string(row, DESCRIPTION, &rpd->strings), type = row_string(row, TYPE, &rpd->strings);
    StringId call_name = row_string(row, CALL_NAME, &rpd->strings);
    Role role = role_of_type(layer_text(layer, type));
    Work work = NO_WORK;
    work.device = row_integer(row, DEVICE);
    work.stream = row_integer(row, QUEUE);
    work.bytes = role == ROLE_MEMCPY ? row_optional(row, BYTES) : NO_NUMBER;
    for (int i = 0; i < 3 && role == ROLE_KERNEL && rpd->has_known_grids; i++) {
        work.grid[i] = row_optional(row, GRID + i);
        work.block[i] = row_optional(row, BLOCK + i);
    }
    if (text_is(layer_text(layer, call_name), "hipExtModuleLaunchKernel") ||
        text_is(layer_text(layer, call_name), "hipHccModuleLaunchKernel"))
        divide_grid(&work);
    int64_t call = row_optional(row, CALL);
    name = rocpd_copy_name(layer, layer_text(layer, name).length ? name : type);
    if (!row->is_damaged)
        activity_launch(rpd->activity, span, owner_of(work.device, 0), role, name, work, call);
}

static bool read_ops(Reading *reading, Rpd *rpd) {
    sqlite3 *database = reading->database;
    char *select = sqlite3_mprintf(
        "SELECT o.rowid, o.start, o.end, o.gpuId, o.queueId, o.description_id, o.opType_id, link.api_id, a.apiName_id, c.size,"
        " k.gridX, k.gridY, k.gridZ, k.workgroupX, k.workgroupY, k.workgroupZ FROM rocpd_op o"
        " LEFT JOIN (SELECT op_id, min(api_id) AS api_id FROM rocpd_api_ops GROUP BY op_id) link ON link.op_id = o.id"
        " LEFT JOIN rocpd_api a ON a.id = link.api_id LEFT JOIN %s c ON c.api_ptr_id = link.api_id LEFT JOIN %s k ON k.api_ptr_id = link.api_id",
        has_table(database, "rocpd_copyapi") ? "rocpd_copyapi" : "(SELECT NULL AS api_ptr_id, NULL AS size)",
        rpd->has_known_grids
            ? "rocpd_kernelapi"
            : "(SELECT NULL AS api_ptr_id, 0 AS gridX, 0 AS gridY, 0 AS gridZ, 0 AS workgroupX, 0 AS workgroupY, 0 AS workgroupZ)");
    bool ok = each_row(reading, "rocpd_op", select, read_op, rpd);
    sqlite3_free(select);
    return ok;
}

#define API_COLUMNS "SELECT a.id, a.start, a.end, a.pid, a.tid, a.apiName_id, a.args_id, "

bool read_rpd(Reading *reading, Activity *activity) {
    sqlite3 *database = reading->database;
    Rpd rpd = {.activity = activity};
    int64_t version;
    bool ok = read_rocpd_version(reading, "rocpd_metadata", &version);
    /* In version 3, what a grid counts depends on how the tracer was built. */
    rpd.has_known_grids = version < 3 && has_table(database, "rocpd_kernelapi");
    /* A later script may have moved the shapes out of the ranges' names. */
    const char *apis =
        has_table(database, "ext_autogradapi") ? API_COLUMNS
            "iif(x.api_ptr_id IS NULL, NULL, coalesce(x.sizes, '')) FROM rocpd_api a LEFT JOIN ext_autogradapi x ON x.api_ptr_id = a.id"
                                               : API_COLUMNS "NULL FROM rocpd_api a";
    ok = ok && strings_open(&rpd.strings, reading, "SELECT string FROM rocpd_string WHERE id = ?1") &&
         strings_open(&rpd.arguments, reading,
                      has_table(database, "rocpd_ustring") ? "SELECT string FROM rocpd_ustring WHERE id = ?1"
                                                           : "SELECT string FROM rocpd_string WHERE id = ?1") &&
         each_row(reading, "rocpd_api", apis, read_api, &rpd) && read_ops(reading, &rpd);
    strings_close(&rpd.strings);
    strings_close(&rpd.arguments);
    return ok;
}
