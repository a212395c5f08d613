#include "session/writing/bulk.h"

#include <inttypes.h>

#include "session/sql/query.h"

/* The table's only cursor. SQLite's parts come first, as it requires. */
typedef struct {
    sqlite3_vtab_cursor base;
    const char *declaration;
    RowSource *source;
    Index next;
    Row row;
} Cursor;

/* SQLite holds on to this past the insert, until some later statement. */
typedef struct {
    sqlite3_vtab base;
    Cursor *rows;
} RowsTable;

static int connect(sqlite3 *db, void *context, int argument_count, const char *const *arguments, sqlite3_vtab **table,
                   char **message) {
    (void)argument_count, (void)arguments, (void)message;
    Cursor *rows = context;
    int status = sqlite3_declare_vtab(db, rows->declaration);
    RowsTable *made = status == SQLITE_OK ? sqlite3_malloc(sizeof *made) : NULL;
    if (!made)
        return status == SQLITE_OK ? SQLITE_NOMEM : status;
    *made = (RowsTable){.rows = rows};
    *table = &made->base;
    return SQLITE_OK;
}

static int plan(sqlite3_vtab *table, sqlite3_index_info *info) {
    (void)table, (void)info;
    return SQLITE_OK;
}

static int disconnect(sqlite3_vtab *table) {
    sqlite3_free(table);
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor) {
    *cursor = &((RowsTable *)table)->rows->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *cursor) {
    (void)cursor;
    return SQLITE_OK;
}

static int advance(sqlite3_vtab_cursor *cursor) {
    Cursor *rows = (Cursor *)cursor;
    rows->row.count = 0;
    if (rows->next < rows->source->rows->count)
        make_row(rows->source, rows->next++, &rows->row);
    return SQLITE_OK;
}

static int start(sqlite3_vtab_cursor *cursor, int plan_number, const char *plan_name, int value_count,
                 sqlite3_value **values) {
    (void)plan_number, (void)plan_name, (void)value_count, (void)values;
    (void)cursor; /* The first row is made beforehand, since it names the columns. */
    return SQLITE_OK;
}

static int at_end(sqlite3_vtab_cursor *cursor) {
    return ((Cursor *)cursor)->row.count == 0;
}

static int read_column(sqlite3_vtab_cursor *cursor, sqlite3_context *result, int column) {
    const Cell *cell = &((Cursor *)cursor)->row.cells[column];
    if (cell->type == CELL_INTEGER)
        sqlite3_result_int64(result, cell->integer);
    else if (cell->type == CELL_TEXT)
        sqlite3_result_text(result, cell->text.bytes, (int)cell->text.length, SQLITE_STATIC);
    else if (cell->type == CELL_REAL)
        sqlite3_result_double(result, cell->real);
    return SQLITE_OK;
}

static int read_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid) {
    *rowid = ((Cursor *)cursor)->next;
    return SQLITE_OK;
}

static const sqlite3_module module = {
    .xConnect = connect,
    .xBestIndex = plan,
    .xDisconnect = disconnect,
    .xOpen = open_cursor,
    .xClose = close_cursor,
    .xFilter = start,
    .xNext = advance,
    .xEof = at_end,
    .xColumn = read_column,
    .xRowid = read_rowid,
};

bool bulk_insert(Session *session, const Bulk *bulk, Error *error) {
    Cursor rows = {.source = bulk->source};
    advance(&rows.base);
    if (!rows.row.count)
        return true;

    Buffer columns = {0}, declaration = {0}, insert = {0};
    for (size_t i = 0; i < rows.row.count; i++)
        buffer_printf(&columns, "%s%s", i ? ", " : "", rows.row.columns[i]);
    buffer_printf(&declaration, "CREATE TABLE x (%s)", buffer_string(&columns));
    /* OR FAIL spares SQLite a statement journal; the caller rolls everything back anyway. */
    buffer_printf(&insert, "INSERT OR FAIL INTO %s (%s", bulk->table, buffer_string(&columns));
    bool has_layer = bulk->layer_id != NO_NUMBER, has_ids = bulk->first_id != NO_NUMBER;
    buffer_printf(&insert, "%s%s) SELECT *", has_layer ? ", layer_id" : "", has_ids ? ", id" : "");
    if (has_layer)
        buffer_printf(&insert, ", %" PRId64, bulk->layer_id);
    /* Only the first row needs telling, and SQLite appends faster to a table when it picks the id itself. */
    if (has_ids && bulk->fills_gap)
        buffer_printf(&insert, ", %" PRId64 " + rowid - 1", bulk->first_id);
    else if (has_ids)
        buffer_printf(&insert, ", iif(rowid = 1, %" PRId64 ", NULL)", bulk->first_id);
    buffer_add_string(&insert, " FROM _tsdb_rows");
    rows.declaration = buffer_string(&declaration);
    bool ok =
        sqlite3_create_module(session->db, "_tsdb_rows", &module, &rows) == SQLITE_OK || session_fail(session, error);
    ok = ok && session_run(session, buffer_string(&insert), error);
    sqlite3_create_module(session->db, "_tsdb_rows", NULL, NULL);
    buffer_free(&columns);
    buffer_free(&declaration);
    buffer_free(&insert);
    return ok;
}
