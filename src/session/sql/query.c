#include "session/sql/query.h"

#include "base/process.h"

static void check(Query *query, bool ok) {
    if (!ok && !query->error.kind)
        session_fail(query->session, &query->error);
}

static int bind(sqlite3_stmt *statement, int index, Cell cell) {
    switch (cell.type) {
    case CELL_INTEGER:
        return sqlite3_bind_int64(statement, index, cell.integer);
    case CELL_REAL:
        return sqlite3_bind_double(statement, index, cell.real);
    case CELL_TEXT:
        return sqlite3_bind_text64(statement, index, cell.text.bytes, cell.text.length, SQLITE_STATIC, SQLITE_UTF8);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

Query query_adopt(Session *session, sqlite3_stmt *statement) {
    return (Query){.session = session, .statement = statement};
}

Query query_start(Session *session, const char *sql, Cells parameters) {
    Query query = query_adopt(session, take_prepared(&session->prepared, sql));
    query.is_reusable = session->is_frozen;
    check(&query, query.statement || sqlite3_prepare_v2(session->db, sql, -1, &query.statement, NULL) == SQLITE_OK);
    for (int i = 0; i < (int)parameters.count && i < sqlite3_bind_parameter_count(query.statement); i++)
        query_bind(&query, i + 1, parameters.items[i]);
    return query;
}

void query_bind(Query *query, int index, Cell cell) {
    check(query, bind(query->statement, index, cell) == SQLITE_OK);
}

void query_bind_column(Query *query, int index, const Query *row, int column) {
    check(query,
          sqlite3_bind_value(query->statement, index, sqlite3_column_value(row->statement, column)) == SQLITE_OK);
}

void query_run_again(Query *query) {
    check(query, query->error.kind || sqlite3_step(query->statement) == SQLITE_DONE);
    sqlite3_reset(query->statement);
}

bool query_next(Query *query) {
    int status = query->error.kind || query->done ? SQLITE_DONE : sqlite3_step(query->statement);
    check(query, status == SQLITE_ROW || status == SQLITE_DONE);
    query->has_row = status == SQLITE_ROW;
    query->done = !query->has_row;
    return query->has_row;
}

bool query_finish(Query *query, Error *error) {
    if (query->is_reusable && query->statement && !query->error.kind)
        keep_prepared(&query->session->prepared, query->statement);
    else
        sqlite3_finalize(query->statement);
    if (query->error.kind)
        *error = query->error;
    return !query->error.kind;
}

static int type_of(const Query *query, int column) {
    return query->has_row ? sqlite3_column_type(query->statement, column) : SQLITE_NULL;
}

int64_t query_integer(Query *query, int column) {
    return type_of(query, column) == SQLITE_NULL ? NO_NUMBER : sqlite3_column_int64(query->statement, column);
}

double query_real(Query *query, int column) {
    return type_of(query, column) == SQLITE_NULL ? (double)NAN : sqlite3_column_double(query->statement, column);
}

Text query_text(Query *query, int column) {
    if (type_of(query, column) == SQLITE_NULL)
        return NO_TEXT;
    const char *bytes = (const char *)sqlite3_column_text(query->statement, column);
    check(query, bytes != NULL);
    return bytes ? (Text){bytes, (size_t)sqlite3_column_bytes(query->statement, column)} : TEXT("");
}

Cell query_cell(Query *query, int column) {
    int type = type_of(query, column);
    if (type == SQLITE_INTEGER)
        return (Cell){.type = CELL_INTEGER, .integer = query_integer(query, column)};
    return type == SQLITE_FLOAT ? cell_real(query_real(query, column)) : cell_text(query_text(query, column));
}

void query_fill(Query *query, Table *table, Index limit) {
    int columns = sqlite3_column_count(query->statement);
    for (int column = 0; column < columns; column++) {
        const char *name = sqlite3_column_name(query->statement, column);
        check(query, name != NULL);
        table_add_column(table, text_of(name));
    }
    for (Index row = 0; row < limit && query_next(query); row++)
        for (int column = 0; column < columns; column++)
            table_add(table, query_cell(query, column));
}

bool session_run(Session *session, const char *sql, Error *error) {
    return sqlite3_exec(session->db, sql, NULL, NULL, NULL) == SQLITE_OK || session_fail(session, error);
}

static void add_formatted(Buffer *sql, const char *format, va_list arguments) {
    char *made = sqlite3_vmprintf(format, arguments);
    if (!made)
        fatal("out of memory");
    buffer_add_string(sql, made);
    sqlite3_free(made);
}

void sql_add(Buffer *sql, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(sql, format, arguments);
    va_end(arguments);
}

void sql_add_literal(Buffer *sql, Cell value) {
    if (value.type == CELL_TEXT)
        sql_add(sql, "'%.*q'", (int)value.text.length, value.text.bytes);
    else if (value.type == CELL_INTEGER)
        buffer_add_integer(sql, value.integer);
    else
        buffer_add_string(sql, "NULL");
}

bool session_runf(Session *session, Error *error, const char *format, ...) {
    Buffer sql = {0};
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&sql, format, arguments);
    va_end(arguments);
    bool ok = session_run(session, buffer_string(&sql), error);
    buffer_free(&sql);
    return ok;
}

bool session_integer(Session *session, const char *sql, Cells parameters, int64_t *value, Error *error) {
    Query query = query_start(session, sql, parameters);
    query_next(&query);
    *value = query_integer(&query, 0);
    return query_finish(&query, error);
}

bool session_execute(Session *session, const char *sql, Cells parameters, Error *error) {
    int64_t unused;
    return session_integer(session, sql, parameters, &unused, error);
}

bool session_text(Session *session, const char *sql, Cells parameters, Buffer *out, Error *error) {
    Query query = query_start(session, sql, parameters);
    query_next(&query);
    buffer_add(out, query_text(&query, 0));
    return query_finish(&query, error);
}

bool session_table(Session *session, const char *sql, Cells parameters, Table *table, Error *error) {
    Query query = query_start(session, sql, parameters);
    query_fill(&query, table, NO_INDEX);
    return query_finish(&query, error);
}
